// Faults that are an effect times a set of conditions: FOGCHECK_PROXY=when:EFFECT:CONDITION:CONDITION+EFFECT:...
// The conditions are read from GL's own state at each draw, and owe nothing to fogcheck's table of them.
#include <algorithm>
#include <sstream>

#include "tests/proxy/proxy.hpp"

namespace proxy {
namespace {

using Test = std::function<bool(const DrawCall&)>;

struct Condition {
  const char* name;
  const char* group;  ///< No draw meets two of one group.
  const char* words;  ///< What a finding must call it.
  Test holds;
};

Test on(GLenum name) {
  return [=](const DrawCall&) { return REAL(glIsEnabled)(name) != 0; };
}
Test equals(GLenum name, GLenum value) {
  return [=](const DrawCall&) { return is(name, value); };
}
Test differs(GLenum name, GLenum value) {
  return [=](const DrawCall&) { return !is(name, value); };
}
Test draws(GLenum primitive) {
  return [=](const DrawCall& draw) { return draw.primitive == primitive; };
}
Test by(DrawCall::Route route) {
  return [=](const DrawCall& draw) { return draw.route == route; };
}

Test texture_env(GLint mode) {
  return [=](const DrawCall&) {
    GLint found = 0;
    REAL(glGetTexEnviv)(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &found);
    return found == mode;
  };
}

std::vector<Condition> conditions() {
  using enum DrawCall::Route;
  return {{"linear", "mode", "LINEAR", equals(GL_FOG_MODE, GL_LINEAR)},
          {"exp", "mode", "EXP", equals(GL_FOG_MODE, GL_EXP)},
          {"exp2", "mode", "EXP2", equals(GL_FOG_MODE, GL_EXP2)},
          {"coordinate", "source", "fog coordinates", equals(GL_FOG_COORD_SRC, GL_FOG_COORD)},
          {"fastest", "hint", "FASTEST", equals(GL_FOG_HINT, GL_FASTEST)},
          {"nicest", "hint", "NICEST", equals(GL_FOG_HINT, GL_NICEST)},
          {"points", "primitive", "points", draws(GL_POINTS)},
          {"line-loop", "primitive", "GL_LINE_LOOP", draws(GL_LINE_LOOP)},
          {"line-strip", "primitive", "GL_LINE_STRIP", draws(GL_LINE_STRIP)},
          {"fan", "primitive", "GL_TRIANGLE_FAN", draws(GL_TRIANGLE_FAN)},
          {"quad-strip", "primitive", "GL_QUAD_STRIP", draws(GL_QUAD_STRIP)},
          {"smooth-lines", "primitive", "smooth lines", on(GL_LINE_SMOOTH)},
          {"stippled-lines", "primitive", "line stipple", on(GL_LINE_STIPPLE)},
          {"sprites", "primitive", "point sprites", on(GL_POINT_SPRITE)},
          {"stippled-faces", "primitive", "polygon stipple", on(GL_POLYGON_STIPPLE)},
          {"elements", "route", "through glDrawElements", by(Elements)},
          {"multi-draw", "route", "multi-draws", by(Multi)},
          {"instanced", "route", "through glDrawArraysInstanced", by(Instanced)},
          {"cube-map", "texture", "cube map", on(GL_TEXTURE_CUBE_MAP)},
          {"texture-3d", "texture", "texture 3d", on(GL_TEXTURE_3D)},
          {"texture-1d", "texture", "texture 1d", on(GL_TEXTURE_1D)},
          {"decal", "texture", "texture decal", texture_env(GL_DECAL)},
          {"add", "texture", "texture env add", texture_env(GL_ADD)},
          {"texgen", "texgen", "texgen", on(GL_TEXTURE_GEN_S)},
          {"lighting", "light", "lighting", on(GL_LIGHTING)},
          {"last-light", "light", "three lights", on(GL_LIGHT7)},
          {"color-material", "material", "color material", on(GL_COLOR_MATERIAL)},
          {"rescale", "normals", "rescale normal", on(GL_RESCALE_NORMAL)},
          {"scissor", "scissor", "the scissor test", on(GL_SCISSOR_TEST)},
          {"stencil", "stencil", "the stencil test", on(GL_STENCIL_TEST)},
          {"clip-plane", "clip", "a clip plane",
           [](const DrawCall& draw) { return on(GL_CLIP_PLANE0)(draw) || on(GL_CLIP_PLANE2)(draw); }},
          {"alpha-test", "alpha", "the alpha test", on(GL_ALPHA_TEST)},
          {"depth-test", "depth", "the depth test", on(GL_DEPTH_TEST)},
          {"depth-clamp", "view", "depth clamp", on(GL_DEPTH_CLAMP)},
          {"inset", "view", "inset viewport", differs(GL_VIEWPORT, 0)},
          {"blend", "output", "blending", on(GL_BLEND)},
          {"logic-op", "output", "logic op", on(GL_COLOR_LOGIC_OP)},
          {"dither", "dither", "dithering", on(GL_DITHER)},
          {"flat", "shading", "flat shading", equals(GL_SHADE_MODEL, GL_FLAT)},
          {"samples", "target", "multisampling", differs(GL_SAMPLES, 0)},
          {"two-buffers", "target", "two draw buffers", differs(GL_DRAW_BUFFER1, GL_NONE)},
          {"list", "list", "in a display list", [](const DrawCall& draw) { return draw.in_list; }},
          {"perspective", "projection", "perspective",
           [](const DrawCall&) {
             std::array<GLfloat, 16> matrix{};
             REAL(glGetFloatv)(GL_PROJECTION_MATRIX, matrix.data());
             return matrix[11] != 0;
           }},
          {"culling", "culling", "culling", on(GL_CULL_FACE)},
          {"color-sum", "sum", "the colour sum", on(GL_COLOR_SUM)},
          {"lines", "primitive", "lines",
           [](const DrawCall& draw) { return draw.primitive >= GL_LINES && draw.primitive <= GL_LINE_STRIP; }},
          {"vertex-array-object", "arrays", "vertex array object", differs(GL_VERTEX_ARRAY_BINDING, 0)}};
}

struct Effect {
  const char* name;
  const char* words;  ///< A pattern for what a finding must say.
  void (*apply)();
};

void scale(GLenum name, GLfloat by, GLfloat plus = 0) {
  auto value = get4(name);
  for (auto& number : value) number = number * by + plus;
  override_fog(name, value);
}

void tint(std::array<GLfloat, 4> by) {
  std::ranges::transform(get4(GL_FOG_COLOR), by, by.begin(), std::multiplies());
  override_fog(GL_FOG_COLOR, by);
}

const Effect effects[] = {
    {"no-fog", "fog was not applied", [] { override_enable(GL_FOG, false); }},
    {"black", "fog colour acts as black", [] { override_fog(GL_FOG_COLOR, {}); }},
    {"dark", "fog colour acts as 0\\.(69|7|71) times", [] { scale(GL_FOG_COLOR, 0.7F); }},
    {"bgr", "red and blue of the fog colour",
     [] {
       const auto color = get4(GL_FOG_COLOR);
       override_fog(GL_FOG_COLOR, {color[2], color[1], color[0], color[3]});
     }},
    {"thicker", "density acts as 1\\.(29|3|31) times|end acts as 0\\.8 times",
     [] {
       scale(GL_FOG_DENSITY, 1.3F);
       scale(GL_FOG_END, 0.8F);
     }},
    {"nearer", "(distance|density) acts as 0\\.(84|85|86) times",
     [] {
       scale(GL_FOG_DENSITY, 0.85F);
       for (const GLenum name : {GL_FOG_START, GL_FOG_END}) scale(name, 1 / 0.85F);
     }},
    {"other-mode", "matches EXP",
     [] { override_fog(GL_FOG_MODE, {static_cast<GLfloat>(is(GL_FOG_MODE, GL_EXP) ? GL_EXP2 : GL_EXP)}); }},
    {"bright", "fog colour acts as 1\\.(39|4|41) times", [] { scale(GL_FOG_COLOR, 1.4F); }},
    {"pale", "fog colour acts as \\+0\\.1[456] from", [] { scale(GL_FOG_COLOR, 1, 0.15F); }},
    {"magenta", R"(fog colour acts as \((0\.79|0\.8|0\.81), (0\.09|0\.1|0\.11), (0\.69|0\.7|0\.71)\), whatever)",
     [] { override_fog(GL_FOG_COLOR, {0.8F, 0.1F, 0.7F, 1}); }},
    {"later", "density acts as 0\\.(59|6|61) times|end acts as \\+(14\\.[89]|15)",
     [] {
       scale(GL_FOG_DENSITY, 0.6F);
       scale(GL_FOG_END, 1, 15);
     }},
    {"slightly-thicker", R"(density acts as 1\.0[678] times|end acts as 0\.9[234] times)",
     [] {
       scale(GL_FOG_DENSITY, 1.0713F);
       scale(GL_FOG_END, 0.9271F);
     }},
    {"dim", R"(fog colour acts as 0\.9[123] times)", [] { scale(GL_FOG_COLOR, 0.92F); }},
    {"no-green", "lost its green",
     [] {
       auto color = get4(GL_FOG_COLOR);
       color[1] = 0;
       override_fog(GL_FOG_COLOR, color);
     }},
    {"half-red", R"(red acts as 0\.(49|5|51) times)", [] { tint({0.5F, 1, 1, 1}); }},
    {"tinted", "fog colour is not the one|where .* was set", [] { tint({1.6F, 0.9F, 0.5F, 1}); }},
    {"stuck", R"(density acts as 0\.05, whatever|end acts as 80, whatever)",
     [] {
       override_fog(GL_FOG_DENSITY, {0.05F});
       override_fog(GL_FOG_END, {80});
     }},
    {"nothing", "nothing was drawn",
     [] {
       if (get(GL_FOG) != 0) override_enable(GL_RASTERIZER_DISCARD, true);
     }},
    // This one gets into the control too.
    {"always-on", "applied while it was disabled", [] { override_enable(GL_FOG, true); }}};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

}  // namespace

std::string conditional_listing() {
  std::string text;
  for (const auto& one : effects) text += std::string("effect\t") + one.name + '\t' + one.words + '\n';
  for (const auto& one : conditions())
    text += std::string("condition\t") + one.name + '\t' + one.group + '\t' + one.words + '\n';
  return text;
}

void install_conditional(const std::string& text) {
  std::vector<std::pair<const Effect*, std::vector<Test>>> bugs;
  for (const auto& bug : split(text, '+')) {
    const auto words = split(bug, ':');
    auto& [effect, tests] = bugs.emplace_back();
    effect = std::ranges::find(effects, words.at(0), &Effect::name);
    for (const auto& one : conditions())
      if (std::ranges::count(words, one.name) > 0) tests.push_back(one.holds);
    if (effect == std::end(effects) || tests.size() + 1 != words.size()) std::abort();
  }
  listeners().hears_of_pixels = true;
  listeners().draw = [=](const DrawCall& draw) {
    std::vector<const Effect*> due;
    for (const auto& [effect, tests] : bugs)
      if (std::ranges::all_of(tests, [&](const Test& holds) { return holds(draw); })) due.push_back(effect);
    for (const auto* effect : due) effect->apply();
  };
}

}  // namespace proxy
