#include "reference/findings/hidden.hpp"

#include "cases/generate/combinations.hpp"
#include "reference/findings/join.hpp"
#include "reference/findings/neighbours.hpp"

namespace fogcheck {
namespace {

bool blinds(const Bug& bug) {
  return bug.is_exact && !bug.cause.is_slow && (bug.cause.is_fatal || bug.cause.breadth == Cause::Breadth::Symptom);
}

/// The pairs of conditions under which fog has been seen.
class SeenPairs {
 public:
  /// Returns whether any is new.
  bool add(const ConditionSet& conditions) {
    bool is_new = false;
    for (const auto a : conditions)
      for (const auto b : conditions) is_new |= std::exchange(seen_[a * size_ + b], 1) == 0;
    return is_new;
  }

 private:
  std::size_t size_ = all_conditions().size();
  std::vector<std::uint8_t> seen_ = std::vector<std::uint8_t>(size_ * size_);
};

bool is_news(const Docket& docket, const Trial& trial) {
  const auto accounts_for_it = [&](const Bug& bug) {
    return !bug.members.empty() && !bug.cause.predict && bug.when.with.any() &&
           !events_for(trial, bug.cause, bug.when).empty();
  };
  return std::ranges::none_of(docket.bugs, accounts_for_it) && docket.is_unexplained(trial);
}

struct StandIn {
  std::shared_ptr<Trial> trial;
  std::size_t replaced = 0;  ///< The run's trial that it was made from.
};

/// Those that fail, and for none of the docket's bugs.
std::vector<StandIn> failing_stand_ins(const Docket& docket, const DrawTrial& draw) {
  constexpr std::size_t most = 500;
  std::map<std::size_t, Facts> blinded;
  for (const auto& bug : docket.bugs)
    for (const auto& member : bug.members)
      if (blinds(bug)) blinded[member.trial] |= bug.when.with;
  SeenPairs seen;
  for (std::size_t i = 0; i < docket.trials.size() && !blinded.empty(); ++i)
    if (!blinded.contains(i)) seen.add(conditions_of(docket.trials[i]->the_case));
  std::vector<Case> cases;
  std::vector<std::size_t> replaced;
  for (const auto& [trial, triggers] : blinded) {
    const auto own = conditions_of(docket.trials[trial]->the_case);
    for (const auto bit : bits_of(own.empty() ? Facts() : triggers)) {
      const auto changed = without_fact(own, bit);
      if (cases.size() == most || !seen.add(changed)) continue;
      cases.push_back(combination_case(changed));
      replaced.push_back(trial);
    }
  }
  const auto drawn = draw_all(draw, cases, docket.jobs);
  std::vector<StandIn> failing;
  for (std::size_t i = 0; i < drawn.size(); ++i)
    if (drawn[i] && is_news(docket, *drawn[i])) failing.push_back({drawn[i], replaced[i]});
  return failing;
}

}  // namespace

std::vector<Bug> hidden_bugs(const Docket& docket, const DrawTrial& draw, const FindBugs& find) {
  const auto stand_ins = failing_stand_ins(docket, draw);
  if (stand_ins.empty()) return {};
  Trials trials;
  std::ranges::transform(stand_ins, std::back_inserter(trials), &StandIn::trial);
  std::ranges::copy_if(docket.trials, std::back_inserter(trials),
                       [](const auto& trial) { return trial->diagnosis.causes.empty() && !trial->is_picture_wrong(); });
  auto bugs = find(trials);
  std::erase_if(bugs, [&](const Bug& bug) {
    const auto is_it = [&](const Bug& known) {
      return same_cause(known.cause, bug.cause) || (!known.cause.kin.empty() && known.cause.kin == bug.cause.kin);
    };
    return !bug.cause.fault || !bug.is_exact || std::ranges::any_of(docket.bugs, is_it);
  });
  for (auto& bug : bugs) {
    bug.is_hidden = true;
    if (!bug.smallest) bug.smallest = trials[bug.members.front().trial];
    Bug replaced{.members = std::exchange(bug.members, {})};
    for (auto& member : replaced.members) member.trial = stand_ins[member.trial].replaced;
    take_members(bug, replaced);
  }
  return bugs;
}

}  // namespace fogcheck
