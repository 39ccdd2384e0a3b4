// A stand-alone C program that makes a case's calls and holds what it gets against what is allowed.
#pragma once

#include "reference/judge/blame.hpp"
#include "runner/cli/options.hpp"

namespace fogcheck {

/// With no observation, the driver died. `with_control` gives the ruling that a run would.
std::string reproducer(const Case& the_case, const Driver& driver, const std::optional<Observation>& observation,
                       const std::function<Ruling()>& with_control, const Options& options);

}  // namespace fogcheck
