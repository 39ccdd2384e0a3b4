#include "cases/format/read_look.hpp"

#include <nlohmann/json.hpp>

#include "cases/format/load.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {

extern const std::string_view looks_json;

namespace {

constexpr Token lights[] = {word("stored", Light::Stored), word("linear-light", Light::Srgb),
                            word("gamma-2.2", Light::Gamma22)};
constexpr Token evaluations[] = {word("fragment", Evaluation::Fragment),
                                 word("vertex-distance", Evaluation::VertexDistance),
                                 word("vertex", Evaluation::Vertex)};
constexpr Token additives[] = {word("fogged", Look::Additive::Fogged), word("unfogged", Look::Additive::Unfogged),
                               word("black", Look::Additive::Black)};

Formula read_formula(const Node& node, Formula::Input last) {
  const auto text = node.is_number() ? dump(node.json()) : node.text();
  try {
    return parse_formula(text, last);
  } catch (const InputError& error) {
    node.fail(error.what());
  }
}

}  // namespace

Look read_look(const Json& json) {
  constexpr std::size_t longest_name = 200;
  const Node node(json);
  check_format(node);
  if (const auto like = node.find("like")) {
    std::vector<std::string_view> names;
    for (const auto& entry : shipped_looks().items()) names.emplace_back(entry.key());
    if (!shipped_looks().contains(like->text()))
      like->fail("no shipped look has this name. " + suggestion(like->text(), names));
    auto merged = shipped_looks()[like->text()];
    merged.merge_patch(json);
    merged.erase("like");
    return read_look(merged);
  }
  node.only({"format", "$comment", "name", "description", "like", "distance", "factor", "evaluation", "blend",
             "fog_color", "additive", "antialiased"});
  Look look{.name = node.find("name") ? node.at("name").text().substr(0, longest_name) : "", .json = dump(json)};
  if (const auto distance = node.find("distance")) look.distance = read_formula(*distance, Formula::Input::CameraZ);
  if (const auto factor = node.find("factor")) {
    if (!factor->is_object() || factor->members().empty())
      factor->expected(R"x(a formula for each mode, such as {"exp": "exp(-density * c)"})x");
    for (const auto& [key, formula] : factor->members()) {
      const Json name = key;
      const int mode = Node(name, formula.place()).token(tokens::modes);
      if (!look.factors.emplace(mode, read_formula(formula, Formula::Input::End)).second)
        formula.fail("this mode has a formula already. Keep one.");
    }
  }
  if (const auto evaluation = node.find("evaluation"))
    look.evaluation = static_cast<Evaluation>(evaluation->token(evaluations));
  node.read_token("blend", lights, look.light);
  if (const auto color = node.find("fog_color")) look.color_light = static_cast<Light>(color->token(lights));
  node.read_token("additive", additives, look.additive);
  look.antialiased = node.flag("antialiased");
  return look;
}

const Json& shipped_looks() {
  static const auto looks = parse_json(looks_json, limits::values_per_file);
  return looks;
}

}  // namespace fogcheck
