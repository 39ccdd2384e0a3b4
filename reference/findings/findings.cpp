// Takes bugs one by one, each time the cause and conditions that explain most of what is left and that nothing refutes.
#include "reference/findings/findings.hpp"

#include "reference/findings/candidates.hpp"
#include "reference/findings/hidden.hpp"
#include "reference/findings/join.hpp"
#include "reference/findings/review.hpp"
#include "reference/findings/rivals.hpp"
#include "reference/findings/wrong_state.hpp"

namespace fogcheck {
namespace {

using Leads = std::vector<const Lead*>;

/// Why a cause is believed.
enum class Ground : std::uint8_t { Convincing, NoRival, FurtherScenes };

bool stands_on(Ground ground, const Docket& docket, const Leads& leads) {
  if (ground == Ground::Convincing) return is_convincing(docket, leads);
  return ground == Ground::NoRival ? has_no_rival(docket, leads) : can_be_confirmed(docket, leads);
}

/// A fitted cause bends to the data, so it must explain about a quarter more than a named one for each number that is
/// fitted.
constexpr double cost_of_a_fit = 0.22;

/// A changed value names its parameter, which for lost state is a condition. Where both fit, lost state says more.
constexpr double cost_of_a_change = 0.5;

/// Conditions that are picked to fit a mere description are believed only if they are few.
constexpr std::size_t most_described_conditions = 3;

/// The sentence that most of the members have; or failing that, the general one.
std::string what_of(const Bug& bug) {
  const auto& cause = bug.cause;
  const auto is_own = [&](const Bug::Member& member) {
    return member.cause.sentence == cause.sentence || member.cause.sentence == cause.general;
  };
  if (cause.general.empty() || cause.is_changed_value() || std::ranges::all_of(bug.members, is_own))
    return cause.sentence;
  return cause.id == "wrong-answer" ? cause.general + ", as in: " + cause.sentence : cause.general;
}

/// Two mistakes that always come together are still two to mend.
std::vector<Bug> in_parts(const std::vector<Bug>& bugs) {
  std::vector<Bug> all;
  for (const auto& bug : bugs) {
    if (!bug.cause.fault || bug.cause.fault->parts.empty()) {
      all.push_back(bug);
      continue;
    }
    for (const auto& part : bug.cause.fault->parts) {
      auto& own = all.emplace_back(bug);
      own.cause.id = part.id;
      own.cause.fitted = part.fitted;
      own.what = own.cause.sentence = sentence_with_fog(part);
    }
  }
  return all;
}

class Finder {
 public:
  Finder(const std::vector<std::shared_ptr<Trial>>& trials, const DrawTrial& draw, int jobs)
      : docket_(trials, jobs), draw_(draw) {}

  [[nodiscard]] const Docket& docket() const { return docket_; }

  std::vector<Bug> run() {
    gather_new();
    for (std::size_t i = 0; i < candidates_.size(); ++i)
      if (candidates_[i].cause.breadth == Cause::Breadth::Plain) lump(candidates_[i]);
    while (take_best(Ground::Convincing) || take_best(Ground::NoRival) || take_on_trial()) continue;
    for (std::size_t i = 0; i < candidates_.size(); ++i) take_inexact_fact(candidates_[i]);
    merge_twins(docket_, doubted_);
    docket_.dissolve_redundant();
    for (std::size_t i = 0; i < candidates_.size(); ++i) take_firm_description(candidates_[i]);
    docket_.absorb_strays();
    // Each picture has "wrong-pixels" among its causes, and that one takes the most fitting words of the others.
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      const auto& cause = candidates_[i].cause;
      if (cause.kind == Event::Kind::Draw ? cause.id == "wrong-pixels" : !cause.predict) describe(candidates_[i]);
    }
    for (const auto& [index, doubt] : doubted_) answer_doubts(docket_, docket_.bugs[index], doubt);
    for (auto& bug : docket_.bugs) bug.what = what_of(bug);

    auto bugs = docket_.bugs;
    join_related(bugs, docket_.trials);
    return bugs;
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

  bool take_best(Ground ground) {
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
      candidate.centre_on(leads);
      if (leads.empty() || given_up_[{&candidate, ground}] == leads.size() || !stands_on(ground, docket_, leads))
        continue;
      // What the driver answered is a fact, and so goes before what is inferred from pictures.
      const auto& cause = candidate.cause;
      const auto halves = static_cast<double>(std::ranges::count(leads, true, &Lead::is_half));

      // A half cause leaves the whole curve free.
      const double fits = cause.fitted_numbers() + 3 * halves / static_cast<double>(leads.size());
      const double bonus = (*leads.front()->cause.explains.begin() != picture_part ? fact_first : 0) -
                           (cause.is_changed_value() ? cost_of_a_change : 0) - cost_of_a_fit * fits -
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
      if (!proposal || !is_borne_out(*proposal, ground)) {
        given_up_[{entry.candidate, ground}] = entry.leads.size();
        continue;
      }
      best = proposal;
      best_score = score;
    }
    if (best) accept(*best, ground == Ground::FurtherScenes);
    return best.has_value();
  }

  /// What the run alone cannot bear out, further scenes may.
  bool take_on_trial() {
    constexpr int most_tries = 12;
    return draw_ && tries_on_trial_++ < most_tries && take_best(Ground::FurtherScenes);
  }

  /// Another bug can undo a mistake in state, and so leave no conditions that tell its failures from its passes.
  void take_inexact_fact(Candidate& candidate) {
    const auto leads = candidate.wanted(docket_);
    const auto is_of_answers = [](const Lead* lead) { return *lead->cause.explains.begin() != picture_part; };
    const auto twins = leads.empty() ? 0 : std::ranges::count(candidate.objections.refuters, leads.front()->facts);
    if (!candidate.cause.predict || twins != 1 || leads.size() <= most_described_conditions ||
        !std::ranges::all_of(leads, is_of_answers))
      return;
    candidate.objections.excuses_twins = true;
    const auto proposal = propose(candidate, leads);
    if (proposal && proposal->separation.when.size() <= 2 &&
        meeting(proposal->separation.when, leads).size() == leads.size())
      accept(*proposal);
  }

  /// Unexplained pictures that have plain conditions of their own are no strays of a larger bug.
  void take_firm_description(Candidate& candidate) {
    if (candidate.cause.id != "wrong-pixels" || candidate.cause.kind != Event::Kind::Draw) return;
    auto leads = candidate.wanted(docket_);
    bool is_host_rough = false;
    std::erase_if(leads, [&](const Lead* lead) {
      const auto host = includes(lead->facts, is_fogged()) ? docket_.host_of(lead->trial, 1) : std::nullopt;
      const auto* fault = host ? docket_.bugs[*host].cause.fault.get() : nullptr;
      is_host_rough |= host && (!fault || fault->is_rough);
      return !host || includes(lead->facts, reads_fog_state());
    });
    const auto proposal = leads.empty() ? std::nullopt : propose(candidate, leads);
    if (!proposal) return;
    const auto& when = proposal->separation.when;
    // Odd values take any law to odd places.
    const bool may_be_strays = is_host_rough || when.has_circumstance();
    if (when.with.any() && when.size() == when.with.count() && when.size() <= 2 &&
        meeting(when, leads).size() >= (may_be_strays ? enough_failures / 2 : 2))
      accept(*proposal);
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

  bool is_borne_out(const Proposal& proposal, Ground ground) const {
    const auto& when = proposal.separation.when;
    const auto own = meeting(when, proposal.leads);
    // Enough conditions can be found to fit any one case.
    const bool is_contrived =
        when.size() > (ground == Ground::NoRival
                           ? 1
                           : own.size() + (proposal.candidate->cause.breadth == Cause::Breadth::Symptom ? 2 : 1));
    // Among many pictures that one bug spoils in ways that it does not predict, a few fit something else by chance.
    const auto is_stray = [&](const Lead* lead) {
      return ground != Ground::FurtherScenes && lead->given.empty() && docket_.host_of(lead->trial, own.size());
    };
    return !is_contrived && !std::ranges::all_of(own, is_stray) && stands_on(ground, docket_, own) &&
           accounts_for_enough(docket_, proposal.candidate->cause, when, own.size());
  }

  Inquiry inquire(const Proposal& proposal, Bug& bug) {
    Inquiry inquiry(docket_, draw_, bug, proposal.leads, *proposal.seed, proposal.candidate->objections);
    if (draw_ && !bug.cause.is_slow) inquiry.hold();
    return inquiry;
  }

  /// The same failures, put down to another law.
  std::optional<Proposal> propose_instead(const Cause& law, const Leads& own) {
    auto& candidate = rivals_.emplace_back(Candidate{law});
    for (const auto* lead : own) {
      if (!touches(law, {}, *docket_.trials[lead->trial])) continue;
      auto& copy = docket_.leads.emplace_back(*lead);
      copy.cause = law;
      copy.cause.at = lead->cause.at;
      copy.cause.curve.clear();
      copy.is_half = copy.is_half && law.breadth != Cause::Breadth::Curve;
      candidate.leads.push_back(&copy);
    }
    gathered_ = docket_.leads.size();
    return propose(candidate, candidate.leads, candidate.leads.front());
  }

  void add(Bug bug, const Candidate& candidate, const Leads& wanted, const Trials& further = {}) {
    auto own = meeting(bug.when, wanted);
    if (!bug.cause.fitted) bug.cause = own.front()->cause;
    if (bug.cause.id == "wrong-pixels" && bug.cause.kind == Event::Kind::Draw)
      bug.cause = description_of(docket_, own, further).value_or(bug.cause);
    if (includes(bug.cause.needs, is_fogged())) bug.when.with &= ~fog_enabled();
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
    if (const auto& added = docket_.bugs.back();
        added.cause.fault && std::max(added.members.size(), wanted.size()) >= enough_failures) {
      given_up_.clear();
      for (auto& other : candidates_) other.objections = {};
    }
  }

  [[nodiscard]] bool has_only_descriptions(const Lead& lead) const {
    return std::ranges::none_of(docket_.trials[lead.trial]->diagnosis.causes, [&](const Cause& other) {
      return other.kind == Event::Kind::Step && !other.only_describes() && other.explains == lead.cause.explains;
    });
  }

  void accept(Proposal proposal, bool must_be_confirmed = false) {
    Bug bug{proposal.candidate->cause, {}, proposal.separation.when};
    const auto inquiry = inquire(proposal, bug);
    const auto is_dropped = [&](const Inquiry& one) { return must_be_confirmed ? !one.is_confirmed : one.is_chance; };
    bool is_chance = is_dropped(inquiry);
    const auto own = meeting(bug.when, proposal.leads);
    const auto better = better_law(docket_, bug, own, inquiry.dissent);
    if (const auto other = better ? propose_instead(better->law, own) : std::nullopt) {
      Bug rival{better->law, {}, other->separation.when};
      // A law that touches more may need a condition or two. What is plainly true gives way to a weak one only if
      // that needs none.
      const bool is_weak = bug.cause.breadth >= Cause::Breadth::Symptom && !better->is_shown;
      if ((is_weak ? rival.when.size() == 0 && bug.when.size() > 0
                   : rival.when.size() <= std::max<std::size_t>(bug.when.size() + 1, 2)) &&
          !is_dropped(inquire(*other, rival)))
        std::tie(proposal, bug, is_chance) = std::tuple(*other, rival, false);
    }
    bug.is_exact &= !proposal.candidate->objections.excuses_twins;
    if (is_chance) {
      for (const auto* lead : own) docket_.discredit(*lead);
      return;
    }
    const auto seed = std::ranges::find(proposal.leads, proposal.seed);
    std::rotate(proposal.leads.begin(), seed, seed + 1);
    if (!proposal.candidate->objections.set_aside.empty())
      doubted_[docket_.bugs.size()] = {facts_of(meeting(bug.when, proposal.leads)),
                                       proposal.candidate->objections.disproved};
    add(std::move(bug), *proposal.candidate, proposal.leads, inquiry.dissent);
  }

  /// Wrong answers are kept apart by parameter, or a known one would hide a new one.
  void lump(Candidate& candidate) {
    std::map<std::optional<Param>, Leads> groups;
    for (const auto* lead : candidate.wanted(docket_))
      groups[lead->cause.id == "wrong-answer"
                 ? asked_at(docket_.trials[lead->trial]->the_case.scene, *lead->cause.at.begin())
                 : std::nullopt]
          .push_back(lead);
    for (const auto& [param, leads] : groups) lump(candidate, leads, param ? fact(param_words(*param)) : Facts());
  }

  /// One bug for them all, with the conditions that they happen to share.
  void lump(Candidate& candidate, const Leads& leads, const Facts& known) {
    Bug bug{.cause = candidate.cause, .when = {known}, .is_exact = candidate.cause.breadth == Cause::Breadth::Plain};
    auto shared = ~Facts();
    for (const auto* lead : leads) shared &= lead->facts;
    auto refuters = candidate.objections.refuters;
    std::erase_if(refuters, [&](const Facts& facts) { return !includes(facts, known); });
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
    if (!bug.is_exact) inquire({&candidate, leads, leads.front(), {}}, bug);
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
      const bool is_simple = when.size() <= (count > 1 ? most_described_conditions : 2) &&
                             (when.without & ~side_paths()).count() <= (count > 1 ? 1U : 0U);
      if (2 * count >= leads.size() ? is_simple || count >= enough_failures
                                    : is_simple && rare * leads.size() < docket_.trials.size())
        accept(*proposal);
    }
    lump(candidate);
  }

  Docket docket_;
  const DrawTrial& draw_;
  std::deque<Candidate> candidates_, rivals_;
  std::size_t gathered_ = 0;
  int tries_on_trial_ = 0;
  Doubts doubted_;
  std::map<std::pair<const Candidate*, Ground>, std::size_t> given_up_;  ///< With so many leads left.
};

}  // namespace

std::vector<Bug> find_bugs(const std::vector<std::shared_ptr<Trial>>& trials, const DrawTrial& draw, int jobs) {
  if (std::ranges::all_of(trials, [](const auto& trial) { return trial->diagnosis.parts.empty(); })) return {};
  Finder finder(trials, draw, jobs);
  auto bugs = finder.run();
  if (!draw) return in_parts(bugs);
  join_wrong_state(bugs, trials, draw);
  const auto find = [&](const Trials& others) { return Finder(others, draw, jobs).run(); };
  std::ranges::move(hidden_bugs(finder.docket(), draw, find), std::back_inserter(bugs));
  return in_parts(bugs);
}

}  // namespace fogcheck
