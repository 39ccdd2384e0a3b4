#include "reference/findings/rivals.hpp"

namespace fogcheck {
namespace {

/// At most a few, from all over.
Trials sample_of(const Trials& all) {
  constexpr std::size_t most = 8;
  Trials some(std::min(all.size(), most));
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[i * all.size() / some.size()];
  return some;
}

/// The laws that fit one picture, beside the bugs that are known.
std::vector<Cause> laws_fitting(const Docket& docket, const Trial& trial) {
  auto causes = trial.diagnosis.causes;
  if (const auto given = docket.laws_in(trial); !given.empty())
    trial.investigate({}, [&](Detective& detective) {
      causes = diagnose(detective.reference, detective.observation, detective.judgement, given).causes;
    });
  std::erase_if(causes, [](const Cause& cause) { return !cause.fault || cause.breadth == Cause::Breadth::Symptom; });
  return causes;
}

}  // namespace

std::optional<Rival> better_law(const Docket& docket, const Bug& bug, const std::vector<const Lead*>& own,
                                Trials dissent) {
  if (!bug.cause.fault && !bug.cause.describes_a_draw()) return std::nullopt;
  // +1 if the law predicts the picture, 0 if it could not touch it, and -1 otherwise.
  const auto merit = [&](const Cause& law, const Trial& trial) {
    if (!touches(law, bug.when, trial)) return 0;
    // A fitted number may be a little off for a scene that is more sensitive to it.
    if (law.fitted && fits_all(law, {&trial.diagnosis})) return 1;
    return trial.bearing_on(law, events_for(trial, law, bug.when), docket.laws_in(trial)) >=
                   Trial::Bearing::HalfSupports
               ? 1
               : -1;
  };
  Trials fitting, others;
  for (const auto* lead : own) fitting.push_back(docket.trials[lead->trial]);
  for (const auto trial : bug.cause.fault ? docket.touched_by(*bug.cause.fault, bug.when) : std::vector<std::size_t>())
    if (std::ranges::count(own, trial, &Lead::trial) == 0) others.push_back(docket.trials[trial]);
  dissent = sample_of(dissent);
  std::ranges::copy(sample_of(others), std::back_inserter(dissent));
  std::erase_if(dissent, [&](const auto& trial) { return bug.cause.fault && merit(bug.cause, *trial) >= 0; });
  std::optional<Rival> best;
  // A second bug may be behind a few of a law's. A description gives way only to a law that predicts them all.
  const int count = static_cast<int>(dissent.size());
  int best_merit = bug.cause.fault ? -count / 2 : count - 1;
  std::vector<Cause> tried;
  for (const auto& source : dissent) {
    for (const auto& law : laws_fitting(docket, *source)) {
      const auto is_it = [&](const Cause& other) {
        return other.sentence == law.sentence && other.variant == law.variant;
      };
      if (std::ranges::any_of(tried, is_it)) continue;
      tried.push_back(law);
      auto touched = fitting;
      // What seems to be one wrong distance may be a wrong end, and a wrong density in the other cases.
      if (law.kin == "thickness" && bug.cause.fitted)
        std::erase_if(touched, [&](const auto& trial) { return !touches(law, bug.when, *trial); });
      if (touched.empty() ||
          !std::ranges::all_of(sample_of(touched), [&](const auto& trial) { return merit(law, *trial) > 0; }))
        continue;
      int total = 0;
      bool is_shown = false;
      for (const auto& trial : dissent) {
        const int its_merit = merit(law, *trial);
        total += its_merit;
        is_shown |= its_merit > 0 && !trial->diagnosis.is_bare() &&
                    (trial->diagnosis.symptoms.size() > 1 || (bug.cause.fault && !law.fitted));
      }
      if (total > best_merit && (total > 0 || touched.size() == fitting.size()))
        std::tie(best, best_merit) = std::pair(Rival{law, is_shown}, total);
    }
  }
  return best;
}

}  // namespace fogcheck
