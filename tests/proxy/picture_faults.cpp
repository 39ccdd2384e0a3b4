// Faults that show in pixels, while every query still answers rightly.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "tests/proxy/proxy.hpp"

namespace proxy {
namespace {

using Route = DrawCall::Route;
using Macros = std::map<std::string, std::string>;

Behaviour shader(const char* name, const char* causes, const Macros& macros) {
  return {"fault", name, causes, [macros] { use_fog_shader(macros); }};
}

Behaviour at_draw(const char* name, const std::string& causes, const std::function<void(const DrawCall&)>& listener) {
  return {"fault", name, causes, [listener] { listeners().draw = listener; }};
}

Behaviour lost_when(const char* name, const std::string& conditions, const std::function<bool(const DrawCall&)>& when) {
  return at_draw(name, "not-applied|" + conditions, [when](const DrawCall& draw) {
    if (when(draw)) override_enable(GL_FOG, false);
  });
}

Behaviour lost_with(const char* name, const char* conditions, GLenum feature) {
  return lost_when(name, conditions, [feature](const DrawCall&) { return get(feature) != 0; });
}

Behaviour changed(const char* name, const char* causes, GLenum param, GLfloat (*change)(GLfloat)) {
  return at_draw(name, causes, [=](const DrawCall&) { override_fog(param, {change(get(param))}); });
}

/// A missed dirty flag: the value is read again only after a clear.
Behaviour stale(const char* name, const char* causes, GLenum param) {
  static std::optional<std::array<GLfloat, 4>> cached;
  return {"fault", name, causes, [param] {
            HOOK(glClear, [](GLbitfield mask) {
              cached.reset();
              REAL(glClear)(mask);
            });
            listeners().draw = [param](const DrawCall&) {
              const auto value = cached.value_or(get4(param));
              cached = value;
              if (param == GL_FOG)
                override_enable(GL_FOG, value[0] != 0);
              else
                override_fog(param, value);
            };
          }};
}

std::vector<Behaviour> equation_faults() {
  return {
      shader("exp2-squares-distance-only", "density-unsquared", {{"EXP2", "exp(-d * c * c)"}}),
      shader("exp2-squares-density-only", "distance-unsquared", {{"EXP2", "exp(-d * d * c)"}}),
      shader("exp-base-2-constant", "density-log2e|EXP", {{"EXP", "exp(-d * 1.442695 * c)"}}),
      shader("exp-power-of-2", "density-ln2|EXP", {{"EXP", "exp2(-d * c)"}}),
      shader("exp2-power-of-2", "density-sqrt-ln2", {{"EXP2", "exp2(-d * c * d * c)"}}),
      shader("exp-as-exp2", "exp2-for-exp", {{"EXP", "exp(-d * c * d * c)"}}),
      changed("exp2-as-exp", "exp-for-exp2", GL_FOG_MODE,
              [](GLfloat mode) -> GLfloat { return mode == GL_EXP2 ? GL_EXP : mode; }),
      shader("exp-as-linear", "linear-for-exp", {{"EXP", "(e - c) / (e - s)"}}),
      shader("exp-from-start", "exp-from-start",
             {{"EXP", "exp(-d * max(c - s, 0.0))"}, {"EXP2", "exp(-pow(d * max(c - s, 0.0), 2.0))"}}),
      shader("exp-cut-at-end", "exp-until-end|EXP", {{"EXP", "c > e ? 0.0 : exp(-d * c)"}}),
      shader("exp-rational", "?|EXP", {{"EXP", "1.0 / (1.0 + d * c + d * c * d * c / 2.0)"}}),
      shader("linear-times-density", "?|LINEAR", {{"LINEAR", "1.0 - d * (c - s) / (e - s)"}}),
      shader("linear-ignores-start", "start-ignored", {{"LINEAR", "(e - c) / e"}}),
      shader("linear-smoothstep", "factor-smoothed", {{"ADJUST", "smoothstep(0.0, 1.0, f)"}}),
      shader("linear-sorted", "range-sorted", {{"LINEAR", "(max(s, e) - c) / abs(e - s)"}}),
      shader("distance-2-percent-long", "distance-scaled density-scaled", {{"INPUT", "c * 1.02"}}),
      shader("factor-3-percent-low", "factor-scaled", {{"FACTOR", "curve(c) * 0.97"}}),
      shader("factor-never-1", "factor-capped", {{"ADJUST", "min(f, 0.97)"}}),
      shader("factor-never-0", "factor-floored", {{"ADJUST", "max(f, 0.03)"}}),
      shader("gamma-on-factor", "factor-power", {{"ADJUST", "pow(f, 2.2)"}}),
      shader("quarter-too-thick", "amount-scaled", {{"ADJUST", "max(1.0 - 1.25 * (1.0 - f), 0.0)"}}),
      shader("factor-of-4-bits", "factor-coarse", {{"ADJUST", "floor(f * 15.0 + 0.5) / 15.0"}}),
      shader("factor-of-5-bits", "factor-coarse", {{"ADJUST", "floor(f * 31.0 + 0.5) / 31.0"}}),
      shader("exp-table-of-64", "?|EXP", {{"EXP", "exp(-floor(d * c * 8.0) / 8.0)"}}),
      shader("medium-precision", "?",
             {{"INPUT", "half_float(c)"}, {"LINEAR", "(half_float(e) - c) / (half_float(e) - half_float(s))"}}),
      shader("no-clamp", "factor-unclamped factor-unclamped-above factor-unclamped-below", {{"CLAMP", "f"}}),
      shader("no-clamp-above", "factor-unclamped-above", {{"CLAMP", "max(f, 0.0)"}}),
      shader("no-clamp-below", "factor-unclamped-below", {{"CLAMP", "min(f, 1.0)"}}),
      changed("density-4-percent-high", "density-scaled", GL_FOG_DENSITY, [](GLfloat d) { return d * 1.04F; }),
      changed("density-clamped-to-1", "density-clamped", GL_FOG_DENSITY, [](GLfloat d) { return std::min(d, 1.0F); }),
      changed("start-clamped-to-0", "range-not-negative start-ignored", GL_FOG_START,
              [](GLfloat s) { return std::max(s, 0.0F); }),
      changed("end-truncated", "range-truncated", GL_FOG_END, [](GLfloat e) { return std::trunc(e); }),
      lost_when("inverted-switched-off", "start beyond end",
                [](const DrawCall&) { return is(GL_FOG_MODE, GL_LINEAR) && get(GL_FOG_START) > get(GL_FOG_END); }),
      lost_when("zero-density-switches-off", "a density of 0",
                [](const DrawCall&) { return get(GL_FOG_DENSITY) == 0; })};
}

std::vector<Behaviour> distance_faults() {
  const auto at_vertex = [](const char* distance) {
    return Macros{{"VERTEX_DISTANCE", distance}, {"FRAGMENT_DISTANCE", "at_vertex.x"}};
  };
  return {
      shader("window-depth", "window-depth", {{"FRAGMENT_DISTANCE", "BY_COORD ? at_vertex.x : gl_FragCoord.z"}}),
      shader("signed-z", "signed-z", {{"DISTANCE", "-e.z / e.w"}}),
      shader("clip-w", "clip-w", at_vertex("gl_Position.w")),
      shader("clip-z", "clip-z", at_vertex("gl_Position.z")),
      shader("frag-coord-z-over-w", "frag-coord", at_vertex("(gl_Position.z + gl_Position.w) / 2.0")),
      shader("object-z", "object-z", at_vertex("abs(gl_Vertex.z)")),
      shader("no-perspective", "screen-linear", {{"FRAGMENT_DISTANCE", "at_vertex.z / clip_w"}}),
      shader("radial-in-plane-mode", "radial-for-plane", {{"DISTANCE", "length(e.xyz / e.w)"}}),
      shader("coord-not-negative", "coord-not-negative", {{"COORD", "max(gl_FogCoord, 0.0)"}}),
      shader("coord-clamped", "coord-clamped", {{"COORD", "clamp(gl_FogCoord, 0.0, 1.0)"}}),
      changed("coord-ignored", "coord-ignored", GL_FOG_COORD_SRC, [](GLfloat) -> GLfloat { return GL_FRAGMENT_DEPTH; }),
      changed("distance-mode-ignored", "distance-mode-ignored", GL_FOG_DISTANCE_MODE_NV,
              [](GLfloat) -> GLfloat { return GL_EYE_PLANE_ABSOLUTE_NV; }),
      at_draw("array-forces-coord", "depth-ignored|the fog coordinate array", [](const DrawCall& draw) {
        if (draw.route != Route::Immediate && get(GL_FOG_COORD_ARRAY) != 0)
          override_fog(GL_FOG_COORD_SRC, {GL_FOG_COORD});
      })};
}

std::vector<Behaviour> color_faults() {
  return {shader("alpha-fogged", "alpha-fogged", {{"ALPHA", "mix(gl_Fog.color.a, color.a, f)"}}),
          shader("alpha-is-factor", "alpha-factor", {{"ALPHA", "f"}}),
          shader("alpha-opaque", "alpha-opaque", {{"ALPHA", "1.0"}}),
          shader("blend-reversed", "factor-reversed", {{"ADJUST", "1.0 - f"}}),
          shader("blend-additive", "additive", {{"BLEND", "color.rgb + (1.0 - f) * gl_Fog.color.rgb"}}),
          shader("fogged-twice", "factor-squared", {{"ADJUST", "f * f"}}),
          shader("color-unclamped", "color-unclamped",
                 {{"BLEND", "mix(IS_FLOAT ? gl_Fog.color.rgb : raw_color, color.rgb, f)"}}),
          shader("color-bgr", "color-swapped", {{"BLEND", "mix(gl_Fog.color.bgr, color.rgb, f)"}}),
          shader("color-premultiplied", "color-premultiplied",
                 {{"BLEND", "mix(gl_Fog.color.rgb * gl_Fog.color.a, color.rgb, f)"}}),
          shader("color-565", "color-565",
                 {{"BLEND", "mix(floor(gl_Fog.color.rgb * vec3(31, 63, 31)) / vec3(31, 63, 31), color.rgb, f)"}}),
          shader("color-doubled", "color-scaled", {{"BLEND", "mix(min(2.0 * gl_Fog.color.rgb, 1.0), color.rgb, f)"}}),
          shader("tone-mapped", "?", {{"OUTPUT", "vec4(1.3 * color.rgb / (1.0 + 0.5 * color.rgb), color.a)"}}),
          shader("before-texture", "before-texture",
                 {{"ORDER", "TEXTURED ? summed(textured(fogged(gl_Color, f))) : fogged(summed(gl_Color), f)"}}),
          shader("before-sum", "before-sum", {{"ORDER", "summed(fogged(textured(gl_Color), f))"}})};
}

std::vector<Behaviour> route_faults() {
  const auto primitive = [](GLenum first, GLenum last) {
    return [=](const DrawCall& draw) { return draw.primitive >= first && draw.primitive <= last; };
  };
  const auto route = [](Route which) { return [=](const DrawCall& draw) { return draw.route == which; }; };
  return {lost_when("never-applied", "", [](const DrawCall&) { return true; }),
          lost_when("lost-on-points", "points", primitive(GL_POINTS, GL_POINTS)),
          lost_when("lost-on-lines", "lines", primitive(GL_LINES, GL_LINE_STRIP)),
          lost_when("lost-on-quads", "GL_QUADS", primitive(GL_QUADS, GL_QUADS)),
          lost_when("lost-on-fans", "GL_TRIANGLE_FAN", primitive(GL_TRIANGLE_FAN, GL_TRIANGLE_FAN)),
          lost_when("lost-on-draw-arrays", "through glDrawArrays", route(Route::Arrays)),
          lost_when("lost-on-draw-elements", "through glDrawElements", route(Route::Elements)),
          lost_when("lost-on-range-elements", "through glDrawRangeElements", route(Route::RangeElements)),
          lost_when("lost-on-multi-draws", "multi-draws", route(Route::Multi)),
          lost_when("lost-on-instances", "through glDrawArraysInstanced", route(Route::Instanced)),
          lost_when("lost-on-base-vertex", "through glDrawElementsBaseVertex", route(Route::BaseVertex)),
          lost_when("lost-on-rect", "through glRect", route(Route::Rect)),
          lost_when("lost-when-unfilled", "unfilled polygons",
                    [](const DrawCall&) { return !is(GL_POLYGON_MODE, GL_FILL); }),
          lost_when("lost-without-depth-writes", "depth writes masked",
                    [](const DrawCall&) { return get(GL_DEPTH_WRITEMASK) == 0; }),
          lost_when("lost-with-color-mask", "a colour mask",
                    [](const DrawCall&) { return get4(GL_COLOR_WRITEMASK)[3] == 0; }),
          lost_when("lost-on-adjacency", "adjacency", primitive(GL_TRIANGLES_ADJACENCY, GL_TRIANGLES_ADJACENCY)),
          lost_with("lost-with-culling", "culling", GL_CULL_FACE),
          lost_with("lost-with-clip-plane", "a clip plane", GL_CLIP_PLANE0),
          lost_with("lost-with-two-sides", "two sided", GL_LIGHT_MODEL_TWO_SIDE),
          lost_when("lost-when-flat", "flat shading", [](const DrawCall&) { return is(GL_SHADE_MODEL, GL_FLAT); }),
          lost_when("lost-when-fastest", "FASTEST", [](const DrawCall&) { return is(GL_FOG_HINT, GL_FASTEST); }),
          lost_when("lost-without-depth-test", "without the depth test",
                    [](const DrawCall&) { return get(GL_DEPTH_TEST) == 0; }),
          lost_with("lost-with-texture", "texture 2d", GL_TEXTURE_2D),
          lost_with("lost-with-lighting", "lighting", GL_LIGHTING),
          lost_with("lost-with-blend", "blending", GL_BLEND),
          lost_with("lost-with-alpha-test", "the alpha test", GL_ALPHA_TEST),
          lost_with("lost-with-vertex-shader", "a GLSL vertex shader", GL_CURRENT_PROGRAM),
          at_draw("always-on", "applied-when-off", [](const DrawCall&) { override_enable(GL_FOG, true); }),
          at_draw("coords-draw-nothing", "nothing-drawn|fog coordinates",
                  [](const DrawCall&) {
                    if (is(GL_FOG_COORD_SRC, GL_FOG_COORD)) override_enable(GL_RASTERIZER_DISCARD, true);
                  }),
          stale("stale-enable", "stale-enabled", GL_FOG),
          stale("stale-mode", "stale-mode", GL_FOG_MODE),
          stale("stale-density", "stale-density", GL_FOG_DENSITY),
          stale("stale-start", "stale-start", GL_FOG_START),
          stale("stale-end", "stale-end", GL_FOG_END),
          stale("stale-color", "stale-color", GL_FOG_COLOR)};
}

std::vector<Behaviour> program_faults() {
  return {{"fault", "fog-over-fragment-shader", "over-shader",
           [] {
             HOOK(glShaderSource, [](GLuint shader, GLsizei, const GLchar* const* source, const GLint*) {
               std::string text = *source;
               if (text.find("gl_FragColor = gl_Color;") != std::string::npos && get(GL_FOG) != 0)
                 text.insert(text.rfind('}'),
                             std::string("gl_FragColor.rgb = mix(gl_Fog.color.rgb, gl_Color.rgb, clamp(") +
                                 (is(GL_FOG_MODE, GL_LINEAR) ? "(gl_Fog.end - gl_FogFragCoord) * gl_Fog.scale"
                                                             : "exp(-gl_Fog.density * gl_FogFragCoord)") +
                                 ", 0.0, 1.0));");
               const char* changed_text = text.c_str();
               REAL(glShaderSource)(shader, 1, &changed_text, nullptr);
             });
           }},
          {"fault", "option-blends-vertex-color", "option-blends-input", [] {
             HOOK(glProgramStringARB, [](GLenum target, GLenum format, GLsizei length, const void* source) {
               std::string text(static_cast<const char*>(source), static_cast<std::size_t>(length));
               if (text.find("ARB_fog_") != std::string::npos)
                 text.insert(text.rfind("END"), "MOV result.color, fragment.color;\n");
               REAL(glProgramStringARB)(target, format, static_cast<GLsizei>(text.size()), text.data());
             });
           }}};
}

}  // namespace

std::vector<Behaviour> picture_faults() {
  std::vector<Behaviour> all;
  for (const auto& some : {equation_faults(), distance_faults(), color_faults(), route_faults(), program_faults()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace proxy
