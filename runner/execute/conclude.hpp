// From the results of a run's cases to its findings.
#pragma once

#include "reference/findings/findings.hpp"
#include "reports/results/results.hpp"
#include "runner/cli/options.hpp"

namespace fogcheck {

/// Gives a result that failed with nothing to judge, such as a crash, a trial that says so.
void complete_trial(CaseResult& result, const Case& the_case, const Driver& driver);

struct Conclusion {
  std::vector<Finding> findings;
  std::optional<SuggestedLook> look;
};

/// Also sets each case's diagnosis, and lets go of its trial. `draw` may be empty.
Conclusion conclude(std::vector<CaseResult>& results, const DrawTrial& draw, const Options& options);

}  // namespace fogcheck
