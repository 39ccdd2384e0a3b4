#include "reference/findings/simplify.hpp"

#include <nlohmann/json.hpp>

#include "cases/generate/combinations.hpp"
#include "cases/generate/random_scene.hpp"
#include "reference/findings/neighbours.hpp"

namespace fogcheck {
namespace {

/// With the plainest member of its family in its place, if a case needs one. The mode has no plainest.
std::optional<ConditionSet> without(ConditionSet set, std::size_t condition) {
  const auto family = all_conditions()[condition].family;
  const auto plainest = static_cast<std::size_t>(std::ranges::find(all_conditions(), family, &Condition::family) -
                                                 all_conditions().begin());
  if (family == "mode" || (is_in_every_case(family) && plainest == condition)) return std::nullopt;
  if (is_in_every_case(family))
    std::ranges::replace(set, condition, plainest);
  else
    std::erase(set, condition);
  return is_feasible(set) ? std::optional(set) : std::nullopt;
}

/// Takes conditions away for as long as the test holds: many at a time at first, and in the end one by one.
ConditionSet reduced(ConditionSet set, const std::function<bool(const Case&)>& test) {
  std::set<ConditionSet> tried = {set};
  for (auto chunk = set.size() / 2; chunk > 0; chunk /= 2) {
    const ConditionSet start(set.rbegin(), set.rend());
    for (std::size_t first = 0; first < start.size(); first += chunk) {
      auto fewer = set;
      for (const auto condition : std::span(start).subspan(first, std::min(chunk, start.size() - first)))
        fewer = without(fewer, condition).value_or(fewer);
      if (tried.insert(fewer).second && test(combination_case(fewer))) set = fewer;
    }
  }
  return set;
}

}  // namespace

void simplify(const Case& start, const Probing& probing) {
  if (const auto whole = conditions_of(start); !whole.empty()) {
    const auto guess = reduced(whole, probing.seems_affected);
    reduced(guess != whole && probing.shows_bug(combination_case(guess)) ? guess : whole, probing.shows_bug);
    return;
  }
  auto json = editable_json(start);
  if (json.is_null()) return;
  int tries = 0;
  shrink(std::move(json), [&](const Json& smaller) {
    const auto made = tries++ < probing.most_tries ? valid_case(smaller) : std::nullopt;
    return made && probing.shows_bug(*made);
  });
}

}  // namespace fogcheck
