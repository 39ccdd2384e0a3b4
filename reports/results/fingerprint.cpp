// Which of the legal ways a driver takes, from the cases that it did not fail.
#include <fmt/ranges.h>

#include <set>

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
  return rows;
}

}  // namespace fogcheck
