// How a GL context is had from the library under test.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

namespace fogcheck {

struct PlatformOptions {
  std::string driver;   ///< osmesa, egl, glx or wgl; empty to go by the library, or to take the default.
  std::string library;  ///< Empty for the system's.
  bool es1 = false;
  bool rgb565 = false;
  std::optional<int> device;
};

/// A driver's library. It stays loaded: few drivers survive being unloaded.
class Library {
 public:
  /// Throws with the loader's reason.
  explicit Library(const std::string& file);

  /// From this very file, and not from one that it depends on.
  [[nodiscard]] void* own_symbol(const char* name) const;
  [[nodiscard]] void* symbol(const char* name) const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  void* handle_;
  std::string path_;
};

class Platform {
 public:
  explicit Platform(Library library) : library_(std::move(library)) {}
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  virtual ~Platform() = default;

  [[nodiscard]] virtual const char* name() const = 0;

  /// Makes a context current on a surface of this size. These throw with the cause and the next step.
  virtual void new_context(int width, int height, bool color_index) = 0;
  virtual void resize(int width, int height) = 0;
  /// Makes a second context current, which shares nothing; or the first again.
  virtual void use_spare_context(bool spare) = 0;

  /// The colour indices, bottom row first; empty where the platform has no colour-index mode.
  [[nodiscard]] virtual std::span<const std::uint8_t> indices() const { return {}; }
  [[nodiscard]] virtual bool may_have_color_index() const { return false; }

  /// What the library itself exports comes first: a layer may hand GetProcAddress on to the GL beneath it.
  [[nodiscard]] void* find(const char* function) const {
    void* address = library_.own_symbol(function);
    if (!address) address = proc_address(function);
    return address ? address : library_.symbol(function);
  }
  [[nodiscard]] const Library& library() const { return library_; }

 protected:
  [[nodiscard]] virtual void* proc_address(const char* function) const = 0;

  /// One of the platform's own functions; throws if the library lacks it.
  template <class Function>
  Function* require(const char* function) const {
    auto* address = library_.symbol(function);
    if (!address)
      throw std::runtime_error(library_.path() + " has no " + function + ", so it is no " + name() +
                               " library. Check --driver and --library.");
    return reinterpret_cast<Function*>(address);
  }

 private:
  Library library_;
};

#define PLATFORM_CALL(function) require<decltype(function)>(#function)

std::unique_ptr<Platform> open_platform(const PlatformOptions& options);

std::unique_ptr<Platform> open_osmesa(Library library, const PlatformOptions& options);
std::unique_ptr<Platform> open_egl(Library library, const PlatformOptions& options);
std::unique_ptr<Platform> open_glx(Library library, const PlatformOptions& options);

}  // namespace fogcheck
