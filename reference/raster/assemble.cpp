// From a batch to primitives, each with the pixels that it may cover and those that it must.
#include <fmt/format.h>

#include "cases/scene/input_error.hpp"
#include "cases/scene/limits.hpp"
#include "reference/raster/cover.hpp"

namespace fogcheck {
namespace {

class Assembler {
 public:
  Assembler(Geometry& geometry, const Batch& batch, std::uint32_t index, const RasterOptions& options)
      : geometry_(geometry),
        viewport_(geometry.viewport),
        state_(batch.state),
        index_(index),
        options_(options),
        tests_depth_(batch.state.params.on(Param::DepthTest)) {}

  void operator()(const Clear& /*clear*/) {
    Primitive whole;
    cover_box(whole, {}, viewport_.width, viewport_.height, Tristate::Yes);
    add(std::move(whole), Tristate::Yes);
  }

  void operator()(const Captured& /*frame*/) { (*this)(Clear{}); }

  void operator()(const RasterImage& image) {
    auto corner = raster_vertex(*image.raster, options_.vertex_format());
    if (image.rect.kind == PixelRect::Kind::DrawPixels) {
      State unlit;
      unlit.params[Param::ClampVertex] = state_.params[Param::ClampFragment];
      const auto pixel = process_vertex(unlit, options_.vertex_format(), {}, image.rect.color, 0);
      for (auto i = Vertex::color; i < Vertex::coord; ++i) corner.vertex.set(i, pixel.vertex.range(i));
      corner.unclamped_color = pixel.unclamped_color;
    }
    auto primitive = of_corners({keep(corner)}, op_error);
    if (!primitive.undefined && corner.vertex.w() > 0) {
      cover_image(primitive, corner.vertex, image, viewport_);
      const auto precise = raster_vertex(*image.raster, options_.vertex_format(), single_precision_error).vertex;
      primitive.depth = depth_bounds(primitive, {precise}, image.raster->state, viewport_, options_.depth_bits);
    }
    add(std::move(primitive), Tristate::Yes);
  }

  void operator()(const Draw& draw) {
    draw_ = &draw;
    usual_.assign(draw.positions.size(), unprocessed);
    precise_ = usual_;
    for (const auto& part : assemble(draw.primitive, draw.positions.size())) {
      if (part.size() < 3)
        add_point_or_line(part, part.back(), Tristate::Yes, no_primitive);
      else
        add_polygon(part);
    }
  }

 private:
  using Part = std::vector<std::size_t>;
  static constexpr auto unprocessed = ~std::uint32_t{};

  std::uint32_t keep(const Corner& corner) {
    geometry_.corners.push_back(corner);
    return static_cast<std::uint32_t>(geometry_.corners.size() - 1);
  }

  std::uint32_t corner(std::size_t vertex, double precision) {
    auto& known = (precision == op_error ? usual_ : precise_)[vertex];
    if (known == unprocessed)
      known = keep(process_vertex(state_, options_.vertex_format(), draw_->positions[vertex], draw_->color(vertex),
                                  draw_->fog_coords[draw_->coords_per_vertex ? vertex : 0], precision));
    return known;
  }

  [[nodiscard]] Primitive of_corners(std::vector<std::uint32_t> corners, double precision) const {
    Primitive primitive;
    primitive.shape = corners.size() == 1 ? Shape::Point : corners.size() == 2 ? Shape::Line : Shape::Face;
    primitive.provoking = corners.back();
    primitive.precision = precision;
    for (const auto corner : corners) {
      const auto& v = geometry_.corners[corner].vertex;
      primitive.undefined |= !v.has_position();
      primitive.clipped |=
          corners.size() > 1 && std::max({std::abs(v.centre[0]), std::abs(v.centre[1]), std::abs(v.centre[2])}) > v.w();
    }
    primitive.corners = std::move(corners);
    return primitive;
  }

  Primitive start(const Part& part, double precision) {
    std::vector<std::uint32_t> corners;
    corners.reserve(part.size());
    for (const auto vertex : part) corners.push_back(corner(vertex, precision));
    return of_corners(std::move(corners), precision);
  }

  [[nodiscard]] Polygon with_errors(const Primitive& primitive) const {
    auto vertices = geometry_.polygon(primitive);
    if (primitive.clipped) add_clipping_error(vertices, primitive.precision);
    return vertices;
  }

  void set_depth(Primitive& primitive, const Part& part) {
    if (!tests_depth_ || primitive.undefined) return;
    primitive.depth = depth_bounds(primitive, with_errors(start(part, single_precision_error)), state_, viewport_,
                                   options_.depth_bits);
  }

  void add(Primitive primitive, Tristate drawn) {
    if (geometry_.primitives.size() == limits::primitives_per_case)
      throw InputError(fmt::format("it makes more points, lines and faces than the limit of {}. A polygon that is not "
                                   "flat and convex counts as every triangle of its vertices.",
                                   limits::primitives_per_case),
                       "geometry");
    primitive.batch = index_;
    if (options_.only_reach && geometry_.group_of_batch[index_] != no_group) {
      drawn = Tristate::Maybe;
      primitive.rim.clear();
      primitive.fold = no_primitive;
    }
    if (drawn == Tristate::Maybe) primitive.certain = {};
    if (primitive.undefined) cover_box(primitive, {}, viewport_.width, viewport_.height, Tristate::Maybe);
    if (viewport_.exact) primitive.certain = primitive.possible;
    geometry_.primitives.push_back(std::move(primitive));
  }

  [[nodiscard]] PrimitiveId next_id() const { return static_cast<PrimitiveId>(geometry_.primitives.size()); }

  void add_point_or_line(const Part& part, std::size_t provoking, Tristate drawn, PrimitiveId outline) {
    auto primitive = start(part, op_error);
    primitive.provoking = corner(provoking, op_error);
    primitive.outline = outline;
    if (options_.only_reach) drawn = Tristate::Maybe;
    const auto& params = state_.params;
    if (!primitive.undefined && part.size() == 1) {
      const auto dot = cover_point(primitive, with_errors(primitive).front(), params.choice(Param::PointSize),
                                   options_.point_stray, viewport_);
      primitive.counted = dot && drawn == Tristate::Yes;
      if (primitive.counted) geometry_.figures.emplace_back(Dot{next_id(), dot->centre, dot->size});
    } else if (!primitive.undefined) {
      auto segment = cover_line(primitive, with_errors(primitive), params.choice(Param::LineWidth), viewport_);
      primitive.counted = segment && drawn == Tristate::Yes;
      if (primitive.counted) add_segment(*segment, part, outline);
    }
    set_depth(primitive, part);
    add(std::move(primitive), drawn);
  }

  void add_segment(Segment segment, const Part& part, PrimitiveId outline) {
    segment.primitive = next_id();
    const bool follows = outline == no_primitive && last_end_ == draw_->positions[part.front()];
    last_end_ = draw_->positions[part.back()];
    auto* stroke = follows ? &std::get<Stroke>(geometry_.figures.back()) : nullptr;
    if (stroke && continues(stroke->back(), segment))
      stroke->push_back(segment);
    else
      geometry_.figures.emplace_back(Stroke{segment});
  }

  Primitive place_face(const Part& part) {
    auto face = start(part, op_error);
    if (face.undefined || cover_face(face, with_errors(face), viewport_)) return face;
    // GL's 1e-5 lets a huge face that is clipped near the eye be almost anywhere, or absent.
    face = start(part, single_precision_error);
    cover_face(face, with_errors(face), viewport_);
    return face;
  }

  void add_face(Primitive face, const Part& part, std::size_t provoking, Tristate drawn) {
    face.provoking = corner(provoking, face.precision);
    set_depth(face, part);
    add(std::move(face), drawn);
  }

  /// Any triangle of its vertices may be drawn, and none must be. The nominal image has a fan of them.
  void add_warped(const Part& part, const Primitive& whole) {
    const auto first = next_id();
    const auto may_be_culled = [&](const Primitive& face) {
      return state_.culls() && (face.clockwise || face.may_turn_over);
    };
    for_each_triple(part.size(), [&](std::size_t a, std::size_t b, std::size_t c) {
      if (viewport_.exact && (a != 0 || c != b + 1)) return;
      const Part triangle = {part[a], part[b], part[c]};
      auto face = place_face(triangle);
      face.rim.clear();
      if (part.size() == 4 && !viewport_.exact && !face.undefined && !may_be_culled(whole) && !may_be_culled(face)) {
        face.fold = first;
        face.covered_if_drawn = face.certain;
      }
      add_face(std::move(face), triangle, part.back(), Tristate::Maybe);
    });
  }

  void add_outline(const Part& part, Tristate drawn) {
    const bool edges = state_.params.choice(Param::PolygonMode) == gl::line;
    const auto outline = next_id();
    for (std::size_t i = 0; i < part.size(); ++i)
      add_point_or_line(edges ? Part{part[i], part[(i + 1) % part.size()]} : Part{part[i]}, part.back(), drawn,
                        outline);
  }

  void add_polygon(const Part& part) {
    const auto& at = draw_->positions;
    const bool filled = state_.params.choice(Param::PolygonMode) == gl::fill;
    // Strips are joined by triangles that name a vertex twice, and those have no area on any driver.
    if (filled && part.size() == 3 &&
        (at[part[0]] == at[part[1]] || at[part[1]] == at[part[2]] || at[part[2]] == at[part[0]]))
      return;
    auto face = place_face(part);
    if (face.undefined) return add(std::move(face), Tristate::Maybe);
    const bool warped = part.size() > 3 && is_warped(geometry_.polygon(face), viewport_);
    auto drawn = Tristate::Yes;
    if (state_.culls()) {
      drawn = warped || face.may_turn_over ? Tristate::Maybe : face.clockwise ? Tristate::No : Tristate::Yes;
      // A front face that turns over is culled only where its neighbours then cover for it.
      if (face.clockwise) face.rim.clear();
    }
    if (drawn == Tristate::No) return;
    if (!filled && face.clipped)
      throw InputError(
          "an unfilled polygon must lie wholly in view, as drivers differ in the edges that clipping adds.",
          "polygon_mode");
    if (!filled)
      add_outline(part, drawn);
    else if (warped)
      add_warped(part, face);
    else
      add_face(std::move(face), part, part.back(), drawn);
  }

  Geometry& geometry_;
  const Viewport& viewport_;
  const State& state_;
  std::uint32_t index_;
  const RasterOptions& options_;
  bool tests_depth_;
  const Draw* draw_ = nullptr;
  std::vector<std::uint32_t> usual_, precise_;  ///< Each vertex's corner, at either precision.
  std::optional<Vec4> last_end_;                ///< Of the draw's last counted segment.
};

}  // namespace

void assemble_batch(Geometry& geometry, const Trace& trace, std::uint32_t batch, const RasterOptions& options) {
  std::visit(Assembler(geometry, trace.batches[batch], batch, options), trace.batches[batch].shape);
}

}  // namespace fogcheck
