#include "cases/format/driver_json.hpp"

#include <nlohmann/json.hpp>

#include <climits>

namespace fogcheck {
namespace {

constexpr Token apis[] = {
    {"gl", static_cast<int>(Api::Gl)}, {"es1", static_cast<int>(Api::Es1)}, {"other", static_cast<int>(Api::Other)}};

constexpr std::pair<const char*, std::string Driver::*> texts[] = {{"renderer", &Driver::renderer},
                                                                   {"vendor", &Driver::vendor},
                                                                   {"version", &Driver::version_text},
                                                                   {"platform", &Driver::platform},
                                                                   {"library", &Driver::library}};
constexpr std::pair<const char*, int Driver::*> whole_members[] = {
    {"api_version", &Driver::version},           {"subpixel_bits", &Driver::subpixel_bits},
    {"max_point_size", &Driver::max_point_size}, {"max_line_width", &Driver::max_line_width},
    {"max_stride", &Driver::max_stride},         {"max_temporaries", &Driver::max_temporaries}};

}  // namespace

std::vector<std::string_view> driver_keys() {
  std::vector<std::string_view> keys = {"api", "bits", "depth_bits", "features", "initial_distance"};
  for (const auto& [key, member] : texts) keys.emplace_back(key);
  for (const auto& [key, member] : whole_members) keys.emplace_back(key);
  return keys;
}

Json write_driver(const Driver& driver) {
  auto out = Json::object();
  for (const auto& [key, member] : texts) out[key] = driver.*member;
  out["api"] = find_token(apis, static_cast<int>(driver.api))->name;
  for (const auto& [key, member] : whole_members) out[key] = driver.*member;
  out["bits"] = driver.bits;
  if (driver.depth_bits) out["depth_bits"] = *driver.depth_bits;
  out["features"] = driver.features;
  if (const auto* distance = find_token(tokens::distances, driver.initial_distance))
    out["initial_distance"] = distance->name;
  return out;
}

ChannelBits read_bits(const Node& node) {
  ChannelBits bits{};
  if (!node.is_array() || node.json().size() != bits.size()) node.expected("the bits of red, green, blue and alpha");
  const auto items = node.items();
  for (std::size_t i = 0; i < bits.size(); ++i)
    bits[i] = items[i].json() == float_bits ? float_bits : items[i].integer(i == 0 ? 1 : 0, 16);
  return bits;
}

Driver read_driver(const Node& node) {
  Driver driver;
  driver.renderer = node.at("renderer").text();
  for (const auto& [key, member] : texts)
    if (const auto value = node.find(key)) driver.*member = value->text();
  for (const auto& [key, member] : whole_members)
    if (const auto value = node.find(key)) driver.*member = value->integer(0, INT_MAX);
  node.read_token("api", apis, driver.api);
  node.read_token("initial_distance", tokens::distances, driver.initial_distance);
  if (const auto bits = node.find("bits")) driver.bits = read_bits(*bits);
  if (const auto bits = node.find("depth_bits")) driver.depth_bits = bits->integer(0, 64);
  if (const auto features = node.find("features"))
    for (const auto& item : features->items()) driver.features.insert(item.text());
  return driver;
}

}  // namespace fogcheck
