#include "reference/findings/trial.hpp"

namespace fogcheck {
namespace {

/// The built-in suite needs a third of this. Failures may take as much again.
constexpr std::size_t most_kept_bytes = 128U << 20;
std::atomic<std::size_t> all_kept_bytes = 0;

/// Whether the picture shows enough of a curve for a wrong one to have failed.
bool shows_a_curve(const Detective& detective) {
  constexpr int most_samples = 48;
  constexpr double distinct_factor = 0.1;
  const auto& reference = detective.reference;
  std::set<long> factors;
  for (const auto& sample : sample_factors(reference.comparison(detective.observation.image),
                                           reference.legal().hypothesis(detective.judgement.choice), most_samples))
    factors.insert(std::lround(sample.allowed.mid() / distinct_factor));
  return factors.size() >= 3 || reference.fragments().control();
}

/// Where a known bug leaves no fog or nothing else, no other mistake in a draw could show.
bool are_blinding(const std::vector<Applied>& given, const Cause& cause) {
  const auto blinds = [](const Applied& one) { return one.fault->breadth == Cause::Breadth::Symptom; };
  return cause.kind == Event::Kind::Draw && std::ranges::any_of(given, blinds);
}

}  // namespace

Trial::Trial(const Case& tried, const Driver& own_driver, Diagnosis own_diagnosis)
    : the_case(tried), driver(own_driver), diagnosis(std::move(own_diagnosis)) {}

Trial::Trial(const Case& tried, const Driver& own_driver, const Ruling& ruling, const Observation& observation,
             JudgeOptions options, Diagnosis own_diagnosis)
    : the_case(tried),
      driver(own_driver),
      diagnosis(std::move(own_diagnosis)),
      options_(std::move(options)),
      judgement_(ruling.judgement),
      was_judged_(true) {
  const auto& aids = ruling.reference->fragments().aids();
  const auto bytes = observation.image.bytes.size() * (aids.depth ? 4 : aids.clear_control ? 3 : aids.control ? 2 : 1);
  const bool has_its_size =
      observation.image.width == the_case.scene.width && observation.image.height == the_case.scene.height;
  if (!has_its_size || all_kept_bytes + bytes > most_kept_bytes * (diagnosis.parts.empty() ? 1 : 2)) return;
  all_kept_bytes += kept_bytes_ = bytes;
  observation_ = observation;
  aids_ = aids;
}

Trial::~Trial() { all_kept_bytes -= kept_bytes_; }

const Trace& Trial::trace() const {
  if (!trace_) trace_ = trace_scene(the_case.scene, driver);
  return *trace_;
}

const std::vector<Event>& Trial::events() const {
  if (events_.empty()) events_ = events_of(the_case.scene, trace());
  return events_;
}

Ruling Trial::ruling() const {
  return {std::make_unique<Reference>(the_case, driver, observation_->image.bits, options_, aids_), judgement_};
}

void Trial::investigate(const std::vector<Applied>& given, const std::function<void(Detective&)>& use) const try {
  if (!observation_) return;
  const Reference reference(the_case, driver, observation_->image.bits, options_, aids_);
  Detective detective(reference, *observation_, judgement_, given, std::chrono::steady_clock::now() + diagnosis_time);
  use(detective);
} catch (const OutOfTime&) {
  return;
}

Trial::Bearing Trial::bearing_on_observed(const Cause& cause, const Chosen& chosen,
                                          const std::vector<Applied>& given) const {
  const auto is_it = [&](const Cause& own) {
    return (own.id == cause.id || (own.is_fatal && cause.is_fatal && !own.is_slow)) &&
           std::ranges::includes(chosen, own.at);
  };
  if (given.empty() && std::ranges::any_of(diagnosis.causes, is_it)) return Bearing::Supports;
  if (!was_judged_) return Bearing::Silent;
  const auto broken = std::ranges::find(judgement_.checks, Grade::Fail, &StepCheck::grade);
  if (cause.kind == Event::Kind::Step) {
    // What follows a wrong step may be right by chance.
    const auto is_right = [&](std::size_t step) {
      return (broken == judgement_.checks.end() || step < broken->step) && !trace().expectations[step].undefined &&
             std::ranges::none_of(judgement_.checks,
                                  [&](const StepCheck& c) { return c.step == step && c.grade != Grade::Pass; });
    };
    return std::ranges::all_of(chosen, is_right) ? Bearing::Refutes : Bearing::Silent;
  }
  const bool is_of_picture = !cause.is_fatal && cause.explains.contains(picture_part);
  if (cause.kind == Event::Kind::Case && (!is_of_picture || !diagnosis.parts.empty()))
    return diagnosis.parts.empty() || cause.is_fatal ? Bearing::Refutes : Bearing::Silent;
  auto bearing = Bearing::Silent;
  investigate(given, [&](Detective& detective) {
    if (detective.wrong.contains(picture_part))
      bearing = is_picture_wrong() && !given.empty() && broken == judgement_.checks.end() ? Bearing::Supports
                                                                                          : Bearing::Silent;
    else if (!are_blinding(given, cause) && shows_a_curve(detective))
      bearing = Bearing::Refutes;
  });
  return bearing;
}

Trial::Bearing Trial::bearing_on(const Cause& cause, const Chosen& chosen, const std::vector<Applied>& given) const {
  if (chosen.empty()) return Bearing::Silent;
  if (!cause.predict) return bearing_on_observed(cause, chosen, given);

  if (cause.fault && sentence_of(*cause.fault, trace(), chosen).empty()) return Bearing::Silent;
  auto bearing = Bearing::Silent;
  investigate(given, [&](Detective& detective) {
    const auto misfits = cause.predict(detective, chosen);
    const bool is_blind = are_blinding(given, cause) ||
                          (cause.fault && (shared_facts(events(), cause.kind, chosen) & cause.fault->blind_to).any());
    if (misfits && !std::ranges::includes(detective.wrong, *misfits))
      bearing = is_blind ? Bearing::Silent : Bearing::Refutes;
    else if (!diagnosis.parts.empty() && !detective.explained_by(misfits).empty())
      bearing = Bearing::Supports;
  });
  const auto is_it = [&](const Cause& half) { return same_cause(cause, half); };
  return bearing != Bearing::Supports && std::ranges::any_of(diagnosis.half_causes, is_it) ? Bearing::HalfSupports
                                                                                           : bearing;
}

}  // namespace fogcheck
