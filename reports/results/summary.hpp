// What a run comes to, worked out once for the terminal, the Markdown summary and the HTML report.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reports/results/results.hpp"

namespace fogcheck {

/// A finding as reports list it; or cases that warn, or that depart from the baseline, in the same way.
struct Listing {
  enum class Kind : std::uint8_t { New, NewOutside, Known, KnownOutside, Warning, WarningOutside };

  Kind kind = Kind::New;
  std::string sentence;
  std::string reason;                    ///< From the baseline.
  std::vector<const CaseResult*> cases;  ///< The most telling one first.
  std::vector<std::string> rules;
  const Finding* finding = nullptr;

  [[nodiscard]] bool is_new() const { return kind <= Kind::NewOutside; }
  /// Such as "120 cases, 7 of them new".
  [[nodiscard]] std::string size_text() const;
};

/// In the order in which reports list them.
struct ListingKindInfo {
  std::string_view id, heading;
  Status tone;
};
inline constexpr ListingKindInfo listing_kinds[] = {
    {"new", "New failures", Status::Fail},
    {"new-outside", "New failures outside fog", Status::Fail},
    {"known", "Known failures", Status::ExpectedFail},
    {"known-outside", "Known failures outside fog", Status::ExpectedFail},
    {"warning", "Warnings", Status::Warn},
    {"warning-outside", "Warnings outside fog", Status::Warn}};
inline const ListingKindInfo& info(Listing::Kind kind) { return listing_kinds[static_cast<std::size_t>(kind)]; }

enum class Gate : std::uint8_t { Holds, Broken, Undecided };

enum class Conformance : std::uint8_t { Conforms, DoesNot, NoStatement };

struct Summary {
  Gate gate = Gate::Holds;
  std::string verdict;      ///< PASS, FAIL or INCOMPLETE.
  std::string explanation;  ///< The three below, in a row.
  Conformance conformance = Conformance::NoStatement;
  std::string conformance_text;     ///< Does it conform?
  std::string gate_text;            ///< Is anything new?
  std::string coverage_text;        ///< How much was checked?
  std::string share;                ///< Such as "30 of 2,366".
  bool is_partial = false;          ///< Not all of the cases were selected, or not all were run.
  std::vector<std::string> stamps;  ///< Whatever keeps this from being a full conformance run.
  std::vector<std::string> advice;  ///< What the reader can do next.
  std::map<Status, std::size_t> counts;
  std::vector<Listing> listings;
  std::vector<std::string> broken_rules;
  std::vector<std::pair<std::string, std::string>> fingerprint;

  [[nodiscard]] std::string counts_text() const;
};

/// Points into `results`.
Summary summarise(const Results& results);

std::vector<std::pair<std::string, std::string>> fingerprint(const Results& results);

/// Such as "llvmpipe (LLVM 15.0.6, 256 bits), 4.5 (Compatibility Profile) Mesa 22.3.6, through osmesa".
std::string driver_title(const Driver& driver);

/// Sets the gate, the sentences, the stamps and the advice.
void state_verdict(const Results& results, Summary& summary);

/// With no baseline, nothing is called new.
std::string_view heading_of(Listing::Kind kind, const Results& results);

/// Takes pages from every finding in turn, so that a cause with thousands of cases cannot crowd out the others.
std::set<const CaseResult*> pages_that_fit(const Results& results, const Summary& summary, std::size_t budget);

/// Such as "2,366".
std::string grouped(std::size_t count);

/// Such as "1 case" and "2 cases".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace fogcheck
