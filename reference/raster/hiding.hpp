// Leaving out what cannot show: first by whole tiles, and then at each run of pixels.
#pragma once

#include "reference/raster/coverage.hpp"

namespace fogcheck {

/// The columns of a band in which a primitive may show.
struct Piece {
  PrimitiveId primitive = 0;
  Span x;
};

/// `reaching` are the primitives that touch the rows, in order, and so are the pieces.
std::vector<Piece> unhidden_pieces(const Geometry& geometry, const std::vector<Conduct>& conduct,
                                   const std::vector<PrimitiveId>& reaching, Span rows);

struct DepthOrder {
  bool is_settled = true;  ///< No layer that is left has a depth test in doubt.
  bool is_open = false;    ///< As Run::order_is_open; exact for a single pixel.
};

/// Runs the depth tests that come out the same for all of these pixels, and removes the layers that cannot show.
DepthOrder settle_depth(const Geometry& geometry, const std::vector<Conduct>& conduct, std::vector<Layer>& layers,
                        int y, Span x);

}  // namespace fogcheck
