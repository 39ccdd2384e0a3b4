#include "reference/fog/stages.hpp"

#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

/// runner/workers/gl/plan_program.cpp has the text of each.
ColorRange program_output(const StageInputs& inputs, const ColorRange& in) {
  const auto& fog = inputs.law.color;
  switch (inputs.state.program.fragment) {
    case FragmentStage::Brighten: return {rounded(in[0] * 2, 1), rounded(in[1] * 2, 1), rounded(in[2] * 2, 1), in[3]};
    case FragmentStage::ShowColor: return {fog[0], fog[1], fog[2], fog[3]};
    case FragmentStage::ShowParams: return shown_params(inputs.state.params);
    case FragmentStage::ShowCoord: return {rounded(inputs.fragment.distance * shown_distance_scale, 2), 0.4, 0.6, 1};
    case FragmentStage::Fixed:
    case FragmentStage::Pass:
    case FragmentStage::AllTemporaries: break;
  }
  return in;
}

void blend_with(const StageInputs& inputs, const ColorRange& below, ColorRange& color) {
  const auto& bits = inputs.buffer.bits;
  // The fragment may become fixed-point before it is blended (GL 2.1 section 3.13).
  for (std::size_t i = 0; i < 4 && bits[0] != float_bits; ++i)
    color[i] = inputs.buffer.exact ? clamp(color[i]) : to_codes(color[i], bits[i] > 0 ? bits[i] : 8);
  const auto alpha = color[3];
  for (std::size_t i = 0; i < 4; ++i) {
    const auto old = inputs.material.encodes && i < 3 ? decode(Light::Srgb, below[i]) : below[i];
    color[i] = inputs.material.blend_adds ? formula::added(color[i], alpha, old) : blend(alpha, color[i], old);
  }
}

}  // namespace

void mix_fog(const Law& law, Interval factor, ColorRange& color) {
  if (law.light == Light::Stored || !color[0].is_bounded()) return law.mix(color, factor, law.color);
  auto fog = law.color;
  for (std::size_t i = 0; i < 3; ++i) {
    color[i] = decode(law.light, color[i]);
    fog[i] = decode(law.light, fog[i]);
  }
  law.mix(color, factor, fog);
  for (std::size_t i = 0; i < 3; ++i) color[i] = encode(law.light, color[i]);
}

void run_stages(std::span<const Stage> stages, const StageInputs& inputs, const ColorRange& below, ColorRange& color) {
  const auto& material = inputs.material;
  for (const auto stage : stages) {
    switch (stage) {
      case Stage::Texture:
        for (std::size_t i = 0; i < 4; ++i)
          color[i] = formula::textured(color[i], material.texel[i], material.texel_replaces);
        break;
      case Stage::Sum:
        for (std::size_t i = 0; i < 3 && material.secondary; ++i)
          color[i] = formula::summed(color[i], (*material.secondary)[i]);
        break;
      case Stage::Program: color = program_output(inputs, color); break;
      case Stage::Clamp:
        // What is undefined stays so.
        for (auto& channel : color)
          if (channel.is_bounded()) channel = clamp(channel);
        break;
      case Stage::Fog:
        inputs.unfogged = color;
        mix_fog(inputs.law, inputs.fragment.factor, color);
        break;
      case Stage::Blend: blend_with(inputs, below, color); break;
      case Stage::Encode:
        for (std::size_t i = 0; i < 3; ++i) color[i] = encode(Light::Srgb, color[i]);
        break;
    }
  }
}

}  // namespace fogcheck
