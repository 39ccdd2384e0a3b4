#include "reference/raster/screen.hpp"

namespace fogcheck {
namespace {

/// In pixels, or square pixels: less than this is rounding in the reference's own doubles.
constexpr double negligible = 1e-9;

/// The pixels whose centres lie in the interval.
Span centres_within(Interval range, int size) {
  if (!(range.lo <= range.hi)) return {};
  // Truncation is the floor for what is not negative.
  const double limit = size;
  return {size - static_cast<int>(std::clamp(limit + 0.5 - range.lo, 0.0, limit)),
          static_cast<int>(std::clamp(range.hi + 0.5, 0.0, limit))};
}

}  // namespace

Point Viewport::position(const Vertex& vertex) const {
  // The nudge gives a pixel centre on a shared edge to one side, as any fill rule does. No round slope is its own.
  const auto nudge = exact ? Point{1e-7, 0.3183e-7} : Point{};
  return {(vertex.centre[0] / vertex.w() + 1) * width / 2 - nudge.x,
          (vertex.centre[1] / vertex.w() + 1) * height / 2 - nudge.y};
}

Point Viewport::grid_error() const {
  // Dividing by w, scaling and adding are three operations on numbers up to the picture's size.
  return exact ? Point{} : Point{subpixel + 3 * op_error * width, subpixel + 3 * op_error * height};
}

Point Viewport::stray(const Vertex& vertex) const {
  if (exact) return {};
  const auto grid = grid_error();
  return {grid.x + (vertex.radius[0] + vertex.radius[3]) / vertex.w() * width / 2,
          grid.y + (vertex.radius[1] + vertex.radius[3]) / vertex.w() * height / 2};
}

/// They are the rows of the inverse of the matrix of homogeneous window positions, and hold for w below 0 too.
std::optional<Weights> triangle_weights(const Viewport& viewport, const Vertex& a, const Vertex& b, const Vertex& c) {
  const auto window = [&](const Vertex& vertex) {
    const auto& v = vertex.centre;
    return std::array{(v[0] + v[3]) * viewport.width / 2, (v[1] + v[3]) * viewport.height / 2, v[3]};
  };
  const std::array h = {window(a), window(b), window(c)};
  Weights weights;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto &p = h[(i + 1) % 3], &q = h[(i + 2) % 3];
    weights[i] = {p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]};
  }
  const std::array terms = {weights[0].a * h[0][0], weights[0].b * h[0][1], weights[0].c * h[0][2]};
  const double determinant = terms[0] + terms[1] + terms[2];
  constexpr double lost_to_cancelling = 1e-11;
  if (!(std::abs(determinant) > lost_to_cancelling * (std::abs(terms[0]) + std::abs(terms[1]) + std::abs(terms[2]))))
    return std::nullopt;
  for (auto& weight : weights) weight = weight * (1 / determinant);
  return weights;
}

std::optional<Weights> line_weights(const Viewport& viewport, const Vertex& a, const Vertex& b) {
  const auto p = viewport.position(a), q = viewport.position(b);
  const double length_squared = (q.x - p.x) * (q.x - p.x) + (q.y - p.y) * (q.y - p.y);
  if (!(length_squared > negligible)) return std::nullopt;
  Linear along{(q.x - p.x) / length_squared, (q.y - p.y) / length_squared};
  along.c = -along.at(p);
  return Weights{(Linear{0, 0, 1} + along * -1) * (1 / a.w()), along * (1 / b.w()), Linear{}};
}

double signed_area(const std::vector<Point>& corners) {
  double area = 0;
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    const auto &o = corners[0], &p = corners[i], &q = corners[i + 1];
    area += ((p.x - o.x) * (q.y - o.y) - (q.x - o.x) * (p.y - o.y)) / 2;
  }
  return area;
}

std::optional<Linear> distance_from_edge(Point from, Point to) {
  const double dx = to.x - from.x, dy = to.y - from.y, length = std::sqrt(dx * dx + dy * dy);
  if (length < negligible) return std::nullopt;
  Linear distance{-dy / length, dx / length};
  distance.c = -distance.at(from);
  return distance;
}

Region::Region(const std::vector<Point>& corners, const std::vector<Point>& strays, int grow) {
  const auto count = corners.size();
  const double area = signed_area(corners);
  if (grow < 0 && std::abs(area) < negligible) return;
  edges_.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    x_ = hull(x_, Interval::around(corners[i].x, strays[i].x));
    y_ = hull(y_, Interval::around(corners[i].y, strays[i].y));
    const auto left = distance_from_edge(corners[i], corners[(i + 1) % count]);
    if (!left) continue;
    auto inward = *left * (area < 0 ? -1 : 1);
    // The farthest that any corner can get past this edge.
    double reach = 0;
    for (std::size_t k = 0; k < count; ++k) reach = std::max(reach, inward.swing(strays[k]) - inward.at(corners[k]));
    inward.c += grow * reach;
    edges_.push_back(inward);
  }
}

Span Region::rows(int height) const { return centres_within(y_, height); }

Span Region::columns(Span rows, int width) const {
  const double bottom = rows.begin + 0.5, top = rows.end - 0.5;
  if (top < y_.lo || bottom > y_.hi) return {};
  auto range = x_;
  for (const auto& edge : edges_) {
    const double at_zero = edge.b * (edge.b > 0 ? top : bottom) + edge.c;
    if (edge.a > 0)
      range.lo = std::max(range.lo, -at_zero / edge.a);
    else if (edge.a < 0)
      range.hi = std::min(range.hi, -at_zero / edge.a);
    else if (at_zero < 0)
      return {};
  }
  return centres_within(range, width);
}

}  // namespace fogcheck
