#include "runner/execute/scheduler.hpp"

#include <fmt/core.h>

#include <thread>

#include "cases/generate/control.hpp"
#include "reference/work.hpp"

namespace fogcheck {
namespace {

bool died(const CaseResult& result) { return result.outcome == Status::Crash || result.outcome == Status::Timeout; }

/// The least that a driver can be asked.
const Case& canary() {
  static const auto loaded =
      parse_cases(R"({"name": "canary", "fog": {}, "geometry": [{"rect": [-1, -1, 1, 1], "z": 0}]})", "");
  return loaded.cases.at(0);
}

}  // namespace

Scheduler::Scheduler(const Options& options) : options_(options), lanes_(static_cast<std::size_t>(options.jobs)) {
  lanes_[0].worker = std::make_unique<WorkerClient>(options.driver);
}

const Driver& Scheduler::driver() {
  if (!driver_) driver_ = lanes_[0].worker->require_driver();
  return *driver_;
}

std::string Scheduler::stop_reason() const {
  const std::scoped_lock lock(mutex_);
  return interrupted() ? "the run was interrupted" : death_;
}

/// A start can fail through no fault of the case, as when an X server resets just as its last client has gone.
std::unique_ptr<WorkerClient> Scheduler::start_worker() const {
  auto worker = std::make_unique<WorkerClient>(options_.driver);
  try {
    worker->driver();
    return worker;
  } catch (const WorkerFault&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return std::make_unique<WorkerClient>(options_.driver);
  }
}

std::optional<Observation> Scheduler::draw_control(Lane& lane, const Case& the_case) {
  if (!the_case.scene.company.empty()) return lane.worker->render_control(the_case);
  // A control that could excuse a failure comes from a process in which fog has never been on.
  try {
    if (!lane.for_controls) lane.for_controls = start_worker();
    return lane.for_controls->render_control(the_case);
  } catch (const WorkerFault&) {
    lane.for_controls.reset();
    return std::nullopt;
  }
}

bool Scheduler::crashes_without_fog(const Case& the_case) {
  Case bare{.name = the_case.name, .scene = control_of(the_case.scene)};

  std::erase_if(bare.scene.steps, [whole = bare.scene](const Step& step) { return is_about_fog(whole, step); });
  if (bare.scene.steps.empty()) return false;
  try {
    start_worker()->render(bare);
    return false;
  } catch (const WorkerFault& fault) {
    return fault.kind == WorkerFault::Kind::Crash;
  }
}

CaseResult Scheduler::attempt(Lane& lane, const Job& job) {
  const auto& the_case = *job.the_case;
  if (!lane.worker) lane = {start_worker()};
  const auto start = Clock::now();
  CaseResult result;
  try {
    const auto observation = lane.worker->render(the_case);
    result =
        evaluate(the_case, driver(), observation, [&] { return draw_control(lane, the_case); }, options_, job.depth);
    if (the_case.repeat && result.outcome && !result.failed() &&
        lane.worker->render(the_case).image.bytes != observation.image.bytes) {
      result.status = *(result.outcome = Status::Fail);
      result.message = "the same commands gave other pixels the second time";
      result.evidence.causes = {{"not-repeatable", result.message}};
    }
    lane.previous = &the_case;
  } catch (const WorkerFault& fault) {
    if (fault.kind == WorkerFault::Kind::Interrupted) return bare_result(the_case, std::nullopt, "not run");
    result =
        bare_result(the_case, fault.kind == WorkerFault::Kind::Timeout ? Status::Timeout : Status::Crash, fault.what());
  } catch (const InputError& error) {
    result = bare_result(the_case, Status::Fail, error.what());
  }
  if (auto log = lane.worker->take_log(); result.status != Status::Pass) result.log = std::move(log);
  if (died(result)) lane = {};
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return result;
}

CaseResult Scheduler::settle(Lane& lane, const Job& job) {
  const auto* previous = lane.previous;
  auto result = attempt(lane, job);
  if (result.outcome == Status::Crash && driver().api != Api::Other && crashes_without_fog(*job.the_case))
    result.outside_fog = "the driver crashes";
  if (!result.failed() || !options_.retry) return result;
  const Job again{job.the_case, Depth::StatusOnly};
  Lane fresh;
  const auto second = attempt(fresh, again);
  if (!second.outcome || second.outcome == result.outcome) return result;

  result.message = fmt::format("{} at first, and {} in a new process. At first: {}", status_name(result.status),
                               status_name(second.status), result.message);
  if (second.failed()) result.notes.push_back("in the new process: " + second.message);
  result.evidence = {};
  result.warning.clear();
  result.outside_fog.clear();
  if (previous && !second.failed()) {
    Lane replay;
    attempt(replay, {previous, Depth::StatusOnly});
    if (attempt(replay, again).outcome == result.outcome) {
      const auto sentence =
          fmt::format("stale state in the driver{}: it fails after {}, and not on its own",
                      died(result) ? ", or a worker that answers one scene only" : "", previous->name);
      result.message = fmt::format("{}. {}", sentence, result.message);
      result.evidence.causes = {{"stale-after-" + previous->name, sentence}};
    }
  }
  result.status = *(result.outcome = Status::Flake);
  // Whatever spoiled this process must not cost the next case too.
  lane = std::move(fresh);
  return result;
}

void Scheduler::watch_for_dead_driver(const CaseResult& result) {
  if (!died(result)) deaths_in_a_row_ = 0;
  constexpr int patience = 4;
  if (!died(result) || ++deaths_in_a_row_ < patience) return;
  // Neighbouring cases may well share one crash, so the run ends only if the plainest scene is fatal too.
  Lane fresh;
  const auto plainest = attempt(fresh, {&canary(), Depth::StatusOnly});
  deaths_in_a_row_ = 0;
  if (!died(plainest)) return;
  const std::scoped_lock lock(mutex_);
  death_ = fmt::format("the driver dies on every case, even on one fogged square: {}", plainest.message);
  dead_ = true;
}

std::vector<CaseResult> Scheduler::run(const std::vector<Job>& jobs,
                                       const std::function<void(const CaseResult&)>& on_result) {
  const auto& described = driver();
  std::vector<CaseResult> results(jobs.size());
  in_parallel(jobs.size(), options_.jobs, [&](std::size_t index, std::size_t thread) {
    const auto& the_case = *jobs[index].the_case;
    auto& result = results[index];
    if (auto reason = reason_to_skip(the_case.scene, described)) {
      result = bare_result(the_case, Status::Skip, *std::move(reason));
    } else if (interrupted() || dead_) {
      result = bare_result(the_case, std::nullopt, "not run");
    } else {
      result = settle(lanes_[thread], jobs[index]);
      watch_for_dead_driver(result);
    }
    const std::scoped_lock lock(mutex_);
    if (result.outcome && on_result) on_result(result);
  });
  for (auto& lane : lanes_) lane.previous = nullptr;
  return results;
}

}  // namespace fogcheck
