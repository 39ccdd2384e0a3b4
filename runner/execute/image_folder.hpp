// The folder that `check` reads: NAME.png, and beside it control/, depth/ and mask/.
#pragma once

#include "runner/execute/evaluate.hpp"

namespace fogcheck {

CaseResult check_image(const Case& the_case, const Driver& driver, const Options& options, Depth depth);

}  // namespace fogcheck
