#include "cases/scene/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cases/scene/scene.hpp"

namespace fogcheck {
namespace {

template <class Enum>
constexpr Token word(std::string_view name, Enum value, std::string_view gl_name = {}) {
  return {name, static_cast<int>(value), gl_name};
}

constexpr Token mode_list[] = {
    {"linear", gl::linear, "GL_LINEAR"}, {"exp", gl::exp, "GL_EXP"}, {"exp2", gl::exp2, "GL_EXP2"}};
constexpr Token source_list[] = {{"depth", gl::fragment_depth, "GL_FRAGMENT_DEPTH"},
                                 {"coord", gl::fog_coord, "GL_FOG_COORD"},
                                 {"coord", gl::fog_coord, "GL_FOG_COORDINATE"}};
constexpr Token distance_list[] = {{"radial", gl::eye_radial, "GL_EYE_RADIAL_NV"},
                                   {"plane", gl::eye_plane_absolute, "GL_EYE_PLANE_ABSOLUTE_NV"},
                                   {"plane_signed", gl::eye_plane, "GL_EYE_PLANE"}};
constexpr Token hint_list[] = {{"dont_care", gl::dont_care, "GL_DONT_CARE"},
                               {"fastest", gl::fastest, "GL_FASTEST"},
                               {"nicest", gl::nicest, "GL_NICEST"}};
constexpr Token array_type_list[] = {{"float", gl::type_float, "GL_FLOAT"},
                                     {"double", gl::type_double, "GL_DOUBLE"},
                                     {"half", gl::type_half, "GL_HALF_FLOAT"}};
constexpr Token primitive_list[] = {{"points", gl::points, "GL_POINTS"},
                                    {"lines", gl::lines, "GL_LINES"},
                                    {"line_loop", gl::line_loop, "GL_LINE_LOOP"},
                                    {"line_strip", gl::line_strip, "GL_LINE_STRIP"},
                                    {"triangles", gl::triangles, "GL_TRIANGLES"},
                                    {"triangle_strip", gl::triangle_strip, "GL_TRIANGLE_STRIP"},
                                    {"triangle_fan", gl::triangle_fan, "GL_TRIANGLE_FAN"},
                                    {"quads", gl::quads, "GL_QUADS"},
                                    {"quad_strip", gl::quad_strip, "GL_QUAD_STRIP"},
                                    {"polygon", gl::polygon, "GL_POLYGON"}};
constexpr Token polygon_mode_list[] = {
    {"fill", gl::fill, "GL_FILL"}, {"line", gl::line, "GL_LINE"}, {"point", gl::point, "GL_POINT"}};
constexpr Token neutral_list[] = {word("none", Neutral::None),
                                  word("scissor", Neutral::Scissor),
                                  word("stencil", Neutral::Stencil),
                                  word("clip_plane", Neutral::ClipPlane),
                                  word("normalize", Neutral::Normalize),
                                  word("logic_op", Neutral::LogicOp),
                                  word("two_sided", Neutral::TwoSided),
                                  word("second_texture", Neutral::SecondTexture),
                                  word("texture_matrix", Neutral::TextureMatrix),
                                  word("color_material", Neutral::ColorMaterial),
                                  word("stipple", Neutral::Stipple),
                                  word("texgen", Neutral::TexGen),
                                  word("clockwise", Neutral::Clockwise),
                                  word("spot_light", Neutral::SpotLight),
                                  word("cube_map", Neutral::CubeMap),
                                  word("point_sprite", Neutral::PointSprite)};
constexpr Token texture_env_list[] = {{"modulate", gl::modulate, "GL_MODULATE"},
                                      {"replace", gl::replace, "GL_REPLACE"},
                                      {"combine", gl::combine, "GL_COMBINE"}};
constexpr Token blend_func_list[] = {{"over", gl::one_minus_src_alpha, "GL_ONE_MINUS_SRC_ALPHA"},
                                     {"add", gl::one, "GL_ONE"}};
constexpr Token clamp_list[] = {
    {"off", 0, "GL_FALSE"}, {"on", 1, "GL_TRUE"}, {"fixed_only", gl::fixed_only, "GL_FIXED_ONLY"}};
constexpr Token error_list[] = {{"none", gl::no_error, "GL_NO_ERROR"},
                                {"invalid_enum", gl::invalid_enum, "GL_INVALID_ENUM"},
                                {"invalid_value", gl::invalid_value, "GL_INVALID_VALUE"},
                                {"invalid_operation", gl::invalid_operation, "GL_INVALID_OPERATION"}};
constexpr Token group_list[] = {{"all", gl::all_bits, "GL_ALL_ATTRIB_BITS"},
                                {"fog", gl::fog_bit, "GL_FOG_BIT"},
                                {"enable", gl::enable_bit, "GL_ENABLE_BIT"},
                                {"hint", gl::hint_bit, "GL_HINT_BIT"},
                                {"current", gl::current_bit, "GL_CURRENT_BIT"},
                                {"point", gl::point_bit, "GL_POINT_BIT"},
                                {"line", gl::line_bit, "GL_LINE_BIT"},
                                {"polygon", gl::polygon_bit, "GL_POLYGON_BIT"},
                                {"lighting", gl::lighting_bit, "GL_LIGHTING_BIT"},
                                {"depth_buffer", gl::depth_buffer_bit, "GL_DEPTH_BUFFER_BIT"},
                                {"viewport", gl::viewport_bit, "GL_VIEWPORT_BIT"},
                                {"transform", gl::transform_bit, "GL_TRANSFORM_BIT"},
                                {"color_buffer", gl::color_buffer_bit, "GL_COLOR_BUFFER_BIT"},
                                {"texture", gl::texture_bit, "GL_TEXTURE_BIT"}};
constexpr Token client_group_list[] = {{"vertex_array", gl::client_vertex_array_bit, "GL_CLIENT_VERTEX_ARRAY_BIT"},
                                       {"pixel_store", gl::client_pixel_store_bit, "GL_CLIENT_PIXEL_STORE_BIT"}};
constexpr Token via_list[] = {word("usual", Via::Usual), word("f", Via::F), word("fv", Via::Fv), word("i", Via::I),
                              word("iv", Via::Iv),       word("x", Via::X), word("xv", Via::Xv), word("d", Via::D),
                              word("dv", Via::Dv),       word("h", Via::H), word("hv", Via::Hv)};
constexpr Token query_type_list[] = {word("float", QueryType::Float),     word("double", QueryType::Double),
                                     word("integer", QueryType::Integer), word("boolean", QueryType::Boolean),
                                     word("fixed", QueryType::Fixed),     word("is_enabled", QueryType::IsEnabled)};
constexpr Token route_list[] = {word("usual", Route::Usual),
                                word("draw_arrays", Route::DrawArrays),
                                word("draw_elements", Route::DrawElements),
                                word("array_element", Route::ArrayElement),
                                word("interleaved_arrays", Route::InterleavedArrays),
                                word("draw_range_elements", Route::DrawRangeElements),
                                word("multi_draw_arrays", Route::MultiDrawArrays),
                                word("multi_draw_elements", Route::MultiDrawElements),
                                word("instanced", Route::Instanced),
                                word("base_vertex", Route::BaseVertex),
                                word("rect", Route::Rect),
                                word("evaluator", Route::Evaluator),
                                word("adjacency", Route::Adjacency)};
constexpr Token layout_list[] = {word("packed", Layout::Packed), word("strided", Layout::Strided),
                                 word("interleaved", Layout::Interleaved), word("sparse", Layout::Sparse)};
constexpr Token target_list[] = {word("rgba", Target::Rgba), word("float", Target::Float), word("srgb", Target::Srgb),
                                 word("index", Target::Index)};
constexpr Token language_list[] = {word("glsl", Language::Glsl), word("arb", Language::Arb)};
constexpr Token vertex_stage_list[] = {
    word("fixed", VertexStage::Fixed),          word("half_depth", VertexStage::HalfDepth),
    word("half_coord", VertexStage::HalfCoord), word("unwritten", VertexStage::Unwritten),
    word("show_color", VertexStage::ShowColor), word("show_params", VertexStage::ShowParams),
    word("show_coord", VertexStage::ShowCoord), word("aliased", VertexStage::Aliased)};
constexpr Token fragment_stage_list[] = {word("fixed", FragmentStage::Fixed),
                                         word("pass", FragmentStage::Pass),
                                         word("brighten", FragmentStage::Brighten),
                                         word("show_color", FragmentStage::ShowColor),
                                         word("show_params", FragmentStage::ShowParams),
                                         word("show_coord", FragmentStage::ShowCoord),
                                         word("all_temporaries", FragmentStage::AllTemporaries)};

}  // namespace

namespace tokens {
constexpr Tokens modes = mode_list, sources = source_list, distances = distance_list, hints = hint_list,
                 array_types = array_type_list, primitives = primitive_list, texture_envs = texture_env_list,
                 blend_funcs = blend_func_list, clamps = clamp_list, errors = error_list, groups = group_list,
                 client_groups = client_group_list, vias = via_list, query_types = query_type_list, routes = route_list,
                 layouts = layout_list, targets = target_list, languages = language_list,
                 vertex_stages = vertex_stage_list, fragment_stages = fragment_stage_list,
                 polygon_modes = polygon_mode_list, neutrals = neutral_list;
}

std::string folded(std::string_view word) {
  std::string text(word);
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (!text.starts_with("gl_")) return text;
  text.erase(0, 3);
  if (text.ends_with("_ext")) text.resize(text.size() - 4);
  return text;
}

const Token* find_token(Tokens choices, std::string_view word) {
  const auto wanted = folded(word);
  for (const auto& token : choices)
    if (token.name == wanted) return &token;
  for (const auto& token : choices)
    if (!token.gl_name.empty() && folded(token.gl_name) == wanted) return &token;
  return nullptr;
}

const Token* find_token(Tokens choices, int value) {
  const auto found = std::ranges::find(choices, value, &Token::value);
  return found == choices.end() ? nullptr : &*found;
}

std::string gl_spelling(Tokens choices, int value) {
  const auto* token = find_token(choices, value);
  return token ? std::string(token->gl_name) : fmt::format("0x{:04X}", static_cast<unsigned>(value));
}

}  // namespace fogcheck
