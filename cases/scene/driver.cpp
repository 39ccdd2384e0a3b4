#include "cases/scene/driver.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fogcheck {
namespace {

struct Feature {
  std::string_view name;
  std::string_view wording;
};

// In the order in which their absence is best explained.
constexpr Feature features[] = {
    {"steps", "GL calls beyond a picture of triangles"},
    {"desktop_gl", "desktop OpenGL"},
    {"es1", "OpenGL ES 1.1"},
    {"index_target", "colour-index mode"},
    {"float_target", "floating-point colour buffers"},
    {"srgb_target", "sRGB colour buffers"},
    {"depth_test", "a depth test"},
    {"depth_buffer", "a depth buffer"},
    {"fog_coord", "fog coordinates (GL 1.4 or EXT_fog_coord)"},
    {"ext_fog_coord", "the EXT_fog_coord names"},
    {"fog_distance", "a choice of distance (NV_fog_distance)"},
    {"table_fog", "table fog, for types 0 to 2"},
    {"range_fog", "range fog, or fog coordinates to stand in for it"},
    {"secondary_color", "a secondary colour (GL 1.4 or EXT_secondary_color)"},
    {"separate_specular", "separate specular colour (GL 1.2)"},
    {"multitexture", "two textures and COMBINE (GL 1.3 or ES)"},
    {"window_pos", "WindowPos (GL 1.4 or ARB_window_pos)"},
    {"buffer_objects", "buffer objects (GL 1.5)"},
    {"half_float_array", "half-float arrays (GL 3.0 or ARB_half_float_vertex)"},
    {"nv_half_float", "NV_half_float"},
    {"glsl", "GLSL (GL 2.0)"},
    {"arb_vertex_program", "ARB_vertex_program"},
    {"arb_fragment_program", "ARB_fragment_program"},
    {"clamp_control", "colour clamp control (GL 3.0 or ARB_color_buffer_float)"},
    {"clamp_on_set", "a version that clamps the fog colour as it is set (ES, or GL before 3.0)"},
    {"gl14", "GL 1.4 or later"},
    {"gl21", "GL 2.1 or later"},
    {"gl32", "GL 3.2 or later"},
    {"gl43", "GL 4.3 or later"},
    {"gl44", "GL 4.4 or later"}};

struct NeedFinder {
  Features& needs;
  bool on_es;

  void need(std::string_view feature, bool when = true) const {
    if (when && !feature.empty()) needs.emplace(feature);
  }
  void need(const Token* word) const {
    for (const auto feature : word ? word->needs : Needs{}) need(feature);
  }

  void operator()(const Set& set) const {
    need(&info(set.via).token);
    for (const auto& [param, value] : set.assignments) {
      const auto& row = info(param);
      // A case written for ES names the missing parameters to see them refused.
      need(row.feature, !on_es || row.setter != Setter::Fog);
      if (row.kind == ValueKind::Choice) need(find_token(row.choices, static_cast<int>(value[0])));
    }
  }
  void operator()(const Draw& draw) const {
    need(&info(draw.via).token);
    need(&info(draw.route).token);
    need(&primitive_info(draw.primitive).token);
    need(find_token(tokens::array_types, draw.array_type));
    need("fog_coord", !draw.fog_coords.empty());
    need("buffer_objects", draw.buffer);
  }
  void operator()(const Query& query) const {
    need(info(query.param).feature);
    need(find_token(tokens::query_types, static_cast<int>(query.type)));
    need("fog_coord", query.param == Param::ArrayBuffer);
    need("desktop_gl", query.type == QueryType::Integer && query.param == Param::Color);
  }
  void operator()(const RasterPos& raster) const {
    need("desktop_gl");
    need("window_pos", raster.window);
  }
  void operator()(const CoordPointer& pointer) const {
    need("fog_coord");
    need(find_token(tokens::array_types, pointer.type));
    need("buffer_objects", pointer.buffer);
  }
  void operator()(const UseProgram& program) const {
    need(find_token(tokens::passages, static_cast<int>(program.through)));
    const bool arb = program.language == Language::Arb;
    need(arb ? "arb_vertex_program" : "glsl", program.vertex != VertexStage::Fixed);
    need(arb ? "arb_fragment_program" : "glsl", program.fragment != FragmentStage::Fixed);
  }
  void operator()(const Perform& step) const { need(feature_of(step.operation)); }
  void operator()(const LoadMatrix&) const {}
  void operator()(const Clear&) const {}
  void operator()(const auto&) const { need("desktop_gl"); }
};

}  // namespace

std::vector<std::string_view> feature_names() {
  std::vector<std::string_view> names;
  for (const auto& feature : features) names.push_back(feature.name);
  for (const auto& row : all_company()) names.push_back(feature_of(row.company));
  for (const auto& row : all_operations()) names.push_back(feature_of(row.operation));
  return names;
}

Features needs_of(const Scene& scene) {
  auto needs = scene.stated_needs;
  const NeedFinder finder{needs, needs.contains("es1")};
  finder.need("steps", !is_picture(scene, Pictures::WithDepthTest));
  finder.need("depth_test", !needs.contains("steps") && !is_picture(scene));
  finder.need(&info(scene.target).token);
  finder.need("table_fog", scene.fog_type && !scene.has_range_fog());
  finder.need("range_fog", scene.has_range_fog());
  for (const auto one : scene.company) finder.need(feature_of(one));
  for_each_step(scene.steps, [&](const Step& step) { std::visit(finder, step.action); });
  return needs;
}

std::optional<std::string> missing_feature(const Scene& scene, const Driver& driver) {
  const auto needs = needs_of(scene);
  for (const auto& [name, wording] : features) {
    const bool stood_in_for = (name == "range_fog" && driver.has("fog_coord")) ||
                              (name == "table_fog" && driver.api != Api::Other) ||
                              (name == "depth_test" && driver.has("steps")) ||
                              (name == "depth_buffer" && needs.contains("depth_test") && driver.has("depth_test"));
    if (needs.contains(name) && !driver.has(name) && !stood_in_for) return fmt::format("needs {}", wording);
  }
  for (const auto& name : needs)
    if (name.starts_with(company_prefix) && !driver.has(name))
      return fmt::format("needs {}", name.substr(company_prefix.size()));
  return std::nullopt;
}

std::optional<std::string> reason_to_skip(const Scene& scene, const Driver& driver) {
  if (scene.capture) return "is a capture, which only `fogcheck check` can judge";
  if (auto missing = missing_feature(scene, driver)) return missing;
  const bool shows_alpha = driver.bits[3] > 0 || scene.has_own_framebuffer();
  std::optional<std::string> reason;
  for_each_step(scene.steps, [&](const Step& step) {
    const auto* set = std::get_if<Set>(&step.action);
    if (!set) return;
    for (const auto& [param, value] : set->assignments) {
      if ((param == Param::PointSize && value[0] > driver.max_point_size) ||
          (param == Param::LineWidth && value[0] > driver.max_line_width))
        reason = fmt::format("needs a {} of {}", info(param).name, value[0]);
      if (param == Param::Blend && value[0] != 0 && !scene.company.empty() && !shows_alpha)
        reason = "needs an alpha channel, for its control to show what is blended";
    }
  });
  return reason;
}

Driver ideal_driver(const Scene& scene) {
  Driver driver;
  driver.features = needs_of(scene);
  if (driver.has("es1")) {
    driver.api = Api::Es1;
    driver.version = 11;
  }
  if (driver.has("gl32")) driver.version = 32;
  if (driver.has("gl43")) driver.version = 43;
  if (driver.has("gl44")) driver.version = 44;
  driver.bits = info(scene.target).bits.value_or(driver.bits);
  driver.depth_bits = 24;
  return driver;
}

}  // namespace fogcheck
