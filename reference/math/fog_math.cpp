#include "reference/math/fog_math.hpp"

namespace fogcheck {

bool fits_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

FogCurve fog_curve(const ParamValues& params) {
  return {params.choice(Param::Mode), params.number(Param::Density), params.number(Param::Start),
          params.number(Param::End)};
}

bool FogCurve::is_defined() const {
  if (mode != gl::linear) return fits_float(density);
  return fits_float(start) && fits_float(end) && static_cast<float>(start) != static_cast<float>(end);
}

double FogCurve::exact(double distance) const {
  if (mode == gl::linear) return (end - distance) / (end - start);
  const double thickness = density * distance;
  return std::exp(mode == gl::exp ? -thickness : -thickness * thickness);
}

Interval FogCurve::allowed(Interval distance) const {
  if (mode == gl::linear) {
    // Drivers compute e*k - c*k with k = 1/(e - s), so the two products' errors do not cancel as e and c do.
    const double span = static_cast<double>(static_cast<float>(end)) - static_cast<float>(start);
    const double products = op_error * (std::abs(end) + distance.magnitude());
    const auto factor = rounded((Interval(end) - distance).widened(products) / hull(span, end - start), 3);
    return factor.is_bounded() ? factor : Interval::everything();
  }
  if (density == 0) return rounded(1, 1);
  // The density is usually scaled first, for a base-2 exponential.
  const auto thickness = rounded(distance * density, 2);
  return rounded(exp(-(mode == gl::exp ? thickness : rounded(square(thickness), 1))), 1);
}

Interval blend(Interval factor, Interval fragment, Interval fog) {
  // Linear in each input, so the extremes lie at the ends, and naming f once per end keeps the interval tight.
  const auto at = [&](double f) { return fragment * f + fog * (1 - f); };
  if (!factor.is_bounded()) return Interval::everything();
  return hull(at(factor.lo), at(factor.hi)).widened(3 * op_error * (fragment.magnitude() + fog.magnitude()));
}

}  // namespace fogcheck
