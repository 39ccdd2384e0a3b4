#include "runner/execute/evaluate.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

#include "cases/format/scene_json.hpp"
#include "reference/findings/trial.hpp"
#include "reports/results/detail.hpp"
#include "reports/results/manner.hpp"
#include "runner/execute/protocol.hpp"
#include "runner/workers/gl/calls.hpp"

namespace fogcheck {
namespace {

/// Notes what the case can tell about the driver's own choices.
void tag_for_fingerprint(const Reference& reference, CaseResult& result) {
  std::set<int> modes, hints;
  bool free = !reference.demand().fog_type && !reference.demand().look;
  for (const auto& group : reference.fragments().geometry().groups) {
    if (!group.state.shows_fog()) continue;
    const auto& params = group.state.params;
    modes.insert(group.state.program.fragment == FragmentStage::Fixed ? params.choice(Param::Mode) : 0);
    hints.insert(params.choice(Param::Hint));
    free &= group.shape == Shape::Face && !has_given_distance(group) && !modes.contains(0) &&
            params.choice(Param::Distance) ==
                (reference.driver().has("fog_distance") ? reference.driver().initial_distance : any_distance);
  }
  if (modes.size() == 1 && !modes.contains(0)) result.equation = find_token(tokens::modes, *modes.begin())->name;
  if (free && hints.size() == 1) result.hint = find_token(tokens::hints, *hints.begin())->name;
}

std::vector<std::string> facts_in_words(const Trial& trial) {
  std::vector<std::string> words;
  for (const auto bit : bits_of(trial.events().back().facts)) words.emplace_back(fact_info(bit).words);
  return words;
}

Json calls_detail(const Case& the_case, const Driver& driver, const Verdict& verdict) {
  constexpr std::size_t most_calls = 14, most_steps = 60;
  const auto plan = plan_calls(adapt_scene(the_case.scene, driver), driver);
  auto steps = Json::array();
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    const auto check = std::ranges::find(verdict.checks, i, &StepCheck::step);
    if (i >= most_steps && check == verdict.checks.end()) continue;
    std::vector<std::string> calls;
    for (const auto& call : plan.steps[i].calls)
      if (call.function != "glGetError" && call.function != "memset" && calls.size() <= most_calls)
        calls.push_back(calls.size() == most_calls ? "..." : call_text(call, plan, true));
    Json step = {{"calls", calls}};
    if (check != verdict.checks.end())
      step.update({{"expected", check->expected}, {"actual", check->actual}, {"ok", check->grade == Grade::Pass}});
    steps.push_back(std::move(step));
  }
  return steps;
}

Json case_detail(const Case& the_case) {
  constexpr std::size_t most_bytes = 20'000;
  return {{"json", the_case.json.size() > most_bytes ? "Too long to show; see " + the_case.file
                                                     : pretty(Json::parse(the_case.json))}};
}

/// Past this in one run, pages get smaller pictures, and past twice this, none.
constexpr std::size_t ample_page_bytes = 32U << 20;
std::atomic<std::size_t> page_bytes = 0;

std::string page_for(const Reference& reference, const Observation& observation, const Judgement& verdict) {
  auto detail = case_detail(reference.the_case());
  const auto& image = observation.image;
  const auto& trace = reference.trace();
  const bool shows_picture = trace.batches.size() > 1 || verdict.image_grade != Grade::Pass;
  if (shows_picture && page_bytes < 2 * ample_page_bytes && image.width == trace.width &&
      image.height == trace.height) {
    detail["image"] = image_detail(reference, image, verdict, page_bytes < ample_page_bytes ? 480 : 120);
    if (auto plot = plot_detail(reference, image, verdict); !plot.is_null()) detail["plot"] = std::move(plot);
  }
  if (reference.driver().api != Api::Other)
    detail["steps"] = calls_detail(reference.the_case(), reference.driver(), verdict);
  auto text = dump(detail);
  page_bytes += text.size();
  return text;
}

/// Null if the case is drawn as it stands, or if the steps that are drawn come to another verdict.
std::shared_ptr<Trial> trial_as_drawn(const Case& the_case, const Driver& driver, const Observation& observation,
                                      const JudgeOptions& judging, bool fails) {
  const auto drawn = case_as_drawn(the_case, driver);
  if (!drawn) return nullptr;
  const auto ruling = rule_on(*drawn, driver, observation, judging, no_control);
  if (fails != (ruling.judgement.grade == Grade::Fail)) return nullptr;
  auto trial =
      std::make_shared<Trial>(*drawn, driver, ruling, observation, judging,
                              fails ? diagnose(*ruling.reference, observation, ruling.judgement) : Diagnosis());
  trial->own_case = drawn;
  return trial;
}

}  // namespace

std::shared_ptr<const Case> case_as_drawn(const Case& the_case, const Driver& driver) {
  if (!the_case.scene.fog_type) return nullptr;
  auto scene = adapt_scene(the_case.scene, driver);
  return scene.fog_type ? nullptr : std::make_shared<Case>(with_scene(the_case, std::move(scene)));
}

CaseResult bare_result(const Case& the_case, std::optional<Status> outcome, std::string message) {
  CaseResult result;
  result.name = the_case.name;
  result.rule = the_case.rule;
  result.description = the_case.description;
  result.conditions = the_case.conditions;
  result.tolerance = the_case.tolerance;
  result.outcome = outcome;
  result.status = outcome.value_or(Status::Missing);
  result.message = std::move(message);
  if (result.failed()) result.detail = dump(case_detail(the_case));
  return result;
}

CaseResult skipped(const Case& the_case, SkippedBy by, std::string reason) {
  auto result = bare_result(the_case, Status::Skip, std::move(reason));
  result.skipped_by = by;
  return result;
}

std::optional<CaseResult> skip_before_drawing(const Job& job, const Driver& driver, const Options& options) {
  const auto& the_case = *job.the_case;
  if (job.is_listed_to_skip) return skipped(the_case, SkippedBy::List, "it is listed in " + options.skips);
  if (auto reason = options.images.empty() ? reason_to_skip(the_case.scene, driver) : std::nullopt)
    return skipped(the_case, missing_feature(the_case.scene, driver) ? SkippedBy::Feature : SkippedBy::Other,
                   *std::move(reason));
  if (auto reason = reason_to_skip(the_case, options.look))
    return skipped(the_case, SkippedBy::Other, *std::move(reason));
  return std::nullopt;
}

JudgeOptions judging_of(const Options& options) { return {options.tolerance, options.model, options.look}; }

CaseResult evaluate(const Case& the_case, const Driver& driver, const Observation& observation,
                    const DrawControl& draw_control, JudgeOptions judging, bool strict, Depth depth) try {
  if (!observation.skip_reason.empty())
    return skipped(the_case, observation.lacks_function ? SkippedBy::Function : SkippedBy::Renderer,
                   observation.skip_reason);
  if (judging.model.empty()) judging.model = observation.model;
  const auto ruling = rule_on(the_case, driver, observation, judging, draw_control);
  const auto& reference = *ruling.reference;
  const auto& verdict = ruling.judgement;
  const bool fails = verdict.grade == Grade::Fail || (verdict.grade == Grade::Warn && strict);
  auto result = bare_result(the_case,
                            fails                          ? Status::Fail
                            : verdict.grade == Grade::Warn ? Status::Warn
                                                           : Status::Pass,
                            verdict.message);
  result.warning = verdict.warning;
  result.outside_fog = verdict.outside_fog;
  result.models = verdict.models;
  result.notes = verdict.notes;
  result.undefined_as = verdict.undefined_as;
  if (const auto& bits = observation.image.bits;
      info(the_case.scene.target).channels == 4 && std::ranges::min(bits) < 8)
    result.bits = bits;
  result.masked_share = verdict.masked_share;
  result.bad_pixels = verdict.bad_pixels;
  result.worst = verdict.worst;
  if (depth != Depth::StatusOnly) {
    if (verdict.grade == Grade::Fail || !verdict.outside_fog.empty())
      result.evidence = diagnose(reference, observation, verdict);
    else if (fails)
      result.evidence = observed(verdict.warning, verdict.warning, Cause::Breadth::Plain);
    if (result.trial = trial_as_drawn(the_case, driver, observation, judging, fails);
        result.trial && verdict.outside_fog.empty())
      result.evidence = result.trial->diagnosis;
    else
      result.trial = std::make_shared<Trial>(the_case, driver, ruling, observation, judging, result.evidence);
  }
  if (result.evidence.ran_out_of_time) result.notes.emplace_back("the search for a cause ran out of time");
  if (fails && depth >= Depth::Usual) {
    result.manner = measure_manner(reference, observation.image, verdict, result.evidence).text();
    result.facts = facts_in_words(*result.trial);
  }
  if (depth == Depth::StatusOnly || depth == Depth::Causes) {
    result.detail.clear();
    return result;
  }
  const bool has_its_size =
      observation.image.width == the_case.scene.width && observation.image.height == the_case.scene.height;
  if (has_its_size)
    result.tightness = measure(reference.comparison(observation.image), reference.legal().hypothesis(verdict.choice));
  if (has_its_size && verdict.image_grade == Grade::Fail) result.tightness->largest_error.reset();
  if (has_its_size && result.tightness->largest_error) tag_for_fingerprint(reference, result);
  if (depth == Depth::WithPage || verdict.grade != Grade::Pass)
    result.detail = page_for(reference, observation, verdict);
  return result;
} catch (const Cancelled&) {
  return bare_result(the_case, std::nullopt, "not run");
}

}  // namespace fogcheck
