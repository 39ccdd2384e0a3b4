#include "cases/scene/params.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace fogcheck {
namespace {

using enum Param;
using K = ValueKind;
using S = Setter;
using namespace gl;

// clang-format off
constexpr std::array<ParamInfo, param_count> table = {{
  {Enabled, "enabled", "GL_FOG", 0x0B60, K::Switch, S::Enable, {}, fog_bit | enable_bit},
  {Mode, "mode", "GL_FOG_MODE", 0x0B65, K::Choice, S::Fog, {gl::exp}, fog_bit, "", &tokens::modes},
  {Density, "density", "GL_FOG_DENSITY", 0x0B62, K::Number, S::Fog, {1}, fog_bit},
  {Start, "start", "GL_FOG_START", 0x0B63, K::Number, S::Fog, {0}, fog_bit},
  {End, "end", "GL_FOG_END", 0x0B64, K::Number, S::Fog, {1}, fog_bit},
  {Color, "color", "GL_FOG_COLOR", 0x0B66, K::Color, S::Fog, {}, fog_bit},
  {Index, "index", "GL_FOG_INDEX", 0x0B61, K::Number, S::Fog, {}, fog_bit, "desktop_gl"},
  {Source, "source", "GL_FOG_COORD_SRC", 0x8450, K::Choice, S::Fog, {fragment_depth}, fog_bit, "fog_coord", &tokens::sources},
  {Distance, "distance", "GL_FOG_DISTANCE_MODE_NV", 0x855A, K::Choice, S::Fog, {any_distance}, fog_bit, "fog_distance", &tokens::distances},
  {Hint, "hint", "GL_FOG_HINT", 0x0C54, K::Choice, S::Other, {dont_care}, hint_bit, "", &tokens::hints},
  {Coord, "coord", "GL_CURRENT_FOG_COORD", 0x8453, K::Number, S::FogCoord, {}, current_bit, "fog_coord"},
  {ColorSum, "color_sum", "GL_COLOR_SUM", 0x8458, K::Switch, S::Enable, {}, fog_bit | enable_bit, "secondary_color"},
  {RasterDistance, "raster_distance", "GL_CURRENT_RASTER_DISTANCE", 0x0B09, K::Number, S::None, {}, current_bit, "desktop_gl"},
  {Array, "array", "GL_FOG_COORD_ARRAY", 0x8457, K::Switch, S::ClientState, {}, 0, "fog_coord"},
  {ArrayType, "array_type", "GL_FOG_COORD_ARRAY_TYPE", 0x8454, K::Choice, S::None, {type_float}, 0, "fog_coord", &tokens::array_types},
  {ArrayStride, "array_stride", "GL_FOG_COORD_ARRAY_STRIDE", 0x8455, K::Number, S::None, {}, 0, "fog_coord"},
  {ArrayBuffer, "array_buffer", "GL_FOG_COORD_ARRAY_BUFFER_BINDING", 0x889D, K::Number, S::None, {}, 0, "buffer_objects"},
  {ArrayPointer, "array_pointer", "GL_FOG_COORD_ARRAY_POINTER", 0x8456, K::Number, S::None, {}, 0, "fog_coord"},
  {NoSuchParam, "no_such_param", "0x0B67", 0x0B67, K::Number, S::Fog},
  {FlatShading, "flat_shading", "", 0, K::Switch, S::Other, {}, lighting_bit},
  {DepthTest, "depth_test", "GL_DEPTH_TEST", 0x0B71, K::Switch, S::Enable, {}, depth_buffer_bit | enable_bit, "depth_buffer"},
  {DepthWrite, "depth_write", "", 0, K::Switch, S::Other, {1}, depth_buffer_bit, "depth_buffer"},
  {DepthRange, "depth_range", "", 0, K::Pair, S::Other, {0, 1}, viewport_bit},
  {PolygonOffset, "polygon_offset", "GL_POLYGON_OFFSET_FILL", 0x8037, K::Switch, S::Enable, {}, polygon_bit | enable_bit},
  {Blend, "blend", "GL_BLEND", 0x0BE2, K::Switch, S::Enable, {}, color_buffer_bit | enable_bit},
  {BlendFunc, "blend_func", "", 0, K::Choice, S::Other, {one_minus_src_alpha}, color_buffer_bit, "", &tokens::blend_funcs},
  {AlphaTest, "alpha_test", "GL_ALPHA_TEST", 0x0BC0, K::Switch, S::Enable, {}, color_buffer_bit | enable_bit},
  {AlphaRef, "alpha_ref", "", 0, K::Number, S::Other, {}, color_buffer_bit},
  {AlphaWrite, "alpha_write", "", 0, K::Switch, S::Other, {1}, color_buffer_bit},
  {Dither, "dither", "GL_DITHER", 0x0BD0, K::Switch, S::Enable, {}, color_buffer_bit | enable_bit},
  {Srgb, "srgb", "GL_FRAMEBUFFER_SRGB", 0x8DB9, K::Switch, S::Enable, {}, color_buffer_bit | enable_bit, "srgb_target"},
  {ClampFragment, "clamp_fragment", "GL_CLAMP_FRAGMENT_COLOR", 0x891B, K::Choice, S::Other, {fixed_only}, color_buffer_bit | enable_bit, "clamp_control", &tokens::clamps},
  {ClampVertex, "clamp_vertex", "GL_CLAMP_VERTEX_COLOR", 0x891A, K::Choice, S::Other, {1}, lighting_bit | enable_bit, "clamp_control", &tokens::clamps},
  {PointSize, "point_size", "", 0, K::Number, S::Other, {1}, point_bit},
  {LineWidth, "line_width", "", 0, K::Number, S::Other, {1}, line_bit},
  {PolygonMode, "polygon_mode", "", 0, K::Choice, S::Other, {fill}, polygon_bit, "desktop_gl", &tokens::polygon_modes},
  {CullFace, "cull_face", "GL_CULL_FACE", 0x0B44, K::Switch, S::Enable, {}, polygon_bit | enable_bit},
  {Neutral, "neutral", "", 0, K::Choice, S::Other, {}, 0, "", &tokens::neutrals},
  {Texture, "texture", "GL_TEXTURE_2D", 0x0DE1, K::Switch, S::Enable, {}, texture_bit | enable_bit},
  {Texel, "texel", "", 0, K::Color, S::Other, {1, 1, 1, 1}},
  {TextureEnv, "texture_env", "", 0, K::Choice, S::Other, {modulate}, texture_bit, "", &tokens::texture_envs},
  {Lighting, "lighting", "GL_LIGHTING", 0x0B50, K::Switch, S::Enable, {}, lighting_bit | enable_bit},
  {Emission, "emission", "", 0, K::Color, S::Other, {0, 0, 0, 1}, lighting_bit},
  {Specular, "specular", "", 0, K::Color, S::Other, {0, 0, 0, 1}, lighting_bit},
  {SeparateSpecular, "separate_specular", "", 0, K::Switch, S::Other, {}, lighting_bit, "separate_specular"},
  {SecondaryColor, "secondary_color", "", 0, K::Color, S::Other, {0, 0, 0, 1}, current_bit, "secondary_color"},
  {Attribute5, "attribute5", "", 0, K::Number, S::Other, {}, current_bit, "glsl"},
}};
// clang-format on

static_assert(std::ranges::all_of(table, [](const ParamInfo& row) {
  return &row == &table[static_cast<std::size_t>(row.param)];
}));

// GL 1.5 renamed these.
constexpr std::pair<std::string_view, Param> old_names[] = {{"fog_coordinate_source", Source},
                                                            {"current_fog_coordinate", Coord},
                                                            {"fog_coordinate_array", Array},
                                                            {"fog_coordinate_array_type", ArrayType},
                                                            {"fog_coordinate_array_stride", ArrayStride},
                                                            {"fog_coordinate_array_pointer", ArrayPointer},
                                                            {"fog_coordinate_array_buffer_binding", ArrayBuffer}};

}  // namespace

std::span<const ParamInfo> all_params() { return table; }

const ParamInfo& info(Param param) { return table[static_cast<std::size_t>(param)]; }

std::optional<Param> find_param(std::string_view word) {
  const auto wanted = folded(word);
  for (const auto& row : table)
    if (row.name == wanted) return row.param;
  for (const auto& row : table)
    if (row.gl_name.starts_with("GL_") && folded(row.gl_name) == wanted) return row.param;
  for (const auto& [name, param] : old_names)
    if (name == wanted) return param;
  return std::nullopt;
}

ParamValues::ParamValues() { std::ranges::transform(table, values_.begin(), &ParamInfo::initial); }

}  // namespace fogcheck
