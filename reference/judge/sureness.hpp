// A case that a wrong picture would pass must not look like a test.
#pragma once

#include <optional>
#include <string>

#include "reference/judge/judge.hpp"

namespace fogcheck {

/// Why the case could not be judged rightly, with its place in the case; none if it can.
std::optional<std::string> find_blind_spot(const Reference& reference);

}  // namespace fogcheck
