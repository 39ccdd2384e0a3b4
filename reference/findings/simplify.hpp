// Further scenes, drawn to find the smallest that shows a bug and what it takes to make it go away.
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

/// Draws the case with other modes, primitives and the like.
void vary(const Case& start, const std::function<void(const Case&)>& draw);

}  // namespace fogcheck
