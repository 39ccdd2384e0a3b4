#include "reference/fog/lane_kernels.hpp"

#include <cstring>

// Vectors whose size is not known when compiling cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_TARGET_INCLUDE "reference/fog/lane_kernels.cpp"
#include <hwy/foreach_target.h>
// These must follow it.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fogcheck::lanes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Integers = hn::RebindToSigned<Floats>;
constexpr int width = static_cast<int>(hn::MaxLanes(Floats()));

struct Lanes {
  hn::Vec<Floats> v;

  HWY_INLINE Lanes(hn::Vec<Floats> vector) : v(vector) {}
  HWY_INLINE Lanes(double number) : v(hn::Set(Floats(), static_cast<float>(number))) {}
};

HWY_INLINE Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.v, b.v); }
HWY_INLINE Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.v, b.v); }
HWY_INLINE Lanes operator-(Lanes a) { return hn::Neg(a.v); }
HWY_INLINE Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.v, b.v); }
HWY_INLINE Lanes abs(Lanes a) { return hn::Abs(a.v); }
HWY_INLINE Lanes square(Lanes a) { return a * a; }
HWY_INLINE Lanes sqrt(Lanes a) { return hn::Sqrt(a.v); }
HWY_INLINE Lanes clamp(Lanes a, Lanes low = 0.0, Lanes high = 1.0) { return hn::Min(hn::Max(a.v, low.v), high.v); }
HWY_INLINE Lanes rounded(Lanes a, int /*operations*/) { return a; }
HWY_INLINE Lanes difference(double end, Lanes distance) { return Lanes(end) - distance; }
HWY_INLINE Lanes over_span(Lanes a, double start, double end) { return a * (1 / (end - start)); }
/// Beyond these a factor is 0 to any code, or is clamped to 1.
HWY_INLINE Lanes exp(Lanes a) { return hn::Exp(Floats(), clamp(a, -40.0, 1.0).v); }

#include "reference/math/formulas.inc"

HWY_INLINE Lanes at(Ramp ramp, Lanes column) {
  return hn::MulAdd(hn::Set(Floats(), ramp.step), column.v, hn::Set(Floats(), ramp.start));
}

/// The factor at each column, and the w that undoes the 1/w of a ramp.
template <class Tag>
HWY_NOINLINE void find_factors(const RowPlan& given, int count, float* HWY_RESTRICT factors, float* HWY_RESTRICT ws) {
  const auto plan = given;
  const auto curve = plan.law->curve;
  const auto distance = plan.law->model.distance;
  Lanes column = hn::Iota(Floats(), 0);
  for (int first = 0; first < count; first += width, column = column + width) {
    const Lanes w = hn::Div(Lanes(1.0).v, at(plan.inverse_w, column).v);
    auto value = at(plan.position[2], column) * w;
    if (plan.input == RowPlan::Input::EyePosition)
      value = formula::distance(distance, at(plan.position[0], column) * w, at(plan.position[1], column) * w, value);
    if (plan.input != RowPlan::Input::Factor) value = formula::factor(Tag{}, curve, value);
    hn::StoreU(clamp(value).v, Floats(), factors + first);
    hn::StoreU(w.v, Floats(), ws + first);
  }
}

/// Takes one channel through the stages, in GL's order.
HWY_INLINE void paint_channel(const RowPlan& plan, std::size_t channel, const Row& row, int count) {
  const auto& material = *plan.material;
  const bool is_alpha = channel == 3, textures = plan.textures, replaces = material.texel_replaces;
  const bool sums = plan.sums && !is_alpha, fogs = plan.fogs && !is_alpha, blends = plan.blends,
             adds = material.blend_adds;
  const Lanes texel = material.texel[channel].mid(), fog = plan.law->color[channel];
  const Lanes secondary = sums ? material.secondary.value_or(ColorRange())[channel].mid() : 0;
  const auto ramp = plan.color[channel];
  const bool varies = plan.colors_vary;
  float* HWY_RESTRICT const plane = row.planes[channel];
  float* HWY_RESTRICT const alphas = row.alphas;
  const float* HWY_RESTRICT const factors = row.factors;
  const float* HWY_RESTRICT const ws = row.ws;
  // The last vector reaches past the row, where the next triangle may yet blend with what is there.
  const auto beyond = hn::LoadU(Floats(), plane + count);
  Lanes column = hn::Iota(Floats(), 0);
  for (int first = 0; first < count; first += width, column = column + width) {
    auto color = varies ? at(ramp, column) * hn::LoadU(Floats(), ws + first) : Lanes(hn::Set(Floats(), ramp.start));
    if (textures) color = formula::textured(color, texel, replaces);
    if (sums) color = formula::summed(color, secondary);
    color = clamp(color);
    if (fogs) color = formula::mix(Lanes(hn::LoadU(Floats(), factors + first)), color, fog);
    if (blends) {
      if (is_alpha) hn::StoreU(color.v, Floats(), alphas + first);
      const Lanes alpha = hn::LoadU(Floats(), alphas + first), below = hn::LoadU(Floats(), plane + first);
      color = clamp(adds ? formula::added(color, alpha, below) : formula::mix(alpha, color, below));
    }
    hn::StoreU(color.v, Floats(), plane + first);
  }
  hn::StoreU(beyond, Floats(), plane + count);
}

template <class... Tags>
void find_factors(const std::variant<Tags...>& equation, const RowPlan& plan, const Row& row, int count) {
  ((std::holds_alternative<Tags>(equation) ? find_factors<Tags>(plan, count, row.factors, row.ws) : void()), ...);
}

void paint_row(const RowPlan& plan, const Row& row, int count) {
  if (plan.fogs || plan.colors_vary) find_factors(plan.law->curve.equation, plan, row, count);
  // Alpha is first, as the others are blended by it.
  paint_channel(plan, 3, row, count);
  for (std::size_t channel = 0; channel < 3; ++channel) paint_channel(plan, channel, row, count);
}

void list_doubted_in_row(const Row& row, int count, const Codes& given, int first_column, std::vector<int>& doubted) {
  const auto codes = given;
  const auto planes = row.planes;
  std::array<std::int32_t, width> pixels{}, accepted{};
  for (int first = 0; first < count; first += width) {
    const auto* from = codes.rgba + 4 * static_cast<std::size_t>(first);
    const auto left = codes.readable - static_cast<std::size_t>(first);
    if (left < pixels.size()) from = static_cast<const std::uint8_t*>(std::memcpy(pixels.data(), from, 4 * left));
    auto samples = hn::LoadU(Integers(), reinterpret_cast<const std::int32_t*>(from));
    const auto wanted = hn::FirstN(Floats(), static_cast<std::size_t>(std::min(count - first, width)));
    auto near = wanted;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
      const Lanes sample = hn::ConvertTo(Floats(), hn::And(samples, hn::Set(Integers(), 0xFF)));
      const Lanes largest = hn::Set(Floats(), codes.largest[i]);
      const Lanes code = hn::Round((sample * largest * (1.0 / 255)).v), value = hn::LoadU(Floats(), planes[i] + first);
      near = hn::And(near, hn::Lt(abs(code - value * largest).v, hn::Set(Floats(), codes.reach[i])));
      samples = hn::ShiftRight<8>(samples);
    }
    if (hn::AllFalse(Floats(), hn::AndNot(near, wanted))) continue;
    hn::StoreU(hn::BitCast(Integers(), hn::VecFromMask(Floats(), near)), Integers(), accepted.data());
    for (int i = 0; i < std::min(count - first, width); ++i)
      if (!accepted[static_cast<std::size_t>(i)]) doubted.push_back(first_column + first + i);
  }
}

}  // namespace fogcheck::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fogcheck::lanes {

HWY_EXPORT(paint_row);
HWY_EXPORT(list_doubted_in_row);

void paint(const RowPlan& plan, const Row& row, int count) { HWY_DYNAMIC_DISPATCH(paint_row)(plan, row, count); }

void list_doubted(const Row& row, int count, const Codes& codes, int first, std::vector<int>& doubted) {
  HWY_DYNAMIC_DISPATCH(list_doubted_in_row)(row, count, codes, first, doubted);
}

}  // namespace fogcheck::lanes
#endif
