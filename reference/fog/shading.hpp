// From interpolated attributes to a fragment's colour: texture, colour sum, programs and fog.
#pragma once

#include <optional>

#include "reference/fog/model.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {

struct Fragment {
  ColorRange color;     ///< Interpolated at first, and fogged once it is shaded.
  ColorRange unfogged;  ///< What went into the fog stage.
  Interval distance;
  Interval factor = 1;
  Interval depth;  ///< In -1..1.
  bool undefined = false;
};

/// One batch's state, as one model sees it.
class Shading {
 public:
  Shading(const Batch& batch, const Model& model, Target target, const ChannelBits& bits);

  /// The factor at a distance, clamped or not.
  [[nodiscard]] Interval factor_at(Interval distance, bool clamped) const;

  /// `fragment.factor` is read when the model evaluates it at the vertices.
  void shade(Fragment& fragment) const;
  void apply_fog(ColorRange& color, Interval factor) const;

  FogCurve curve;
  ColorRange fog_color;
  bool fogged = false;
  bool per_vertex_factor = false;
  bool plain = false;  ///< Fog, if on, is all that happens between interpolation and the colour buffer.

 private:
  [[nodiscard]] ColorRange program_output(const Fragment& fragment) const;
  void apply_texture(ColorRange& color) const;
  void apply_sum(ColorRange& color) const;
  void clamp_if_asked(ColorRange& color) const;

  const Batch* batch_;
  Target target_;
  std::optional<ColorRange> texel_;
  std::optional<ColorRange> secondary_;
  double fog_index_ = 0;
  bool clamped_ = true;
  bool defined_ = true;
};

}  // namespace fogcheck
