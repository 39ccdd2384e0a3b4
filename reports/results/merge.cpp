#include <fmt/ranges.h>

#include <tuple>

#include "reports/results/results.hpp"

namespace fogcheck {
namespace {

/// Why two results are not parts of one run; empty if they are.
std::string_view difference(const Results& a, const Results& b) {
  // Folders differ from one CI job to the next.
  const auto file_name = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  const auto driver = [&](const Driver& d) {
    return std::tuple(d.renderer, d.version_text, d.platform, d.api, d.bits, d.features, file_name(d.library));
  };
  const auto &p = a.run, &q = b.run;
  if (driver(a.driver) != driver(b.driver)) return "is from another driver or folder of images";
  if (p.tool_version != q.tool_version) return "is from another version of fogcheck";
  if (p.selection != q.selection) return "has other cases or filters";
  if (p.shard_count != q.shard_count) return "has another number of shards";
  if (file_name(p.baseline) != file_name(q.baseline) || p.inputs != q.inputs)
    return "has another baseline, library, worker, --flakes or --skips";
  if (p.look.value_or(UsedLook()).json != q.look.value_or(UsedLook()).json) return "has another look";
  if (std::tie(p.tolerance, p.strict, p.model) != std::tie(q.tolerance, q.strict, q.model))
    return "has another --tolerance, --strict or --model";
  return std::ranges::find_first_of(p.shards, q.shards) == p.shards.end() ? "" : "holds the same shard";
}

}  // namespace

std::vector<Results> merge_shards(std::vector<Results> parts) {
  std::vector<Results> runs;
  for (auto& part : parts) {
    if (std::exchange(part.run.lacks_only_shards, false)) part.run.incomplete.clear();
    const auto whole = std::ranges::find_if(runs, [&](const Results& run) { return difference(run, part).empty(); });
    if (whole == runs.end()) {
      runs.push_back(std::move(part));
      continue;
    }
    std::ranges::copy(part.cases, std::back_inserter(whole->cases));
    for (auto& finding : part.findings) add_finding(whole->findings, std::move(finding));
    std::ranges::copy(part.run.shards, std::back_inserter(whole->run.shards));
    whole->run.seconds += part.run.seconds;
    for (const auto& limit : part.run.baseline_limits)
      if (std::ranges::count(whole->run.baseline_limits, limit) == 0) whole->run.baseline_limits.push_back(limit);
    // A fault that one shard's cases do not show may be in another's.
    std::erase_if(whole->run.mended, [&](const std::string& reason) {
      return std::ranges::count(part.cases, reason, &CaseResult::baseline_note) > 0;
    });
    if (whole->run.incomplete.empty()) whole->run.incomplete = part.run.incomplete;
  }
  for (auto& results : runs) {
    auto& run = results.run;
    auto& cases = results.cases;
    std::ranges::sort(run.shards);
    std::ranges::stable_sort(cases, {}, &CaseResult::name);
    // Every shard reports a baseline entry that no longer exists.
    cases.erase(std::ranges::unique(cases, {}, &CaseResult::name).begin(), cases.end());
    sort_findings(results.findings);
    std::vector<int> absent;
    for (int shard = 1; shard <= run.shard_count; ++shard)
      if (!std::ranges::binary_search(run.shards, shard)) absent.push_back(shard);
    if (absent.empty() || !run.incomplete.empty()) continue;
    run.lacks_only_shards = true;
    run.incomplete = fmt::format("missing shard {} of {}", fmt::join(absent, ", "), run.shard_count);
    const auto other =
        std::ranges::find_if(runs, [&](const Results& r) { return &r != &results && r.run.shard_count > 1; });
    if (other != runs.end()) run.incomplete += fmt::format("; another result given {}", difference(results, *other));
  }
  return runs;
}

}  // namespace fogcheck
