#include "reference/findings/simplify.hpp"

#include <nlohmann/json.hpp>

#include "cases/format/load.hpp"
#include "cases/generate/combinations.hpp"
#include "cases/generate/random_scene.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck {
namespace {

/// A larger case is left as it is: each try would cost as much as the case did.
constexpr std::size_t most_json_bytes = 20'000;
constexpr int most_pixels = 256 * 256;

bool is_small(const Case& one) {
  return one.json.size() <= most_json_bytes && one.scene.width * one.scene.height <= most_pixels;
}

bool holds_for(const Json& json, const std::function<bool(const Case&)>& test) try {
  const auto made = read_case(json);
  return validate(made).empty() && test(made);
} catch (const InputError&) {
  return false;
}

ConditionSet conditions_of(const Case& one) {
  ConditionSet set;
  for (std::size_t i = 0; i < all_conditions().size(); ++i)
    if (std::ranges::count(one.conditions, all_conditions()[i].name) > 0) set.push_back(i);
  return set;
}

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
  if (!is_small(start)) return;
  auto json = Json::parse(start.json);
  for (const auto* key : {"expect", "description", "repeat"}) json.erase(key);
  int tries = 0;
  shrink(std::move(json),
         [&](const Json& smaller) { return tries++ < probing.most_tries && holds_for(smaller, probing.shows_bug); });
}

void vary(const Case& start, const std::function<void(const Case&)>& draw) {
  constexpr std::string_view others =
      "mode fog_coordinate eye_depth hint projection no_modelview moved scaled triangles triangle_fan quads thin_lines "
      "line_strip wide_lines small_points wide_points usual_route draw_arrays draw_elements";
  const auto own = conditions_of(start);
  for (const auto condition : own) {
    for (std::size_t other = 0; other < all_conditions().size(); ++other) {
      const auto& row = all_conditions()[other];
      if (other == condition || row.family != all_conditions()[condition].family || !is_listed(others, row)) continue;
      auto changed = own;
      std::ranges::replace(changed, condition, other);
      if (is_feasible(changed)) draw(combination_case(changed));
    }
  }
  auto json = own.empty() && is_small(start) ? Json::parse(start.json) : Json::object();
  if (!json.contains("fog")) return;
  json.erase("expect");
  for (const auto& mode : tokens::modes) {
    json["fog"]["mode"] = mode.name;
    holds_for(json, [&](const Case& changed) {
      draw(changed);
      return true;
    });
  }
}

}  // namespace fogcheck
