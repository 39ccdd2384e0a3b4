// A file for --flakes or --skips, as deqp-runner reads them.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace fogcheck {

class NamePatterns {
 public:
  NamePatterns() = default;
  /// A regular expression a line, with # comments. Throws InputError.
  explicit NamePatterns(std::string_view text);

  /// Anywhere in the name, unless an expression is anchored.
  [[nodiscard]] bool match(const std::string& name) const;

 private:
  std::vector<std::shared_ptr<const re2::RE2>> expressions_;
};

}  // namespace fogcheck
