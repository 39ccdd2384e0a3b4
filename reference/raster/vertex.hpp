// The vertex stage and clipping, with a bound on the driver's error in every number.
#pragma once

#include <utility>
#include <vector>

#include "cases/scene/model_name.hpp"
#include "reference/math/tristate.hpp"
#include "reference/state/trace.hpp"

namespace fogcheck {

/// The error of one operation where GL's own 1e-5 would pass anything: single precision, with four times its rounding
/// error to spare.
inline constexpr double single_precision_error = 0x1p-22;

/// Dividing by w, weighting, two sums, and the same again for the denominator (GL 2.1 equation 3.8).
inline constexpr int interpolation_operations = 8;

/// Attributes as centre and radius, a form that stays valid when vertices are mixed.
struct Vertex {
  static constexpr std::size_t clip = 0, eye = 4, color = 8, coord = 12, size = 13;
  static constexpr std::uint32_t on_near_plane = 1U << 30, on_far_plane = 1U << 31;

  std::array<double, size> centre = {};
  std::array<double, size> radius = {};
  /// Bit i is set if it lies on edge i of its polygon. Clipping keeps these, and adds the two above.
  std::uint32_t lies_on = 0;

  [[nodiscard]] Interval range(std::size_t attribute) const {
    return Interval::around(centre[attribute], radius[attribute]);
  }
  [[nodiscard]] ColorRange eye_range() const { return {range(eye), range(eye + 1), range(eye + 2), range(eye + 3)}; }
  [[nodiscard]] double w() const { return centre[clip + 3]; }
  [[nodiscard]] bool has_position() const;
  void set(std::size_t attribute, Interval value);
};

using Polygon = std::vector<Vertex>;

/// A processed vertex, and what it was made from.
struct Corner {
  Vertex vertex;
  Vec4 object = {};
  Color unclamped_color = {};
};

/// Calls `visit` with each three of the indices below `count`.
template <class Visit>
void for_each_triple(std::size_t count, const Visit& visit) {
  for (std::size_t i = 0; i < count; ++i)
    for (auto j = i + 1; j < count; ++j)
      for (auto k = j + 1; k < count; ++k) visit(i, j, k);
}

/// What vertex colours may be cut to. No bits stands for no cutting.
struct ColorFormat {
  Target target = Target::Rgba;
  ChannelBits bits = {};
};

/// `precision` is the relative error of each operation of the transforms.
Corner process_vertex(const State& state, const ColorFormat& format, const Vec4& position, const Color& color,
                      double fog_coord, double precision = op_error);
Corner raster_vertex(const Raster& raster, const ColorFormat& format, double precision = op_error);

/// What the colour sum would add, if anything.
std::optional<ColorRange> secondary_color(const State& state, const ColorFormat& format);

/// What the show_params programs write.
ColorRange shown_params(const ParamValues& params);

/// The scale by which the show_ programs bring a distance into 0..1.
inline constexpr double shown_distance_scale = 1.0 / 64;

Interval eye_distance(const ColorRange& eye, Distance kind, bool undivided);

/// Whether a point lies in the view volume.
Tristate is_inside(const Vertex& vertex);

enum class Planes : std::uint8_t { Depth, All };

/// Clips a polygon, or a line of two vertices. `leeway` moves the near and far planes out (1) or in (-1) by as much
/// as a driver's error could.
Polygon clip(Polygon polygon, Planes planes, int leeway);

/// A clipped vertex is a + t * (b - a), whose error goes with the size of a and b, however small the result.
void add_clipping_error(Polygon& vertices, double precision);

}  // namespace fogcheck
