// Window depth is linear on the screen, and so is the bound on its error: each vertex's error counts by its weight.
#include "reference/raster/geometry.hpp"

namespace fogcheck {
namespace {

/// Device depth, in -1..1.
struct DeviceDepth {
  Linear value;
  Linear error;
};

DeviceDepth constant(Interval range) { return {{0, 0, range.mid()}, {0, 0, range.width() / 2}}; }

/// Where the vertices give no slope, it may be that of any of them.
DeviceDepth over_vertices(const Polygon& vertices) {
  auto range = Interval::empty();
  for (const auto& vertex : vertices) range = hull(range, vertex.range(2) / vertex.range(3));
  return constant(clamp(range, {-1, 1}));
}

/// |z| is at most w wherever it is drawn, so an error in w counts no more than one in z.
double error_of(const Vertex& vertex) { return vertex.radius[2] + vertex.radius[3]; }

DeviceDepth weighted(const Weights& weights, const std::array<const Vertex*, 3>& vertices) {
  DeviceDepth depth;
  for (std::size_t i = 0; i < 3; ++i) {
    depth.value = depth.value + weights[i] * vertices[i]->centre[2];
    depth.error = depth.error + weights[i] * error_of(*vertices[i]);
  }
  return depth;
}

DeviceDepth of_line(const Polygon& unclipped, const Viewport& viewport) {
  const auto ends = clip(unclipped, Planes::All, 1);
  if (ends.size() != 2) return over_vertices(unclipped);
  const auto weights = line_weights(viewport, ends[0], ends[1]);
  return weights ? weighted(*weights, {ends.data(), &ends[1], &ends[1]}) : over_vertices(ends);
}

/// The plane of its largest triangle, and as much around that as the other vertices are off it.
DeviceDepth of_face(const Polygon& v, const Viewport& viewport) {
  std::optional<DeviceDepth> best;
  double gentlest = infinity;
  for_each_triple(v.size(), [&](std::size_t a, std::size_t b, std::size_t c) {
    const auto weights = triangle_weights(viewport, v[a], v[b], v[c]);
    if (!weights) return;
    double steepness = 0;
    for (const auto& weight : *weights) steepness += weight.swing({1, 1});
    if (steepness < gentlest) best = weighted(*weights, {&v[a], &v[b], &v[c]});
    gentlest = std::min(gentlest, steepness);
  });
  if (!best) return over_vertices(v);
  if (v.size() == 3) return *best;

  // In clip space, z's distance from the plane mixes as any attribute does. It is divided by a w no less than this.
  double least_w = infinity, farthest = 0, relative = 0;
  for (const auto& vertex : clip(v, Planes::All, 1)) least_w = std::min(least_w, vertex.w());
  for (const auto& vertex : v) {
    const auto& c = vertex.centre;
    const auto& plane = best->value;
    const double on_plane =
        plane.a * (c[0] + c[3]) * viewport.width / 2 + plane.b * (c[1] + c[3]) * viewport.height / 2 + plane.c * c[3];
    const double off = std::abs(c[2] - on_plane) + error_of(vertex);
    farthest = std::max(farthest, off);
    relative = std::max(relative, vertex.w() > 0 ? off / vertex.w() : infinity);
  }
  return {best->value, {0, 0, std::min(relative, farthest / least_w)}};
}

}  // namespace

DepthBounds depth_bounds(const Primitive& primitive, const Polygon& precise, const State& state,
                         const Viewport& viewport, int depth_bits) {
  const auto device = primitive.shape == Shape::Face   ? of_face(precise, viewport)
                      : primitive.shape == Shape::Line ? of_line(precise, viewport)
                                                       : over_vertices(precise);
  const auto& range = state.params[Param::DepthRange];
  const double scale = (range[1] - range[0]) / 2;
  const auto value = device.value * scale + Linear{0, 0, range[0] + scale};
  if (viewport.exact) return {value, value};

  // A sample that strays past an edge has a negative weight, whose error counts all the same.
  auto error = device.error;
  error.c += device.value.swing(primitive.stray) + 2 * device.error.swing(primitive.stray) +
             interpolation_operations * single_precision_error;
  error = error * std::abs(scale);
  error.c += 2 * single_precision_error + std::ldexp(1.0, -depth_bits);
  DepthBounds bounds{value + error * -1, value + error};
  // The offset is 100,000 of a step that each driver chooses for itself: at most 8 of the depth buffer's.
  if (primitive.shape == Shape::Face && state.params.on(Param::PolygonOffset))
    bounds.high.c += 4 * std::max(std::abs(value.a), std::abs(value.b)) + 100000 * std::ldexp(8.0, -depth_bits);
  return bounds;
}

}  // namespace fogcheck
