// Finds one model for each group of draws such that together they explain a whole image.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cases/format/load.hpp"
#include "reference/raster/canvas.hpp"

namespace fogcheck {

/// Absorbs the representation error of codes as fractions; far below one code of 16 bits.
inline constexpr double code_fuzz = 1e-9;

/// The expected pixel's distance outside what the models allow, less the one code that it is granted.
double expectation_excess(Canvas& canvas, const ExpectedPixel& expected, const Choice& choice);

class ModelSearch {
 public:
  /// A pixel may be `slack` outside its range in each channel. With no image, only `expect` has to be met.
  ModelSearch(Canvas& canvas, const Image* image, const Vec4& slack, std::vector<ExpectedPixel> expect);

  std::optional<Choice> find(bool with_warnings);

  /// Whether a choice that fits still does with the named model for every fogged group.
  bool fits_as(std::string_view name, const Choice& found);

 private:
  struct Pixels {
    std::vector<Run> runs;
    std::vector<ExpectedPixel> expect;
  };

  Pixels& bin_of(int layer);
  bool fits(const Pixels& pixels, const Choice& choice);
  bool fits(const Run& run, const Choice& choice, const PixelFacts* uniform);
  bool fits_alone(std::size_t group, Choice& choice);
  bool fits_shared(const Choice& choice);
  /// An empty name stands for any model.
  bool take_first_fit(Choice& choice, std::size_t group, std::string_view name, bool with_warnings);
  bool extend(Choice& choice, std::size_t group, bool with_warnings, int& budget);
  [[nodiscard]] bool admits(const Allowed& allowed, int x, int y) const;

  Canvas& canvas_;
  const Image* image_;
  Vec4 slack_;
  Pixels background_;
  std::vector<Pixels> own_;     ///< By the one group that decides them.
  std::vector<Pixels> shared_;  ///< By the last of the groups that decide them.
  std::map<std::pair<std::size_t, std::size_t>, bool> known_;
  std::vector<std::uint8_t> accepted_;
};

}  // namespace fogcheck
