#include "reference/fog/allowed.hpp"

#include <span>
#include <tuple>

namespace fogcheck {

void Allowed::Option::widen(const Option& other) {
  for (std::size_t i = 0; i < 4; ++i) color[i] = hull(color[i], other.color[i]);
  depth = hull(depth, other.depth);
  may_have |= other.may_have;
  may_lack |= other.may_lack;
}

void Allowed::add(const Option& option) {
  for (auto& other : std::span(options_).first(size_))
    if (other.color == option.color) return other.widen(option);
  if (size_ < options_.size()) {
    options_[size_++] = option;
    return;
  }
  const auto holds_it = [&](const Option& other) {
    return std::ranges::equal(other.color, option.color,
                              [](Interval a, Interval b) { return a.lo <= b.lo && b.hi <= a.hi; });
  };
  if (auto* holder = std::ranges::find_if(options_, holds_it); holder != options_.end()) return holder->widen(option);
  // Under a heap of edges, join the two nearest options and lose none.
  std::array<Option, std::tuple_size_v<decltype(options_)> + 1> all;
  *std::ranges::copy(options_, all.begin()).out = option;
  std::size_t kept = 0, joined = 1;
  double least = infinity;
  for (std::size_t a = 0; a < all.size(); ++a) {
    for (auto b = a + 1; b < all.size(); ++b) {
      double width = 0;
      for (std::size_t i = 0; i < 4; ++i) width += hull(all[a].color[i], all[b].color[i]).width();
      if (width < least) std::tie(least, kept, joined) = std::tuple(width, a, b);
    }
  }
  options_[kept].widen(all[joined]);
  if (joined < options_.size()) options_[joined] = option;
}

}  // namespace fogcheck
