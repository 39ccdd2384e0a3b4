// Takes the conditions of some bugs anew, once all the others are known.
#pragma once

#include "reference/findings/docket.hpp"

namespace fogcheck {

/// What is kept of a bug that had refuters set aside.
struct Doubt {
  std::vector<Facts> failures;
  Facts disproved;
};
using Doubts = std::map<std::size_t, Doubt>;  ///< By bug.

/// What was set aside must be explained by the other bugs, or be shut out by more conditions.
void answer_doubts(const Docket& docket, Bug& bug, const Doubt& doubt);

/// Where two bugs cancel, the first to be found seems to need conditions, and is found again for the rest.
void merge_twins(Docket& docket, Doubts& doubts);

}  // namespace fogcheck
