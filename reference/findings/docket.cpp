#include "reference/findings/docket.hpp"

#include <numeric>
#include <utility>

namespace fogcheck {
namespace {

bool meet(const Parts& a, const Parts& b) { return std::ranges::find_first_of(a, b) != a.end(); }

}  // namespace

Chosen events_for(const Trial& trial, const Cause& cause, const When& when) {
  return choose(trial.events(), cause.kind, {when.with | cause.needs, when.without});
}

bool touches(const Cause& law, const When& when, const Trial& trial) {
  return !sentence_of(*law.fault, trial.trace(), events_for(trial, law, when)).empty();
}

Docket::Docket(const std::vector<std::shared_ptr<Trial>>& all, int threads)
    : trials(all), jobs(threads), files_(all.size()) {
  in_parallel(trials.size(), jobs, [&](std::size_t i, std::size_t) { static_cast<void>(trials[i]->events()); });
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto& diagnosis = trials[i]->diagnosis;
    files_[i].open = files_[i].unexplained = diagnosis.parts;
    for (const auto& cause : diagnosis.causes)
      files_[i].unexplained.insert(cause.explains.begin(), cause.explains.end());
    if (trials[i]->is_picture_wrong()) files_[i].unexplained.insert(picture_part);
    open_leads(i, diagnosis, {});
  }
}

void Docket::open_leads(std::size_t trial, const Diagnosis& diagnosis, const std::vector<std::size_t>& given) {
  std::size_t rank = 0;
  for (const auto* causes : {&diagnosis.causes, &diagnosis.half_causes})
    for (const auto& cause : *causes)
      leads.push_back({trial, cause, shared_facts(trials[trial]->events(), cause.kind, cause.at), rank++, given,
                       diagnosis.is_bare(), causes == &diagnosis.half_causes});
}

bool Docket::is_wanted(const Lead& lead) const {
  const auto& file = files_[lead.trial];
  const bool is_chance = file.discredited.contains(&lead) || (file.discredited.size() >= 2 && lead.cause.fault &&
                                                              lead.cause.breadth != Cause::Breadth::Symptom);
  return !is_chance && !(lead.is_half && file.has_half_cause) && meet(lead.cause.explains, file.open);
}

void Docket::discredit(const Lead& lead) { files_[lead.trial].discredited.insert(&lead); }

std::vector<std::size_t> Docket::laws_for(const Trial& trial) const {
  std::vector<std::size_t> laws;
  for (std::size_t i = 0; i < bugs.size(); ++i)
    if (bugs[i].cause.fault) laws.push_back(i);
  const auto acting = acting_faults(applied(trial, laws), trial.trace());
  std::erase_if(laws, [&](std::size_t i) { return !acting.contains(bugs[i].cause.fault.get()); });
  return laws;
}

std::vector<Applied> Docket::applied(const Trial& trial, const std::vector<std::size_t>& laws) const {
  std::vector<Applied> all;
  all.reserve(laws.size());
  for (const auto i : laws) all.push_back({bugs[i].cause.fault.get(), events_for(trial, bugs[i].cause, bugs[i].when)});
  return all;
}

bool Docket::is_unexplained(const Trial& trial) const {
  bool is_wrong = false;
  if (trial.is_picture_wrong())
    trial.investigate(laws_in(trial), [&](Detective& detective) { is_wrong = !detective.wrong.empty(); });
  return is_wrong;
}

std::vector<Facts> Docket::refuting_facts(std::size_t index, const Cause& cause, const Chosen& chosen) const {
  constexpr std::size_t most_singles = 8;
  const auto& trial = *trials[index];
  const auto given = laws_in(trial);
  const auto refutes = [&](const Chosen& some) {
    return trial.bearing_on(cause, some, given) == Trial::Bearing::Refutes;
  };
  if (cause.predict && !refutes(chosen)) return {};
  std::vector<Facts> found;
  std::size_t tried = 0;
  for (const auto one : chosen)
    if ((cause.predict && chosen.size() == 1) || (tried++ < most_singles && refutes({one})))
      found.push_back(shared_facts(trial.events(), cause.kind, {one}));
  if (found.empty() && cause.predict) found.push_back(shared_facts(trial.events(), cause.kind, chosen));
  return found;
}

/// Stops at the first few, which are enough to show that the conditions are too wide.
bool Docket::find_refuters(const Cause& cause, const When& when, std::size_t allowed, Objections& objections) const {
  constexpr std::size_t first_batch = 16;
  // Neighbouring cases are alike, so the run is taken in strides.
  std::size_t stride = trials.size() * 5 / 13 + 1;
  while (std::gcd(stride, trials.size()) != 1) ++stride;
  auto& aside = objections.set_aside;
  const auto is_refuted = [&] {
    return std::cmp_greater(std::ranges::count_if(aside, [&](const Facts& f) { return when.holds(f); }), allowed);
  };
  for (std::size_t next = 0, size = first_batch; next < trials.size() && !is_refuted(); size *= 2) {
    std::vector<std::pair<std::size_t, Chosen>> batch;
    for (; next < trials.size() && batch.size() < size; ++next) {
      const auto index = next * stride % trials.size();
      if (cause.kind == Event::Kind::Draw && files_[index].unexplained.contains(picture_part) &&
          trials[index]->is_picture_wrong())
        continue;
      auto chosen = events_for(*trials[index], cause, when);
      if (std::ranges::count_if(chosen,
                                [&](std::size_t event) { return objections.asked.emplace(index, event).second; }) > 0)
        batch.emplace_back(index, std::move(chosen));
    }
    std::vector<std::vector<Facts>> found(batch.size());
    in_parallel(batch.size(), cause.predict ? jobs : 1,
                [&](std::size_t i, std::size_t) { found[i] = refuting_facts(batch[i].first, cause, batch[i].second); });

    for (const auto& some : found) std::ranges::copy(some, std::back_inserter(aside));
  }
  if (!is_refuted()) return false;
  std::ranges::copy(std::exchange(aside, {}), std::back_inserter(objections.refuters));
  return true;
}

std::optional<Separation> Docket::conditions_for(const Cause& cause, const Facts& seed, std::span<const Facts> failures,
                                                 Objections& objections) const {
  while (true) {
    stop_if_due();
    if (objections.excuses_twins) std::erase(objections.refuters, seed);
    const auto found = separate(seed, failures, objections.refuters, objections.disproved);
    if (!found) return found;
    constexpr std::size_t failures_per_refuter = 50;
    const auto covered =
        static_cast<std::size_t>(std::ranges::count_if(failures, [&](const Facts& f) { return found->when.holds(f); }));
    const auto allowed = objections.is_lenient && cause.predict ? covered / failures_per_refuter : 0;
    if (!find_refuters(cause, found->when, allowed, objections)) return found;
  }
}

std::vector<std::size_t> Docket::touched_by(const Fault& fault, const When& when) const {
  std::vector<std::size_t> touched;
  for (std::size_t i = 0; i < trials.size(); ++i)
    if (lacks_cause(i, picture_part) && trials[i]->is_picture_wrong() &&
        !sentence_of(fault, trials[i]->trace(), choose(trials[i]->events(), Event::Kind::Draw, when)).empty())
      touched.push_back(i);
  return touched;
}

void Docket::claim(std::size_t bug, std::size_t trial, const Cause& cause, const Parts& parts) {
  auto& file = files_[trial];
  for (const auto part : parts) {
    file.open.erase(part);
    file.unexplained.erase(part);
  }
  if (std::ranges::count(file.bugs, bug) > 0) return;
  file.bugs.push_back(bug);
  bugs[bug].members.push_back({trial, cause});
}

std::vector<std::size_t> Docket::needed_beside(const Lead& lead) const {
  auto needed = lead.given;
  if (!lead.cause.predict) return needed;
  const auto& trial = *trials[lead.trial];
  for (const auto law : lead.given) {
    auto others = needed;
    std::erase(others, law);
    trial.investigate(applied(trial, others), [&](Detective& detective) {
      const auto chosen = lead.cause.kind == Event::Kind::Draw ? detective.all_draws() : lead.cause.at;
      if (std::ranges::includes(detective.explained_by(lead.cause.predict(detective, chosen)), lead.cause.explains))
        needed = others;
    });
  }
  return needed;
}

Docket::Settlement Docket::settle(std::size_t index) const {
  const auto& trial = *trials[index];
  const auto& file = files_[index];
  Settlement settlement;
  const auto newest = bugs.size() - 1;
  if (file.unexplained.empty() || !bugs[newest].cause.predict ||
      events_for(trial, bugs[newest].cause, bugs[newest].when).empty())
    return settlement;
  // Fog is right there, so any law that changes nothing would seem to explain it.
  if (std::ranges::count(trial.diagnosis.causes, Blame::Fog, &Cause::blame) == 0 &&
      bugs[newest].cause.blame == Blame::Fog)
    return settlement;
  auto laws = laws_for(trial);
  auto left = file.unexplained;
  const auto explain = [&](std::size_t bug, const Parts& parts) {
    if (!meet(parts, left)) return;
    settlement.explained.emplace_back(bug, parts);
    for (const auto part : parts) left.erase(part);
  };
  const auto try_state_bugs = [&](Detective& detective) {
    for (std::size_t i = 0; i < bugs.size(); ++i)
      if (const auto chosen = events_for(trial, bugs[i].cause, bugs[i].when);
          bugs[i].cause.predict && !bugs[i].cause.fault && !chosen.empty() && !left.empty())
        explain(i, detective.explained_by(bugs[i].cause.predict(detective, chosen)));
  };
  if (!bugs[newest].cause.fault) trial.investigate({}, try_state_bugs);
  if (laws.empty() || !left.contains(picture_part) || (bugs[newest].cause.fault && laws.back() != newest))
    return settlement;

  const auto suffice = [&](const std::vector<std::size_t>& some) {
    bool fits = false;
    trial.investigate(applied(trial, some),
                      [&](Detective& detective) { fits = !detective.wrong.contains(picture_part); });
    return fits;
  };
  const bool is_explained = suffice(laws);
  for (auto i = laws.size(); is_explained && laws.size() > 1 && i-- > 0;) {
    auto others = laws;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    if (suffice(others)) laws = others;
  }
  if (!is_explained) trial.investigate(applied(trial, laws), try_state_bugs);
  if (is_explained || !left.contains(picture_part)) {
    for (const auto law : laws) settlement.explained.emplace_back(law, Parts{picture_part});
  } else if (file.open.contains(picture_part) && laws != file.searched_beside) {
    trial.investigate({}, [&](Detective& detective) {
      settlement.second =
          diagnose(detective.reference, detective.observation, detective.judgement, applied(trial, laws));
    });
  }
  return settlement;
}

bool Docket::acts_where_wrong(std::size_t bug, std::size_t trial, const Chosen& chosen) const {
  const auto& fault = *bugs[bug].cause.fault;
  const auto [known, is_new] = acting_.try_emplace({bug, trial, chosen}, false);
  auto& acts = known->second;
  if (!is_new) return acts;
  acts = !sentence_of(fault, trials[trial]->trace(), chosen).empty();
  if (acts)
    trials[trial]->investigate({}, [&](Detective& detective) { acts = detective.acts_where_wrong(fault, chosen); });
  return acts;
}

std::optional<std::size_t> Docket::host_of(std::size_t trial, std::size_t strays) const {
  constexpr std::size_t cases_per_stray = 3;
  if (!lacks_cause(trial, picture_part) || !trials[trial]->is_picture_wrong() ||
      std::ranges::count(trials[trial]->diagnosis.causes, Blame::Fog, &Cause::blame) == 0)
    return std::nullopt;
  std::optional<std::size_t> host;
  for (std::size_t i = 0; i < bugs.size(); ++i) {
    const auto& bug = bugs[i];
    const auto size = bug.members.size();
    if (!bug.cause.predict || (!bug.cause.fault && bug.cause.kind != Event::Kind::Case) ||
        size < cases_per_stray * strays || (host && size <= bugs[*host].members.size()))
      continue;
    // No wrong colour takes fog or the picture away.
    if (bug.cause.fault && bug.cause.fault->recolor && trials[trial]->diagnosis.is_bare()) continue;
    const auto chosen = events_for(*trials[trial], bug.cause, bug.when);
    // No law says what a program reads, or whether a colour is clamped before it goes wrong.
    const auto is_with = [&](const Facts& facts) {
      return !events_for(*trials[trial], bug.cause, {bug.when.with | facts, bug.when.without}).empty();
    };
    bool acts = !chosen.empty();
    if (acts && bug.cause.fault && !is_with(reads_fog_state()) &&
        !(bug.cause.fault->recolor && is_with(color_is_wild())))
      acts = acts_where_wrong(i, trial, chosen);
    if (acts) host = i;
  }
  return host;
}

/// A driver may key on something that is not quite a fact, such as FOG_MODE where a program has a fog option.
void Docket::absorb_near_misses() {
  constexpr std::size_t cases_per_miss = 12;
  for (std::size_t bug = 0; bug < bugs.size(); ++bug) {
    const auto& cause = bugs[bug].cause;
    if (!cause.fault || cause.breadth == Cause::Breadth::Symptom) continue;
    auto open = touched_by(*cause.fault, {});
    if (cases_per_miss * open.size() > bugs[bug].members.size()) continue;
    for (const auto index : open) {
      const auto& trial = *trials[index];
      if (trial.bearing_on(cause, events_for(trial, cause, {}), laws_in(trial)) == Trial::Bearing::Supports)
        claim(bug, index, cause, {picture_part});
    }
  }
}

void Docket::absorb_strays() {
  absorb_near_misses();
  // State that is known to be wrong at a draw accounts for its picture, whatever else went into that.
  for (std::size_t bug = 0; bug < bugs.size(); ++bug) {
    const auto& cause = bugs[bug].cause;
    if (cause.kind != Event::Kind::Assignment && cause.kind != Event::Kind::Restore && cause.kin != "stale") continue;
    if (!cause.predict) continue;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const auto chosen = lacks_cause(i, picture_part) && trials[i]->is_picture_wrong()
                              ? events_for(*trials[i], cause, bugs[bug].when)
                              : Chosen();
      if (chosen.empty() || trials[i]->diagnosis.causes.back().blame != Blame::Fog) continue;
      trials[i]->investigate({}, [&](Detective& detective) {
        if (cause.predict(detective, chosen)) claim(bug, i, trials[i]->diagnosis.causes.back(), {picture_part});
      });
    }
  }
  std::map<std::size_t, std::vector<std::size_t>> strays;
  for (std::size_t i = 0; i < trials.size(); ++i)
    if (const auto host = host_of(i, 1)) strays[*host].push_back(i);
  for (const auto& [host, some] : strays) {
    if (!host_of(some.front(), some.size())) continue;
    for (const auto trial : some) claim(host, trial, trials[trial]->diagnosis.causes.back(), {picture_part});
  }
}

void Docket::give(std::size_t from, std::size_t to) {
  for (const auto& member : std::exchange(bugs[from].members, {})) claim(to, member.trial, bugs[to].cause, {});
  bugs[from].cause.fault = {};
  bugs[from].cause.predict = {};
}

void Docket::dissolve_redundant() {
  for (std::size_t small = 0; small < bugs.size(); ++small) {
    for (std::size_t large = 0; large < bugs.size(); ++large) {
      const auto& own = bugs[large];
      const auto is_predicted = [&](const Bug::Member& member) {
        const auto& trial = *trials[member.trial];

        const auto predicts_beside = [&](const std::vector<Applied>& given) {
          return trial.bearing_on(own.cause, events_for(trial, own.cause, own.when), given) == Trial::Bearing::Supports;
        };
        if (member.cause.explains != Parts{picture_part}) return false;
        if (predicts_beside({})) return true;
        // A mistake in state is found beside a wrong law, but before a second one.
        if (bugs[small].cause.fault) return false;
        auto others = laws_for(trial);
        std::erase_if(others, [&](std::size_t law) { return law == large || law == small; });
        return !others.empty() && predicts_beside(applied(trial, others));
      };
      if (!own.cause.predict || own.members.size() <= bugs[small].members.size() ||
          !std::ranges::all_of(bugs[small].members, is_predicted))
        continue;
      give(small, large);
    }
  }
}

void Docket::add(Bug bug, const std::vector<const Lead*>& own) {
  const auto index = bugs.size();
  const auto when = bugs.emplace_back(std::move(bug)).when;
  for (const auto* lead : own) {
    if (!when.holds(lead->facts) || !meet(lead->cause.explains, files_[lead->trial].unexplained)) continue;
    files_[lead->trial].has_half_cause |= lead->is_half;
    if (lead->is_half) continue;
    claim(index, lead->trial, lead->cause, lead->cause.explains);
    for (const auto law : needed_beside(*lead)) claim(law, lead->trial, bugs[law].cause, {});
  }
  std::vector<Settlement> settlements(trials.size());
  in_parallel(trials.size(), jobs, [&](std::size_t i, std::size_t) { settlements[i] = settle(i); });
  for (std::size_t i = 0; i < trials.size(); ++i) {
    for (const auto& [by, parts] : settlements[i].explained) claim(by, i, bugs[by].cause, parts);
    if (settlements[i].second) open_leads(i, *settlements[i].second, files_[i].searched_beside = laws_for(*trials[i]));
  }
}

}  // namespace fogcheck
