// Further scenes, drawn to test one cause and its conditions before they are claimed.
#pragma once

#include "reference/findings/docket.hpp"

namespace fogcheck {

using Trials = std::vector<std::shared_ptr<Trial>>;

/// One trial for each case, or null.
Trials draw_all(const DrawTrial& draw, const std::vector<Case>& cases, int jobs);

class Inquiry {
 public:
  /// It changes the bug's conditions and its smallest case. The leads are all that the cause fits.
  Inquiry(const Docket& docket, const DrawTrial& draw, Bug& bug, const std::vector<const Lead*>& leads,
          const Lead& seed, Objections& objections);

  /// Draws simpler scenes and their neighbours, and takes the conditions anew with what they show.
  void hold();

  /// The scenes that meet the conditions, and are wrong in another way than the cause predicts.
  Trials dissent;
  // What other numbers for fog have shown.
  bool is_chance = false;
  bool is_confirmed = false;

 private:
  [[nodiscard]] Trial::Bearing bearing_of(const Trial& trial, const Chosen& chosen) const;
  /// Notes what the trial shows, and returns whether that is the bug.
  bool weigh(const std::shared_ptr<Trial>& drawn);
  void find_smallest();
  void try_other_numbers(const Case& smallest);
  void take_conditions();
  bool disprove_an_absence();
  void test_absences();

  const Docket& docket_;
  const DrawTrial& draw_;
  Bug& bug_;
  const std::vector<const Lead*>& leads_;
  const Lead& seed_;
  Objections& objections_;
  std::vector<Facts> failures_;
  Facts unpredicted_;
  Facts plainest_;  ///< The facts of the smallest failure so far, of which conditions are made.
};

}  // namespace fogcheck
