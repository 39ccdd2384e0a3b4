// An EGL library that stands in front of Mesa and behaves as FOGCHECK_PROXY says: with one fault, in one legal but
// unusual way, or badly. With no such variable it only passes calls on.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace proxy {

void* real_address(const char* name);
void set_hook(const char* name, void* function);

#define REAL(function) reinterpret_cast<decltype(&(function))>(::proxy::real_address(#function))
#define HOOK(function, ...) \
  ::proxy::set_hook(#function, reinterpret_cast<void*>(static_cast<decltype(&(function))>(__VA_ARGS__)))

struct Behaviour {
  std::string kind;  ///< "fault", "legal", "bad", or "sloppy" outside fog.
  std::string name;
  /// For a fault that shows in pixels: the ids of the causes that are true of it, with spaces between, or "?" if
  /// fogcheck has no name for it; then "|" and its conditions, with commas between. Empty for a fault in state.
  std::string causes;
  std::function<void()> install;
};

std::vector<Behaviour> state_faults();
std::vector<Behaviour> picture_faults();
std::vector<Behaviour> other_behaviours();

/// Lines of "effect" or "condition", a name, a condition's group and the words for it, separated by tabs.
std::string conditional_listing();
void install_conditional(const std::string& text);

/// One call of glFog, in any form.
struct FogCall {
  std::string form;  ///< "f", "fv", "i" or "iv".
  GLenum name = 0;
  std::array<double, 4> values = {};
  bool dropped = false;
};

struct DrawCall {
  enum class Route : unsigned char {
    Immediate,
    Arrays,
    Elements,
    RangeElements,
    Multi,
    Instanced,
    BaseVertex,
    Rect,
    Mesh,
    Pixels
  };
  Route route;
  GLenum primitive;
  bool in_list = false;
};

/// What the installed behaviour has asked to hear of.
struct Listeners {
  std::function<void(FogCall&)> fog;
  std::function<void(const DrawCall&)> draw;  ///< For a draw in a display list, as that is run.
  bool hears_of_pixels = false;               ///< Bitmaps and pixel rectangles count as draws.
  std::function<void()> new_context;
  std::vector<std::string> withheld;  ///< Entry points that the driver is to lack.
};
Listeners& listeners();

// For use in a draw listener; they are undone when the draw is over.
void override_fog(GLenum name, std::array<GLfloat, 4> value);
void override_enable(GLenum name, bool on);
void after_draw(std::function<void()> undo);

GLfloat get(GLenum name);
std::array<GLfloat, 4> get4(GLenum name);
bool is(GLenum name, GLenum value);
bool is_compiling();

/// Does fog in a shader from then on. Each entry replaces one macro of the shader in fog_shader.cpp.
void use_fog_shader(const std::map<std::string, std::string>& macros);

}  // namespace proxy
