// From what a renderer did to the case's result.
#pragma once

#include "reference/judge/blame.hpp"
#include "reports/results/baseline.hpp"
#include "runner/cli/options.hpp"

namespace fogcheck {

/// How much to work out beyond the status.
enum class Depth : std::uint8_t {
  StatusOnly,
  Causes,    ///< The causes of a failure.
  Usual,     ///< Measurements too, and a page in the report for a failure or a warning.
  WithPage,  ///< A page even for a pass.
};

struct Job {
  const Case* the_case = nullptr;
  Depth depth = Depth::Usual;
  bool is_listed_to_skip = false;
  const Baseline* baseline = nullptr;
};

CaseResult skipped(const Case& the_case, SkippedBy by, std::string reason);

/// The result of a case that --skips, the driver's hello or the look leaves out.
std::optional<CaseResult> skip_before_drawing(const Job& job, const Driver& driver, const Options& options);

/// A result with no observation behind it.
CaseResult bare_result(const Case& the_case, std::optional<Status> outcome, std::string message);

JudgeOptions judging_of(const Options& options);

/// A driver that has no numbered fog types is given other steps, and it is those that its bugs act on. Null if it is
/// not.
std::shared_ptr<const Case> case_as_drawn(const Case& the_case, const Driver& driver);

/// The case and the driver must outlive the result's trial.
CaseResult evaluate(const Case& the_case, const Driver& driver, const Observation& observation,
                    const DrawControl& draw_control, JudgeOptions judging, bool strict, Depth depth);

}  // namespace fogcheck
