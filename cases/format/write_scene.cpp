#include <nlohmann/json.hpp>

#include "cases/format/scene_json.hpp"

namespace fogcheck {
namespace {

Json numbers(std::span<const double> values) {
  auto list = Json::array();
  for (const double value : values) list.push_back(json_number(value));
  return list;
}

template <class Enum>
Json spelled(Tokens choices, Enum value) {
  const auto* token = find_token(choices, static_cast<int>(value));
  return token ? Json(token->name) : Json(static_cast<int>(value));
}

Json object(const char* key, Json value) {
  auto result = Json::object();
  result[key] = std::move(value);
  return result;
}

Json param_value(const ParamInfo& row, const Vec4& value) {
  if (row.kind == ValueKind::Switch) return value[0] != 0;
  if (row.kind == ValueKind::Choice && value[0] == static_cast<int>(value[0])) return spelled(row.choices, value[0]);
  return row.size() == 1 ? json_number(value[0]) : numbers(std::span(value).first(row.size()));
}

struct StepWriter {
  Target target;

  [[nodiscard]] Json color(const Color& value) const {
    return info(target).channels == 1 ? json_number(value[0]) : numbers(value);
  }

  [[nodiscard]] Json steps(const std::vector<Step>& list) const {
    auto result = Json::array();
    for (const auto& step : list) {
      result.push_back(std::visit(*this, step.action));
      if (step.stated_error != gl::no_error) result.back()["error"] = spelled(tokens::errors, step.stated_error);
    }
    return result;
  }

  [[nodiscard]] Json draw(const Draw& draw) const {
    auto out = object("primitive", spelled(tokens::primitives(), draw.primitive));
    for (const auto& position : draw.positions) out["positions"].push_back(numbers(position));
    if (draw.colors.size() == 1)
      out["color"] = color(draw.colors[0]);
    else
      for (const auto& value : draw.colors) out["colors"].push_back(color(value));
    if (draw.coords_per_vertex)
      out["fog_coords"] = numbers(draw.fog_coords);
    else if (!draw.fog_coords.empty())
      out["fog_coord"] = json_number(draw.fog_coords[0]);
    if (draw.via != Via::Usual) out["via"] = spelled(tokens::vias(), draw.via);
    if (draw.route != Route::Usual) out["route"] = spelled(tokens::routes(), draw.route);
    if (draw.array_type != gl::type_float) out["array_type"] = spelled(tokens::array_types, draw.array_type);
    if (draw.layout != Layout::Packed) out["layout"] = spelled(tokens::layouts, draw.layout);
    if (draw.buffer) out["buffer"] = true;
    return out;
  }

  Json operator()(const Set& set) const {
    auto out = object("set", Json::object());
    for (const auto& [param, value] : set.assignments)
      out["set"][std::string(info(param).name)] = param_value(info(param), value);
    if (set.via != Via::Usual) out["via"] = spelled(tokens::vias(), set.via);
    return out;
  }
  Json operator()(const LoadMatrix& load) const {
    return object(load.projection ? "projection" : "modelview", object("matrix", numbers(load.matrix)));
  }
  Json operator()(const Draw& step) const { return object("draw", draw(step)); }
  Json operator()(const Clear& clear) const { return object("clear", color(clear.color)); }
  Json operator()(const Push& push) const {
    auto names = Json::array();
    for (const auto* token : groups_in(push)) names.push_back(token->name);
    return object(push.client ? "push_client" : "push", names);
  }
  Json operator()(const Pop& pop) const { return object(pop.client ? "pop_client" : "pop", true); }
  Json operator()(const List& list) const {
    return {{"list", steps(list.steps)}, {"id", list.id}, {"execute", list.execute}};
  }
  Json operator()(const CallList& call) const {
    auto out = object("call_list", call.id);
    if (call.from_array) out["from_array"] = true;
    return out;
  }
  Json operator()(const InsideBegin& inside) const { return object("inside_begin", steps(inside.steps)); }
  Json operator()(const Query& query) const {
    return {{"query", info(query.param).name}, {"as", spelled(tokens::query_types, query.type)}};
  }
  Json operator()(const RasterPos& raster) const {
    return {{raster.window ? "window_pos" : "raster_pos", numbers(raster.position)}, {"color", color(raster.color)}};
  }
  Json operator()(const PixelRect& rect) const {
    const Json size = {rect.width, rect.height};
    if (rect.kind == PixelRect::Kind::Bitmap) return object("bitmap", size);
    if (rect.kind == PixelRect::Kind::DrawPixels) return {{"draw_pixels", size}, {"color", color(rect.color)}};
    return {{"copy_pixels", size}, {"from", {rect.from_x, rect.from_y}}};
  }
  Json operator()(const CoordPointer& pointer) const {
    return object("coord_pointer", {{"type", spelled(tokens::array_types, pointer.type)},
                                    {"stride", pointer.stride},
                                    {"offset", pointer.offset},
                                    {"buffer", pointer.buffer}});
  }
  Json operator()(const UseProgram& program) const {
    Json out = {{"language", spelled(tokens::languages, program.language)},
                {"vertex", spelled(tokens::vertex_stages, program.vertex)},
                {"fragment", spelled(tokens::fragment_stages, program.fragment)}};
    for (const int mode : program.fog_options) out["fog_options"].push_back(spelled(tokens::modes, mode));
    if (program.through != Passage::Direct) out["through"] = spelled(tokens::passages, program.through);
    if (program.by_component) out["by_component"] = true;
    return object("program", out);
  }
  Json operator()(const Perform& step) const { return object("operation", info(step.operation).name); }
};

Json write_canvas(const Scene& scene) {
  Json out = {{"size", {scene.width, scene.height}}, {"background", StepWriter{scene.target}.color(scene.background)}};
  if (scene.target != Target::Rgba) out["target"] = spelled(tokens::targets(), scene.target);
  if (scene.new_context) out["new_context"] = true;
  if (!scene.stated_needs.empty()) out["needs"] = scene.stated_needs;
  for (const auto one : scene.company) out["with"].push_back(info(one).name);
  return out;
}

}  // namespace

Json write_steps(const Scene& scene) {
  auto out = write_canvas(scene);
  auto steps = StepWriter{scene.target}.steps(scene.steps);
  if (scene.fog_type) {
    // A typed scene has one "set", the case's own "fog", and the type can only be written there.
    const auto set = std::find_if(steps.begin(), steps.end(), [](const Json& step) { return step.contains("set"); });
    out["fog"] = set->at("set");
    out["fog"]["type"] = *scene.fog_type;
    steps.erase(set);
  }
  out["steps"] = std::move(steps);
  return out;
}

Case with_scene(const Case& origin, Scene scene) {
  auto json = write_steps(scene);
  json["name"] = origin.name;
  return {.name = origin.name, .tolerance = origin.tolerance, .scene = std::move(scene), .json = dump(json)};
}

Json write_resolved(const Scene& scene) {
  const auto picture = as_picture(scene, Pictures::WithDepthTest);
  if (!picture) return write_steps(scene);
  auto out = write_canvas(scene);
  out["projection"] = object("matrix", numbers(picture->projection));
  out["modelview"] = object("matrix", numbers(picture->modelview));
  auto fog = Json::object();
  for (const auto& row : all_params())
    if (row.is_fog_key()) fog[std::string(row.name)] = param_value(row, picture->fog[row.param]);
  if (picture->fog.choice(Param::Distance) == any_distance) fog["distance"] = "any";
  if (scene.fog_type) {
    fog["distance"] = scene.has_range_fog() ? "radial" : "plane";
    fog["type"] = *scene.fog_type;
  }
  out["fog"] = std::move(fog);
  if (picture->depth_test) out["depth_test"] = true;
  for (const auto& draw : picture->draws) out["geometry"].push_back(StepWriter{scene.target}.draw(draw));
  return out;
}

}  // namespace fogcheck
