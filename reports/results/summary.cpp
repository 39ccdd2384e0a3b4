#include "reports/results/summary.hpp"

#include <fmt/ranges.h>

#include <set>

namespace fogcheck {
namespace {

/// The key that groups a case with others, and the group's sentence.
std::pair<std::string, std::string> describe(const CaseResult& result) {
  const auto same = [](const std::string& text) { return std::pair(text, text); };
  if (result.status == Status::UnexpectedImprovement) return same("cases that the baseline lists as failing now pass");
  if (!result.failed() && result.status == Status::Missing)
    return same(result.baseline_note.empty() ? result.message : result.baseline_note);
  if (!result.outside_fog.empty())
    return same(result.warning.empty()
                    ? fmt::format("outside fog, as it happens with fog off too: {}", result.outside_fog)
                    : result.warning);
  if (result.diagnosis) return {result.diagnosis->id, result.diagnosis->sentence};
  if (!result.warning.empty()) return same(result.warning);
  switch (result.outcome.value_or(Status::Missing)) {
    case Status::Crash: return same("the driver crashed, or broke the protocol");
    case Status::Timeout: return same("the driver did not answer in time");
    case Status::Flake: return same("the result changed in a new process");
    case Status::Missing: return same("there is no image to judge");
    default: return same("wrong pixels, with no known cause");
  }
}

std::vector<Cause> shared_causes(const std::vector<const CaseResult*>& cases) {
  auto causes = cases.front()->evidence.causes;
  for (const auto* result : cases) std::erase_if(causes, [&](const Cause& c) { return !result->evidence.has(c); });
  return causes;
}

std::vector<Finding> find_findings(const Results& results) {
  std::map<std::pair<Finding::Kind, std::string>, Finding> groups;
  for (const auto& result : results.cases) {
    if (result.status == Status::Pass || result.status == Status::Skip) continue;
    const auto kind = breaks_gate(result.status)      ? Finding::Kind::New
                      : result.status == Status::Warn ? Finding::Kind::Warning
                                                      : Finding::Kind::Known;
    auto& finding = groups[{kind, describe(result).first}];
    finding.kind = kind;
    finding.cases.push_back(&result);
  }
  std::vector<Finding> findings;
  for (auto& [key, finding] : groups) {
    // The cause's own rule leads, or else the one with most cases. A gradient shows more than a flat colour.
    std::map<std::string, std::size_t> per_rule;
    for (const auto* result : finding.cases)
      if (!result->rule.empty() && result->outcome && result->outside_fog.empty()) ++per_rule[result->rule];
    for (const auto& [rule, count] : per_rule) finding.rules.push_back(rule);
    std::ranges::stable_sort(finding.rules, std::greater(),
                             [&, root = rule_broken_by(key.second)](const std::string& rule) {
                               return std::pair(rule == root, per_rule[rule]);
                             });
    const auto telling = std::ranges::max_element(finding.cases, {}, [&](const CaseResult* r) {
      return std::tuple(!finding.rules.empty() && r->rule == finding.rules.front(), r->evidence.symptoms.size(),
                        r->bad_pixels);
    });
    std::rotate(finding.cases.begin(), telling, telling + 1);
    finding.sentence = describe(*finding.cases.front()).second;
    if (!finding.cases.front()->diagnosis) finding.sentence += possible_causes(shared_causes(finding.cases));
    if (finding.kind == Finding::Kind::Known) finding.reason = finding.cases.front()->baseline_note;
    findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(
      findings, {}, [](const Finding& f) { return std::pair(&info(f.kind), -static_cast<long>(f.cases.size())); });
  return findings;
}

std::vector<std::string> find_stamps(const Results& results) {
  const auto& run = results.run;
  std::vector<std::string> stamps;
  if (!run.incomplete.empty()) stamps.push_back("incomplete: " + run.incomplete);
  if (run.tolerance > 0) stamps.push_back(fmt::format("tolerance loosened by {:g} codes", run.tolerance));
  if (const auto loose = std::ranges::count_if(results.cases, [&](const CaseResult& r) { return r.tolerance > 0; }))
    stamps.push_back(fmt::format("own tolerance in {}", counted(static_cast<std::size_t>(loose), "case")));
  if (!run.filters.empty()) stamps.push_back(fmt::format("filter {}", fmt::join(run.filters, " ")));
  if (!run.excludes.empty()) stamps.push_back(fmt::format("excluding {}", fmt::join(run.excludes, " ")));
  if (run.pictures) stamps.emplace_back("pictures only");
  if (std::cmp_less(run.shards.size(), run.shard_count))
    stamps.push_back(fmt::format("shard {} of {}", fmt::join(run.shards, ", "), run.shard_count));
  if (!run.paths.empty()) stamps.emplace_back("not the built-in suite");
  if (!run.model.empty()) stamps.push_back("held to " + run.model);
  if (run.strict) stamps.emplace_back("strict: warnings fail");
  return stamps;
}

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string driver_title(const Driver& driver) {
  auto title = driver.renderer;
  if (!driver.version_text.empty()) title += ", " + driver.version_text;
  if (!driver.platform.empty()) title += ", through " + driver.platform;
  return title;
}

std::string Summary::counts_text() const {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, status_name(status)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

Summary summarise(const Results& results) {
  Summary summary;
  std::set<std::string> broken;
  std::size_t breaking = 0, known = 0, judged = 0;
  for (const auto& result : results.cases) {
    ++summary.counts[result.status];
    breaking += breaks_gate(result.status);
    known += result.status == Status::ExpectedFail;
    judged += result.status != Status::Skip;
    if (result.failed() && result.outcome != Status::Missing && !result.rule.empty() && result.outside_fog.empty())
      broken.insert(result.rule);
  }
  summary.broken_rules.assign(broken.begin(), broken.end());
  summary.stamps = find_stamps(results);
  summary.findings = find_findings(results);
  summary.fingerprint = fingerprint(results);
  const bool all_skipped = std::ranges::all_of(results.cases, [](const CaseResult& r) {
    return r.outcome.value_or(Status::Skip) == Status::Skip ||
           (r.outcome == Status::Missing && r.status == Status::ExpectedFail);
  });
  const auto breaks = broken.empty() ? "" : fmt::format(" Cases fail under {}.", counted(broken.size(), "rule"));
  if (!results.run.incomplete.empty() || all_skipped) {
    summary.gate = Gate::Undecided;
    summary.verdict = "INCOMPLETE";
    summary.explanation = results.run.incomplete.empty()
                              ? "Every case was skipped or has no image, so nothing was tested."
                              : fmt::format("No verdict: {}.", results.run.incomplete);
  } else if (breaking > 0) {
    summary.gate = Gate::Broken;
    summary.verdict = "FAIL";
    summary.explanation = fmt::format("{} of {} {} the gate.{}", breaking, counted(judged, "case"),
                                      breaking == 1 ? "breaks" : "break", breaks);
  } else {
    summary.verdict = "PASS";
    summary.explanation = known > 0 ? fmt::format("Nothing is new, but there {} {}.{}", known == 1 ? "is" : "are",
                                                  counted(known, "known failure"), breaks)
                                    : fmt::format("No failure in {}.", counted(judged, "case"));
  }
  return summary;
}

}  // namespace fogcheck
