// Spreading the reference's work over the cores, and stopping it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <future>
#include <vector>

namespace fogcheck {

/// While this is set, the reference's work ends at once by throwing Cancelled. A signal handler may set it.
inline std::atomic<bool> cancel_requested = false;
struct Cancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "interrupted."; }
};

/// Work that is given a deadline throws this once it has passed.
struct OutOfTime : std::exception {};
using Deadline = std::chrono::steady_clock::time_point;
inline constexpr Deadline no_deadline = Deadline::max();

void stop_if_due(Deadline deadline = no_deadline);

/// The cores that this process may run on, up to 16.
int usable_cores();

/// How many threads a picture of this size is worth.
int threads_for(int width, int height);

/// Calls `work(index, thread)` for each index below `count`, on up to `jobs` threads. Rethrows what one throws.
template <class Work>
void in_parallel(std::size_t count, int jobs, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto loop = [&](std::size_t thread) {
    try {
      for (std::size_t index = 0; (index = next++) < count;) work(index, thread);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t thread = 1; thread < std::min(count, static_cast<std::size_t>(jobs)); ++thread)
    helpers.push_back(std::async(std::launch::async, loop, thread));
  loop(0);
  for (auto& helper : helpers) helper.get();
}

}  // namespace fogcheck
