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

/// Gives what the renderer makes of a control, if it can. Only a GL driver is asked for any but control_of(scene).
using DrawControl = std::function<std::optional<Observation>(const Scene& control)>;

inline std::optional<Observation> no_control(const Scene& /*control*/) { return std::nullopt; }

/// Throws InputError for a case that lacks a control or a depth buffer that it needs, and TooLittleToJudge for a
/// picture that holds only because so little of it can be judged.
Ruling rule_on(const Case& the_case, const Driver& driver, const Observation& observation, const JudgeOptions& options,
               const DrawControl& draw_control);

}  // namespace fogcheck
