#include <fmt/ranges.h>

#include "reports/formats/formats.hpp"
#include "reports/results/known.hpp"
#include "runner/cli/installation.hpp"
#include "runner/execute/worker_client.hpp"

namespace fogcheck {
namespace {

enum class Absence : std::uint8_t { Say, Silent };

bool probe(const DriverOptions& options, Absence absence) {
  WorkerClient worker(options);
  const auto arguments = fmt::format("{}", fmt::join(options.arguments(), " "));
  try {
    const auto& driver = worker.driver();
    fmt::print("{:<26} {}, {}; {} bits, {} subpixel bits; {}\n", arguments, printable(driver.renderer),
               printable(driver.version_text), fmt::join(driver.bits, "/"), driver.subpixel_bits,
               known_faults(known_faults_path(), driver) ? "known baseline" : "no known baseline");
    return true;
  } catch (const WorkerFault& fault) {
    if (absence == Absence::Say) fmt::print("{:<26} not available: {}\n", arguments, printable(fault.what()));
    return false;
  }
}

}  // namespace

int drivers_command(const Options& /*options*/) {
  bool any = false;
  DriverOptions options;
  for (const auto* driver : {"osmesa", "glx", "egl"}) {
    options.driver = driver;
    any |= probe(options, Absence::Say);
  }
  auto es = options;
  es.api = "es1";
  any |= probe(es, Absence::Say);
  // A device that does not start may stand before one that does.
  for (int device = 0, misses = 0; misses < 3; ++device) {
    options.device = device;
    const bool found = probe(options, Absence::Silent);
    misses = found ? 0 : misses + 1;
    any |= found;
  }
  return any ? exit_holds : exit_cannot;
}

}  // namespace fogcheck
