// The library under test, and a context from it. The work is done in C, in context/, so that reproducers can share it.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

struct platform;

namespace fogcheck {

struct PlatformOptions {
  std::string driver;        ///< osmesa, egl, glx, wgl or hook; empty to go by the library, or to take the default.
  std::string library = {};  ///< Empty for the system's.
  bool es1 = false;
  bool rgb565 = false;
  std::optional<int> device = {};
};

/// A process has one. All of it throws std::runtime_error with the cause and the next step.
class Platform {
 public:
  explicit Platform(const PlatformOptions& options);

  /// The renderer of the first hardware device that EGL can start; empty if there is none. It needs a process of its
  /// own.
  static std::string first_gpu();

  /// A GL that is reached through the hook, and may lack anything.
  [[nodiscard]] static bool is_bare();
  /// Whether it draws in a window, which need not own its pixels (GL 2.1 section 4.1.1).
  [[nodiscard]] static bool may_share_pixels();
  [[nodiscard]] bool has_spare_context() const;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] static std::string library_path();

  /// These make a context current on a surface of this size.
  void new_context(int width, int height, bool color_index) const;
  void resize(int width, int height) const;
  /// Makes a second context current, which shares nothing; or the first again.
  void use_spare_context(bool spare) const;

  /// The colour indices, bottom row first; null where the platform has no colour-index mode.
  [[nodiscard]] static const std::uint8_t* indices();

  /// Null if the driver lacks it.
  [[nodiscard]] void* find(const char* function) const;

 private:
  const platform* chosen_;
};

}  // namespace fogcheck
