// A run answers three questions: does it conform, is anything new, and how much was checked.
#include <fmt/ranges.h>

#include "reports/results/summary.hpp"

namespace fogcheck {
namespace {

template <class Test>
std::size_t count_cases(const Results& results, const Test& test) {
  return static_cast<std::size_t>(std::ranges::count_if(results.cases, test));
}

struct Tally {
  std::size_t all = 0, checked = 0, skipped = 0, declined = 0, breaking = 0, known = 0, outside = 0, unruled = 0;
};

Tally tally_of(const Results& results) {
  Tally tally;
  for (const auto& result : results.cases) {
    const bool was_checked = result.outcome && result.outcome != Status::Skip && result.outcome != Status::Missing;
    tally.all += result.outcome || result.baseline_note.empty();
    tally.checked += was_checked;
    tally.skipped += result.outcome == Status::Skip;
    tally.declined += result.skipped_by == SkippedBy::Renderer;
    tally.breaking += breaks_gate(result.status);
    tally.known += result.failed() && !breaks_gate(result.status);
    tally.outside += was_checked && result.failed() && !result.outside_fog.empty();
    tally.unruled += was_checked && result.failed() && result.outside_fog.empty() && result.rule.empty();
  }
  return tally;
}

void stamp_selection(const Results& results, std::vector<std::string>& stamps) {
  const auto& run = results.run;
  if (!run.filters.empty()) stamps.push_back(fmt::format("filter {}", fmt::join(run.filters, " ")));
  if (!run.excludes.empty()) stamps.push_back(fmt::format("excluding {}", fmt::join(run.excludes, " ")));
  if (const auto listed = count_cases(results, [](const CaseResult& r) { return r.skipped_by == SkippedBy::List; }))
    stamps.push_back(fmt::format("{} skips {}", run.skips, counted(listed, "case")));
  if (run.pictures) stamps.emplace_back("pictures only");
  if (std::cmp_less(run.shards.size(), run.shard_count))
    stamps.push_back(fmt::format("shard {} of {}", fmt::join(run.shards, ", "), run.shard_count));
  if (!run.paths.empty()) stamps.emplace_back("not the built-in suite");
}

void stamp_pictures(const Results& results, std::vector<std::string>& stamps) {
  const auto least_color = [](const CaseResult& r) {
    return r.bits ? std::ranges::min(std::span(*r.bits).first(3)) : 8;
  };
  if (count_cases(results, [&](const CaseResult& r) { return least_color(r) < 8; }) > 0)
    stamps.push_back(fmt::format(
        "colours of only {} bits",
        fmt::join(std::span(*std::ranges::min_element(results.cases, {}, least_color)->bits).first(3), "/")));
  if (count_cases(results, [](const CaseResult& r) { return r.bits && (*r.bits)[3] == 0; }) > 0)
    stamps.emplace_back("alpha is not judged");
  if (const auto masked = count_cases(results, [](const CaseResult& r) { return r.masked_share > 0; }))
    stamps.push_back(
        fmt::format("masks leave out {}{:.3g}% of {}", masked > 1 ? "up to " : "",
                    100 * std::ranges::max_element(results.cases, {}, &CaseResult::masked_share)->masked_share,
                    counted(masked, "picture")));
}

std::vector<std::string> find_stamps(const Results& results) {
  const auto& run = results.run;
  std::vector<std::string> stamps;
  if (!run.incomplete.empty()) stamps.push_back("incomplete: " + run.incomplete);
  if (run.look)
    stamps.push_back(fmt::format("held to the look \"{}\": this is no test of GL conformance", run.look->name));
  std::ranges::copy(run.driver_remarks, std::back_inserter(stamps));
  if (run.tolerance > 0) stamps.push_back(fmt::format("tolerance loosened by {:g} codes", run.tolerance));
  if (const auto loose = count_cases(results, [](const CaseResult& r) { return r.tolerance > 0; }))
    stamps.push_back(fmt::format("own tolerance in {}", counted(loose, "case")));
  stamp_pictures(results, stamps);
  stamp_selection(results, stamps);
  std::ranges::copy(run.baseline_limits, std::back_inserter(stamps));
  if (const auto flakes = count_cases(results, [](const CaseResult& r) { return r.status == Status::KnownFlake; }))
    stamps.push_back(fmt::format("{} failed", counted(flakes, "known flake")));
  if (!run.model.empty()) stamps.push_back("held to " + run.model);
  if (run.strict) stamps.emplace_back("strict: warnings fail");
  return stamps;
}

std::string commonest_skips(const Results& results) {
  constexpr std::size_t most = 3;
  std::map<std::string_view, std::size_t> counts;
  for (const auto& result : results.cases)
    if (result.outcome == Status::Skip) ++counts[result.message];
  std::vector<std::pair<std::string_view, std::size_t>> reasons(counts.begin(), counts.end());
  std::ranges::stable_sort(reasons, std::greater(), [](const auto& reason) { return reason.second; });
  std::vector<std::string> parts;
  for (const auto& [reason, count] : std::span(reasons).first(std::min(reasons.size(), most)))
    parts.push_back(fmt::format("{:.200} ({})", reason, counted(count, "case")));
  return fmt::format("Most cases were skipped: {}{}.", fmt::join(parts, "; "),
                     reasons.size() > most ? "; and more" : "");
}

std::vector<std::string> find_advice(const Results& results, const Tally& tally) {
  std::vector<std::string> advice;
  if (tally.skipped > tally.checked) advice.push_back(commonest_skips(results));
  if (const auto& look = results.suggested_look)
    advice.push_back(
        fmt::format("This renderer follows a fog of its own, which explains {} of {} that {}. It is written to {}. If "
                    "it is what you mean, "
                    "copy that file beside your sources, and run the same command with --look look.json.",
                    look->mended, counted(look->failures, "picture"), look->failures == 1 ? "fails" : "fail",
                    look->file.empty() ? "look.json" : look->file));
  if (!results.run.known_family.empty() && tally.breaking > 0)
    advice.push_back(fmt::format("fogcheck knows the faults of {}. Add --baseline known to see only what is new.",
                                 results.run.known_family));
  if (const auto flake = std::ranges::find(results.cases, Status::Flake, &CaseResult::status);
      flake != results.cases.end()) {
    std::string pattern;
    for (const char c : flake->name) pattern += c == '.' ? "\\." : std::string(1, c);
    advice.push_back(fmt::format(
        "To let a flaky case run and not break the gate, put a line such as ^{}$ in a file, and give that to --flakes.",
        pattern));
  }
  for (const auto& reason : results.run.mended)
    advice.push_back("Good news: no case shows this known fault here. " + reason);
  return advice;
}

void state_conformance(const Results& results, const Tally& tally, Summary& summary) {
  const auto& run = results.run;
  const auto broken = counted(summary.broken_rules.size(), "rule") + " broken";
  const auto none = [&](std::string_view why) {
    summary.conformance_text =
        fmt::format("No conformance statement: {}{}.", why, summary.broken_rules.empty() ? "" : ", with " + broken);
  };
  if (run.look) return none("fog is held to a look");
  if (!run.paths.empty()) return none("these are not the built-in cases");
  if (summary.is_partial || summary.gate == Gate::Undecided) return none("a partial run");
  if (!summary.broken_rules.empty() || tally.unruled > 0) {
    summary.conformance = Conformance::DoesNot;
    summary.conformance_text = fmt::format("Does not conform: {}.", broken);
  } else if (run.tolerance > 0) {
    none("the tolerance is loosened");
  } else {
    summary.conformance = Conformance::Conforms;
    summary.conformance_text = fmt::format(
        "Conforms in all that was checked{}.",
        tally.outside == 0 ? "" : fmt::format(", but faults outside fog spoil {}", counted(tally.outside, "case")));
  }
}

std::string why_undecided(const Results& results, const Tally& tally) {
  if (!results.run.incomplete.empty()) return fmt::format("No verdict: {}.", results.run.incomplete);
  const auto is_absent = [](const CaseResult& r) { return r.outcome == Status::Missing && breaks_gate(r.status); };
  if (tally.checked == 0 && count_cases(results, is_absent) == 0)
    return "Every case was skipped or has no image, so nothing was tested.";
  if (tally.declined <= tally.checked) return {};
  return fmt::format(
      "No verdict: the renderer skipped {} of the {} that its hello allows, such as with \"{:.200}\". If it lacks "
      "those on purpose, "
      "leave them out with --exclude, --skips or a look.",
      grouped(tally.declined), counted(tally.declined + tally.checked, "case"),
      std::ranges::find(results.cases, std::optional(SkippedBy::Renderer), &CaseResult::skipped_by)->message);
}

void state_gate(const Results& results, const Tally& tally, Summary& summary) {
  const bool has_baseline = !results.run.baseline.empty();
  summary.gate_text = why_undecided(results, tally);
  summary.gate = !summary.gate_text.empty() ? Gate::Undecided : tally.breaking > 0 ? Gate::Broken : Gate::Holds;
  summary.verdict = summary.gate == Gate::Undecided ? "INCOMPLETE" : summary.gate == Gate::Broken ? "FAIL" : "PASS";
  if (summary.gate == Gate::Broken)
    summary.gate_text = fmt::format("{}{} {} the gate.", has_baseline ? "Something is new: " : "",
                                    counted(tally.breaking, "case"), tally.breaking == 1 ? "breaks" : "break");
  if (summary.gate == Gate::Holds)
    summary.gate_text = tally.known == 0
                            ? "No case fails."
                            : fmt::format("Nothing is new, but there {} {}.", tally.known == 1 ? "is" : "are",
                                          counted(tally.known, "known failure"));
}

}  // namespace

void state_verdict(const Results& results, Summary& summary) {
  const auto tally = tally_of(results);
  std::set<std::string> broken;
  for (const auto& result : results.cases)
    if (result.failed() && result.outcome != Status::Missing && !result.rule.empty() && result.outside_fog.empty())
      broken.insert(result.rule);
  summary.broken_rules.assign(broken.begin(), broken.end());
  const auto& run = results.run;
  const auto whole = std::max(run.suite_size, tally.all);
  // Results of 0.1.0 do not say how large the suite was.
  const bool may_be_selected = run.suite_size == 0 && (!run.filters.empty() || !run.excludes.empty() || run.pictures ||
                                                       std::cmp_less(run.shards.size(), run.shard_count));
  summary.is_partial = may_be_selected || tally.checked + tally.skipped < whole ||
                       count_cases(results, [](const CaseResult& r) { return r.skipped_by == SkippedBy::List; }) > 0;
  summary.share = fmt::format("{} of {}", grouped(tally.checked), grouped(whole));
  summary.coverage_text = fmt::format("Checked {} {}{}.", summary.share, whole == 1 ? "case" : "cases",
                                      tally.skipped > 0 ? fmt::format("; {} skipped", grouped(tally.skipped)) : "");
  state_gate(results, tally, summary);
  state_conformance(results, tally, summary);
  summary.explanation = fmt::format("{} {} {}", summary.conformance_text, summary.gate_text, summary.coverage_text);
  summary.stamps = find_stamps(results);
  summary.advice = find_advice(results, tally);
}

}  // namespace fogcheck
