#pragma once

#include <filesystem>

#include "cases/scene/image.hpp"

namespace fogcheck {

inline constexpr const char* depth_extensions[] = {".pfm", ".exr", ".png"};

/// A PFM, an EXR or a 16-bit PNG, by its extension. Throws InputError.
DepthImage read_depth(const std::filesystem::path& path);

}  // namespace fogcheck
