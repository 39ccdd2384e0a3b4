// Closed intervals of real numbers. The arithmetic is exact: a driver's rounding is added by name, with rounded().
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace fogcheck {

/// The relative error that GL allows each floating-point operation (GL 2.1 section 2.1.1).
inline constexpr double op_error = 1e-5;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Interval {
  double lo = 0;
  double hi = 0;

  constexpr Interval() = default;
  constexpr Interval(double value) : lo(value), hi(value) {}
  constexpr Interval(double low, double high) : lo(low), hi(high) {}

  static constexpr Interval around(double centre, double radius) { return {centre - radius, centre + radius}; }
  static constexpr Interval everything() { return {-infinity, infinity}; }
  bool operator==(const Interval&) const = default;

  /// Holds nothing; the start of a hull.
  static constexpr Interval empty() { return {infinity, -infinity}; }

  [[nodiscard]] double mid() const { return (lo + hi) / 2; }
  [[nodiscard]] double width() const { return hi - lo; }
  [[nodiscard]] double magnitude() const { return std::max(std::abs(lo), std::abs(hi)); }
  [[nodiscard]] bool is_bounded() const { return std::isfinite(lo) && std::isfinite(hi); }
  [[nodiscard]] bool contains(double value) const { return lo <= value && value <= hi; }
  [[nodiscard]] Interval widened(double margin) const { return {lo - margin, hi + margin}; }

  /// How far outside the value is. NaN is infinitely far from all but everything().
  [[nodiscard]] double excess(double value) const {
    if (contains(value) || (lo == -infinity && hi == infinity)) return 0;
    return std::isnan(value) ? infinity : std::max(lo - value, value - hi);
  }
};

using ColorRange = std::array<Interval, 4>;

inline Interval hull(Interval a, Interval b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }
inline Interval operator+(Interval a, Interval b) { return {a.lo + b.lo, a.hi + b.hi}; }
inline Interval operator-(Interval a) { return {-a.hi, -a.lo}; }
inline Interval operator-(Interval a, Interval b) { return a + -b; }

inline Interval operator*(Interval a, Interval b) {
  if (!a.is_bounded() || !b.is_bounded()) return Interval::everything();
  const double p = a.lo * b.lo, q = a.lo * b.hi, r = a.hi * b.lo, s = a.hi * b.hi;
  return {std::min(std::min(p, q), std::min(r, s)), std::max(std::max(p, q), std::max(r, s))};
}

inline Interval operator*(Interval a, double b) {
  const double p = a.lo * b, q = a.hi * b;
  return std::isfinite(p - q) ? Interval(std::min(p, q), std::max(p, q)) : Interval::everything();
}

inline Interval operator/(Interval a, Interval b) {
  return b.contains(0) ? Interval::everything() : a * Interval(1 / b.hi, 1 / b.lo);
}

inline Interval abs(Interval a) { return {std::max(0.0, std::max(a.lo, -a.hi)), a.magnitude()}; }
inline Interval square(Interval a) { return {abs(a).lo * abs(a).lo, abs(a).hi * abs(a).hi}; }
inline Interval sqrt(Interval a) { return {std::sqrt(std::max(a.lo, 0.0)), std::sqrt(std::max(a.hi, 0.0))}; }
inline Interval exp(Interval a) { return {std::exp(a.lo), std::exp(a.hi)}; }

inline Interval clamp(Interval a, Interval bounds = {0, 1}) {
  return {std::clamp(a.lo, bounds.lo, bounds.hi), std::clamp(a.hi, bounds.lo, bounds.hi)};
}

/// What a driver may hold after reaching the value through so many multiplications and the like.
inline Interval rounded(Interval a, int operations) {
  const double more = 1 + operations * op_error, less = 1 - operations * op_error;
  return {a.lo * (a.lo < 0 ? more : less), a.hi * (a.hi < 0 ? less : more)};
}

/// In steps. 0.2 is code 51, although neither it nor 1/255 is exact in binary.
inline constexpr double representation_error = 1e-6;

/// Out to the neighbouring multiples of `step`. A multiple stays as it is, and a step of 0 changes nothing.
inline Interval quantised(Interval a, double step) {
  if (step == 0) return a;
  const double steps = 1 / step;
  return {std::floor(a.lo * steps + representation_error) * step,
          std::ceil(a.hi * steps - representation_error) * step};
}

/// Clamped to 0..1, and out to the neighbouring codes of so many bits.
inline Interval to_codes(Interval a, int bits) {
  const int largest = (1 << bits) - 1;
  const double step = 1.0 / largest;
  const auto floor_of = [&](double unit) {
    return static_cast<int>((unit > 0 ? std::min(unit, 1.0) : 0) * largest + representation_error);
  };
  return {floor_of(a.lo) * step, (largest - floor_of(1 - a.hi)) * step};
}

}  // namespace fogcheck
