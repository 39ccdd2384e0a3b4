#include "runner/execute/conclude.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "reference/findings/recognise.hpp"
#include "runner/execute/evaluate.hpp"
#include "runner/repro/reproducer.hpp"

namespace fogcheck {
namespace {

using enum Cause::Breadth;

/// A larger case is not copied into the results, and would make a reproducer that nobody could read.
constexpr std::size_t most_case_bytes = 100'000;

Diagnosis unjudged(const CaseResult& result) {
  if (!result.evidence.causes.empty()) return result.evidence;
  if (result.outcome == Status::Missing) return observed("missing", "there is no image to judge", Plain, Blame::Other);
  if (result.outcome == Status::Flake) return observed("flake", "the result changed in a new process", Plain);
  if (result.outcome == Status::Fail)
    return observed("unjudged: " + result.message, result.message, Plain, Blame::Other);
  auto diagnosis = result.outcome == Status::Timeout
                       ? observed("timeout", "the driver did not answer in time", Description)
                   : result.outside_fog.empty()
                       ? observed("crash", "the driver crashed, or broke the protocol", Description)
                       : observed("outside: crash", "with fog off too, the driver crashes", Description, Blame::Other);
  diagnosis.causes.front().is_fatal = true;
  diagnosis.causes.front().is_slow = result.outcome == Status::Timeout;
  return diagnosis;
}

void attach_smallest(Finding& finding, const Trial& trial, bool is_fatal, const Options& options) {
  if (trial.the_case.json.size() > most_case_bytes || trial.the_case.scene.capture) return;
  finding.smallest = trial.the_case.json;
  if (trial.driver.api != Api::Other && !options.look && (trial.observation() || is_fatal))
    finding.reproducer =
        reproducer(trial.the_case, trial.driver, trial.observation(), [&] { return trial.ruling(); }, options);
}

/// Each case counts once, where its draw or call that meets most of the conditions is.
std::vector<GridCell> grid_of(const Bug& bug, const std::vector<CaseResult*>& results) {
  const auto bits = bits_of(bug.when.with);
  if (bits.size() < 2 || bits.size() > 3) return {};
  std::vector<GridCell> grid(std::size_t{1} << bits.size());
  for (std::size_t cell = 0; cell < grid.size(); ++cell)
    for (std::size_t i = 0; i < bits.size(); ++i)
      if (cell >> i & 1) grid[cell].with.push_back(fact_info(bits[i]).words);
  std::vector<bool> is_member(results.size());
  for (const auto& member : bug.members) is_member[member.trial] = true;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (results[index]->failed() && !is_member[index]) continue;
    std::optional<std::size_t> best;
    for (const auto& event : results[index]->trial->events()) {
      if (event.kind != bug.cause.kind || !includes(event.facts, bug.cause.needs)) continue;
      std::size_t cell = 0;
      for (std::size_t i = 0; i < bits.size(); ++i) cell |= std::size_t{event.facts[bits[i]]} << i;
      if (!best || grid[cell].with.size() > grid[*best].with.size()) best = cell;
    }
    if (best) ++(is_member[index] ? grid[*best].failing : grid[*best].passing);
  }
  return grid;
}

Finding finding_of(const Bug& bug, const std::vector<CaseResult*>& results, const Options& options) {
  const auto& cause = bug.cause;
  Finding finding{.what = (bug.is_exact ? "" : "in some scenes, ") + bug.what,
                  .when = bug.when.words(),
                  .blame = cause.blame,
                  .id = cause.id,
                  .fitted = cause.fitted,
                  .general = cause.general,
                  .rule = std::string(cause.rule),
                  .spares = bug.when.spared_words(),
                  .is_hidden = bug.is_hidden};
  // A parameter or a stage that the sentence names is part of what happens, and no condition.
  for (const auto& row : all_params())
    if (const auto words = param_words(row.param);
        bug.what.find(words) != std::string::npos && std::erase(finding.when, words) > 0)
      finding.id += fmt::format(" {}", row.name);
  std::erase_if(finding.when, [&](const std::string& words) {
    return words.starts_with("the ") && bug.what.find(words) != std::string::npos;
  });
  if (finding.when.size() >= 2 && !bug.is_hidden) finding.grid = grid_of(bug, results);
  if (cause.kind == Event::Kind::Restore) finding.when.emplace_back("after a pop");
  std::vector<const Diagnosis*> evidence;
  for (const auto& [index, own] : bug.members) {
    auto& result = *results[index];
    finding.cases.push_back(result.name);
    evidence.push_back(bug.is_hidden ? &bug.smallest->diagnosis : &result.evidence);
    if (!result.diagnosis && own.id != "wrong-pixels" && !bug.is_hidden) result.diagnosis = own;
  }
  if (cause.describes_a_draw()) finding.hint = possible_causes(evidence);
  if (cause.fault && cause.breadth <= Curve) finding.hint = rival_fits(cause, evidence);
  if (cause.breadth == Description && results[bug.members.front().trial]->trial->the_case.scene.capture)
    finding.hint += fmt::format(
        "{}a capture also fails so if its case's projection, modelview or kind of depth is not the engine's",
        finding.hint.empty() ? "" : "; ");
  attach_smallest(finding, bug.smallest ? *bug.smallest : *results[bug.members.front().trial]->trial, cause.is_fatal,
                  options);
  return finding;
}

/// A few pictures may fit a look by chance, and adopting it would make a wrong density the standard.
bool is_a_wrong_number(const RecognisedLook& look, const std::vector<CaseResult>& results) {
  std::vector<const Diagnosis*> evidence;
  for (const auto& result : results)
    if (look.mended.contains(result.name)) evidence.push_back(&result.evidence);
  return std::ranges::any_of(evidence.front()->causes,
                             [&](const Cause& cause) { return cause.kin == "thickness" && fits_all(cause, evidence); });
}

/// Where no named mistake explains a renderer's pictures and a look does, what else seemed to fit them did so by
/// chance.
void tell_as_look(const RecognisedLook& look, std::vector<Finding>& findings, std::vector<CaseResult>& results) {
  const auto is_mended = [&](const std::string& name) { return look.mended.contains(name); };
  const auto is_vague = [&](const Finding& finding) {
    return finding.id.starts_with("wrong-") && std::ranges::all_of(finding.cases, is_mended);
  };
  const auto vague = std::ranges::find_if(findings, is_vague);
  if (vague == findings.end()) return;
  const auto json = Json::parse(look.json);
  Finding whole{.what = fmt::format("fog follows a formula of its own, over the distance {}{}",
                                    json.at("distance").get<std::string>(),
                                    json.contains("blend") ? ", and is mixed in linear light" : ""),
                .cases = vague->cases,
                .id = "own-look",
                .smallest = vague->smallest};
  for (const auto& name : look.mended)
    if (std::ranges::count(whole.cases, name) == 0) whole.cases.push_back(name);
  for (auto& result : results)
    if (is_mended(result.name)) result.diagnosis = {.id = whole.id, .sentence = whole.what};
  for (auto& finding : findings) std::erase_if(finding.cases, is_mended);
  std::erase_if(findings, [](const Finding& finding) { return finding.cases.empty(); });
  findings.push_back(std::move(whole));
}

}  // namespace

void complete_trial(CaseResult& result, const Case& the_case, const Driver& driver) {
  if (!result.failed() || result.trial) return;
  const auto drawn = case_as_drawn(the_case, driver);
  result.trial = std::make_shared<Trial>(drawn ? *drawn : the_case, driver, unjudged(result));
  result.trial->own_case = drawn;
}

Conclusion conclude(std::vector<CaseResult>& results, const DrawTrial& draw, const Options& options) {
  std::vector<CaseResult*> tried;
  std::vector<std::shared_ptr<Trial>> trials;
  for (auto& result : results)
    if (result.trial) tried.push_back(&result);
  // The order in which cases ran must not change what is found.
  std::ranges::sort(tried, {}, &CaseResult::name);
  std::ranges::transform(tried, std::back_inserter(trials), &CaseResult::trial);
  std::vector<Finding> findings;
  std::optional<SuggestedLook> suggestion;
  try {
    for (const auto& bug : find_bugs(trials, draw, options.jobs)) findings.push_back(finding_of(bug, tried, options));
    if (const auto look = options.look ? std::nullopt : recognise_look(trials);
        look && !is_a_wrong_number(*look, results)) {
      suggestion = {look->json, look->mended.size(), look->failures};
      tell_as_look(*look, findings, results);
    }
  } catch (const Cancelled&) {
    findings = group_by_diagnosis(results);
  }
  for (auto& result : results) {
    result.trial.reset();
    for (auto& cause : result.evidence.causes) cause.curve.clear();
  }
  sort_findings(findings);
  return {std::move(findings), std::move(suggestion)};
}

}  // namespace fogcheck
