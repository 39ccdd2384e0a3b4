// Findings as the results hold them: in words, in order, and joined across shards.
#include <fmt/ranges.h>

#include "reports/results/results.hpp"

namespace fogcheck {
namespace {

bool starts_with_any(const std::string& text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

std::string listed(std::vector<std::string> words) {
  const auto last = words.back();
  words.pop_back();
  return words.empty() ? last : fmt::format("{} and {}", fmt::join(words, ", "), last);
}

Finding finding_of_its_own(const CaseResult& result) {
  const auto told = [&](const std::string& what) {
    return Finding{.what = what, .blame = result.outside_fog.empty() ? Blame::Fog : Blame::Other, .id = what};
  };
  if (!result.outside_fog.empty()) return told("with fog off too, " + result.outside_fog);
  if (result.diagnosis) return {.what = result.diagnosis->sentence, .id = result.diagnosis->id};
  if (!result.warning.empty()) return told(result.warning);
  switch (result.outcome.value_or(Status::Missing)) {
    case Status::Crash: return told("the driver crashed, or broke the protocol");
    case Status::Timeout: return told("the driver did not answer in time");
    case Status::Flake: return told("the result changed in a new process");
    case Status::Missing: return told("there is no image to judge");
    default: return told("something is wrong, with no known cause");
  }
}

}  // namespace

std::string Finding::headline() const {
  std::vector<std::string> with, phrases;
  for (const auto& condition : when) {
    // What the sentence names is not said twice.
    const auto named = condition.substr(condition.starts_with("through ") ? condition.find(' ') + 1 : 0);
    if ((' ' + what + ' ').find(' ' + named + ' ') != std::string::npos ||
        (what.starts_with("glPop") && condition == "after a pop"))
      continue;
    const bool stands_alone =
        starts_with_any(condition, {"in ", "inside ", "after ", "before ", "through ", "not ", "without "});
    (stands_alone ? phrases : with).push_back(condition);
  }
  if (!with.empty()) phrases.insert(phrases.begin(), "with " + listed(with));
  auto text = what;
  if (!text.empty() && !text.starts_with("gl"))
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return phrases.empty() ? text : fmt::format("{}, {}", text, fmt::join(phrases, ", "));
}

std::vector<std::string> Finding::remarks() const {
  std::vector<std::string> lines;
  if (is_hidden) lines.emplace_back("another bug hides it in these cases; the smallest case shows it alone");
  if (!spares.empty()) lines.push_back(fmt::format("it spares: {}", fmt::join(spares, "; ")));
  if (!hint.empty()) lines.push_back(hint);
  return lines;
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& f) { return std::pair(f.blame, ~f.cases.size()); });
}

void add_finding(std::vector<Finding>& findings, Finding finding) {
  const auto same = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.when == finding.when && same_cause({other.id, {}, other.fitted}, {finding.id, {}, finding.fitted});
  });
  if (same == findings.end()) return findings.push_back(std::move(finding));
  if (same->what != finding.what && !same->general.empty()) same->what = same->general;
  std::ranges::move(finding.cases, std::back_inserter(same->cases));
  for (std::size_t i = 0; i < std::min(same->grid.size(), finding.grid.size()); ++i) {
    same->grid[i].failing += finding.grid[i].failing;
    same->grid[i].passing += finding.grid[i].passing;
  }
}

std::vector<Finding> group_by_diagnosis(const std::vector<CaseResult>& cases) {
  std::vector<Finding> findings;
  for (const auto& result : cases) {
    if (!result.failed() && result.outside_fog.empty()) continue;
    auto finding = finding_of_its_own(result);
    finding.cases = {result.name};
    add_finding(findings, std::move(finding));
  }
  sort_findings(findings);
  return findings;
}

}  // namespace fogcheck
