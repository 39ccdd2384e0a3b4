// Known results, and what they make of a run's statuses.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "reports/results/results.hpp"

namespace fogcheck {

struct BaselineEntry {
  Status status = Status::Fail;
  std::string reason;                        ///< The comment above its group.
  std::optional<std::vector<Cause>> causes;  ///< Known only from a results.json, as is the signature.
  std::string signature = {};
  std::optional<BadPixel> worst = {};
  bool is_vague = false;  ///< A results.csv said ExpectedFail, and not how it failed.
};
using Baseline = std::map<std::string, BaselineEntry>;

/// Reads failures.csv, results.csv or results.json. Throws InputError.
Baseline read_baseline(std::string_view text);

/// Sets each case's status from its outcome. A listed failure for which `has_vanished` holds is added as Missing.
void apply_baseline(const Baseline& baseline, std::vector<CaseResult>& cases,
                    const std::function<bool(const std::string&)>& has_vanished);

}  // namespace fogcheck
