// The worker's end of the protocol (docs/protocol.md).
#pragma once

#include <functional>
#include <memory>

#include "cases/scene/driver.hpp"

namespace fogcheck {

inline constexpr int protocol_version = 1;

class Renderer {
 public:
  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  [[nodiscard]] virtual const Driver& driver() const = 0;
  virtual Observation render(const Scene& scene) = 0;
};

/// Answers scenes until standard input ends, and then exits. `start` runs once the protocol is out of the driver's
/// reach; what it throws is reported to the runner.
[[noreturn]] void serve(const std::function<std::unique_ptr<Renderer>()>& start);

}  // namespace fogcheck
