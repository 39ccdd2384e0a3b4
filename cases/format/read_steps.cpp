#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>

#include "cases/format/forms.hpp"
#include "cases/format/scene_json.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

using Action = decltype(Step::action);

/// A word, or a number so that a case can pass GL something that it must refuse.
double token_or_number(const Node& node, Tokens choices) {
  return node.is_number() ? node.number(0, 1 << 24) : node.token(choices);
}

Param read_param(const Node& node, const std::string& word, bool (ParamInfo::*allowed)() const) {
  const auto param = find_param(word);
  if (param && (info(*param).*allowed)()) return *param;
  std::vector<std::string_view> names;
  for (const auto& row : all_params())
    if ((row.*allowed)()) names.push_back(row.name);
  node.fail(fmt::format("unknown key \"{:.60}\". {}", word, suggestion(word, names)));
}

Vec4 read_value(const Node& node, const ParamInfo& row, Via via) {
  const bool integers = row.setter == Setter::Fog && info(via).number == ViaInfo::Number::Integer;
  const bool fixed = row.setter == Setter::Fog && info(via).number == ViaInfo::Number::Fixed;
  const auto number = [&](const Node& item) {
    if (row.range && row.range->whole)
      return static_cast<double>(item.integer(static_cast<int>(row.range->low), static_cast<int>(row.range->high)));
    if (row.range) return item.number(row.range->low, row.range->high);
    if (integers) return static_cast<double>(item.integer(INT_MIN, INT_MAX));
    return fixed ? item.number(-32768, 32767) : item.number();
  };
  switch (row.kind) {
    case ValueKind::Switch: return {node.boolean() ? 1.0 : 0.0};
    case ValueKind::Choice:
      if (!row.is_fog_key()) return {static_cast<double>(node.token(row.choices))};
      if (node.is_number() && (integers || fixed)) return {static_cast<double>(node.integer(0, 1 << 24))};
      return {token_or_number(node, row.choices)};
    case ValueKind::Number: return {number(node)};
    case ValueKind::Pair: return {number(node.pair().first), number(node.pair().second)};
    case ValueKind::Rgba: break;
  }
  auto color = read_color(node, Target::Rgba);
  const auto items = node.items();
  for (std::size_t i = 0; i < items.size(); ++i) color[i] = number(items[i]);
  if (integers && items.size() == 3) color[3] = INT_MAX;
  return color;
}

Action read_set(const Node& node, const Scene&) {
  Set set;
  node.read_token("via", tokens::vias(), set.via);
  set.assignments = read_assignments(node.at("set"), set.via, false);
  return set;
}

Action read_query(const Node& node, const Scene&) {
  Query query;
  const auto name = node.at("query");
  query.param = read_param(name, name.text(), &ParamInfo::is_queryable);
  node.read_token("as", tokens::query_types, query.type);
  const auto& row = info(query.param);
  if (query.type == QueryType::IsEnabled && row.kind != ValueKind::Switch)
    node.at("as").fail("is_enabled can ask about enabled, color_sum and array only.");
  if (const auto stated = node.find("is")) {
    if (row.kind == ValueKind::Rgba)
      query.stated = stated->numbers(4, 4);
    else if (stated->is_number())
      query.stated = {stated->number()};
    else if (row.kind == ValueKind::Choice && query.type != QueryType::Boolean)
      query.stated = {token_or_number(*stated, row.choices)};
    else
      query.stated = {stated->boolean() ? 1.0 : 0.0};
  }
  return query;
}

Push read_push(const Node& node, bool client) {
  Push push{0, client};
  for (const auto& item : node.is_array() ? node.items() : std::vector{node})
    push.groups |= item.token(client ? tokens::client_groups : tokens::groups);
  return push;
}

Pop read_pop(const Node& node, bool client) {
  if (!node.boolean()) node.expected("true");
  return {client};
}

template <class... Kinds>
std::vector<Step> read_nested(const Node& node, const Scene& scene, const char* refusal) {
  auto steps = read_steps(node, scene);
  for (const auto& step : steps) {
    if (!(std::holds_alternative<Kinds>(step.action) || ...)) node.fail(refusal);
    if (step.stated_error != gl::no_error)
      node.fail(R"(GL reports errors afterwards: put "error" on the enclosing step, or on the call_list.)");
  }
  return steps;
}

Action read_list(const Node& node, const Scene& scene) {
  List list;
  if (const auto id = node.find("id")) list.id = id->integer(1, limits::display_lists);
  list.execute = node.flag("execute");
  list.steps = read_nested<Set, LoadMatrix, Draw, Clear, Push, Pop, CallList, RasterPos, PixelRect, CoordPointer>(
      node.at("list"), scene, "a list cannot hold list, inside_begin, query, program or operation steps.");
  return list;
}

Action read_inside_begin(const Node& node, const Scene& scene) {
  auto steps = read_nested<Set, Query, Push, RasterPos, CoordPointer>(
      node.at("inside_begin"), scene, "only set, query, push, raster_pos, window_pos and coord_pointer can go here.");
  for (const auto& step : steps)
    if (const auto* set = std::get_if<Set>(&step.action))
      for (const auto& assignment : set->assignments)
        if (info(assignment.param).owner == Owner::OtherStage)
          node.at("inside_begin").fail("only fog's own state can be set here.");
  return InsideBegin{std::move(steps)};
}

RasterPos read_raster_pos(const Node& node, const Scene& scene, bool window) {
  RasterPos raster{read_position(node.at(window ? "window_pos" : "raster_pos")), window,
                   info(scene.target).initial_color};
  if (const auto color = node.find("color")) raster.color = read_color(*color, scene.target);
  return raster;
}

PixelRect read_pixel_rect(const Node& node, const Scene& scene, std::string_view key, PixelRect::Kind kind) {
  const auto [width, height] = node.at(key).pair();
  if (!info(scene.target).takes_pixel_rects) node.fail("bitmaps and pixel rectangles need an rgba or float target.");
  PixelRect rect{kind, width.integer(1, scene.width), height.integer(1, scene.height)};
  if (const auto color = node.find("color")) rect.color = read_color(*color, scene.target);
  if (kind != PixelRect::Kind::CopyPixels) return rect;
  const auto [x, y] = node.at("from").pair();
  rect.from_x = x.integer(0, scene.width - rect.width);
  rect.from_y = y.integer(0, scene.height - rect.height);
  return rect;
}

Action read_coord_pointer(const Node& step, const Scene&) {
  const auto node = step.at("coord_pointer");
  node.only(form::coord_pointer().key_names());
  CoordPointer pointer;
  if (const auto type = node.find("type")) pointer.type = static_cast<int>(token_or_number(*type, tokens::array_types));
  if (const auto stride = node.find("stride")) pointer.stride = stride->integer(INT_MIN, INT_MAX);
  if (const auto offset = node.find("offset")) pointer.offset = offset->integer(0, 1024);
  pointer.buffer = node.flag("buffer");
  return pointer;
}

Action read_program(const Node& step, const Scene&) {
  const auto node = step.at("program");
  node.only(form::program().key_names());
  UseProgram program;
  node.read_token("language", tokens::languages, program.language);
  node.read_token("vertex", tokens::vertex_stages, program.vertex);
  node.read_token("fragment", tokens::fragment_stages, program.fragment);
  if (const auto options = node.find("fog_options"))
    for (const auto& item : options->items()) program.fog_options.push_back(item.token(tokens::modes));
  node.read_token("through", tokens::passages, program.through);
  program.by_component = node.flag("by_component");
  if (program.through != Passage::Direct &&
      (program.language != Language::Glsl || program.vertex == VertexStage::Fixed))
    node.at("through").fail(R"(this carries the outputs of a GLSL vertex stage. Give a "vertex".)");
  const bool arb_only = !program.fog_options.empty() || program.vertex == VertexStage::Aliased ||
                        program.fragment == FragmentStage::AllTemporaries;
  if (arb_only && program.language != Language::Arb)
    node.fail(R"(fog_options, aliased and all_temporaries need "language": "arb".)");
  if (!program.fog_options.empty() && program.fragment == FragmentStage::Fixed)
    node.fail(R"(fog_options belong to a fragment program. Give a "fragment".)");
  return program;
}

using ReadStep = Action (*)(const Node&, const Scene&);

/// By the first key of each of form::steps().
const std::map<std::string_view, ReadStep>& step_readers() {
  using N = const Node&;
  using S = const Scene&;
  using enum PixelRect::Kind;
  static const std::map<std::string_view, ReadStep> table = {
      {"set", read_set},
      {"draw", [](N n, S s) -> Action { return read_draw(n.at("draw"), s.target); }},
      {"query", read_query},
      {"projection",
       [](N n, S s) -> Action {
         return LoadMatrix{true, read_projection(n.at("projection"), 1.0 * s.width / s.height)};
       }},
      {"modelview", [](N n, S) -> Action { return LoadMatrix{false, read_modelview(n.at("modelview"))}; }},
      {"clear", [](N n, S s) -> Action { return Clear{read_color(n.at("clear"), s.target)}; }},
      {"push", [](N n, S) -> Action { return read_push(n.at("push"), false); }},
      {"push_client", [](N n, S) -> Action { return read_push(n.at("push_client"), true); }},
      {"pop", [](N n, S) -> Action { return read_pop(n.at("pop"), false); }},
      {"pop_client", [](N n, S) -> Action { return read_pop(n.at("pop_client"), true); }},
      {"list", read_list},
      {"call_list",
       [](N n, S) -> Action {
         return CallList{n.at("call_list").integer(1, limits::display_lists), n.flag("from_array")};
       }},
      {"inside_begin", read_inside_begin},
      {"raster_pos", [](N n, S s) -> Action { return read_raster_pos(n, s, false); }},
      {"window_pos", [](N n, S s) -> Action { return read_raster_pos(n, s, true); }},
      {"bitmap", [](N n, S s) -> Action { return read_pixel_rect(n, s, "bitmap", Bitmap); }},
      {"draw_pixels", [](N n, S s) -> Action { return read_pixel_rect(n, s, "draw_pixels", DrawPixels); }},
      {"copy_pixels", [](N n, S s) -> Action { return read_pixel_rect(n, s, "copy_pixels", CopyPixels); }},
      {"coord_pointer", read_coord_pointer},
      {"program", read_program},
      {"operation", [](N n, S) -> Action {
         return Perform{static_cast<Operation>(n.at("operation").token(tokens::operations()))};
       }}};
  return table;
}

Step read_step(const Node& node, const Scene& scene) {
  std::vector<std::string_view> names;
  for (const auto& kind : form::steps()) {
    names.push_back(kind.keys.front().name);
    if (!node.find(names.back())) continue;
    node.only(kind.key_names());
    Step step{step_readers().at(names.back())(node, scene), node.place()};
    node.read_token("error", tokens::errors, step.stated_error);
    return step;
  }
  node.only(names);
  node.expected(fmt::format("a step: one of {}", fmt::join(names, ", ")));
}

}  // namespace

void check_via(const Node& node, Param param, Via via) {
  const auto setter = info(param).setter;
  if (setter == Setter::Fog && info(via).fog_function.empty()) node.fail("glFog comes as f, fv, i, iv, x and xv only.");
  if (setter == Setter::FogCoord && info(via).coord_function.empty())
    node.fail("glFogCoord comes as f, fv, d, dv, h and hv only.");
}

std::vector<Assignment> read_assignments(const Node& node, Via via, bool fog_keys_only) {
  std::vector<Assignment> assignments;
  for (const auto& [key, value] : node.members()) {
    if (fog_keys_only && key == "type") continue;
    const auto param = read_param(value, key, fog_keys_only ? &ParamInfo::is_fog_key : &ParamInfo::is_settable);
    if (std::ranges::count(assignments, param, &Assignment::param) > 0)
      value.fail(fmt::format("this sets {} a second time. Keep one.", info(param).name));
    if (fog_keys_only && param == Param::Distance && value.is_text() && folded(value.text()) == "any") continue;
    check_via(value, param, via);
    assignments.push_back({param, read_value(value, info(param), via)});
  }
  return assignments;
}

std::vector<Step> read_steps(const Node& node, const Scene& scene) {
  node.limit_items(limits::steps_per_case, "steps");
  std::vector<Step> steps;
  std::size_t vertices = 0;
  for (const auto& item : node.items()) {
    // A list in a list is spliced in, so that a variable can stand for several steps.
    auto more = item.is_array() ? read_steps(item, scene) : std::vector{read_step(item, scene)};
    vertices += count_vertices(more);
    if (vertices > limits::vertices_per_case)
      node.fail(fmt::format("there are more vertices than the limit of {}.", limits::vertices_per_case));
    std::ranges::move(more, std::back_inserter(steps));
  }
  return steps;
}

}  // namespace fogcheck
