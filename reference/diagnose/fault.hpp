// A named fault turns a group's legal laws into wrong ones.
#pragma once

#include "reference/diagnose/cause.hpp"
#include "reference/fog/law.hpp"
#include "reference/judge/measure.hpp"

namespace fogcheck {

struct Fault {
  std::string id;
  std::string_view rule;  ///< The one that it breaks first of all, where that is plain.
  /// Makes the state what the driver took it to be, and returns the sentence; empty if it could not touch this group.
  std::function<std::string(Group&)> misread;
  /// Then changes each law that would be legal in that state.
  std::function<void(const Group&, Law&)> bend = {};
  Cause::Breadth breadth = Cause::Breadth::Specific;
};

const std::vector<Fault>& named_faults();

struct FittedFault {
  Fault fault;
  double value;
};

/// Mistakes in the curve's parameters, fitted to measured factors.
std::vector<FittedFault> fit_faults(const std::vector<FactorSample>& samples, const Hypothesis& hypothesis);

/// One of each kind that fit_faults() may give.
std::vector<Fault> kinds_of_fitted_fault();

/// A `bend` that passes each factor through `change`.
std::function<void(const Group&, Law&)> after_factor(std::function<Interval(Interval)> change);

}  // namespace fogcheck
