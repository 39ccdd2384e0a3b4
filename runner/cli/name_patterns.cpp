#include "runner/cli/name_patterns.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <sstream>

#include "cases/scene/input_error.hpp"

namespace fogcheck {

NamePatterns::NamePatterns(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw InputError("the file is not UTF-8: it holds zero bytes, as UTF-16 does. Save it as UTF-8.");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::istringstream lines{std::string(text)};
  int number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    // No case's name has a # or a blank, so a comment can follow an expression too.
    static const RE2 around(R"(^\s+|\s*(?:^|\s)#.*|\s+$)");
    RE2::GlobalReplace(&line, around, "");
    if (line.empty() || line.starts_with('#')) continue;
    const auto& expression = *expressions_.emplace_back(std::make_shared<RE2>(line, RE2::Quiet));
    if (!expression.ok())
      throw InputError(fmt::format("line {}: not a regular expression: {:.200}. For any text, write .*", number,
                                   expression.error()));
  }
}

bool NamePatterns::match(const std::string& name) const {
  return std::ranges::any_of(expressions_,
                             [&](const auto& expression) { return RE2::PartialMatch(name, *expression); });
}

}  // namespace fogcheck
