#include "runner/execute/protocol.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cases/format/driver_json.hpp"
#include "cases/format/load.hpp"
#include "cases/format/scene_json.hpp"
#include "cases/scene/limits.hpp"
#include "cases/scene/model_name.hpp"
#include "runner/workers/serve/serve.hpp"

namespace fogcheck {
namespace {

constexpr Token samples[] = {{"u8", 1}, {"u16", 2}, {"f32", 4}};

Json parse_message(std::string_view line) {
  Json message;
  try {
    message = parse_json(line, limits::reply_line_bytes);
  } catch (const InputError&) {
    message = nullptr;
  }
  if (!message.is_object())
    throw InputError(
        fmt::format("expected a JSON object on one line, but got \"{}\". Print anything else to standard error.",
                    line.substr(0, 80)));
  if (const auto error = Node(message).find("error")) throw WorkerRefusal(error->text());
  return message;
}

Image read_image_header(const Node& reply, const Scene& scene, const Driver& driver) {
  Image image{scene.width, scene.height, Image::Sample::U8, driver.bits};
  if (reply.at("size").json() != Json{scene.width, scene.height})
    reply.at("size").expected(fmt::format("the scene's size, [{}, {}]", scene.width, scene.height));
  reply.read_token("sample", samples, image.sample);
  if (const auto bits = reply.find("bits")) image.bits = read_bits(*bits);
  for (const int bits : image.bits)
    if (bits > 0 &&
        (image.sample == Image::Sample::F32 ? bits != float_bits : bits > 8 * static_cast<int>(image.sample)))
      reply.fail(R"(the "bits" do not fit the "sample": u8 holds up to 8, u16 up to 16, and f32 goes with 32.)");
  if (scene.target != Target::Index && std::min({image.bits[0], image.bits[1], image.bits[2]}) < 4)
    reply.fail("red, green and blue need at least 4 \"bits\" each to show fog.");
  if (scene.target == Target::Index && image.bits[0] == float_bits)
    reply.fail("a colour index cannot be floating point.");
  image.bytes.resize(image.byte_count());
  return image;
}

}  // namespace

Driver parse_hello(std::string_view line) {
  const auto message = parse_message(line);
  const Node hello(message);
  if (hello.at("protocol").json() != protocol_version)
    hello.at("protocol").expected(fmt::format("protocol version {}", protocol_version));
  auto keys = driver_keys();
  keys.emplace_back("protocol");
  hello.only(keys);
  auto driver = read_driver(hello);
  const auto known = feature_names();
  for (const auto& feature : driver.features)
    if (std::ranges::find(known, feature) == known.end())
      hello.at("features").fail(fmt::format("unknown feature \"{:.60}\". {}", feature, suggestion(feature, known)));
  return driver;
}

std::string write_request(const std::string& name, const Scene& scene, const Driver& driver) {
  auto request = driver.has("steps") ? write_steps(scene) : write_resolved(scene);
  request["name"] = name;
  return dump(request) + '\n';
}

Observation parse_reply(std::string_view line, const std::string& name, const Scene& scene, const Driver& driver) {
  const auto message = parse_message(line);
  const Node reply(message);
  reply.only({"name", "skip", "lacks_function", "size", "sample", "bits", "model", "readings"});
  if (reply.at("name").text() != name)
    reply.at("name").expected(fmt::format("the name of the scene just sent, \"{}\"", name));
  Observation observation;
  if (const auto skip = reply.find("skip")) {
    observation.skip_reason = skip->text();
    if (observation.skip_reason.empty()) skip->expected("the reason for skipping");
    observation.lacks_function = reply.flag("lacks_function");
    return observation;
  }
  if (const auto model = reply.find("model")) {
    observation.model = model->text();
    if (std::ranges::count(model_names(), observation.model) == 0)
      model->fail("unknown model. " + suggestion(observation.model, model_names()));
  }
  if (driver.has("steps") && !scene.steps.empty()) {
    const auto readings = reply.at("readings");
    if (!readings.is_array() || readings.json().size() != scene.steps.size())
      readings.expected(fmt::format("one reading for each of the {} steps", scene.steps.size()));
    for (const auto& item : readings.items()) {
      constexpr std::size_t longest_name = 64;
      const auto values = item.find("values"), call = item.find("call");
      observation.readings.push_back({item.at("error").integer(0, 1 << 30),
                                      values ? values->numbers(0, 4) : std::vector<double>(),
                                      call ? call->text().substr(0, longest_name) : ""});
    }
  }
  observation.image = read_image_header(reply, scene, driver);
  return observation;
}

}  // namespace fogcheck
