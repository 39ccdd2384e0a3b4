// Known results, and what they make of a run's statuses.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "reports/results/manner.hpp"

namespace fogcheck {

struct BaselineEntry {
  Status status = Status::Fail;
  std::string reason = {};            ///< The comment above its group.
  std::optional<Manner> manner = {};  ///< Without one, only the status is checked.
  bool is_vague = false;              ///< A results.csv said ExpectedFail, and not how it failed.
  bool may_pass = false;
};

/// A bug that is known in whatever case it shows.
struct KnownBug {
  std::string cause;
  std::vector<std::string> when;
  std::string reason;
};

struct Baseline {
  std::multimap<std::string, BaselineEntry> entries = {};  ///< A case may end as any one of its entries.
  std::vector<KnownBug> bugs = {};
  std::string spill = {};                 ///< A known fault by which one case spoils the process for any later one.
  std::optional<Features> features = {};  ///< Those that the renderer had.
  std::set<std::string> skipped = {};     ///< The cases that it skipped although it had their features.
  bool lists_all_cases = false;
  bool is_shipped = false;   ///< It lists cases for a whole family, which this driver may lack the features for.
  bool is_measured = false;  ///< On this very driver, so that a known bug in a further case is news.
  std::size_t foreign_entries = 0;
};

/// Reads failures.csv, results.csv or results.json. Throws InputError.
Baseline read_baseline(std::string_view text);

/// The comments that make a list of statuses a whole baseline.
std::string baseline_comments(const Results& results);

/// What a baseline cannot know of a run's cases, by name.
struct CaseFacts {
  std::function<bool(const std::string&)> has_vanished = [](const std::string&) { return false; };
  std::function<bool(const std::string&)> is_flaky = [](const std::string&) { return false; };
  std::function<bool(const std::string&, const Features&)> runs_with = [](const std::string&, const Features&) {
    return true;
  };
};

/// Whether the baseline says how this case fails, and it has failed in none of those ways.
bool fails_unlike(const Baseline& baseline, const CaseResult& result);

/// Sets each case's status from its outcome, adds listed cases that have vanished as Missing, and notes what the
/// baseline could not check.
void apply_baseline(const Baseline& baseline, Results& results, const CaseFacts& facts = {});

}  // namespace fogcheck
