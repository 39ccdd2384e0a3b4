#include "reports/results/baseline.hpp"

#include <fmt/format.h>

#include "reports/results/summary.hpp"

namespace fogcheck {
namespace {

using Entries = std::vector<const BaselineEntry*>;

class Gatekeeper {
 public:
  Gatekeeper(const Baseline& baseline, const CaseFacts& facts) : baseline_(baseline), facts_(facts) {}

  std::size_t by_status_only = 0;

  void decide(CaseResult& result) {
    result.status = result.outcome.value_or(Status::Missing);
    if (!result.outcome) return;
    Entries entries;
    for (auto [entry, end] = baseline_.entries.equal_range(result.name); entry != end; ++entry)
      entries.push_back(&entry->second);
    const auto flake = std::ranges::find(entries, Status::Flake, &BaselineEntry::status);
    if (result.status == Status::Skip) {
      decide_skip(result, entries);
    } else if (result.status != Status::Missing && (flake != entries.end() || facts_.is_flaky(result.name))) {
      if (result.failed())
        set(result, Status::KnownFlake, flake == entries.end() ? "it is listed as flaky" : (*flake)->reason);
    } else if (result.outcome == Status::Flake && !baseline_.spill.empty() &&
               (result.holds_alone || !entries.empty())) {
      set(result, Status::KnownFlake, baseline_.spill);
    } else if (result.failed()) {
      decide_failure(result, entries);
    } else {
      decide_pass(result, entries);
    }
  }

 private:
  static void set(CaseResult& result, Status status, std::string note) {
    result.status = status;
    result.baseline_note = std::move(note);
  }

  void decide_skip(CaseResult& result, const Entries& entries) const {
    if (result.skipped_by == SkippedBy::List) return;
    if (!entries.empty() && !baseline_.is_shipped) {
      if (const auto listed = entries.front()->status; listed != Status::Skip && listed != Status::Missing)
        set(result, Status::Missing,
            fmt::format("the baseline has it as {}, and now it is skipped", status_name(listed)));
    } else if (baseline_.features && facts_.runs_with(result.name, *baseline_.features) &&
               !baseline_.skipped.contains(result.name) &&
               // A family's drivers differ in their limits, such as the widest line.
               !(baseline_.is_shipped && result.skipped_by == SkippedBy::Other)) {
      set(result, Status::Missing, "it ran when the baseline was taken, and now it is skipped");
    }
  }

  static void decide_pass(CaseResult& result, const Entries& entries) {
    for (const auto* entry : entries) {
      if (!breaks_gate(entry->status) || entry->may_pass) continue;
      return set(result, Status::UnexpectedImprovement,
                 fmt::format("the baseline has it as {}; remove it from there", status_name(entry->status)));
    }
  }

  void decide_failure(CaseResult& result, const Entries& entries) {
    const auto own = manner_of(result).value_or(Manner());
    for (const auto* entry : entries) {
      if (!breaks_gate(entry->status)) continue;
      if (entry->status != result.outcome) {
        result.baseline_note = entry->is_vague ? "the baseline has it as ExpectedFail, which stands for Fail; a "
                                                 "failures.csv or results.json keeps the real status"
                                               : fmt::format("the baseline has it as {}", status_name(entry->status));
      } else if (entry->status == Status::Fail && entry->manner && !is_alike(*entry->manner, own)) {
        const bool answers_alike =
            !own.answers.empty() && is_alike({.answers = entry->manner->answers}, {.answers = own.answers});
        result.baseline_note =
            fmt::format("it fails differently now{}{}{}", answers_alike ? ", in its picture only" : "",
                        entry->reason.empty() ? "" : "; in the baseline: ", entry->reason);
      } else {
        by_status_only += entry->status == Status::Fail && !entry->manner;
        return set(result, Status::ExpectedFail, entry->reason);
      }
    }
    // Only the default combinations have been measured.
    if (baseline_.is_measured && (result.conditions.empty() || !entries.empty())) return;
    for (const auto& bug : baseline_.bugs)
      if (own.answers.empty() && std::ranges::count(own.causes, bug.cause, &Cause::id) > 0 &&
          std::ranges::all_of(bug.when,
                              [&](const std::string& word) { return std::ranges::count(result.facts, word) > 0; }))
        return set(result, Status::ExpectedFail, bug.reason);
  }

  const Baseline& baseline_;
  const CaseFacts& facts_;
};

/// The reasons of which every case that ran now holds.
std::vector<std::string> mended_faults(const Baseline& baseline, const std::vector<CaseResult>& cases) {
  std::map<std::string, bool> holds;
  for (const auto& result : cases)
    for (auto [entry, end] = baseline.entries.equal_range(result.name); entry != end; ++entry)
      if (result.outcome && result.outcome != Status::Skip && entry->second.status != Status::Flake)
        holds.try_emplace(entry->second.reason, true).first->second &=
            !result.failed() && result.status != Status::UnexpectedImprovement;
  std::vector<std::string> mended;
  for (const auto& [reason, is_mended] : holds)
    if (is_mended) mended.push_back(reason);
  return mended;
}

}  // namespace

bool fails_unlike(const Baseline& baseline, const CaseResult& result) {
  const auto [first, last] = baseline.entries.equal_range(result.name);
  if (result.outcome != Status::Fail || first == last) return false;
  const auto own = manner_of(result).value_or(Manner());
  return std::all_of(first, last,
                     [&](const auto& entry) { return entry.second.manner && !is_alike(*entry.second.manner, own); });
}

void apply_baseline(const Baseline& baseline, Results& results, const CaseFacts& facts) {
  auto& cases = results.cases;
  auto& run = results.run;
  Gatekeeper gate(baseline, facts);
  for (auto& result : cases) gate.decide(result);
  if (baseline.is_shipped && !baseline.is_measured) run.mended = mended_faults(baseline, cases);
  for (const auto& [name, entry] : baseline.entries) {
    if (entry.status == Status::Skip || baseline.is_shipped || !facts.has_vanished(name)) continue;
    auto& vanished = cases.emplace_back();
    vanished.name = name;
    vanished.baseline_note =
        "the baseline lists it, and there is no such case; correct the name, or remove it from there";
  }
  std::ranges::sort(cases, {}, &CaseResult::name);
  if (run.baseline.empty()) return;
  const bool lists_passes = baseline.lists_all_cases || std::ranges::any_of(baseline.entries, [](const auto& entry) {
                              return !breaks_gate(entry.second.status);
                            });
  if (gate.by_status_only > 0)
    run.baseline_limits.emplace_back("the baseline checks statuses only, and not how a case fails");
  else if (!baseline.features && !lists_passes)
    run.baseline_limits.emplace_back(baseline.is_shipped
                                         ? "this release is not one of those measured, so new skips are not noticed"
                                         : "the baseline checks statuses only, so new skips are not noticed");
  if (baseline.foreign_entries > 0)
    run.baseline_limits.push_back(
        fmt::format("{} of the baseline left aside, as of other suites", counted(baseline.foreign_entries, "line")));
}

}  // namespace fogcheck
