#include "reference/raster/vertex.hpp"

namespace fogcheck {
namespace {

/// Positive inside the plane w + side * axis = 0.
double plane_distance(const Vertex& vertex, std::size_t axis, int side, int leeway) {
  const double error = vertex.radius[axis] + vertex.radius[3];
  return vertex.w() + side * vertex.centre[axis] + leeway * error;
}

Vertex mix(const Vertex& a, const Vertex& b, double t) {
  Vertex result{.lies_on = a.lies_on & b.lies_on};
  for (std::size_t i = 0; i < Vertex::size; ++i) {
    result.centre[i] = a.centre[i] + t * (b.centre[i] - a.centre[i]);
    result.radius[i] = std::isinf(a.radius[i] + b.radius[i]) ? infinity : a.radius[i] + t * (b.radius[i] - a.radius[i]);
  }
  return result;
}

void cut(Polygon& polygon, std::size_t axis, int side, int leeway) {
  const auto distance = [&](const Vertex& vertex) { return plane_distance(vertex, axis, side, leeway); };
  if (std::ranges::all_of(polygon, [&](const Vertex& vertex) { return distance(vertex) >= 0; })) return;
  const bool line = polygon.size() == 2;
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const auto& here = polygon[i];
    const auto& next = polygon[(i + 1) % polygon.size()];
    const double from = distance(here), to = distance(next);
    if (from >= 0) kept.push_back(here);
    if ((from >= 0) == (to >= 0) || (line && i == 1)) continue;
    auto& made = kept.emplace_back(mix(here, next, from / (from - to)));
    if (axis == 2) made.lies_on |= side > 0 ? Vertex::on_near_plane : Vertex::on_far_plane;
  }
  polygon = std::move(kept);
}

}  // namespace

Tristate is_inside(const Vertex& vertex) {
  auto inside = Tristate::Yes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const int side : {1, -1}) {
      if (plane_distance(vertex, axis, side, 1) < 0) return Tristate::No;
      if (plane_distance(vertex, axis, side, -1) < 0) inside = Tristate::Maybe;
    }
  }
  return inside;
}

Polygon clip(Polygon polygon, Planes planes, int leeway) {
  for (const int side : {1, -1}) cut(polygon, 2, side, leeway);
  for (std::size_t axis = 0; axis < 2 && planes == Planes::All; ++axis)
    for (const int side : {1, -1}) cut(polygon, axis, side, 0);
  // Only a vertex at the eye itself is left with no w, and it has no place on the screen.
  std::erase_if(polygon, [](const Vertex& vertex) { return !(vertex.w() > 0); });
  return polygon;
}

void add_clipping_error(Polygon& vertices, double precision) {
  for (std::size_t i = 0; i < Vertex::size; ++i) {
    auto values = Interval::empty();
    for (const auto& vertex : vertices) values = hull(values, vertex.centre[i]);
    for (auto& vertex : vertices) vertex.radius[i] += 2 * precision * values.width();
  }
}

}  // namespace fogcheck
