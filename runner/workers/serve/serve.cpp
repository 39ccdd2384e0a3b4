#include "runner/workers/serve/serve.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <cstdlib>

#ifdef _WIN32
#include <windows.h>
#else
#include <poll.h>

#include <thread>
#endif

#include "cases/format/driver_json.hpp"
#include "cases/format/scene_json.hpp"

namespace fogcheck {
namespace {

struct Channel {
  std::FILE* in;
  std::FILE* out;

  void send(const Json& message, const std::vector<std::uint8_t>& pixels = {}) const {
    const auto line = dump(message) + '\n';
    std::fwrite(line.data(), 1, line.size(), out);
    if (!pixels.empty()) std::fwrite(pixels.data(), 1, pixels.size(), out);
    std::fflush(out);
  }

  [[nodiscard]] std::string receive() const {
    std::string line;
    std::array<char, 4096> part{};
    while (!line.ends_with('\n') && std::fgets(part.data(), part.size(), in)) line += part.data();
    return line;
  }
};

/// Drivers print to standard output, so the protocol moves to descriptors of its own and their words go to the log.
Channel take_standard_streams() {
  const int in = dup(STDIN_FILENO), out = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
#ifdef _WIN32
  _setmode(in, _O_BINARY);
  _setmode(out, _O_BINARY);
  SetErrorMode(SEM_NOGPFAULTERRORBOX | SEM_FAILCRITICALERRORS);
#else
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  for (const int descriptor : {in, out}) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  // Behind ssh the runner cannot kill a hung worker, so the worker notices by itself that nobody listens.
  std::thread([out] {
    pollfd listener{out, 0, 0};
    while (poll(&listener, 1, -1) <= 0) continue;
    std::_Exit(1);
  }).detach();
#endif
  return {fdopen(in, "rb"), fdopen(out, "wb")};
}

Json write_reply(const std::string& name, const Observation& observation) {
  if (observation.lacks_function) return {{"name", name}, {"skip", observation.skip_reason}, {"lacks_function", true}};
  if (!observation.skip_reason.empty()) return {{"name", name}, {"skip", observation.skip_reason}};
  const auto& image = observation.image;
  Json reply = {{"name", name},
                {"size", {image.width, image.height}},
                {"sample", image.sample == Image::Sample::U8    ? "u8"
                           : image.sample == Image::Sample::U16 ? "u16"
                                                                : "f32"},
                {"bits", image.bits}};
  if (!observation.model.empty()) reply["model"] = observation.model;
  for (const auto& [error, values, call] : observation.readings) {
    Json reading = {{"error", error}};
    for (const double value : values) reading["values"].push_back(json_number(value));
    if (!call.empty()) reading["call"] = call;
    reply["readings"].push_back(std::move(reading));
  }
  return reply;
}

}  // namespace

void serve(const std::function<std::unique_ptr<Renderer>()>& start) {
  const auto channel = take_standard_streams();
  try {
    const auto renderer = start();
    Json hello = {{"protocol", protocol_version}};
    hello.update(write_driver(renderer->driver()));
    channel.send(hello);
    for (auto line = channel.receive(); !line.empty(); line = channel.receive()) {
      const auto request = Json::parse(line);
      const auto observation = renderer->render(read_scene(Node(request), {"name"}));
      channel.send(write_reply(request.at("name"), observation), observation.image.bytes);
    }
    // A driver's own shut-down is not under test, and some hang in it.
    std::_Exit(0);
  } catch (const std::exception& error) {
    channel.send({{"protocol", protocol_version}, {"error", error.what()}});
    std::_Exit(2);
  }
}

}  // namespace fogcheck
