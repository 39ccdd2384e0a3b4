#include <fmt/format.h>

#include "runner/cli/selection.hpp"
#include "runner/execute/evaluate.hpp"
#include "runner/execute/hardware.hpp"
#include "runner/execute/worker_client.hpp"
#include "runner/repro/reproducer.hpp"

namespace fogcheck {

int repro_command(const Options& options) {
  WorkerClient worker(preferring_gpu(options.driver));
  const Selection selection(options);
  const auto found = std::ranges::find(selection.cases(), options.name, &Case::name);
  if (found == selection.cases().end()) {
    std::vector<std::string_view> names;
    for (const auto* one : selection.cases()) names.emplace_back(one->name);
    throw InputError(fmt::format("there is no case \"{}\". {}", options.name, suggestion(options.name, names)));
  }
  const auto& the_case = **found;
  // What is allowed depends on the driver, and its mistakes pick the pixels to show.
  const auto& driver = worker.require_driver();
  if (driver.api == Api::Other) throw InputError("a reproducer makes GL calls, and this renderer is no GL driver.");
  if (const auto reason = reason_to_skip(the_case.scene, driver))
    throw InputError(fmt::format("{} {}, which this driver lacks. Choose another with --driver, --api or --library.",
                                 options.name, *reason));
  try {
    const auto observation = worker.render(the_case);
    const auto with_control = [&] {
      return rule_on(the_case, driver, observation, judging_of(options),
                     [&](const Scene& control) { return worker.render_control(the_case.name, control); });
    };
    fmt::print("{}", reproducer(the_case, driver, observation, with_control, options));
  } catch (const WorkerFault&) {
    fmt::print("{}", reproducer(the_case, driver, std::nullopt, {}, options));
  }
  return exit_holds;
}

}  // namespace fogcheck
