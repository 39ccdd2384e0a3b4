// Faults in taking, keeping and giving back state. Names that start with "es-" need an OpenGL ES context.
#include <algorithm>
#include <bit>
#include <cmath>
#include <csignal>

#include "tests/proxy/proxy.hpp"

// OpenGL ES's own, which desktop headers lack.
extern "C" void glFogx(GLenum, GLfixed);
extern "C" void glFogxv(GLenum, const GLfixed*);

namespace proxy {
namespace {

Behaviour hooked(const char* name, const std::function<void()>& install) { return {"fault", name, "", install}; }

Behaviour on_fog(const char* name, const std::function<void(FogCall&)>& listener) {
  return hooked(name, [listener] { listeners().fog = listener; });
}

Behaviour ignored(const char* name, const std::string& form, GLenum param) {
  return on_fog(name, [=](FogCall& call) { call.dropped = call.form == form && call.name == param; });
}

Behaviour initially(const char* name, GLenum param, GLfloat value) {
  return hooked(name, [=] {
    listeners().new_context = [=] { REAL(glFogfv)(param, std::array{value, value, value, value}.data()); };
  });
}

Behaviour not_restored(const char* name, GLenum param) {
  static GLenum kept = 0;
  return hooked(name, [param] {
    kept = param;
    HOOK(glPopAttrib, [] {
      const auto value = get4(kept);
      REAL(glPopAttrib)();
      if (kept == GL_FOG)
        (value[0] != 0 ? REAL(glEnable) : REAL(glDisable))(GL_FOG);
      else
        REAL(glFogfv)(kept, value.data());
    });
  });
}

Behaviour crashes_when(const char* name, GLenum param, GLenum value) {
  return hooked(name, [=] {
    listeners().draw = [=](const DrawCall&) {
      if (is(param, value)) std::raise(SIGSEGV);
    };
  });
}

std::vector<Behaviour> setting_faults() {
  return {
      ignored("fogi-ignores-start", "i", GL_FOG_START),
      ignored("fogf-ignores-mode", "f", GL_FOG_MODE),
      ignored("fogfv-ignores-density", "fv", GL_FOG_DENSITY),
      ignored("fogiv-ignores-source", "iv", GL_FOG_COORD_SRC),

      on_fog("integer-color-unscaled",
             [](FogCall& call) {
               if (call.form != "iv" || call.name != GL_FOG_COLOR) return;
               for (auto& value : call.values) value = value > 0 ? 2147483647 : 0;
             }),
      on_fog("color-alpha-not-stored", [](FogCall& call) { call.values[3] = 0; }),
      on_fog("negative-density-taken",
             [](FogCall& call) {
               if (call.name == GL_FOG_DENSITY) call.values[0] = std::abs(call.values[0]);
             }),
      on_fog("negative-density-quiet",
             [](FogCall& call) { call.dropped = call.name == GL_FOG_DENSITY && call.values[0] < 0; }),
      on_fog("error-still-changes-state",
             [](FogCall& call) {
               if (call.name == GL_FOG_DENSITY && call.values[0] < 0) REAL(glFogf)(GL_FOG_DENSITY, 0);
             }),
      on_fog("negative-start-refused",
             [](FogCall& call) {
               if (call.name == GL_FOG_START && call.values[0] < 0) call.name = GL_FOG_DENSITY;
             }),
      on_fog("bad-mode-becomes-exp",
             [](FogCall& call) {
               if (call.name == GL_FOG_MODE && call.values[0] != GL_LINEAR && call.values[0] != GL_EXP2)
                 call.values[0] = GL_EXP;
             }),
      on_fog("list-replays-as-color",
             [](FogCall& call) {
               if (!is_compiling()) return;
               REAL(glFogfv)(GL_FOG_COLOR, std::array<GLfloat, 4>{static_cast<GLfloat>(call.values[0])}.data());
               call.dropped = true;
             }),
      on_fog("list-drops-vector-forms", [](FogCall& call) { call.dropped = call.form.size() == 2 && is_compiling(); }),
      hooked("es-fogx-scales-mode",
             [] {
               HOOK(glFogx,
                    [](GLenum name, GLfixed value) { REAL(glFogf)(name, static_cast<GLfloat>(value) / 65536); });
             }),
      hooked("es-fogxv-color-unscaled", [] {
        HOOK(glFogxv, [](GLenum name, const GLfixed* values) {
          if (name != GL_FOG_COLOR) return REAL(glFogxv)(name, values);
          REAL(glFogfv)(name, std::vector<GLfloat>(values, values + 4).data());
        });
      })};
}

Behaviour kept_as(const char* name, GLenum param, double (*change)(double)) {
  return on_fog(name, [=](FogCall& call) {
    if (call.name == param) call.values[0] = change(call.values[0]);
  });
}

std::vector<Behaviour> changing_faults() {
  return {kept_as("density-kept-below-1", GL_FOG_DENSITY, [](double value) { return std::min(value, 1.0); }),
          kept_as("start-kept-absolute", GL_FOG_START, [](double value) { return std::abs(value); }),
          kept_as("exp2-kept-as-exp", GL_FOG_MODE, [](double value) { return value == GL_EXP2 ? GL_EXP : value; }),
          on_fog("color-kept-as-bgr",
                 [](FogCall& call) {
                   if (call.name == GL_FOG_COLOR) std::swap(call.values[0], call.values[2]);
                 }),
          on_fog("start-kept-as-end",
                 [](FogCall& call) {
                   if (call.name == GL_FOG_START || call.name == GL_FOG_END)
                     call.name = GL_FOG_START + GL_FOG_END - call.name;
                 }),
          on_fog("end-negated-in-lists",
                 [](FogCall& call) {
                   if (call.name == GL_FOG_END && is_compiling()) call.values[0] *= -1;
                 }),
          hooked("get-negates-end",
                 [] {
                   HOOK(glGetFloatv, [](GLenum name, GLfloat* values) {
                     REAL(glGetFloatv)(name, values);
                     if (name == GL_FOG_END) *values *= -1;
                   });
                 }),
          hooked("push-drops-fog-bit",
                 [] { HOOK(glPushAttrib, [](GLbitfield mask) { REAL(glPushAttrib)(mask & ~GL_FOG_BIT); }); })};
}

std::vector<Behaviour> keeping_faults() {
  return {initially("initial-mode-linear", GL_FOG_MODE, GL_LINEAR),
          initially("initial-density-0", GL_FOG_DENSITY, 0),
          initially("initial-color-white", GL_FOG_COLOR, 1),
          not_restored("pop-keeps-enable", GL_FOG),
          not_restored("pop-keeps-density", GL_FOG_DENSITY),
          not_restored("pop-keeps-color", GL_FOG_COLOR),
          hooked("fog-bit-holds-hint",
                 [] {
                   HOOK(glPushAttrib,
                        [](GLbitfield mask) { REAL(glPushAttrib)(mask & GL_FOG_BIT ? mask | GL_HINT_BIT : mask); });
                 }),
          hooked("enable-bit-holds-all-fog",
                 [] {
                   HOOK(glPushAttrib,
                        [](GLbitfield mask) { REAL(glPushAttrib)(mask & GL_ENABLE_BIT ? mask | GL_FOG_BIT : mask); });
                 }),
          hooked("mode-kept-as-float-bits",
                 [] {
                   HOOK(glGetIntegerv, [](GLenum name, GLint* values) {
                     REAL(glGetIntegerv)(name, values);
                     if (name == GL_FOG_MODE) *values = std::bit_cast<GLint>(static_cast<GLfloat>(*values));
                   });
                 }),
          hooked("get-integer-truncates",
                 [] {
                   HOOK(glGetIntegerv, [](GLenum name, GLint* values) {
                     if (name == GL_FOG_START || name == GL_FOG_DENSITY)
                       *values = static_cast<GLint>(get(name));
                     else
                       REAL(glGetIntegerv)(name, values);
                   });
                 }),
          hooked("get-double-writes-nothing", [] { HOOK(glGetDoublev, [](GLenum, GLdouble*) {}); }),
          hooked("get-writes-four",
                 [] {
                   HOOK(glGetFloatv, [](GLenum name, GLfloat* values) {
                     if (name == GL_CURRENT_FOG_COORD) std::fill_n(values, 4, 0.0F);
                     REAL(glGetFloatv)(name, values);
                   });
                 }),
          hooked("hint-not-stored", [] { HOOK(glHint, [](GLenum, GLenum) {}); })};
}

std::vector<Behaviour> coordinate_faults() {
  return {hooked("fogcoordd-does-nothing", [] { HOOK(glFogCoordd, [](GLdouble) {}); }),
          hooked("fogcoordd-ext-does-nothing", [] { HOOK(glFogCoorddEXT, [](GLdouble) {}); }),
          hooked("fogcoorddv-reads-float",
                 [] {
                   HOOK(glFogCoorddv,
                        [](const GLdouble* value) { REAL(glFogCoordfv)(reinterpret_cast<const GLfloat*>(value)); });
                 }),
          hooked("pointer-ignores-stride",
                 [] {
                   HOOK(glFogCoordPointer,
                        [](GLenum type, GLsizei, const void* data) { REAL(glFogCoordPointer)(type, 0, data); });
                 }),
          hooked("pointer-double-as-float",
                 [] {
                   HOOK(glFogCoordPointer, [](GLenum type, GLsizei stride, const void* data) {
                     REAL(glFogCoordPointer)(type == GL_DOUBLE ? GL_FLOAT : type, stride, data);
                   });
                 }),
          hooked("pointer-ignores-buffer-offset",
                 [] {
                   HOOK(glFogCoordPointer, [](GLenum type, GLsizei stride, const void* data) {
                     REAL(glFogCoordPointer)(type, stride, get(GL_ARRAY_BUFFER_BINDING) != 0 ? nullptr : data);
                   });
                 }),
          hooked("window-pos-keeps-distance", [] { HOOK(glWindowPos3f, [](GLfloat, GLfloat, GLfloat) {}); }),
          hooked("clear-is-fogged",
                 [] {
                   HOOK(glClear, [](GLbitfield mask) {
                     const auto color = get4(GL_FOG_COLOR);
                     if (get(GL_FOG) != 0)
                       REAL(glClearColor)(color[0], color[1], color[2], get4(GL_COLOR_CLEAR_VALUE)[3]);
                     REAL(glClear)(mask);
                   });
                 }),
          crashes_when("crash-in-radial-mode", GL_FOG_DISTANCE_MODE_NV, GL_EYE_RADIAL_NV),
          crashes_when("crash-with-coordinates", GL_FOG_COORD_SRC, GL_FOG_COORD)};
}

}  // namespace

std::vector<Behaviour> state_faults() {
  std::vector<Behaviour> all;
  for (const auto& some : {setting_faults(), keeping_faults(), coordinate_faults(), changing_faults()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace proxy
