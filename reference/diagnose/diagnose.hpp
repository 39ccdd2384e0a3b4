// Finds every cause that fits one failure. Which of them is claimed is for the run as a whole to decide.
#pragma once

#include "reference/diagnose/detective.hpp"

namespace fogcheck {

/// After this long, it gives the causes that it has found so far.
inline constexpr std::chrono::seconds diagnosis_time{10};

/// For a verdict of Fail, or a fault outside fog. Each of its parts gets at least a description.
Diagnosis diagnose(const Reference& reference, const Observation& observation, const Judgement& judgement,
                   std::vector<Applied> given = {}, std::chrono::steady_clock::duration time = diagnosis_time);

}  // namespace fogcheck
