// Carries out a law's stages on a fragment's colour: texture, colour sum, programs, fog, blending and sRGB.
#pragma once

#include "reference/fog/fragments.hpp"
#include "reference/fog/surface.hpp"

namespace fogcheck {

struct StageInputs {
  const Law& law;
  const State& state;
  const Material& material;
  const ColorBuffer& buffer;
  const Fragment& fragment;
  ColorRange& unfogged;  ///< Gets what goes into the fog stage.
};

/// The fog stage alone.
void mix_fog(const Law& law, Interval factor, ColorRange& color);

/// `below` is what the colour buffer holds.
void run_stages(std::span<const Stage> stages, const StageInputs& inputs, const ColorRange& below, ColorRange& color);

}  // namespace fogcheck
