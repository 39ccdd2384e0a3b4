// Figures about a case and an image: how tight the ranges are, how accurate the driver is, what factor it used.
#pragma once

#include <vector>

#include "reference/judge/judge.hpp"

namespace fogcheck {

struct Tightness {
  double widest_range = 0;   ///< The most codes allowed in a channel of an interior pixel; 255ths on a float target.
  double typical_range = 0;  ///< The median of that over the drawn interior pixels.
  double edge_share = 0;     ///< Of all pixels, those that may hold either side of an edge.
  std::optional<double> largest_error;  ///< From the exact value, in 255ths, where the range is at its usual width.
};

/// The edge share is exact. Where fog varies, ranges and errors are taken from about `side` rows and 256 columns.
Tightness measure(Canvas& canvas, const Choice& choice, const Image* image, int side = 16);

/// The factor that the driver must have used at one pixel.
struct FactorSample {
  const Batch* batch = nullptr;
  int x = 0;
  int y = 0;
  double distance = 0;
  double factor = 0;
  double uncertainty = 0;  ///< One code, as a factor.
  Interval allowed;
};

/// From pixels that one opaque, fogged primitive certainly covers; about `most` of them.
std::vector<FactorSample> sample_factors(Canvas& canvas, const Choice& choice, const Image& image, int most);

/// The least stride, in both directions, that leaves at most `side` by `side` pixels.
int sampling_stride(int width, int height, int side);

}  // namespace fogcheck
