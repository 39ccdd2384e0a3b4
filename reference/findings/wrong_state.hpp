#pragma once

#include "reference/findings/findings.hpp"

namespace fogcheck {

/// Asks the driver for its state after a few wrong pictures. If a known wrong answer predicts them, they are that
/// bug's.
void join_wrong_state(std::vector<Bug>& bugs, const std::vector<std::shared_ptr<Trial>>& trials, const DrawTrial& draw);

}  // namespace fogcheck
