#include <fmt/ranges.h>

#include <tuple>

#include "reports/results.hpp"

namespace fogcheck {
namespace {

auto identity_of(const Results& results) {
  const auto& [d, r] = std::tie(results.driver, results.run);
  // Folders differ from one CI job to the next.
  const auto file_name = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  return std::tuple(d.renderer, d.version_text, d.platform, d.api, d.bits, d.features, file_name(d.library),
                    file_name(r.baseline), r.selection, r.shard_count, r.tolerance, r.strict, r.model, r.tool_version);
}

bool belongs(const Results& whole, const Results& part) {
  return identity_of(whole) == identity_of(part) &&
         std::ranges::find_first_of(whole.run.shards, part.run.shards) == whole.run.shards.end();
}

}  // namespace

std::vector<Results> merge_shards(std::vector<Results> parts) {
  constexpr std::string_view prefix = "missing shard ";
  std::vector<Results> runs;
  for (auto& part : parts) {
    if (part.run.incomplete.starts_with(prefix)) part.run.incomplete.clear();
    const auto whole = std::ranges::find_if(runs, [&](const Results& run) { return belongs(run, part); });
    if (whole == runs.end()) {
      runs.push_back(std::move(part));
      continue;
    }
    std::ranges::move(part.cases, std::back_inserter(whole->cases));
    std::ranges::copy(part.run.shards, std::back_inserter(whole->run.shards));
    whole->run.seconds += part.run.seconds;
    if (whole->run.incomplete.empty()) whole->run.incomplete = part.run.incomplete;
  }
  for (auto& [driver, run, rules, cases] : runs) {
    std::ranges::sort(run.shards);
    std::ranges::stable_sort(cases, {}, &CaseResult::name);
    // Every shard reports a baseline entry that no longer exists.
    cases.erase(std::ranges::unique(cases, {}, &CaseResult::name).begin(), cases.end());
    choose_diagnoses(cases);
    std::vector<int> absent;
    for (int shard = 1; shard <= run.shard_count; ++shard)
      if (!std::ranges::binary_search(run.shards, shard)) absent.push_back(shard);

    if (!absent.empty() && run.incomplete.empty())
      run.incomplete = fmt::format("{}{} of {}", prefix, fmt::join(absent, ", "), run.shard_count);
  }
  return runs;
}

}  // namespace fogcheck
