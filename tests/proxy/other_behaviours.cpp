// Drivers that are legal but unlike Mesa, and drivers that are bad as programs.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/proxy/proxy.hpp"

namespace proxy {
namespace {

using Macros = std::map<std::string, std::string>;

Behaviour legal(const char* name, const std::function<void()>& install) { return {"legal", name, "", install}; }

Behaviour legal_shader(const char* name, const Macros& macros) {
  return legal(name, [macros] { use_fog_shader(macros); });
}

/// With no NV_fog_distance to pin the distance down.
Behaviour free_shader(const char* name, const Macros& macros) {
  return legal(name, [macros] {
    setenv("MESA_EXTENSION_OVERRIDE", "-GL_NV_fog_distance", 1);
    use_fog_shader(macros);
  });
}

/// It has the extensions, and none of the entry points that later versions made core.
void be_gl_1_1() {
  listeners().withheld = {"glFogCoordf",       "glFogCoordfv",       "glFogCoordd",   "glFogCoorddv",
                          "glFogCoordPointer", "glSecondaryColor3f", "glWindowPos3f", "glBindBuffer",
                          "glBufferData",      "glDeleteBuffers",    "glClampColor",  "glGenFramebuffers",
                          "glCreateProgram",   "glUseProgram"};
  HOOK(glGetString, [](GLenum name) {
    return name == GL_VERSION ? reinterpret_cast<const GLubyte*>("1.1 proxy") : REAL(glGetString)(name);
  });
}

void snap_to_sixteenths() {
  use_fog_shader({{"POSITION",
                   "if (gl_Position.w > 0.0) gl_Position.xy = (floor((gl_Position.xy / gl_Position.w + 1.0) * size * "
                   "8.0 + 0.01) / (size * 8.0) - 1.0) * gl_Position.w"}});
  HOOK(glGetIntegerv, [](GLenum name, GLint* values) {
    REAL(glGetIntegerv)(name, values);
    if (name == GL_SUBPIXEL_BITS) *values = 4;
  });
}

/// Cases ask for bad behaviour with this density.
bool triggered() { return get(GL_FOG_DENSITY) == 0.125F; }

Behaviour bad(const char* name, void (*misbehave)()) {
  return {"bad", name, "", [misbehave] {
            listeners().draw = [misbehave](const DrawCall&) {
              if (triggered()) misbehave();
            };
          }};
}

void flood(std::FILE* stream) {
  const std::string block(1U << 16, 'x');
  while (true) std::fputs(block.c_str(), stream);
}

void fail_once() {
  const std::filesystem::path marker = std::getenv("FOGCHECK_PROXY_MARKER");
  if (!std::filesystem::exists(marker)) override_enable(GL_FOG, false);
  std::ofstream(marker).put('x');
}

void spoil_later_draws() {
  listeners().draw = [](const DrawCall&) {
    static bool spoiled = false;
    if (spoiled) override_enable(GL_FOG, false);
    spoiled |= triggered();
  };
}

void dim_colors() {
  HOOK(glColor4f, [](GLfloat r, GLfloat g, GLfloat b, GLfloat a) { REAL(glColor4f)(r * 0.8F, g, b, a); });
}

/// Wrong with fog off too; and with a fault in fog beside that, if one is given.
Behaviour sloppy(const char* name, void (*install)(), void (*at_draw)() = nullptr) {
  return {"sloppy", name, "", [=] {
            install();
            if (at_draw) listeners().draw = [=](const DrawCall&) { at_draw(); };
          }};
}

}  // namespace

std::vector<Behaviour> other_behaviours() {
  const std::pair<std::string, std::string> radial = {"DISTANCE", "length(e.xyz / e.w)"},
                                            per_vertex = {"FACTOR", "at_vertex.y"};
  return {legal_shader("per-fragment", {}),
          legal_shader("per-vertex-factor", {per_vertex}),
          legal_shader("per-vertex-factor-clamped-last", {per_vertex, {"VERTEX_FACTOR", "f"}}),
          free_shader("true-radial", {radial}),
          free_shader("radial-per-vertex-distance", {radial, {"FRAGMENT_DISTANCE", "at_vertex.x"}}),
          free_shader("radial-per-vertex-factor", {radial, per_vertex}),
          legal("radial-initially",
                [] { listeners().new_context = [] { REAL(glFogi)(GL_FOG_DISTANCE_MODE_NV, GL_EYE_RADIAL_NV); }; }),
          legal_shader("truncating", {{"OUTPUT", "IS_FLOAT || IS_SRGB ? color : floor(color * 255.0) / 255.0"}}),
          legal_shader("rounding-up", {{"OUTPUT", "IS_FLOAT || IS_SRGB ? color : ceil(color * 255.0) / 255.0"}}),
          legal_shader("factor-of-8-bits", {{"ADJUST", "floor(f * 255.0 + 0.5) / 255.0"}}),
          legal("coarse-subpixels", snap_to_sixteenths),
          legal("gl-1.1-with-extensions", be_gl_1_1),

          sloppy("dim", dim_colors),
          sloppy("shifted",
                 [] {
                   HOOK(glViewport, [](GLint x, GLint y, GLsizei w, GLsizei h) { REAL(glViewport)(x + 1, y, w, h); });
                 }),
          sloppy("clear-without-alpha",
                 [] {
                   HOOK(glClearColor, [](GLfloat r, GLfloat g, GLfloat b, GLfloat) { REAL(glClearColor)(r, g, b, 0); });
                 }),
          sloppy(
              "draws-nothing", [] {}, [] { override_enable(GL_RASTERIZER_DISCARD, true); }),
          sloppy("refuses-shaders",
                 [] {
                   HOOK(glShaderSource, [](GLuint shader, GLsizei, const GLchar* const*, const GLint*) {
                     const GLchar* text = "#error no shaders today\n";
                     REAL(glShaderSource)(shader, 1, &text, nullptr);
                   });
                 }),
          sloppy("dim-and-thick", dim_colors, [] { override_fog(GL_FOG_DENSITY, {get(GL_FOG_DENSITY) * 1.3F}); }),
          sloppy("dim-and-no-fog", dim_colors, [] { override_enable(GL_FOG, false); }),
          sloppy("dim-and-always-fog", dim_colors, [] { override_enable(GL_FOG, true); }),
          sloppy("dim-and-never-off", dim_colors,
                 [] {
                   static bool was_on = false;
                   was_on |= REAL(glIsEnabled)(GL_FOG) != 0;
                   override_enable(GL_FOG, was_on);
                 }),

          bad("crash",
              [] {
                std::fputs("last words \x01\x1b[31m \xff ]]> </script>\n", stdout);
                std::raise(SIGSEGV);
              }),
          bad("exit-0", [] { std::exit(0); }),
          bad("hang",
              [] {
                std::signal(SIGTERM, SIG_IGN);
                while (true) pause();
              }),
          bad("chatter", [] { std::puts("{\"name\": \"garbage\"}\n\xfe\xff"); }),
          bad("flood-stdout", [] { flood(stdout); }),
          bad("flood-stderr", [] { flood(stderr); }),
          bad("fail-once", fail_once),
          {"bad", "spoil-later-draws", "", spoil_later_draws},
          {"bad", "always-crash", "", [] { listeners().draw = [](const DrawCall&) { std::abort(); }; }},
          {"bad", "crash-at-start", "", [] { listeners().new_context = [] { std::abort(); }; }}};
}

}  // namespace proxy
