#pragma once

#include <filesystem>
#include <string>

#include "cases/scene/image.hpp"

namespace fogcheck {

/// The stored values of any PNG, with no gamma or colour correction. Throws InputError.
Image read_png(const std::filesystem::path& path);

/// Whether the file is a nominal image, with the very pixels that encode_nominal_png() gave it.
bool is_nominal_png(const std::filesystem::path& path, const Image& image);

/// An 8-bit RGBA PNG's bytes.
std::string encode_nominal_png(const Image& image);

}  // namespace fogcheck
