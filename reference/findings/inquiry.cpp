#include "reference/findings/inquiry.hpp"

#include "cases/generate/combinations.hpp"
#include "reference/findings/candidates.hpp"
#include "reference/findings/neighbours.hpp"
#include "reference/findings/simplify.hpp"

namespace fogcheck {

Trials draw_all(const DrawTrial& draw, const std::vector<Case>& cases, int jobs) {
  Trials drawn(cases.size());
  in_parallel(cases.size(), jobs, [&](std::size_t i, std::size_t lane) { drawn[i] = draw(cases[i], lane); });
  return drawn;
}

Inquiry::Inquiry(const Docket& docket, const DrawTrial& draw, Bug& bug, const std::vector<const Lead*>& leads,
                 const Lead& seed, Objections& objections)
    : docket_(docket),
      draw_(draw),
      bug_(bug),
      leads_(leads),
      seed_(seed),
      objections_(objections),
      failures_(facts_of(leads)),
      plainest_(seed.facts) {}

Trial::Bearing Inquiry::bearing_of(const Trial& trial, const Chosen& chosen) const {
  const auto bearing = trial.bearing_on(bug_.cause, chosen, docket_.laws_in(trial));
  return bearing == Trial::Bearing::HalfSupports ? Trial::Bearing::Supports : bearing;
}

bool Inquiry::weigh(const std::shared_ptr<Trial>& drawn) {
  if (!drawn) return false;
  const auto& trial = *drawn;
  const auto& cause = bug_.cause;
  auto chosen = events_for(trial, cause, bug_.when);
  const bool meets_conditions = !chosen.empty();
  if (!meets_conditions) chosen = events_for(trial, cause, {});
  if (!cause.predict && cause.kind == Event::Kind::Step)
    for (const auto& own : trial.diagnosis.causes)
      if (own.id == cause.id) chosen = own.at;
  const auto bearing = bearing_of(trial, chosen);
  const auto facts = shared_facts(trial.events(), cause.kind, chosen);
  if (bearing == Trial::Bearing::Refutes && chosen.size() == 1) objections_.refuters.push_back(facts);
  if (bearing == Trial::Bearing::Silent && meets_conditions && cause.fault && trial.is_picture_wrong())
    dissent.push_back(drawn);
  if (bearing == Trial::Bearing::Supports) failures_.push_back(facts);
  return bearing == Trial::Bearing::Supports;
}

void Inquiry::find_smallest() {
  // Each try that is fatal costs a process.
  constexpr int most_tries = 1500, most_fatal_tries = 12;
  const auto& cause = bug_.cause;
  const auto& start = *docket_.trials[seed_.trial];
  const auto is_as_telling = [&](const Diagnosis& own) {
    return (own.symptoms.size() >= std::min<std::size_t>(start.diagnosis.symptoms.size(), 2) &&
            own.is_bare() == start.diagnosis.is_bare()) ||
           *seed_.cause.explains.begin() != picture_part;
  };
  const auto shows_bug = [&](const Case& one) {
    const auto drawn = draw_(one, 0);
    if (!weigh(drawn) || !is_as_telling(drawn->diagnosis)) return false;
    bug_.smallest = drawn;
    // Several events that share too few facts would leave the conditions nothing to be made of.
    if (bug_.when.holds(failures_.back()) || cause.kind == Event::Kind::Draw ||
        events_for(*drawn, cause, {}).size() == 1)
      plainest_ = failures_.back();
    return true;
  };
  const auto seems_affected = [&](const Case& one) {
    return !events_for(Trial(one, start.driver, {}), cause, bug_.when).empty();
  };
  simplify(start.the_case, {shows_bug, seems_affected, cause.is_fatal ? most_fatal_tries : most_tries});
}

/// No fact tells these from the smallest case, so they bear on the cause alone.
void Inquiry::try_other_numbers(const Case& smallest) {
  const auto& cause = bug_.cause;
  bool is_drawn = false;
  int supports = 0, contradictions = 0;
  auto cases = with_other_numbers(smallest);
  // Some cases cannot be given others.
  const auto own = meeting(bug_.when, leads_);
  for (std::size_t i = 0; cases.empty() && i < std::min(own.size(), enough_failures); ++i)
    cases = with_other_numbers(docket_.trials[own[i]->trial]->the_case);
  // A wrong distance is also a wrong density, and with start at 0 a wrong end. Only both kinds of curve bear it out.
  const auto linear = fact("LINEAR");
  for (const auto& kind : {When{linear | has_start()}, When{.without = linear}})
    if (const auto such = meeting(kind, own);
        cause.fitted && cause.breadth == Cause::Breadth::Curve && !kind.holds(plainest_) && !such.empty())
      std::ranges::move(with_other_numbers(docket_.trials[such.front()->trial]->the_case), std::back_inserter(cases));
  auto trials = draw_all(draw_, cases, docket_.jobs);
  std::ranges::copy_if(std::exchange(objections_.contradictions, {}), std::back_inserter(trials),
                       [&](const auto& trial) { return !events_for(*trial, cause, bug_.when).empty(); });
  for (const auto& drawn : trials) {
    if (!drawn) continue;
    is_drawn = true;
    auto chosen = events_for(*drawn, cause, bug_.when);
    // The smallest case shows the bug even if no conditions were found that it meets.
    if (chosen.empty()) chosen = events_for(*drawn, cause, {});
    auto bearing = cause.fault ? bearing_of(*drawn, chosen) : Trial::Bearing::Silent;
    // A fitted number may be a little off for a scene that is more sensitive to it.
    if (cause.fault && fits_all(cause, {&drawn->diagnosis})) bearing = Trial::Bearing::Supports;
    const bool is_unexplained = bearing == Trial::Bearing::Silent && drawn->is_picture_wrong() && !chosen.empty();
    if (is_unexplained) dissent.push_back(drawn);
    if (is_unexplained && cause.fitted) objections_.contradictions.push_back(drawn);
    supports += bearing == Trial::Bearing::Supports;
    contradictions += is_unexplained || bearing == Trial::Bearing::Refutes;
  }
  is_confirmed = supports > 0 && contradictions == 0;
  if (!cause.fault || cause.breadth == Cause::Breadth::Symptom) return;
  const bool is_rare = leads_.size() < enough_failures;
  const bool hangs_on_numbers = cause.breadth == Cause::Breadth::Curve || cause.fault->recolor;
  is_chance = cause.fitted ? contradictions > 0 || (is_rare && is_drawn && supports == 0)
                           : contradictions > supports && (is_rare || (supports == 0 && hangs_on_numbers));
  // It must be all that is wrong with the simpler scenes too.
  is_chance |= cause.fault->is_loose &&
               std::ranges::any_of(dissent, [&](const auto& trial) { return docket_.is_unexplained(*trial); });
  // Enough conditions can be found to fit any few cases.
  is_chance |= bug_.when.size() > std::max<std::size_t>(3, own.size() + 1);
}

void Inquiry::take_conditions() {
  const auto better = docket_.conditions_for(bug_.cause, plainest_, failures_, objections_);
  if (better && !meeting(better->when, leads_).empty()) bug_.when = better->when;
  bug_.is_exact = (bug_.when.without & objections_.disproved).none();
  bug_.when.without &= ~objections_.disproved;
}

/// A case that passes differs from one that fails in many ways, and any of them may have been picked to shut it out.
bool Inquiry::disprove_an_absence() {
  if (bug_.cause.kind != Event::Kind::Draw) return false;
  auto start = bug_.smallest ? conditions_of(bug_.smallest->the_case) : ConditionSet();
  for (const auto* lead : meeting(bug_.when, leads_))
    if (start.empty()) start = conditions_of(docket_.trials[lead->trial]->the_case);
  for (const auto bit : bits_of(start.empty() ? Facts() : bug_.when.without)) {
    const auto changed = with_fact(start, bit);
    const auto drawn = changed.empty() ? nullptr : draw_(combination_case(changed), 0);
    if (!drawn || choose(drawn->events(), Event::Kind::Draw, {Facts(bug_.when.with).set(bit)}).empty()) continue;
    if (weigh(drawn)) {
      objections_.disproved.set(bit);
      return true;
    }
    // It is not spared there either. The cause only fails to predict such pictures, the right ones too.
    if (drawn->is_picture_wrong() && docket_.laws_in(*drawn).empty()) unpredicted_.set(bit);
  }
  return false;
}

void Inquiry::test_absences() {
  constexpr int most_disproofs = 6;
  const When wide{bug_.when.with, bug_.when.without & side_paths()};
  int disproofs = 0;
  for (; disproofs < most_disproofs && disprove_an_absence(); ++disproofs) take_conditions();
  bug_.when.without &= ~unpredicted_;
  if (disproofs == 0 || !bug_.cause.fault || (bug_.is_exact && includes(side_paths(), bug_.when.without))) return;
  // Only arbitrary absences shut those passes out. A second bug may undo this one there, and is yet to be found.
  bug_.when = {wide.with, wide.without & ~objections_.disproved};
  std::ranges::copy_if(objections_.refuters, std::back_inserter(objections_.set_aside),
                       [&](const Facts& facts) { return bug_.when.holds(facts); });
}

void Inquiry::hold() {
  find_smallest();
  if (!bug_.is_exact) return;
  const auto& smallest = (bug_.smallest ? bug_.smallest : docket_.trials[seed_.trial])->the_case;
  if (meeting(bug_.when, leads_).size() < enough_failures && !bug_.cause.is_fatal)
    for (const auto& drawn : draw_all(draw_, in_other_forms(smallest), docket_.jobs))
      if (weigh(drawn) && failures_.back().any())
        objections_.disproved |= bug_.when.with & plainest_ & ~failures_.back();

  if (const auto other = bug_.cause.fault ? in_other_company(smallest) : std::nullopt) weigh(draw_(*other, 0));
  take_conditions();
  if (bug_.cause.fault || bug_.cause.describes_a_draw()) try_other_numbers(smallest);
  if (is_chance) return;
  test_absences();
}

}  // namespace fogcheck
