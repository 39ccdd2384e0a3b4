// Points, lines, polygons and pixel rectangles on the screen, with three-valued coverage.
#pragma once

#include <vector>

#include "reference/raster/vertex.hpp"

namespace fogcheck {

struct Point {
  double x = 0;
  double y = 0;
};

/// a*x + b*y + c.
struct Linear {
  double a = 0;
  double b = 0;
  double c = 0;

  [[nodiscard]] double at(double x, double y) const { return a * x + b * y + c; }
};

/// Pixels begin to end - 1 of a row.
struct Span {
  int begin = 0;
  int end = 0;
};

/// The picture, and how far a driver's vertices may stray on it.
struct Viewport {
  int width = 0;
  int height = 0;
  double subpixel = 0;
  bool exact = false;  ///< No straying at all: for the nominal image.

  [[nodiscard]] Point position(const Vertex& vertex) const;
  /// Snapping to the subpixel grid, and the error of the viewport transform itself.
  [[nodiscard]] Point grid_error() const;
  /// That, and what the errors of the vertex's clip coordinates come to.
  [[nodiscard]] Point stray(const Vertex& vertex) const;
};

double signed_area(const std::vector<Point>& corners);

/// A convex set of pixel centres.
class Region {
 public:
  Region() = default;
  /// The polygon, grown (1) or shrunk (-1) by as far as each corner may stray.
  Region(const std::vector<Point>& corners, const std::vector<Point>& strays, int grow);

  void intersect(const Region& other);

  [[nodiscard]] Span rows(int height) const;
  [[nodiscard]] Span columns(int y, int width) const;

 private:
  std::vector<Linear> edges_;
  Interval x_ = Interval::empty();
  Interval y_ = Interval::empty();
};

struct Primitive {
  enum class Kind : std::uint8_t { Constant, Line, Face };

  Kind kind = Kind::Constant;
  std::size_t batch = 0;
  Polygon vertices;  ///< Before clipping.
  Region possible;
  Region certain;
  Point stray;   ///< The most that a sample may move.
  Point origin;  ///< Of a pixel rectangle.
  bool clipped = false;
  bool vague = false;      ///< Arithmetic error leaves much of its place in doubt.
  bool undefined = false;  ///< A position is not finite, so it may cover anything with anything.
};

std::vector<Primitive> assemble_primitives(const Batch& batch, const Viewport& viewport, Target target,
                                           const ChannelBits& bits);

}  // namespace fogcheck
