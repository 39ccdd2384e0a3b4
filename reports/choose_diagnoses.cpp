// One flat colour fits many mistakes by chance, so a cause is claimed only when the run as a whole bears it out.
#include <map>
#include <set>

#include "reports/results.hpp"

namespace fogcheck {
namespace {

struct Candidate {
  const Cause* cause = nullptr;
  std::size_t rank = 0;  ///< Its place among a case's causes, where simpler ones come first.
  std::vector<std::pair<CaseResult*, const Cause*>> explains;
};

std::vector<Candidate> find_candidates(std::vector<CaseResult>& cases) {
  std::map<std::string, std::map<long, Candidate>> by_id;
  for (auto& result : cases) {
    const auto& causes = result.evidence.causes;
    for (std::size_t i = 0; i < causes.size(); ++i) {
      // A parameter can be fitted to any one colour, so only a gradient may propose its value.
      if (causes[i].fitted && result.evidence.symptoms.size() < convincing_symptoms) continue;
      auto& candidate = by_id[causes[i].id][std::lround(std::clamp(causes[i].fitted.value_or(0), -1e6, 1e6) * 100)];
      candidate.cause = &causes[i];
      candidate.rank = std::max(candidate.rank, i);
    }
  }
  for (auto& result : cases)
    for (const auto& cause : result.evidence.causes)
      for (auto& [value, candidate] : by_id[cause.id])
        if (same_cause(cause, *candidate.cause)) candidate.explains.emplace_back(&result, &cause);
  std::vector<Candidate> candidates;
  for (auto& [id, values] : by_id)
    for (auto& [value, candidate] : values) candidates.push_back(std::move(candidate));
  std::ranges::stable_sort(candidates, {}, &Candidate::rank);
  return candidates;
}

bool is_borne_out(const Candidate& candidate, std::size_t unexplained) {
  std::set<int> symptoms;
  for (const auto& [result, cause] : candidate.explains) {
    const auto& own = result->evidence.symptoms;
    // No symptoms marks a plain fact, such as a wrong answer to a query.
    if (own.empty() || own.size() >= convincing_symptoms) return true;
    symptoms.insert(own.begin(), own.end());
  }
  const auto count = candidate.explains.size();
  return !candidate.cause->fitted && count * (symptoms.size() >= convincing_symptoms ? 5 : 2) >= unexplained;
}

}  // namespace

bool same_cause(const Cause& a, const Cause& b) {
  return a.id == b.id &&
         std::abs(a.fitted.value_or(0) - b.fitted.value_or(0)) <= 0.025 * std::abs(a.fitted.value_or(0));
}

void choose_diagnoses(std::vector<CaseResult>& cases) {
  std::size_t unexplained = 0;
  for (auto& result : cases) {
    result.diagnosis.reset();
    unexplained += !result.evidence.symptoms.empty();
  }
  auto candidates = find_candidates(cases);
  while (true) {
    const Candidate* best = nullptr;
    // A fitted cause bends to the data, so it has to explain clearly more than a named one.
    const auto score = [](const Candidate& c) { return c.explains.size() * (c.cause->fitted ? 8 : 10); };
    for (auto& candidate : candidates) {
      std::erase_if(candidate.explains, [](const auto& entry) { return entry.first->diagnosis.has_value(); });
      if (!candidate.explains.empty() && (!best || score(candidate) > score(*best)) &&
          is_borne_out(candidate, unexplained))
        best = &candidate;
    }
    if (!best) return;
    for (const auto& [result, cause] : best->explains) {
      unexplained -= !result->diagnosis && !result->evidence.symptoms.empty();
      result->diagnosis = *cause;
    }
  }
}

}  // namespace fogcheck
