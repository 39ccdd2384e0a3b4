#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "runner/gl/platform.hpp"

// Last, as Xlib defines macros with common names.
#include <GL/glx.h>

namespace fogcheck {
namespace {

class Glx final : public Platform {
 public:
  Glx(Library library, bool rgb565) : Platform(std::move(library)) {
    const auto choose = PLATFORM_CALL(glXChooseFBConfig);
    // Xlib is loaded only here, so that the worker starts on machines that have none.
    display_ = reinterpret_cast<decltype(XOpenDisplay)*>(Library("libX11.so.6").symbol("XOpenDisplay"))(nullptr);
    if (!display_) throw std::runtime_error("GLX cannot open an X display. Set DISPLAY, or run under `xvfb-run -a`.");
    const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RENDER_TYPE, GLX_RGBA_BIT, GLX_DEPTH_SIZE, 16, None};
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
                        value(c, GLX_DOUBLEBUFFER) != 0};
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
    const int size[] = {GLX_PBUFFER_WIDTH, width, GLX_PBUFFER_HEIGHT, height, GLX_PRESERVED_CONTENTS, True, None};
    const auto old = std::exchange(surface_, PLATFORM_CALL(glXCreatePbuffer)(display_, config_, size));
    if (!surface_ || !PLATFORM_CALL(glXMakeContextCurrent)(display_, surface_, surface_, context_))
      throw std::runtime_error("GLX refused a pbuffer. Try a smaller picture.");
    if (old) PLATFORM_CALL(glXDestroyPbuffer)(display_, old);
  }

 private:
  [[nodiscard]] void* proc_address(const char* function) const override {
    return reinterpret_cast<void*>(PLATFORM_CALL(glXGetProcAddressARB)(reinterpret_cast<const GLubyte*>(function)));
  }

  Display* display_ = nullptr;
  GLXFBConfig config_ = nullptr;
  GLXContext context_ = nullptr;
  GLXPbuffer surface_ = 0;
};

}  // namespace

std::unique_ptr<Platform> open_glx(Library library, const PlatformOptions& options) {
  return std::make_unique<Glx>(std::move(library), options.rgb565);
}

}  // namespace fogcheck
