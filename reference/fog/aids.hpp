// What a renderer may show beside its picture.
#pragma once

#include <memory>

#include "reference/fog/control.hpp"
#include "reference/fog/depth_view.hpp"

namespace fogcheck {

/// The pixels that are not judged: the black ones of an image.
class Mask {
 public:
  explicit Mask(const Image& image) : width_(static_cast<std::size_t>(image.width)) {
    const auto size = image.pixel_bytes(), color_size = size / 4 * 3;
    hidden_.reserve(image.bytes.size() / size);
    for (const auto* pixel = image.bytes.data(); pixel != std::to_address(image.bytes.end()); pixel += size)
      hidden_.push_back(std::all_of(pixel, pixel + color_size, [](std::uint8_t byte) { return byte == 0; }));
  }

  [[nodiscard]] bool hides(Pixel pixel) const {
    return hidden_[static_cast<std::size_t>(pixel.y) * width_ + static_cast<std::size_t>(pixel.x)] != 0;
  }
  [[nodiscard]] double share() const {
    return static_cast<double>(std::ranges::count(hidden_, 1)) / static_cast<double>(hidden_.size());
  }

 private:
  std::size_t width_;
  std::vector<std::uint8_t> hidden_;
};

struct Aids {
  std::shared_ptr<const Control> control = {};  ///< It gives the unfogged colours and the coverage.
  double displacement = 0;                      ///< How many pixels out of place the control shows the geometry.
  std::shared_ptr<const DepthView> depth = {};  ///< Of a capture, which has a control too.
  std::shared_ptr<const Mask> mask = {};
  std::shared_ptr<const Control> clear_control = {};  ///< Only where fog has got into `control`.

  [[nodiscard]] bool leave_out(Pixel pixel) const {
    return (mask && mask->hides(pixel)) || (depth && depth->is_sky(pixel));
  }
};

}  // namespace fogcheck
