// Whether a law that fits some of a bug's pictures is only close to one that fits more of them.
#pragma once

#include "reference/findings/inquiry.hpp"

namespace fogcheck {

struct Rival {
  Cause law;
  bool is_shown = false;  ///< It predicts a picture that it could hardly fit by chance.
};

/// A law that predicts the bug's `own` pictures, and others under its conditions that its cause does not. Those are
/// taken from the run and from `dissent`.
std::optional<Rival> better_law(const Docket& docket, const Bug& bug, const std::vector<const Lead*>& own,
                                Trials dissent);

}  // namespace fogcheck
