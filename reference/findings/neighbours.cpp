#include "reference/findings/neighbours.hpp"

#include <nlohmann/json.hpp>

#include "cases/format/load.hpp"
#include "cases/format/scene_json.hpp"
#include "cases/generate/combinations.hpp"
#include "reference/diagnose/events.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck {
namespace {

constexpr int most_siblings = 3;

bool is_small(const Case& one) {
  constexpr std::size_t most_json_bytes = 20'000;
  constexpr int most_pixels = 256 * 256;
  return one.json.size() <= most_json_bytes && one.scene.width * one.scene.height <= most_pixels;
}

Facts facts_of_draw(const ConditionSet& conditions) {
  if (conditions.empty()) return {};
  const auto scene = combination_case(conditions).scene;
  const auto events = events_of(scene, trace_scene(scene, image_driver(scene)));
  return shared_facts(events, Event::Kind::Draw, choose(events, Event::Kind::Draw, {}));
}

/// The conditions that each give a draw this fact.
ConditionSet conditions_giving(std::size_t bit) {
  static const auto given = [] {
    std::vector<Facts> all;
    for (std::size_t condition = 0; condition < all_conditions().size(); ++condition) {
      const auto plainest = nearest_feasible({condition});
      all.push_back(facts_of_draw(plainest) & ~facts_of_draw(nearest_feasible(plainest, {condition})));
    }
    return all;
  }();
  ConditionSet some;
  for (std::size_t condition = 0; condition < given.size(); ++condition)
    if (given[condition][bit]) some.push_back(condition);
  return some;
}

}  // namespace

Json editable_json(const Case& one) {
  if (!is_small(one)) return nullptr;
  auto json = Json::parse(one.json);
  for (const auto* key : {"expect", "description", "repeat"}) json.erase(key);
  return json;
}

std::optional<Case> valid_case(const Json& json) try {
  auto made = read_case(json);
  return validate(made).empty() ? std::optional(std::move(made)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

std::vector<Case> in_other_forms(const Case& start) {
  constexpr std::string_view others =
      "mode fog_coordinate eye_depth hint projection no_modelview moved scaled triangles triangle_fan quads thin_lines "
      "line_strip wide_lines small_points wide_points usual_route draw_arrays draw_elements";
  std::vector<Case> cases;
  const auto own = conditions_of(start);
  for (const auto condition : own) {
    const auto family = all_conditions()[condition].family;
    int siblings = 0;
    for (std::size_t other = 0; other < all_conditions().size(); ++other) {
      const auto& row = all_conditions()[other];
      if (other == condition || row.family != family ||
          (is_in_every_case(family) ? !is_listed(others, row) : siblings == most_siblings))
        continue;
      auto changed = own;
      std::ranges::replace(changed, condition, other);
      if (!is_feasible(changed)) continue;
      cases.push_back(combination_case(changed));
      ++siblings;
    }
  }
  auto json = own.empty() ? editable_json(start) : Json();
  for (std::size_t i = 0; i < start.scene.company.size() && json.contains("with"); ++i) {
    const auto& feature = info(start.scene.company[i]);
    int siblings = 0;
    for (const auto& row : all_company()) {
      if (&row == &feature || row.family != feature.family || siblings == most_siblings) continue;
      auto changed = json;
      std::ranges::replace(changed["with"], Json(feature.name), Json(row.name));
      auto made = valid_case(changed);
      if (!made) continue;
      cases.push_back(*std::move(made));
      ++siblings;
    }
  }
  if (!json.contains("fog")) return cases;
  for (const auto& mode : tokens::modes) {
    json["fog"]["mode"] = mode.name;
    if (auto made = valid_case(json)) cases.push_back(*std::move(made));
  }
  return cases;
}

std::optional<Case> in_other_company(const Case& start) {
  auto json = start.scene.company.size() == 1 ? editable_json(start) : Json();
  if (!json.contains("with")) return std::nullopt;
  json["with"] = Json::array({start.scene.has(Company::Scissor) ? "stencil" : "scissor"});
  return valid_case(json);
}

std::vector<Case> with_other_numbers(const Case& start) {
  struct Change {
    double density, start, end;  ///< As multiples.
    Color color;
  };
  // The last has start near end, where a wrong start shows most. The colours leave room to be too bright.
  static const Change changes[] = {{1.6, 0.3, 0.74, {0.1, 0.7, 0.5, 0.7}},
                                   {0.6, 1.3, 1.5, {0.5, 0.1, 0.7, 0.2}},
                                   {1.2, 1.9, 0.62, {0.1, 0.3, 0.7, 0.6}}};
  std::vector<Case> cases;
  if (!is_small(start)) return cases;
  for (const auto& change : changes) {
    auto scene = start.scene;
    // A case may lean on an initial value.
    if (!scene.fog_type)
      scene.steps.insert(scene.steps.begin(), {Set{{{Param::Density, info(Param::Density).initial},
                                                    {Param::End, info(Param::End).initial},
                                                    {Param::Color}}}});
    for_each_assignment(scene.steps, [&](const Step&, const Set&, Assignment& one) {
      if (one.param == Param::Density) one.value[0] *= change.density;
      if (one.param == Param::Start) one.value[0] *= change.start;
      if (one.param == Param::End) one.value[0] *= change.end;
      if (one.param == Param::Color) one.value = change.color;
    });
    // A combination with samples is drawn on the fog's own colour.
    if (scene.has_samples()) scene.background = {change.color[0], change.color[1], change.color[2], 1};
    if (auto made = valid_case(Json::parse(with_scene(start, std::move(scene)).json)))
      cases.push_back(*std::move(made));
  }
  return cases;
}

ConditionSet with_fact(const ConditionSet& start, std::size_t bit) {
  ConditionSet best;
  for (const auto condition : conditions_giving(bit)) {
    auto wanted = start;
    wanted.insert(wanted.begin(), condition);
    if (auto made = nearest_feasible(wanted); made.size() > best.size()) best = std::move(made);
  }
  return best;
}

ConditionSet without_fact(const ConditionSet& start, std::size_t bit) {
  const auto made = nearest_feasible(start, conditions_giving(bit));
  return made == start ? ConditionSet() : made;
}

}  // namespace fogcheck
