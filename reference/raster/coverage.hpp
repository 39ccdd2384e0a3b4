// Which primitives may show at each pixel, in the order in which they are drawn.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "reference/raster/geometry.hpp"

namespace fogcheck {

/// How a batch's fragments treat what is there before them.
struct Conduct {
  bool tests_depth = false;
  bool writes_depth = false;
  bool may_discard = false;  ///< By a test other than depth's.
  bool opaque = false;       ///< A fragment that passes leaves nothing of the colour below.
  bool paints_over = false;  ///< No later depth test can bring back what an opaque fragment of it covers.
  ShortCuts short_cuts;
};

std::vector<Conduct> conduct_of(const Trace& trace, bool short_cuts);

enum class Presence : std::uint8_t {
  Certain,
  Possible,
  InSheet  ///< Possible, and one of the layers with its mark must be there.
};

/// Marks are bit numbers, by which a pixel's options tell whether a sheet, a line or a point is there.
inline constexpr int mark_count = 64, no_mark = 255;

/// One primitive at a pixel.
struct Layer {
  PrimitiveId primitive = 0;
  Presence presence = Presence::Certain;
  Tristate passes_depth = Tristate::Yes;
  std::uint8_t mark = no_mark;
  bool ends_sheet : 1 = false;
  bool excludes_others : 1 = false;  ///< No two layers of its sheet can both be there.
  bool likely : 1 = false;           ///< The likely layers alone make one of the outcomes that are allowed.

  bool operator==(const Layer&) const = default;
  [[nodiscard]] std::uint64_t bit() const { return mark == no_mark ? 0 : std::uint64_t{1} << mark; }
};

/// Neighbouring pixels of a row that have the same layers.
struct Run {
  int y = 0;
  Span x;
  std::span<const Layer> layers;  ///< Bottom first, and never none.
  bool order_is_open = false;     ///< Two surfaces are too close in depth to say which shows.

  /// Whether some primitive that shows there may or may not cover the pixels.
  [[nodiscard]] bool is_edge() const;
};

/// What is left of the limits on one case. Spending past them throws InputError.
struct RasterBudget {
  std::atomic<std::size_t> fragments = 0;
  std::atomic<std::size_t> layers = 0;

  void spend_fragments(std::size_t count);
  void spend_layers(std::size_t count);
};

/// The runs of a few rows, packed.
class Band {
 public:
  static constexpr int height = 16;

  /// Joins the last run if it is alike. Returns how many layers that took.
  std::size_t append(const Run& run);

  [[nodiscard]] std::size_t size() const { return runs_.size(); }
  [[nodiscard]] Run operator[](std::size_t index) const;
  /// The index of the run that holds the pixel.
  [[nodiscard]] std::size_t find(int x, int y) const;
  void shrink_to_fit();

 private:
  struct Packed {
    std::uint16_t y, begin, end;
    bool order_is_open;
    std::uint32_t first, count;
  };

  std::vector<Packed> runs_;
  std::vector<Layer> layers_;
};

class Coverage {
 public:
  /// Of the primitives before `end`, in the bands that hold these rows.
  Coverage(const Geometry& geometry, const std::vector<Conduct>& conduct, PrimitiveId end, Span rows,
           RasterBudget& budget);

  [[nodiscard]] const std::vector<Band>& bands() const { return bands_; }
  [[nodiscard]] const Band& band_at(int y) const { return bands_[static_cast<std::size_t>(y / Band::height)]; }
  [[nodiscard]] Run run_at(int x, int y) const { return band_at(y)[band_at(y).find(x, y)]; }

  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for (const auto& band : bands_)
      for (std::size_t i = 0; i < band.size(); ++i) visit(band[i]);
  }

  template <class Visit>
  void for_each_run(int y, const Visit& visit) const {
    const auto& band = band_at(y);
    for (auto i = band.find(0, y); i < band.size() && band[i].y == y; ++i) visit(band[i]);
  }

 private:
  std::vector<Band> bands_;
};

}  // namespace fogcheck
