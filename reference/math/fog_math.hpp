// The formulas over doubles and intervals.
#pragma once

#include "cases/scene/model_name.hpp"
#include "reference/math/curve.hpp"

namespace fogcheck {

/// Drivers compute end * k - c * k, so the two products' errors do not cancel as end and c do.
inline Interval difference(double end, Interval distance) {
  return (Interval(end) - distance).widened(op_error * (std::abs(end) + distance.magnitude()));
}

inline Interval over_span(Interval value, double start, double end) {
  return value / hull(static_cast<double>(static_cast<float>(end)) - static_cast<float>(start), end - start);
}

namespace formula {
using std::abs, std::exp, std::sqrt;
inline double rounded(double value, int /*operations*/) { return value; }
inline double square(double value) { return value * value; }
inline double difference(double end, double distance) { return end - distance; }
inline double over_span(double value, double start, double end) { return value / (end - start); }
}  // namespace formula

#include "reference/math/formulas.inc"

/// weight * first + (1 - weight) * second.
inline Interval blend(Interval weight, Interval first, Interval second) {
  if (!weight.is_bounded()) return Interval::everything();
  // Linear in each input, so the extremes lie at the ends, and naming the weight once per end keeps the range tight.
  return hull(formula::mix(weight.lo, first, second), formula::mix(weight.hi, first, second))
      .widened(3 * op_error * (first.magnitude() + second.magnitude()));
}

double srgb_encode(double linear);
double srgb_decode(double encoded);
/// These clamp to 0..1 first.
Interval srgb_encode(Interval linear);
Interval srgb_decode(Interval encoded);

}  // namespace fogcheck
