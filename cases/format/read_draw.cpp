#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/format/forms.hpp"
#include "cases/format/scene_json.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

void refuse_both(const Node& node, std::string_view first, std::string_view second) {
  if (node.find(first) && node.find(second)) node.fail(fmt::format(R"(give "{}" or "{}", not both.)", first, second));
}

std::vector<Vec4> read_rect(const Node& node) {
  const auto r = node.at("rect").numbers(4, 4);
  const auto z_node = node.at("z");
  const auto z = z_node.is_array() ? z_node.numbers(2, 2) : std::vector(2, z_node.number());
  return {{r[0], r[1], z[0], 1}, {r[2], r[1], z[1], 1}, {r[0], r[3], z[0], 1}, {r[2], r[3], z[1], 1}};
}

std::vector<Vec4> read_positions(const Node& node) {
  node.limit_items(limits::vertices_per_case, "vertices");
  std::vector<Vec4> positions;
  for (const auto& item : node.items()) positions.push_back(read_position(item));
  return positions;
}

void check_vertex_count(const Node& node, const Draw& draw) {
  const auto& [token, shape, least, multiple] = primitive_info(draw.primitive);
  const auto count = draw.positions.size();
  if (count < least || count % multiple != 0)
    node.fail(fmt::format("{} takes at least {} vertices{}, but there are {}.", token.name, least,
                          multiple > 1 ? fmt::format(", in multiples of {}", multiple) : "", count));
  if (draw.primitive == gl::polygon && count > limits::polygon_vertices)
    node.fail(fmt::format("a polygon has more vertices than the limit of {}.", limits::polygon_vertices));
}

/// Cuts a strip of four vertices into a grid of triangles.
void subdivide(Draw& draw, int cells) {
  const Draw whole = draw;
  const bool colors_per_vertex = whole.colors.size() > 1;
  draw.primitive = gl::triangles;
  draw.positions.clear();
  if (colors_per_vertex) draw.colors.clear();
  if (draw.coords_per_vertex) draw.fog_coords.clear();
  constexpr int cell_corners[][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
  for (int cell = 0; cell < cells * cells; ++cell) {
    const int column = cell % cells;
    const int row = cell / cells;
    for (const auto& [right, up] : cell_corners) {
      const double u = static_cast<double>(column + right) / cells;
      const double v = static_cast<double>(row + up) / cells;
      const auto mix = [&](double a, double b, double c, double d) {
        return std::lerp(std::lerp(a, b, u), std::lerp(c, d, u), v);
      };
      const auto mix4 = [&](const std::vector<Vec4>& p) {
        Vec4 result{};
        for (std::size_t i = 0; i < 4; ++i) result[i] = mix(p[0][i], p[1][i], p[2][i], p[3][i]);
        return result;
      };
      draw.positions.push_back(mix4(whole.positions));
      if (colors_per_vertex) draw.colors.push_back(mix4(whole.colors));
      const auto& c = whole.fog_coords;
      if (draw.coords_per_vertex) draw.fog_coords.push_back(mix(c[0], c[1], c[2], c[3]));
    }
  }
}

void read_attributes(const Node& node, Target target, Draw& draw) {
  const auto count = draw.positions.size();
  const auto per_vertex = [&](const Node& list) {
    list.limit_items(limits::vertices_per_case, "vertices");
    auto items = list.items();
    if (items.size() != count)
      list.fail(fmt::format("there are {} of these for {} vertices. Give one for each.", items.size(), count));
    return items;
  };
  draw.colors = {info(target).initial_color};
  if (const auto color = node.find("color")) draw.colors = {read_unit_color(*color, target)};
  if (const auto colors = node.find("colors")) {
    draw.colors.clear();
    for (const auto& item : per_vertex(*colors)) draw.colors.push_back(read_unit_color(item, target));
  }
  if (const auto coord = node.find("fog_coord")) draw.fog_coords = {coord->number()};
  if (const auto coords = node.find("fog_coords")) {
    draw.coords_per_vertex = true;
    for (const auto& item : per_vertex(*coords)) draw.fog_coords.push_back(item.number());
  }
}

/// From here on a draw has a vertex for each index.
void follow_indices(const Node& node, Draw& draw) {
  node.limit_items(limits::vertices_per_case, "vertices");
  std::vector<std::size_t> indices;
  for (const auto& item : node.items())
    indices.push_back(static_cast<std::size_t>(item.integer(0, static_cast<int>(draw.positions.size()) - 1)));
  const auto pick = [&](auto& values) {
    const auto all = std::exchange(values, {});
    for (const auto index : indices) values.push_back(all[index]);
  };
  pick(draw.positions);
  if (draw.colors.size() > 1) pick(draw.colors);
  if (draw.coords_per_vertex) pick(draw.fog_coords);
}

void read_route(const Node& node, Draw& draw) {
  node.read_token("via", tokens::vias(), draw.via);
  node.read_token("route", tokens::routes(), draw.route);
  node.read_token("array_type", tokens::array_types, draw.array_type);
  node.read_token("layout", tokens::layouts, draw.layout);
  draw.buffer = node.flag("buffer");
  if (const auto via = node.find("via")) check_via(*via, Param::Coord, draw.via);
  const bool has_array = draw.uses_arrays() && draw.coords_per_vertex;
  if (!has_array && (draw.buffer || draw.layout != Layout::Packed || draw.array_type != gl::type_float))
    node.fail(
        R"(array_type, layout and buffer describe an array of fog coordinates. Give "fog_coords" and a "route".)");
}

/// glRect draws one polygon at z = 0, with the current colour and coordinate.
void shape_as_gl_rect(const Node& node, Draw& draw) {
  auto& p = draw.positions;
  if (node.find("rect")) {
    draw.primitive = gl::quads;
    std::swap(p[2], p[3]);
  }
  const auto corners = [](const Vec4& a, const Vec4& b) {
    return std::vector<Vec4>{{a[0], a[1], 0, 1}, {b[0], a[1], 0, 1}, {b[0], b[1], 0, 1}, {a[0], b[1], 0, 1}};
  };
  if (draw.primitive != gl::quads || p != corners(p[0], p[2]) || draw.colors.size() > 1 || draw.coords_per_vertex)
    node.at("route").fail(
        R"(glRect takes a "rect" with a "z" of 0, one "color" and at most one "fog_coord". Move it with the modelview.)");
}

/// One cell of a flat patch is a quad strip through its four control points.
void shape_as_patch(const Node& node, Draw& draw) {
  const bool strip = draw.primitive == gl::triangle_strip || draw.primitive == gl::quad_strip;
  if (!strip || draw.positions.size() != 4 || draw.colors.size() > 1 || draw.coords_per_vertex)
    node.at("route").fail(
        R"(an evaluator takes a "rect" or a strip of four vertices, one "color" and at most one "fog_coord".)");
  draw.primitive = gl::quad_strip;
}

}  // namespace

Color read_color(const Node& node, Target target) {
  if (info(target).channels == 1) return {static_cast<double>(node.integer(0, 65535))};
  const auto v = node.numbers(3, 4);
  return {v[0], v[1], v[2], v.size() == 4 ? v[3] : 1};
}

Color read_unit_color(const Node& node, Target target) {
  const auto color = read_color(node, target);
  // Values a little outside 0..1 test the clamp.
  const bool bytes = std::ranges::max(color) >= 16 && std::ranges::all_of(std::span(color).first(3), [](double v) {
                       return v == std::floor(v) && v >= 0 && v <= 255;
                     });
  if (bytes && info(target).holds_unit_colors)
    node.expected("a colour in 0..1 (divide 0..255 values by 255; to test the clamp, use values under 16)");
  return color;
}

Vec4 read_position(const Node& node) {
  const auto v = node.numbers(2, 4);
  Vec4 position = {0, 0, 0, 1};
  std::ranges::copy(v, position.begin());
  return position;
}

Draw read_draw(const Node& node, Target target) {
  node.only(form::draw().key_names());
  refuse_both(node, "positions", "rect");
  refuse_both(node, "positions", "z");
  refuse_both(node, "primitive", "rect");
  refuse_both(node, "indices", "rect");
  refuse_both(node, "color", "colors");
  refuse_both(node, "fog_coord", "fog_coords");
  Draw draw;
  if (node.find("rect")) {
    draw.primitive = gl::triangle_strip;
    draw.positions = read_rect(node);
  } else {
    node.read_token("primitive", tokens::primitives(), draw.primitive);
    draw.positions = read_positions(node.at("positions"));
  }
  read_attributes(node, target, draw);
  const auto indices = node.find("indices");
  if (indices) follow_indices(*indices, draw);
  if (!node.find("rect")) check_vertex_count(indices.value_or(node.at("positions")), draw);
  read_route(node, draw);
  if (draw.route == Route::Rect) shape_as_gl_rect(node, draw);
  if (draw.route == Route::Evaluator) shape_as_patch(node, draw);
  if (const auto grid = node.find("grid")) {
    if (draw.primitive != gl::triangle_strip || draw.positions.size() != 4)
      grid->fail("only a rect, or a triangle_strip of four vertices, can be cut into a grid.");
    subdivide(draw, grid->integer(1, limits::grid_side));
  }
  if (draw.route == Route::Adjacency && draw.primitive != gl::triangles)
    node.at("route").fail(R"(adjacency takes "triangles".)");
  return draw;
}

}  // namespace fogcheck
