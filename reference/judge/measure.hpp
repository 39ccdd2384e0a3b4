// Figures about a case and an image: how tight the ranges are, how accurate the driver is, what factor it used.
#pragma once

#include <string>
#include <vector>

#include "reference/judge/inspector.hpp"

namespace fogcheck {

struct Tightness {
  double widest_range = 0;   ///< The most codes allowed in a channel of an interior pixel; 255ths on a float target.
  double typical_range = 0;  ///< The median of that over the drawn interior pixels.
  double edge_share = 0;     ///< Of all pixels, those that may hold either side of an edge.
  std::optional<double> largest_error;  ///< From the exact value, in 255ths, where the range is at its usual width.
};

/// The edge share is exact. Ranges and errors are taken from about `rows` rows and 256 columns.
Tightness measure(const Comparison& comparison, const Hypothesis& hypothesis, int rows = 16);

/// The factor that the driver must have used at one pixel.
struct FactorSample {
  int group = 0;
  Pixel pixel;
  double distance = 0;
  double factor = 0;
  double uncertainty = 0;  ///< One code, as a factor.
  Interval allowed;
  Color color_error = {};  ///< The pixel, less what the allowed factor gives.
  Color swing = {};        ///< The pixel with no fog, less the pixel with full fog.
  EyePoint eye = {};
  double share = 1;  ///< Of the fog colour that reaches the pixel through blending.
};

/// From about `most` pixels that show the fog of just one primitive. They lie on edges only if there are no others.
std::vector<FactorSample> sample_factors(const Comparison& comparison, const Hypothesis& hypothesis, int most);

/// What the driver drew where the specification defines nothing; empty if it defines all.
std::string describe_undefined(const Comparison& comparison, const Hypothesis& hypothesis);

/// The least stride that leaves at most `most` of `size`.
inline int sampling_stride(int size, int most) { return (size + most - 1) / most; }

}  // namespace fogcheck
