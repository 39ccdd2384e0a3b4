#include "reference/findings/review.hpp"

#include <utility>

namespace fogcheck {

namespace {

bool is_same_under_exp(const Cause& distance, Cause density) {
  return std::exchange(density.id, "distance-scaled") == "density-scaled" && same_cause(distance, density);
}

}  // namespace

void answer_doubts(const Docket& docket, Bug& bug, const Doubt& doubt) {
  const auto& failures = doubt.failures;
  const auto cause = bug.cause;
  // It must not count as given while it is itself in question.
  bug.cause.fault = {};
  Objections objections{.disproved = doubt.disproved, .is_lenient = false};
  const auto found = docket.conditions_for(cause, failures.front(), failures, objections);
  bug.cause = cause;
  bug.is_exact = found && std::ranges::all_of(failures, [&](const Facts& facts) { return found->when.holds(facts); });
  if (bug.is_exact) bug.when = found->when;
}

void merge_twins(Docket& docket, Doubts& doubts) {
  auto& bugs = docket.bugs;
  for (std::size_t first = 0; first < bugs.size(); ++first) {
    for (std::size_t second = 0; second < bugs.size(); ++second) {
      const auto cause = bugs[first].cause, other = bugs[second].cause;
      if (!cause.fault || !other.fault ||
          !(same_cause(cause, other) ? first < second : is_same_under_exp(cause, other)) || bugs[first].members.empty())
        continue;
      std::vector<Facts> failures;
      for (const auto* bug : {&bugs[first], &bugs[second]})
        for (const auto& member : bug->members)
          for (const auto& event : docket.trials[member.trial]->events())
            if (event.kind == cause.kind && bug->when.holds(event.facts)) failures.push_back(event.facts);
      if (failures.empty()) continue;
      bugs[first].cause.fault = bugs[second].cause.fault = {};
      Objections objections;
      const auto found = docket.conditions_for(cause, failures.front(), failures, objections);
      bugs[first].cause = cause;
      bugs[second].cause = other;
      if (!found || found->when.size() > std::max(bugs[first].when.size(), bugs[second].when.size()) ||
          !std::ranges::all_of(failures, [&](const Facts& facts) { return found->when.holds(facts); }))
        continue;
      bugs[first].when = found->when;
      docket.give(second, first);
      doubts.erase(first);
      doubts.erase(second);
    }
  }
}

}  // namespace fogcheck
