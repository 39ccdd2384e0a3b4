// Unfogged colours and coverage as a control picture shows them, in place of modelled ones.
#pragma once

#include <vector>

#include "cases/scene/image.hpp"
#include "cases/scene/scene.hpp"
#include "reference/math/interval.hpp"
#include "reference/raster/screen.hpp"

namespace fogcheck {

class Control {
 public:
  /// Coverage need not be the same with fog on and off (GL 2.1 appendix A.3), so its edges keep their latitude.
  enum class Place : std::uint8_t {
    Empty,
    Beside,  ///< Empty, and next to a drawn pixel.
    Rim,     ///< Drawn, and next to an empty one.
    Inside
  };

  /// `fogged` is the picture that it is the control of.
  Control(Image image, const Image& fogged, const Scene& scene, bool antialiased);
  /// A capture's, of which every pixel is drawn.
  explicit Control(Image image) : image_(std::move(image)) {}

  static ColorRange any_color() { return {Interval(0, 1), Interval(0, 1), Interval(0, 1), Interval(0, 1)}; }

  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] Place place(Pixel pixel) const { return places_.empty() ? Place::Inside : places_[index(pixel)]; }
  [[nodiscard]] bool is_drawn(Pixel pixel) const { return place(pixel) == Place::Rim || place(pixel) == Place::Inside; }

  /// What may have gone into the fog stage: the control's own rounding is allowed for.
  [[nodiscard]] ColorRange unfogged(Pixel pixel) const;

  /// The same for the pixel and those around it.
  [[nodiscard]] ColorRange unfogged_around(Pixel pixel) const;

  /// The alpha that its clear left.
  [[nodiscard]] Interval background_alpha(Pixel pixel) const {
    return is_drawn(pixel) ? background_alpha_ : hull(background_alpha_, image_.at(pixel.x, pixel.y)[3]);
  }
  [[nodiscard]] const Color& background() const { return background_; }

  [[nodiscard]] bool has_samples() const { return has_samples_; }
  /// Whether the pixel may be a mixture of samples that are drawn and samples that are not.
  [[nodiscard]] bool may_be_partial(Pixel pixel) const;
  /// The share of its samples that it takes to get so far from the background.
  [[nodiscard]] double least_coverage(Pixel pixel) const;

 private:
  [[nodiscard]] std::size_t index(Pixel pixel) const { return image_.offset(pixel.x, pixel.y) / image_.pixel_bytes(); }
  [[nodiscard]] bool is_background(const Image& image, Pixel pixel) const;
  template <class Test>
  [[nodiscard]] bool any_around(Pixel pixel, int radius, const Test& test) const;

  Image image_;
  Color background_ = {};
  Interval background_alpha_ = Interval::empty();
  bool has_samples_ = false;
  bool is_partial_throughout_ = false;
  std::vector<Place> places_;
};

}  // namespace fogcheck
