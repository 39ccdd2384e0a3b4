#include "runner/execute/hardware.hpp"

#include "runner/cli/installation.hpp"
#include "runner/execute/process.hpp"
#include "runner/workers/gl/context/quirks.h"

namespace fogcheck {
namespace {

std::string look_for_gpu() try {
  constexpr std::string_view start = "gpu:";
  const auto deadline = Clock::now() + std::chrono::seconds(10);
  Process probe({gl_worker_path(), "--first-gpu"});
  // A driver may print lines of its own first.
  while (true)
    if (const auto line = probe.read_line(deadline); line.starts_with(start)) return line.substr(start.size());
} catch (const WorkerFault&) {
  return {};
}

const std::string& first_gpu() {
  static const auto name = look_for_gpu();
  return name;
}

}  // namespace

DriverOptions preferring_gpu(DriverOptions options) {
  const bool has_chosen =
      !options.driver.empty() || !options.library.empty() || !options.renderer.empty() || environment_chooses_device();
  if (!has_chosen && !first_gpu().empty()) options.driver = "egl";
  return options;
}

std::vector<std::string> remarks_on(const Driver& driver, const DriverOptions& options) {
  std::vector<std::string> remarks;
  if (options.renderer.empty() && has_quirk(driver.renderer.c_str(), IS_SOFTWARE) && !first_gpu().empty())
    remarks.push_back("software was tested, and not this machine's GPU, " + first_gpu());
  if (has_quirk(driver.renderer.c_str(), IS_LAYER) &&
      (driver.renderer + driver.vendor).find("Mesa") != std::string::npos)
    remarks.emplace_back("a layer on top of Mesa, whose faults may show through");
  return remarks;
}

}  // namespace fogcheck
