// Writes the reports of finished runs, and tells the verdict.
#pragma once

#include "reports/results/results.hpp"
#include "runner/cli/output_folder.hpp"

namespace fogcheck {

/// Prints at once, and never throws: a closed standard output must not cost the results.
void say(const std::string& text);

/// Returns the exit code.
int publish(std::vector<Results> runs, OutputFolder& folder);

/// Its smallest case and reproducer, as STEM.json and STEM.c.
void stage_smallest(Finding& finding, const std::string& stem, OutputFolder& folder);

}  // namespace fogcheck
