// A run's failures while they are being given to bugs: which parts are still open, and what each trial says of an idea.
#pragma once

#include <deque>
#include <map>

#include "reference/findings/findings.hpp"
#include "reference/findings/separate.hpp"

namespace fogcheck {

/// A cause that fits one trial.
struct Lead {
  std::size_t trial = 0;
  Cause cause;
  Facts facts;                     ///< Of the events at which it was made.
  std::size_t rank = 0;            ///< Its place among the trial's causes, where simpler ones come first.
  std::vector<std::size_t> given;  ///< The bugs beside which it fits.
  bool is_bare = false;
  bool is_half = false;  ///< It leaves the picture to a second bug.
};

/// What the run has shown against one cause so far.
struct Objections {
  std::vector<Facts> refuters;
  Facts disproved;  ///< Further scenes have shown that these are no conditions of it.
  /// Two bugs can cancel each other, so until all are found, a refuter among very many failures is set aside.
  bool is_lenient = true;
  bool excuses_twins = false;  ///< A pass with just the facts of the most telling failure is left out.
  std::vector<Facts> set_aside;
  std::vector<std::shared_ptr<Trial>> contradictions;   ///< Further scenes, which another try must face again.
  std::set<std::pair<std::size_t, std::size_t>> asked;  ///< Trials, and their events.
};

class Docket {
 public:
  Docket(const std::vector<std::shared_ptr<Trial>>& trials, int threads);

  const std::vector<std::shared_ptr<Trial>>& trials;
  const int jobs;
  std::deque<Lead> leads;  ///< It only grows.
  std::vector<Bug> bugs;

  /// Whether the lead explains a part that needs a cause and has none.
  [[nodiscard]] bool is_wanted(const Lead& lead) const;
  [[nodiscard]] bool lacks_cause(std::size_t trial, std::size_t part) const {
    return files_[trial].open.contains(part);
  }

  /// Further scenes have shown that the lead fits by chance. A picture that has had two such gets no law of its own.
  void discredit(const Lead& lead);

  /// The conditions under which no trial refutes the cause; see separate().
  std::optional<Separation> conditions_for(const Cause& cause, const Facts& seed, std::span<const Facts> failures,
                                           Objections& objections) const;

  /// Of the pictures that lack a cause, those that the fault would touch under these conditions.
  [[nodiscard]] std::vector<std::size_t> touched_by(const Fault& fault, const When& when) const;

  /// The wrong laws among the bugs that act on the trial's draws.
  [[nodiscard]] std::vector<Applied> laws_in(const Trial& trial) const { return applied(trial, laws_for(trial)); }

  /// Whether its picture is wrong even for a driver that has those.
  [[nodiscard]] bool is_unexplained(const Trial& trial) const;

  /// Gives it those of the leads that meet its conditions, and whatever else it predicts. A picture that it touches and
  /// does not explain is searched for a second cause beside it.
  void add(Bug bug, const std::vector<const Lead*>& own);

  /// A bug that acts where the picture is wrong, and which has many times more cases than `strays`.
  [[nodiscard]] std::optional<std::size_t> host_of(std::size_t trial, std::size_t strays) const;

  /// A bug seldom predicts every picture that it spoils. If a few that meet its conditions have no cause, it gets them.
  void absorb_strays();

  /// Leaves the one bug with no cases and no law.
  void give(std::size_t from, std::size_t to);

  /// Gives the pictures of a bug to a larger one that predicts them all.
  void dissolve_redundant();

 private:
  struct File {
    Parts open;
    Parts unexplained;  ///< The open parts, and those that may only follow from others.
    std::vector<std::size_t> bugs;
    std::vector<std::size_t> searched_beside;
    std::set<const Lead*> discredited;
    bool has_half_cause = false;
  };
  struct Settlement {
    std::vector<std::pair<std::size_t, Parts>> explained;  ///< By these bugs.
    std::optional<Diagnosis> second;
  };

  [[nodiscard]] std::vector<std::size_t> laws_for(const Trial& trial) const;
  [[nodiscard]] std::vector<Applied> applied(const Trial& trial, const std::vector<std::size_t>& laws) const;
  [[nodiscard]] std::vector<Facts> refuting_facts(std::size_t trial, const Cause& cause, const Chosen& chosen) const;
  bool find_refuters(const Cause& cause, const When& when, std::size_t allowed, Objections& objections) const;
  [[nodiscard]] std::vector<std::size_t> needed_beside(const Lead& lead) const;
  [[nodiscard]] Settlement settle(std::size_t trial) const;
  [[nodiscard]] bool acts_where_wrong(std::size_t bug, std::size_t trial, const Chosen& chosen) const;
  void absorb_near_misses();
  void open_leads(std::size_t trial, const Diagnosis& diagnosis, const std::vector<std::size_t>& given);
  void claim(std::size_t bug, std::size_t trial, const Cause& cause, const Parts& parts);

  std::vector<File> files_;
  /// Each answer of acts_where_wrong() costs a rasterisation.
  mutable std::map<std::tuple<std::size_t, std::size_t, Chosen>, bool> acting_;
};

/// The events at which the cause could show, under these conditions.
Chosen events_for(const Trial& trial, const Cause& cause, const When& when);

/// Whether a wrong law could change any of those draws.
bool touches(const Cause& law, const When& when, const Trial& trial);

}  // namespace fogcheck
