// Only fog is blamed for fog: a case that fails, or that has company, is held against its control.
#pragma once

#include <functional>
#include <memory>

#include "reference/judge/judge.hpp"

namespace fogcheck {

// Two of the faults outside fog.
inline constexpr const char *nothing_drawn = "nothing is drawn",
                            *too_little_drawn = "too little is drawn to judge fog by";

/// A judgement, and the reference that it rests on.
struct Ruling {
  std::unique_ptr<const Reference> reference;
  Judgement judgement;
  bool checked_fog = true;  ///< A fault in fog would have shown.
};

/// Gives what the renderer makes of control_of(scene), if it can. It is called at most once.
using DrawControl = std::function<std::optional<Observation>()>;

/// Throws InputError for a case that lacks a control or a depth buffer that it needs, and TooLittleToJudge for a
/// picture that holds only because so little of it can be judged.
Ruling rule_on(const Case& the_case, const Driver& driver, const Observation& observation, const JudgeOptions& options,
               const DrawControl& draw_control);

}  // namespace fogcheck
