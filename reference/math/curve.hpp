// Fog's curves. To add one: a tag here, its formula in formulas.inc, and its word in tokens::modes.
#pragma once

#include <variant>

#include "cases/scene/params.hpp"
#include "reference/math/interval.hpp"

namespace fogcheck {

struct LinearFog {
  static constexpr int mode = gl::linear;
  static constexpr bool uses_range = true;  ///< Start and end; otherwise density.
};
struct ExpFog {
  static constexpr int mode = gl::exp;
  static constexpr bool uses_range = false;
};
struct Exp2Fog {
  static constexpr int mode = gl::exp2;
  static constexpr bool uses_range = false;
};
using Equation = std::variant<LinearFog, ExpFog, Exp2Fog>;

/// Throws std::invalid_argument for a mode that has none.
Equation equation_of(int mode);

struct FogCurve {
  Equation equation = ExpFog{};
  double density = 1;
  double start = 0;
  double end = 1;

  bool operator==(const FogCurve& other) const;

  [[nodiscard]] int mode() const;
  [[nodiscard]] bool uses_range() const;
  /// False for start = end, and when a parameter in use is not finite as a float.
  [[nodiscard]] bool is_defined() const;

  /// The factor before it is clamped.
  [[nodiscard]] double exact(double distance) const;
  [[nodiscard]] Interval allowed(Interval distance) const;
};

FogCurve fog_curve(const ParamValues& params);

/// Whether the number is finite once it is given to GL.
inline bool fits_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

}  // namespace fogcheck
