#include "runner/execute/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>

#include "cases/scene/limits.hpp"
#include "reference/work.hpp"

namespace fogcheck {
namespace {

constexpr std::size_t kept_log = 2000;

constexpr Clock::duration time_to_clean_up = std::chrono::seconds(3);
/// A worker that has once outstayed that time is not waited for again.
std::atomic<bool> workers_linger = false;

/// The subshell waits on a pipe that only this process can write to, and kills the whole group when that closes.
/// So the worker and all that it started die with fogcheck, even by SIGKILL.
constexpr auto* guard_script = R"((read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-)";

void make_pipe(Descriptor& read_end, Descriptor& write_end) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe; try fewer --jobs");
  read_end.reset(ends[0]);
  write_end.reset(ends[1]);
}

}  // namespace

void catch_interrupts() {
  const auto handler = [](int) { cancel_requested = true; };
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, handler);
  // nohup has asked for hang-ups to be ignored.
  if (std::signal(SIGHUP, handler) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

bool interrupted() { return cancel_requested; }

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Process::Process(const std::vector<std::string>& command) {
  std::array<Descriptor, 4> theirs;
  make_pipe(theirs[0], input_);
  make_pipe(from_output_, theirs[1]);
  make_pipe(from_log_, theirs[2]);
  make_pipe(theirs[3], lifeline_);
  for (const auto* ours : {&input_, &from_output_, &from_log_}) fcntl(ours->get(), F_SETFL, O_NONBLOCK);

  std::vector<std::string> words = {"sh", "-c", guard_script, "fogcheck"};
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (std::size_t i = 0; i < theirs.size(); ++i)
    posix_spawn_file_actions_adddup2(&actions, theirs[i].get(), static_cast<int>(i));
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawn(&pid_, "/bin/sh", &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a worker");
}

void Process::end_input() {
  input_.reset();
  if (!kill_at_) kill_at_ = Clock::now() + (workers_linger ? Clock::duration() : time_to_clean_up);
}

/// It is left unreaped, so that its number cannot go to another process before the destructor uses it.
bool Process::has_ended() const {
  siginfo_t end{};
  waitid(P_PID, static_cast<id_t>(pid_), &end, WEXITED | WNOHANG | WNOWAIT);
  return end.si_pid != 0;
}

Process::~Process() {
  const bool had_time = !kill_at_ || *kill_at_ > Clock::now();
  end_input();
  while (!has_ended() && Clock::now() < *kill_at_) {
    // It must not block on what it prints, and the end of that is most likely its own.
    std::array<pollfd, 2> watched = {{{from_output_.get(), POLLIN, 0}, {from_log_.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), 1);
    std::array<char, 1U << 16> ignored;
    for (auto* pipe : {&from_output_, &from_log_})
      if (pipe->get() >= 0 && ::read(pipe->get(), ignored.data(), ignored.size()) == 0) pipe->reset();
  }
  if (had_time && !has_ended()) workers_linger = true;
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::read_log() {
  std::array<char, 1U << 16> block;
  const auto count = from_log_.get() < 0 ? -1 : ::read(from_log_.get(), block.data(), block.size());
  if (count == 0) from_log_.reset();
  if (count > 0) log_.append(block.data(), static_cast<std::size_t>(count));
  if (log_.size() > kept_log) log_.erase(0, log_.size() - kept_log);
}

std::string Process::take_log() {
  read_log();
  return std::exchange(log_, {});
}

std::optional<std::string> Process::end_within(Clock::duration time) {
  for (const auto deadline = Clock::now() + time; !has_ended();
       std::this_thread::sleep_for(std::chrono::milliseconds(1)))
    if (Clock::now() > deadline) return std::nullopt;
  siginfo_t end{};
  waitid(P_PID, static_cast<id_t>(pid_), &end, WEXITED | WNOWAIT);
  if (end.si_code != CLD_EXITED)
    return fmt::format("was killed by signal {} ({})", end.si_status, strsignal(end.si_status));
  return end.si_status == 0 ? "" : fmt::format("exited with code {}", end.si_status);
}

void Process::report_end() {
  const auto end = end_within(std::chrono::seconds(1)).value_or("closed its pipe");
  throw WorkerFault(WorkerFault::Kind::Crash,
                    fmt::format("the worker {} before it had answered", end.empty() ? "exited with code 0" : end));
}

void Process::wait(Clock::time_point deadline, bool to_write) {
  while (true) {
    if (interrupted()) throw WorkerFault(WorkerFault::Kind::Interrupted, "interrupted");
    if (Clock::now() > deadline) {
      kill_at_ = deadline;
      throw WorkerFault(WorkerFault::Kind::Timeout, "the worker did not answer in time");
    }
    std::array<pollfd, 3> watched = {
        {{from_output_.get(), POLLIN, 0}, {from_log_.get(), POLLIN, 0}, {to_write ? input_.get() : -1, POLLOUT, 0}}};
    if (poll(watched.data(), watched.size(), 50) == 0) {
      // A child of the worker may hold the pipe open after the worker itself is gone.
      if (has_ended() && poll(watched.data(), 1, 0) == 0) report_end();
    }
    if (watched[1].revents != 0) read_log();
    if (watched[2].revents != 0) return;
    if (watched[0].revents == 0) continue;
    std::array<char, 1U << 16> block;
    const auto count = ::read(from_output_.get(), block.data(), block.size());
    if (count == 0) report_end();
    if (count > 0) output_.append(block.data(), static_cast<std::size_t>(count));
    return;
  }
}

void Process::write(std::string_view text, Clock::time_point deadline) {
  // Output that comes before the scene is in is garbage, which the reading of the reply will name.
  while (!text.empty() && output_.size() <= limits::reply_line_bytes) {
    const auto count = ::write(input_.get(), text.data(), text.size());
    if (count >= 0)
      text.remove_prefix(static_cast<std::size_t>(count));
    else if (errno == EPIPE)
      return;
    else
      wait(deadline, true);
  }
}

std::string Process::read_line(Clock::time_point deadline) {
  std::size_t end = 0;
  while ((end = output_.find('\n')) == std::string::npos && output_.size() <= limits::reply_line_bytes)
    wait(deadline, false);
  if (end > limits::reply_line_bytes)
    throw WorkerFault(WorkerFault::Kind::Crash, fmt::format("protocol error: a line is longer than the limit of {} MiB",
                                                            limits::reply_line_bytes >> 20));
  auto line = output_.substr(0, end);
  output_.erase(0, end + 1);
  return line;
}

void Process::read(std::span<std::uint8_t> bytes, Clock::time_point deadline) {
  const auto total = bytes.size();
  try {
    while (!bytes.empty()) {
      if (output_.empty()) wait(deadline, false);
      const auto count = std::min(bytes.size(), output_.size());
      std::memcpy(bytes.data(), output_.data(), count);
      output_.erase(0, count);
      bytes = bytes.subspan(count);
    }
  } catch (const WorkerFault& fault) {
    throw WorkerFault(fault.kind,
                      fmt::format("{}: {} of {} bytes of pixels came", fault.what(), total - bytes.size(), total));
  }
}

}  // namespace fogcheck
