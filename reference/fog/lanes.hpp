// The vector test: a cheap way to pass most pixels of a right image without working out their intervals.
//
// It computes one allowed outcome at each pixel's centre, in floats. Each float operation errs by far less than the
// 1e-5 that the interval grants it, so the interval holds that value; and it holds both codes next to all that it
// holds. So a code that is less than one code from the value is allowed.
#pragma once

#include <vector>

#include "cases/scene/image.hpp"
#include "reference/fog/lane_kernels.hpp"
#include "reference/fog/solver.hpp"

namespace fogcheck {

class LaneTest {
 public:
  /// `bits` leaves out the channels that are not judged, and `slack` is how far outside its range each channel may be.
  LaneTest(const Fragments& fragments, Solver& solver, const Image& image, const ChannelBits& bits, const Vec4& slack);

  /// Whether an image's samples are of a kind that it reads.
  static bool reads(const Image& image);

  /// Lists the run's likely layers from the last opaque one on. False if it cannot compute them all.
  bool list_layers(const Run& run, std::vector<Layer>& likely) const;

  /// The columns that it cannot accept, of pixels that all have these likely layers. They last until the next call.
  const std::vector<int>& doubted(const std::vector<Layer>& likely, int y, Span x);

 private:
  /// A quad can be cut in two ways, and either is legal.
  enum class Cut : std::uint8_t { First, Last };

  lanes::Row row_from(int column);
  bool paint(const std::vector<Layer>& likely, int y, Span x, Cut cut);
  bool paint_captured(const Law& law, int y, Span x);
  bool paint_face(const Layer& layer, int y, Span x, Cut cut);
  bool paint_facet(const Layer& layer, const Surface& surface, const Facet& facet, int y, Span x);

  const Fragments& fragments_;
  Solver& solver_;
  const Image& image_;
  std::array<float, 4> largest_code_{}, reach_{};
  std::vector<float> planes_;  ///< The arrays of a lanes::Row, one after another.
  std::size_t stride_;
  bool has_other_cut_ = false;
  std::vector<int> doubted_, also_doubted_;
};

}  // namespace fogcheck
