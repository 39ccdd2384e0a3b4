#include "runner/cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "reports/formats/formats.hpp"

namespace fogcheck {

Progress::Progress(std::size_t total) : total_(total), terminal_(isatty(STDOUT_FILENO) != 0) {}

Progress::~Progress() { erase_counter(); }

void Progress::erase_counter() const {
  if (terminal_) std::fputs("\r\033[K", stdout);
}

void Progress::add(const CaseResult& result) {
  using namespace std::chrono_literals;
  constexpr std::size_t most_lines = 5;
  ++done_;
  failing_ += result.failed();
  // Failures come as findings at the end. But a log may be all that is left of a job that was killed for being slow.
  if (result.outcome == Status::Timeout && !terminal_ && announced_++ < most_lines)
    std::puts(result_line(result).c_str());
  if (Clock::now() - shown_ > (terminal_ ? 100ms : 10s)) {
    shown_ = Clock::now();
    erase_counter();
    std::fputs(fmt::format("{} of {} done, {} failing{}", done_, total_, failing_, terminal_ ? "" : "\n").c_str(),
               stdout);
  }
  std::fflush(stdout);
}

}  // namespace fogcheck
