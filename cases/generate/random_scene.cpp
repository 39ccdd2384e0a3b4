#include "cases/generate/random_scene.hpp"

#include <fmt/format.h>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include <random>

#include "cases/format/scene_json.hpp"

namespace fogcheck {
namespace {

// One number picks a scene's uncommon feature. Those below the first are fog coordinates, and the last few are none.
constexpr int distance_mode = 4, numbered_type = 5, first_stage = 6, last_stage = 9, programmed = 10, listed = 11,
              changing = 12, raster_image = 13, wide_points = 14, first_mesh = 15, last_mesh = 17, stroked = 18,
              feature_count = 22;

class Generator {
 public:
  Generator(std::uint64_t seed, std::uint64_t index)
      : random_(seed * 0x9E3779B97F4A7C15 + index), scale_(chance(0.5) ? 10 : spread(0.01, 1e5)) {}

  Json scene() {
    Json out = {{"size", {8 + below(41), 8 + below(41)}}, {"background", color()}, {"projection", projection()}};
    if (chance(0.6)) out["modelview"] = modelview();
    to_object_ = out.contains("modelview") ? glm::inverse(glm::make_mat4(read_modelview(Node(out["modelview"])).data()))
                                           : glm::dmat4(1);
    // One uncommon feature a scene, so that a failure has one cause.
    const int feature = below(feature_count);
    coords_ = feature < distance_mode;
    out["fog"] = fog();
    if (feature == distance_mode) out["fog"]["distance"] = one_of({"radial", "plane", "plane_signed"});
    if (feature == numbered_type) {
      out["fog"].erase("mode");
      out["fog"]["type"] = one_of({0, 1, 2, 4, 5, 6});
    }
    auto& steps = out["steps"] = Json::array();
    if (feature >= first_stage && feature <= last_stage) steps.push_back({{"set", stage()}});
    if (feature >= first_mesh && feature <= last_mesh)
      steps.push_back({{"set", {{"depth_test", chance(0.7)}, {"blend", chance(0.3)}, {"cull_face", chance(0.2)}}}});
    if (feature == programmed) steps.push_back({{"program", program()}});
    for (int draws = 1 + below(2); draws > 0; --draws) {
      const Json step = {{"draw", draw(steps, feature)}};
      if (feature == listed)
        steps.insert(steps.end(), {Json{{"list", Json::array({step})}}, Json{{"call_list", 1}}});
      else
        steps.push_back(step);
      if (feature == changing) steps.push_back({{"set", fog()}});
    }
    if (feature == raster_image) {
      steps.push_back({{"raster_pos", position(0.8)}, {"color", color()}});
      steps.push_back({{one_of({"bitmap", "draw_pixels"}).get<std::string>(), {1 + below(8), 1 + below(8)}}});
    }
    return out;
  }

 private:
  // The standard distributions differ between libraries.
  double unit() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  int below(int count) { return static_cast<int>(unit() * count); }
  bool chance(double probability) { return unit() < probability; }
  double between(double low, double high) { return low + (high - low) * unit(); }
  double spread(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
  Json one_of(std::initializer_list<Json> choices) { return choices.begin()[below(static_cast<int>(choices.size()))]; }
  Json color() { return {unit(), unit(), unit(), unit()}; }

  Json projection() {
    perspective_ = chance(0.6);
    near_ = perspective_ ? scale_ * spread(0.005, 0.5) : scale_ * between(-1, 0.3);
    far_ = scale_ * between(1, 4);
    half_ = perspective_ ? spread(0.2, 2) : scale_ * spread(0.05, 2);
    const double half = perspective_ ? half_ * near_ : half_, shift = chance(0.3) ? between(-0.5, 0.5) * half : 0;
    return {{perspective_ ? "frustum" : "ortho", {shift - half, shift + half, -half, half, near_, far_}}};
  }

  Json modelview() {
    auto parts = Json::array();
    if (chance(0.7))
      parts.push_back({{"translate", {scale_ * between(-2, 2), scale_ * between(-2, 2), scale_ * between(-2, 2)}}});
    if (chance(0.7))
      parts.push_back({{"rotate", {between(-180, 180), between(-1, 1), between(0.1, 1), between(-1, 1)}}});
    if (chance(0.4))
      parts.push_back({{"scale", {spread(0.2, 5), spread(0.2, 5), spread(0.2, 5) * (chance(0.2) ? -1 : 1)}}});
    return parts;
  }

  Json fog() {
    Json out = {{"mode", one_of({"linear", "exp", "exp2"})},
                {"density", chance(0.03) ? 0 : spread(0.1, 5) / scale_},
                {"start", scale_ * between(-0.5, 1.5)},
                {"end", scale_ * between(0, 3)},
                {"color", color()},
                {"hint", one_of({"dont_care", "fastest", "nicest"})}};
    if (coords_) out["source"] = "coord";
    return out;
  }

  Json stage() {
    switch (below(9)) {
      case 0: return {{"blend", true}, {"blend_func", one_of({"over", "add"})}};
      case 1:
        return {
            {"depth_test", true}, {"depth_write", chance(0.8)}, {"depth_range", {between(0, 0.4), between(0.6, 1)}}};
      case 2: return {{"texture", true}, {"texel", color()}, {"texture_env", one_of({"modulate", "replace"})}};
      case 3: return {{"color_sum", true}, {"secondary_color", color()}};
      case 4: return {{"alpha_test", true}, {"alpha_ref", unit()}};
      case 5: return {{"lighting", true}, {"emission", color()}};
      case 6: return {{"cull_face", true}, {"alpha_write", chance(0.5)}};
      case 7:
        return {{"neutral",
                 tokens::neutrals[static_cast<std::size_t>(below(static_cast<int>(tokens::neutrals.size())))].name}};
      default: return {{"flat_shading", true}};
    }
  }

  Json program() {
    Json out = {{"language", one_of({"glsl", "arb"})}, {"vertex", one_of({"fixed", "half_depth"})}};
    if (out["language"] == "arb" && chance(0.5))
      out.update({{"fragment", "pass"}, {"fog_options", Json::array({one_of({"linear", "exp", "exp2"})})}});
    return out;
  }

  /// A point in eye space, up to `reach` times as far out as the view volume.
  glm::dvec4 eye_point(double reach) {
    const double depth = (near_ + far_) / 2 + reach * between(-1, 1) * (far_ - near_) / 2;
    const double half = reach * (perspective_ ? half_ * std::max(std::abs(depth), near_) : half_);
    const double x = between(-half, half);
    return {x, between(-half, half), -depth, 1};
  }

  [[nodiscard]] Json object_point(const glm::dvec4& eye) const {
    const auto p = to_object_ * eye;
    return {p.x, p.y, p.z};
  }
  Json position(double reach) { return object_point(eye_point(reach)); }

  Json draw(Json& steps, int feature) {
    const bool mesh = feature >= first_mesh && feature <= last_mesh;
    const auto primitive = feature == wide_points ? Json("points")
                           : mesh                 ? Json("triangle_strip")
                           : feature == stroked   ? one_of({"line_strip", "line_loop"})
                                                  : one_of({"triangles", "triangles", "triangles", "triangle_strip",
                                                            "triangle_fan", "quads", "lines", "points"});
    const double reach = one_of({0.9, 1.5, 4});
    Json out = {{"primitive", primitive}};
    auto& positions = out["positions"];
    if (primitive == "quads") {
      const auto a = eye_point(reach), b = eye_point(reach), c = eye_point(reach);
      for (const auto& corner : {a, b, c, a + c - b}) positions.push_back(object_point(corner));
    } else {
      const int count = primitive == "triangles" ? 3 : primitive == "lines" ? 2 : mesh ? 4 : 3 + below(3);
      for (int i = 0; i < count; ++i) positions.push_back(position(reach));
    }
    if (mesh) out["grid"] = 1 + below(24);
    if (feature == stroked || (primitive == "lines" && feature != numbered_type))
      steps.push_back({{"set", {{"line_width", 1 + below(6)}}}});
    if (feature == wide_points) steps.push_back({{"set", {{"point_size", 2 + below(8)}}}});
    const bool smooth = chance(0.4), negative = chance(0.1);
    if (!smooth) out["color"] = color();
    for (std::size_t i = 0, count = out["positions"].size(); i < count; ++i) {
      if (smooth) out["colors"].push_back(color());
      if (coords_) out["fog_coords"].push_back(scale_ * between(negative ? -1 : 0, 3));
    }
    if (chance(0.5)) return out;
    out["route"] = one_of(
        {"draw_arrays", "draw_elements", "array_element", "draw_range_elements", "multi_draw_arrays", "base_vertex"});
    if (coords_)
      out.update({{"array_type", one_of({"float", "double"})},
                  {"layout", one_of({"packed", "strided", "interleaved"})},
                  {"buffer", chance(0.5)}});
    return out;
  }

  std::mt19937_64 random_;
  double scale_;
  bool perspective_ = false;
  bool coords_ = false;
  double near_ = 0, far_ = 0, half_ = 0;
  glm::dmat4 to_object_{1};
};

}  // namespace

Json random_scene(std::uint64_t seed, std::uint64_t index) {
  Json scene = {{"name", fmt::format("explore.{}.{}", seed, index)}};
  scene.update(Generator(seed, index).scene());
  return scene;
}

}  // namespace fogcheck
