// Faults that are an effect times a set of conditions: FOGCHECK_PROXY=when:EFFECT:CONDITION:CONDITION.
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
Test both(const Test& a, const Test& b) {
  return [=](const DrawCall& draw) { return a(draw) && b(draw); };
}
Test texture_env(GLint mode) {
  return both(on(GL_TEXTURE_2D), [=](const DrawCall&) {
    GLint found = 0;
    REAL(glGetTexEnviv)(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &found);
    return found == mode;
  });
}

std::vector<Condition> conditions() {
  using enum DrawCall::Route;
  return {{"linear", "mode", equals(GL_FOG_MODE, GL_LINEAR)},
          {"exp", "mode", equals(GL_FOG_MODE, GL_EXP)},
          {"exp2", "mode", equals(GL_FOG_MODE, GL_EXP2)},
          {"coordinate", "source", equals(GL_FOG_COORD_SRC, GL_FOG_COORD)},
          {"fastest", "hint", equals(GL_FOG_HINT, GL_FASTEST)},
          {"nicest", "hint", equals(GL_FOG_HINT, GL_NICEST)},
          {"points", "primitive", draws(GL_POINTS)},
          {"line-loop", "primitive", draws(GL_LINE_LOOP)},
          {"line-strip", "primitive", draws(GL_LINE_STRIP)},
          {"fan", "primitive", draws(GL_TRIANGLE_FAN)},
          {"quad-strip", "primitive", draws(GL_QUAD_STRIP)},
          {"smooth-lines", "primitive", both(draws(GL_LINES), on(GL_LINE_SMOOTH))},
          {"stippled-lines", "primitive", both(draws(GL_LINES), on(GL_LINE_STIPPLE))},
          {"sprites", "primitive", both(draws(GL_POINTS), on(GL_POINT_SPRITE))},
          {"stippled-faces", "primitive", both(draws(GL_TRIANGLES), on(GL_POLYGON_STIPPLE))},
          {"elements", "route", by(Elements)},
          {"multi-draw", "route", by(Multi)},
          {"instanced", "route", by(Instanced)},
          {"cube-map", "texture", on(GL_TEXTURE_CUBE_MAP)},
          {"texture-3d", "texture", on(GL_TEXTURE_3D)},
          {"texture-1d", "texture", on(GL_TEXTURE_1D)},
          {"decal", "texture", texture_env(GL_DECAL)},
          {"add", "texture", texture_env(GL_ADD)},
          {"texgen", "texgen", on(GL_TEXTURE_GEN_S)},
          {"lighting", "light", on(GL_LIGHTING)},
          {"last-light", "light", on(GL_LIGHT7)},
          {"color-material", "material", on(GL_COLOR_MATERIAL)},
          {"rescale", "normals", on(GL_RESCALE_NORMAL)},
          {"scissor", "scissor", on(GL_SCISSOR_TEST)},
          {"stencil", "stencil", on(GL_STENCIL_TEST)},
          {"clip-plane", "clip", on(GL_CLIP_PLANE0)},
          {"alpha-test", "alpha", on(GL_ALPHA_TEST)},
          {"depth-test", "depth", on(GL_DEPTH_TEST)},
          {"depth-clamp", "view", on(GL_DEPTH_CLAMP)},
          {"inset", "view", differs(GL_VIEWPORT, 0)},
          {"blend", "output", on(GL_BLEND)},
          {"logic-op", "output", on(GL_COLOR_LOGIC_OP)},
          {"dither", "dither", on(GL_DITHER)},
          {"flat", "shading", equals(GL_SHADE_MODEL, GL_FLAT)},
          {"samples", "target", differs(GL_SAMPLES, 0)},
          {"two-buffers", "target", differs(GL_DRAW_BUFFER1, GL_NONE)},
          {"vertex-array-object", "arrays", differs(GL_VERTEX_ARRAY_BINDING, 0)}};
}

const std::map<std::string, void (*)()> effects = {
    {"no-fog", [] { override_enable(GL_FOG, false); }},
    {"black", [] { override_fog(GL_FOG_COLOR, {}); }},
    {"thicker",
     [] {
       override_fog(GL_FOG_DENSITY, {get(GL_FOG_DENSITY) * 1.3F});
       override_fog(GL_FOG_END, {get(GL_FOG_END) * 0.8F});
     }},
    {"other-mode",
     [] { override_fog(GL_FOG_MODE, {static_cast<GLfloat>(is(GL_FOG_MODE, GL_EXP) ? GL_EXP2 : GL_EXP)}); }},
    // This one gets into the control too.
    {"always-on", [] { override_enable(GL_FOG, true); }}};

}  // namespace

std::string conditional_listing() {
  std::string text;
  for (const auto& [name, apply] : effects) text += "effect\t" + name + "\t\n";
  for (const auto& one : conditions()) text += std::string("condition\t") + one.name + '\t' + one.group + '\n';
  return text;
}

void install_conditional(const std::string& words) {
  std::istringstream stream(words);
  std::string word;
  std::getline(stream, word, ':');
  const auto effect = effects.at(word);
  std::vector<Test> tests;
  while (std::getline(stream, word, ':'))
    for (const auto& one : conditions())
      if (one.name == word) tests.push_back(one.holds);
  listeners().draw = [=](const DrawCall& draw) {
    if (std::ranges::all_of(tests, [&](const Test& holds) { return holds(draw); })) effect();
  };
}

}  // namespace proxy
