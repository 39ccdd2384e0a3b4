#include "reference/raster/cover.hpp"

#include <bit>

namespace fogcheck {
namespace {

/// A clipped polygon on the screen.
struct Outline {
  Polygon vertices;
  std::vector<Point> corners, strays;

  Outline(const Polygon& unclipped, const Viewport& viewport, int leeway)
      : vertices(clip(unclipped, Planes::All, viewport.exact ? 0 : leeway)) {
    corners.reserve(vertices.size());
    strays.reserve(vertices.size());
    for (const auto& vertex : vertices) {
      corners.push_back(viewport.position(vertex));
      strays.push_back(viewport.stray(vertex));
    }
  }

  [[nodiscard]] Region region(int grow) const { return corners.size() < 3 ? Region() : Region(corners, strays, grow); }
  [[nodiscard]] double area() const { return std::abs(signed_area(corners)); }
};

std::vector<RimEdge> rim_of(const Outline& outline, bool clockwise) {
  constexpr auto depth_planes = Vertex::on_near_plane | Vertex::on_far_plane;
  const auto count = outline.corners.size();
  std::vector<RimEdge> rim;
  rim.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto j = (i + 1) % count;
    const auto p = outline.corners[i], q = outline.corners[j], stray = largest(outline.strays[i], outline.strays[j]);
    const auto left = distance_from_edge(p, q);
    if (!left) continue;
    const auto shared = outline.vertices[i].lies_on & outline.vertices[j].lies_on, sides = shared & ~depth_planes;
    rim.push_back({*left * (clockwise ? -1 : 1), left->swing(stray), hull(p.x, q.x).widened(stray.x),
                   hull(p.y, q.y).widened(stray.y), sides == 0 ? -1 : std::countr_zero(sides),
                   (shared & depth_planes) != 0});
  }
  return rim;
}

/// To first order, a corner that moves changes the area by its move times half the chord between its neighbours.
double area_doubt(const Outline& outline) {
  const auto count = outline.corners.size();
  double doubt = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto before = outline.corners[(i + count - 1) % count], after = outline.corners[(i + 1) % count];
    const auto stray = outline.strays[i], next = outline.strays[(i + 1) % count];
    doubt += (stray.x * std::abs(after.y - before.y) + stray.y * std::abs(after.x - before.x) + stray.x * next.y +
              stray.y * next.x) /
             2;
  }
  return doubt;
}

}  // namespace

void cover_box(Primitive& primitive, Point low, double width, double height, Tristate visible) {
  const std::vector<Point> corners = {
      low, {low.x + width, low.y}, {low.x + width, low.y + height}, {low.x, low.y + height}};
  const std::vector strays(corners.size(), primitive.stray);
  primitive.possible = visible == Tristate::No ? Region() : Region(corners, strays, 1);
  primitive.certain = visible == Tristate::Yes ? Region(corners, strays, -1) : Region();
}

void cover_image(Primitive& primitive, const Vertex& position, const RasterImage& image, const Viewport& viewport) {
  const auto& given = image.raster->position;
  primitive.origin = given.window ? Point{given.position[0], given.position[1]} : viewport.position(position);
  primitive.stray = given.window ? viewport.grid_error() : viewport.stray(position);
  // A bitmap starts at the pixel that holds the position; an image covers the centres that it spans.
  constexpr double tie_break = 1e-6;
  const double shift = image.rect.kind == PixelRect::Kind::Bitmap ? 0.5 - tie_break : tie_break;
  cover_box(primitive, {primitive.origin.x - shift, primitive.origin.y - shift}, image.rect.width, image.rect.height,
            given.window ? Tristate::Yes : is_inside(position));
}

std::optional<Dot> cover_point(Primitive& primitive, const Vertex& vertex, int size, double further,
                               const Viewport& viewport) {
  if (!(vertex.w() > 0)) return std::nullopt;
  const auto centre = viewport.position(vertex);
  const auto inside = is_inside(vertex);
  primitive.stray = largest(viewport.stray(vertex), {further * size, further * size});
  cover_box(primitive, {centre.x - size / 2.0, centre.y - size / 2.0}, size, size, inside);
  return inside == Tristate::Yes && further == 0 ? std::optional(Dot{0, centre, size}) : std::nullopt;
}

/// A wide line is a parallelogram, and any rasteriser within one pixel of the ideal is legal (GL 2.1 section 3.4.1).
std::optional<Segment> cover_line(Primitive& primitive, const Polygon& ends, int width, const Viewport& viewport) {
  const double deviation = viewport.exact ? 0 : 1;
  std::optional<Segment> sure;
  double longest = 0;
  for (const int grow : {1, -1}) {
    const Outline line(ends, viewport, grow);
    if (line.corners.size() != 2) continue;
    const auto p = line.corners[0], q = line.corners[1], own = largest(line.strays[0], line.strays[1]);
    const double dx = std::abs(q.x - p.x), dy = std::abs(q.y - p.y);
    // Near the diagonal a driver may take the other axis for the major one.
    const bool x_major = dx >= dy, either = std::abs(dx - dy) < 2 * (own.x + own.y);
    const Point half = x_major ? Point{0, width / 2.0} : Point{width / 2.0, 0};
    const double more = deviation + (either ? width / 2.0 : 0);
    const Point stray{own.x + more, own.y + more};
    (grow > 0 ? primitive.possible : primitive.certain) = Region({{p.x - half.x, p.y - half.y},
                                                                  {q.x - half.x, q.y - half.y},
                                                                  {q.x + half.x, q.y + half.y},
                                                                  {p.x + half.x, p.y + half.y}},
                                                                 std::vector(4, stray), grow);
    // The fragments across the width copy the one on the line itself.
    primitive.stray = largest(primitive.stray, {stray.x + deviation * half.x, stray.y + deviation * half.y});
    longest = std::max({longest, dx, dy});
    if (grow < 0) sure = {0, p, q, longest - std::max(dx, dy), own, width, x_major || either, !x_major || either};
  }
  return sure;
}

bool continues(const Segment& first, const Segment& second) {
  const auto course = [](const Segment& s) {
    return std::tuple(s.may_be_x_major, s.may_be_y_major, s.may_be_x_major ? s.to.x > s.from.x : s.to.y > s.from.y);
  };
  const bool meet = first.to.x == second.from.x && first.to.y == second.from.y;
  return meet && first.may_be_x_major != first.may_be_y_major && course(first) == course(second);
}

bool cover_face(Primitive& primitive, Polygon vertices, const Viewport& viewport) {
  const auto count = vertices.size();
  for (std::size_t i = 0; i < count; ++i) vertices[i].lies_on = 1U << i | 1U << (i + count - 1) % count;
  const Outline outer(vertices, viewport, 1), inner(vertices, viewport, -1);
  for (const auto* outline : {&outer, &inner})
    for (const auto stray : outline->strays) primitive.stray = largest(primitive.stray, stray);
  primitive.possible = outer.region(1);
  primitive.certain = inner.region(-1);
  primitive.clockwise = signed_area(outer.corners) < 0;
  primitive.may_turn_over = outer.corners.size() >= 3 && outer.area() < area_doubt(outer);
  if (inner.area() > 0) primitive.rim = rim_of(inner, primitive.clockwise);

  // Could arithmetic alone move it by half a pixel, or move the near or far plane by a row of them?
  const auto grid = viewport.grid_error();
  return std::max(primitive.stray.x - grid.x, primitive.stray.y - grid.y) <= 0.5 &&
         outer.area() - inner.area() <= std::max(viewport.width, viewport.height);
}

bool is_warped(const Polygon& vertices, const Viewport& viewport) {
  constexpr double same_area = 0.1;  // Square pixels.
  const auto count = vertices.size();
  const double whole = Outline(vertices, viewport, 0).area();
  for (std::size_t apex = 0; apex < count; ++apex) {
    double fan = 0;
    for (std::size_t i = 1; i + 1 < count; ++i)
      fan +=
          Outline({vertices[apex], vertices[(apex + i) % count], vertices[(apex + i + 1) % count]}, viewport, 0).area();
    if (std::abs(fan - whole) > same_area) return true;
  }
  return false;
}

}  // namespace fogcheck
