// A child process on pipes, with deadlines. Nothing that it starts outlives this process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace fogcheck {

using Clock = std::chrono::steady_clock;

struct WorkerFault : std::runtime_error {
  enum class Kind : std::uint8_t { Crash, Timeout, Interrupted };
  WorkerFault(Kind what, const std::string& message) : std::runtime_error(message), kind(what) {}
  Kind kind;
};

/// After this, SIGINT and SIGTERM only make interrupted() true.
void catch_interrupts();
bool interrupted();

class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  void reset(int number = -1);
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_ = -1;
};

class Process {
 public:
  explicit Process(const std::vector<std::string>& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Gives it the end of its input, and a moment to clean up unless it hangs. Then it is killed.
  ~Process();

  /// How it ends in that time, in words: empty with an exit code of 0, and none if it goes on.
  std::optional<std::string> end_within(Clock::duration time);

  /// Starts that moment.
  void end_input();

  // These throw WorkerFault.
  void write(std::string_view text, Clock::time_point deadline);
  std::string read_line(Clock::time_point deadline);
  void read(std::span<std::uint8_t> bytes, Clock::time_point deadline);

  /// Output that has come and not been read.
  [[nodiscard]] std::string_view unread() const { return output_; }

  /// The last of what it wrote to standard error since the last call.
  std::string take_log();

 private:
  /// Waits until output has come or, with `to_write`, until the child takes input.
  void wait(Clock::time_point deadline, bool to_write);
  void read_log();
  [[noreturn]] void report_end();

  [[nodiscard]] bool has_ended() const;

  pid_t pid_ = 0;
  std::optional<Clock::time_point> kill_at_;
  Descriptor input_, from_output_, from_log_, lifeline_;
  std::string output_;
  std::string log_;
};

}  // namespace fogcheck
