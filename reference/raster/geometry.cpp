#include "reference/raster/geometry.hpp"

namespace fogcheck {
namespace {

/// Current values and arrays are input, and not state that could pick another approximation.
bool same_state(const State& a, const State& b) {
  const auto same = [&](const ParamInfo& row) {
    return a.params[row.param] == b.params[row.param] || row.groups == gl::current_bit || row.is_client_state();
  };
  return std::ranges::all_of(all_params(), same) && a.modelview == b.modelview && a.projection == b.projection &&
         a.program == b.program;
}

/// Points, lines, polygons and images take different paths through a driver.
bool same_path(const Group& a, const Group& b) {
  if (a.raster && b.raster) return a.raster->has_given_distance() == b.raster->has_given_distance();
  return !a.raster && !b.raster && a.shape == b.shape;
}

int join_group(std::vector<Group>& groups, const Batch& batch) {
  Group own{batch.state, std::holds_alternative<Captured>(batch.shape) ? Shape::Face : Shape::Point, nullptr, {}};
  if (const auto* draw = std::get_if<Draw>(&batch.shape)) own.shape = draw->shape();
  if (const auto* image = std::get_if<RasterImage>(&batch.shape)) own.raster = image->raster;
  own.traits.captured = std::holds_alternative<Captured>(batch.shape);
  auto group =
      std::ranges::find_if(groups, [&](const Group& g) { return same_path(g, own) && same_state(g.state, own.state); });
  if (group == groups.end()) group = groups.insert(group, std::move(own));
  return static_cast<int>(group - groups.begin());
}

void note_traits(const Geometry& geometry, const Primitive& primitive, Group& group) {
  auto& traits = group.traits;
  if (traits.captured) return;
  const bool smooth = !group.state.params.on(Param::FlatShading);
  traits.clipped |= primitive.clipped;
  const auto& first = geometry.corners[primitive.corners.front()].vertex;
  for (const auto corner : primitive.corners) {
    const auto& vertex = geometry.corners[corner].vertex;
    traits.perspective |= vertex.w() != first.w();
    traits.eye_w_not_one |= vertex.centre[Vertex::eye + 3] != 1;
    traits.has_coords |= vertex.centre[Vertex::coord] != 0;
    for (auto i = Vertex::color; i < Vertex::coord && smooth; ++i)
      traits.colors_vary |= vertex.centre[i] != first.centre[i];
  }
}

}  // namespace

Geometry::Geometry(const Trace& trace, const RasterOptions& options)
    : viewport{trace.width, trace.height,
               std::ldexp(1.0, -std::clamp(options.subpixel_bits, 4, 24)) + options.displacement, options.exact} {
  // Samples lie anywhere in the pixel.
  if (options.antialiased) viewport.subpixel += viewport.blur = 0.5;
  for (std::uint32_t index = 0; index < trace.batches.size(); ++index) {
    const auto& batch = trace.batches[index];
    const auto first = primitives.size();
    const int group = std::holds_alternative<Clear>(batch.shape) ? no_group : join_group(groups, batch);
    group_of_batch.push_back(group);
    assemble_batch(*this, trace, index, options);
    for (auto i = first; i < primitives.size() && group != no_group; ++i)
      note_traits(*this, primitives[i], groups[static_cast<std::size_t>(group)]);
  }
  link_faces(*this, trace);
  // A line or a point is spread over its pixels, so they cannot be counted.
  if (options.antialiased) figures.clear();
}

Polygon Geometry::polygon(const Primitive& primitive) const {
  Polygon vertices;
  vertices.reserve(primitive.corners.size());
  for (const auto corner : primitive.corners) vertices.push_back(corners[corner].vertex);
  return vertices;
}

}  // namespace fogcheck
