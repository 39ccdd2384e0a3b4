#include "reports/results/summary.hpp"

#include <fmt/ranges.h>

#include <set>

namespace fogcheck {
namespace {

using Kind = Listing::Kind;

/// The cause's own rule leads, or else the one with most cases.
std::vector<std::string> rules_of(const Listing& listing) {
  std::map<std::string, std::size_t> per_rule;
  for (const auto* result : listing.cases)
    if (!result->rule.empty() && result->outcome && result->outside_fog.empty()) ++per_rule[result->rule];
  std::vector<std::string> rules;
  for (const auto& [rule, count] : per_rule) rules.push_back(rule);
  std::ranges::stable_sort(rules, std::greater(), [&](const std::string& rule) {
    return std::pair(listing.finding && rule == listing.finding->rule, per_rule[rule]);
  });
  return rules;
}

/// A case with two bugs breaks the gate for one of them, so those that have this one alone say whether it is new.
Listing listing_of(const Finding& finding, const Results& results,
                   const std::map<std::string, int>& findings_per_case) {
  Listing listing{.sentence = finding.headline(), .finding = &finding};
  std::vector<const CaseResult*> alone;
  for (const auto& name : finding.cases) {
    listing.cases.push_back(&*std::ranges::lower_bound(results.cases, name, {}, &CaseResult::name));
    if (findings_per_case.at(name) == 1) alone.push_back(listing.cases.back());
  }
  const auto& deciding = alone.empty() ? listing.cases : alone;
  const bool is_outside = finding.blame == Blame::Other;
  const auto known = std::ranges::find(deciding, Status::ExpectedFail, &CaseResult::status);
  if (std::ranges::any_of(deciding, breaks_gate, &CaseResult::status)) {
    listing.kind = is_outside ? Kind::NewOutside : Kind::New;
  } else if (known != deciding.end()) {
    listing.kind = is_outside ? Kind::KnownOutside : Kind::Known;
    listing.reason = (*known)->baseline_note;
  } else {
    listing.kind = is_outside ? Kind::WarningOutside : Kind::Warning;
  }
  return listing;
}

/// Why a case that is in no finding is listed all the same.
std::string remark_on(const CaseResult& result) {
  if (result.status == Status::UnexpectedImprovement) return "Cases that the baseline lists as failing now pass";
  return Finding{result.status == Status::Warn  ? result.warning
                 : result.baseline_note.empty() ? result.message
                                                : result.baseline_note}
      .headline();
}

std::vector<Listing> find_listings(const Results& results) {
  std::map<std::string, int> findings_per_case;
  for (const auto& finding : results.findings)
    for (const auto& name : finding.cases) ++findings_per_case[name];
  std::vector<Listing> listings;
  std::set<const CaseResult*> told_as_new;
  for (const auto& finding : results.findings)
    if (const auto& made = listings.emplace_back(listing_of(finding, results, findings_per_case)); made.is_new())
      told_as_new.insert(made.cases.begin(), made.cases.end());
  std::map<std::pair<Kind, std::string>, std::vector<const CaseResult*>> others;
  for (const auto& result : results.cases) {
    if (breaks_gate(result.status) && !told_as_new.contains(&result))
      others[{Kind::New, result.failed() && result.baseline_note.empty()
                             ? "Known bugs show in cases that the baseline does not list"
                             : remark_on(result)}]
          .push_back(&result);
    else if (result.status == Status::Warn && !findings_per_case.contains(result.name))
      others[{Kind::Warning, remark_on(result)}].push_back(&result);
  }
  for (auto& [key, cases] : others) listings.push_back({key.first, key.second, {}, std::move(cases)});
  for (auto& listing : listings)
    if (!listing.finding || listing.finding->blame == Blame::Fog) listing.rules = rules_of(listing);
  std::ranges::stable_sort(listings, {}, [](const Listing& one) { return std::pair(one.kind, ~one.cases.size()); });
  return listings;
}

std::vector<std::string> find_stamps(const Results& results) {
  const auto& run = results.run;
  std::vector<std::string> stamps;
  if (!run.incomplete.empty()) stamps.push_back("incomplete: " + run.incomplete);
  if (run.look)
    stamps.push_back(fmt::format("held to the look \"{}\": this is no test of GL conformance", run.look->name));
  if (run.tolerance > 0) stamps.push_back(fmt::format("tolerance loosened by {:g} codes", run.tolerance));
  if (const auto loose = std::ranges::count_if(results.cases, [&](const CaseResult& r) { return r.tolerance > 0; }))
    stamps.push_back(fmt::format("own tolerance in {}", counted(static_cast<std::size_t>(loose), "case")));
  const auto is_masked = [](const CaseResult& result) { return result.masked_share > 0; };
  if (const auto masked = static_cast<std::size_t>(std::ranges::count_if(results.cases, is_masked)))
    stamps.push_back(
        fmt::format("masks leave out {}{:.3g}% of {}", masked > 1 ? "up to " : "",
                    100 * std::ranges::max_element(results.cases, {}, &CaseResult::masked_share)->masked_share,
                    counted(masked, "picture")));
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

std::string how_to_adopt(const SuggestedLook& look) {
  return fmt::format(
      "This renderer follows a fog of its own, which explains {} of {} that {}. It is written to {}. If it is what you "
      "mean, "
      "copy that file beside your sources, and run the same command with --look look.json.",
      look.mended, counted(look.failures, "picture"), look.failures == 1 ? "fails" : "fail",
      look.file.empty() ? "look.json" : look.file);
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
  if (results.suggested_look) summary.advice.push_back(how_to_adopt(*results.suggested_look));
  summary.listings = find_listings(results);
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
