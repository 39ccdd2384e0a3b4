// A covering array: few cases, among which every feasible two, or three, conditions come together.
#pragma once

#include <cstdint>

#include "cases/generate/conditions.hpp"
#include "cases/scene/case.hpp"

namespace fogcheck {

/// The same on every machine. With a `strength` of 3, those of 2 come first.
std::vector<ConditionSet> covering_array(int strength);

bool is_feasible(const ConditionSet& conditions);
Case combination_case(ConditionSet conditions);
/// Empty for a case that is no combination.
ConditionSet conditions_of(const Case& one);

/// A whole case with none of `barred`, and as many of `wanted` as can be, the first first. Empty if there is none.
ConditionSet nearest_feasible(const std::vector<std::size_t>& wanted, const ConditionSet& barred = {});

/// A case for each set of the covering array.
std::vector<Case> combination_cases(int strength);

/// Some conditions that go together, at random.
ConditionSet random_conditions(std::uint64_t seed);

/// How many pairs of conditions some case can have.
std::size_t feasible_pairs();

}  // namespace fogcheck
