// One flat colour fits many mistakes by chance, so a cause is claimed only when the run as a whole bears it out.
#include <fmt/format.h>

#include <map>
#include <set>

#include "reference/diagnose/cause.hpp"
#include "reference/judge/compare.hpp"

namespace fogcheck {
namespace {

using enum Cause::Breadth;

/// A fitted cause bends to the data, so a case counts for less under it than under a named one.
constexpr double weight_of_a_fit = 0.8;
/// And it must explain this much more than another kind of cause that came before it.
constexpr double lead_of_a_fit = 1.1;
/// A curve that explains less than these shares of the wrong images, those left and all, is a piece of another curve.
constexpr double curve_share_of_rest = 1.0 / 3, curve_share_of_all = 1.0 / 50;
/// With too few colours behind it, a named cause needs this share of the wrong images, and no rival.
constexpr double share_without_symptoms = 0.5;
/// Fitted values this close together are one proposal.
constexpr double fitted_step = 0.01;

struct Explained {
  std::size_t index;
  const Diagnosis* failure;
  const Cause* cause;
};

struct Candidate {
  const Cause* cause = nullptr;
  std::size_t rank = 0;  ///< Its place among a case's causes, where simpler ones come first.
  std::vector<Explained> explains;

  [[nodiscard]] double count() const { return static_cast<double>(explains.size()); }
  [[nodiscard]] double score() const { return count() * (cause->fitted ? weight_of_a_fit : 1); }
};

std::vector<Candidate> find_candidates(std::span<const Diagnosis* const> failures) {
  std::map<std::string, std::map<double, Candidate>> by_id;
  for (const auto* failure : failures) {
    const auto& causes = failure->causes;
    for (std::size_t i = 0; i < causes.size(); ++i) {
      // A parameter can be fitted to any one colour, so only a gradient may propose its value.
      const double value = causes[i].fitted.value_or(0);
      if (causes[i].fitted && (failure->symptoms.size() < convincing_symptoms || std::isnan(value))) continue;
      auto& candidate = by_id[causes[i].id][std::round(value / fitted_step)];
      candidate.cause = &causes[i];
      candidate.rank = std::max(candidate.rank, i);
    }
  }
  for (std::size_t index = 0; index < failures.size(); ++index)
    for (const auto& cause : failures[index]->causes)
      for (auto& [value, candidate] : by_id[cause.id])
        if (same_cause(cause, *candidate.cause)) candidate.explains.push_back({index, failures[index], &cause});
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
  bool shown = breadth == Absence;
  for (const auto& explained : candidate.explains) {
    const auto& own = explained.failure->symptoms;
    // A bare image can bear out a cause that others show, but tells nothing of a curve.
    if (explained.failure->is_bare()) {
      if (breadth != Curve && !own.empty()) symptoms.insert(own.front());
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
  if (candidate.cause->breadth == Absence) return false;
  return std::ranges::any_of(candidate.explains.front().failure->causes, [&](const Cause& other) {
    return !other.fitted && other.id != candidate.cause->id &&
           std::ranges::all_of(candidate.explains, [&](const Explained& e) { return e.failure->has(other); });
  });
}

/// Takes causes one by one, each time the one that explains the most of what is left.
class Cover {
 public:
  explicit Cover(std::span<const Diagnosis* const> failures)
      : chosen(failures.size()),
        candidates_(find_candidates(failures)),
        wrong_images_(static_cast<double>(
            std::ranges::count_if(failures, [](const Diagnosis* d) { return !d->symptoms.empty(); }))),
        left_(wrong_images_) {}

  std::vector<const Cause*> chosen;

  void take_while(bool (*eligible)(const Candidate&)) {
    while (const auto* best = next(eligible)) {
      ++causes_;
      for (const auto& [index, failure, cause] : best->explains) {
        if (chosen[index]) continue;
        chosen[index] = cause;
        if (!failure->symptoms.empty()) --left_;
      }
    }
  }

  /// How many things a reader is left with.
  [[nodiscard]] double cost() const { return causes_ + left_; }

 private:
  [[nodiscard]] bool is_borne_out(const Candidate& candidate) const {
    const auto count = candidate.count();
    if (candidate.cause->breadth == Symptom) return true;
    if (candidate.cause->breadth == Curve &&
        (count < curve_share_of_rest * left_ || count < curve_share_of_all * wrong_images_))
      return false;
    return is_convincing(candidate) ||
           (!candidate.cause->fitted && count >= share_without_symptoms * wrong_images_ && !has_rival(candidate));
  }

  const Candidate* next(bool (*eligible)(const Candidate&)) {
    const auto beats = [](const Candidate& a, const Candidate& b) {
      return a.score() > b.score() * (a.cause->fitted && a.cause->id != b.cause->id ? lead_of_a_fit : 1);
    };
    const Candidate* best = nullptr;
    for (auto& candidate : candidates_) {
      std::erase_if(candidate.explains, [&](const Explained& e) { return chosen[e.index] != nullptr; });
      if (!candidate.explains.empty() && (!best || beats(candidate, *best)) && eligible(candidate) &&
          is_borne_out(candidate))
        best = &candidate;
    }
    return best;
  }

  std::vector<Candidate> candidates_;
  double wrong_images_;
  double left_;
  double causes_ = 0;
};

}  // namespace

bool Diagnosis::has(const Cause& cause) const { return std::ranges::count(causes, cause.id, &Cause::id) > 0; }

bool Diagnosis::is_bare() const { return std::ranges::count(causes, Symptom, &Cause::breadth) > 0; }

bool same_cause(const Cause& a, const Cause& b) {
  // The values are ratios, so 1.02 and 1.04 are far apart: two may differ by a share of their distance from 1.
  constexpr double most_relative = 0.025, noise = 0.004, share_of_error = 0.15;
  const double value = a.fitted.value_or(0);
  return a.id == b.id && std::abs(value - b.fitted.value_or(0)) <=
                             std::min(most_relative * std::abs(value), noise + share_of_error * std::abs(value - 1));
}

std::vector<const Cause*> claim_causes(std::span<const Diagnosis* const> failures) {
  const auto any = [](const Candidate&) { return true; };
  // Two mistakes that both remove fog must not merge into "fog was not applied", nor must that split into its parts.
  Cover broad(failures), narrow = broad;
  broad.take_while(any);
  narrow.take_while([](const Candidate& c) { return c.cause->breadth != Symptom && is_convincing(c); });
  narrow.take_while(any);
  return (narrow.cost() <= broad.cost() ? narrow : broad).chosen;
}

std::string possible_causes(const std::vector<Cause>& causes) {
  constexpr int most = 4;
  std::string text;
  int count = 0;
  for (const auto& cause : causes)
    if (!cause.fitted && count++ < most)
      text += fmt::format("{} \"{}\"", text.empty() ? ". This would fit, perhaps by chance:" : ", or", cause.sentence);
  return text;
}

}  // namespace fogcheck
