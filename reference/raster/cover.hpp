// Three-valued coverage: each of these sets a primitive's possible and certain regions, and its stray.
#pragma once

#include "reference/raster/geometry.hpp"

namespace fogcheck {

void cover_box(Primitive& primitive, Point low, double width, double height, Tristate visible);
void cover_image(Primitive& primitive, const Vertex& position, const RasterImage& image, const Viewport& viewport);

/// These two return what can be counted, if any of it is sure to be drawn.
std::optional<Dot> cover_point(Primitive& primitive, const Vertex& vertex, int size, double further,
                               const Viewport& viewport);
std::optional<Segment> cover_line(Primitive& primitive, const Polygon& ends, int width, const Viewport& viewport);

/// Whether GL 2.1 section 3.4.1's fourth rule joins the two.
bool continues(const Segment& first, const Segment& second);

/// Sets the rim and the facing too. False if arithmetic error leaves much of the face's place in doubt.
bool cover_face(Primitive& primitive, Polygon vertices, const Viewport& viewport);

/// A polygon that is not flat, or not convex, covers other pixels when it is cut into triangles in another way.
bool is_warped(const Polygon& vertices, const Viewport& viewport);

}  // namespace fogcheck
