#include "cases/generate/conditions.hpp"

#include <fmt/ranges.h>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include "cases/format/scene_json.hpp"

namespace fogcheck {

/// A case in the making. Shapes are given in the picture, from -1 to 1, on a wall that recedes from left to right.
struct Recipe {
  Json scene = {{"size", {48, 48}}, {"background", {0, 0.2, 0, 1}}};
  Json fog = {{"density", 0.03}, {"start", 10}, {"end", 50}, {"color", {0.2, 0.4, 0.6, 0.4}}};
  Json state = Json::object();
  Json draw = Json::object();
  Json program = Json::object();
  std::vector<std::array<double, 2>> points;
  std::string pixel_step;
  bool perspective = false;
  bool colors_vary = false;
  double reach = 1;
  std::optional<bool> list_executes;
};

namespace {

using Points = std::vector<std::array<double, 2>>;
using Apply = std::function<void(Recipe&)>;

constexpr double edge = 0.8, wall_depth = 24;
const Points strip = {{-edge, -edge}, {edge, -edge}, {-edge, edge}, {edge, edge}};
const Points ring = {{-edge, -edge}, {edge, -edge}, {edge, edge}, {-edge, edge}};
const Points rungs = {{-edge, -0.7}, {edge, -0.4}, {-edge, 0}, {edge, 0.1}, {-0.3, 0.35}, {0.1, edge}};
const Points zigzag = {{-edge, -0.7}, {0.1, -0.6}, {edge, -0.1}, {0.2, 0.7}};

Points dots() {
  Points all;
  for (int i = 0; i < 16; ++i) all.push_back({-0.73 + 0.46 * (i % 4), -0.73 + 0.46 * (i >> 2)});
  return all;
}

Apply in(Json Recipe::* part, const char* members) {
  return [=](Recipe& recipe) { (recipe.*part).update(Json::parse(members)); };
}
Apply fog(const char* members) { return in(&Recipe::fog, members); }
Apply state(const char* members) { return in(&Recipe::state, members); }
Apply scene(const char* members) { return in(&Recipe::scene, members); }
Apply program(const char* members) { return in(&Recipe::program, members); }

Apply shape(const char* primitive, Points points, const char* members = "{}") {
  return [=, own = std::move(points)](Recipe& recipe) {
    recipe.draw["primitive"] = primitive;
    recipe.points = own;
    state(members)(recipe);
  };
}

Condition primitive(std::string_view name, std::string_view kind, Availability needs, Apply apply,
                    std::string_view excludes = {}) {
  return {name, "primitive", needs, excludes, std::move(apply), kind};
}

Condition pixels(const char* name) {
  return {name,
          "primitive",
          {11},
          "routed list colors clipped cull_face polygon_offset",
          [=](Recipe& recipe) { recipe.pixel_step = name; },
          "pixels",
          "pixels"};
}

Condition route(const char* name, Availability needs, std::string_view excludes = {}) {
  return {name, "route", needs, excludes, [=](Recipe& recipe) { recipe.draw["route"] = name; }, "routed"};
}

std::vector<Condition> conditions_of_every_case() {
  constexpr std::string_view not_triangles =
      "points lines triangle_strip triangle_fan quads quad_strip polygon back_face";
  const Points triangles = {ring[0], ring[1], ring[2], ring[0], ring[2], ring[3]};
  return {{"LINEAR", "mode", {}, {}, fog(R"({"mode": "linear"})")},
          {"EXP", "mode", {}, {}, fog(R"({"mode": "exp"})")},
          {"EXP2", "mode", {}, {}, fog(R"({"mode": "exp2"})")},
          {"eye_depth", "source", {}, {}, fog("{}")},
          {"fog_coordinate", "source", {14}, {}, fog(R"({"source": "coord"})")},
          {"radial_distance", "source", {11, "GL_NV_fog_distance"}, {}, fog(R"({"distance": "radial"})")},
          {"DONT_CARE", "hint", {}, {}, fog("{}")},
          {"FASTEST", "hint", {}, {}, fog(R"({"hint": "fastest"})")},
          {"NICEST", "hint", {}, {}, fog(R"({"hint": "nicest"})")},
          {"orthographic", "projection", {}, {}, [](Recipe&) {}},
          {"perspective", "projection", {}, {}, [](Recipe& recipe) { recipe.perspective = true; }},
          {"no_modelview", "modelview", {}, {}, scene(R"({"modelview": []})")},
          {"moved", "modelview", {}, {}, scene(R"({"modelview": {"translate": [1, -2, -24]}})")},
          {"turned", "modelview", {}, {}, scene(R"({"modelview": {"rotate": [50, 0.2, 1, 0.1]}})")},
          {"scaled", "modelview", {}, {}, scene(R"({"modelview": {"translate": [0, 0, -10], "scale": [2, 3, 1.5]}})")},
          {"mirrored", "modelview", {}, {}, scene(R"({"modelview": {"translate": [0, 0, -60], "scale": [1, 1, -1]}})")},
          primitive("triangles", "faces", {}, shape("triangles", triangles)),
          primitive("triangle_strip", "faces", {}, shape("triangle_strip", strip)),
          primitive("triangle_fan", "faces", {}, shape("triangle_fan", ring)),
          primitive("back_face", "faces", {}, shape("triangle_fan", {ring.rbegin(), ring.rend()}), "cull_face"),
          primitive("quads", "faces", {11}, shape("quads", ring)),
          primitive("quad_strip", "faces", {11}, shape("quad_strip", strip)),
          primitive("polygon", "faces", {11}, shape("polygon", ring)),
          primitive("thin_lines", "lines", {}, shape("lines", rungs)),
          primitive("wide_lines", "lines", {}, shape("lines", rungs, R"({"line_width": 3})")),
          primitive("line_strip", "lines", {}, shape("line_strip", zigzag)),
          primitive("line_loop", "lines", {}, shape("line_loop", zigzag, R"({"line_width": 2})")),
          primitive("unfilled_lines", "lines", {11},
                    shape("triangles", {zigzag.begin() + 1, zigzag.end()}, R"({"polygon_mode": "line"})"),
                    "clipped clip_plane blend_over blend_add"),
          primitive("small_points", "points", {}, shape("points", dots())),
          primitive("wide_points", "points", {}, shape("points", dots(), R"({"point_size": 5})")),
          primitive("unfilled_points", "points", {11},
                    shape("triangles", {ring[0], ring[1], {0.4, 0.5}, {-0.3, -0.2}, {0.7, 0.1}, {-0.5, 0.6}},
                          R"({"polygon_mode": "point", "point_size": 5})"),
                    "clipped clip_plane blend_over blend_add"),
          pixels("bitmap"),
          pixels("draw_pixels"),
          {"usual_route", "route", {}, {}, [](Recipe&) {}},
          route("draw_arrays", {}),
          route("draw_elements", {}),
          route("array_element", {11}),
          route("interleaved_arrays", {11}, "fog_coordinate"),
          route("draw_range_elements", {14}),
          route("multi_draw_arrays", {14}),
          route("multi_draw_elements", {15}),
          route("instanced", {32}, "list"),
          route("base_vertex", {32}),
          route("rect", {11},
                "points lines triangles triangle_strip triangle_fan back_face quad_strip polygon no_modelview turned "
                "scaled mirrored colors"),
          route("evaluator", {11}, "points lines triangles triangle_fan back_face quads polygon colors cull_face"),
          route("adjacency", {32}, not_triangles)};
}

std::vector<Condition> optional_conditions() {
  constexpr std::string_view only_triangles =
      "fragment_program flat_shading routed list pixels points lines triangle_strip triangle_fan quads quad_strip "
      "polygon back_face";
  return {{"compiled_list", "list", {11}, {}, [](Recipe& recipe) { recipe.list_executes = false; }},
          {"executed_list", "list", {11}, {}, [](Recipe& recipe) { recipe.list_executes = true; }},
          {"clipped", "clipped", {}, {}, [](Recipe& recipe) { recipe.reach = 1.5; }},
          {"smooth_colors", "colors", {}, {}, [](Recipe& recipe) { recipe.colors_vary = true; }},
          {"flat_shading",
           "colors",
           {},
           {},
           [](Recipe& recipe) { recipe.state["flat_shading"] = recipe.colors_vary = true; }},
          // The sum stays below 1, as Mesa's known failure to clamp it has cases of its own.
          {"color_sum",
           "color_sum",
           {14},
           "texture_env",
           state(R"({"color_sum": true, "secondary_color": [0.04, 0.1, 0.06]})")},
          {"float", "target", {30}, "texture_env light light_model", scene(R"({"target": "float"})")},
          {"srgb",
           "target",
           {30},
           "pixels",
           [](Recipe& recipe) {
             recipe.scene["target"] = "srgb";
             recipe.state["srgb"] = true;
           }},
          {"depth_test", "depth", {}, "polygon_offset", state(R"({"depth_test": true})")},
          {"depth_range", "depth_range", {}, {}, state(R"({"depth_range": [0.7, 0.2]})")},
          {"cull_face", "cull_face", {}, {}, state(R"({"cull_face": true})")},
          {"polygon_offset", "polygon_offset", {}, {}, state(R"({"polygon_offset": true})")},
          {"blend_over", "after_fog", {}, {}, state(R"({"blend": true})")},
          {"blend_add", "after_fog", {}, {}, state(R"({"blend": true, "blend_func": "add"})")},
          {"alpha_mask", "after_fog", {}, {}, state(R"({"alpha_write": false})")},
          {"dither", "dither", {}, {}, state(R"({"dither": true})")},
          {"vertex_shader",
           "vertex_stage",
           {20},
           "fragment_program pixels",
           program(R"({"language": "glsl", "vertex": "half_depth"})")},
          {"geometry_shader",
           "vertex_stage",
           {32},
           only_triangles,
           program(R"({"vertex": "half_depth", "through": "geometry"})")},
          {"tessellation",
           "vertex_stage",
           {43},
           only_triangles,
           program(R"({"vertex": "half_depth", "through": "tessellation"})")},
          {"program_pipeline",
           "vertex_stage",
           {43},
           "fragment_program pixels",
           program(R"({"vertex": "half_depth", "through": "pipeline"})")},
          {"vertex_program",
           "vertex_stage",
           {13, "GL_ARB_vertex_program"},
           "pixels",
           program(R"({"language": "arb", "vertex": "half_depth"})")},
          {"fragment_program", "fragment_stage", {13, "GL_ARB_fragment_program"}, {}, [](Recipe& recipe) {
             recipe.program.update(
                 {{"language", "arb"}, {"fragment", "pass"}, {"fog_options", Json::array({recipe.fog["mode"]})}});
           }}};
}

/// FNV-1a.
std::uint32_t digest(std::string_view text) {
  std::uint32_t hash = 0x811C9DC5;
  for (const unsigned char c : text) hash = (hash ^ c) * 0x01000193;
  return hash;
}

Json shape_step(Recipe& recipe) {
  const auto to_object = glm::inverse(glm::make_mat4(read_modelview(Node(recipe.scene["modelview"])).data()));
  const auto route = recipe.draw.value("route", "");
  const bool coords = recipe.fog.contains("source"), one_coord = route == "rect" || route == "evaluator";
  const auto depth_at = [&](double x) { return route == "rect" ? wall_depth : wall_depth + 12.5 * x; };
  const auto position = [&](double x, double y) {
    const double depth = depth_at(x), half = recipe.reach * (recipe.perspective ? depth / 2 : 10);
    const auto p = to_object * glm::dvec4(x * half, y * half, -depth, 1);
    // Rounded, so that the case is the same on every machine.
    const auto round = [](double value) { return json_number(std::round(value * 1024) / 1024); };
    return Json{round(p.x), round(p.y), round(p.z)};
  };
  const Json paint = {0.8, 0.6, 0.2, 0.8};
  if (!recipe.pixel_step.empty()) {
    if (coords) recipe.state["coord"] = 30;
    Json image = {{recipe.pixel_step, {24, 24}}};
    if (recipe.pixel_step == "draw_pixels") image["color"] = paint;
    return Json::array({{{"raster_pos", position(-0.2396, -0.4896)}, {"color", paint}}, image});
  }
  auto& draw = recipe.draw;
  if (!recipe.colors_vary) draw["color"] = paint;
  if (coords && one_coord) draw["fog_coord"] = 30;
  for (const auto& [x, y] : recipe.points) {
    draw["positions"].push_back(position(x, y));
    if (recipe.colors_vary) draw["colors"].push_back({0.8, y > 0 ? 0.8 : 0.6, x > 0 ? 0.2 : 0, 0.8});
    if (coords && !one_coord) draw["fog_coords"].push_back(json_number(std::round(52 - depth_at(x))));
  }
  return {{"draw", draw}};
}

}  // namespace

const std::vector<Condition>& all_conditions() {
  static const auto all = [] {
    auto list = conditions_of_every_case();
    std::ranges::move(optional_conditions(), std::back_inserter(list));
    for (const auto& row : all_company()) {
      const auto apply = [&row](Recipe& recipe) {
        recipe.scene["with"].push_back(row.name);
        // On the fog's own colour, a pixel that is partly covered is fogged just as a whole one is.
        if (row.has_samples()) recipe.scene["background"] = {0.2, 0.4, 0.6, 1};
      };
      const std::string_view kind = row.family == "pixel_path" ? "pixels" : row.has_samples() ? "samples" : "";
      list.push_back({row.name, row.family, row.needs, row.excludes, apply, kind, kind, row.edition});
    }
    for (auto& one : list) {
      if (lists_word("list vertex_stage", one.family)) one.risk = one.family;
      if (!one.needs.extension.empty()) one.risk = one.needs.extension;
    }
    return list;
  }();
  return all;
}

bool is_in_every_case(std::string_view family) {
  return lists_word("mode source hint projection modelview primitive route", family);
}

const std::vector<std::array<std::string_view, 3>>& never_together() {
  static const std::vector<std::array<std::string_view, 3>> all = {
      // A pixel that samples partly cover can be judged only if nothing follows fog, and thin things have no others.
      {"multisample sample_shading alpha_to_one", "srgb blend_over blend_add alpha_mask", "points lines"},
      // Smooth dashes overlap, and a control shows only the last.
      {"smooth_lines", "line_stipple", "blend_over blend_add"}};
  return all;
}

bool is_listed(std::string_view words, const Condition& condition) {
  return lists_word(words, condition.name) || lists_word(words, condition.family) ||
         (!condition.kind.empty() && lists_word(words, condition.kind));
}

bool go_together(const Condition& a, const Condition& b) {
  return a.family != b.family && !is_listed(a.excludes, b) && !is_listed(b.excludes, a);
}

Json case_with(const ConditionSet& conditions) {
  Recipe recipe;
  std::vector<std::string_view> names;
  for (const auto index : conditions) {
    all_conditions()[index].apply(recipe);
    names.push_back(all_conditions()[index].name);
  }
  auto sorted = names;
  std::ranges::sort(sorted);
  Json out = {{"name", fmt::format("with.{:08x}", digest(fmt::format("{}", fmt::join(sorted, " "))))},
              {"rule", "ORDER-COMPANY"},
              {"description", fmt::format("Fog with {}.", fmt::join(names, ", "))}};
  out.update(recipe.scene);
  out["projection"] = recipe.perspective ? Json{{"frustum", {-0.5, 0.5, -0.5, 0.5, 1, 100}}}
                                         : Json{{"ortho", {-10, 10, -10, 10, 1, 100}}};
  out["fog"] = recipe.fog;
  const auto shape = shape_step(recipe);
  auto& steps = out["steps"] = Json::array();
  if (!recipe.state.empty()) steps.push_back({{"set", recipe.state}});
  if (!recipe.program.empty()) steps.push_back({{"program", recipe.program}});
  steps.push_back(recipe.list_executes ? Json{{"list", Json::array({shape})}, {"execute", *recipe.list_executes}}
                                       : shape);
  if (recipe.list_executes == false) steps.push_back({{"call_list", 1}});
  return out;
}

}  // namespace fogcheck
