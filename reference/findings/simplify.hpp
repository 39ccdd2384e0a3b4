// Finds the smallest case that shows a bug.
#pragma once

#include <functional>

#include "cases/scene/case.hpp"

namespace fogcheck {

struct Probing {
  /// Draws the case, and says whether it shows the bug.
  std::function<bool(const Case&)> shows_bug;
  /// Without drawing it: whether it has the conditions that the bug seems to need.
  std::function<bool(const Case&)> seems_affected;
  int most_tries = 0;
};

/// The last case for which `shows_bug` holds while this runs is the smallest.
void simplify(const Case& start, const Probing& probing);

}  // namespace fogcheck
