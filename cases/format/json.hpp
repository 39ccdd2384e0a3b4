// Reading JSON that people wrote: every complaint names its place and says what would be right.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <initializer_list>
#include <optional>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cases/scene/input_error.hpp"
#include "cases/scene/tokens.hpp"

namespace fogcheck {

using Json = nlohmann::ordered_json;

/// A JSON value and the path that led to it.
class Node {
 public:
  explicit Node(const Json& value, std::string place = {}) : value_(&value), place_(std::move(place)) {}

  [[nodiscard]] const Json& json() const { return *value_; }
  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void expected(std::string_view what) const;

  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_number() const;

  /// Requires an object with no keys but these.
  void only(const std::vector<std::string_view>& keys) const;
  [[nodiscard]] std::optional<Node> find(std::string_view key) const;
  [[nodiscard]] Node at(std::string_view key) const;
  [[nodiscard]] std::vector<std::pair<std::string, Node>> members() const;
  [[nodiscard]] std::vector<Node> items() const;
  [[nodiscard]] std::pair<Node, Node> pair() const;
  void limit_items(std::size_t most, std::string_view what) const;

  /// Takes "inf", "-inf" and "nan" too.
  [[nodiscard]] double number() const;
  [[nodiscard]] double number(double low, double high) const;
  [[nodiscard]] int integer(int low, int high) const;
  [[nodiscard]] std::vector<double> numbers(std::size_t least, std::size_t most) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] int token(Tokens choices) const;

  template <class Enum>
  void read_token(std::string_view key, Tokens choices, Enum& value) const {
    if (const auto node = find(key)) value = static_cast<Enum>(node->token(choices));
  }
  [[nodiscard]] bool flag(std::string_view key) const;

 private:
  const Json* value_;
  std::string place_;
};

/// `Did you mean "x"?` for a near miss, and the whole list otherwise.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& known);

/// Parses UTF-8 JSON with comments. Refuses duplicate keys, deep nesting and more than `most_values` values.
Json parse_json(std::string_view text, std::size_t most_values);

/// The line of the value at `place`, or of the nearest one around it, with how much of the place was found.
struct Located {
  std::size_t line = 1;
  std::size_t matched = 0;
};
Located locate(std::string_view text, std::string_view place);

/// One line, or indented. Bytes that are not UTF-8, which drivers do produce, become U+FFFD.
std::string dump(const Json& value, int indent = -1);

/// As people lay JSON out: short arrays and objects stay on one line.
std::string pretty(const Json& value);

/// A number as cases write it: whole where it is whole, and "inf", "-inf" or "nan" where it is those.
Json json_number(double value);

}  // namespace fogcheck
