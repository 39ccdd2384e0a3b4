#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>
#include <utility>
#include <vector>

#include "runner/workers/gl/platform.hpp"

// Last, as Xlib defines macros with common names.
#include <GL/glx.h>

// Xlib is loaded only when it is needed, so that the worker starts on machines that have none.
#define XLIB_CALL(function) (reinterpret_cast<decltype(function)*>(Library("libX11.so.6").symbol(#function)))

namespace fogcheck {
namespace {

class Glx final : public Platform {
 public:
  Glx(Library library, bool rgb565) : Platform(std::move(library)) {
    const auto choose = PLATFORM_CALL(glXChooseFBConfig);
    // An X server resets when its last client goes, and a layer may have been that client as it loaded.
    for (int tries = 0; !(display_ = XLIB_CALL(XOpenDisplay)(nullptr)) && std::getenv("DISPLAY") && tries < 10; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (!display_) throw std::runtime_error("GLX cannot open an X display. Set DISPLAY, or run under `xvfb-run -a`.");
    // gl4es crashes on a pbuffer, as it cuts the handle to 32 bits. Elsewhere a window could lose pixels to others.
    const char* vendor = PLATFORM_CALL(glXGetClientString)(display_, GLX_VENDOR);
    in_window_ = vendor && std::string_view(vendor) == "ptitSeb";
    const int wanted[] = {GLX_DRAWABLE_TYPE,
                          in_window_ ? GLX_WINDOW_BIT : GLX_PBUFFER_BIT,
                          GLX_RENDER_TYPE,
                          GLX_RGBA_BIT,
                          GLX_DEPTH_SIZE,
                          16,
                          None};
    int count = 0;
    auto* found = choose(display_, DefaultScreen(display_), wanted, &count);
    std::vector<GLXFBConfig> configs(found, found + (found ? count : 0));
    const auto value = [&](GLXFBConfig config, int attribute) {
      int result = 0;
      PLATFORM_CALL(glXGetFBConfigAttrib)(display_, config, attribute, &result);
      return result;
    };
    std::erase_if(configs, [&](GLXFBConfig c) {
      return value(c, GLX_SAMPLES) > 0 || (rgb565 && value(c, GLX_BUFFER_SIZE) != 16);
    });
    if (configs.empty())
      throw std::runtime_error(
          "GLX has no pbuffer configuration of this colour depth. Give Xvfb a screen of that depth, such as `-screen 0 "
          "640x480x24`.");
    // A single-buffered pbuffer is copied to the X server at every flush, which Mesa gets wrong when it has alpha.
    config_ = std::ranges::max(configs, {}, [&](GLXFBConfig c) {
      return std::array{value(c, GLX_GREEN_SIZE) == (rgb565 ? 6 : 8), value(c, GLX_ALPHA_SIZE) == 8,
                        value(c, GLX_DOUBLEBUFFER) != 0, value(c, GLX_STENCIL_SIZE) > 0};
    });
  }

  [[nodiscard]] const char* name() const override { return "glx"; }

  void new_context(int width, int height, bool /*color_index*/) override {
    auto* fresh = PLATFORM_CALL(glXCreateNewContext)(display_, config_, GLX_RGBA_TYPE, nullptr, True);
    if (!fresh)
      throw std::runtime_error("GLX refused to create a context. See whether `glxinfo` works on this display.");
    auto* old = std::exchange(context_, fresh);
    resize(width, height);
    if (old) PLATFORM_CALL(glXDestroyContext)(display_, old);
  }

  void resize(int width, int height) override {
    const auto old = std::exchange(surface_, in_window_ ? make_window(width, height) : make_pbuffer(width, height));
    if (!surface_ || !PLATFORM_CALL(glXMakeContextCurrent)(display_, surface_, surface_, context_))
      throw std::runtime_error("GLX refused a surface. Try a smaller picture.");
    if (old && in_window_) XLIB_CALL(XDestroyWindow)(display_, old);
    if (old && !in_window_) PLATFORM_CALL(glXDestroyPbuffer)(display_, old);
  }

  void use_spare_context(bool spare) override {
    if (!spare_) spare_ = PLATFORM_CALL(glXCreateNewContext)(display_, config_, GLX_RGBA_TYPE, nullptr, True);
    if (!spare_ || !PLATFORM_CALL(glXMakeContextCurrent)(display_, surface_, surface_, spare ? spare_ : context_))
      throw std::runtime_error("GLX refused a second context.");
  }

 private:
  GLXDrawable make_pbuffer(int width, int height) {
    const int size[] = {GLX_PBUFFER_WIDTH, width, GLX_PBUFFER_HEIGHT, height, GLX_PRESERVED_CONTENTS, True, None};
    return PLATFORM_CALL(glXCreatePbuffer)(display_, config_, size);
  }

  /// It is never shown.
  GLXDrawable make_window(int width, int height) {
    const auto window =
        XLIB_CALL(XCreateSimpleWindow)(display_, DefaultRootWindow(display_), 0, 0, static_cast<unsigned>(width),
                                       static_cast<unsigned>(height), 0, 0, 0);
    XLIB_CALL(XSync)(display_, False);
    return window;
  }

  [[nodiscard]] void* proc_address(const char* function) const override {
    return reinterpret_cast<void*>(PLATFORM_CALL(glXGetProcAddressARB)(reinterpret_cast<const GLubyte*>(function)));
  }

  Display* display_ = nullptr;
  GLXFBConfig config_ = nullptr;
  GLXContext context_ = nullptr, spare_ = nullptr;
  GLXDrawable surface_ = 0;
  bool in_window_ = false;
};

}  // namespace

std::unique_ptr<Platform> open_glx(Library library, const PlatformOptions& options) {
  return std::make_unique<Glx>(std::move(library), options.rgb565);
}

}  // namespace fogcheck
