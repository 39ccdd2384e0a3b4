// Tests ideas about one failure, and keeps those that explain all of it. Each throws OutOfTime once the time is up.
#pragma once

#include "reference/diagnose/fault.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck {

class Detective {
 public:
  Detective(const Reference& reference, const Observation& observation, const Judgement& judgement, Deadline deadline);

  const Reference& reference;
  const Observation& observation;
  std::vector<Cause> causes;

  [[nodiscard]] bool knows(const std::string& id) const { return std::ranges::count(causes, id, &Cause::id) > 0; }

  void try_fault(const Fault& fault, std::optional<double> fitted = {});

  /// Whether one of these laws for each group explains the picture, as `observed` gives it.
  std::optional<Choice> explain(const Candidates& laws, const Observed& observed, double extra_slack = 0);

  /// Whether the driver would be right had it run this trace, which is rasterised anew.
  bool would_be_right(Trace trace, const RasterOptions& options, const Observed& observed);
  bool would_be_right(Trace trace) {
    return would_be_right(std::move(trace), reference.fragments().options(), observation.image);
  }

  /// The picture, with its alpha left out of the comparison.
  [[nodiscard]] static Observed without_alpha(const Observed& observed);

 private:
  std::optional<Choice> search(const Fragments& fragments, const Candidates& laws, const Observed& observed,
                               double extra_slack, std::vector<Witness>& witnesses) const;
  [[nodiscard]] std::vector<std::pair<double, double>> curve_of(const Hypothesis& hypothesis) const;

  const Judgement& judgement_;
  Deadline deadline_;
  std::vector<Witness> witnesses_;
};

/// Mistakes in handling state: a call that had no effect, a change that came too late, a pop that did too little.
void try_lost_state(Detective& detective);

/// Mistakes in saving an image, and not in fog.
void try_image_mistakes(Detective& detective);

}  // namespace fogcheck
