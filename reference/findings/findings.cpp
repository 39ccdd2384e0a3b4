// Takes bugs one by one, each time the cause and conditions that explain most of what is left and that nothing refutes.
#include "reference/findings/findings.hpp"

#include "reference/findings/candidates.hpp"
#include "reference/findings/join.hpp"
#include "reference/findings/simplify.hpp"

namespace fogcheck {
namespace {

using Leads = std::vector<const Lead*>;

/// A fitted cause bends to the data, so it must explain about a quarter more than a named one for each number that is
/// fitted.
constexpr double cost_of_a_fit = 0.22;
/// With fewer failures than this, the run may not have tried a bug's conditions in enough company.
constexpr std::size_t enough_failures = 24;
/// Conditions that are picked to fit a mere description are believed only if they are few.
constexpr std::size_t most_described_conditions = 3;

/// To shrink one case. Each try that is fatal costs a process.
constexpr int most_tries = 1500, most_fatal_tries = 12;

/// The sentence that most of the members have; or failing that, the general one.
std::string what_of(const Bug& bug) {
  const auto& cause = bug.cause;
  const auto is_own = [&](const Bug::Member& member) {
    return member.cause.sentence == cause.sentence || member.cause.sentence == cause.general;
  };
  if (cause.general.empty() || std::ranges::all_of(bug.members, is_own)) return cause.sentence;
  return cause.id == "wrong-answer" ? cause.general + ", as in: " + cause.sentence : cause.general;
}

class Finder {
 public:
  Finder(const std::vector<std::shared_ptr<Trial>>& trials, const DrawTrial& draw, int jobs)
      : docket_(trials, jobs), draw_(draw) {}

  std::vector<Bug> run() {
    gather_new();
    for (std::size_t i = 0; i < candidates_.size(); ++i)
      if (candidates_[i].cause.breadth == Cause::Breadth::Plain) lump(candidates_[i]);
    while (take_best(is_convincing) || take_best(has_no_rival)) continue;
    docket_.dissolve_redundant();
    docket_.absorb_strays();
    // Each picture has "wrong-pixels" among its causes, and that one takes the most fitting words of the others.
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      const auto& cause = candidates_[i].cause;
      if (cause.kind == Event::Kind::Draw ? cause.id == "wrong-pixels" : !cause.predict) describe(candidates_[i]);
    }
    for (const auto& [index, failures] : doubted_) answer_doubts(docket_.bugs[index], failures);
    for (auto& bug : docket_.bugs) bug.what = what_of(bug);

    return std::move(docket_.bugs);
  }

 private:
  struct Proposal {
    Candidate* candidate = nullptr;
    Leads leads;  ///< All that are wanted, whether they meet the conditions or not.
    const Lead* seed = nullptr;
    Separation separation;
  };

  void gather_new() { gather(docket_, std::exchange(gathered_, docket_.leads.size()), candidates_); }

  std::optional<Proposal> propose(Candidate& candidate, const Leads& leads, const Lead* seed) {
    const auto found = docket_.conditions_for(candidate.cause, seed->facts, facts_of(leads), candidate.objections);
    return found ? std::optional(Proposal{&candidate, leads, seed, *found}) : std::nullopt;
  }

  /// The most telling failure may be the odd one out, so a second is tried if its conditions leave most others.
  std::optional<Proposal> propose(Candidate& candidate, const Leads& leads) {
    auto best = propose(candidate, leads, leads.front());
    auto left = leads;
    std::erase_if(left, [&](const Lead* lead) {
      return best ? best->separation.when.holds(lead->facts) : lead == leads.front();
    });
    if (2 * left.size() < leads.size() || left.empty()) return best;
    const auto other = propose(candidate, leads, left[left.size() / 2]);
    return other && (!best || other->separation.score > best->separation.score) ? other : best;
  }

  bool take_best(bool (*is_eligible)(const Docket&, const Leads&)) {
    struct Entry {
      Candidate* candidate;
      Leads leads;
      double bonus;
      [[nodiscard]] double bound() const { return std::log(static_cast<double>(leads.size())) + bonus; }
    };
    constexpr double fact_first = 100, cost_of_rank = 1e-4;
    std::vector<Entry> entries;
    for (auto& candidate : candidates_) {
      auto leads = candidate.cause.only_describes() ? Leads() : candidate.wanted(docket_);
      if (leads.empty() || given_up_[{&candidate, is_eligible == has_no_rival}] == leads.size() ||
          !is_eligible(docket_, leads))
        continue;
      // What the driver answered is a fact, and so goes before what is inferred from pictures.
      const double bonus = (*leads.front()->cause.explains.begin() != picture_part ? fact_first : 0) -
                           cost_of_a_fit * (candidate.cause.id == "color-fixed" ? 3
                                            : candidate.cause.fitted            ? 1
                                                                                : 0) -
                           cost_of_rank * static_cast<double>(leads.front()->rank);
      entries.push_back({&candidate, std::move(leads), bonus});
    }
    std::ranges::stable_sort(entries, std::greater(), &Entry::bound);
    std::optional<Proposal> best;
    double best_score = -infinity;
    for (const auto& entry : entries) {
      if (entry.bound() <= best_score) break;
      const auto proposal = propose(*entry.candidate, entry.leads);
      const double score = proposal ? proposal->separation.score + entry.bonus + purity(*proposal) : 0;
      if (proposal && score <= best_score) continue;
      if (!proposal || !is_borne_out(*proposal, is_eligible)) {
        given_up_[{entry.candidate, is_eligible == has_no_rival}] = entry.leads.size();
        continue;
      }
      best = proposal;
      best_score = score;
    }
    if (best) accept(*best);
    return best.has_value();
  }

  /// Of two laws that fit the same pictures, the one that leaves fewer of those it touches unexplained is likelier.
  [[nodiscard]] double purity(const Proposal& proposal) const {
    constexpr double weight = 0.3;
    const auto& fault = proposal.candidate->cause.fault;
    if (!fault) return 0;
    const auto fitting = meeting(proposal.separation.when, proposal.leads).size();
    const auto touched = std::max(fitting, docket_.touched_by(*fault, proposal.separation.when).size());
    return weight * std::log(static_cast<double>(fitting) / static_cast<double>(touched));
  }

  bool is_borne_out(const Proposal& proposal, bool (*is_eligible)(const Docket&, const Leads&)) const {
    const auto& when = proposal.separation.when;
    const auto own = meeting(when, proposal.leads);
    // Enough conditions can be found to fit any one case.
    const bool is_contrived =
        when.size() > (is_eligible == has_no_rival
                           ? 1
                           : own.size() + (proposal.candidate->cause.breadth == Cause::Breadth::Symptom ? 2 : 1));
    // Among many pictures that one bug spoils in ways that it does not predict, a few fit something else by chance.
    const auto is_stray = [&](const Lead* lead) {
      return lead->given.empty() && docket_.host_of(lead->trial, own.size());
    };
    return !is_contrived && !std::ranges::all_of(own, is_stray) && is_eligible(docket_, own) &&
           accounts_for_enough(docket_, proposal.candidate->cause, when, own.size());
  }

  /// Draws simpler scenes and their neighbours, and takes the conditions anew with what they show.
  void probe(Proposal& proposal, Bug& bug) {
    auto& [cause, all_leads, objections] = *proposal.candidate;
    auto failures = facts_of(proposal.leads);
    auto seed = proposal.seed->facts;
    const auto& start = *docket_.trials[proposal.seed->trial];
    const auto least_symptoms = std::min<std::size_t>(start.diagnosis.symptoms.size(), 2);
    const auto draw = [&](const Case& one) {
      Probe drawn{std::make_shared<Case>(one)};
      drawn.trial = draw_(*drawn.the_case);
      if (!drawn.trial) return Probe{};
      const auto& trial = *drawn.trial;
      const auto given = docket_.laws_in(trial);
      auto chosen = events_for(trial, cause, bug.when);
      if (chosen.empty()) chosen = events_for(trial, cause, {});
      if (!cause.predict && cause.kind == Event::Kind::Step)
        for (const auto& own : trial.diagnosis.causes)
          if (own.id == cause.id) chosen = own.at;
      const auto bearing = trial.bearing_on(cause, chosen, given);
      const auto facts = shared_facts(trial.events(), cause.kind, chosen);
      if (bearing == Trial::Bearing::Refutes && chosen.size() == 1) objections.refuters.push_back(facts);
      if (bearing != Trial::Bearing::Supports) return Probe{};
      failures.push_back(facts);
      const bool is_as_telling = (trial.diagnosis.symptoms.size() >= least_symptoms &&
                                  trial.diagnosis.is_bare() == start.diagnosis.is_bare()) ||
                                 *proposal.seed->cause.explains.begin() != picture_part;
      return is_as_telling ? drawn : Probe{};
    };
    simplify(
        start.the_case,
        {[&](const Case& one) {
           const auto drawn = draw(one);
           if (!drawn.trial) return false;
           bug.smallest = drawn;
           // Several events that share too few facts would leave the conditions nothing to be made of.
           if (bug.when.holds(failures.back()) || cause.kind == Event::Kind::Draw || cause.kind == Event::Kind::Case)
             seed = failures.back();
           return true;
         },
         [&](const Case& one) { return !events_for(Trial(one, start.driver, {}), cause, bug.when).empty(); },
         cause.is_fatal ? most_fatal_tries : most_tries});
    if (!bug.is_exact) return;
    if (meeting(bug.when, proposal.leads).size() < enough_failures && !cause.is_fatal &&
        cause.kind != Event::Kind::Step)
      vary(bug.smallest.trial ? *bug.smallest.the_case : start.the_case, [&](const Case& one) { draw(one); });
    const auto better = docket_.conditions_for(cause, seed, failures, objections);
    if (better && !meeting(better->when, proposal.leads).empty()) bug.when = better->when;
  }

  /// What most of these pictures are best described by.
  [[nodiscard]] std::optional<Cause> description_of(const Leads& leads) const {
    constexpr double most = 0.7;
    std::map<std::size_t, const Lead*> first;
    for (const auto* lead : leads) first[lead->trial] = lead;
    for (const auto& lead : docket_.leads) {
      const auto entry = first.find(lead.trial);
      if (entry == first.end() || lead.cause.kind != Event::Kind::Draw || lead.cause.breadth < Cause::Breadth::Symptom)
        continue;
      if (std::pair(lead.given.size(), ~lead.rank) > std::pair(entry->second->given.size(), ~entry->second->rank))
        entry->second = &lead;
    }
    std::map<std::string, std::vector<const Cause*>> by_id;
    for (const auto* lead : leads) by_id[first[lead->trial]->cause.id].push_back(&first[lead->trial]->cause);
    for (const auto& [id, causes] : by_id) {
      if (static_cast<double>(causes.size()) < most * static_cast<double>(leads.size())) continue;
      auto cause = *causes.front();
      const auto differs = [&](const Cause* other) { return other->sentence != cause.sentence; };
      if (std::ranges::any_of(causes, differs) && !cause.general.empty()) cause.sentence = cause.general;
      cause.general.clear();
      cause.predict = {};
      cause.fault = {};
      cause.fitted = {};
      cause.breadth = Cause::Breadth::Description;
      return cause;
    }
    return std::nullopt;
  }

  void add(Bug bug, const Candidate& candidate, const Leads& wanted) {
    auto own = meeting(bug.when, wanted);
    if (!bug.cause.fitted) bug.cause = own.front()->cause;
    if (bug.cause.id == "wrong-pixels" && bug.cause.kind == Event::Kind::Draw)
      bug.cause = description_of(own).value_or(bug.cause);
    // A picture may only seem to follow from a wrong step.
    if (bug.cause.predict) std::ranges::copy(candidate.leads, std::back_inserter(own));
    // A wrong answer that says nothing of its own goes to the fact that is known of its like.
    Leads alike;
    for (const auto& lead : docket_.leads)
      if (bug.cause.kind == Event::Kind::Step && bug.is_exact && !bug.cause.only_describes() &&
          lead.cause.id == "wrong-answer" && includes(lead.facts, bug.cause.needs) && bug.when.holds(lead.facts) &&
          has_only_descriptions(lead))
        alike.push_back(&lead);
    if (alike.size() <= own.size()) std::ranges::copy(alike, std::back_inserter(own));
    docket_.add(std::move(bug), own);
    gather_new();
    // What spoke against the others may have been this one's doing.
    if (const auto& added = docket_.bugs.back(); added.cause.fault && added.members.size() >= enough_failures) {
      given_up_.clear();
      for (auto& other : candidates_) other.objections = {};
    }
  }

  [[nodiscard]] bool has_only_descriptions(const Lead& lead) const {
    return std::ranges::none_of(docket_.trials[lead.trial]->diagnosis.causes, [&](const Cause& other) {
      return other.kind == Event::Kind::Step && !other.only_describes() && other.explains == lead.cause.explains;
    });
  }

  void accept(Proposal proposal) {
    Bug bug{proposal.candidate->cause, {}, proposal.separation.when};
    if (draw_ && !bug.cause.is_slow) probe(proposal, bug);
    const auto seed = std::ranges::find(proposal.leads, proposal.seed);
    std::rotate(proposal.leads.begin(), seed, seed + 1);
    if (!proposal.candidate->objections.set_aside.empty())
      doubted_[docket_.bugs.size()] = facts_of(meeting(bug.when, proposal.leads));
    add(std::move(bug), *proposal.candidate, proposal.leads);
  }

  /// With all bugs known, what was set aside must be explained by them, or be shut out by more conditions.
  void answer_doubts(Bug& bug, const std::vector<Facts>& failures) {
    const auto cause = bug.cause;
    // It must not count as given while it is itself in question.
    bug.cause.fault = {};
    Objections objections{.is_lenient = false};
    const auto found = docket_.conditions_for(cause, failures.front(), failures, objections);
    bug.cause = cause;
    bug.is_exact = found && std::ranges::all_of(failures, [&](const Facts& facts) { return found->when.holds(facts); });
    if (bug.is_exact) bug.when = found->when;
  }

  /// One bug for all that are left, with the conditions that they happen to share.
  void lump(Candidate& candidate) {
    const auto leads = candidate.wanted(docket_);
    if (leads.empty()) return;
    Bug bug{.cause = candidate.cause, .is_exact = candidate.cause.breadth == Cause::Breadth::Plain};
    auto shared = ~Facts();
    for (const auto* lead : leads) shared &= lead->facts;
    auto refuters = candidate.objections.refuters;
    while (!bug.is_exact && leads.size() > most_described_conditions && bug.when.size() < most_described_conditions) {
      const auto shut_out = [&](std::size_t bit) {
        const auto [words, rank] = fact_info(bit);
        return std::pair(
            rank > Rank::Narrow ? 0 : std::ranges::count_if(refuters, [&](const Facts& f) { return !f[bit]; }), words);
      };
      const auto bits = bits_of(shared);
      const auto best = std::ranges::max_element(bits, {}, shut_out);
      if (best == bits.end() || 4 * shut_out(*best).first <= std::ssize(refuters)) break;
      bug.when.with.set(*best);
      std::erase_if(refuters, [&](const Facts& facts) { return !facts[*best]; });
    }
    Proposal proposal{&candidate, leads, leads.front(), {}};
    if (draw_ && !bug.is_exact && !bug.cause.is_slow) probe(proposal, bug);
    add(std::move(bug), candidate, leads);
  }

  void describe(Candidate& candidate) {
    // Past this share of the run, a fault is more likely one that only some values show than many that are each rare.
    constexpr std::size_t rare = 8;
    std::set<const Lead*> tried;
    for (auto leads = candidate.wanted(docket_); true; leads = candidate.wanted(docket_)) {
      const auto seed = std::ranges::find_if(leads, [&](const Lead* lead) { return tried.insert(lead).second; });
      if (seed == leads.end() || tried.size() > enough_failures + docket_.bugs.size()) break;
      const auto proposal = propose(candidate, leads, *seed);
      if (!proposal) continue;
      const auto& when = proposal->separation.when;
      const auto count = meeting(when, leads).size();
      const bool is_simple =
          when.size() <= (count > 1 ? most_described_conditions : 2) && when.without.count() <= (count > 1 ? 1U : 0U);
      if (2 * count >= leads.size() ? is_simple || count >= enough_failures
                                    : is_simple && rare * leads.size() < docket_.trials.size())
        accept(*proposal);
    }
    lump(candidate);
  }

  Docket docket_;
  const DrawTrial& draw_;
  std::deque<Candidate> candidates_;
  std::size_t gathered_ = 0;
  std::map<std::size_t, std::vector<Facts>> doubted_;  ///< Bugs with refuters set aside, and their failures.
  std::map<std::pair<const Candidate*, bool>, std::size_t> given_up_;  ///< With so many leads left.
};

}  // namespace

std::vector<Bug> find_bugs(const std::vector<std::shared_ptr<Trial>>& trials, const DrawTrial& draw, int jobs) {
  if (std::ranges::all_of(trials, [](const auto& trial) { return trial->diagnosis.parts.empty(); })) return {};
  auto bugs = Finder(trials, draw, jobs).run();
  join_related(bugs, trials);
  return bugs;
}

}  // namespace fogcheck
