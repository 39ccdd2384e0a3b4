// Whether this machine has a GPU, and whether it is the GPU that is tested.
#pragma once

#include "cases/scene/driver.hpp"
#include "runner/cli/options.hpp"

namespace fogcheck {

/// Where the user has chosen no driver and there is a GPU, that is EGL, whose worker takes the GPU first.
DriverOptions preferring_gpu(DriverOptions options);

/// What a reader could not tell from the driver's name, such as a GPU that was left unused.
std::vector<std::string> remarks_on(const Driver& driver, const DriverOptions& options);

}  // namespace fogcheck
