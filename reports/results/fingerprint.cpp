// Which of the legal ways a driver takes, from the cases that it did not fail.
#include <fmt/ranges.h>

#include <set>

#include <unordered_set>

#include "reports/results/summary.hpp"

namespace fogcheck {
namespace {

std::string_view distance_of(const ModelName& model) {
  return model.distance == Distance::Radial ? "radial, from the eye" : "planar, |z| in eye space";
}

std::string_view evaluation_of(const ModelName& model) {
  switch (model.evaluation) {
    case Evaluation::Vertex: return "factor per vertex";
    case Evaluation::VertexDistance: return "distance per vertex, factor per fragment";
    case Evaluation::Fragment: break;
  }
  return "per fragment";
}

/// The halves of models that fit the most of these cases.
std::string best_fitting(const Results& results, const std::string& hint,
                         std::string_view (*half_of)(const ModelName&)) {
  // Only the required model was tried.
  if (!results.run.model.empty()) return {};
  std::map<std::string_view, std::size_t> votes;
  std::size_t cases = 0, most = 0;
  for (const auto& result : results.cases) {
    if (result.failed() || result.hint.empty() || result.models.empty() || (!hint.empty() && result.hint != hint))
      continue;
    std::set<std::string_view> halves;
    for (const auto& name : result.models)
      if (const auto* model = find_model(name)) halves.insert(half_of(*model));
    for (const auto& half : halves) most = std::max(most, ++votes[half]);
    ++cases;
  }
  std::vector<std::string_view> best;
  for (const auto& model : named_models())
    if (votes.contains(half_of(model)) && std::exchange(votes[half_of(model)], 0) == most)
      best.push_back(half_of(model));
  if (best.empty()) return {};
  return fmt::format("{}{}", fmt::join(best, "; or "),
                     most < cases ? fmt::format(" (in {} of {} cases)", most, cases) : "");
}

/// A case that fails cannot tell which of its pairs would have been right.
std::size_t covered_pairs(const Results& results) {
  std::map<std::string_view, std::size_t> numbers;
  std::unordered_set<std::size_t> pairs;
  for (const auto& result : results.cases) {
    if (result.outcome != Status::Pass && result.outcome != Status::Warn) continue;
    std::vector<std::size_t> own;
    for (const auto& name : result.conditions) {
      const auto number = numbers.try_emplace(name, numbers.size()).first->second;
      for (const auto other : own) pairs.insert(std::min(number, other) << 24 | std::max(number, other));
      own.push_back(number);
    }
  }
  return pairs.size();
}

}  // namespace

std::vector<std::pair<std::string, std::string>> fingerprint(const Results& results) {
  std::vector<std::pair<std::string, std::string>> rows;
  const auto add = [&](std::string label, std::string value) {
    if (!value.empty()) rows.emplace_back(std::move(label), std::move(value));
  };
  add("Distance", best_fitting(results, {}, distance_of));
  for (const auto& hint : tokens::hints)
    add(fmt::format("Under {}", hint.gl_name.substr(3)), best_fitting(results, std::string(hint.name), evaluation_of));
  for (const auto& mode : tokens::modes) {
    std::optional<double> largest;
    for (const auto& result : results.cases)
      if (!result.failed() && result.equation == mode.name && result.tightness)
        largest = std::max(largest, result.tightness->largest_error);
    if (largest) add(fmt::format("Largest error, {}", mode.gl_name.substr(3)), fmt::format("{:.2f}/255", *largest));
  }
  const auto degenerate = std::ranges::find_if(
      results.cases, [](const CaseResult& r) { return r.rule == "EQ-DEGENERATE" && !r.undefined_as.empty(); });
  if (degenerate != results.cases.end()) add("At start = end", degenerate->undefined_as);
  if (const auto pairs = covered_pairs(results); pairs > 0)
    add("Pairs of conditions", fmt::format("{} of {} were shown right", pairs, results.run.feasible_pairs));
  return rows;
}

}  // namespace fogcheck
