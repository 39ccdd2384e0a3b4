#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>

#include "cases/format/forms.hpp"
#include "cases/format/load.hpp"
#include "cases/format/scene_json.hpp"
#include "cases/scene/limits.hpp"
#include "cases/scene/model_name.hpp"
#include "cases/scene/rules.hpp"

namespace fogcheck {
namespace {

std::string read_known(const Node& node, const std::vector<std::string_view>& known, std::string_view what) {
  auto word = node.text();
  if (std::ranges::find(known, word) != known.end()) return word;
  for (const auto name : known)
    if (folded(name) == folded(word)) return std::string(name);
  node.fail(fmt::format("unknown {} \"{:.60}\". {}", what, word, suggestion(word, known)));
}

ExpectedPixel read_expected_pixel(const Node& node, const Scene& scene) {
  node.only(form::expected_pixel().key_names());
  const auto pixel = node.at("pixel");
  const auto [x, y] = pixel.pair();
  if (x.number() < 0 || x.number() >= scene.width || y.number() < 0 || y.number() >= scene.height)
    pixel.fail(fmt::format("pixel [{}, {}] is outside the picture, which runs from [0, 0] to [{}, {}].", x.number(),
                           y.number(), scene.width - 1, scene.height - 1));
  const auto color = node.at("color");
  ExpectedPixel expected{x.integer(0, scene.width - 1), y.integer(0, scene.height - 1), read_color(color, scene.target),
                         color.json().size() == 4};
  if (info(scene.target).holds_unit_colors &&
      !std::ranges::all_of(expected.color, [](double v) { return v >= 0 && v <= 1; }))
    color.expected("a colour in 0..1 (divide 0..255 values by 255)");
  if (const auto model = node.find("model")) expected.model = read_known(*model, model_names(), "model");
  return expected;
}

}  // namespace

bool is_case_name(std::string_view name) {
  const auto alphanumeric = [](unsigned char c) { return c < 128 && std::isalnum(c); };
  return !name.empty() && name.size() <= limits::name_length && alphanumeric(name[0]) &&
         std::ranges::all_of(name, [&](char c) { return alphanumeric(c) || c == '.' || c == '_' || c == '-'; });
}

std::string read_name(const Node& node) {
  if (!is_case_name(node.text()))
    node.expected(
        fmt::format("a name of at most {} letters, digits, '.', '_' and '-' that starts with a letter or digit",
                    limits::name_length));
  return node.text();
}

void check_format(const Node& node) {
  const auto format = node.find("format");
  if (!format || (format->is_number() && format->number() == 1)) return;
  if (format->is_number() && format->number() > 1)
    format->fail(
        fmt::format("this is format {}, and this fogcheck reads format 1. Upgrade fogcheck.", format->number()));
  format->expected("format 1");
}

Case read_case(const Json& json) {
  const Node node(json);
  check_format(node);
  Case result;
  result.scene = read_scene(node, form::case_notes().key_names());
  result.name = read_name(node.at("name"));
  if (const auto rule = node.find("rule")) result.rule = read_known(*rule, rule_ids(), "rule");
  if (const auto description = node.find("description")) result.description = description->text();
  if (const auto tolerance = node.find("tolerance")) result.tolerance = tolerance->number(0, 255);
  result.repeat = node.flag("repeat");
  const auto own_rule = std::ranges::find(rules(), result.rule, &Rule::id);
  result.means_undefined = node.flag("undefined") || result.rule == "EQ-NO-CRASH" ||
                           (own_rule != rules().end() && own_rule->level == "UNDEF");
  if (const auto expect = node.find("expect"))
    for (const auto& item : expect->is_object() ? std::vector{*expect} : expect->items())
      result.expect.push_back(read_expected_pixel(item, result.scene));
  if (!node.find("geometry") && !node.find("steps") && !result.scene.capture)
    node.fail(R"(the case has nothing to do. Give "geometry", "steps" or "capture".)");
  result.json = dump(json);
  return result;
}

}  // namespace fogcheck
