#include "cases/scene/scene.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <numeric>

namespace fogcheck {

bool UseProgram::must_fail_to_load() const {
  return vertex == VertexStage::Aliased || (fragment == FragmentStage::AllTemporaries && !fog_options.empty()) ||
         std::ranges::any_of(fog_options, [&](int mode) { return mode != fog_options.front(); });
}

bool Scene::has(Company one) const { return std::ranges::count(company, one) > 0; }

bool Scene::spreads(Spread spread) const {
  return std::ranges::any_of(company, [&](Company one) { return info(one).spread == spread; });
}

bool Scene::has_samples() const {
  return std::ranges::any_of(company, [](Company one) { return info(one).has_samples(); });
}

bool Scene::has_own_framebuffer() const {
  return target == Target::Float || target == Target::Srgb ||
         std::ranges::any_of(company, [](Company one) { return info(one).family == "framebuffer"; });
}

std::vector<const Token*> groups_in(const Push& push) {
  std::vector<const Token*> groups;
  int left = push.groups;
  for (const auto& token : push.client ? tokens::client_groups : tokens::groups) {
    if ((left & token.value) != token.value) continue;
    groups.push_back(&token);
    left &= ~token.value;
  }
  return groups;
}

std::size_t count_vertices(const std::vector<Step>& steps) {
  std::size_t count = 0;
  for_each_step(steps, [&](const Step& step) {
    if (const auto* draw = std::get_if<Draw>(&step.action)) count += draw->positions.size();
  });
  return count;
}

std::vector<std::vector<std::size_t>> assemble(int primitive, std::size_t vertex_count) {
  std::vector<std::vector<std::size_t>> parts;
  const auto each = [&](std::size_t size, std::size_t advance, const auto& part) {
    for (std::size_t i = 0; i + size <= vertex_count; i += advance) parts.push_back(part(i));
  };
  using Part = std::vector<std::size_t>;
  switch (primitive) {
    case gl::points: each(1, 1, [](auto i) { return Part{i}; }); break;
    case gl::lines:
    case gl::line_strip:
    case gl::line_loop:
      each(2, primitive == gl::lines ? 2 : 1, [](auto i) { return Part{i, i + 1}; });
      if (primitive == gl::line_loop && vertex_count > 1) parts.push_back({vertex_count - 1, 0});
      break;
    case gl::triangles: each(3, 3, [](auto i) { return Part{i, i + 1, i + 2}; }); break;
    case gl::triangle_strip: each(3, 1, [](auto i) { return Part{i + i % 2, i + 1 - i % 2, i + 2}; }); break;
    case gl::triangle_fan: each(3, 1, [](auto i) { return Part{0, i + 1, i + 2}; }); break;
    case gl::quads: each(4, 4, [](auto i) { return Part{i, i + 1, i + 2, i + 3}; }); break;
    case gl::quad_strip: each(4, 2, [](auto i) { return Part{i + 2, i, i + 1, i + 3}; }); break;
    default:
      if (vertex_count < 3) break;
      auto& polygon = parts.emplace_back(vertex_count);
      std::iota(polygon.begin(), polygon.end(), 1);
      polygon.back() = 0;
  }
  return parts;
}

int coord_stride(const Draw& draw) {
  if (draw.layout == Layout::Packed) return 0;
  if (draw.layout == Layout::Sparse) return 264;
  // An interleaved record is four floats of position and eight bytes that hold the coordinate.
  if (draw.layout == Layout::Interleaved) return 24;
  return draw.array_type == gl::type_double ? 24 : 12;
}

std::uint16_t to_half(double value) { return glm::packHalf1x16(static_cast<float>(value)); }

double from_half(std::uint16_t bits) { return glm::unpackHalf1x16(bits); }

bool is_picture(const Scene& scene, Pictures kinds) {
  if (scene.target != Target::Rgba || scene.new_context || !scene.stated_needs.empty() || !scene.company.empty())
    return false;
  bool drawn = false;
  for (const auto& step : scene.steps) {
    const bool plain = std::visit(
        Overloaded{[&](const LoadMatrix&) { return !drawn; },
                   [&](const Set& set) {
                     return !drawn && set.via == Via::Usual && std::ranges::all_of(set.assignments, [&](auto& a) {
                       return info(a.param).is_fog_key() ||
                              (a.param == Param::DepthTest && kinds == Pictures::WithDepthTest);
                     });
                   },
                   [&](const Draw& draw) {
                     drawn = true;
                     return (draw.primitive == gl::triangles || draw.primitive == gl::triangle_strip ||
                             draw.primitive == gl::triangle_fan) &&
                            draw.route == Route::Usual && draw.via == Via::Usual;
                   },
                   [](const auto&) { return false; }},
        step.action);
    if (!plain || step.stated_error != gl::no_error) return false;
  }
  return drawn;
}

bool has_queries_or_errors(const Scene& scene) {
  return std::ranges::any_of(scene.steps, [](const Step& step) {
    return step.stated_error != gl::no_error || std::holds_alternative<Query>(step.action);
  });
}

std::optional<Picture> as_picture(const Scene& scene, Pictures kinds) {
  if (!is_picture(scene, kinds)) return std::nullopt;
  Picture picture;
  double current_coord = 0;
  for (const auto& step : scene.steps) {
    if (const auto* load = std::get_if<LoadMatrix>(&step.action))
      (load->projection ? picture.projection : picture.modelview) = load->matrix;
    if (const auto* set = std::get_if<Set>(&step.action))
      for (const auto& [param, value] : set->assignments) picture.fog[param] = value;
    const auto* draw = std::get_if<Draw>(&step.action);
    if (!draw) continue;
    if (!draw->fog_coords.empty()) current_coord = draw->fog_coords.back();
    auto& triangles = picture.draws.emplace_back();
    triangles.colors.clear();
    triangles.coords_per_vertex = true;
    for (const auto& part : assemble(draw->primitive, draw->positions.size())) {
      for (const auto vertex : part) {
        triangles.positions.push_back(draw->positions[vertex]);
        triangles.colors.push_back(draw->color(vertex));
        triangles.fog_coords.push_back(draw->coords_per_vertex ? draw->fog_coords[vertex] : current_coord);
      }
    }
  }
  picture.depth_test = picture.fog.on(Param::DepthTest);
  return picture;
}

}  // namespace fogcheck
