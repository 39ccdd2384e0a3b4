#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cases/generate/combinations.hpp"
#include "cases/generate/random_scene.hpp"
#include "reference/judge/judge.hpp"
#include "reference/work.hpp"
#include "reports/formats/formats.hpp"
#include "runner/cli/output_folder.hpp"
#include "runner/cli/progress.hpp"
#include "runner/execute/scheduler.hpp"

namespace fogcheck {
namespace {

struct Tally {
  Results failures;
  std::map<Status, std::size_t> counts;
  std::map<std::string, std::size_t> warnings;
};

/// Most are free scenes. The others are random sets of the suite's conditions.
Json explored_scene(std::uint64_t seed, std::uint64_t index) {
  constexpr std::uint64_t period = 16;
  auto scene = random_scene(seed, index);
  if (index % period != period - 1) return scene;
  auto combination = case_with(random_conditions(seed << 32 ^ index));
  combination["name"] = scene["name"];
  return combination;
}

Tally draw_scenes(const Options& options, Scheduler& scheduler) {
  constexpr std::size_t batch_size = 2000;
  Tally tally;
  Progress progress(options.count);
  for (std::size_t first = 0; first < options.count && scheduler.stop_reason().empty(); first += batch_size) {
    std::vector<Case> cases(std::min(batch_size, options.count - first));
    std::vector<Job> jobs(cases.size());
    in_parallel(cases.size(), options.jobs, [&](std::size_t i, std::size_t) {
      cases[i] = read_case(explored_scene(options.seed, first + i));
      jobs[i] = {&cases[i], Depth::Causes};
    });
    for (auto& result : scheduler.run(jobs, [&](const CaseResult& done) { progress.add(done, false); })) {
      if (result.outcome) ++tally.counts[result.status];
      if (result.status == Status::Warn) ++tally.warnings[result.warning];
      for (auto& cause : result.evidence.causes) cause.curve = {};
      if (result.failed()) tally.failures.cases.push_back(std::move(result));
    }
  }
  return tally;
}

Json shrunk(const CaseResult& failure, const Options& options, Scheduler& scheduler) {
  const auto index = std::stoull(failure.name.substr(failure.name.rfind('.') + 1));
  auto scene = explored_scene(options.seed, index);
  // Each try of a hang costs a whole time-out.
  if (failure.outcome == Status::Timeout) return scene;
  return shrink(scene, [&](const Json& candidate) {
    try {
      const auto smaller = read_case(candidate);
      if (!validate(smaller).empty()) return false;
      const auto result = scheduler.run({{&smaller, Depth::Causes}}, {}).front();
      const auto& causes = result.evidence.causes;
      return result.outcome == failure.outcome && result.warning == failure.warning &&
             result.outside_fog == failure.outside_fog &&
             (failure.diagnosis
                  ? std::ranges::any_of(causes, [&](const Cause& c) { return same_cause(c, *failure.diagnosis); })
                  : causes.empty() || !failure.evidence.causes.empty());
    } catch (const InputError&) {
      return false;
    } catch (const Cancelled&) {
      return false;
    }
  });
}

}  // namespace

int explore_command(const Options& options) {
  Scheduler scheduler(options);
  fmt::print("Driver: {}\n", printable(driver_title(scheduler.driver())));
  OutputFolder folder(options.out, {});
  catch_interrupts();
  auto tally = draw_scenes(options, scheduler);
  choose_diagnoses(tally.failures.cases);
  auto summary = summarise(tally.failures);
  for (const auto& finding : summary.findings) {
    fmt::print("* {} ({})\n", printable(finding.sentence), counted(finding.cases.size(), "scene"));
    // With no known cause, failures may have several.
    const std::size_t examples = finding.cases.front()->diagnosis ? 1 : 10;
    for (const auto* failure : std::span(finding.cases).first(std::min(examples, finding.cases.size()))) {
      auto scene = shrunk(*failure, options, scheduler);
      scene["$comment"] = blank_seal;
      scene["description"] =
          fmt::format("Found by fogcheck explore on {}: {}.", scheduler.driver().renderer, finding.sentence);
      fmt::print("    {}\n",
                 printable(folder.stage(failure->name + ".json", sealed(pretty(scene)), is_sealed).string()));
      folder.commit();
    }
  }
  for (const auto& [warning, count] : tally.warnings)
    fmt::print("Warning: {} ({})\n", printable(warning), counted(count, "scene"));
  summary.counts = tally.counts;
  fmt::print("{}\n", summary.counts_text());
  if (const auto reason = scheduler.stop_reason(); !reason.empty()) throw InputError(reason);
  if (tally.counts[Status::Skip] == options.count) throw InputError("every scene was skipped, so nothing was tested.");
  return summary.findings.empty() ? exit_holds : exit_broken;
}

}  // namespace fogcheck
