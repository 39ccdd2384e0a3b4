// A cheap test that passes most pixels of a right image without working out their intervals.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/raster/canvas.hpp"

namespace fogcheck {

/// Sets `accepted[i]` for the run's pixels whose code is a neighbour of the exact value at the pixel's centre.
/// Returns false, and sets nothing, for a run that is not plain fog on one triangle in an 8-bit image.
///
/// It never accepts what the interval would not: the interval holds the centre's exact value with at least 1e-5 to
/// spare, and both codes next to all that it holds, while the value here is good to 1e-7.
bool fast_accept(Canvas& canvas, const Run& run, const Choice& choice, const Image& image,
                 std::vector<std::uint8_t>& accepted);

}  // namespace fogcheck
