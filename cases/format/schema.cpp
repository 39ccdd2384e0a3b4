// Writes the forms as a JSON Schema.
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

#include "cases/format/forms.hpp"
#include "cases/scene/limits.hpp"
#include "cases/scene/rules.hpp"

namespace fogcheck {
namespace {

Json reference_to(std::string_view name) { return {{"$ref", fmt::format("#/definitions/{}", name)}}; }

Json any_of(Json::array_t alternatives) { return {{"anyOf", std::move(alternatives)}}; }

/// A schema's patterns have no flag for letter case.
std::string in_any_case(std::string_view word) {
  std::string pattern;
  for (const unsigned char c : word)
    pattern += std::isalpha(c) ? fmt::format("[{:c}{:c}]", std::toupper(c), std::tolower(c)) : fmt::format("{:c}", c);
  return pattern;
}

/// fogcheck's own names are offered for completion, and GL's are accepted too.
Json words_schema(const std::vector<Token>& words) {
  std::vector<std::string_view> names;
  std::set<std::string> spellings;
  for (const auto& token : words) {
    if (names.empty() || names.back() != token.name) names.push_back(token.name);
    if (!token.gl_name.empty()) spellings.insert({in_any_case(token.name), in_any_case(folded(token.gl_name))});
  }
  if (spellings.empty()) return {{"enum", names}};
  const auto pattern =
      fmt::format("^({})?({})({})?$", in_any_case("gl_"), fmt::join(spellings, "|"), in_any_case("_ext"));
  return any_of({{{"enum", names}}, {{"type", "string"}, {"pattern", pattern}}});
}

Json value_schema(const Form& form);

Json object_schema(const Form& form) {
  Json schema = {{"type", "object"}};
  for (const auto& key : form.keys) {
    auto& member = schema["properties"][std::string(key.name)] = value_schema(key.form);
    if (!key.help.empty()) member["description"] = key.help;
    if (key.required) schema["required"].push_back(key.name);
  }
  // A key may be a variable too, and a parameter may go by GL's name.
  const bool of_state = find_param(form.keys.front().name) == Param::Enabled;
  schema["patternProperties"][of_state ? "^(\\$|[Gg][Ll]_)" : "^\\$"] = true;
  schema["additionalProperties"] = false;
  return schema;
}

Json plain_schema(const Form& form) {
  const auto& range = form.range;
  switch (form.kind) {
    case Form::Kind::Switch: return {{"type", "boolean"}};
    case Form::Kind::Text: return {{"type", "string"}};
    case Form::Kind::Word: return words_schema(form.words);
    case Form::Kind::Object: return object_schema(form);
    case Form::Kind::Defined: return reference_to(form.text);
    case Form::Kind::Literal: return Json::parse(form.text);
    case Form::Kind::AnyOf: {
      Json::array_t alternatives;
      for (const auto& part : form.parts) alternatives.push_back(plain_schema(part));
      return any_of(std::move(alternatives));
    }
    case Form::Kind::List: {
      Json schema = {{"type", "array"}, {"items", value_schema(form.parts.front())}};
      if (range) schema.update({{"minItems", json_number(range->low)}, {"maxItems", json_number(range->high)}});
      return schema;
    }
    case Form::Kind::Number: break;
  }
  if (!range) return reference_to("number");
  return {{"type", range->whole ? "integer" : "number"},
          {"minimum", json_number(range->low)},
          {"maximum", json_number(range->high)}};
}

/// A variable may stand for any value.
Json value_schema(const Form& form) {
  auto schema = plain_schema(form);
  if (!schema.contains("anyOf")) schema = any_of({schema});
  schema["anyOf"].push_back(reference_to("variable"));
  return schema;
}

Json one_case_schema() {
  auto keys = form::case_notes();
  std::ranges::copy(form::scene().keys, std::back_inserter(keys.keys));
  auto schema = object_schema(keys);
  for (auto& member : schema["properties"]) member["anyOf"].push_back({{"type", "null"}});
  schema["properties"]["sweep"] = Json::parse(R"({
    "type": "object", "description": "One case for each combination of these variables' values.",
    "additionalProperties": {"anyOf": [{"type": "object"}, {"type": "array", "items": {"type": ["string", "number", "boolean"]}},
                                       {"$ref": "#/definitions/variable"}]}})");
  return schema;
}

Json steps_schema() {
  Form item{.kind = Form::Kind::AnyOf, .parts = form::steps()};
  item.parts.push_back({.kind = Form::Kind::Defined, .text = "steps"});
  return {{"type", "array"}, {"maxItems", limits::steps_per_case}, {"items", value_schema(item)}};
}

}  // namespace

Json case_schema() {
  auto projection = object_schema(form::projection()), draw = object_schema(form::draw());
  projection.update({{"minProperties", 1}, {"maxProperties", 1}});
  draw["oneOf"] = Json::parse(R"([{"required": ["positions"]}, {"required": ["rect", "z"]}])");
  const Json definitions = {
      {"variable", {{"type", "string"}, {"pattern", "^\\$"}, {"description", "A name from define or sweep."}}},
      {"number", any_of({{{"type", "number"}}, {{"enum", {"inf", "-inf", "nan"}}}})},
      {"name", {{"type", "string"}, {"pattern", "^[A-Za-z0-9][A-Za-z0-9._-]*$"}, {"maxLength", limits::name_length}}},
      {"rule", {{"enum", rule_ids()}}},
      {"state", object_schema(form::state(&ParamInfo::is_settable))},
      {"projection", projection},
      {"transform", object_schema(form::transform())},
      {"draw", draw},
      {"steps", steps_schema()},
      {"case", one_case_schema()},
      {"named_case", {{"allOf", Json::array({reference_to("case")})}, {"required", {"name"}}}}};
  return {{"$schema", "http://json-schema.org/draft-07/schema#"},
          {"$comment", "Written by `fogcheck schema`."},
          {"title", "fogcheck case file, format 1"},
          {"type", "object"},
          {"if", {{"required", {"cases"}}}},
          {"then", object_schema(form::file())},
          {"else", reference_to("named_case")},
          {"definitions", definitions}};
}

}  // namespace fogcheck
