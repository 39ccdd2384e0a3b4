#include <GL/osmesa.h>

#include <utility>
#include <vector>

#include "runner/workers/gl/platform.hpp"

namespace fogcheck {
namespace {

class OsMesa final : public Platform {
 public:
  OsMesa(Library library, bool rgb565) : Platform(std::move(library)), rgb565_(rgb565) {}

  [[nodiscard]] const char* name() const override { return "osmesa"; }
  [[nodiscard]] bool may_have_color_index() const override { return true; }
  [[nodiscard]] std::span<const std::uint8_t> indices() const override { return pixels_; }

  void new_context(int width, int height, bool color_index) override {
    packed_ = rgb565_ && !color_index;
    const GLenum format = color_index ? OSMESA_COLOR_INDEX : packed_ ? OSMESA_RGB_565 : OSMESA_RGBA;
    auto* fresh = PLATFORM_CALL(OSMesaCreateContextExt)(format, 24, 8, 0, nullptr);
    if (!fresh)
      throw std::runtime_error("OSMesa refused to create a context. Check GALLIUM_DRIVER, or try --driver egl.");
    auto* old = std::exchange(context_, fresh);
    resize(width, height);
    if (old) PLATFORM_CALL(OSMesaDestroyContext)(old);
  }

  void resize(int width, int height) override {
    // OSMesa may flush into the old memory as it lets go of it.
    std::vector<std::uint8_t> fresh(4 * static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    if (!PLATFORM_CALL(OSMesaMakeCurrent)(context_, fresh.data(), pixel_type(), width, height))
      throw std::runtime_error("OSMesa refused to make its context current. Try a smaller picture, or --driver egl.");
    pixels_ = std::move(fresh);
    width_ = width;
    height_ = height;
  }

  void use_spare_context(bool spare) override {
    if (!spare_) spare_ = PLATFORM_CALL(OSMesaCreateContextExt)(OSMESA_RGBA, 0, 0, 0, nullptr);
    const auto make_current = PLATFORM_CALL(OSMesaMakeCurrent);
    if (!(spare ? make_current(spare_, &spare_pixel_, GL_UNSIGNED_BYTE, 1, 1)
                : make_current(context_, pixels_.data(), pixel_type(), width_, height_)))
      throw std::runtime_error("OSMesa refused a second context.");
  }

 private:
  [[nodiscard]] void* proc_address(const char* function) const override {
    return reinterpret_cast<void*>(PLATFORM_CALL(OSMesaGetProcAddress)(function));
  }

  [[nodiscard]] GLenum pixel_type() const { return packed_ ? GL_UNSIGNED_SHORT_5_6_5 : GL_UNSIGNED_BYTE; }

  bool rgb565_;
  bool packed_ = false;
  OSMesaContext context_ = nullptr, spare_ = nullptr;
  int width_ = 0, height_ = 0;
  std::uint32_t spare_pixel_ = 0;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace

std::unique_ptr<Platform> open_osmesa(Library library, const PlatformOptions& options) {
  return std::make_unique<OsMesa>(std::move(library), options.rgb565);
}

}  // namespace fogcheck
