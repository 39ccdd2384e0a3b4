#include "runner/execute/scheduler.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "cases/format/driver_json.hpp"
#include "cases/generate/control.hpp"
#include "reference/work.hpp"
#include "reports/formats/formats.hpp"
#include "runner/execute/conclude.hpp"
#include "runner/execute/hardware.hpp"

namespace fogcheck {
namespace {

bool died(const CaseResult& result) { return result.outcome == Status::Crash || result.outcome == Status::Timeout; }

bool is_same(const std::optional<Observation>& first, const Observation& second) {
  return first && first->image.bytes == second.image.bytes && first->readings == second.readings;
}

/// A retry that draws the same gives back the first result, with its trial.
bool fails_another_way(const CaseResult& first, const CaseResult& retry, const Case& the_case) {
  return first.outcome == Status::Fail && retry.outcome == Status::Fail && !the_case.repeat && first.trial &&
         first.trial->observation() && retry.trial != first.trial;
}

/// Each costs a process, which for an engine may be a browser, and noise would ask for one in every case.
int most_redraws(const Driver& driver) { return driver.api == Api::Other ? 10 : 200; }

/// The least that a driver can be asked.
const std::vector<Case>& canaries() {
  static const auto loaded = parse_cases(
      R"({"name": "canary", "sweep": {"mode": ["exp", "linear", "exp2"]}, "fog": {"mode": "$mode", "color": [0.2, 0.4, 0.6]},
          "geometry": [{"rect": [-1, -1, 1, 1], "z": [-0.1, -0.9]}]})",
      "");
  return loaded.cases;
}

const Case& canary() { return canaries().at(0); }

/// A driver keeps only so much compiled code, so the combinations that can share it are drawn together.
unsigned pipeline_of(const Case& the_case) {
  constexpr std::string_view shaping[] = {"draw_pixels",         "bitmap",
                                          "flat_shading",        "first_vertex_provokes",
                                          "two_sided",           "polygon_offset",
                                          "offset_unfilled",     "color_sum",
                                          "fragment_program",    "three_more_texture_units",
                                          "second_texture_unit", "texture_1d",
                                          "texture_2d",          "rectangle_texture",
                                          "texture_3d",          "cube_map"};
  unsigned key = 0;
  for (const auto name : shaping) key = 2 * key + (std::ranges::count(the_case.conditions, name) > 0);
  return key;
}

}  // namespace

Scheduler::Scheduler(const Options& options)
    : options_(options),
      driver_options_(preferring_gpu(options.driver)),
      lanes_(static_cast<std::size_t>(options.jobs)),
      retry_lanes_(lanes_.size()) {
  lanes_[0].worker = std::make_unique<WorkerClient>(driver_options_);
}

/// All clean up at once.
Scheduler::~Scheduler() {
  for (auto* lanes : {&lanes_, &retry_lanes_})
    for (auto& lane : *lanes)
      for (auto* worker : {lane.worker.get(), lane.for_controls.get()})
        if (worker) worker->dismiss();
}

const Driver& Scheduler::driver() {
  if (!driver_) driver_ = lanes_[0].worker->require_driver();
  return *driver_;
}

void Scheduler::end_run(std::string reason) {
  const std::scoped_lock lock(mutex_);
  death_ = std::move(reason);
  dead_ = true;
}

std::string Scheduler::stop_reason() const {
  const std::scoped_lock lock(mutex_);
  return interrupted() ? "the run was interrupted" : death_;
}

/// A start can fail through no fault of the case, as when an X server resets just as its last client has gone.
std::unique_ptr<WorkerClient> Scheduler::start_worker() {
  auto worker = std::make_unique<WorkerClient>(driver_options_);
  try {
    worker->driver();
  } catch (const WorkerFault&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    worker = std::make_unique<WorkerClient>(driver_options_);
  }
  try {
    const auto first = write_driver(driver()), own = write_driver(worker->driver());
    if (const auto change = Json::diff(first, own); !change.empty())
      end_run(fmt::format("a later worker is another driver: its hello differs in \"{}\", and it is {}",
                          change[0].at("path").get<std::string>().substr(1), driver_title(worker->driver())));
  } catch (const WorkerFault& fault) {
    // The case that it was started for meets the same fault, and tells it.
    if (fault.kind == WorkerFault::Kind::Crash) worker = std::make_unique<WorkerClient>(driver_options_);
  }
  return worker;
}

std::optional<Observation> Scheduler::draw_control(Lane& lane, const std::string& name, const Scene& control) {
  if (!control.company.empty()) return lane.worker->render_control(name, control);
  // A control that could excuse a failure comes from a process in which fog has never been on.
  try {
    if (!lane.for_controls || answers_once_) lane.for_controls = start_worker();
    return lane.for_controls->render_control(name, control);
  } catch (const WorkerFault&) {
    lane.for_controls.reset();
    return std::nullopt;
  }
}

bool Scheduler::crashes_without_fog(const Case& the_case) {
  Case bare{.name = the_case.name, .scene = the_case.scene};
  // With company, a control keeps fog's inputs.
  const auto company = std::exchange(bare.scene.company, {});
  bare.scene = control_of(bare.scene);
  bare.scene.company = company;

  std::erase_if(bare.scene.steps, [whole = bare.scene](const Step& step) { return is_about_fog(whole, step); });
  if (bare.scene.steps.empty()) return false;
  try {
    start_worker()->render(bare);
    return false;
  } catch (const WorkerFault& fault) {
    return fault.kind == WorkerFault::Kind::Crash;
  }
}

CaseResult Scheduler::attempt(Lane& lane, const Job& job, const CaseResult* first) {
  const auto& the_case = *job.the_case;
  if (!lane.worker || (answers_once_ && lane.previous)) {
    lane.worker = start_worker();
    lane.previous = nullptr;
  }
  const auto start = Clock::now();
  CaseResult result;
  try {
    const auto observation = lane.worker->render(the_case);
    if (first && first->trial && !the_case.repeat && is_same(first->trial->observation(), observation)) {
      lane.worker->take_log();
      return *first;
    }
    result = evaluate(
        the_case, driver(), observation,
        [&](const Scene& control) { return draw_control(lane, the_case.name, control); }, judging_of(options_),
        options_.strict, job.depth);
    if (the_case.repeat && result.outcome && !result.failed() &&
        lane.worker->render(the_case).image.bytes != observation.image.bytes) {
      result.status = *(result.outcome = Status::Fail);
      result.message = "the same commands gave other pixels the second time";
      result.evidence = observed("not-repeatable", result.message, Cause::Breadth::Plain);
      result.trial.reset();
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
  if (died(result)) lane = {.for_controls = std::move(lane.for_controls)};
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return result;
}

/// A case that fails may leave the driver in a state that makes others fail.
void Scheduler::retire_if_spoiled(Lane& lane) {
  if (!lane.worker) return;
  try {
    const auto seen = lane.worker->render(canary());
    lane.worker->take_log();
    if (is_same(lane.canary, seen)) return;
  } catch (const WorkerFault&) {
    lane.canary.reset();
  }
  lane.worker.reset();
}

/// Its first picture is of the canary, to tell later whether it has been spoiled.
void Scheduler::ensure_watched(Lane& lane) try {
  if (lane.worker || answers_once_) return;
  lane.worker = start_worker();
  lane.canary = lane.worker->render(canary());
} catch (const WorkerFault&) {
  lane = {};
}

/// Starting a process costs as much as dozens of cases. So retries share one, which has drawn only failures, and a new
/// one is started for a failure of a kind that is new, and now and then for the others.
bool Scheduler::needs_new_process(const CaseResult& failure) {
  constexpr int turns[] = {0, 8, 128, 2048};
  const auto& causes = failure.evidence.causes;
  const bool is_named = !std::ranges::all_of(causes, &Cause::only_describes);
  const std::scoped_lock lock(mutex_);
  std::set<std::string> kinds;
  for (const auto& cause : causes)
    if (!is_named || !cause.only_describes()) kinds.insert(cause.id);
  int seen = 0;
  for (const auto& kind : kinds) seen = std::max(seen, retried_[kind]++);
  return is_named ? std::ranges::count(turns, seen) > 0 : std::has_single_bit(static_cast<unsigned>(seen)) || seen == 0;
}

/// A worker that is gone just after its reply is found so only by the next case, which is not to blame.
bool Scheduler::died_after(const Case& previous) try {
  // A GL worker has finished with a case before it replies.
  const auto patience = std::chrono::milliseconds(options_.driver.renderer.empty() ? 20 : 500);
  const auto worker = start_worker();
  worker->render(previous);
  const auto end = worker->end_within(patience);
  const std::scoped_lock lock(mutex_);
  if (end && end->empty()) answers_once_ = true;
  if (end && !end->empty()) late_deaths_[&previous] = fmt::format("the worker {} just after it had answered", *end);
  return end.has_value();
} catch (const WorkerFault&) {
  return false;
}

void Scheduler::collect_late_deaths(std::vector<CaseResult>& results, const std::vector<Job>& jobs) {
  for (auto& lane : lanes_)
    if (lane.worker) lane.worker->dismiss();
  for (auto& lane : lanes_) {
    if (lane.worker && lane.previous && !lane.worker->end_within(std::chrono::milliseconds(500)).value_or("").empty())
      died_after(*lane.previous);
    lane = {.for_controls = std::move(lane.for_controls)};
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const auto death = late_deaths_.find(jobs[i].the_case);
    if (death == late_deaths_.end()) continue;
    results[i] = bare_result(*death->first, Status::Crash, death->second);
    complete_trial(results[i], *death->first, driver());
  }
  late_deaths_.clear();
}

CaseResult Scheduler::settle(Lane& lane, Lane& for_retries, const Job& job) {
  const auto* previous = lane.previous;
  auto result = attempt(lane, job);
  if (result.outcome == Status::Crash && previous && died_after(*previous)) {
    previous = nullptr;
    result = attempt(lane, job);
  }
  if (result.outcome == Status::Crash && driver().api != Api::Other && crashes_without_fog(*job.the_case))
    result.outside_fog = "the driver crashes";
  if (!result.failed() || !options_.retry || job.depth < Depth::Usual) return result;
  const Job again{job.the_case, Depth::StatusOnly};
  if (needs_new_process(result)) for_retries.worker.reset();
  const bool is_new = !for_retries.worker;
  ensure_watched(for_retries);
  auto second = attempt(for_retries, again, &result);
  const bool is_unsteady =
      (fails_another_way(result, second, *job.the_case) || (job.baseline && fails_unlike(*job.baseline, result))) &&
      redraws_++ < most_redraws(driver());
  if (is_unsteady || (second.outcome && second.outcome != result.outcome && !is_new)) {
    for_retries.worker.reset();
    second = attempt(for_retries, is_unsteady ? job : again, &result);
  }
  // What earlier cases left behind would give a baseline and a finding another manner in each run.
  if (is_unsteady && fails_another_way(result, second, *job.the_case)) {
    second.notes.push_back("this is how it fails in a new process. At first: " + result.message);
    result = second;
    lane.worker.reset();
  }
  if (!second.outcome || second.outcome == result.outcome) {
    retire_if_spoiled(for_retries);
    // The first process has drawn the same.
    if (!for_retries.worker) lane.worker.reset();
    return result;
  }
  // Whatever spoiled this process must not cost the next case too.
  lane = std::exchange(for_retries, {});
  return as_flake(std::move(result), second, again, previous);
}

CaseResult Scheduler::as_flake(CaseResult result, const CaseResult& second, const Job& job, const Case* previous) {
  result.message = fmt::format("{} at first, and {} in a new process. At first: {}", status_name(result.status),
                               status_name(second.status), result.message);
  if (second.failed()) result.notes.push_back("in the new process: " + second.message);
  result.evidence = {};
  result.trial.reset();
  result.warning.clear();
  result.outside_fog.clear();
  result.holds_alone = !second.failed();
  if (previous && result.holds_alone) {
    Lane replay;
    attempt(replay, {previous, Depth::StatusOnly});
    if (attempt(replay, job).outcome == result.outcome) {
      const auto sentence =
          fmt::format("stale state in the driver: it fails after {}, and not on its own", previous->name);
      result.message = fmt::format("{}. {}", sentence, result.message);
      result.evidence = observed("flake", sentence, Cause::Breadth::Plain);
      result.evidence.causes.front().general = "the result changed in a new process";
    }
  }
  result.status = *(result.outcome = Status::Flake);
  return result;
}

std::shared_ptr<Trial> Scheduler::probe(const Case& asked, std::size_t lane_index) {
  const auto copy = std::make_shared<const Case>(asked);
  const auto& the_case = *copy;
  if (skip_before_drawing({&the_case}, driver(), options_) || interrupted() || dead_) return nullptr;
  auto& lane = retry_lanes_.at(lane_index);
  ensure_watched(lane);
  auto result = attempt(lane, {&the_case, Depth::Causes});
  lane.previous = nullptr;
  if (result.failed()) retire_if_spoiled(lane);
  complete_trial(result, the_case, driver());
  if (result.trial && !result.trial->own_case) result.trial->own_case = copy;
  return result.trial;
}

void Scheduler::watch_for_dead_driver(const CaseResult& result) {
  constexpr int patience = 4;
  // A skip shows nothing of what the renderer can draw.
  if (!died(result) && result.outcome != Status::Skip) {
    deaths_in_a_row_ = 0;
    has_drawn_ = true;
  }
  if (!died(result) || ++deaths_in_a_row_ < patience) return;
  // Neighbouring cases may well share one crash, so the run ends only if the plainest scenes are fatal too.
  deaths_in_a_row_ = 0;
  std::optional<CaseResult> plainest;
  for (const auto& one : canaries()) {
    Lane fresh;
    auto tried = reason_to_skip(one, options_.look) ? bare_result(one, Status::Skip, "")
                                                    : attempt(fresh, {&one, Depth::StatusOnly});
    if (died(tried))
      plainest = std::move(tried);
    else if (tried.outcome != Status::Skip)
      return;
  }
  if (!plainest && has_drawn_) return;
  const auto& last = plainest ? *plainest : result;
  const auto words = last_lines(last.log);
  end_run(fmt::format("the driver dies on every case that it does not skip{}: {}{}{}",
                      plainest ? ", even on one fogged square" : "", last.message,
                      words.empty() ? "" : ". Its last words: ", fmt::join(words, " | ")));
}

std::vector<CaseResult> Scheduler::run(const std::vector<Job>& jobs,
                                       const std::function<void(const CaseResult&)>& on_result) {
  const auto& described = driver();
  std::vector<CaseResult> results(jobs.size());
  std::vector<std::pair<unsigned, std::size_t>> order(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) order[i] = {options_.shuffle ? 0 : pipeline_of(*jobs[i].the_case), i};
  std::ranges::sort(order);
  in_parallel(jobs.size(), options_.jobs, [&](std::size_t turn, std::size_t thread) {
    const auto index = order[turn].second;
    const auto& the_case = *jobs[index].the_case;
    auto& result = results[index];
    if (auto skip = skip_before_drawing(jobs[index], described, options_)) {
      result = *std::move(skip);
    } else if (interrupted() || dead_) {
      result = bare_result(the_case, std::nullopt, "not run");
    } else {
      result = settle(lanes_[thread], retry_lanes_[thread], jobs[index]);
      complete_trial(result, the_case, described);
      watch_for_dead_driver(result);
    }
    const std::scoped_lock lock(mutex_);
    if (result.outcome && on_result) on_result(result);
  });
  collect_late_deaths(results, jobs);
  return results;
}

}  // namespace fogcheck
