#include "reference/raster/primitive.hpp"

namespace fogcheck {
namespace {

/// The pixels whose centres lie in the interval.
Span centres_within(Interval range, int size) {
  if (!(range.lo <= range.hi)) return {};
  const double limit = size;
  return {static_cast<int>(std::clamp(std::ceil(range.lo - 0.5), 0.0, limit)),
          static_cast<int>(std::clamp(std::floor(range.hi - 0.5) + 1, 0.0, limit))};
}

}  // namespace

Point Viewport::position(const Vertex& vertex) const {
  // The nudge gives a pixel centre on a shared edge to one side, as any fill rule does.
  const double nudge = exact ? 1e-7 : 0;
  return {(vertex.centre[0] / vertex.w() + 1) * width / 2 - nudge,
          (vertex.centre[1] / vertex.w() + 1) * height / 2 - nudge / 3.1};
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

double signed_area(const std::vector<Point>& corners) {
  double area = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto &p = corners[i], &q = corners[(i + 1) % corners.size()];
    area += (p.x * q.y - q.x * p.y) / 2;
  }
  return area;
}

Region::Region(const std::vector<Point>& corners, const std::vector<Point>& strays, int grow) {
  const auto count = corners.size();
  const double area = signed_area(corners);
  if (grow < 0 && std::abs(area) < 1e-9) return;
  for (std::size_t i = 0; i < count; ++i) {
    const auto j = (i + 1) % count;
    const auto &p = corners[i], &q = corners[j];
    x_ = hull(x_, Interval::around(p.x, strays[i].x));
    y_ = hull(y_, Interval::around(p.y, strays[i].y));
    const double length = std::hypot(q.x - p.x, q.y - p.y) * (area < 0 ? -1 : 1);
    if (std::abs(length) < 1e-9) continue;
    Linear inward{(p.y - q.y) / length, (q.x - p.x) / length};
    inward.c = -inward.at(p.x, p.y);
    // The farthest that any corner can get past this edge.
    double reach = 0;
    for (std::size_t k = 0; k < count; ++k)
      reach = std::max(reach, std::abs(inward.a) * strays[k].x + std::abs(inward.b) * strays[k].y -
                                  inward.at(corners[k].x, corners[k].y));
    inward.c += grow * reach;
    edges_.push_back(inward);
  }
}

void Region::intersect(const Region& other) {
  edges_.insert(edges_.end(), other.edges_.begin(), other.edges_.end());
  x_ = {std::max(x_.lo, other.x_.lo), std::min(x_.hi, other.x_.hi)};
  y_ = {std::max(y_.lo, other.y_.lo), std::min(y_.hi, other.y_.hi)};
}

Span Region::rows(int height) const { return centres_within(y_, height); }

Span Region::columns(int y, int width) const {
  if (!y_.contains(y + 0.5)) return {};
  auto range = x_;
  for (const auto& edge : edges_) {
    const double at_zero = edge.at(0, y + 0.5);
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
