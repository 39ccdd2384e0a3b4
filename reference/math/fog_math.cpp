#include "reference/math/fog_math.hpp"

#include <stdexcept>
#include <tuple>

namespace fogcheck {
namespace {

template <class... Tags>
Equation find_equation(int mode, const std::variant<Tags...>& /*all*/) {
  std::optional<Equation> found;
  ((Tags::mode == mode ? found = Tags{} : found), ...);
  if (!found) throw std::invalid_argument("a fog mode has no equation");
  return *found;
}

/// A power, a scale and an offset, on either side of a comparison.
constexpr int srgb_operations = 4;

}  // namespace

Equation equation_of(int mode) { return find_equation(mode, Equation{}); }

FogCurve fog_curve(const ParamValues& params) {
  return {equation_of(params.choice(Param::Mode)), params.number(Param::Density), params.number(Param::Start),
          params.number(Param::End)};
}

bool FogCurve::operator==(const FogCurve& other) const {
  return mode() == other.mode() && std::tie(density, start, end) == std::tie(other.density, other.start, other.end);
}

int FogCurve::mode() const {
  return std::visit([](auto tag) { return tag.mode; }, equation);
}

bool FogCurve::uses_range() const {
  return std::visit([](auto tag) { return tag.uses_range; }, equation);
}

bool FogCurve::is_defined() const {
  if (!uses_range()) return fits_float(density);
  return fits_float(start) && fits_float(end) && static_cast<float>(start) != static_cast<float>(end);
}

double FogCurve::exact(double distance) const {
  return std::visit([&](auto tag) { return formula::factor(tag, *this, distance); }, equation);
}

Interval FogCurve::allowed(Interval distance) const {
  const auto factor = std::visit([&](auto tag) { return formula::factor(tag, *this, distance); }, equation);
  return factor.lo <= factor.hi ? factor : Interval::everything();
}

Interval logarithm(Interval a) {
  if (a.hi <= 0) return Interval::everything();
  // Near 1 its error is absolute.
  return rounded({std::log(std::max(a.lo, 0.0)), std::log(a.hi)}, 1).widened(op_error);
}

Interval power(Interval base, Interval exponent) {
  if (base.hi < 0 || (base.lo <= 0 && exponent.lo <= 0)) return Interval::everything();
  const auto of = [&](double value) { return hull(std::pow(value, exponent.lo), std::pow(value, exponent.hi)); };
  return hull(of(std::max(base.lo, 0.0)), of(base.hi));
}

double encode(Light light, double linear) {
  return light == Light::Stored ? linear : formula::encoded(light, std::clamp(linear, 0.0, 1.0));
}

double decode(Light light, double stored) {
  return light == Light::Stored ? stored : formula::decoded(light, std::clamp(stored, 0.0, 1.0));
}

Interval encode(Light light, Interval linear) {
  return light == Light::Stored ? linear
                                : rounded({encode(light, linear.lo), encode(light, linear.hi)}, srgb_operations);
}

Interval decode(Light light, Interval stored) {
  return light == Light::Stored ? stored
                                : rounded({decode(light, stored.lo), decode(light, stored.hi)}, srgb_operations);
}

}  // namespace fogcheck
