#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cases/scene/scene.hpp"

namespace fogcheck {

/// The step between neighbouring codes, or 0 where there are no codes.
constexpr double code_step(int bits) { return bits == 0 || bits == float_bits ? 0 : 1.0 / ((1 << bits) - 1); }

/// RGBA samples, bottom row first as in GL. A colour index is in red, scaled like any other code.
struct Image {
  enum class Sample : std::uint8_t { U8 = 1, U16 = 2, F32 = 4 };

  int width = 0;
  int height = 0;
  Sample sample = Sample::U8;
  ChannelBits bits = {8, 8, 8, 8};  ///< What the renderer stores, which may be less than a sample holds.
  std::vector<std::uint8_t> bytes = {};

  [[nodiscard]] std::size_t pixel_bytes() const { return 4 * static_cast<std::size_t>(sample); }
  [[nodiscard]] std::size_t offset(int x, int y) const {
    return (static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x)) *
           pixel_bytes();
  }
  [[nodiscard]] std::size_t byte_count() const { return offset(0, height); }

  /// Each channel as its code over the largest code.
  [[nodiscard]] Color at(int x, int y) const;
  void set(int x, int y, const Color& color);
  void flip_rows();
};

/// A capture's depth buffer, bottom row first.
struct DepthImage {
  int width = 0;
  int height = 0;
  std::vector<float> values = {};

  void flip_rows();
};

}  // namespace fogcheck
