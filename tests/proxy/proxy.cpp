#include "tests/proxy/proxy.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <utility>

namespace proxy {
namespace {

/// A listener can change state only between lists, so each list is cut into pieces at its draws and calls.
struct Piece {
  GLuint own_list = 0;
  std::optional<DrawCall> draw = {};
  GLuint called = 0;
};

struct State {
  std::map<GLuint, std::vector<Piece>> lists;
  std::vector<Piece> pieces;  ///< Of the list that is open.
  GLuint open_list = 0;
  GLenum list_mode = 0;
  std::map<std::string, void*> hooks;
  std::vector<std::function<void()>> undo;
  bool inside_begin = false;
  bool context_is_new = false;
};

State& state() {
  static State instance;
  return instance;
}

template <class Function>
Function* egl(const char* name) {
  static void* library = dlopen("libEGL.so.1", RTLD_NOW);
  return reinterpret_cast<Function*>(dlsym(library, name));
}

std::vector<Behaviour> all_behaviours() {
  std::vector<Behaviour> all;
  for (const auto& some : {picture_faults(), state_faults(), other_behaviours()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

template <class T>
void fog(const char* form, GLenum name, const T* values, const std::function<void(GLenum, const T*)>& pass_on) {
  FogCall call{form, name};
  std::copy_n(values, name == GL_FOG_COLOR && call.form.size() == 2 ? 4 : 1, call.values.begin());
  if (listeners().fog && !state().inside_begin) listeners().fog(call);
  std::array<T, 4> changed{};
  std::ranges::transform(call.values, changed.begin(), [](double value) { return static_cast<T>(value); });
  if (!call.dropped) pass_on(call.name, changed.data());
}

void undo_overrides() {
  auto undo = std::exchange(state().undo, {});
  std::for_each(undo.rbegin(), undo.rend(), [](const auto& step) { step(); });
}

void open_piece(std::optional<DrawCall> draw = {}) {
  static GLuint last = 1U << 20;
  state().pieces.push_back({++last, draw});
  REAL(glNewList)(last, state().list_mode);
}

void begin_draw(DrawCall::Route route, GLenum primitive) {
  if (!listeners().draw) return;
  const DrawCall draw{route, primitive, state().open_list != 0};
  if (draw.in_list) REAL(glEndList)();
  if (!draw.in_list || state().list_mode == GL_COMPILE_AND_EXECUTE) listeners().draw(draw);
  if (draw.in_list) open_piece(draw);
}

void end_draw() {
  if (state().open_list) REAL(glEndList)();
  undo_overrides();
  if (state().open_list) open_piece();
}

void run_list(GLuint list) {
  for (const auto& piece : state().lists[list]) {
    if (piece.draw) listeners().draw(*piece.draw);
    REAL(glCallList)(piece.own_list);
    undo_overrides();
    if (piece.called) run_list(piece.called);
  }
}

void call_list(GLuint list) {
  if (!state().open_list) return run_list(list);
  REAL(glEndList)();
  state().pieces.back().called = list;
  if (state().list_mode == GL_COMPILE_AND_EXECUTE) run_list(list);
  open_piece();
}

void hook_lists() {
  HOOK(glNewList, [](GLuint list, GLenum mode) {
    state().open_list = list;
    state().list_mode = mode;
    open_piece();
  });
  HOOK(glEndList, [] {
    REAL(glEndList)();
    state().lists[std::exchange(state().open_list, 0)] = std::exchange(state().pieces, {});
  });
  HOOK(glCallList, call_list);
  HOOK(glCallLists, [](GLsizei, GLenum, const void* lists) { call_list(*static_cast<const GLubyte*>(lists)); });
}

#define HOOK_DRAW(function, route)               \
  HOOK(function, [](GLenum mode, auto... rest) { \
    begin_draw(route, mode);                     \
    REAL(function)(mode, rest...);               \
    end_draw();                                  \
  })

#define HOOK_PIXELS(function)                       \
  HOOK(function, [](auto... arguments) {            \
    begin_draw(DrawCall::Route::Pixels, GL_BITMAP); \
    REAL(function)(arguments...);                   \
    end_draw();                                     \
  })

void hook_common_calls() {
  using enum DrawCall::Route;
  HOOK(glFogf, [](GLenum name, GLfloat value) {
    fog<GLfloat>("f", name, &value, [](GLenum n, const GLfloat* v) { REAL(glFogf)(n, *v); });
  });
  HOOK(glFogi, [](GLenum name, GLint value) {
    fog<GLint>("i", name, &value, [](GLenum n, const GLint* v) { REAL(glFogi)(n, *v); });
  });
  HOOK(glFogfv, [](GLenum name, const GLfloat* values) { fog<GLfloat>("fv", name, values, REAL(glFogfv)); });
  HOOK(glFogiv, [](GLenum name, const GLint* values) { fog<GLint>("iv", name, values, REAL(glFogiv)); });
  HOOK(glBegin, [](GLenum mode) {
    begin_draw(Immediate, mode);
    state().inside_begin = true;
    REAL(glBegin)(mode);
  });
  HOOK(glEnd, [] {
    REAL(glEnd)();
    state().inside_begin = false;
    end_draw();
  });
  HOOK_DRAW(glDrawArrays, Arrays);
  HOOK_DRAW(glDrawElements, Elements);
  HOOK_DRAW(glDrawRangeElements, RangeElements);
  HOOK_DRAW(glMultiDrawArrays, Multi);
  HOOK_DRAW(glMultiDrawElements, Multi);
  HOOK_DRAW(glDrawArraysInstanced, Instanced);
  HOOK_DRAW(glDrawElementsBaseVertex, BaseVertex);
  HOOK(glEvalMesh2, [](GLenum mode, auto... rest) {
    begin_draw(Mesh, GL_QUAD_STRIP);
    REAL(glEvalMesh2)(mode, rest...);
    end_draw();
  });
  HOOK(glRectf, [](GLfloat left, GLfloat bottom, GLfloat right, GLfloat top) {
    begin_draw(Rect, GL_POLYGON);
    REAL(glRectf)(left, bottom, right, top);
    end_draw();
  });
}

void install_behaviour(const std::string& wanted) {
  if (wanted.starts_with("when:")) return install_conditional(wanted.substr(5));
  const auto all = all_behaviours();
  const auto found = std::ranges::find(all, wanted, &Behaviour::name);
  if (found == all.end()) {
    std::fprintf(stderr, "the proxy has no behaviour %s\n", wanted.c_str());
    std::abort();
  }
  found->install();
}

void install() {
  hook_common_calls();
  // A fault in state can go with one at draws, after a comma.
  const char* wanted = std::getenv("FOGCHECK_PROXY");
  std::istringstream list(wanted ? wanted : "");
  for (std::string one; std::getline(list, one, ',');) install_behaviour(one);
  if (listeners().draw) hook_lists();
  if (!listeners().hears_of_pixels) return;
  HOOK_PIXELS(glBitmap);
  HOOK_PIXELS(glDrawPixels);
  HOOK_PIXELS(glCopyPixels);
}

}  // namespace

void* real_address(const char* name) {
  return reinterpret_cast<void*>(egl<decltype(eglGetProcAddress)>("eglGetProcAddress")(name));
}

void set_hook(const char* name, void* function) { state().hooks[name] = function; }

Listeners& listeners() {
  static Listeners instance;
  return instance;
}

std::array<GLfloat, 4> get4(GLenum name) {
  std::array<GLfloat, 4> values{};
  REAL(glGetFloatv)(name, values.data());
  return values;
}

GLfloat get(GLenum name) { return get4(name)[0]; }
bool is(GLenum name, GLenum value) { return get(name) == static_cast<GLfloat>(value); }
bool is_compiling() { return get(GL_LIST_INDEX) != 0; }
void after_draw(std::function<void()> undo) { state().undo.push_back(std::move(undo)); }

void override_fog(GLenum name, std::array<GLfloat, 4> value) {
  after_draw([name, old = get4(name)] { REAL(glFogfv)(name, old.data()); });
  REAL(glFogfv)(name, value.data());
}

void override_enable(GLenum name, bool on) {
  after_draw([name, old = REAL(glIsEnabled)(name)] { (old ? REAL(glEnable) : REAL(glDisable))(name); });
  (on ? REAL(glEnable) : REAL(glDisable))(name);
}

}  // namespace proxy

// The rest of EGL is found in libEGL, which this library depends on.
extern "C" {

/// One line for each: kind, name and causes, separated by tabs.
const char* fogcheck_proxy_behaviours() {
  static std::string text;
  text = proxy::conditional_listing();
  for (const auto& one : proxy::all_behaviours()) text += one.kind + '\t' + one.name + '\t' + one.causes + '\n';
  return text.c_str();
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* procname) {
  static const bool installed = (proxy::install(), true);
  if (!installed || std::ranges::count(proxy::listeners().withheld, procname) > 0) return nullptr;
  const auto hook = proxy::state().hooks.find(procname);
  return reinterpret_cast<__eglMustCastToProperFunctionPointerType>(
      hook == proxy::state().hooks.end() ? proxy::real_address(procname) : hook->second);
}

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context, const EGLint* attrib_list) {
  proxy::state().context_is_new = true;
  return proxy::egl<decltype(eglCreateContext)>("eglCreateContext")(dpy, config, share_context, attrib_list);
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx) {
  const auto made = proxy::egl<decltype(eglMakeCurrent)>("eglMakeCurrent")(dpy, draw, read, ctx);
  if (std::exchange(proxy::state().context_is_new, false) && proxy::listeners().new_context)
    proxy::listeners().new_context();
  return made;
}
}
