#include "reference/fog/framebuffer.hpp"

#include "reference/raster/vertex.hpp"

namespace fogcheck {
namespace {

/// No depth buffer in use has fewer than 16 bits.
constexpr double depth_step = 1.0 / 65535;

Tristate is_less(Interval a, Interval b) {
  return a.hi < b.lo ? Tristate::Yes : a.lo >= b.hi ? Tristate::No : Tristate::Maybe;
}

Interval through(double (*rising)(double), Interval a) { return rounded({rising(a.lo), rising(a.hi)}, 4); }

Interval window_depth(const Fragment& fragment, const Batch& batch) {
  const auto* image = std::get_if<RasterImage>(&batch.shape);
  const auto& params = (image ? image->raster->state : batch.state).params;
  if (params.on(Param::PolygonOffset)) return {0, 1};
  const auto& range = params[Param::DepthRange];
  return ((fragment.depth + 1) * ((range[1] - range[0]) / 2) + range[0]).widened(depth_step);
}

}  // namespace

double srgb_encode(double linear) {
  return linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

double srgb_decode(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

void Allowed::add(const Option& option) {
  if (size_ < options_.size()) {
    options_[size_++] = option;
    return;
  }
  // Under a heap of edges, widen the nearest option and lose none.
  const auto gap = [&](const Option& other) {
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i) sum += hull(other.color[i], option.color[i]).width();
    return sum;
  };
  auto& nearest = *std::ranges::min_element(options_, {}, gap);
  for (std::size_t i = 0; i < 4; ++i) nearest.color[i] = hull(nearest.color[i], option.color[i]);
  nearest.depth = hull(nearest.depth, option.depth);
}

Allowed::Miss Allowed::miss(const Color& color, const ChannelBits& bits) const {
  Miss nearest;
  for (const auto& option : *this) {
    Miss own{0, 0, &option};
    for (std::size_t i = 0; i < 4; ++i)
      if (const double excess = bits[i] > 0 ? option.color[i].excess(color[i]) : 0; excess > own.excess)
        own = {excess, i, &option};
    if (!nearest.option || own.excess < nearest.excess) nearest = own;
  }
  return nearest;
}

Interval Framebuffer::stored(Interval value, std::size_t channel) const {
  const double step = code_step(bits[channel]);
  if (step == 0) return exact ? value.mid() : rounded(value, 1);
  if (exact) return std::round(clamp(value).mid() / step) * step;
  // Scaling to codes is one more operation, and then either neighbouring code will do.
  return quantised(clamp(rounded(value, 1)), step);
}

Allowed Framebuffer::cleared(const Batch& batch) const {
  const auto& color = std::get<Clear>(batch.shape).color;
  Allowed allowed;
  if (target == Target::Index) {
    add_index(allowed, color[0], 1);
    return allowed;
  }
  Allowed::Option option;
  const bool encode = target == Target::Srgb && batch.state.params.on(Param::Srgb);
  for (std::size_t i = 0; i < 4; ++i) {
    const auto value = fits_float(color[i]) ? hull(color[i], clamp(color[i])) : Interval::everything();
    option.color[i] = stored(encode && i < 3 ? through(srgb_encode, clamp(value)) : value, i);
  }
  allowed.add(option);
  return allowed;
}

void Framebuffer::add_index(Allowed& after, Interval index, Interval depth) const {
  // Rounding to one fraction bit and then to an index is the worst that rounding to nearest twice can do.
  constexpr double two_roundings = 0.75;
  const double count = std::ldexp(1.0, bits[0]);
  auto whole = exact ? std::round(index.mid())
                     : Interval(std::ceil(index.lo - two_roundings), std::floor(index.hi + two_roundings));
  whole = whole.width() < count ? whole - std::floor(whole.lo / count) * count : Interval(0, count - 1);
  after.add({{clamp(whole, {0, count - 1}) * code_step(bits[0])}, depth});
  if (whole.hi >= count) after.add({{Interval(0, whole.hi - count) * code_step(bits[0])}, depth});
}

ColorRange Framebuffer::blended(const Fragment& fragment, const ColorRange& before, const Batch& batch,
                                const Shading& shading) const {
  const auto& params = batch.state.params;
  const bool encode = target == Target::Srgb && params.on(Param::Srgb);
  auto color = fragment.color;
  if (params.on(Param::Blend)) {
    // The fragment may become fixed-point before it is blended (GL 2.1 section 3.13).
    for (std::size_t i = 0; i < 4; ++i)
      if (bits[0] != float_bits)
        color[i] = exact ? clamp(color[i]) : quantised(clamp(color[i]), code_step(bits[i] > 0 ? bits[i] : 8));
    const auto alpha = color[3];
    for (std::size_t i = 0; i < 4; ++i) {
      const auto old = encode && i < 3 ? through(srgb_decode, clamp(before[i])) : before[i];
      color[i] =
          params.choice(Param::BlendFunc) == gl::one ? rounded(color[i] * alpha + old, 2) : blend(alpha, color[i], old);
    }
  }
  if (shading.fogged && batch.mistakes.order == Mistakes::Order::AfterBlend) shading.apply_fog(color, fragment.factor);
  for (std::size_t i = 0; i < 3 && encode; ++i) color[i] = through(srgb_encode, clamp(color[i]));
  if (shading.fogged && batch.mistakes.order == Mistakes::Order::AfterSrgb) shading.apply_fog(color, fragment.factor);
  for (std::size_t i = 0; i < 4; ++i) color[i] = stored(color[i], i);
  if (!params.on(Param::AlphaWrite)) color[3] = before[3];
  return color;
}

Allowed Framebuffer::write(const Allowed& before, const Fragment& fragment, bool certain, const Batch& batch,
                           const Shading& shading) const {
  Allowed after;
  if (fragment.undefined) {
    const auto anything = exact ? Interval(0) : Interval::everything();
    after.add({{anything, anything, anything, anything}, {0, 1}});
    return after;
  }
  const auto& params = batch.state.params;
  auto passes = certain || exact ? Tristate::Yes : Tristate::Maybe;
  if (params.on(Param::AlphaTest) && target != Target::Index) {
    const double step = exact ? 0 : code_step(bits[3] > 0 ? bits[3] : 8);
    passes =
        std::min(passes, is_less(quantised(params.number(Param::AlphaRef), step), quantised(fragment.color[3], step)));
  }
  const bool tests_depth = params.on(Param::DepthTest);
  const bool writes_depth = tests_depth && params.on(Param::DepthWrite);
  const auto depth = tests_depth ? window_depth(fragment, batch) : Interval::empty();
  const bool reads_color = (params.on(Param::Blend) || !params.on(Param::AlphaWrite)) && target != Target::Index;
  auto opaque_depth = Interval::empty();
  for (const auto& old : before) {
    const auto result = tests_depth ? std::min(passes, is_less(depth, old.depth)) : passes;
    if (result == Tristate::No || (result == Tristate::Maybe && !exact)) after.add(old);
    if (result == Tristate::No) continue;
    if (reads_color)
      after.add({blended(fragment, old.color, batch, shading), writes_depth ? depth : old.depth});
    else
      opaque_depth = hull(opaque_depth, writes_depth ? depth : old.depth);
  }
  if (opaque_depth.lo > opaque_depth.hi) return after;
  if (target == Target::Index)
    add_index(after, fragment.color[0], opaque_depth);
  else
    after.add({blended(fragment, {}, batch, shading), opaque_depth});
  return after;
}

}  // namespace fogcheck
