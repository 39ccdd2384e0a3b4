// What becomes of a shaded fragment: alpha test, depth test, blending, sRGB and storing as codes.
#pragma once

#include <array>

#include "reference/fog/shading.hpp"

namespace fogcheck {

/// What a pixel may hold: any one of a few colours, each a range of codes. They are kept apart, as the colours between
/// the two sides of an edge are not allowed.
class Allowed {
 public:
  struct Option {
    ColorRange color;
    Interval depth = 1;
  };

  void add(const Option& option);
  [[nodiscard]] const Option* begin() const { return options_.data(); }
  [[nodiscard]] const Option* end() const { return begin() + size_; }
  [[nodiscard]] bool is_edge() const { return size_ > 1; }

  /// How far outside the nearest option a colour is, and in which channel.
  struct Miss {
    double excess = infinity;
    std::size_t channel = 0;
    const Option* option = nullptr;
  };
  [[nodiscard]] Miss miss(const Color& color, const ChannelBits& bits) const;

 private:
  std::array<Option, 6> options_;
  std::size_t size_ = 0;
};

struct Framebuffer {
  Target target = Target::Rgba;
  ChannelBits bits = {};
  bool exact = false;  ///< Round to the nearest code and settle every doubt: for the nominal image.

  [[nodiscard]] Allowed cleared(const Batch& batch) const;
  [[nodiscard]] Allowed write(const Allowed& before, const Fragment& fragment, bool certain, const Batch& batch,
                              const Shading& shading) const;

 private:
  [[nodiscard]] Interval stored(Interval value, std::size_t channel) const;
  [[nodiscard]] ColorRange blended(const Fragment& fragment, const ColorRange& before, const Batch& batch,
                                   const Shading& shading) const;
  void add_index(Allowed& after, Interval index, Interval depth) const;
};

double srgb_encode(double linear);
double srgb_decode(double encoded);

}  // namespace fogcheck
