// What a run comes to, worked out once for the terminal, the Markdown summary and the HTML report.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/results/results.hpp"

namespace fogcheck {

/// Cases that went wrong in the same way.
struct Finding {
  enum class Kind : std::uint8_t { New, Known, Warning };

  Kind kind = Kind::New;
  std::string sentence;
  std::string reason;                    ///< From the baseline.
  std::vector<const CaseResult*> cases;  ///< The most telling one first.
  std::vector<std::string> rules;
};

/// In the order in which reports list them.
struct FindingKindInfo {
  Finding::Kind kind;
  std::string_view id, heading, label;
};
inline constexpr FindingKindInfo finding_kinds[] = {{Finding::Kind::New, "new", "New failures", "**New**"},
                                                    {Finding::Kind::Known, "known", "Known failures", "Known"},
                                                    {Finding::Kind::Warning, "warning", "Warnings", "Warning"}};
inline const FindingKindInfo& info(Finding::Kind kind) {
  return *std::ranges::find(finding_kinds, kind, &FindingKindInfo::kind);
}

enum class Gate : std::uint8_t { Holds, Broken, Undecided };

struct Summary {
  Gate gate = Gate::Holds;
  std::string verdict;              ///< PASS, FAIL or INCOMPLETE.
  std::string explanation;          ///< A sentence to go with it.
  std::vector<std::string> stamps;  ///< Whatever keeps this from being a full conformance run.
  std::map<Status, std::size_t> counts;
  std::vector<Finding> findings;
  std::vector<std::string> broken_rules;
  std::vector<std::pair<std::string, std::string>> fingerprint;

  [[nodiscard]] std::string counts_text() const;
};

/// Points into `results`.
Summary summarise(const Results& results);

std::vector<std::pair<std::string, std::string>> fingerprint(const Results& results);

/// Such as "llvmpipe (LLVM 15.0.6, 256 bits), 4.5 (Compatibility Profile) Mesa 22.3.6, through osmesa".
std::string driver_title(const Driver& driver);

/// Such as "1 case" and "2 cases".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace fogcheck
