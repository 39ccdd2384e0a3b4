// A thin line or a small point has no pixel that is certain, and yet it must be there: its fragments are counted.
#pragma once

#include <functional>

#include "reference/raster/geometry.hpp"

namespace fogcheck {

/// What a pixel's colour says of one primitive. If it says nothing, both hold.
struct Evidence {
  bool may_be_there = true;
  bool may_be_absent = true;
};

/// Asked only of pixels in the picture that the primitive may cover.
using FindEvidence = std::function<Evidence(PrimitiveId, int x, int y)>;

/// A pixel that breaks a count.
struct Misplaced {
  int x = 0;
  int y = 0;
  PrimitiveId primitive = 0;
  bool is_due = true;  ///< Otherwise it is one too many.
};

/// Empty if some legal rasteriser gives what the pixels show. Without `all`, it stops at the first proof that none
/// does.
std::vector<Misplaced> count_fragments(const Geometry& geometry, const Figure& figure, const FindEvidence& find,
                                       bool all);

PrimitiveId first_primitive(const Figure& figure);

}  // namespace fogcheck
