#pragma once

#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

namespace fogcheck {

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
