// Window coordinates: where vertices land, how far they may stray, and which pixel centres a shape holds.
#pragma once

#include <vector>

#include "reference/raster/vertex.hpp"

namespace fogcheck {

struct Point {
  double x = 0;
  double y = 0;
};

struct Pixel {
  int x = 0;
  int y = 0;

  auto operator<=>(const Pixel&) const = default;
};

inline Point largest(Point a, Point b) { return {std::max(a.x, b.x), std::max(a.y, b.y)}; }
inline Point centre_of(int x, int y) { return {x + 0.5, y + 0.5}; }

/// a*x + b*y + c.
struct Linear {
  double a = 0;
  double b = 0;
  double c = 0;

  [[nodiscard]] double at(Point p) const { return a * p.x + b * p.y + c; }
  /// The most that it changes when the point strays.
  [[nodiscard]] double swing(Point stray) const { return std::abs(a) * stray.x + std::abs(b) * stray.y; }
};

inline Linear operator+(Linear p, Linear q) { return {p.a + q.a, p.b + q.b, p.c + q.c}; }
inline Linear operator*(Linear p, double scale) { return {p.a * scale, p.b * scale, p.c * scale}; }

/// Pixels begin to end - 1 of a row or column.
struct Span {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] bool contains(int at) const { return begin <= at && at < end; }
};

inline Span overlap(Span a, Span b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }

/// The picture, and how far a driver's vertices may stray on it.
struct Viewport {
  int width = 0;
  int height = 0;
  double subpixel = 0;
  bool exact = false;  ///< No straying at all: for the nominal image.
  double blur = 0;     ///< The part of `subpixel` that stands for antialiasing, and holds only at edges.

  [[nodiscard]] Point position(const Vertex& vertex) const;
  /// Snapping to the subpixel grid, and the error of the viewport transform itself.
  [[nodiscard]] Point grid_error() const;
  /// That, and what the errors of the vertex's clip coordinates come to.
  [[nodiscard]] Point stray(const Vertex& vertex) const;
};

/// Each vertex's screen weight divided by its w. They are linear on the screen, and their sum is 1/w.
using Weights = std::array<Linear, 3>;

/// None for a triangle with no area, or a line with no length. A line's third weight is 0.
std::optional<Weights> triangle_weights(const Viewport& viewport, const Vertex& a, const Vertex& b, const Vertex& c);
std::optional<Weights> line_weights(const Viewport& viewport, const Vertex& a, const Vertex& b);

double signed_area(const std::vector<Point>& corners);

/// The distance from the line through an edge, positive to its left. None for an edge with no length.
std::optional<Linear> distance_from_edge(Point from, Point to);

/// A convex set of pixel centres.
class Region {
 public:
  Region() = default;
  /// The polygon, grown (1) or shrunk (-1) by as far as each corner may stray.
  Region(const std::vector<Point>& corners, const std::vector<Point>& strays, int grow);

  [[nodiscard]] Span rows(int height) const;
  /// Holds every column that any of these rows has; for one row, just those.
  [[nodiscard]] Span columns(Span rows, int width) const;
  [[nodiscard]] Span columns(int y, int width) const { return columns({y, y + 1}, width); }

 private:
  std::vector<Linear> edges_;
  Interval x_ = Interval::empty();
  Interval y_ = Interval::empty();
};

}  // namespace fogcheck
