#pragma once

#include <string>
#include <vector>

namespace fogcheck {

/// NAME=value for each variable that chooses or changes a driver, with its paths made absolute. No others are kept, as
/// reports get published and they may hold secrets.
std::vector<std::string> driver_environment();

}  // namespace fogcheck
