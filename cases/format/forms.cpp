#include "cases/format/forms.hpp"

#include <climits>

#include "cases/scene/driver.hpp"
#include "cases/scene/limits.hpp"
#include "cases/scene/model_name.hpp"

namespace fogcheck {

std::vector<std::string_view> Form::key_names() const {
  std::vector<std::string_view> names;
  names.reserve(keys.size());
  for (const auto& key : keys) names.push_back(key.name);
  return names;
}

namespace form {
namespace {

using enum Form::Kind;
constexpr bool required = true;

Form number(std::optional<NumberRange> range = {}) { return {.kind = Number, .range = range}; }
Form whole(double low, double high) { return number({{low, high, true}}); }
Form flag() { return {.kind = Switch}; }
Form text() { return {.kind = Text}; }
Form one_of(Tokens words) { return {.kind = Word, .words = {words.begin(), words.end()}}; }
Form any_of(std::vector<Form> parts) { return {.kind = AnyOf, .parts = std::move(parts)}; }
Form object(std::vector<Form::Key> keys) { return {.kind = Object, .keys = std::move(keys)}; }
Form defined(std::string_view name) { return {.kind = Defined, .text = name}; }
Form literal(std::string_view schema) { return {.kind = Literal, .text = schema}; }
Form list(Form item, std::optional<NumberRange> length = {}) {
  return {.kind = List, .range = length, .parts = {std::move(item)}};
}
Form numbers(double count) { return list(number(), {{count, count}}); }
Form one_or_list(const Form& item) { return any_of({item, list(item)}); }
Form pixel_pair(double least) { return list(whole(least, limits::picture_side), {{2, 2}}); }
Form position() { return list(number(), {{2, 4}}); }
Form color() { return any_of({list(number(), {{3, 4}}), whole(0, 65535)}); }
Form modelview() { return one_or_list(defined("transform")); }

Form named(const std::vector<std::string_view>& names) {
  Form form{.kind = Word};
  for (const auto name : names) form.words.push_back({name});
  return form;
}

Form value_of(const ParamInfo& row) {
  switch (row.kind) {
    case ValueKind::Switch: return flag();
    // A number provokes an error.
    case ValueKind::Choice: return row.is_fog_key() ? any_of({one_of(row.choices), number()}) : one_of(row.choices);
    case ValueKind::Pair: return list(number(row.range), {{2, 2}});
    case ValueKind::Rgba: return list(number(row.range), {{3, 4}});
    case ValueKind::Number: break;
  }
  return number(row.range);
}

Form query_step() {
  Form subject{.kind = Word};
  auto answer = any_of({number(), flag(), numbers(4)});
  for (const auto& row : all_params()) {
    if (!row.is_queryable()) continue;
    subject.words.push_back({row.name, 0, row.gl_name});
    if (!row.old_gl_name.empty()) subject.words.push_back({row.name, 0, row.old_gl_name});
    if (row.kind == ValueKind::Choice) answer.parts.push_back(one_of(row.choices));
  }
  return object({{"query", subject}, {"as", one_of(tokens::query_types)}, {"is", answer}});
}

Form fog() {
  auto keys = state(&ParamInfo::is_fog_key);
  for (auto& key : keys.keys)
    if (key.name == info(Param::Distance).name) key.form.parts.push_back(named({"any"}));
  keys.keys.push_back({"type", literal(R"({"enum": [0, 1, 2, 4, 5, 6]})"), "Table fog, 0 to 2, or range fog, 4 to 6."});
  for (auto& key : keys.keys) key.form = any_of({key.form, literal(R"({"type": "null"})")});
  return keys;
}

}  // namespace

Form state(bool (ParamInfo::*wanted)() const) {
  auto keys = object({});
  for (const auto& row : all_params())
    if ((row.*wanted)()) keys.keys.push_back({row.name, value_of(row)});
  return keys;
}

const Form& file() {
  static const auto form = object({{"$schema", text()},
                                   {"format", whole(1, 1)},
                                   {"description", text()},
                                   {"define", literal(R"({"type": "object"})"), "Values for \"$name\" to stand for."},
                                   {"defaults", defined("case")},
                                   {"cases", list(defined("named_case")), {}, required}});
  return form;
}

const Form& case_notes() {
  static const auto form =
      object({{"$schema", text()},
              {"$comment", text()},
              {"format", whole(1, 1)},
              {"name", defined("name")},
              {"rule", defined("rule")},
              {"description", text()},
              {"tolerance", number({{0, 255}}), "Extra codes. It is stamped on reports."},
              {"repeat", flag(), "Draw twice, and demand the same pixels."},
              {"undefined", flag(), "Its input is undefined on purpose, so that only a crash or a hang is looked for."},
              {"expect", one_or_list(expected_pixel())}});
  return form;
}

const Form& scene() {
  static const auto form =
      object({{"size", pixel_pair(1)},
              {"target", one_of(tokens::targets())},
              {"background", color()},
              {"new_context", flag()},
              {"needs", list(named(feature_names()))},
              {"with", one_or_list(one_of(tokens::company())),
               "Features that work beside fog. The case is judged against its control."},
              {"projection", defined("projection")},
              {"modelview", modelview(), "Multiplied in the order written, as GL calls are."},
              {"fog", fog(), "Giving fog enables it. What is left out has GL's initial value."},
              {"depth_test", flag(), "Test and write depth, with LESS."},
              {"geometry", one_or_list(defined("draw"))},
              {"capture", capture(), "In place of geometry: a frame of a real scene, with its control and its depth."},
              {"steps", defined("steps")}});
  return form;
}

const Form& capture() {
  static const auto form = object({{"depth", one_of(tokens::depth_kinds), "What the depth file holds.", required}});
  return form;
}

const Form& expected_pixel() {
  static const auto form = object({{"pixel", pixel_pair(0), "From the bottom left.", required},
                                   {"color", color(), {}, required},
                                   {"model", named(model_names())}});
  return form;
}

const Form& projection() {
  static const auto form =
      object({{"ortho", numbers(6), "left, right, bottom, top, near, far"},
              {"frustum", numbers(6), "left, right, bottom, top, near, far"},
              {"perspective", any_of({numbers(4), perspective()}), "fovy in degrees, aspect, near, far"},
              {"matrix", numbers(16), "Column-major."}});
  return form;
}

const Form& perspective() {
  static const auto form = object({{"fovy", number(), {}, required},
                                   {"aspect", number()},
                                   {"near", number(), {}, required},
                                   {"far", number(), {}, required}});
  return form;
}

const Form& transform() {
  static const auto form = object({{"matrix", numbers(16), "Column-major."},
                                   {"translate", numbers(3)},
                                   {"rotate", numbers(4), "degrees, x, y, z"},
                                   {"scale", any_of({number(), numbers(3)})},
                                   {"look_at", any_of({numbers(9), look_at()}), "eye, centre and up"}});
  return form;
}

const Form& look_at() {
  static const auto form =
      object({{"eye", numbers(3), {}, required}, {"center", numbers(3), {}, required}, {"up", numbers(3)}});
  return form;
}

const Form& draw() {
  static const auto form =
      object({{"primitive", one_of(tokens::primitives())},
              {"positions", list(position(), {{1, limits::vertices_per_case}})},
              {"indices", list(whole(0, limits::vertices_per_case)), "Which positions to draw, counted from 0."},
              {"mesh", text(), "An OBJ file, from the folder of the case's file."},
              {"rect", numbers(4), "left, bottom, right, top"},
              {"z", any_of({number(), numbers(2)}), "The rect's z, or its z at the left and at the right."},
              {"grid", whole(1, limits::grid_side)},
              {"color", color(), "RGB or RGBA in 0..1; one whole number on a colour-index target."},
              {"colors", list(color())},
              {"fog_coord", number()},
              {"fog_coords", list(number())},
              {"via", one_of(tokens::vias())},
              {"route", one_of(tokens::routes())},
              {"array_type", one_of(tokens::array_types)},
              {"layout", one_of(tokens::layouts)},
              {"buffer", flag()}});
  return form;
}

const Form& coord_pointer() {
  static const auto form = object({{"type", any_of({one_of(tokens::array_types), number()})},
                                   {"stride", whole(INT_MIN, INT_MAX)},
                                   {"offset", whole(0, 1024)},
                                   {"buffer", flag()}});
  return form;
}

const Form& program() {
  static const auto form = object({{"language", one_of(tokens::languages)},
                                   {"vertex", one_of(tokens::vertex_stages)},
                                   {"fragment", one_of(tokens::fragment_stages)},
                                   {"through", one_of(tokens::passages)},
                                   {"by_component", flag()},
                                   {"fog_options", list(one_of(tokens::modes))}});
  return form;
}

const std::vector<Form>& steps() {
  static const auto kinds = [] {
    const auto list_id = whole(1, limits::display_lists), yes = literal(R"({"const": true})");
    std::vector<Form> all = {object({{"set", defined("state")}, {"via", one_of(tokens::vias())}}),
                             object({{"draw", defined("draw")}}),
                             query_step(),
                             object({{"projection", defined("projection")}}),
                             object({{"modelview", modelview()}}),
                             object({{"clear", color()}}),
                             object({{"push", one_or_list(one_of(tokens::groups))}}),
                             object({{"push_client", one_or_list(one_of(tokens::client_groups))}}),
                             object({{"pop", yes}}),
                             object({{"pop_client", yes}}),
                             object({{"list", defined("steps")}, {"id", list_id}, {"execute", flag()}}),
                             object({{"call_list", list_id}, {"from_array", flag()}}),
                             object({{"inside_begin", defined("steps")}}),
                             object({{"raster_pos", position()}, {"color", color()}}),
                             object({{"window_pos", position()}, {"color", color()}}),
                             object({{"bitmap", pixel_pair(1)}}),
                             object({{"draw_pixels", pixel_pair(1)}, {"color", color()}}),
                             object({{"copy_pixels", pixel_pair(1)}, {"from", pixel_pair(0), {}, required}}),
                             object({{"coord_pointer", coord_pointer()}}),
                             object({{"program", program()}}),
                             object({{"operation", one_of(tokens::operations())}})};
    for (auto& kind : all) {
      kind.keys.front().required = true;
      kind.keys.push_back({"error", one_of(tokens::errors)});
    }
    return all;
  }();
  return kinds;
}

}  // namespace form
}  // namespace fogcheck
