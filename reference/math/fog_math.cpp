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

double srgb_encode(double linear) {
  return linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

double srgb_decode(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

Interval srgb_encode(Interval linear) {
  return rounded({srgb_encode(clamp(linear).lo), srgb_encode(clamp(linear).hi)}, srgb_operations);
}

Interval srgb_decode(Interval encoded) {
  return rounded({srgb_decode(clamp(encoded).lo), srgb_decode(clamp(encoded).hi)}, srgb_operations);
}

}  // namespace fogcheck
