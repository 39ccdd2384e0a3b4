// A bug that leaves no fog to look at, or no picture, hides any other in its cases. A combination may be the only one
// with some two conditions, so it is drawn again without what sets that bug off.
#pragma once

#include "reference/findings/inquiry.hpp"

namespace fogcheck {

using FindBugs = std::function<std::vector<Bug>(const Trials&)>;

/// The laws that only such stand-ins show. Nothing vaguer is claimed without a case of the run's own behind it.
std::vector<Bug> hidden_bugs(const Docket& docket, const DrawTrial& draw, const FindBugs& find);

}  // namespace fogcheck
