#include "runner/execute/worker_client.hpp"

#include <fmt/format.h>
#include <cmath>
#include <utility>

#include "runner/cli/installation.hpp"
#include "runner/execute/protocol.hpp"

namespace fogcheck {
namespace {

std::vector<std::string> command_for(const DriverOptions& options) {
  if (!options.renderer.empty()) return {"/bin/sh", "-c", options.renderer};
  auto command = options.arguments();
  command.insert(command.begin(), gl_worker_path());
  return command;
}

template <class Parse>
auto as_protocol(const Parse& parse) {
  try {
    return parse();
  } catch (const InputError& error) {
    throw WorkerFault(WorkerFault::Kind::Crash, fmt::format("protocol error: {}{}{}", error.place,
                                                            error.place.empty() ? "" : ": ", error.what()));
  } catch (const WorkerRefusal& refusal) {
    throw WorkerFault(WorkerFault::Kind::Crash, refusal.what());
  }
}

/// A channel that is said to have few bits, and holds values that those cannot, is judged at 8.
void hold_to_what_is_sent(Image& image) {
  const auto stated = std::exchange(image.bits, {0, 0, 0, 0});
  auto held = stated;
  for (std::size_t i = 0; i < 4; ++i) {
    for (int y = 0; y < image.height && held[i] > 0 && held[i] < 8; ++y) {
      for (int x = 0; x < image.width; ++x) {
        const double value = image.at(x, y)[i], step = code_step(stated[i]);
        // Codes are widened by rounding, or by repeating their bits.
        if (std::abs(value - std::round(value / step) * step) >= code_step(8)) held[i] = 8;
      }
    }
  }
  image.bits = held;
}

}  // namespace

std::vector<std::string> DriverOptions::arguments() const {
  const std::pair<const char*, std::string> given[] = {{"--driver", driver},
                                                       {"--library", library},
                                                       {"--api", api},
                                                       {"--color", color},
                                                       {"--device", device ? std::to_string(*device) : ""},
                                                       {"--renderer", renderer}};
  std::vector<std::string> words;
  for (const auto& [option, value] : given)
    if (!value.empty()) words.insert(words.end(), {option, value});
  return words;
}

WorkerClient::WorkerClient(const DriverOptions& options)
    : timeout_(std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(options.timeout))),
      process_(command_for(options)) {}

const Driver& WorkerClient::driver() {
  // Loading a driver is slower than drawing a case, so a short time-out does not apply to it.
  const auto deadline = Clock::now() + std::max<Clock::duration>(timeout_, std::chrono::seconds(5));
  if (!driver_) driver_ = as_protocol([&] { return parse_hello(process_.read_line(deadline)); });
  return *driver_;
}

const Driver& WorkerClient::require_driver() {
  try {
    return driver();
  } catch (const WorkerFault& fault) {
    auto message = fmt::format("the driver did not start: {}", fault.what());
    if (fault.kind == WorkerFault::Kind::Timeout)
      message += ". A worker speaks first: it must print its hello line and flush. For a slow start, raise --timeout.";
    if (const auto log = take_log(); !log.empty())
      message += "\nIts last output:\n" + log.substr(0, log.find_last_not_of('\n') + 1);
    throw InputError(message);
  }
}

Observation WorkerClient::render(const Case& the_case) {
  const auto& described = driver();
  const auto scene = adapt_scene(the_case.scene, described);
  const auto deadline = Clock::now() + timeout_;
  process_.write(write_request(the_case.name, scene, described), deadline);
  auto observation =
      as_protocol([&] { return parse_reply(process_.read_line(deadline), the_case.name, scene, described); });
  process_.read(observation.image.bytes, deadline);
  if (!process_.unread().empty())
    throw WorkerFault(WorkerFault::Kind::Crash,
                      fmt::format("protocol error: output goes on after the reply's {} bytes of pixels",
                                  observation.image.bytes.size()));
  if (info(scene.target).channels == 4) hold_to_what_is_sent(observation.image);
  return observation;
}

std::optional<Observation> WorkerClient::render_control(const std::string& name, const Scene& control) {
  auto observation = render({.name = name, .scene = control});
  return observation.skip_reason.empty() ? std::optional(std::move(observation)) : std::nullopt;
}

}  // namespace fogcheck
