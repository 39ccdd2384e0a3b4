// The facts of one draw. To let findings name a new condition, add it here.
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <utility>

#include "cases/generate/control.hpp"
#include "reference/diagnose/events.hpp"

namespace fogcheck {
namespace {

using enum Rank;

/// What rows of company, or their families, have in common. State and `neutral` use the same words.
constexpr std::pair<std::string_view, const char*> broader_company[] = {
    {"light light_model", "lighting"},
    {"texture texture_format sampling texture_env texture_coordinates texture_units sprite_coordinates", "texturing"},
    {"framebuffer", "a framebuffer object"},
    {"multisample sample_shading alpha_to_one alpha_to_coverage sample_coverage sample_mask", "multisampling"},
    {"stencil", "the stencil test"},
    {"scissor", "the scissor test"},
    {"clip_plane", "a clip plane"},
    {"alpha_test", "the alpha test"},
    {"depth", "the depth test"},
    {"separate_blend", "blending"},
    {"point_sprite sprite_coordinates", "point sprites"},
    {"mipmaps anisotropic lod_bias", "mipmaps"},
    {"depth_texture shadow_texture", "a depth texture"},
    {"combine_interpolate combine_scaled combine_dot3 combine3", "texture COMBINE"},
    {"object_texgen eye_texgen sphere_map reflection_map texgen", "texgen"},
    {"texture_units second_texture", "a second texture unit"}};

/// Rows whose names say no more than their broader words.
constexpr std::string_view only_broad =
    "stencil scissor clip_plane alpha_test point_sprite mipmaps texgen second_texture";

constexpr std::pair<Param, const char*> switches[] = {{Param::Lighting, "lighting"},
                                                      {Param::Texture, "texturing"},
                                                      {Param::Blend, "blending"},
                                                      {Param::DepthTest, "the depth test"},
                                                      {Param::AlphaTest, "the alpha test"},
                                                      {Param::CullFace, "culling"},
                                                      {Param::Dither, "dithering"},
                                                      {Param::FlatShading, "flat shading"},
                                                      {Param::ColorSum, "the colour sum"},
                                                      {Param::SeparateSpecular, "separate specular"},
                                                      {Param::Srgb, "FRAMEBUFFER_SRGB"},
                                                      {Param::PolygonOffset, "polygon offset"},
                                                      {Param::DepthRange, "a depth range"},
                                                      {Param::DepthWrite, "depth writes masked"},
                                                      {Param::AlphaWrite, "a colour mask"},
                                                      {Param::ClampFragment, "CLAMP_FRAGMENT_COLOR changed"},
                                                      {Param::ClampVertex, "CLAMP_VERTEX_COLOR changed"}};

std::string spaced(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

/// Such as "glDrawArrays" for draw_arrays.
std::string function_of(Route route) {
  if (route == Route::Instanced) return "glDrawArraysInstanced";
  if (route == Route::BaseVertex) return "glDrawElementsBaseVertex";
  if (route == Route::Evaluator) return "glEvalMesh2";
  std::string name = "gl";
  char last = '_';
  for (const char c : info(route).token.name)
    if (const bool starts = std::exchange(last, c) == '_'; c != '_')
      name += starts ? static_cast<char>(c - 'a' + 'A') : c;
  return name;
}

Facts feature_facts(std::string_view name, std::string_view family) {
  Facts facts;
  for (const auto& [names, words] : broader_company)
    if (lists_word(names, name) || lists_word(names, family)) facts |= fact(words, Broad);
  if (lists_word(only_broad, name)) return facts;
  const bool is_of_texture = family == "sampling" || family == "texture_env";
  return facts | fact((is_of_texture ? "texture " : "") + spaced(name));
}

Facts company_facts(const Scene& scene) {
  Facts facts;
  bool is_flat = true;
  for (const auto one : scene.company) {
    facts |= feature_facts(info(one).name, info(one).family);
    is_flat &= info(one).family != "texture";
  }
  if (is_flat && includes(facts, fact("texturing", Broad))) facts |= fact("texture 2d");
  if (scene.target != Target::Rgba) facts |= fact(std::string(info(scene.target).token.name) + " colour buffer");
  if (scene.has_own_framebuffer()) facts |= fact("a framebuffer object", Broad);
  if (scene.stated_needs.contains("ext_fog_coord")) facts |= fact("the EXT_fog_coord names");
  if (scene.fog_type) facts |= fact(scene.has_range_fog() ? "range fog" : "table fog", Circumstance);
  return facts;
}

Facts stage_facts(const ParamValues& params) {
  Facts facts;
  for (const auto& [param, words] : switches)
    if (params[param] != info(param).initial) facts |= fact(words, Broad);
  if (params.on(Param::Texture)) facts |= fact("texture 2d");
  if (params.on(Param::Texture) && params.choice(Param::TextureEnv) != gl::modulate)
    facts |= params.choice(Param::TextureEnv) == gl::replace ? fact("texture replace") : fact("texture COMBINE", Broad);
  if (params.on(Param::Blend) && params.choice(Param::BlendFunc) == gl::one) facts |= fact("additive blending");
  const auto neutral = static_cast<Neutral>(params.choice(Param::Neutral));
  if (neutral == Neutral::Stipple) return facts | fact("line stipple") | fact("polygon stipple");
  if (neutral == Neutral::CubeMap)
    facts |= fact("a second texture unit", Broad) | as_side_path(fact("a cube map on the second unit alone"));
  if (neutral != Neutral::None)
    facts |= feature_facts(find_token(tokens::neutrals, params.choice(Param::Neutral))->name, "-");
  return facts;
}

Facts fog_facts(const State& state) {
  constexpr double far = 1000, thin = 1e-3;
  const auto& params = state.params;
  const auto curve = state.curve();
  const auto choice = [](Tokens tokens, int value, Rank rank) {
    return fact(gl_spelling(tokens, value).substr(3), rank);
  };
  auto facts =
      choice(tokens::modes, curve.mode(), Narrow) |
      choice(tokens::hints, params.choice(Param::Hint), params.choice(Param::Hint) == gl::dont_care ? Plain : Narrow);
  if (state.shows_fog()) facts |= is_fogged();
  facts |= params.on(Param::Enabled) ? fog_enabled() : fact("FOG disabled", Plain);
  if (!curve.uses_range()) facts |= fact("EXP or EXP2", Wide);
  facts |=
      params.choice(Param::Source) == gl::fog_coord ? fact("fog coordinates", Broad) : fact("FRAGMENT_DEPTH", Wide);
  if (const int mode = params.choice(Param::Distance); mode == gl::eye_radial || mode == gl::eye_plane)
    facts |= choice(tokens::distances, mode, Narrow);
  const auto when = [&](bool holds, const char* words) { facts |= holds ? fact(words, Circumstance) : Facts(); };
  when(curve.uses_range() && curve.start > curve.end, "start beyond end");
  when(curve.uses_range() && std::min(curve.start, curve.end) < 0, "a negative start or end");
  if (curve.uses_range() && curve.start != 0) facts |= has_start();
  when(curve.uses_range() ? std::abs(curve.end) >= far : curve.density > 0 && curve.density <= thin, "large distances");
  when(curve.density > 1, "a density above 1");
  when(curve.density == 0, "a density of 0");
  if (std::ranges::any_of(params[Param::Color], [](double c) { return c < 0 || c > 1; })) facts |= color_is_wild();
  return facts;
}

Facts program_facts(const UseProgram& program) {
  const bool glsl = program.language == Language::Glsl;
  Facts facts;
  if (program.vertex != VertexStage::Fixed)
    facts |= fact("a vertex shader or program", Broad) | fact(glsl ? "a GLSL vertex shader" : "an ARB vertex program");
  if (program.fragment != FragmentStage::Fixed)
    facts |= fact(glsl ? "a GLSL fragment shader" : "an ARB fragment program");
  if (facts.any()) facts |= fact(glsl ? "GLSL" : "ARB programs", Wide) | fact("a shader or program", Wide);
  if (!program.fog_options.empty()) facts |= fact("a fog option");
  if (program.through != Passage::Direct)
    facts |= fact(program.through == Passage::Geometry       ? "a geometry shader"
                  : program.through == Passage::Tessellation ? "tessellation"
                                                             : "a program pipeline");
  if (program.by_component) facts |= fact("inputs read by component", Circumstance);
  if (program.vertex == VertexStage::ShowColor || program.fragment == FragmentStage::ShowColor)
    facts |= fact("a program that reads the fog colour");
  if (program.vertex == VertexStage::ShowParams || program.fragment == FragmentStage::ShowParams)
    facts |= fact("a program that reads fog's parameters");
  if (program.vertex == VertexStage::ShowCoord || program.fragment == FragmentStage::ShowCoord)
    facts |= fact("a program that reads the fog coordinate");
  if (shows_fog_state(program.vertex) || shows_fog_state(program.fragment)) facts |= reads_fog_state();
  return as_side_path(facts);
}

Facts matrix_facts(const State& state) {
  constexpr double same = 1e-3;
  const auto& p = state.projection;
  auto facts = p[3] != 0 || p[7] != 0 || p[11] != 0 ? fact("perspective") : fact("orthographic projection", Wide);
  if (state.modelview == identity) return facts;
  facts |= fact("a modelview matrix", Broad);
  const auto whole = glm::make_mat4(state.modelview.data());
  const glm::dmat3 linear(whole);
  if (glm::dvec3(whole[3]) != glm::dvec3(0)) facts |= fact("a translation");
  if (glm::determinant(linear) < 0) facts |= fact("a mirroring modelview");
  for (int axis = 0; axis < 3; ++axis) {
    const double length = glm::length(linear[axis]);
    if (std::abs(length - 1) > same) facts |= fact("a scaling modelview");
    if (std::abs(linear[axis][axis]) < (1 - same) * length) facts |= fact("a rotation");
  }
  return facts;
}

Facts route_facts(const Draw& draw) {
  if (draw.route == Route::Usual) return fact("immediate mode", Plain);
  auto facts = as_side_path(fact(draw.route == Route::Adjacency ? "adjacency" : "through " + function_of(draw.route)));
  if (!draw.uses_arrays()) return facts;
  facts |= fact("vertex arrays", Broad);
  if (draw.route == Route::Adjacency) facts |= fact("through glDrawArrays");
  if (draw.route == Route::InterleavedArrays) facts |= fact("through glDrawArrays");
  if (info(draw.route).input == RouteInfo::Input::IndexedArrays && draw.route != Route::ArrayElement)
    facts |= fact("indexed draws", Wide);
  if (draw.route == Route::MultiDrawArrays || draw.route == Route::MultiDrawElements)
    facts |= as_side_path(fact("multi-draws", Broad));
  if (draw.buffer) facts |= fact("buffer objects");
  if (draw.coords_per_vertex) facts |= fact("the fog coordinate array", Broad);
  if (draw.array_type != gl::type_float)
    facts |= fact(gl_spelling(tokens::array_types, draw.array_type).substr(3) + " coordinates");
  if (draw.layout != Layout::Packed) facts |= fact("a stride");
  if (draw.layout == Layout::Interleaved) facts |= fact("an interleaved array");
  return facts;
}

Facts shape_facts(const Draw& draw, const State& state) {
  constexpr double largest_half_float = 65504;
  const auto& params = state.params;
  const int mode = draw.shape() == Shape::Face ? params.choice(Param::PolygonMode) : gl::fill;
  const auto shape = draw.shape();
  auto facts = route_facts(draw) | (shape == Shape::Face ? fact("polygons", Plain)
                                                         : fact(shape == Shape::Point ? "points" : "lines", Broad));
  if (shape != Shape::Point) facts |= fact(std::string(primitive_info(draw.primitive).token.gl_name));
  if (mode != gl::fill)
    facts |= fact("unfilled polygons", Broad) | fact(mode == gl::line ? "polygon mode LINE" : "polygon mode POINT");
  if ((shape == Shape::Point || mode == gl::point) && params.number(Param::PointSize) > 1) facts |= fact("wide points");
  if ((shape == Shape::Line || mode == gl::line) && params.number(Param::LineWidth) > 1) facts |= fact("wide lines");
  if (draw.colors.size() > 1) facts |= fact("a colour for each vertex", Wide);
  if (draw.via != Via::Usual) facts |= fact("through " + std::string(info(draw.via).coord_function));
  if (state.has_given_distance() && std::ranges::any_of(draw.fog_coords, [](double c) { return c < 0; }))
    facts |= fact("a negative fog coordinate", Circumstance);
  const auto modelview = glm::make_mat4(state.modelview.data()), projection = glm::make_mat4(state.projection.data());
  bool is_clipped = false, is_behind = false, is_weighted = false;
  std::vector<glm::dvec2> corners;
  double furthest = 0;
  for (const double coord : draw.fog_coords) furthest = std::max(furthest, std::abs(coord));
  for (const auto& position : draw.positions) {
    const auto eye = modelview * glm::make_vec4(position.data()), clip = projection * eye;
    is_clipped |= std::max({std::abs(clip.x), std::abs(clip.y), std::abs(clip.z)}) > clip.w;
    is_behind |= eye.z > 0;
    is_weighted |= position[3] != 1;
    furthest = std::max(furthest, std::abs(eye.z));
    if (corners.size() < 3) corners.emplace_back(clip / clip.w);
  }
  if (furthest > largest_half_float) facts |= fact("a distance that overflows a half float", Circumstance);
  if (is_clipped) facts |= fact("clipping");
  if (is_behind) facts |= fact("a positive eye z", Circumstance);
  if (is_weighted) facts |= fact("a w other than 1", Circumstance);
  if (shape == Shape::Face && glm::determinant(glm::dmat2(corners[1] - corners[0], corners[2] - corners[0])) < 0)
    facts |= fact("clockwise faces", Circumstance);
  return facts;
}

}  // namespace

Facts stages_after_fog() {
  Facts facts;
  for (const auto& [param, words] : switches)
    if (std::ranges::count(after_fog, param) > 0) facts |= fact(words, Broad);
  return facts;
}

Facts color_is_wild() { return fact("a colour outside 0..1", Circumstance); }
Facts fog_enabled() { return fact("FOG enabled", Plain); }
Facts has_start() { return fact("a start other than 0", Circumstance); }

Facts reads_fog_state() { return fact("a program that reads fog's state", Broad); }

Facts draw_facts(const Scene& scene, const Batch& batch) {
  const auto& state = batch.state;
  auto facts = program_facts(state.program);
  if (std::holds_alternative<Clear>(batch.shape)) return facts;
  facts |= company_facts(scene) | stage_facts(state.params) | fog_facts(state) | matrix_facts(state);
  if (const auto* draw = std::get_if<Draw>(&batch.shape)) return facts | shape_facts(*draw, state);
  if (std::holds_alternative<Captured>(batch.shape)) return facts;
  const auto& [rect, raster] = std::get<RasterImage>(batch.shape);
  if (raster->position.window) facts |= fact("after glWindowPos");
  return facts | as_side_path(fact("bitmaps and pixel rectangles", Broad) |
                              fact(rect.kind == PixelRect::Kind::Bitmap       ? "through glBitmap"
                                   : rect.kind == PixelRect::Kind::DrawPixels ? "through glDrawPixels"
                                                                              : "through glCopyPixels"));
}

}  // namespace fogcheck
