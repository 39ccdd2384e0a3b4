// One flat colour fits many mistakes by chance, so a cause is claimed only when the run as a whole bears it out.
#include <map>
#include <set>

#include "reports/results/results.hpp"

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

/// Whether it is backed by a plain fact, such as a wrong answer to a query, or by too many colours for chance.
bool is_convincing(const Candidate& candidate) {
  const auto breadth = candidate.cause->breadth;
  std::set<int> symptoms;
  bool shown = breadth == Cause::Breadth::Absence;
  for (const auto& [result, cause] : candidate.explains) {
    const auto& own = result->evidence.symptoms;
    // A bare image can bear out a cause that others show, but tells nothing of a curve.
    if (result->evidence.is_bare()) {
      if (breadth != Cause::Breadth::Curve && !own.empty()) symptoms.insert(own.front());
      continue;
    }
    if (own.empty() || own.size() >= convincing_symptoms) return true;
    shown = true;
    symptoms.insert(own.begin(), own.end());
  }
  return shown && !candidate.cause->fitted && symptoms.size() >= convincing_symptoms;
}

/// Whether the cases that it explains could have another named cause just as well.
bool has_rival(const Candidate& candidate) {
  if (candidate.cause->breadth == Cause::Breadth::Absence) return false;
  return std::ranges::any_of(candidate.explains.front().first->evidence.causes, [&](const Cause& other) {
    return !other.fitted && other.id != candidate.cause->id &&
           std::ranges::all_of(candidate.explains, [&](const auto& entry) { return entry.first->evidence.has(other); });
  });
}

/// Takes causes one by one, each time the one that explains the most of what is left.
class Cover {
 public:
  Cover(std::vector<Candidate> candidates, std::size_t failures)
      : candidates_(std::move(candidates)), failures_(failures), left_(failures) {}

  std::map<CaseResult*, const Cause*> chosen;

  void take_while(bool (*eligible)(const Candidate&)) {
    while (const auto* best = next(eligible)) {
      ++causes_;
      for (const auto& [result, cause] : best->explains)
        left_ -= chosen.emplace(result, cause).second && !result->evidence.symptoms.empty();
    }
  }

  /// How many things a reader is left with.
  [[nodiscard]] std::size_t cost() const { return causes_ + left_; }

 private:
  [[nodiscard]] bool is_borne_out(const Candidate& candidate) const {
    const auto count = candidate.explains.size();
    if (candidate.cause->breadth == Cause::Breadth::Symptom) return true;
    // A curve that fits a few images among many that are wrong in some other way is a piece of another curve.
    if (candidate.cause->breadth == Cause::Breadth::Curve && (3 * count < left_ || 50 * count < failures_))
      return false;
    return is_convincing(candidate) || (!candidate.cause->fitted && 2 * count >= failures_ && !has_rival(candidate));
  }

  const Candidate* next(bool (*eligible)(const Candidate&)) {
    // A fitted cause bends to the data, so it has to explain clearly more than a named one, or than a simpler fit.
    const auto beats = [](const Candidate& a, const Candidate& b) {
      const auto score = [](const Candidate& c) { return c.explains.size() * (c.cause->fitted ? 8 : 10); };
      return 10 * score(a) > (a.cause->fitted && a.cause->id != b.cause->id ? 11 : 10) * score(b);
    };
    const Candidate* best = nullptr;
    for (auto& candidate : candidates_) {
      std::erase_if(candidate.explains, [&](const auto& entry) { return chosen.contains(entry.first); });
      if (!candidate.explains.empty() && (!best || beats(candidate, *best)) && eligible(candidate) &&
          is_borne_out(candidate))
        best = &candidate;
    }
    return best;
  }

  std::vector<Candidate> candidates_;
  std::size_t failures_;
  std::size_t left_;
  std::size_t causes_ = 0;
};

}  // namespace

bool same_cause(const Cause& a, const Cause& b) {
  // The values are ratios, so 1.02 and 1.04 are far apart.
  const double value = a.fitted.value_or(0);
  return a.id == b.id && std::abs(value - b.fitted.value_or(0)) <=
                             std::min(0.025 * std::abs(value), 0.004 + 0.15 * std::abs(value - 1));
}

void choose_diagnoses(std::vector<CaseResult>& cases) {
  const auto failures = static_cast<std::size_t>(
      std::ranges::count_if(cases, [](const CaseResult& r) { return !r.evidence.symptoms.empty(); }));
  const auto any = [](const Candidate&) { return true; };
  // Two mistakes that both remove fog must not merge into "fog was not applied", nor must that split into its parts.
  Cover broad(find_candidates(cases), failures), narrow = broad;
  broad.take_while(any);
  narrow.take_while([](const Candidate& c) { return c.cause->breadth != Cause::Breadth::Symptom && is_convincing(c); });
  narrow.take_while(any);
  for (auto& result : cases) result.diagnosis.reset();
  for (const auto& [result, cause] : (narrow.cost() <= broad.cost() ? narrow : broad).chosen)
    result->diagnosis = *cause;
}

}  // namespace fogcheck
