// The rule list of rules.json, built into the program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fogcheck {

struct Rule {
  std::string id;
  std::string topic;
  std::string level;  ///< MUST, MAY, READING or UNDEF.
  std::string section;
  std::string wording;
  std::string no_case;  ///< Why the suite has no case for it, if it has none.
};

const std::vector<Rule>& rules();
const std::vector<std::string_view>& rule_ids();

}  // namespace fogcheck
