#pragma once

#include <filesystem>
#include <string>

#include "cases/scene/image.hpp"

namespace fogcheck {

/// The stored values of any PNG, with no gamma or colour correction. Throws InputError.
Image read_png(const std::filesystem::path& path);

/// An 8-bit RGBA PNG's bytes.
std::string encode_png(const Image& image, std::string_view comment);

}  // namespace fogcheck
