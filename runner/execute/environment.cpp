#include "runner/execute/environment.hpp"

#include <fmt/ranges.h>

#include <filesystem>
#include <sstream>

namespace fogcheck {
namespace {

constexpr const char* settings[] = {"GALLIUM_DRIVER",
                                    "MESA_LOADER_DRIVER_OVERRIDE",
                                    "LIBGL_ALWAYS_SOFTWARE",
                                    "DRI_PRIME",
                                    "MESA_GL_VERSION_OVERRIDE",
                                    "MESA_GLSL_VERSION_OVERRIDE",
                                    "MESA_EXTENSION_OVERRIDE",
                                    "__GLX_VENDOR_LIBRARY_NAME",
                                    "__NV_PRIME_RENDER_OFFLOAD",
                                    "EGL_PLATFORM",
                                    "ANGLE_DEFAULT_PLATFORM",
                                    "LIBGL_ES",
                                    "LIBGL_GL",
                                    "LIBGL_FB",
                                    "LIBGL_GLES",
                                    "LIBGL_EGL"};

constexpr const char* path_lists[] = {
    "LD_LIBRARY_PATH",           "LIBGL_DRIVERS_PATH", "__EGL_VENDOR_LIBRARY_FILENAMES",
    "__EGL_VENDOR_LIBRARY_DIRS", "VK_ICD_FILENAMES",   "VK_DRIVER_FILES"};

}  // namespace

std::vector<std::string> driver_environment() {
  std::vector<std::string> found;
  for (const auto* name : settings)
    if (const char* value = std::getenv(name)) found.push_back(fmt::format("{}={}", name, value));
  for (const auto* name : path_lists) {
    const char* value = std::getenv(name);
    std::istringstream list(value ? value : "");
    std::vector<std::string> paths;
    for (std::string path; std::getline(list, path, ':');)
      paths.push_back(std::filesystem::absolute(path.empty() ? "." : path));
    if (!paths.empty()) found.push_back(fmt::format("{}={}", name, fmt::join(paths, ":")));
  }
  return found;
}

}  // namespace fogcheck
