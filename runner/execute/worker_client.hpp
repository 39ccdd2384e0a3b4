// One running worker, from the runner's side.
#pragma once

#include "cases/format/load.hpp"
#include "cases/scene/driver.hpp"
#include "runner/cli/options.hpp"
#include "runner/execute/process.hpp"

namespace fogcheck {

class WorkerClient {
 public:
  /// Starts the process, and does not wait for it.
  explicit WorkerClient(const DriverOptions& options);

  /// Waits for the worker's first line. Throws WorkerFault.
  const Driver& driver();

  /// The same, but a failure is put in words for a user who has to set the driver up. Throws InputError.
  const Driver& require_driver();

  /// Throws WorkerFault, after which the worker is of no more use.
  Observation render(const Case& the_case);
  /// The same for a control of the case that has this name. None if the renderer skips it.
  std::optional<Observation> render_control(const std::string& name, const Scene& control);

  /// How it ends by itself in that time: empty with an exit code of 0, and none if it does not.
  std::optional<std::string> end_within(Clock::duration time) { return process_.end_within(time); }
  void dismiss() { process_.end_input(); }
  std::string take_log() { return process_.take_log(); }

 private:
  Clock::duration timeout_;
  Process process_;
  std::optional<Driver> driver_;
};

}  // namespace fogcheck
