#pragma once

#include <cstdint>
#include <functional>

#include "cases/format/json.hpp"

namespace fogcheck {

/// A case in the case format. The same seed and index give the same case on any machine.
Json random_scene(std::uint64_t seed, std::uint64_t index);

/// Takes parts away and rounds numbers for as long as `still_fails` holds.
Json shrink(Json scene, const std::function<bool(const Json&)>& still_fails);

}  // namespace fogcheck
