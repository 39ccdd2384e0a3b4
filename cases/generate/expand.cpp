#include "cases/generate/expand.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

struct Choice {
  std::string label;
  const Json* value;
};

struct Axis {
  std::string name;
  std::vector<Choice> choices;
};

/// An axis may be written once under "define", and named.
Node values_of(const Node& axis, const Json& file) {
  if (!axis.is_text() || !axis.text().starts_with('$')) return axis;
  const auto define = Node(file).find("define");
  const auto values = define ? define->find(axis.text().substr(1)) : std::nullopt;
  if (!values) axis.expected(R"(values to sweep over, or the name of some under "define")");
  return Node(values->json(), axis.place());
}

std::vector<Axis> read_axes(const Json& entry, const Json& file) {
  std::vector<Axis> axes;
  const auto sweep = Node(entry).find("sweep");
  if (!sweep) return axes;
  for (const auto& [name, axis] : sweep->members()) {
    const auto node = values_of(axis, file);
    auto& choices = axes.emplace_back(Axis{name, {}}).choices;
    node.limit_items(limits::cases_per_file, "cases in a sweep");
    if (node.is_object()) {
      for (const auto& [label, value] : node.members()) choices.push_back({label, &value.json()});
    } else {
      for (const auto& item : node.items()) {
        if (item.json().is_structured()) item.expected(R"(a number or a word; label other values as {"label": value})");
        choices.push_back(
            {item.is_text() ? item.text() : dump(item.is_number() ? json_number(item.number()) : item.json()),
             &item.json()});
      }
    }
    if (choices.empty()) node.expected("at least one value to sweep over");
  }
  return axes;
}

class Substitution {
 public:
  std::map<std::string, Choice, std::less<>> variables;

  explicit Substitution(std::size_t& values_made) : values_made_(values_made) {}

  Json fill(const Json& value, const std::string& place, std::size_t depth = 0) {
    // Long text counts as the values that would fill the same memory.
    if (value.is_string()) values_made_ += value.get_ref<const std::string&>().size() / 16;
    spend(depth, place);
    if (is_reference(value)) return fill(look_up(value.get_ref<const std::string&>(), place, depth), place, depth + 1);
    if (value.is_array()) {
      auto list = Json::array();
      list.get_ref<Json::array_t&>().reserve(value.size());
      for (const auto& item : value) list.push_back(fill(item, place, depth + 1));
      return list;
    }
    if (!value.is_object()) return value;
    auto object = Json::object();
    for (const auto& [key, member] : value.get_ref<const Json::object_t&>()) {
      const auto filled_key = fill(key, place, depth + 1);
      const auto name = Node(filled_key, place).text();
      if (object.contains(name))
        throw InputError(fmt::format("the key \"{:.60}\" is given twice. Keep one.", name), place);
      object[name] = fill(member, place, depth + 1);
    }
    return object;
  }

  /// Puts each sweep's label where the text says ${axis}.
  [[nodiscard]] std::string with_labels(const std::string& text) {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const auto close =
          text.compare(at, 2, "${") == 0 ? std::string_view(text).substr(at, 64).find('}') : std::string::npos;
      const auto found = close == std::string::npos ? variables.end() : variables.find(text.substr(at + 2, close - 2));
      if (found == variables.end()) {
        result += text[at++];
      } else {
        result += found->second.label.substr(0, limits::name_length);
        at += close + 1;
      }
    }
    values_made_ += result.size() / 16;
    return result;
  }

 private:
  void spend(std::size_t depth, const std::string& place) {
    if (++values_made_ > limits::values_per_file)
      throw FileLimitError(
          fmt::format("sweeps and variables make more values than the limit of {} a file.", limits::values_per_file));
    if (depth > limits::nesting)
      throw InputError(
          fmt::format("variables nest deeper than the limit of {}. Does one refer to itself?", limits::nesting), place);
  }

  static bool is_reference(const Json& value) {
    return value.is_string() && value.get_ref<const std::string&>().starts_with('$');
  }

  const Json& look_up(std::string_view reference, const std::string& place, std::size_t depth) {
    spend(depth, place);
    const auto dot = reference.rfind('.');
    if (dot == std::string_view::npos) {
      if (const auto found = variables.find(reference.substr(1)); found != variables.end()) return *found->second.value;
      std::vector<std::string_view> names;
      names.reserve(variables.size());
      for (const auto& [name, choice] : variables) names.emplace_back(name);
      throw InputError(
          fmt::format("unknown variable \"{:.60}\". {}", reference, suggestion(reference.substr(1), names)), place);
    }
    const auto* owner = &look_up(reference.substr(0, dot), place, depth + 1);
    while (is_reference(*owner)) owner = &look_up(owner->get_ref<const std::string&>(), place, ++depth);
    const std::string member(reference.substr(dot + 1));
    if (!owner->is_object() || !owner->contains(member))
      throw InputError(fmt::format(R"("{:.60}" has no member "{:.60}".)", reference.substr(0, dot), member), place);
    return owner->at(member);
  }

  std::size_t& values_made_;
};

/// The case's own keys win. "fog" is merged key by key, and null takes a default away.
void overlay(Json& result, const Json& layer, Substitution& substitution) {
  for (const auto& [key, value] : layer.get_ref<const Json::object_t&>()) {
    if (key == "sweep" || key == "$schema" || key == "$comment") continue;
    auto filled = key == "description" && value.is_string()
                      ? Json(substitution.with_labels(value.get_ref<const std::string&>()))
                      : substitution.fill(value, key);
    if (key == "fog" && filled.is_object() && result.contains(key) && result[key].is_object())
      result[key].merge_patch(filled);
    else if (filled.is_null())
      result.erase(key);
    else
      result[key] = std::move(filled);
  }
}

}  // namespace

std::size_t Expander::count(const Json& entry) const {
  std::size_t total = 1;
  for (const auto& axis : read_axes(entry, file_))
    total = std::min(total * axis.choices.size(), limits::cases_per_file + 1);
  return total;
}

void Expander::expand(const Json& entry, const std::function<void(const Json&)>& take) {
  const auto axes = read_axes(entry, file_);
  const auto defaults = Node(file_).find("defaults");
  Substitution substitution(values_made_);
  if (const auto define = file_.find("define"); define != file_.end())
    for (const auto& [name, value] : define->get_ref<const Json::object_t&>())
      substitution.variables[name] = {name, &value};
  const auto total = count(entry);
  for (std::size_t index = 0; index < total; ++index) {
    std::string labels;
    auto stride = total;
    for (const auto& [name, choices] : axes) {
      stride /= choices.size();
      const auto& choice = choices[index / stride % choices.size()];
      substitution.variables[name] = choice;
      labels += '.' + choice.label.substr(0, limits::name_length);
    }
    auto result = Json::object();
    if (entry.contains("name")) result["name"] = nullptr;
    if (defaults) overlay(result, defaults->json(), substitution);
    overlay(result, entry, substitution);
    result["name"] = Node(result).at("name").text() + labels;
    take(result);
  }
}

}  // namespace fogcheck
