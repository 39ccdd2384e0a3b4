// Chooses the library and its window-system interface.
#include "runner/workers/gl/platform.hpp"

#include <GL/gl.h>

#include <algorithm>
#include <filesystem>
#include <vector>

// clang-format off
#include "runner/workers/gl/context/quirks.h"
#include "runner/workers/gl/context/context.h"
#include "runner/workers/gl/context/hook.h"
#ifdef _WIN32
#include "runner/workers/gl/context/wgl.h"
#endif
#ifdef FOGCHECK_HAS_EGL
#include "runner/workers/gl/context/egl.h"
#endif
#ifdef FOGCHECK_HAS_OSMESA
#include "runner/workers/gl/context/osmesa.h"
#endif
#ifdef FOGCHECK_HAS_GLX
#include "runner/workers/gl/context/glx.h"
#endif
// clang-format on

static void give_up(const char* reason) { throw std::runtime_error(reason); }

namespace fogcheck {
namespace {

#ifdef _WIN32

const platform* load(const PlatformOptions& options) {
  if (options.es1 || options.device || (!options.driver.empty() && options.driver != "wgl" && options.driver != "hook"))
    give_up("on Windows the worker offers desktop GL through WGL only. Drop --driver, --api and --device.");
  load_library(options.library.empty() ? "opengl32.dll" : options.library.c_str(), "Check --library.");
  return options.driver == "hook" || own_symbol("fogcheck_create_context") ? &hook_platform : &wgl_platform;
}

#else

namespace fs = std::filesystem;

struct Kind {
  const platform* functions;
  const char* system_library;
  const char* package;
  const char* telltale;
};

/// Those whose headers the build had.
constexpr Kind kinds[] = {
    {&hook_platform, nullptr, nullptr, "fogcheck_create_context"},
#ifdef FOGCHECK_HAS_OSMESA
    {&osmesa_platform, "libOSMesa.so.8", "libosmesa6", "OSMesaMakeCurrent"},
#endif
#ifdef FOGCHECK_HAS_GLX
    {&glx_platform, "libGL.so.1", "libgl1", "glXMakeCurrent"},
#endif
#ifdef FOGCHECK_HAS_EGL
    {&egl_platform, "libEGL.so.1", "libegl1", "eglMakeCurrent"},
#endif
};

std::string default_driver() {
  for (const std::string name : {"osmesa", "egl"})
    for (const auto& kind : kinds)
      if (name == kind.functions->name && (name == "egl" || dlopen(kind.system_library, RTLD_LAZY | RTLD_LOCAL)))
        return name;
  return "glx";
}

/// Only the caches that were used last are kept.
void prune_shader_caches(const fs::path& folder) {
  constexpr std::size_t most = 12;
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path> > caches;
  for (const auto& entry : fs::directory_iterator(folder, ignored))
    caches.emplace_back(entry.last_write_time(ignored), entry);
  std::ranges::sort(caches, std::greater());
  for (auto i = most; i < caches.size(); ++i) fs::remove_all(caches[i].second, ignored);
}

/// Two releases of Mesa that share a shader cache resize its index under each other, and one dies of a bus error.
void use_own_shader_cache(const std::string& library) {
  const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
  if (std::getenv("MESA_SHADER_CACHE_DIR") || !home) return;
  const auto caches = cache && *cache ? fs::path(cache) : fs::path(home) / ".cache";
  const auto folder = caches / "fogcheck/shaders" / std::to_string(std::hash<std::string>()(library));
  std::error_code unwritable;
  fs::create_directories(folder, unwritable);
  fs::last_write_time(folder, fs::file_time_type::clock::now(), unwritable);
  prune_shader_caches(folder.parent_path());
  for (const auto* name : {"MESA_SHADER_CACHE_MAX_SIZE", "MESA_GLSL_CACHE_MAX_SIZE"}) setenv(name, "200M", 0);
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
  if (driver.empty() && !is_given) driver = default_driver();
  for (const auto& kind : kinds) {
    if (driver.empty() ? !own_symbol(kind.telltale) : driver != kind.functions->name) continue;
    if (is_given) return kind.functions;
    if (!kind.system_library) give_up("--driver hook needs the --library that has the hook.");
    const auto advice = std::string("Install it (") + kind.package + " on Debian), or name a build with --library.";
    load_library(kind.system_library, advice.c_str());
    return kind.functions;
  }
  // A layer may leave making contexts to the library that it wraps.
  for (const auto& kind : kinds)
    if (driver.empty() && library_symbol(kind.telltale)) return kind.functions;
  std::string built;
  for (const auto& kind : kinds) built += (built.empty() ? "" : ", ") + std::string(kind.functions->name);
  throw std::runtime_error(
      (driver.empty() ? options.library + " offers none of OSMesa, EGL and GLX. Give a libOSMesa.so, libEGL.so or "
                                          "libGL.so, or add the hook to a bare GL"
                      : "there is no driver \"" + driver + "\". Install its headers, and build fogcheck again") +
      ". This build has " + built + '.');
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

bool Platform::is_bare() { return context.is_bare != 0; }
bool Platform::may_share_pixels() { return context.in_window != 0; }
bool Platform::has_spare_context() const { return chosen_->use_spare_context != nullptr; }

#ifdef _WIN32
std::string Platform::library_path() { return context.path; }
#else
std::string Platform::library_path() { return fs::absolute(context.path).string(); }
#endif

#ifdef FOGCHECK_HAS_OSMESA
const std::uint8_t* Platform::indices() { return osmesa.pixels; }
#else
const std::uint8_t* Platform::indices() { return nullptr; }
#endif

#ifdef FOGCHECK_HAS_EGL
std::string Platform::first_gpu() try {
  for (const auto* name : device_variables) unsetenv(name);
  load({.driver = "egl"});
  context.device = -1;
  egl_open_display();
  if (!egl.is_on_gpu) return {};
  egl_open();
  egl_new_context(1, 1, 0);
  const auto get_string = reinterpret_cast<decltype(&glGetString)>(egl_proc_address("glGetString"));
  const auto* renderer = reinterpret_cast<const char*>(get_string(GL_RENDERER));
  return !renderer || has_quirk(renderer, IS_SOFTWARE) ? "" : renderer;
} catch (const std::runtime_error&) {
  return {};
}
#else
std::string Platform::first_gpu() { return {}; }
#endif

}  // namespace fogcheck
