// The formulas over doubles and intervals.
#pragma once

#include "cases/scene/look.hpp"
#include "reference/math/curve.hpp"

namespace fogcheck {

/// Drivers compute end * k - c * k, so the two products' errors do not cancel as end and c do.
inline Interval difference(double end, Interval distance) {
  return (Interval(end) - distance).widened(op_error * (std::abs(end) + distance.magnitude()));
}

inline Interval over_span(Interval value, double start, double end) {
  return value / hull(static_cast<double>(static_cast<float>(end)) - static_cast<float>(start), end - start);
}

/// A sum's error goes with the size of its terms, however they cancel.
inline Interval sum(Interval a, Interval b) {
  return (a + b).widened(op_error * std::max(a.magnitude(), b.magnitude()));
}
inline Interval min(Interval a, Interval b) { return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)}; }
inline Interval max(Interval a, Interval b) { return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)}; }

// GLSL leaves these undefined for what is surely negative.
inline Interval root(Interval a) { return a.hi < 0 ? Interval::everything() : sqrt(a); }
Interval logarithm(Interval a);
Interval power(Interval base, Interval exponent);

namespace formula {
using std::abs, std::exp, std::sqrt;
inline double rounded(double value, int /*operations*/) { return value; }
inline double power(double base, double exponent) { return std::pow(base, exponent); }
inline double if_less(double a, double b, double yes, double no) { return a < b ? yes : no; }
inline double square(double value) { return value * value; }
inline double difference(double end, double distance) { return end - distance; }
inline double over_span(double value, double start, double end) { return value / (end - start); }
}  // namespace formula

#include "reference/math/formulas.inc"

template <>
inline Interval formula::hermite(Interval t) {
  return {hermite(t.lo), hermite(t.hi)};
}

/// weight * first + (1 - weight) * second.
inline Interval blend(Interval weight, Interval first, Interval second) {
  if (!weight.is_bounded()) return Interval::everything();
  // Linear in each input, so the extremes lie at the ends, and naming the weight once per end keeps the range tight.
  return hull(formula::mix(weight.lo, first, second), formula::mix(weight.hi, first, second))
      .widened(3 * op_error * (first.magnitude() + second.magnitude()));
}

// Between stored values and light. Unless that is what is stored, these clamp to 0..1 first.
double encode(Light light, double linear);
double decode(Light light, double stored);
Interval encode(Light light, Interval linear);
Interval decode(Light light, Interval stored);

}  // namespace fogcheck
