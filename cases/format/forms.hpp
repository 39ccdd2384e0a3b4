// The case format as data. The loader takes each object's keys from here, and the schema is written from it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cases/format/json.hpp"
#include "cases/scene/params.hpp"

namespace fogcheck {

/// A template, as it and Form hold each other.
template <class Value>
struct FormKey {
  std::string_view name;
  Value form;
  std::string_view help = {};
  bool required = false;
};

/// What a JSON value may be.
struct Form {
  enum class Kind : std::uint8_t { Number, Switch, Text, Word, List, Object, AnyOf, Defined, Literal };
  using Key = FormKey<Form>;

  Kind kind = Kind::Number;
  std::optional<NumberRange> range = {};  ///< Of a number, or of a list's length.
  std::vector<Token> words = {};
  std::vector<Form> parts = {};  ///< A list's items, or the alternatives.
  std::vector<Key> keys = {};
  std::string_view text = {};  ///< The name of a form that the schema defines once; or a piece of schema as it is.

  [[nodiscard]] std::vector<std::string_view> key_names() const;
};

namespace form {

const Form& file();
const Form& case_notes();  ///< The keys of a case beside those of its scene.
const Form& scene();
const Form& capture();
const Form& expected_pixel();
const Form& projection();
const Form& perspective();
const Form& transform();
const Form& look_at();
const Form& draw();
const Form& coord_pointer();
const Form& program();

/// One object for each kind of step. Its first key names it.
const std::vector<Form>& steps();

/// An object of the parameters that pass the test.
Form state(bool (ParamInfo::*wanted)() const);

}  // namespace form

/// The JSON Schema of a case file, which is kept as cases/case.schema.json.
Json case_schema();

}  // namespace fogcheck
