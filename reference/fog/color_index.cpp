// All that the reference knows of colour-index mode. An index goes where red does.
#include "reference/fog/color_buffer.hpp"
#include "reference/fog/law.hpp"

namespace fogcheck {
namespace {

/// An index keeps as many of its low bits as the buffer has.
double index_count(const ColorBuffer& buffer) { return std::ldexp(1.0, buffer.bits[0]); }

void store_index(const ColorBuffer& buffer, const ColorRange& color, ColorBuffer::Stored& stored) {
  // Rounding to one fraction bit and then to an index is the worst that rounding to nearest twice can do.
  constexpr double two_roundings = 0.75;
  const double count = index_count(buffer);
  auto whole = buffer.exact ? std::round(color[0].mid())
                            : Interval(std::ceil(color[0].lo - two_roundings), std::floor(color[0].hi + two_roundings));
  whole = whole.width() < count ? whole - std::floor(whole.lo / count) * count : Interval(0, count - 1);
  stored.ranges[0] = {clamp(whole, {0, count - 1}) * buffer.unit, 0, 0, 1};
  stored.ranges[1] = {Interval(0, whole.hi - count) * buffer.unit, 0, 0, 1};
  stored.count = whole.hi >= count ? 2 : 1;
}

/// Fog adds an offset, and is no mix.
void add_fog_index(ColorRange& color, Interval factor, const Color& fog) {
  color[0] = color[0] + rounded((Interval(1) - factor) * fog[0], 2);
}

void tint_index(const ColorBuffer& buffer, const ParamValues& params, Law& law) {
  const double index = params.number(Param::Index), count = index_count(buffer);
  law.is_defined &= fits_float(index);
  law.color = {index - std::floor(index / count) * count};
  law.mix = add_fog_index;
}

void bypass_rgba_stages(ParamValues& params) {
  using enum Param;
  for (const auto param : {Texture, ColorSum, SeparateSpecular, AlphaTest, Blend, ClampVertex, ClampFragment})
    params.set(param, 0);
  params.set(AlphaWrite, 1);
}

}  // namespace

void hold_indices(ColorBuffer& buffer) {
  buffer.unit = code_step(buffer.bits[0]);
  buffer.imprecision = 0;
  buffer.channel_names[0] = "the index";
  buffer.store = store_index;
  buffer.tint = tint_index;
  buffer.bypass = bypass_rgba_stages;
}

}  // namespace fogcheck
