// Chooses the library and its window-system interface.
#include "runner/workers/gl/platform.hpp"

#include <filesystem>

// clang-format off
#include "runner/workers/gl/context/context.h"
#ifdef _WIN32
#include "runner/workers/gl/context/wgl.h"
#else
#include "runner/workers/gl/context/egl.h"
#include "runner/workers/gl/context/osmesa.h"
#include "runner/workers/gl/context/glx.h"
#endif
// clang-format on

static void give_up(const char* reason) { throw std::runtime_error(reason); }

namespace fogcheck {
namespace {

#ifdef _WIN32

const platform* load(const PlatformOptions& options) {
  if (options.es1 || options.device || (!options.driver.empty() && options.driver != "wgl"))
    give_up("on Windows the worker offers desktop GL through WGL only. Drop --driver, --api and --device.");
  load_library(options.library.empty() ? "opengl32.dll" : options.library.c_str(), "Check --library.");
  return &wgl_platform;
}

#else

namespace fs = std::filesystem;

struct Kind {
  const platform* functions;
  const char* system_library;
  const char* package;
  const char* telltale;
};

constexpr Kind kinds[] = {{&osmesa_platform, "libOSMesa.so.8", "libosmesa6", "OSMesaMakeCurrent"},
                          {&glx_platform, "libGL.so.1", "libgl1", "glXMakeCurrent"},
                          {&egl_platform, "libEGL.so.1", "libegl1", "eglMakeCurrent"}};

/// Two releases of Mesa that share a shader cache resize its index under each other, and one dies of a bus error.
void use_own_shader_cache(const std::string& library) {
  const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
  if (std::getenv("MESA_SHADER_CACHE_DIR") || !home) return;
  const auto caches = cache && *cache ? fs::path(cache) : fs::path(home) / ".cache";
  const auto folder = caches / "fogcheck/shaders" / std::to_string(std::hash<std::string>()(library));
  std::error_code unwritable;
  fs::create_directories(folder, unwritable);
  for (const auto* name : {"MESA_SHADER_CACHE_DIR", "MESA_GLSL_CACHE_DIR"}) setenv(name, folder.c_str(), 0);
}

void load_given(const std::string& file) {
  // A bare name would be looked for among the system's libraries, even with the file right here.
  const auto path = fs::exists(file) ? fs::absolute(file).string() : file;
  if (fs::exists(file)) {
    prefer_own_vendors(path.c_str());
    use_own_shader_cache(path);
  }
  load_library(path.c_str(), "Check the path given to --library, and what `ldd` says of it.");
}

const platform* load(const PlatformOptions& options) {
  auto driver = options.driver;
  if (options.es1 || options.device) {
    if (!driver.empty() && driver != "egl") give_up("--api es1 and --device need --driver egl.");
    driver = "egl";
  }
  const bool is_given = !options.library.empty();
  if (is_given) load_given(options.library);
  if (driver.empty() && !is_given) driver = dlopen(kinds[0].system_library, RTLD_LAZY | RTLD_LOCAL) ? "osmesa" : "egl";
  for (const auto& kind : kinds) {
    if (driver.empty() ? !own_symbol(kind.telltale) : driver != kind.functions->name) continue;
    const auto advice = std::string("Install it (") + kind.package + " on Debian), or name a build with --library.";
    if (!is_given) load_library(kind.system_library, advice.c_str());
    return kind.functions;
  }
  // A layer may leave making contexts to the library that it wraps.
  for (const auto& kind : kinds)
    if (driver.empty() && library_symbol(kind.telltale)) return kind.functions;
  throw std::runtime_error(driver.empty()
                               ? options.library +
                                     " offers none of OSMesa, EGL and GLX. Give a libOSMesa.so, libEGL.so or libGL.so."
                               : "unknown driver \"" + driver + "\". Use osmesa, egl or glx.");
}

#endif

}  // namespace

Platform::Platform(const PlatformOptions& options) : chosen_(load(options)) {
  context.es1 = options.es1;
  context.rgb565 = options.rgb565;
  context.device = options.device.value_or(-1);
  chosen_->open();
}

std::string Platform::name() const { return chosen_->name; }
void Platform::new_context(int width, int height, bool color_index) const {
  chosen_->new_context(width, height, color_index);
}
void Platform::resize(int width, int height) const { chosen_->resize(width, height); }
void Platform::use_spare_context(bool spare) const { chosen_->use_spare_context(spare); }
void* Platform::find(const char* function) const { return find_function(chosen_, function); }

#ifdef _WIN32
std::string Platform::library_path() { return context.path; }
const std::uint8_t* Platform::indices() { return nullptr; }
#else
std::string Platform::library_path() { return fs::absolute(context.path).string(); }
const std::uint8_t* Platform::indices() { return osmesa.pixels; }
#endif

}  // namespace fogcheck
