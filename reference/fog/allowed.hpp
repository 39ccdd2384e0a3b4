#pragma once

#include <array>
#include <cstdint>

#include "reference/math/interval.hpp"

namespace fogcheck {

/// What a pixel may hold: any one of a few colours, each a range of codes. They are kept apart, as the colours between
/// the two sides of an edge are not allowed.
class Allowed {
 public:
  struct Option {
    ColorRange color;
    Interval depth = 1;
    /// By a layer's mark: whether the pixel can come to this with that layer there, and without it.
    std::uint64_t may_have = 0;
    std::uint64_t may_lack = ~std::uint64_t{};

    void widen(const Option& other);
  };

  void add(const Option& option);
  void clear() { size_ = 0; }
  void assign(const Allowed& other) {
    size_ = static_cast<std::size_t>(std::ranges::copy(other, options_.begin()).out - options_.begin());
  }
  void reset(const Option& option) {
    options_[0] = option;
    size_ = 1;
  }

  [[nodiscard]] const Option* begin() const { return options_.data(); }
  [[nodiscard]] const Option* end() const { return begin() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_edge() const { return size_ > 1; }

 private:
  std::array<Option, 6> options_;
  std::size_t size_ = 0;
};

}  // namespace fogcheck
