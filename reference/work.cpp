#include "reference/work.hpp"

#include <sched.h>

#include <algorithm>

namespace fogcheck {

void stop_if_due(Deadline deadline) {
  if (cancel_requested.load(std::memory_order_relaxed)) throw Cancelled();
  if (deadline != no_deadline && std::chrono::steady_clock::now() > deadline) throw OutOfTime();
}

int usable_cores() {
  cpu_set_t usable;
  return sched_getaffinity(0, sizeof usable, &usable) == 0 ? std::clamp(CPU_COUNT(&usable), 1, 16) : 1;
}

int threads_for(int width, int height) {
  // Starting a thread costs about as much as judging this many pixels.
  constexpr int pixels_per_thread = 1 << 16;
  const int worth = width * height / pixels_per_thread;
  return worth < 2 ? 1 : std::min(worth, usable_cores());
}

}  // namespace fogcheck
