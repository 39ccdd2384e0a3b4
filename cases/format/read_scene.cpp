#include <fmt/format.h>

#include <algorithm>

#include "cases/format/forms.hpp"
#include "cases/format/scene_json.hpp"
#include "cases/scene/driver.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

const Assignment* find_assignment(const Set& set, Param param) {
  const auto found = std::ranges::find(set.assignments, param, &Assignment::param);
  return found == set.assignments.end() ? nullptr : &*found;
}

void apply_fog_type(const Node& node, Scene& scene, Set& set) {
  const auto type = node.is_number() ? node.number() : -1;
  if (type != 0 && type != 1 && type != 2 && type != 4 && type != 5 && type != 6)
    node.expected("fog type 0, 1 or 2 (table fog: linear, exp, exp2) or 4, 5 or 6 (the same as range fog)");
  scene.fog_type = static_cast<int>(type);
  constexpr double modes[] = {gl::linear, gl::exp, gl::exp2};
  const Assignment implied[] = {{Param::Mode, {modes[static_cast<int>(type) % 4]}},
                                {Param::Distance, {1.0 * (type >= 4 ? gl::eye_radial : gl::eye_plane_absolute)}},
                                {Param::Source, {gl::fragment_depth}}};
  for (const auto& [param, value] : implied)
    if (const auto* given = find_assignment(set, param); given && given->value != value)
      node.fail(
          fmt::format(R"(a type fixes the {0}, and "{0}" says otherwise. Give one of the two.)", info(param).name));
  std::erase_if(set.assignments, [](auto& a) { return a.param == Param::Mode || a.param == Param::Distance; });
  set.assignments.push_back(implied[0]);
  if (!find_assignment(set, Param::Color)) set.assignments.push_back({Param::Color, scene.background});
}

Set read_fog(const Node& node, Scene& scene) {
  Set set{read_assignments(node, Via::Usual, true)};
  for (const auto& [key, value] : node.members())
    if (find_param(key) == Param::Color && info(scene.target).holds_unit_colors) read_unit_color(value, scene.target);
  if (const auto type = node.find("type")) apply_fog_type(*type, scene, set);
  if (!find_assignment(set, Param::Enabled)) set.assignments.push_back({Param::Enabled, {1}});
  // Spelling out an initial value must not make a case skip on a driver that lacks the parameter.
  std::erase_if(set.assignments,
                [](auto& a) { return !info(a.param).feature.empty() && a.value == info(a.param).initial; });
  return set;
}

void read_geometry(const Node& node, Scene& scene) {
  node.limit_items(limits::steps_per_case, "draws");
  bool coord_changed = false;
  std::size_t vertices = 0;
  for (const auto& item : node.is_object() ? std::vector{node} : node.items()) {
    auto draw = read_draw(item, scene.target);
    if (coord_changed && draw.fog_coords.empty()) draw.fog_coords = {0};
    coord_changed = !draw.fog_coords.empty();
    vertices += draw.positions.size();
    if (vertices > limits::vertices_per_case)
      node.fail(fmt::format("there are more vertices than the limit of {}.", limits::vertices_per_case));
    scene.steps.push_back({std::move(draw), item.place()});
  }
}

void read_needs(const Node& node, Scene& scene) {
  for (const auto& item : node.items()) {
    const auto name = item.text();
    const auto known = feature_names();
    if (std::ranges::find(known, name) == known.end())
      item.fail(fmt::format("unknown feature \"{:.60}\". {}", name, suggestion(name, known)));
    scene.stated_needs.insert(name);
  }
}

void read_company(const Node& node, Scene& scene) {
  if (info(scene.target).channels != 4) node.fail("company needs an RGBA target.");
  for (const auto& item : node.is_array() ? node.items() : std::vector{node}) {
    const auto one = static_cast<Company>(item.token(tokens::company()));
    if (scene.has(one)) continue;
    for (const auto other : scene.company)
      if (!go_together(info(one), info(other)))
        item.fail(fmt::format("{} and {} exclude each other. Keep one.", info(other).name, info(one).name));
    scene.company.insert(std::ranges::upper_bound(scene.company, one), one);
  }
}

void read_capture(const Node& node, Scene& scene) {
  for (const auto* key : {"geometry", "steps", "with", "target", "expect", "depth_test"})
    if (const auto other = node.find(key)) other->fail("a capture has only a size, matrices and fog. Remove this key.");
  for (const auto* key : {"size", "projection", "fog"})
    if (!node.find(key)) node.fail(fmt::format(R"(a capture needs the frame's "{}".)", key));
  const auto capture = node.at("capture");
  capture.only(form::capture().key_names());
  scene.capture = static_cast<DepthKind>(capture.at("depth").token(tokens::depth_kinds));
}

}  // namespace

Scene read_scene(const Node& node, std::vector<std::string_view> other_keys) {
  std::ranges::copy(form::scene().key_names(), std::back_inserter(other_keys));
  node.only(other_keys);
  Scene scene;
  if (const auto size = node.find("size")) {
    const auto [width, height] = size->pair();
    scene.width = width.integer(1, limits::picture_side);
    scene.height = height.integer(1, limits::picture_side);
  }
  node.read_token("target", tokens::targets(), scene.target);
  if (const auto background = node.find("background")) {
    scene.background = read_color(*background, scene.target);
    if (info(scene.target).channels == 4 &&
        !std::ranges::all_of(scene.background, [](double x) { return x >= 0 && x <= 1; }))
      background->expected("a colour in 0..1 (divide 0..255 values by 255)");
  }
  scene.new_context = node.flag("new_context");
  if (const auto needs = node.find("needs")) read_needs(*needs, scene);
  if (const auto with = node.find("with")) read_company(*with, scene);
  if (const auto projection = node.find("projection"))
    scene.steps.push_back({LoadMatrix{true, read_projection(*projection, 1.0 * scene.width / scene.height)}});
  if (const auto modelview = node.find("modelview"))
    scene.steps.push_back({LoadMatrix{false, read_modelview(*modelview)}});
  if (const auto fog = node.find("fog")) scene.steps.push_back({read_fog(*fog, scene), fog->place()});
  if (node.find("capture")) read_capture(node, scene);
  if (node.flag("depth_test") && scene.fog_type)
    node.at("depth_test").fail("a case with a fog type has no depth test.");
  if (node.flag("depth_test")) scene.steps.push_back({Set{{{Param::DepthTest, {1}}}}, "depth_test"});
  if (const auto geometry = node.find("geometry")) read_geometry(*geometry, scene);
  if (const auto list = node.find("steps")) {
    for (auto& step : read_steps(*list, scene)) {
      if (scene.fog_type && !std::holds_alternative<Draw>(step.action) &&
          !std::holds_alternative<LoadMatrix>(step.action))
        list->fail("with a fog type, steps can only draw and load matrices.");
      scene.steps.push_back(std::move(step));
    }
  }
  const auto performs = [](const Step& step) { return std::holds_alternative<Perform>(step.action); };
  if (!scene.company.empty() && std::ranges::any_of(scene.steps, performs))
    node.at("with").fail("an operation would disturb the company. Give it a case of its own.");
  for_each_step(scene.steps, [&](const Step& step) {
    const auto* set = std::get_if<Set>(&step.action);
    const auto* blend = set ? find_assignment(*set, Param::Blend) : nullptr;
    for (const auto one : scene.company)
      if (blend && blend->value[0] != 0 && info(one).family == "after_fog")
        node.at("with").fail(fmt::format("{} and blend exclude each other. Keep one.", info(one).name));
  });
  return scene;
}

}  // namespace fogcheck
