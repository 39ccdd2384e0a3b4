// The fog equations and the blend, exactly and as intervals. docs/verdict.md derives the operation counts.
#pragma once

#include "cases/scene/params.hpp"
#include "reference/math/interval.hpp"

namespace fogcheck {

struct FogCurve {
  int mode = gl::exp;
  double density = 1;
  double start = 0;
  double end = 1;

  bool operator==(const FogCurve&) const = default;

  /// False for LINEAR with start = end, and when a parameter in use is not finite as a float.
  [[nodiscard]] bool is_defined() const;

  /// The factor before it is clamped.
  [[nodiscard]] double exact(double distance) const;
  [[nodiscard]] Interval allowed(Interval distance) const;
};

FogCurve fog_curve(const ParamValues& params);

/// f * fragment + (1 - f) * fog.
Interval blend(Interval factor, Interval fragment, Interval fog);

/// Whether the number is finite once it is given to GL.
bool fits_float(double value);

}  // namespace fogcheck
