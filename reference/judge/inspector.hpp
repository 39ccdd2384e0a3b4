// The one test of whether a pixel is wrong.
#pragma once

#include <functional>

#include "cases/scene/image.hpp"
#include "reference/fog/solver.hpp"

namespace fogcheck {

/// The picture under test.
struct Observed {
  ChannelBits bits = {};
  const Image* image = nullptr;           ///< Null if `read` stands in for it.
  std::function<Color(Pixel)> read = {};  ///< Such as an image with a mistake in saving it undone.

  Observed(const Image& given) : bits(given.bits), image(&given) {}
  Observed(const ChannelBits& own_bits, std::function<Color(Pixel)> colors) : bits(own_bits), read(std::move(colors)) {}

  [[nodiscard]] Color at(Pixel pixel) const { return image ? image->at(pixel.x, pixel.y) : read(pixel); }
};

/// How a colour stands to one option.
struct Fit {
  const Allowed::Option* option = nullptr;
  std::size_t channel = 0;  ///< The one that is furthest past its slack.
  double excess = 0;        ///< How far that is outside its range.
  double past_slack = -infinity;

  /// The margin absorbs the representation error of codes as fractions, and is far below one code of 16 bits.
  [[nodiscard]] bool is_bad() const { return past_slack > 1e-9; }
};

/// `slack` is how far outside its range each channel may be.
Fit fit_of(const Allowed::Option& option, const Color& color, const ChannelBits& bits, const Vec4& slack);
Fit best_fit(const Allowed& allowed, const Color& color, const ChannelBits& bits, const Vec4& slack);

struct Inspection {
  Pixel pixel;
  const Run& run;
  const PixelFacts& facts;
  Color color;
  Fit fit;
};

/// Every `step`th pixel from the origin. Each row starts `skew` columns further left.
struct Grid {
  Pixel step = {1, 1};
  Pixel origin = {};
  int skew = 0;
};

void for_each_pixel(const Fragments& fragments, const Grid& grid, const std::function<void(const Run&, int x)>& visit);

/// Fragments, a picture and a tolerance: all of a comparison but the hypothesis.
struct Comparison {
  const Fragments& fragments;
  Observed observed;
  Vec4 slack = {};
  Deadline deadline = no_deadline;
  std::size_t band_stride = 1;  ///< refute() looks at one band of rows in this many. A verdict takes them all.
};

/// Compares pixels one by one. What it returns lasts until its next call, and each thread needs its own.
class Inspector {
 public:
  explicit Inspector(const Comparison& comparison);
  Inspector(const Comparison& comparison, const Hypothesis& hypothesis);

  void assume(const Hypothesis& hypothesis);
  Solver& solver() { return solver_; }

  Inspection at(Pixel pixel);
  Inspection at(const Run& run, int x);

  /// Whether all of the run's pixels are allowed the same.
  bool is_uniform(const Run& run);

 private:
  const Comparison& comparison_;
  Solver solver_;
  Run run_;
  const Layer* seen_ = nullptr;  ///< The layers of the last run, which stand for it.
  bool is_uniform_ = false;
  bool is_solved_ = false;
  PixelFacts facts_;
};

}  // namespace fogcheck
