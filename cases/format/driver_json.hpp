// A driver's description as JSON: a worker's first line, and a part of results.json.
#pragma once

#include "cases/format/json.hpp"
#include "cases/scene/driver.hpp"

namespace fogcheck {

std::vector<std::string_view> driver_keys();
Json write_driver(const Driver& driver);

/// Only "renderer" is required. Keys that this version does not know are passed over. Throws InputError.
Driver read_driver(const Node& node);

ChannelBits read_bits(const Node& node);

}  // namespace fogcheck
