#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "cases/format/json.hpp"

namespace fogcheck {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    auto diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j)
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}

std::string shortened(const Json& value) {
  constexpr std::size_t most = 60;
  const auto text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > most ? text.substr(0, most) + "..." : text;
}

std::string child_place(const std::string& place, std::string_view key) {
  return place.empty() ? std::string(key) : fmt::format("{}.{}", place, key);
}

}  // namespace

std::string suggestion(std::string_view word, const std::vector<std::string_view>& known) {
  const auto typed = folded(word.substr(0, 64));
  const auto distance = [&](std::string_view name) { return edit_distance(typed, folded(name)); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end()) return "None is defined.";
  if (distance(*nearest) <= 1 + typed.size() / 3 || known.size() > 50)
    return fmt::format("Did you mean \"{}\"?", *nearest);
  return fmt::format("Use one of: {}.", fmt::join(known, ", "));
}

void Node::fail(const std::string& message) const { throw InputError(message, place_); }

void Node::expected(std::string_view what) const {
  fail(fmt::format("expected {}, but found {}.", what, shortened(*value_)));
}

bool Node::is_array() const { return value_->is_array(); }
bool Node::is_object() const { return value_->is_object(); }
bool Node::is_text() const { return value_->is_string(); }
bool Node::is_number() const { return value_->is_number(); }

void Node::only(const std::vector<std::string_view>& keys) const {
  if (!is_object()) expected("an object");
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    throw InputError(fmt::format("unknown key {}. {}", shortened(key), suggestion(key, keys)),
                     child_place(place_, key));
  }
}

std::optional<Node> Node::find(std::string_view key) const {
  if (!is_object()) expected("an object");
  for (const auto& [name, value] : value_->get_ref<const Json::object_t&>())
    if (name == key) return Node(value, child_place(place_, key));
  return std::nullopt;
}

Node Node::at(std::string_view key) const {
  auto node = find(key);
  if (!node) fail(fmt::format("the key \"{}\" is required here.", key));
  return *std::move(node);
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  if (!is_object()) expected("an object");
  std::vector<std::pair<std::string, Node>> result;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>())
    result.emplace_back(key, Node(value, child_place(place_, key)));
  return result;
}

std::vector<Node> Node::items() const {
  if (!is_array()) expected("a list in [ ]");
  std::vector<Node> result;
  result.reserve(value_->size());
  for (const auto& item : *value_) result.emplace_back(item, fmt::format("{}[{}]", place_, result.size()));
  return result;
}

std::pair<Node, Node> Node::pair() const {
  if (!is_array() || value_->size() != 2) expected("a list of 2 numbers");
  const auto both = items();
  return {both[0], both[1]};
}

void Node::limit_items(std::size_t most, std::string_view what) const {
  if (value_->size() > most) fail(fmt::format("{} {} are more than the limit of {}.", value_->size(), what, most));
}

double Node::number() const {
  if (is_number()) return value_->get<double>();
  const auto word = is_text() ? folded(text()) : "";
  if (word == "inf") return std::numeric_limits<double>::infinity();
  if (word == "-inf") return -std::numeric_limits<double>::infinity();
  if (word == "nan") return std::numeric_limits<double>::quiet_NaN();
  expected("a number");
}

double Node::number(double low, double high) const {
  const double value = number();
  if (!(value >= low && value <= high)) expected(fmt::format("a number from {} to {}", low, high));
  return value;
}

int Node::integer(int low, int high) const {
  const double value = is_number() ? number() : std::nan("");
  if (!(value >= low && value <= high && value == std::floor(value)))
    expected(fmt::format("a whole number from {} to {}", low, high));
  return static_cast<int>(value);
}

std::vector<double> Node::numbers(std::size_t least, std::size_t most) const {
  if (!is_array() || value_->size() < least || value_->size() > most)
    expected(least == most ? fmt::format("a list of {} numbers", least)
                           : fmt::format("a list of {} to {} numbers", least, most));
  std::vector<double> result;
  result.reserve(value_->size());
  for (const auto& item : *value_)
    result.push_back(item.is_number() ? item.get<double>()
                                      : Node(item, fmt::format("{}[{}]", place_, result.size())).number());
  return result;
}

bool Node::boolean() const {
  if (value_->is_boolean()) return value_->get<bool>();
  const auto word = is_text() ? folded(text()) : "";
  if (word != "true" && word != "false") expected("true or false");
  return word == "true";
}

bool Node::flag(std::string_view key) const {
  const auto node = find(key);
  return node && node->boolean();
}

std::string Node::text() const {
  if (!is_text()) expected("text in quotes");
  return value_->get<std::string>();
}

int Node::token(Tokens choices) const {
  if (const auto* token = is_text() ? find_token(choices, text()) : nullptr) return token->value;
  std::vector<std::string_view> names;
  for (const auto& token : choices)
    if (names.empty() || names.back() != token.name) names.push_back(token.name);
  expected(fmt::format("one of {}", fmt::join(names, ", ")));
}

}  // namespace fogcheck
