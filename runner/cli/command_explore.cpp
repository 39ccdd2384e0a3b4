#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <deque>

#include "cases/generate/combinations.hpp"
#include "cases/generate/random_scene.hpp"
#include "reference/judge/judge.hpp"
#include "reference/work.hpp"
#include "reports/formats/formats.hpp"
#include "runner/cli/progress.hpp"
#include "runner/cli/publish.hpp"
#include "runner/execute/conclude.hpp"
#include "runner/execute/scheduler.hpp"

namespace fogcheck {
namespace {

struct Tally {
  std::deque<Case> cases;  ///< Each failure, and the first passes, by which their conditions are found.
  std::vector<CaseResult> results;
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

std::vector<Job> keep(std::vector<Case>& cases, Tally& tally) {
  std::vector<Job> jobs;
  jobs.reserve(cases.size());
  for (auto& one : cases) jobs.push_back({&tally.cases.emplace_back(std::move(one)), Depth::Causes});
  return jobs;
}

Tally draw_scenes(const Options& options, Scheduler& scheduler) {
  constexpr std::size_t batch_size = 2000, most_kept = 20'000;
  Tally tally;
  Progress progress(options.count);
  for (std::size_t first = 0; first < options.count && scheduler.stop_reason().empty(); first += batch_size) {
    std::vector<Case> cases(std::min(batch_size, options.count - first));
    std::vector<Job> jobs(cases.size());
    in_parallel(cases.size(), options.jobs, [&](std::size_t i, std::size_t) {
      cases[i] = read_case(explored_scene(options.seed, first + i));
      jobs[i] = {&cases[i], Depth::StatusOnly};
    });
    if (first == 0) jobs = keep(cases, tally);
    auto results = scheduler.run(jobs, [&](const CaseResult& done) { progress.add(done); });
    std::vector<Case> failures;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i].outcome) ++tally.counts[results[i].status];
      if (results[i].status == Status::Warn) ++tally.warnings[results[i].warning];
      if (first > 0 && results[i].failed() && tally.cases.size() + failures.size() < most_kept)
        failures.push_back(std::move(cases[i]));
    }
    if (first > 0) results = scheduler.run(keep(failures, tally), {});
    std::ranges::move(results, std::back_inserter(tally.results));
  }
  return tally;
}

}  // namespace

int explore_command(const Options& options) {
  Scheduler scheduler(options);
  fmt::print("Driver: {}\n", printable(driver_title(scheduler.driver())));
  OutputFolder folder(options.out);
  folder.prepare();
  catch_interrupts();
  auto tally = draw_scenes(options, scheduler);
  auto findings = conclude(tally.results, std::bind_front(&Scheduler::probe, &scheduler), options).findings;
  for (auto& finding : findings) {
    fmt::print("* {} ({})\n", printable(finding.headline()), counted(finding.cases.size(), "scene"));
    stage_smallest(finding, finding.cases.front(), folder);
    folder.commit();
    for (const auto& file : finding.files) fmt::print("    {}\n", printable(file));
  }
  for (const auto& [warning, count] : tally.warnings)
    fmt::print("Warning: {} ({})\n", printable(warning), counted(count, "scene"));
  fmt::print("{}\n", Summary{.counts = tally.counts}.counts_text());
  if (const auto reason = scheduler.stop_reason(); !reason.empty()) throw InputError(reason);
  if (tally.counts[Status::Skip] == options.count) throw InputError("every scene was skipped, so nothing was tested.");
  return std::ranges::any_of(tally.results, &CaseResult::failed) ? exit_broken : exit_holds;
}

}  // namespace fogcheck
