// From a run's failures to its bugs: what happens, when, and the smallest case that shows it.
#pragma once

#include "reference/findings/trial.hpp"

namespace fogcheck {

/// Draws a case that is not one of the run's. Null if the renderer cannot. Calls on different lanes may overlap.
using DrawTrial = std::function<std::shared_ptr<Trial>(const Case&, std::size_t lane)>;

struct Bug {
  struct Member {
    std::size_t trial = 0;
    Cause cause;  ///< As this trial shows it.
  };

  Cause cause;
  std::string what;
  When when;
  bool is_exact = true;                  ///< Otherwise some cases that meet the conditions pass.
  std::vector<Member> members;           ///< The most telling first.
  std::shared_ptr<Trial> smallest = {};  ///< Null if it is the first member's own case.
  bool is_hidden = false;                ///< Its members show another bug, and this one only once that is avoided.
};

/// Every part of every diagnosis goes to a bug. `draw`, if given, is asked for further scenes.
std::vector<Bug> find_bugs(const std::vector<std::shared_ptr<Trial>>& trials, const DrawTrial& draw = {}, int jobs = 1);

bool fits_all(const Cause& cause, const std::vector<const Diagnosis*>& failures);

/// For a message about a bug that is only described: the named causes that fit all its cases, perhaps by chance.
std::string possible_causes(const std::vector<const Diagnosis*>& failures);

/// The measured causes, other than the one claimed, that fit all its cases as well.
std::string rival_fits(const Cause& claimed, const std::vector<const Diagnosis*>& failures);

}  // namespace fogcheck
