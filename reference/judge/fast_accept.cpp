#include "reference/judge/fast_accept.hpp"

#include <bit>
#include <cstring>

namespace fogcheck {
namespace {

constexpr int block = 64;
using Lanes = std::array<double, block>;

/// A function that is linear along the row.
struct Ramp {
  double start = 0;
  double step = 0;
};

/// Attributes times 1/w, which are linear, and what to make of them.
struct RowPlan {
  Ramp inverse_w;
  std::array<Ramp, 3> position;  ///< Only the last, unless the distance is radial.
  std::array<Ramp, 4> color;
  Vec4 fog_color = {};
  FogCurve curve;
  bool radial = false;
  bool absolute = false;
  bool is_factor = false;
  bool has_alpha = true;
};

// Selections written so that the compiler makes vector instructions of them.
inline double at_least(double x, double bound) { return x > bound ? x : bound; }
inline double at_most(double x, double bound) { return x < bound ? x : bound; }

/// exp(-x) to 1e-8 for x >= 0, as a polynomial for exp(-x/64) squared six times.
inline double decay(double x) {
  const double y = at_most(at_least(x, 0), 20) * (-1.0 / 64);
  double e = 1 + y * (1 + y * (1.0 / 2 + y * (1.0 / 6 + y * (1.0 / 24 + y * (1.0 / 120 + y * (1.0 / 720))))));
  for (int i = 0; i < 6; ++i) e *= e;
  return e;
}

#if defined(__x86_64__) && defined(__GLIBC__)
[[gnu::target_clones("avx2", "default")]]
#endif
void accept_block(const RowPlan& plan, int first, int count, const std::uint8_t* pixels, std::uint8_t* accepted) {
  Lanes w, value, worst;
  const auto at = [&](const Ramp& ramp, int i) { return ramp.start + ramp.step * (first + i); };
  for (int i = 0; i < count; ++i) {
    w[i] = 1 / at(plan.inverse_w, i);
    value[i] = at(plan.position[2], i) * w[i];
    worst[i] = 0;
  }
  if (plan.radial) {
    for (int i = 0; i < count; ++i) {
      const double x = at(plan.position[0], i) * w[i], y = at(plan.position[1], i) * w[i];
      value[i] = std::sqrt(x * x + y * y + value[i] * value[i]);
    }
  } else if (plan.absolute) {
    for (int i = 0; i < count; ++i) value[i] = std::abs(value[i]);
  }
  const auto curve = plan.curve;
  if (plan.is_factor || curve.mode == gl::linear) {
    const double scale = plan.is_factor ? 1 : -1 / (curve.end - curve.start), zero = plan.is_factor ? 0 : curve.end;
    for (int i = 0; i < count; ++i) value[i] = at_most(at_least((value[i] - zero) * scale, 0), 1);
  } else if (curve.mode == gl::exp) {
    for (int i = 0; i < count; ++i) value[i] = decay(curve.density * value[i]);
  } else {
    for (int i = 0; i < count; ++i) value[i] = decay(curve.density * value[i] * curve.density * value[i]);
  }
  std::array<std::uint32_t, block> packed;
  std::memcpy(packed.data(), pixels, 4 * static_cast<std::size_t>(count));
  for (std::size_t channel = 0; channel < (plan.has_alpha ? 4 : 3); ++channel) {
    const auto color = plan.color[channel];
    const double fog = plan.fog_color[channel], unfogged = channel == 3 ? 1 : 0;
    const auto shift = 8 * (std::endian::native == std::endian::little ? channel : 3 - channel);
    for (int i = 0; i < count; ++i) {
      const double exact = fog + at_least(value[i], unfogged) * (at(color, i) * w[i] - fog);
      worst[i] = at_least(worst[i], std::abs(exact * 255 - static_cast<int>(packed[i] >> shift & 0xFF)));
    }
  }
  for (int i = 0; i < count; ++i) accepted[i] = worst[i] < 0.9999;
}

}  // namespace

bool fast_accept(Canvas& canvas, const Run& run, const Choice& choice, const Image& image,
                 std::vector<std::uint8_t>& accepted) {
  const auto& bits = image.bits;
  if (image.sample != Image::Sample::U8 || bits[0] != 8 || bits[1] != 8 || bits[2] != 8 || bits[3] % 8 != 0)
    return false;
  if (canvas.layer(run.layer).below >= 0 || canvas.group_of(run.layer) < 0) return false;
  const auto [surface, shading] = canvas.prepare(run.layer, choice);
  const auto* facet = surface.only_facet();
  if (!facet || !shading.plain) return false;
  const auto is_unit = [](Interval range) { return range.lo >= -op_error && range.hi <= 1 + op_error; };
  for (const auto& vertex : facet->vertices) {
    if (vertex.centre[Vertex::eye + 3] != 1) return false;
    for (std::size_t i = 0; i < 4; ++i)
      if (!is_unit(vertex.centre[Vertex::color + i]) || std::isinf(vertex.radius[Vertex::color + i])) return false;
  }
  if (shading.fogged && !std::ranges::all_of(shading.fog_color, is_unit)) return false;

  const auto ramp = [&](std::size_t attribute) {
    Ramp sum;
    for (std::size_t i = 0; i < 3; ++i) {
      const double value = facet->vertices[i].centre[attribute];
      sum.start += value * facet->weights[i].at(run.x.begin + 0.5, run.y + 0.5);
      sum.step += value * facet->weights[i].a;
    }
    return sum;
  };
  RowPlan plan;
  plan.inverse_w = ramp(Vertex::eye + 3);
  plan.curve = shading.curve;
  plan.has_alpha = bits[3] > 0;
  plan.is_factor = shading.per_vertex_factor || !shading.fogged;
  for (std::size_t i = 0; i < 4; ++i) {
    plan.color[i] = ramp(Vertex::color + i);
    plan.fog_color[i] = shading.fogged ? shading.fog_color[i].lo : 0;
  }
  if (!shading.fogged) {
    plan.position[2] = plan.inverse_w;
  } else if (surface.measures_per_fragment()) {
    plan.radial = surface.model().distance == Distance::Radial;
    plan.absolute = surface.model().distance == Distance::Plane;
    for (std::size_t i = 0; i < 3; ++i) plan.position[i] = ramp(Vertex::eye + i);
  } else {
    plan.position[2] = ramp(shading.per_vertex_factor ? Facet::factor : Vertex::coord);
  }
  const int length = run.x.end - run.x.begin;
  accepted.resize(static_cast<std::size_t>(length));
  for (int first = 0; first < length; first += block)
    accept_block(plan, first, std::min(block, length - first), &image.bytes[image.offset(run.x.begin + first, run.y)],
                 accepted.data() + first);
  return true;
}

}  // namespace fogcheck
