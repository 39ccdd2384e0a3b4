// Fixed-function fog redone in GLSL, with a macro at each place where a driver could differ.
#include <algorithm>

#include "tests/proxy/proxy.hpp"

namespace proxy {
namespace {

constexpr auto* common = R"(
varying vec4 eye; varying vec3 at_vertex; varying float clip_w;
float half_float(float x) { float unit = exp2(floor(log2(abs(x) + 1e-7)) - 10.0); return min(floor(x / unit + 0.5) * unit, 65504.0); }
float measure(vec4 e) { return MODE_RADIAL ? length(e.xyz / e.w) : MODE_SIGNED ? e.z / e.w : DISTANCE; }
float curve(float c) {
  float d = gl_Fog.density, s = gl_Fog.start, e = gl_Fog.end;
  c = INPUT;
  return MODE_LINEAR ? LINEAR : MODE_EXP ? EXP : EXP2;
}
)";

constexpr auto* vertex = R"(
void main() {
  gl_Position = ftransform();
  POSITION;
  gl_FrontColor = gl_Color;
  gl_FrontSecondaryColor = gl_SecondaryColor;
  eye = gl_ModelViewMatrix * gl_Vertex;
  float c = BY_COORD ? COORD : VERTEX_DISTANCE, f = curve(c);
  at_vertex = vec3(c, VERTEX_FACTOR, c * gl_Position.w);
  clip_w = gl_Position.w;
})";

constexpr auto* fragment = R"(
uniform sampler2D texel; uniform vec3 raw_color;
vec4 textured(vec4 color) { return !TEXTURED ? color : REPLACES ? texture2D(texel, vec2(0.5)) : color * texture2D(texel, vec2(0.5)); }
vec4 summed(vec4 color) { color.rgb += SUMS ? gl_SecondaryColor.rgb : vec3(0.0); return IS_FLOAT ? color : min(color, 1.0); }
vec4 fogged(vec4 color, float f) { return vec4(BLEND, ALPHA); }
void main() {
  float c = FRAGMENT_DISTANCE, f = FACTOR;
  f = CLAMP;
  f = ADJUST;
  vec4 color = ORDER;
  gl_FragColor = OUTPUT;
})";

const std::map<std::string, std::string> right_macros = {{"DISTANCE", "abs(e.z / e.w)"},
                                                         {"VERTEX_DISTANCE", "measure(eye)"},
                                                         {"FRAGMENT_DISTANCE", "BY_COORD ? at_vertex.x : measure(eye)"},
                                                         {"COORD", "gl_FogCoord"},
                                                         {"INPUT", "c"},
                                                         {"LINEAR", "(e - c) / (e - s)"},
                                                         {"EXP", "exp(-d * c)"},
                                                         {"EXP2", "exp(-d * c * d * c)"},
                                                         {"VERTEX_FACTOR", "clamp(f, 0.0, 1.0)"},
                                                         {"FACTOR", "curve(c)"},
                                                         {"CLAMP", "clamp(f, 0.0, 1.0)"},
                                                         {"ADJUST", "f"},
                                                         {"BLEND", "mix(gl_Fog.color.rgb, color.rgb, f)"},
                                                         {"ALPHA", "color.a"},
                                                         {"ORDER", "fogged(summed(textured(gl_Color)), f)"},
                                                         {"OUTPUT", "color"},
                                                         {"POSITION", ""}};

std::map<std::string, GLuint> programs;
std::array<GLfloat, 3> raw_color;

std::string state_macros(bool has_distance_modes) {
  GLint texture_env = 0;
  REAL(glGetTexEnviv)(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &texture_env);
  const std::pair<const char*, bool> flags[] = {
      {"MODE_LINEAR", is(GL_FOG_MODE, GL_LINEAR)},
      {"MODE_EXP", is(GL_FOG_MODE, GL_EXP)},
      {"MODE_RADIAL", has_distance_modes && is(GL_FOG_DISTANCE_MODE_NV, GL_EYE_RADIAL_NV)},
      {"MODE_SIGNED", has_distance_modes && is(GL_FOG_DISTANCE_MODE_NV, GL_EYE_PLANE)},
      {"BY_COORD", is(GL_FOG_COORD_SRC, GL_FOG_COORD)},
      {"TEXTURED", get(GL_TEXTURE_2D) != 0},
      {"REPLACES", texture_env == GL_REPLACE},
      {"SUMS", get(GL_COLOR_SUM) != 0},
      {"IS_FLOAT", get(GL_RED_BITS) == 32},
      {"IS_SRGB", get(GL_FRAMEBUFFER_SRGB) != 0}};
  std::string text;
  for (const auto& [name, on] : flags) text += std::string("#define ") + name + (on ? " true\n" : " false\n");
  return text;
}

GLuint build(const std::string& macros) {
  const auto program = REAL(glCreateProgram)();
  for (const auto& [stage, body] :
       {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}}) {
    const auto shader = REAL(glCreateShader)(stage);
    const char* parts[] = {"#version 120\nuniform vec2 size;\n", macros.c_str(), common, body};
    REAL(glShaderSource)(shader, 4, parts, nullptr);
    REAL(glCompileShader)(shader);
    REAL(glAttachShader)(program, shader);
  }
  REAL(glLinkProgram)(program);
  GLint linked = 0;
  REAL(glGetProgramiv)(program, GL_LINK_STATUS, &linked);
  if (!linked) std::abort();
  return program;
}

}  // namespace

void use_fog_shader(const std::map<std::string, std::string>& macros) {
  std::string text;
  for (const auto& [name, right] : right_macros)
    text += "#define " + name + ' ' + (macros.contains(name) ? macros.at(name) : right) + '\n';
  listeners().new_context = [] { programs.clear(); };
  listeners().fog = [](const FogCall& call) {
    if (call.name == GL_FOG_COLOR && call.form == "fv") std::copy_n(call.values.begin(), 3, raw_color.begin());
  };
  listeners().draw = [text](const DrawCall&) {
    // Lit and programmed draws are left to Mesa.
    for (const GLenum name : {GL_LIGHTING, GL_CURRENT_PROGRAM, GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB})
      if (get(name) != 0) return;
    if (get(GL_FOG) == 0) return;
    static const bool has_modes =
        std::string_view(reinterpret_cast<const char*>(REAL(glGetString)(GL_EXTENSIONS))).find("GL_NV_fog_distance") !=
        std::string_view::npos;
    const auto all = text + state_macros(has_modes);
    auto& program = programs[all];
    if (program == 0) program = build(all);
    REAL(glUseProgram)(program);
    REAL(glUniform2fv)(REAL(glGetUniformLocation)(program, "size"), 1, &get4(GL_VIEWPORT)[2]);
    const auto color = get4(GL_FOG_COLOR);
    const bool was_clamped = std::ranges::any_of(raw_color, [](GLfloat c) { return c < 0 || c > 1; });
    REAL(glUniform3fv)(REAL(glGetUniformLocation)(program, "raw_color"), 1,
                       was_clamped ? raw_color.data() : color.data());
    after_draw([] { REAL(glUseProgram)(0); });
  };
}

}  // namespace proxy
