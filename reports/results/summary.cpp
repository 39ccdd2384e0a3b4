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
  rules.reserve(per_rule.size());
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
  const auto known = std::ranges::find_if(deciding, &CaseResult::failed);
  // A case that now holds may still have a warning's finding, which is no newer for that.
  const auto is_worse = [](Status status) { return breaks_gate(status) && status != Status::UnexpectedImprovement; };
  if (std::ranges::any_of(deciding, is_worse, &CaseResult::status)) {
    listing.kind = is_outside ? Kind::NewOutside : Kind::New;
    std::ranges::stable_partition(listing.cases, is_worse, &CaseResult::status);
  } else if (known != deciding.end() && !finding.is_hidden) {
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

}  // namespace

std::string grouped(std::size_t count) {
  constexpr std::size_t thousand = 1000;
  return count < thousand ? std::to_string(count)
                          : fmt::format("{},{:03}", grouped(count / thousand), count % thousand);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string driver_title(const Driver& driver) {
  auto title = driver.renderer;
  if (!driver.version_text.empty()) title += ", " + driver.version_text;
  if (!driver.platform.empty()) title += ", through " + driver.platform;
  return title;
}

std::string Listing::size_text() const {
  const auto breaking = static_cast<std::size_t>(std::ranges::count_if(cases, breaks_gate, &CaseResult::status));
  const bool has_known = std::ranges::count(cases, Status::ExpectedFail, &CaseResult::status) > 0;
  return counted(cases.size(), "case") +
         (is_new() && has_known ? fmt::format(", {} of them new", grouped(breaking)) : "");
}

std::string Summary::counts_text() const {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, status_name(status)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

Summary summarise(const Results& results) {
  Summary summary;
  for (const auto& result : results.cases) ++summary.counts[result.status];
  summary.listings = find_listings(results);
  summary.fingerprint = fingerprint(results);
  state_verdict(results, summary);
  return summary;
}

std::string_view heading_of(Listing::Kind kind, const Results& results) {
  if (!results.run.baseline.empty() || kind > Kind::NewOutside) return info(kind).heading;
  return kind == Kind::New ? "Failures" : "Failures outside fog";
}

std::set<const CaseResult*> pages_that_fit(const Results& results, const Summary& summary, std::size_t budget) {
  std::vector<std::pair<std::size_t, const CaseResult*>> wanted;
  for (const auto& finding : summary.listings)
    for (std::size_t i = 0; i < finding.cases.size(); ++i) wanted.emplace_back(i, finding.cases[i]);
  for (const auto& result : results.cases) wanted.emplace_back(results.cases.size(), &result);
  std::ranges::stable_sort(wanted, {}, &std::pair<std::size_t, const CaseResult*>::first);
  std::set<const CaseResult*> kept;
  for (const auto& [turn, result] : wanted)
    if (result->detail.size() <= budget && kept.insert(result).second) budget -= result->detail.size();
  return kept;
}

}  // namespace fogcheck
