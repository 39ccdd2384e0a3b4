#include "reference/diagnose/detective.hpp"

#include "cases/scene/input_error.hpp"
#include "cases/scene/limits.hpp"
#include "reference/judge/search.hpp"

namespace fogcheck {

Detective::Detective(const Reference& judged_by, const Observation& observed, const Judgement& judgement,
                     Deadline deadline)
    : reference(judged_by),
      observation(observed),
      judgement_(judgement),
      deadline_(deadline),
      witnesses_(judgement.witnesses) {
  for (const auto& miss : judgement.misses.examples) witnesses_.emplace_back(miss.pixel);
  if (judgement.misses.worst) witnesses_.emplace_back(judgement.misses.worst->pixel);
}

Observed Detective::without_alpha(const Observed& observed) {
  auto colors = observed;
  colors.bits[3] = 0;
  return colors;
}

std::optional<Choice> Detective::search(const Fragments& fragments, const Candidates& laws, const Observed& observed,
                                        double extra_slack, std::vector<Witness>& witnesses) const {
  stop_if_due(deadline_);
  const Comparison comparison{fragments, observed, reference.comparison(observed, extra_slack).slack, deadline_};
  auto choice = Search(comparison, laws, &witnesses, {}, Search::Mixtures::None).find_any();
  if (!choice || !judgement_.misses.worst) return choice;
  // A change that makes pixels undefined allows anything there, and so explains nothing.
  const auto hypothesis = laws.hypothesis(*choice);
  const bool is_void = Inspector(comparison, hypothesis).at(judgement_.misses.worst->pixel).facts.top.undefined;
  const auto is_defined = [](const Law* law) { return law->is_defined || !law->has(Stage::Fog); };
  const bool was_defined = std::ranges::all_of(reference.legal().hypothesis(judgement_.choice), is_defined);
  return is_void || (was_defined && !std::ranges::all_of(hypothesis, is_defined)) ? std::nullopt : choice;
}

std::optional<Choice> Detective::explain(const Candidates& laws, const Observed& observed, double extra_slack) {
  return search(reference.fragments(), laws, observed, extra_slack, witnesses_);
}

bool Detective::would_be_right(Trace trace, const RasterOptions& options, const Observed& observed) try {
  // Two sets of fragments must fit in memory together.
  if (reference.fragments().layer_count() > limits::layers_per_case / 4) return false;
  const auto checks = check_steps(reference.the_case().scene, trace, observation.readings);
  if (std::ranges::count(checks, Grade::Fail, &StepCheck::grade) > 0) return false;
  stop_if_due(deadline_);
  const Fragments fragments(std::move(trace), options, reference.fragments().control());
  const auto laws = legal_laws(fragments.geometry().groups, reference.driver(), reference.demand(), fragments.buffer());
  auto witnesses = witnesses_;
  std::erase_if(witnesses, [](const Witness& witness) { return std::holds_alternative<FigureIndex>(witness); });
  return search(fragments, laws, observed, 0, witnesses).has_value();
} catch (const InputError&) {
  // The changed scene is past a limit.
  return false;
}

void Detective::try_fault(const Fault& fault, std::optional<double> fitted) {
  if (knows(fault.id)) return;
  const auto& fragments = reference.fragments();
  std::string sentence;
  Candidates candidates;
  for (std::size_t index = 0; index < fragments.geometry().groups.size(); ++index) {
    auto group = fragments.geometry().groups[index];
    auto own = fault.misread(group);
    auto& laws = candidates.laws.emplace_back();
    if (own.empty()) continue;
    if (sentence.empty()) sentence = std::move(own);
    laws = legal_laws(group, reference.driver(), reference.demand(), fragments.buffer());
    for (auto& law : laws) {
      if (!fault.bend) break;
      fault.bend(group, law);
      law.has_lanes = false;
    }
  }
  if (sentence.empty()) return;
  for (std::size_t index = 0; index < candidates.laws.size(); ++index)
    if (candidates.laws[index].empty()) candidates.laws[index] = reference.legal().laws[index];
  // A fitted parameter is itself a little off.
  if (const auto choice = explain(candidates, observation.image, fitted ? code_step(8) / 2 : 0))
    causes.push_back({fault.id, sentence, fitted, curve_of(candidates.hypothesis(*choice)),
                      fitted ? Cause::Breadth::Curve : fault.breadth});
}

/// The factor that the hypothesis gives at some measured pixels, against their right distance.
std::vector<std::pair<double, double>> Detective::curve_of(const Hypothesis& hypothesis) const {
  constexpr int points = 48;
  const auto comparison = reference.comparison(observation.image);
  auto samples = sample_factors(comparison, reference.legal().hypothesis(judgement_.choice), points);
  std::erase_if(samples, [group = samples.empty() ? 0 : samples.front().group](const FactorSample& s) {
    return s.group != group;
  });
  std::ranges::sort(samples, {}, &FactorSample::distance);
  Inspector inspector(comparison, hypothesis);
  std::vector<std::pair<double, double>> curve;
  for (const auto& sample : samples)
    if (const auto factor = inspector.at(sample.pixel).facts.top.factor; factor.is_bounded())
      curve.emplace_back(sample.distance, factor.mid());
  return curve;
}

}  // namespace fogcheck
