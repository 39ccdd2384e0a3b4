#include "reference/raster/primitive.hpp"

#include "cases/format/json.hpp"

namespace fogcheck {
namespace {

/// GL's 1e-5 lets a huge face that is clipped near the eye be almost anywhere, or absent, and so would pass anything.
/// Such a face is held to single precision, with four times its rounding error to spare.
constexpr double single_precision_error = 0x1p-22;

std::vector<Point> box(Point low, double width, double height) {
  return {low, {low.x + width, low.y}, {low.x + width, low.y + height}, {low.x, low.y + height}};
}

void cover(Primitive& primitive, const std::vector<Point>& corners, Tristate visible) {
  const std::vector strays(corners.size(), primitive.stray);
  if (visible != Tristate::No) primitive.possible = Region(corners, strays, 1);
  if (visible == Tristate::Yes) primitive.certain = Region(corners, strays, -1);
}

Point largest(Point a, Point b) { return {std::max(a.x, b.x), std::max(a.y, b.y)}; }

/// A clipped vertex is a + t * (b - a), whose error goes with the size of a and b, however small the result.
void add_clipping_error(Polygon& vertices, double precision) {
  for (std::size_t i = 0; i < Vertex::size; ++i) {
    auto values = Interval::empty();
    for (const auto& vertex : vertices) values = hull(values, vertex.centre[i]);
    for (auto& vertex : vertices) vertex.radius[i] += 2 * precision * values.width();
  }
}

void cover_polygon(Primitive& primitive, const Viewport& viewport) {
  double doubtful_area = 0;
  for (const int grow : {1, -1}) {
    std::vector<Point> corners, strays;
    for (const auto& vertex : clip(primitive.vertices, Planes::All, viewport.exact ? 0 : grow)) {
      corners.push_back(viewport.position(vertex));
      strays.push_back(viewport.stray(vertex));
      primitive.stray = largest(primitive.stray, strays.back());
    }
    if (corners.size() >= 3) (grow > 0 ? primitive.possible : primitive.certain) = Region(corners, strays, grow);
    doubtful_area += grow * std::abs(signed_area(corners));
  }
  // Arithmetic alone could move it by half a pixel, or move the near or far plane by a row of them.
  const auto grid = viewport.grid_error();
  primitive.vague = std::max(primitive.stray.x - grid.x, primitive.stray.y - grid.y) > 0.5 ||
                    doubtful_area > std::max(viewport.width, viewport.height);
}

/// A wide line is a parallelogram, and any rasteriser within one pixel of the ideal is legal (GL 2.1 section 3.4.1).
void cover_line(Primitive& primitive, const Viewport& viewport, double width) {
  for (const int grow : {1, -1}) {
    const auto ends = clip(primitive.vertices, Planes::All, viewport.exact ? 0 : grow);
    if (ends.size() != 2) continue;
    const auto p = viewport.position(ends[0]), q = viewport.position(ends[1]);
    const bool x_major = std::abs(q.x - p.x) >= std::abs(q.y - p.y);
    const Point half = x_major ? Point{0, width / 2} : Point{width / 2, 0};
    const double deviation = viewport.exact ? 0 : 1;
    auto stray = largest(viewport.stray(ends[0]), viewport.stray(ends[1]));
    stray = {stray.x + deviation, stray.y + deviation};
    // Near the diagonal a driver may take the other axis for the major one.
    const bool either = std::abs(std::abs(q.x - p.x) - std::abs(q.y - p.y)) < 2 * (stray.x + stray.y - 2 * deviation);
    if (either) stray = {stray.x + width / 2, stray.y + width / 2};
    (grow > 0 ? primitive.possible : primitive.certain) = Region({{p.x - half.x, p.y - half.y},
                                                                  {q.x - half.x, q.y - half.y},
                                                                  {q.x + half.x, q.y + half.y},
                                                                  {p.x + half.x, p.y + half.y}},
                                                                 std::vector(4, stray), grow);
    // The fragments across the width copy the one on the line itself.
    primitive.stray = largest(primitive.stray, {stray.x + deviation * half.x, stray.y + deviation * half.y});
  }
}

void cover_point(Primitive& primitive, const Viewport& viewport, double size, bool displaced) {
  const auto& vertex = primitive.vertices.front();
  if (!(vertex.w() > 0)) return;
  const auto centre = viewport.position(vertex);
  primitive.stray = displaced ? Point{size / 2, size / 2} : viewport.stray(vertex);
  cover(primitive, box({centre.x - size / 2, centre.y - size / 2}, size, size), is_inside(vertex));
}

Primitive raster_primitive(const RasterImage& image, const Batch& batch, const Viewport& viewport, Target target,
                           const ChannelBits& bits) {
  Primitive primitive;
  const auto& position = image.raster->position;
  auto vertex = raster_vertex(*image.raster, batch.mistakes, target, bits);
  if (image.rect.kind == PixelRect::Kind::DrawPixels) {
    State unlit;
    unlit.params[Param::ClampVertex] = batch.state.params[Param::ClampFragment];
    const auto pixel = process_vertex(unlit, {}, target, bits, {}, image.rect.color, 0);
    for (std::size_t i = Vertex::color; i < Vertex::coord; ++i) vertex.set(i, pixel.range(i));
  }
  primitive.vertices = {vertex};
  primitive.undefined = !vertex.has_position();
  if (primitive.undefined || !(vertex.w() > 0)) return primitive;
  primitive.origin = position.window ? Point{position.position[0], position.position[1]} : viewport.position(vertex);
  primitive.stray = position.window ? viewport.grid_error() : viewport.stray(vertex);
  // A bitmap starts at the pixel that holds the position; an image covers the centres that it spans.
  const double shift = image.rect.kind == PixelRect::Kind::Bitmap ? 0.5 - 1e-6 : 1e-6;
  cover(primitive, box({primitive.origin.x - shift, primitive.origin.y - shift}, image.rect.width, image.rect.height),
        position.window ? Tristate::Yes : is_inside(vertex));
  return primitive;
}

void copy_from_last(Polygon& vertices, std::size_t first, std::size_t end) {
  for (auto& vertex : vertices)
    for (auto i = first; i < end; ++i) vertex.set(i, vertices.back().range(i));
}

Primitive place(Polygon vertices, const Batch& batch, const Viewport& viewport, double precision) {
  const auto& params = batch.state.params;
  Primitive primitive;
  if (params.on(Param::FlatShading)) copy_from_last(vertices, Vertex::color, Vertex::coord);
  if (batch.mistakes.flat) {
    copy_from_last(vertices, Vertex::eye, Vertex::color);
    copy_from_last(vertices, Vertex::coord, Vertex::size);
  }
  primitive.undefined = !std::ranges::all_of(vertices, &Vertex::has_position);
  primitive.clipped = vertices.size() > 1 && std::ranges::any_of(vertices, [](const Vertex& v) {
                        return std::max({std::abs(v.centre[0]), std::abs(v.centre[1]), std::abs(v.centre[2])}) > v.w();
                      });
  if (primitive.clipped) add_clipping_error(vertices, precision);
  primitive.vertices = std::move(vertices);
  if (primitive.undefined) return primitive;
  if (primitive.vertices.size() == 1) {
    cover_point(primitive, viewport, params.number(Param::PointSize), batch.mistakes.displaced);
  } else if (primitive.vertices.size() == 2) {
    primitive.kind = Primitive::Kind::Line;
    cover_line(primitive, viewport, params.number(Param::LineWidth));
  } else {
    primitive.kind = Primitive::Kind::Face;
    cover_polygon(primitive, viewport);
  }
  return primitive;
}

/// Negative for a back face.
double facing_area(const Polygon& vertices, const Viewport& viewport) {
  std::vector<Point> corners;
  for (const auto& vertex : clip(vertices, Planes::All, 0)) corners.push_back(viewport.position(vertex));
  return signed_area(corners);
}

double visible_area(const Polygon& vertices, const Viewport& viewport) {
  return std::abs(facing_area(vertices, viewport));
}

/// A sliver may turn over as its corners stray.
Tristate survives_culling(const Primitive& face, const Viewport& viewport) {
  const double doubt = 2 * (viewport.width * face.stray.y + viewport.height * face.stray.x);
  const double area = facing_area(face.vertices, viewport);
  return area > doubt ? Tristate::Yes : area < -doubt ? Tristate::No : Tristate::Maybe;
}

/// The edges or corners of a face, for the polygon modes LINE and POINT.
std::vector<Primitive> outline(const Primitive& face, const Batch& batch, const Viewport& viewport) {
  if (face.clipped)
    throw InputError("an unfilled polygon must lie wholly in view, as drivers differ in the edges that clipping adds.",
                     "polygon_mode");
  const bool edges = batch.state.params.choice(Param::PolygonMode) == gl::line;
  const auto& v = face.vertices;
  std::vector<Primitive> parts;
  parts.reserve(v.size());
  for (std::size_t i = 0; i < v.size(); ++i)
    parts.push_back(place(edges ? Polygon{v[i], v[(i + 1) % v.size()]} : Polygon{v[i]}, batch, viewport, op_error));
  // GL gives them no order, so where two meet, the earlier one may be on top.
  for (std::size_t later = 1; later < v.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      auto overlap = parts[earlier];
      overlap.certain = {};
      overlap.possible.intersect(parts[later].possible);
      parts.push_back(std::move(overlap));
    }
  }
  return parts;
}

/// A polygon that is not flat, or not convex, covers other pixels when it is cut into triangles in another way.
bool is_warped(const Primitive& primitive, const Viewport& viewport) {
  const auto& v = primitive.vertices;
  const auto count = v.size();
  if (count < 4) return false;
  const double whole = visible_area(v, viewport);
  for (std::size_t apex = 0; apex < count; ++apex) {
    double fan = 0;
    for (std::size_t i = 1; i + 1 < count; ++i)
      fan += visible_area({v[apex], v[(apex + i) % count], v[(apex + i + 1) % count]}, viewport);
    if (std::abs(fan - whole) > 0.1) return true;
  }
  return false;
}

void add_every_triangle(const Primitive& polygon, const Viewport& viewport, std::vector<Primitive>& primitives) {
  for_each_triple(polygon.vertices, [&](const Vertex& a, const Vertex& b, const Vertex& c) {
    auto& triangle = primitives.emplace_back(Primitive{Primitive::Kind::Face, 0, {a, b, c}});
    triangle.clipped = polygon.clipped;
    cover_polygon(triangle, viewport);
    triangle.certain = {};
  });
}

void add_face(Primitive face, const Batch& batch, const Viewport& viewport, std::vector<Primitive>& primitives) {
  const auto& params = batch.state.params;
  const bool warped = is_warped(face, viewport);
  const auto drawn = !params.on(Param::CullFace) ? Tristate::Yes
                     : warped                    ? Tristate::Maybe
                                                 : survives_culling(face, viewport);
  if (drawn == Tristate::No) return;
  const auto first = primitives.size();
  if (params.choice(Param::PolygonMode) != gl::fill)
    std::ranges::move(outline(face, batch, viewport), std::back_inserter(primitives));
  else if (warped)
    add_every_triangle(face, viewport, primitives);
  else
    primitives.push_back(std::move(face));
  for (auto i = first; i < primitives.size() && drawn == Tristate::Maybe; ++i) primitives[i].certain = {};
}

}  // namespace

std::vector<Primitive> assemble_primitives(const Batch& batch, const Viewport& viewport, Target target,
                                           const ChannelBits& bits) {
  std::vector<Primitive> primitives;
  if (batch.mistakes.invisible) return primitives;
  if (const auto* image = std::get_if<RasterImage>(&batch.shape)) {
    primitives.push_back(raster_primitive(*image, batch, viewport, target, bits));
  } else if (const auto* draw = std::get_if<Draw>(&batch.shape)) {
    for (const auto& part : assemble(draw->primitive, draw->positions.size())) {
      const auto placed = [&](double precision) {
        Polygon vertices;
        vertices.reserve(part.size());
        for (const auto i : part)
          vertices.push_back(process_vertex(batch.state, batch.mistakes, target, bits, draw->positions[i],
                                            draw->color(i), draw->fog_coords[draw->coords_per_vertex ? i : 0],
                                            precision));
        return place(std::move(vertices), batch, viewport, precision);
      };
      auto primitive = placed(op_error);
      if (primitive.vague) primitive = placed(single_precision_error);
      if (primitive.kind == Primitive::Kind::Face)
        add_face(std::move(primitive), batch, viewport, primitives);
      else
        primitives.push_back(std::move(primitive));
    }
  } else {
    cover(primitives.emplace_back(), box({}, viewport.width, viewport.height), Tristate::Yes);
  }
  for (auto& primitive : primitives)
    if (primitive.undefined) cover(primitive, box({}, viewport.width, viewport.height), Tristate::Maybe);
  return primitives;
}

}  // namespace fogcheck
