// Runs cases on a pool of workers, so that a driver's fault costs one case.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "runner/execute/evaluate.hpp"
#include "runner/execute/worker_client.hpp"

namespace fogcheck {

class Scheduler {
 public:
  /// Starts the first worker, so that the driver loads while the cases do.
  explicit Scheduler(const Options& options);
  ~Scheduler();

  /// Throws InputError if the driver does not start.
  const Driver& driver();

  /// One result for each job, in the same order. `on_result` is called from one thread at a time.
  std::vector<CaseResult> run(const std::vector<Job>& jobs, const std::function<void(const CaseResult&)>& on_result);

  /// Draws one more case, after the others. Null if the renderer skips it. The trial keeps a copy of the case.
  std::shared_ptr<Trial> probe(const Case& asked, std::size_t lane_index);

  /// Why the cases were not all run; empty if they were.
  [[nodiscard]] std::string stop_reason() const;

 private:
  struct Lane {
    std::unique_ptr<WorkerClient> worker;
    const Case* previous = nullptr;  ///< The last case that this very process drew.
    std::unique_ptr<WorkerClient> for_controls = {};
    std::optional<Observation> canary = {};
  };

  [[nodiscard]] std::unique_ptr<WorkerClient> start_worker();
  /// If the renderer gives just what it gave for `first`, that is the result.
  CaseResult attempt(Lane& lane, const Job& job, const CaseResult* first = nullptr);
  void ensure_watched(Lane& lane);
  static void retire_if_spoiled(Lane& lane);
  bool needs_new_process(const CaseResult& failure);
  CaseResult as_flake(CaseResult result, const CaseResult& second, const Job& job, const Case* previous);
  std::optional<Observation> draw_control(Lane& lane, const std::string& name, const Scene& control);
  [[nodiscard]] bool crashes_without_fog(const Case& the_case);
  CaseResult settle(Lane& lane, Lane& for_retries, const Job& job);
  bool died_after(const Case& previous);
  void collect_late_deaths(std::vector<CaseResult>& results, const std::vector<Job>& jobs);
  void end_run(std::string reason);
  void watch_for_dead_driver(const CaseResult& result);

  const Options& options_;

  DriverOptions driver_options_;
  std::vector<Lane> lanes_, retry_lanes_;
  std::map<std::string, int> retried_;  ///< How many failures each cause has fitted.
  std::optional<Driver> driver_;
  std::atomic<int> deaths_in_a_row_ = 0;
  std::atomic<int> redraws_ = 0;
  std::atomic<bool> has_drawn_ = false, dead_ = false;
  std::string death_;
  std::map<const Case*, std::string> late_deaths_;  ///< The cases after whose reply a worker dies.
  std::atomic<bool> answers_once_ = false;          ///< The worker leaves in good order after each reply.
  mutable std::mutex mutex_;
};

}  // namespace fogcheck
