// The driver's entry points, typed from the Khronos headers and found as they are first needed.
#pragma once

#include <string>
#include <unordered_map>

#include "runner/workers/gl/calls.hpp"
#include "runner/workers/gl/platform.hpp"

namespace fogcheck {

class GlApi {
 public:
  explicit GlApi(Platform& platform) : platform_(platform) {}

  /// Throws if the driver lacks the function.
  void* address(const std::string& function);
  /// The first function that the calls need and the driver lacks; empty if there is none.
  std::string first_lacking(const std::vector<Call>& calls, int version);
  bool has(const std::string& function) { return platform_.find(function.c_str()) != nullptr; }

  /// Whether a clear reaches every pixel.
  bool owns_pixels(int width, int height);

  void run(const std::vector<Call>& calls, std::vector<Buffer>& buffers);

  /// Runs them too, and names the first after which there is an error; empty if there is none.
  std::string first_to_raise(const std::vector<Call>& calls, std::vector<Buffer>& buffers);

  /// On Windows an address holds for one context only.
  void forget_addresses() { addresses_.clear(); }

  int integer(unsigned name);
  std::string text(unsigned name);
  void read_pixels(Image& image, unsigned type);
  void clear_errors();

  /// Asks the driver what it is and what it offers.
  Driver describe(bool es1);

 private:
  Platform& platform_;
  std::unordered_map<std::string, void*> addresses_;
};

}  // namespace fogcheck
