// One libFuzzer program for all targets; FOGCHECK_FUZZ names the one to run.
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using fogcheck::fuzz::targets;
  static const char* const name = std::getenv("FOGCHECK_FUZZ");
  static const auto* const target =
      std::ranges::find(targets, std::string_view(name ? name : ""), &fogcheck::fuzz::Target::name);
  if (target == std::end(targets)) std::abort();
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
