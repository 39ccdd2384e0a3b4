// Finds the fewest conditions that hold where a bug shows, and nowhere that it would have shown and did not.
#pragma once

#include <optional>
#include <span>

#include "reference/diagnose/facts.hpp"

namespace fogcheck {

struct Separation {
  When when;
  /// Greater for more failures and for fewer, broader conditions.
  double score = 0;
};

/// The conditions hold for `seed`, for as many `failures` as they can, and for no `refuters`. None if no few do.
/// Among them are no facts but those of the seed, and the absence of those that it lacks, and none that is `disproved`.
std::optional<Separation> separate(const Facts& seed, std::span<const Facts> failures, std::span<const Facts> refuters,
                                   const Facts& disproved = {});

}  // namespace fogcheck
