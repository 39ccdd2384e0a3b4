#pragma once

#include "reference/findings/findings.hpp"

namespace fogcheck {

/// Asks the driver for its state after each bug's smallest picture. If another bug's wrong answers predict that, the
/// two are one.
void join_wrong_state(std::vector<Bug>& bugs, const std::vector<std::shared_ptr<Trial>>& trials, const DrawTrial& draw);

}  // namespace fogcheck
