#include "reference/diagnose/detective.hpp"

#include <map>

#include "cases/scene/input_error.hpp"
#include "cases/scene/limits.hpp"
#include "reference/judge/search.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

/// A fitted parameter is itself a little off.
double slack_of(const Fault* fault) { return fault && fault->fitted ? code_step(8) / 2 : 0; }

/// A bent law, or a picture with a mistake undone, misses the vector test, and several may fit. So on a large picture
/// they are held to the pixels that are known to be wrong, and to a part of the rows.
std::size_t band_stride(const Fragments& fragments, const Candidates& laws, double extra_slack) {
  constexpr int enough_pixels = 512 * 512;
  const bool is_quick = extra_slack == 0 && std::ranges::all_of(laws.laws, [](const auto& some) {
                          return std::ranges::all_of(some, &Law::has_lanes);
                        });
  return is_quick ? 1
                  : static_cast<std::size_t>(
                        std::max(1, fragments.trace().width * fragments.trace().height / enough_pixels));
}

void adapt_to_wrong_color(Law& law) {
  // Or any colour would stand for all that lie between it and the background.
  law.bounds_coverage = true;
  if (std::ranges::all_of(std::span(law.color).first(3),
                          [](double channel) { return Interval(0, 1).contains(channel); }))
    return;
  // A float target clamps nothing, but the mistake may.
  law.has_lanes = false;
  law.mix = [](ColorRange& color, Interval factor, const Color& fog) {
    for (std::size_t i = 0; i < 3; ++i)
      color[i] = hull(blend(factor, color[i], fog[i]), blend(factor, color[i], std::clamp(fog[i], 0.0, 1.0)));
  };
}

/// As much of a group as a `misread` looks at.
Group group_of(const Batch& batch) {
  Group group{batch.state, Shape::Point, nullptr, {.has_coords = true, .has_company = true, .has_look = true}};
  if (const auto* draw = std::get_if<Draw>(&batch.shape)) group.shape = draw->shape();
  if (std::holds_alternative<Captured>(batch.shape)) group.shape = Shape::Face;
  if (const auto* image = std::get_if<RasterImage>(&batch.shape)) group.raster = image->raster;
  return group;
}

/// Makes the state what the driver took it to be, and returns the faults that have touched it.
std::vector<const Fault*> misread(const std::vector<const Fault*>& faults, Group& group) {
  std::vector<const Fault*> touching, waiting;
  const auto touches = [&](const Fault* fault) {
    // A wrong mode is not mistaken again for another.
    const bool is_spent = fault->kin == "mode" && std::ranges::count(touching, fault->kin, &Fault::kin) > 0;
    return !is_spent && !fault->misread(group).empty();
  };
  for (const auto* fault : faults) (touches(fault) ? touching : waiting).push_back(fault);
  for (const auto* fault : waiting)
    if (!touching.empty() && touches(fault)) touching.push_back(fault);
  return touching;
}

}  // namespace

Parts broken_steps(const std::vector<StepCheck>& checks) {
  Parts steps;
  for (const auto& check : checks)
    if (check.grade == Grade::Fail) steps.insert(check.step);
  return steps;
}

std::string sentence_of(const Fault& fault, const Trace& trace, const Chosen& batches) {
  for (const auto index : batches) {
    auto group = group_of(trace.batches[index]);
    if (auto sentence = fault.misread(group); !sentence.empty()) return sentence;
  }
  return {};
}

std::set<const Fault*> acting_faults(const std::vector<Applied>& faults, const Trace& trace) {
  std::map<std::size_t, std::vector<const Fault*>> by_batch;
  for (const auto& [fault, batches] : faults)
    for (const auto batch : batches) by_batch[batch].push_back(fault);
  std::set<const Fault*> acting;
  for (const auto& [batch, own] : by_batch) {
    auto group = group_of(trace.batches[batch]);
    std::ranges::copy(misread(own, group), std::inserter(acting, acting.end()));
  }
  return acting;
}

Detective::Detective(const Reference& judged_by, const Observation& observed, const Judgement& judged,
                     std::vector<Applied> given, Deadline deadline)
    : reference(judged_by),
      observation(observed),
      judgement(judged),
      wrong(broken_steps(judged.checks)),
      given_(std::move(given)),
      deadline_(deadline),
      witnesses_(judged.witnesses) {
  for (const auto& miss : judgement.misses.examples) witnesses_.emplace_back(miss.pixel);
  if (judgement.misses.worst) witnesses_.emplace_back(judgement.misses.worst->pixel);

  if (judgement.image_grade == Grade::Fail) wrong.insert(picture_part);
  if (given_.empty()) return;
  given_laws_ = laws_under(reference.fragments(), {});
  wrong = misfits(given_laws_, observation.image);
  if (given_.size() == 1 || !wrong.contains(picture_part)) return;
  // Two mistakes in one number may come in either order.
  std::ranges::reverse(given_);
  auto reversed = laws_under(reference.fragments(), {});
  wrong = misfits(reversed, observation.image);
  if (wrong.contains(picture_part))
    std::ranges::reverse(given_);
  else
    given_laws_ = std::move(reversed);
}

Observed Detective::without_alpha(const Observed& observed) {
  auto colors = observed;
  colors.bits[3] = 0;
  return colors;
}

std::vector<Recolor> Detective::given_recolors() const {
  std::vector<Recolor> all;
  for (const auto& one : given_)
    if (one.fault->recolor) all.push_back(one.fault->recolor);
  return all;
}

Chosen Detective::all_draws() const {
  Chosen batches;
  const auto& groups = reference.fragments().geometry().group_of_batch;
  for (std::size_t i = 0; i < groups.size(); ++i)
    if (groups[i] != no_group) batches.insert(i);
  return batches;
}

Chosen Detective::worst_draw() const {
  const auto& fragments = reference.fragments();
  if (const auto& worst = judgement.misses.worst) {
    const auto& top = fragments.coverage().run_at(worst->pixel.x, worst->pixel.y).layers.back();
    if (fragments.group(top) != no_group) return {fragments.primitive(top).batch};
  }
  const auto all = all_draws();
  return all.empty() ? all : Chosen{*all.rbegin()};
}

Candidates Detective::laws_under(const Fragments& fragments, const Applied& extra) const {
  const auto& geometry = fragments.geometry();
  Candidates candidates;
  for (std::size_t index = 0; index < geometry.groups.size(); ++index) {
    auto group = geometry.groups[index];
    group.traits.has_company = !reference.the_case().scene.company.empty() && reference.driver().api != Api::Other;
    group.traits.has_clear_control = fragments.aids().clear_control != nullptr;
    group.traits.has_look = reference.demand().look != nullptr;
    std::vector<const Fault*> faults;
    const auto apply = [&](const Applied& one) {
      const auto is_here = [&](std::size_t batch) {
        return batch < geometry.group_of_batch.size() && std::cmp_equal(geometry.group_of_batch[batch], index);
      };
      if (std::ranges::any_of(one.batches, is_here)) faults.push_back(one.fault);
    };
    std::ranges::for_each(given_, apply);
    apply(extra);
    std::ranges::stable_partition(faults, &Fault::acts_first);
    const auto touching = misread(faults, group);
    auto& laws =
        candidates.laws.emplace_back(legal_laws(group, reference.driver(), reference.demand(), fragments.buffer()));
    for (const auto* fault : touching) {
      for (auto& law : laws) {
        if (fault->recolor) adapt_to_wrong_color(law);
        if (!fault->bend) continue;
        fault->bend(group, law);
        law.has_lanes = false;
      }
    }
  }
  return candidates;
}

std::optional<Choice> Detective::search(const Fragments& fragments, const Candidates& laws, const Observed& observed,
                                        double extra_slack, std::vector<Witness>& witnesses) const {
  stop_if_due(deadline_);
  for (const auto& one : given_) extra_slack = std::max(extra_slack, slack_of(one.fault));
  // A picture that only warns refutes no mistake that would have been as close.
  if (judgement.image_grade != Grade::Fail || fragments.rounds_twice_unseen())
    extra_slack += fragments.buffer().imprecision;
  const Comparison comparison{fragments, observed, reference.comparison(observed, extra_slack).slack, deadline_,
                              band_stride(fragments, laws, extra_slack)};
  auto choice = Search(comparison, laws, &witnesses, {}, Search::Mixtures::None).find_any();
  if (!choice || !judgement.misses.worst || judgement.image_grade != Grade::Fail) return choice;
  // A change that makes pixels undefined allows anything there, and so explains nothing.
  const auto hypothesis = laws.hypothesis(*choice);
  const bool is_void = Inspector(comparison, hypothesis).at(judgement.misses.worst->pixel).facts.top.undefined;
  const auto is_defined = [](const Law* law) { return law->is_defined || !law->has(Stage::Fog); };
  const bool was_defined = std::ranges::all_of(reference.legal().hypothesis(judgement.choice), is_defined);
  return is_void || (was_defined && !std::ranges::all_of(hypothesis, is_defined)) ? std::nullopt : choice;
}

Parts Detective::misfits(const Candidates& laws, const Observed& observed, double extra_slack) {
  auto parts = wrong;
  parts.erase(picture_part);
  if (reference.trace().undefined) return parts;
  if (auto choice = search(reference.fragments(), laws, observed, extra_slack, witnesses_))
    last_choice_ = *std::move(choice);
  else
    parts.insert(picture_part);
  return parts;
}

std::optional<Parts> Detective::misfits(const Fault& fault, const Chosen& batches) {
  if (sentence_of(fault, reference.trace(), batches).empty()) return std::nullopt;
  return misfits(laws_under(reference.fragments(), {&fault, batches}), observation.image, slack_of(&fault));
}

Parts Detective::misfits(Trace trace, const RasterOptions& options, const Observed& observed) {
  auto parts = broken_steps(check_steps(reference.the_case().scene, trace, observation.readings));
  if (!std::ranges::includes(wrong, parts) || trace.undefined) return parts;
  parts.insert(picture_part);
  // Two sets of fragments must fit in memory together.
  if (reference.fragments().layer_count() > limits::layers_per_case / 4) return parts;
  try {
    stop_if_due(deadline_);
    auto aids = reference.fragments().aids();
    // A control shows what is drawn, and has no bearing on a picture that is only cleared.
    if (std::ranges::all_of(trace.batches,
                            [](const Batch& batch) { return std::holds_alternative<Clear>(batch.shape); }))
      aids.control = {};
    const Fragments fragments(std::move(trace), options, aids);
    auto witnesses = witnesses_;
    std::erase_if(witnesses, [](const Witness& witness) { return std::holds_alternative<FigureIndex>(witness); });
    if (search(fragments, laws_under(fragments, {}), observed, 0, witnesses)) parts.erase(picture_part);
    return parts;
  } catch (const InputError&) {
    // The changed scene is past a limit.
    return parts;
  }
}

Parts Detective::explained_by(const std::optional<Parts>& misfits) const {
  Parts parts;
  if (misfits && std::ranges::includes(wrong, *misfits))
    std::ranges::set_difference(wrong, *misfits, std::inserter(parts, parts.end()));
  return parts;
}

bool Detective::offer(Cause cause, const Chosen& chosen) {
  cause.explains = explained_by(cause.predict(*this, chosen));
  if (cause.explains.empty()) return false;
  cause.at = chosen;
  causes.push_back(std::move(cause));
  return true;
}

Cause Detective::cause_of(const Fault& fault, const Chosen& batches) const {
  auto sentence = sentence_of(fault, reference.trace(), worst_draw());
  if (sentence.empty()) sentence = sentence_of(fault, reference.trace(), batches);
  Cause cause{.id = fault.id,
              .sentence = std::move(sentence),
              .fitted = fault.fitted,
              .breadth = fault.breadth,
              .general = fault.general,
              .rule = fault.rule,
              .kin = fault.kin,
              .variant = fault.variant,
              .kind = Event::Kind::Draw,
              .at = worst_draw()};
  if (cause.only_describes()) {
    cause.needs = is_fogged();
    return cause;
  }
  cause.fault = std::make_shared<Fault>(fault);
  cause.predict = [own = cause.fault](Detective& other, const Chosen& chosen) { return other.misfits(*own, chosen); };
  return cause;
}

bool Detective::offer(const Fault& fault, const Chosen& batches) {
  if (explained_by(misfits(fault, batches)).empty()) {
    const auto is_of_same_number = [&](const Applied& one) {
      return (fault.recolor && one.fault->recolor) || (fault.kin == "thickness" && one.fault->kin == fault.kin);
    };
    if (fault.acts_first || std::ranges::none_of(given_, is_of_same_number)) return false;
    auto earlier = fault;
    earlier.acts_first = true;
    return offer(earlier, batches);
  }
  auto& cause = causes.emplace_back(cause_of(fault, batches));
  if (fault.breadth == Cause::Breadth::Curve)
    cause.curve = curve_of(laws_under(reference.fragments(), {&fault, batches}).hypothesis(last_choice_));
  return true;
}

bool Detective::acts_where_wrong(const Fault& fault, const Chosen& batches) const {
  const auto comparison = reference.comparison(observation.image);
  const auto laws = laws_under(reference.fragments(), {&fault, batches});
  Inspector right(comparison, given_laws().hypothesis(laws.nominal())),
      bent(comparison, laws.hypothesis(laws.nominal()));
  const auto differs = [&](const auto& miss) {
    const auto &due = right.at(miss.pixel).facts.unstored, &predicted = bent.at(miss.pixel).facts.unstored;
    return !std::ranges::equal(due, predicted,
                               [](Interval a, Interval b) { return std::abs(a.mid() - b.mid()) < code_step(8); });
  };
  return std::ranges::any_of(judgement.misses.examples, differs);
}

/// The factor that the hypothesis gives at some measured pixels, against their right distance.
std::vector<std::pair<double, double>> Detective::curve_of(const Hypothesis& hypothesis) const {
  constexpr int points = 24;
  const auto comparison = reference.comparison(observation.image);
  auto samples = sample_factors(comparison, reference.legal().hypothesis(judgement.choice), points);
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
