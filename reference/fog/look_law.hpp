// A look under one pair of matrices: its formulas as functions of the eye position.
#pragma once

#include <memory>

#include "cases/scene/look.hpp"
#include "reference/state/trace.hpp"

namespace fogcheck {

using EyePoint = std::array<Interval, 3>;

/// Where fog is evaluated. Only a look's formulas read the position.
struct Site {
  Interval distance;
  EyePoint eye = {};
};

class LookLaw {
 public:
  /// The look must outlive it.
  LookLaw(const Look& look, const State& state);

  const Formula* distance;  ///< Null for one of GL's.
  const Formula* factor;    ///< The same.

  [[nodiscard]] bool reads_position() const { return reads_position_; }
  /// False if a formula needs object coordinates, and the modelview matrix has no affine inverse.
  [[nodiscard]] bool is_defined() const { return is_defined_; }

  /// The input as weights of x, y, z and 1.
  [[nodiscard]] const Vec4& weights(Formula::Input input) const { return weights_[static_cast<std::size_t>(input)]; }

  /// Anything, where it has no value.
  [[nodiscard]] Interval evaluate(const Formula& formula, const FogCurve& curve, const Site& site) const;

 private:
  std::array<Vec4, Formula::place_inputs> weights_ = {};
  bool reads_position_ = false;
  bool is_defined_ = true;
};

/// For an input after Distance.
double parameter(const FogCurve& curve, Formula::Input input);

/// Throws InputError if a formula has no value anywhere in an ordinary view, as it would pass anything.
void check_look(const Look& look);

}  // namespace fogcheck
