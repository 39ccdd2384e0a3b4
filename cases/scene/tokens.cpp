#include "cases/scene/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cases/scene/scene.hpp"

namespace fogcheck {
namespace {

constexpr Token mode_list[] = {
    {"linear", gl::linear, "GL_LINEAR"}, {"exp", gl::exp, "GL_EXP"}, {"exp2", gl::exp2, "GL_EXP2"}};

constexpr Token distance_list[] = {{"radial", gl::eye_radial, "GL_EYE_RADIAL_NV"},
                                   {"plane", gl::eye_plane_absolute, "GL_EYE_PLANE_ABSOLUTE_NV"},
                                   {"plane_signed", gl::eye_plane, "GL_EYE_PLANE"}};
constexpr Token hint_list[] = {{"dont_care", gl::dont_care, "GL_DONT_CARE"},
                               {"fastest", gl::fastest, "GL_FASTEST"},
                               {"nicest", gl::nicest, "GL_NICEST"}};
constexpr Token array_type_list[] = {{"float", gl::type_float, "GL_FLOAT"},
                                     {"double", gl::type_double, "GL_DOUBLE"},
                                     {"half", gl::type_half, "GL_HALF_FLOAT", {"half_float_array"}}};

constexpr Token neutral_list[] = {word("none", Neutral::None),
                                  word("scissor", Neutral::Scissor),
                                  word("stencil", Neutral::Stencil),
                                  word("clip_plane", Neutral::ClipPlane),
                                  word("normalize", Neutral::Normalize),
                                  word("logic_op", Neutral::LogicOp),
                                  word("two_sided", Neutral::TwoSided),
                                  word("second_texture", Neutral::SecondTexture, {"multitexture"}),
                                  word("texture_matrix", Neutral::TextureMatrix),
                                  word("color_material", Neutral::ColorMaterial, {"desktop_gl"}),
                                  word("stipple", Neutral::Stipple, {"desktop_gl"}),
                                  word("texgen", Neutral::TexGen, {"desktop_gl"}),
                                  word("clockwise", Neutral::Clockwise),
                                  word("spot_light", Neutral::SpotLight),
                                  word("cube_map", Neutral::CubeMap, {"desktop_gl", "gl14"}),
                                  word("point_sprite", Neutral::PointSprite, {"desktop_gl", "gl21"})};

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

constexpr Token query_type_list[] = {
    word("float", QueryType::Float),          word("double", QueryType::Double, {"desktop_gl"}),
    word("integer", QueryType::Integer),      word("boolean", QueryType::Boolean),
    word("fixed", QueryType::Fixed, {"es1"}), word("is_enabled", QueryType::IsEnabled)};

constexpr Token depth_kind_list[] = {word("window", DepthKind::Window), word("reversed", DepthKind::Reversed),
                                     word("eye", DepthKind::Eye), word("linear", DepthKind::Linear)};
constexpr Token layout_list[] = {word("packed", Layout::Packed), word("strided", Layout::Strided),
                                 word("interleaved", Layout::Interleaved), word("sparse", Layout::Sparse)};

constexpr Token passage_list[] = {word("direct", Passage::Direct), word("geometry", Passage::Geometry, {"gl32"}),
                                  word("tessellation", Passage::Tessellation, {"gl43"}),
                                  word("pipeline", Passage::Pipeline, {"gl43"})};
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
constexpr Tokens modes = mode_list, distances = distance_list, hints = hint_list, array_types = array_type_list,
                 clamps = clamp_list, errors = error_list, groups = group_list, client_groups = client_group_list,
                 query_types = query_type_list, layouts = layout_list, languages = language_list,
                 passages = passage_list, vertex_stages = vertex_stage_list, fragment_stages = fragment_stage_list,
                 neutrals = neutral_list, depth_kinds = depth_kind_list;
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
