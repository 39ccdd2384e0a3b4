// Loading a library, and choosing among OSMesa, EGL and GLX.
#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>

#include "runner/workers/gl/platform.hpp"

namespace fs = std::filesystem;

namespace fogcheck {
namespace {

struct Kind {
  std::string_view name;
  const char* system_library;
  const char* package;
  const char* telltale;
  std::unique_ptr<Platform> (*open)(Library, const PlatformOptions&);
};

constexpr Kind kinds[] = {{"osmesa", "libOSMesa.so.8", "libosmesa6", "OSMesaMakeCurrent", open_osmesa},
                          {"glx", "libGL.so.1", "libgl1", "glXMakeCurrent", open_glx},
                          {"egl", "libEGL.so.1", "libegl1", "eglMakeCurrent", open_egl}};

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

Library load_given(const std::string& file) {
  // A bare name would be looked for among the system's libraries, even with the file right here.
  const auto path = fs::exists(file) ? fs::absolute(file).string() : file;
  // A libglvnd dispatcher would hand its calls to the system's drivers, and not to the one installed with it.
  const auto vendors = fs::path(path).parent_path().parent_path() / "share/glvnd/egl_vendor.d";
  if (fs::exists(file) && fs::is_directory(vendors)) setenv("__EGL_VENDOR_LIBRARY_DIRS", vendors.c_str(), 0);
  if (fs::exists(file)) use_own_shader_cache(path);
  try {
    return Library(path);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string(error.what()) +
                             ". Check the path given to --library, and what `ldd` says of it.");
  }
}

Library load_system(const Kind& kind) {
  try {
    return Library(kind.system_library);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string(error.what()) + ". Install it (" + kind.package +
                             " on Debian), or name a build with --library.");
  }
}

}  // namespace

Library::Library(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (!handle_) throw std::runtime_error(std::string("cannot load ") + dlerror());
  link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  path_ = map->l_name;
}

void* Library::symbol(const char* name) const { return dlsym(handle_, name); }

void* Library::own_symbol(const char* name) const {
  void* address = symbol(name);
  Dl_info where{};
  return address && dladdr(address, &where) && path_ == where.dli_fname ? address : nullptr;
}

std::unique_ptr<Platform> open_platform(const PlatformOptions& options) {
  auto driver = options.driver;
  if (options.es1 || options.device) {
    if (!driver.empty() && driver != "egl") throw std::runtime_error("--api es1 and --device need --driver egl.");
    driver = "egl";
  }
  const auto given = options.library.empty() ? std::nullopt : std::optional(load_given(options.library));
  if (driver.empty() && !given) driver = dlopen(kinds[0].system_library, RTLD_LAZY | RTLD_LOCAL) ? "osmesa" : "egl";
  for (const auto& kind : kinds)
    if (driver.empty() ? given->own_symbol(kind.telltale) != nullptr : driver == kind.name)
      return kind.open(given ? *given : load_system(kind), options);
  // A layer may leave making contexts to the library that it wraps.
  for (const auto& kind : kinds)
    if (driver.empty() && given->symbol(kind.telltale)) return kind.open(*given, options);
  throw std::runtime_error(driver.empty()
                               ? options.library +
                                     " offers none of OSMesa, EGL and GLX. Give a libOSMesa.so, libEGL.so or libGL.so."
                               : "unknown driver \"" + driver + "\". Use osmesa, egl or glx.");
}

}  // namespace fogcheck
