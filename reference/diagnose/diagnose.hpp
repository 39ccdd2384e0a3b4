// Tries the named faults on a failure.
#pragma once

#include "reference/diagnose/cause.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck {

/// After this long, it gives the causes that it has found so far.
inline constexpr std::chrono::seconds diagnosis_time{10};

/// For a verdict of Fail.
Diagnosis diagnose(const Reference& reference, const Observation& observation, const Judgement& judgement,
                   std::chrono::steady_clock::duration time = diagnosis_time);

}  // namespace fogcheck
