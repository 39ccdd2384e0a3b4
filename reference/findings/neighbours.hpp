// Cases that differ from a given one in one way, to be drawn when the run's own cannot tell.
#pragma once

#include "cases/generate/conditions.hpp"
#include "cases/scene/case.hpp"
#include "reference/diagnose/facts.hpp"

namespace fogcheck {

/// Without what would no longer be true of a changed case. Null for a large one, as each try would cost as much as it
/// did.
Json editable_json(const Case& one);
std::optional<Case> valid_case(const Json& json);

/// With other modes, primitives and the like, and with another of a kind in the place of each feature.
std::vector<Case> in_other_forms(const Case& start);

/// The case with an unrelated feature in place of its only one. Without any it would have no control, and some bugs
/// show only there.
std::optional<Case> in_other_company(const Case& start);

/// With other numbers for fog. Under one set of them, end times 0.8 is also end less 10.
std::vector<Case> with_other_numbers(const Case& start);

// The nearest combination whose draw has a fact, or lacks it. Empty if there is none.
ConditionSet with_fact(const ConditionSet& start, std::size_t bit);
ConditionSet without_fact(const ConditionSet& start, std::size_t bit);

}  // namespace fogcheck
