// The vertex stage and clipping, with a bound on the driver's error in every number.
#pragma once

#include <vector>

#include "reference/fog/model.hpp"

namespace fogcheck {

enum class Tristate : std::uint8_t { No, Maybe, Yes };

/// Attributes as centre and radius, a form that stays valid when vertices are mixed.
struct Vertex {
  static constexpr std::size_t clip = 0, eye = 4, color = 8, coord = 12, size = 13;

  std::array<double, size> centre = {};
  std::array<double, size> radius = {};

  [[nodiscard]] Interval range(std::size_t attribute) const {
    return Interval::around(centre[attribute], radius[attribute]);
  }
  [[nodiscard]] ColorRange eye_range() const { return {range(eye), range(eye + 1), range(eye + 2), range(eye + 3)}; }
  [[nodiscard]] double w() const { return centre[clip + 3]; }
  [[nodiscard]] bool has_position() const;
  void set(std::size_t attribute, Interval value);
};

using Polygon = std::vector<Vertex>;

template <class Visit>
void for_each_triple(const Polygon& v, const Visit& visit) {
  for (std::size_t i = 0; i < v.size(); ++i)
    for (auto j = i + 1; j < v.size(); ++j)
      for (auto k = j + 1; k < v.size(); ++k) visit(v[i], v[j], v[k]);
}

/// `precision` is the relative error of each operation of the transforms.
Vertex process_vertex(const State& state, const Mistakes& mistakes, Target target, const ChannelBits& bits,
                      const Vec4& position, const Color& color, double fog_coord, double precision = op_error);
Vertex raster_vertex(const Raster& raster, const Mistakes& mistakes, Target target, const ChannelBits& bits);

/// What the colour sum would add, if anything.
std::optional<ColorRange> secondary_color(const State& state, Target target, const ChannelBits& bits);

/// What the show_params programs write.
ColorRange shown_params(const ParamValues& params);

/// The scales by which the show_ programs bring fog's numbers into 0..1.
inline constexpr double shown_distance_scale = 1.0 / 64;

Interval eye_distance(const ColorRange& eye, Distance kind, bool undivided);

/// Whether a point lies in the view volume.
Tristate is_inside(const Vertex& vertex);

enum class Planes : std::uint8_t { Depth, All };

/// Clips a polygon, or a line of two vertices. `leeway` moves the near and far planes out (1) or in (-1) by as much
/// as a driver's error could.
Polygon clip(Polygon polygon, Planes planes, int leeway);

}  // namespace fogcheck
