#include "cases/scene/routes.hpp"

#include <algorithm>
#include <stdexcept>

namespace fogcheck {
namespace {

using Number = ViaInfo::Number;
using enum RouteInfo::Input;

constexpr ViaInfo via_table[] = {{word("usual", Via::Usual), Number::Float, false, "glFogf", "glFogCoordf"},
                                 {word("f", Via::F), Number::Float, false, "glFogf", "glFogCoordf"},
                                 {word("fv", Via::Fv), Number::Float, true, "glFogfv", "glFogCoordfv"},
                                 {word("i", Via::I, {"desktop_gl"}), Number::Integer, false, "glFogi"},
                                 {word("iv", Via::Iv, {"desktop_gl"}), Number::Integer, true, "glFogiv"},
                                 {word("x", Via::X, {"es1"}), Number::Fixed, false, "glFogx"},
                                 {word("xv", Via::Xv, {"es1"}), Number::Fixed, true, "glFogxv"},
                                 {word("d", Via::D), Number::Double, false, {}, "glFogCoordd"},
                                 {word("dv", Via::Dv), Number::Double, true, {}, "glFogCoorddv"},
                                 {word("h", Via::H, {"nv_half_float"}), Number::Half, false, {}, "glFogCoordhNV"},
                                 {word("hv", Via::Hv, {"nv_half_float"}), Number::Half, true, {}, "glFogCoordhvNV"}};

constexpr RouteInfo route_table[] = {
    {word("usual", Route::Usual)},
    {word("draw_arrays", Route::DrawArrays), Arrays},
    {word("draw_elements", Route::DrawElements), IndexedArrays},
    {word("array_element", Route::ArrayElement, {"desktop_gl"}), IndexedArrays},
    {word("interleaved_arrays", Route::InterleavedArrays, {"desktop_gl"}), Arrays},
    {word("draw_range_elements", Route::DrawRangeElements, {"desktop_gl", "gl14"}), IndexedArrays},
    {word("multi_draw_arrays", Route::MultiDrawArrays, {"desktop_gl", "gl14"}), Arrays},
    {word("multi_draw_elements", Route::MultiDrawElements, {"desktop_gl", "gl14", "buffer_objects"}), IndexedArrays},
    {word("instanced", Route::Instanced, {"desktop_gl", "gl32"}), Arrays},
    {word("base_vertex", Route::BaseVertex, {"desktop_gl", "gl32"}), IndexedArrays},
    {word("rect", Route::Rect, {"desktop_gl"})},
    {word("evaluator", Route::Evaluator, {"desktop_gl"})},
    {word("adjacency", Route::Adjacency, {"desktop_gl", "gl32"})}};

constexpr PrimitiveInfo primitive_table[] = {
    {{"points", gl::points, "GL_POINTS"}, Shape::Point},
    {{"lines", gl::lines, "GL_LINES"}, Shape::Line, 2, 2},
    {{"line_loop", gl::line_loop, "GL_LINE_LOOP"}, Shape::Line, 2},
    {{"line_strip", gl::line_strip, "GL_LINE_STRIP"}, Shape::Line, 2},
    {{"triangles", gl::triangles, "GL_TRIANGLES"}, Shape::Face, 3, 3},
    {{"triangle_strip", gl::triangle_strip, "GL_TRIANGLE_STRIP"}, Shape::Face, 3},
    {{"triangle_fan", gl::triangle_fan, "GL_TRIANGLE_FAN"}, Shape::Face, 3},
    {{"quads", gl::quads, "GL_QUADS", {"desktop_gl"}}, Shape::Face, 4, 4},
    {{"quad_strip", gl::quad_strip, "GL_QUAD_STRIP", {"desktop_gl"}}, Shape::Face, 4, 2},
    {{"polygon", gl::polygon, "GL_POLYGON", {"desktop_gl"}}, Shape::Face, 3}};

constexpr TargetInfo target_table[] = {
    {.token = word("rgba", Target::Rgba)},
    {.token = word("float", Target::Float, {"float_target", "clamp_control"}),
     .bits = ChannelBits{float_bits, float_bits, float_bits, float_bits},
     .holds_unit_colors = false},
    {.token = word("srgb", Target::Srgb, {"srgb_target"}), .bits = ChannelBits{8, 8, 8, 8}, .takes_pixel_rects = false},
    {.token = word("index", Target::Index, {"index_target"}),
     .bits = ChannelBits{8, 0, 0, 0},
     .channels = 1,
     .holds_unit_colors = false,
     .takes_pixel_rects = false,
     .initial_color = {1}}};

template <class Table, class Value>
const auto& row_of(const Table& table, Value value) {
  const auto row = std::ranges::find(table, static_cast<int>(value), [](const auto& r) { return r.token.value; });
  if (row == std::end(table)) throw std::invalid_argument("a scene holds a value that has no row in its table");
  return *row;
}

template <const auto& table>
Tokens tokens_of() {
  static constexpr auto list = [] {
    std::array<Token, std::size(table)> words;
    std::ranges::transform(table, words.begin(), [](const auto& row) { return row.token; });
    return words;
  }();
  return list;
}

}  // namespace

const ViaInfo& info(Via via) { return row_of(via_table, via); }
const RouteInfo& info(Route route) { return row_of(route_table, route); }
const PrimitiveInfo& primitive_info(int primitive) { return row_of(primitive_table, primitive); }
const TargetInfo& info(Target target) { return row_of(target_table, target); }

Tokens tokens::vias() { return tokens_of<via_table>(); }
Tokens tokens::routes() { return tokens_of<route_table>(); }
Tokens tokens::primitives() { return tokens_of<primitive_table>(); }
Tokens tokens::targets() { return tokens_of<target_table>(); }

}  // namespace fogcheck
