#pragma once

#include "reference/findings/findings.hpp"

namespace fogcheck {

/// Makes one bug of those that no single cause and conditions describe, and that a maintainer would mend together.
void join_related(std::vector<Bug>& bugs, const std::vector<std::shared_ptr<Trial>>& trials);

/// Leaves the other with none.
void take_members(Bug& bug, Bug& other);

}  // namespace fogcheck
