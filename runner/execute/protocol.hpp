// The runner's end of the protocol (docs/protocol.md), as plain functions of text. They throw InputError.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "cases/scene/driver.hpp"

namespace fogcheck {

/// The worker's own account of why it cannot go on.
struct WorkerRefusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Driver parse_hello(std::string_view line);
std::string write_request(const std::string& name, const Scene& scene, const Driver& driver);

/// The image comes back sized for the pixels that follow the line.
Observation parse_reply(std::string_view line, const std::string& name, const Scene& scene, const Driver& driver);

/// The scene as this driver is to be given it: a numbered type becomes what the driver has instead.
Scene adapt_scene(const Scene& scene, const Driver& driver);

}  // namespace fogcheck
