// Which of the legal ways a driver takes, from the cases that it did not fail.
#include <fmt/ranges.h>

#include <set>

#include "reports/results/summary.hpp"

namespace fogcheck {
namespace {

/// The halves of model names that fit the most of these cases.
std::string best_fitting(const Results& results, const std::string& hint, bool first_half) {
  // Only the required model was tried.
  if (!results.run.model.empty()) return {};
  std::map<std::string, std::size_t> votes;
  std::size_t cases = 0, most = 0;
  for (const auto& result : results.cases) {
    if (result.failed() || result.hint.empty() || result.models.empty() || (!hint.empty() && result.hint != hint))
      continue;
    std::set<std::string> halves;
    for (const auto& model : result.models)
      halves.insert(first_half ? model.substr(0, model.find('/')) : model.substr(model.find('/') + 1));
    for (const auto& half : halves) most = std::max(most, ++votes[half]);
    ++cases;
  }
  static const std::map<std::string, std::string> wording = {
      {"plane", "planar, |z| in eye space"},
      {"radial", "radial, from the eye"},
      {"fragment", "per fragment"},
      {"vertex-distance", "distance per vertex, factor per fragment"},
      {"vertex", "factor per vertex"}};
  std::vector<std::string> best;
  for (const auto& [half, count] : votes)
    if (count == most && wording.contains(half)) best.push_back(wording.at(half));
  if (best.empty()) return {};
  return fmt::format("{}{}", fmt::join(best, "; or "),
                     most < cases ? fmt::format(" (in {} of {} cases)", most, cases) : "");
}

}  // namespace

std::vector<std::pair<std::string, std::string>> fingerprint(const Results& results) {
  std::vector<std::pair<std::string, std::string>> rows;
  const auto add = [&](std::string label, std::string value) {
    if (!value.empty()) rows.emplace_back(std::move(label), std::move(value));
  };
  add("Distance", best_fitting(results, {}, true));
  for (const auto& hint : tokens::hints)
    add(fmt::format("Under {}", hint.gl_name.substr(3)), best_fitting(results, std::string(hint.name), false));
  for (const auto& mode : tokens::modes) {
    std::optional<double> largest;
    for (const auto& result : results.cases)
      if (!result.failed() && result.equation == mode.name && result.tightness)
        largest = std::max(largest, result.tightness->largest_error);
    if (largest) add(fmt::format("Largest error, {}", mode.gl_name.substr(3)), fmt::format("{:.2f}/255", *largest));
  }
  constexpr std::string_view prefix = "undefined; the driver drew ";
  for (const auto& result : results.cases) {
    const auto note =
        std::ranges::find_if(result.notes, [&](const std::string& text) { return text.starts_with(prefix); });
    if (result.rule != "EQ-DEGENERATE" || note == result.notes.end()) continue;
    add("At start = end", note->substr(prefix.size()));
    break;
  }
  return rows;
}

}  // namespace fogcheck
