#include <fmt/format.h>
#include <nlohmann/json.hpp>

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

#include "cases/format/load.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

/// The keys of a draw that the file stands for.
Json read_obj(const std::filesystem::path& path, bool with_colors) {
  auto text = read_file(path, limits::case_file_bytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  tinyobj::ObjReaderConfig config;
  config.vertex_color = false;
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(text, "", config))
    throw InputError(
        fmt::format("not a readable OBJ file: {:.200}", reader.Error().substr(0, reader.Error().find('\n'))));
  if (reader.Warning().find("out of bounds") != std::string::npos)
    throw InputError("a face names a vertex, a normal or a texture coordinate that the file does not have.");
  const auto triples = [](const std::vector<tinyobj::real_t>& numbers) {
    auto list = Json::array();
    for (std::size_t i = 0; i < numbers.size(); i += 3) list.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
    return list;
  };
  auto indices = Json::array();
  for (const auto& shape : reader.GetShapes())
    for (const auto& corner : shape.mesh.indices) indices.push_back(corner.vertex_index);
  if (indices.empty()) throw InputError("the file has no faces. A mesh is a Wavefront OBJ file, with v and f lines.");
  if (indices.size() > limits::vertices_per_case)
    throw InputError(
        fmt::format("it makes {} triangles, past the limit of {}.", indices.size() / 3, limits::vertices_per_case / 3));
  const auto& vertices = reader.GetAttrib();
  Json draw = {{"positions", triples(vertices.vertices)}, {"indices", std::move(indices)}};
  if (with_colors && vertices.colors.size() == vertices.vertices.size()) draw["colors"] = triples(vertices.colors);
  return draw;
}

void inline_at(Json& json, const std::string& place, const std::filesystem::path& folder) {
  if (json.is_object() && json.contains("mesh")) {
    const Node node(json, place), mesh = node.at("mesh");
    for (const auto* key : {"positions", "indices", "rect", "primitive"})
      if (node.find(key)) node.fail(fmt::format(R"(give "mesh" or "{}", not both.)", key));
    const auto path = folder / mesh.text();
    try {
      json.update(read_obj(path, !node.find("color") && !node.find("colors")));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", path.string(), error.what()), mesh.place());
    }
    json.erase("mesh");
  } else if (json.is_object()) {
    for (const auto* key : {"geometry", "steps", "draw", "list"})
      if (json.contains(key)) inline_at(json[key], place + (place.empty() ? "" : ".") + key, folder);
  } else if (json.is_array()) {
    for (std::size_t i = 0; i < json.size(); ++i) inline_at(json[i], fmt::format("{}[{}]", place, i), folder);
  }
}

}  // namespace

Json with_meshes(Json one_case, const std::filesystem::path& folder) {
  inline_at(one_case, "", folder);
  return one_case;
}

}  // namespace fogcheck
