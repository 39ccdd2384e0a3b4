// Windows: opengl32.dll, or another one named with --library.
#include <windows.h>

#include <array>
#include <utility>

#include "runner/workers/gl/platform.hpp"

namespace fogcheck {
namespace {

class Wgl final : public Platform {
 public:
  Wgl(Library library, bool rgb565) : Platform(std::move(library)) {
    WNDCLASSA window_class{};
    window_class.style = CS_OWNDC;
    window_class.lpfnWndProc = DefWindowProcA;
    window_class.lpszClassName = "fogcheck";
    RegisterClassA(&window_class);
    format_.nSize = sizeof format_;
    format_.nVersion = 1;
    format_.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    format_.iPixelType = PFD_TYPE_RGBA;
    format_.cColorBits = rgb565 ? 16 : 24;
    format_.cAlphaBits = rgb565 ? 0 : 8;
    format_.cDepthBits = 24;
    format_.cStencilBits = 8;
  }

  [[nodiscard]] const char* name() const override { return "wgl"; }

  void new_context(int width, int height, bool /*color_index*/) override {
    auto* old = std::exchange(context_, nullptr);
    resize(width, height);
    if (old) PLATFORM_CALL(wglDeleteContext)(old);
  }

  /// Scenes are drawn in the back buffer of a window of their own size.
  void resize(int width, int height) override {
    auto* old = std::exchange(
        window_, CreateWindowExA(WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE, "fogcheck", "fogcheck", WS_POPUP | WS_VISIBLE, 0,
                                 0, width, height, nullptr, nullptr, nullptr, nullptr));
    auto* surface = window_ ? GetDC(window_) : nullptr;
    if (!surface || !SetPixelFormat(surface, ChoosePixelFormat(surface, &format_), &format_))
      throw std::runtime_error(
          "WGL has no window with an OpenGL pixel format. Run on a desktop; under Wine, use `xvfb-run -a`.");
    if (!context_) context_ = PLATFORM_CALL(wglCreateContext)(surface);
    if (!context_ || !PLATFORM_CALL(wglMakeCurrent)(surface, context_))
      throw std::runtime_error("WGL refused a context. Check that a GL driver is installed.");
    if (old) DestroyWindow(old);
  }

  void use_spare_context(bool spare) override {
    if (!spare_) spare_ = PLATFORM_CALL(wglCreateContext)(GetDC(window_));
    if (!spare_ || !PLATFORM_CALL(wglMakeCurrent)(GetDC(window_), spare ? spare_ : context_))
      throw std::runtime_error("WGL refused a second context.");
  }

 private:
  [[nodiscard]] void* proc_address(const char* function) const override {
    return reinterpret_cast<void*>(PLATFORM_CALL(wglGetProcAddress)(function));
  }

  PIXELFORMATDESCRIPTOR format_{};
  HWND window_ = nullptr;
  HGLRC context_ = nullptr, spare_ = nullptr;
};

}  // namespace

Library::Library(const std::string& file) : handle_(LoadLibraryA(file.c_str())) {
  if (!handle_)
    throw std::runtime_error("cannot load " + file + " (Windows error " + std::to_string(GetLastError()) +
                             "). Check --library.");
  std::array<char, 1024> path{};
  GetModuleFileNameA(static_cast<HMODULE>(handle_), path.data(), path.size());
  path_ = path.data();
}

void* Library::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

void* Library::own_symbol(const char* name) const { return symbol(name); }

std::unique_ptr<Platform> open_platform(const PlatformOptions& options) {
  if (options.es1 || options.device || (!options.driver.empty() && options.driver != "wgl"))
    throw std::runtime_error(
        "on Windows the worker offers desktop GL through WGL only. Drop --driver, --api and --device.");
  return std::make_unique<Wgl>(Library(options.library.empty() ? "opengl32.dll" : options.library), options.rgb565);
}

}  // namespace fogcheck
