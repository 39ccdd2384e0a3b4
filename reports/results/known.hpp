// The faults that are known of a family of drivers. cases/known has a file for each family.
#pragma once

#include <filesystem>

#include "reports/results/baseline.hpp"

namespace fogcheck {

struct KnownFaults {
  std::string title;  ///< Such as "Mesa 25.0.7".
  Baseline baseline;
};

/// None for a driver of no known family.
std::optional<KnownFaults> known_faults(const std::filesystem::path& folder, const Driver& driver);

}  // namespace fogcheck
