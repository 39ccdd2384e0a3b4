#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "runner/workers/gl/platform.hpp"

namespace fogcheck {
namespace {

class Egl final : public Platform {
 public:
  Egl(Library library, const PlatformOptions& options) : Platform(std::move(library)), es1_(options.es1) {
    open_display(options.device);
    if (!PLATFORM_CALL(eglBindAPI)(es1_ ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) fail("offers no such API", other_api());
    choose_config(options.rgb565);
  }

  [[nodiscard]] const char* name() const override { return "egl"; }

  void new_context(int width, int height, bool /*color_index*/) override {
    auto* fresh = PLATFORM_CALL(eglCreateContext)(display_, config_, EGL_NO_CONTEXT, nullptr);
    if (!fresh) fail("refused to create a context", other_api());
    auto* old = std::exchange(context_, fresh);
    resize(width, height);
    if (old) PLATFORM_CALL(eglDestroyContext)(display_, old);
  }

  void resize(int width, int height) override {
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    auto* old = std::exchange(surface_, PLATFORM_CALL(eglCreatePbufferSurface)(display_, config_, size));
    if (!surface_ || !PLATFORM_CALL(eglMakeCurrent)(display_, surface_, surface_, context_))
      fail("refused a pbuffer", "Try a smaller picture.");
    if (old) PLATFORM_CALL(eglDestroySurface)(display_, old);
  }

  void use_spare_context(bool spare) override {
    if (!spare_) spare_ = PLATFORM_CALL(eglCreateContext)(display_, config_, EGL_NO_CONTEXT, nullptr);
    if (!PLATFORM_CALL(eglMakeCurrent)(display_, surface_, surface_, spare ? spare_ : context_))
      fail("refused a second context", "");
  }

 private:
  [[nodiscard]] void* proc_address(const char* function) const override {
    return reinterpret_cast<void*>(PLATFORM_CALL(eglGetProcAddress)(function));
  }

  [[nodiscard]] const char* other_api() const {
    return es1_ ? "This driver may be built without OpenGL ES 1.1; try --api gl."
                : "This driver may offer OpenGL ES only; try --api es1.";
  }

  [[noreturn]] void fail(const char* what, const char* advice) const {
    throw std::runtime_error(fmt::format("EGL {} (error 0x{:X}). {}", what, PLATFORM_CALL(eglGetError)(), advice));
  }

  [[nodiscard]] std::vector<EGLDeviceEXT> devices() const {
    std::vector<EGLDeviceEXT> found(64);
    EGLint count = 0;
    if (const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(proc_address("eglQueryDevicesEXT")))
      query(static_cast<EGLint>(found.size()), found.data(), &count);
    found.resize(static_cast<std::size_t>(count));
    return found;
  }

  bool initialise(EGLDisplay display) {
    display_ = display;
    return display && PLATFORM_CALL(eglInitialize)(display, nullptr, nullptr);
  }

  void open_display(std::optional<int> device) {
    const char* listed = PLATFORM_CALL(eglQueryString)(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    const auto has = [&](const char* extension) {
      return listed && std::string_view(listed).find(extension) != std::string_view::npos;
    };
    const auto get = reinterpret_cast<PFNEGLGETPLATFORMDISPLAYEXTPROC>(proc_address("eglGetPlatformDisplayEXT"));
    if (!device && has("EGL_MESA_platform_surfaceless") &&
        initialise(get(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)))
      return;
    const auto all = has("EGL_EXT_platform_device") ? devices() : std::vector<EGLDeviceEXT>();
    const auto index = static_cast<std::size_t>(device.value_or(0));
    if (device && index >= all.size())
      throw std::runtime_error(fmt::format(
          "there is no EGL device {}: EGL lists {}, counted from 0. See `fogcheck drivers`.", index, all.size()));
    if (!initialise(index < all.size() ? get(EGL_PLATFORM_DEVICE_EXT, all[index], nullptr)
                                       : PLATFORM_CALL(eglGetDisplay)(EGL_DEFAULT_DISPLAY)))
      fail("found no driver that starts", "Install one (libegl-mesa0 on Debian), or see `fogcheck drivers`.");
  }

  void choose_config(bool rgb565) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             es1_ ? EGL_OPENGL_ES_BIT : EGL_OPENGL_BIT,
                             EGL_DEPTH_SIZE,
                             16,
                             EGL_NONE};
    std::vector<EGLConfig> configs(1024);
    EGLint count = 0;
    PLATFORM_CALL(eglChooseConfig)(display_, wanted, configs.data(), static_cast<EGLint>(configs.size()), &count);
    configs.resize(static_cast<std::size_t>(count));
    const auto value = [&](EGLConfig config, EGLint attribute) {
      EGLint result = 0;
      PLATFORM_CALL(eglGetConfigAttrib)(display_, config, attribute, &result);
      return result;
    };
    std::erase_if(
        configs, [&](EGLConfig c) { return value(c, EGL_SAMPLES) > 0 || (rgb565 && value(c, EGL_BUFFER_SIZE) != 16); });
    if (configs.empty()) fail("has no pbuffer configuration for this API and colour depth", other_api());
    config_ = std::ranges::max(configs, {}, [&](EGLConfig c) {
      return std::array{value(c, EGL_GREEN_SIZE) == (rgb565 ? 6 : 8), value(c, EGL_ALPHA_SIZE) == 8,
                        value(c, EGL_DEPTH_SIZE) == 24, value(c, EGL_STENCIL_SIZE) > 0};
    });
  }

  bool es1_;
  EGLDisplay display_ = nullptr;
  EGLConfig config_ = nullptr;
  EGLContext context_ = nullptr, spare_ = nullptr;
  EGLSurface surface_ = nullptr;
};

}  // namespace

std::unique_ptr<Platform> open_egl(Library library, const PlatformOptions& options) {
  return std::make_unique<Egl>(std::move(library), options);
}

}  // namespace fogcheck
