// A scene's points, lines, faces and pixel rectangles on the screen. Nothing here depends on how fog is done.
#pragma once

#include <variant>
#include <vector>

#include "reference/raster/screen.hpp"

namespace fogcheck {

using PrimitiveId = std::uint32_t;
inline constexpr PrimitiveId no_primitive = ~PrimitiveId{};

/// An edge of the visible part of a face.
struct RimEdge {
  Linear inward;     ///< The distance from its line, in pixels.
  double reach = 0;  ///< How far that line may move.
  Interval x, y;     ///< Where the edge itself may be.
  int side = -1;     ///< The edge of the unclipped face that it is part of, if any.
  bool cut_by_depth = false;
  PrimitiveId neighbour = no_primitive;  ///< The face that shares it, and lies on its other side.
};

/// The least and the greatest window depth that a driver may store for a fragment.
struct DepthBounds {
  Linear low, high;

  [[nodiscard]] Interval at(Point p) const { return {low.at(p), high.at(p)}; }
};

struct Primitive {
  Shape shape = Shape::Point;  ///< A clear or a pixel rectangle counts as a large point.
  std::uint32_t batch = 0;
  std::vector<std::uint32_t> corners;
  std::uint32_t provoking = 0;  ///< The corner that gives a flat colour.
  double precision = op_error;
  Region possible;
  Region certain;
  Point stray;   ///< The most that a sample may move.
  Point origin;  ///< Of a pixel rectangle.
  DepthBounds depth;
  std::vector<RimEdge> rim;            ///< Of a face that is sure to be drawn.
  PrimitiveId outline = no_primitive;  ///< The same for all edges or corners of one unfilled polygon.
  PrimitiveId fold = no_primitive;     ///< The first of the four triangles of a quad that is not flat and convex.
  Region covered_if_drawn;             ///< Of such a triangle.
  bool clockwise = false;
  bool may_turn_over = false;  ///< A sliver, which may come to overlap its neighbours.
  bool counted = false;        ///< Part of a Figure.
  bool clipped = false;
  bool undefined = false;  ///< A position is not finite, so it may cover anything with anything.
};

/// A point, whose square of pixels may lie in more than one place.
struct Dot {
  PrimitiveId primitive = 0;
  Point centre;
  int size = 1;
};

struct Segment {
  PrimitiveId primitive = 0;
  Point from, to;              ///< Of the part that is surely not clipped away.
  double doubtful_length = 0;  ///< How much longer it may be.
  Point stray;
  int width = 1;
  bool may_be_x_major = true;
  bool may_be_y_major = true;
};

/// Connected segments that run the same way along the same major axis, or just one.
using Stroke = std::vector<Segment>;

/// Something whose fragments are certain in number, and not in place.
using Figure = std::variant<Dot, Stroke>;

/// What the geometry of some draws makes visible. A way to do fog that could not show is not tried.
struct Traits {
  bool clipped = false;
  bool perspective = false;
  bool colors_vary = false;
  bool eye_w_not_one = false;
  bool has_coords = false;
  bool captured = false;
  // These are set only for a diagnosis.
  bool has_company = false;
  bool has_clear_control = false;
  bool has_look = false;
};

/// Draws in the same state, which one law must explain together.
struct Group {
  State state;
  Shape shape = Shape::Face;
  std::shared_ptr<const Raster> raster;  ///< For bitmaps and pixel rectangles.
  Traits traits;
};

inline constexpr int no_group = -1;

struct RasterOptions {
  ColorFormat format;
  int subpixel_bits = 4;
  int depth_bits = 24;
  bool exact = false;      ///< No error at all: for the nominal image.
  double point_stray = 0;  ///< How much further points may stray, as a share of their size.
  bool short_cuts = true;
  bool only_reach = false;   ///< A control shows what is covered, so no pixel is certain and nothing is counted.
  double displacement = 0;   ///< How many pixels further everything may stray.
  bool antialiased = false;  ///< A pixel that an edge crosses may hold a mixture.

  [[nodiscard]] ColorFormat vertex_format() const { return exact ? ColorFormat{format.target} : format; }
};

struct Geometry {
  /// Throws InputError for a scene that cannot be judged, or is past a limit.
  Geometry(const Trace& trace, const RasterOptions& options);

  Viewport viewport;
  std::vector<Corner> corners;
  std::vector<Primitive> primitives;  ///< In the order in which they are drawn.
  std::vector<Figure> figures;
  std::vector<Group> groups;
  std::vector<int> group_of_batch;  ///< A clear has none.

  /// Its vertices before clipping.
  [[nodiscard]] Polygon polygon(const Primitive& primitive) const;
  [[nodiscard]] int group_of(PrimitiveId id) const { return group_of_batch[primitives[id].batch]; }
};

/// Adds the batch's primitives, corners and figures.
void assemble_batch(Geometry& geometry, const Trace& trace, std::uint32_t batch, const RasterOptions& options);

/// `precise` is the primitive's polygon with the errors of single precision.
DepthBounds depth_bounds(const Primitive& primitive, const Polygon& precise, const State& state,
                         const Viewport& viewport, int depth_bits);

/// Sets each rim edge's neighbour.
void link_faces(Geometry& geometry, const Trace& trace);

}  // namespace fogcheck
