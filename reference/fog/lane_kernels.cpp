#include "reference/fog/lane_kernels.hpp"

#include <cstring>

#include "reference/math/fog_math.hpp"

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
HWY_INLINE Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.v, b.v); }
HWY_INLINE Lanes abs(Lanes a) { return hn::Abs(a.v); }
HWY_INLINE Lanes square(Lanes a) { return a * a; }
HWY_INLINE Lanes sqrt(Lanes a) { return hn::Sqrt(a.v); }
HWY_INLINE Lanes clamp(Lanes a, Lanes low = 0.0, Lanes high = 1.0) { return hn::Min(hn::Max(a.v, low.v), high.v); }
HWY_INLINE Lanes rounded(Lanes a, int /*operations*/) { return a; }
HWY_INLINE Lanes difference(double end, Lanes distance) { return Lanes(end) - distance; }
HWY_INLINE Lanes over_span(Lanes a, double start, double end) { return a * (1 / (end - start)); }
HWY_INLINE Lanes sum(Lanes a, Lanes b) { return a + b; }
HWY_INLINE Lanes min(Lanes a, Lanes b) { return hn::Min(a.v, b.v); }
HWY_INLINE Lanes max(Lanes a, Lanes b) { return hn::Max(a.v, b.v); }
HWY_INLINE Lanes root(Lanes a) { return sqrt(max(a, 0.0)); }
HWY_INLINE Lanes if_less(Lanes a, Lanes b, Lanes yes, Lanes no) {
  return hn::IfThenElse(hn::Lt(a.v, b.v), yes.v, no.v);
}
/// Past these, floats end or are slow.
HWY_INLINE Lanes exp(Lanes a) { return hn::Exp(Floats(), clamp(a, -60.0, 88.0).v); }
HWY_INLINE Lanes logarithm(Lanes a) { return hn::Log(Floats(), max(a, 1e-37).v); }
HWY_INLINE Lanes power(Lanes base, Lanes exponent) { return if_less(0.0, base, exp(exponent * logarithm(base)), 0.0); }
HWY_INLINE Lanes load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(Lanes a, float* to) { hn::StoreU(a.v, Floats(), to); }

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
    auto value = plan.input != RowPlan::Input::EyePosition
                     ? at(plan.given, column) * w
                     : formula::distance(distance, at(plan.position[0], column) * w, at(plan.position[1], column) * w,
                                         at(plan.position[2], column) * w);
    if (plan.input != RowPlan::Input::Factor) value = formula::factor(Tag{}, curve, value);
    hn::StoreU(clamp(value).v, Floats(), factors + first);
    hn::StoreU(w.v, Floats(), ws + first);
  }
}

/// Replaces the distance in `row.factors` by the formula's value. It goes by blocks that stay in the cache.
HWY_NOINLINE void evaluate(const Formula& formula, const Law& law, const Row& row, int count) {
  using Input = Formula::Input;
  constexpr int block = 128;
  HWY_ALIGN float results[Formula::most_operations][block];
  for (int start = 0; start < count; start += block) {
    const int size = std::min(block, count - start);
    auto* result = results;
    for (const auto& one : formula.operations) {
      float* const to = *result++;
      const float *const first = results[one.first], *const second = results[one.second];
      if (one.op > Formula::Op::Read) {
        formula::with_operation(one.op, [&]<Formula::Op op>() HWY_ATTR {
          for (int i = 0; i < size; i += width) store(formula::operate<op>(load(first + i), load(second + i)), to + i);
        });
      } else if (one.op == Formula::Op::Number || one.input > Input::Distance) {
        const Lanes number = one.op == Formula::Op::Number ? one.number : parameter(law.curve, one.input);
        for (int i = 0; i < size; i += width) store(number, to + i);
      } else if (one.input == Input::Distance || one.input <= Input::Z) {
        const float* from =
            start + (one.input == Input::Distance ? row.factors : row.eye[static_cast<std::size_t>(one.input)]);
        for (int i = 0; i < size; i += width) store(load(from + i), to + i);
      } else {
        const auto weights = law.look->weights(one.input);
        for (int i = 0, at = start; i < size; i += width, at += width)
          store(load(row.eye[0] + at) * weights[0] + load(row.eye[1] + at) * weights[1] +
                    load(row.eye[2] + at) * weights[2] + weights[3],
                to + i);
      }
    }
    for (int i = 0; i < size; i += width) store(load(result[-1] + i), row.factors + start + i);
  }
}

template <class Tag>
HWY_NOINLINE void apply_curve(const FogCurve& given, float* values, int count) {
  const auto curve = given;
  for (int i = 0; i < count; i += width) store(formula::factor(Tag{}, curve, load(values + i)), values + i);
}

template <class... Tags>
void apply_curve(const std::variant<Tags...>& equation, const FogCurve& curve, float* values, int count) {
  ((std::holds_alternative<Tags>(equation) ? apply_curve<Tags>(curve, values, count) : void()), ...);
}

/// From the row's eye positions and, unless it `measures`, the distances that stand in the factors' place.
void factors_from_sites(const Law& law, bool measures, const Row& row, int count) {
  if (measures && law.has_own_distance()) {
    evaluate(*law.look->distance, law, row, count);
  } else if (measures) {
    for (int i = 0; i < count; i += width)
      store(formula::distance(law.model.distance, load(row.eye[0] + i), load(row.eye[1] + i), load(row.eye[2] + i)),
            row.factors + i);
  }
  if (law.look && law.look->factor)
    evaluate(*law.look->factor, law, row, count);
  else
    apply_curve(law.curve.equation, law.curve, row.factors, count);
  // What is not a number stays so, and is doubted.
  for (int i = 0; i < count; i += width) {
    const auto factor = load(row.factors + i);
    store(if_less(factor, 0.0, 0.0, if_less(1.0, factor, 1.0, factor)), row.factors + i);
  }
}

void find_sites(const RowPlan& given, const Row& row, int count) {
  const auto plan = given;
  Lanes column = hn::Iota(Floats(), 0);
  for (int first = 0; first < count; first += width, column = column + width) {
    const Lanes w = Lanes(1.0) / at(plan.inverse_w, column);
    store(w, row.ws + first);
    store(at(plan.given, column) * w, row.factors + first);
    for (std::size_t i = 0; i < 3; ++i) store(at(plan.position[i], column) * w, row.eye[i] + first);
  }
}

/// The colour and the fog are as light, and the result as it is stored.
HWY_INLINE Lanes fogged(Light light, Lanes factor, Lanes color, Lanes fog) {
  const auto mixed = formula::mix(factor, color, fog);
  return light == Light::Stored ? mixed : if_less(factor, 2.0, formula::encoded(light, mixed), factor);
}

/// Takes one channel through the stages, in GL's order.
HWY_INLINE void paint_channel(const RowPlan& plan, std::size_t channel, const Row& row, int count) {
  const auto& material = *plan.material;
  const bool is_alpha = channel == 3, textures = plan.textures, replaces = material.texel_replaces;
  const bool sums = plan.sums && !is_alpha, fogs = plan.fogs && !is_alpha, blends = plan.blends,
             adds = material.blend_adds;
  const auto light = plan.law->light;
  const Lanes texel = material.texel[channel].mid(), fog = decode(light, plan.law->color[channel]);
  const Lanes secondary = sums ? material.secondary.value_or(ColorRange())[channel].mid() : 0;
  const auto ramp = plan.color[channel];
  const bool varies = plan.colors_vary;
  float* HWY_RESTRICT const plane = row.planes[channel];
  float* HWY_RESTRICT const alphas = row.alphas;
  const float* HWY_RESTRICT const factors = row.factors;
  const float* HWY_RESTRICT const ws = row.ws;
  // The last vector reaches past the row, where the next triangle may yet blend with what is there.
  const auto beyond = hn::LoadU(Floats(), plane + count);
  Lanes as_light = 0.0;
  Lanes column = hn::Iota(Floats(), 0);
  for (int first = 0; first < count; first += width, column = column + width) {
    auto color = varies ? at(ramp, column) * hn::LoadU(Floats(), ws + first) : Lanes(hn::Set(Floats(), ramp.start));
    if (textures) color = formula::textured(color, texel, replaces);
    if (sums) color = formula::summed(color, secondary);
    color = clamp(color);
    if (fogs && (varies || first == 0)) as_light = light == Light::Stored ? color : formula::decoded(light, color);
    if (fogs) color = fogged(light, load(factors + first), as_light, fog);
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
  if (plan.law->look && plan.input != RowPlan::Input::Factor) {
    find_sites(plan, row, count);
    factors_from_sites(*plan.law, plan.input == RowPlan::Input::EyePosition, row, count);
  } else if (plan.fogs || plan.colors_vary) {
    find_factors(plan.law->curve.equation, plan, row, count);
  }
  // Alpha is first, as the others are blended by it.
  paint_channel(plan, 3, row, count);
  for (std::size_t channel = 0; channel < 3; ++channel) paint_channel(plan, channel, row, count);
}

/// The light that each 8-bit code stands for.
const float* code_table(Light light) {
  static const auto tables = [] {
    std::array<std::array<float, 256>, 3> all{};
    for (std::size_t kind = 0; kind < all.size(); ++kind)
      for (std::size_t code = 0; code < 256; ++code)
        all[kind][code] = static_cast<float>(decode(static_cast<Light>(kind), static_cast<double>(code) / 255));
    return all;
  }();
  return tables[static_cast<std::size_t>(light)].data();
}

void paint_captured_row(const CapturedRow& given, const Row& row, int count) {
  const auto plan = given;
  const auto size = static_cast<std::size_t>(count);
  // A copy, as the last vector reads past the row.
  std::memcpy(row.alphas, plan.control, 4 * size);
  Lanes column = hn::Iota(Floats(), 0);
  for (int first = 0; first < count; first += width, column = column + width) {
    const auto value = load(row.ws + first);
    const auto scale = Lanes(1.0) / (at(plan.eye[3], column) + value * plan.eye_by_value[3]);
    for (std::size_t i = 0; i < 3; ++i)
      store((at(plan.eye[i], column) + value * plan.eye_by_value[i]) * scale, row.eye[i] + first);
  }
  factors_from_sites(*plan.law, true, row, count);
  for (std::size_t channel = 0; channel < 4; ++channel) {
    const auto light = channel < 3 ? plan.law->light : Light::Stored;
    const Lanes fog = decode(light, plan.law->color[channel]);
    const auto* table = code_table(light);
    for (int first = 0; first < count; first += width) {
      const auto samples =
          hn::ShiftRightSame(hn::BitCast(Integers(), load(row.alphas + first).v), static_cast<int>(8 * channel));
      const auto codes = hn::And(samples, hn::Set(Integers(), 0xFF));
      const auto color = light == Light::Stored ? Lanes(hn::ConvertTo(Floats(), codes)) * (1.0 / 255)
                                                : Lanes(hn::GatherIndex(Floats(), table, codes));
      store(channel < 3 ? fogged(light, load(row.factors + first), color, fog) : color, row.planes[channel] + first);
    }
  }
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
HWY_EXPORT(paint_captured_row);

void paint(const RowPlan& plan, const Row& row, int count) { HWY_DYNAMIC_DISPATCH(paint_row)(plan, row, count); }

void paint(const CapturedRow& plan, const Row& row, int count) {
  HWY_DYNAMIC_DISPATCH(paint_captured_row)(plan, row, count);
}

void list_doubted(const Row& row, int count, const Codes& codes, int first, std::vector<int>& doubted) {
  HWY_DYNAMIC_DISPATCH(list_doubted_in_row)(row, count, codes, first, doubted);
}

}  // namespace fogcheck::lanes
#endif
