// The conditions that a driver may key its pipeline on, and the case that draws fog under any set of them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cases/format/json.hpp"
#include "cases/scene/company.hpp"

namespace fogcheck {

struct Recipe;

struct Condition {
  std::string_view name;
  std::string_view family;  ///< Its members exclude each other.
  Availability needs = {};
  std::string_view excludes = {};  ///< Names of conditions, families or kinds, with spaces between.
  std::function<void(Recipe&)> apply = {};
  std::string_view kind = {};  ///< A broader name: lines, for a line strip.
  /// Conditions that real drivers lack, get wrong, or that take the rest down another path. A case with one answers
  /// only for the sets that have the same risk.
  std::string_view risk = {};
  int edition = 1;
};

/// The families that every case has a member of come first, and in each the plainest member.
const std::vector<Condition>& all_conditions();
bool is_in_every_case(std::string_view family);

using ConditionSet = std::vector<std::size_t>;  ///< Indices into those, rising.

/// By its name, its family or its kind.
bool is_listed(std::string_view words, const Condition& condition);

/// Lists of which a case can have members of any two, and not of all three.
const std::vector<std::array<std::string_view, 3>>& never_together();

bool go_together(const Condition& a, const Condition& b);

/// In the case format. Its name is a digest of the conditions, so it never comes to mean others.
Json case_with(const ConditionSet& conditions);

}  // namespace fogcheck
