// A bug that leaves no fog to look at, or no picture, hides any other in its cases. A combination may be the only one
// with some two conditions, so it is drawn again without what sets that bug off.
#pragma once

#include "reference/findings/inquiry.hpp"

namespace fogcheck {

struct StandIn {
  std::shared_ptr<Trial> trial;
  std::size_t replaced = 0;  ///< The run's trial that it was made from.
};

/// Those that fail, and for none of the docket's bugs.
std::vector<StandIn> failing_stand_ins(const Docket& docket, const DrawTrial& draw);

}  // namespace fogcheck
