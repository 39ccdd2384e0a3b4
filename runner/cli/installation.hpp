// Files that come with fogcheck, found from where the program itself lies. The build tree has the same layout.
#pragma once

#include <filesystem>
#include <optional>

#include "cases/scene/driver.hpp"

namespace fogcheck {

std::filesystem::path gl_worker_path();
std::filesystem::path suite_path();

/// The shipped baseline for this driver, if there is one.
std::optional<std::filesystem::path> known_baseline_path(const Driver& driver);

}  // namespace fogcheck
