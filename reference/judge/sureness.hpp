// A case that a wrong picture would pass must not look like a test.
#pragma once

#include <optional>
#include <string>

#include "reference/judge/judge.hpp"

namespace fogcheck {

/// Whether a colour that changed by so much would surely fail.
bool is_telling(double change);

/// How far the colour would be outside its range with the factor at 0, or at 1.
double fog_swing(const Law& law, const ColorRange& unfogged, Interval factor);

/// Why the case could not be judged rightly, with its place in the case; none if it can.
std::optional<std::string> find_blind_spot(const Reference& reference);

}  // namespace fogcheck
