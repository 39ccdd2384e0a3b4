#include "cases/scene/rules.hpp"

#include <nlohmann/json.hpp>

#include "cases/format/json.hpp"

namespace fogcheck {

extern const std::string_view rules_json;

const std::vector<Rule>& rules() {
  static const auto list = [] {
    std::vector<Rule> result;
    const auto topics = Json::parse(rules_json);
    for (const auto& [topic, rows] : topics.items())
      for (const auto& row : rows)
        result.push_back(
            {row.at("id"), topic, row.at("level"), row.at("section"), row.at("wording"), row.value("no_case", "")});
    return result;
  }();
  return list;
}

const std::vector<std::string_view>& rule_ids() {
  static const auto ids = [] {
    std::vector<std::string_view> result;
    for (const auto& rule : rules()) result.emplace_back(rule.id);
    return result;
  }();
  return ids;
}

}  // namespace fogcheck
