// A capture has no geometry that could be validated, so what it can prove is weighed from its pictures.
#pragma once

#include "reference/judge/judge.hpp"

namespace fogcheck {

/// Throws InputError for a control or a depth buffer that is absent, or cannot be the frame's.
Aids aids_of_capture(const Scene& scene, std::optional<Image> control, const DepthImage* depth);

Matrix projection_of(const Scene& scene);

/// Whether so many pixels that are a little outside their range are a fault, and no imprecision.
bool is_systematic(const Fragments& fragments, std::size_t misses);

/// Why a 5% error in density could pass, if it could.
std::optional<std::string> why_capture_is_blind(const Reference& reference, const Choice& choice);

}  // namespace fogcheck
