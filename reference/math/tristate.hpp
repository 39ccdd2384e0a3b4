#pragma once

#include <cstdint>

#include "reference/math/interval.hpp"

namespace fogcheck {

enum class Tristate : std::uint8_t { No, Maybe, Yes };

constexpr Tristate both(Tristate a, Tristate b) {
  if (a == Tristate::No || b == Tristate::No) return Tristate::No;
  return a == Tristate::Yes && b == Tristate::Yes ? Tristate::Yes : Tristate::Maybe;
}

constexpr Tristate is_less(Interval a, Interval b) {
  return a.hi < b.lo ? Tristate::Yes : a.lo >= b.hi ? Tristate::No : Tristate::Maybe;
}

}  // namespace fogcheck
