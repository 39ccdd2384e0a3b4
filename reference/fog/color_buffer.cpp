#include "reference/fog/color_buffer.hpp"

#include "reference/fog/law.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

void store_rgba(const ColorBuffer& buffer, const ColorRange& color, ColorBuffer::Stored& stored) {
  stored.count = 1;
  for (std::size_t i = 0; i < 4; ++i) {
    auto& range = stored.ranges[0][i];
    const int bits = buffer.bits[i];
    if (bits == 0 || bits == float_bits)
      range = buffer.exact ? color[i].mid() : rounded(color[i], 1);
    else if (buffer.exact)
      range = std::round(clamp(color[i]).mid() * code_scale(bits)) * code_step(bits);
    else
      // Scaling to codes is one more operation, and then either neighbouring code will do.
      range = to_codes(rounded(color[i], 1), bits);
  }
}

void tint_rgba(const ColorBuffer& buffer, const ParamValues& params, Law& law) {
  const bool clamped = clamps(params, Param::ClampFragment, buffer.target);
  law.color = params[Param::Color];
  law.is_defined &= std::ranges::all_of(law.color, fits_float);
  for (auto& channel : law.color) channel = clamped ? std::clamp(channel, 0.0, 1.0) : channel;
  law.mix = mix_rgb;
}

}  // namespace

ColorBuffer color_buffer(Target target, const ChannelBits& bits, bool exact) {
  ColorBuffer buffer{.target = target, .bits = bits, .exact = exact, .store = store_rgba, .tint = tint_rgba};
  if (target == Target::Index) hold_indices(buffer);
  return buffer;
}

}  // namespace fogcheck
