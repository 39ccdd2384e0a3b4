#include "reference/findings/candidates.hpp"

#include <fmt/format.h>

#include <ranges>

#include "reference/judge/compare.hpp"

namespace fogcheck {
namespace {

bool is_of_answers(const Lead& lead) { return *lead.cause.explains.begin() != picture_part; }

std::size_t symptom_count(const Docket& docket, const Lead& lead) {
  return lead.is_bare && lead.cause.breadth != Cause::Breadth::Symptom
             ? 0
             : docket.trials[lead.trial]->diagnosis.symptoms.size();
}

bool is_named(const Cause& cause) {
  return !cause.fitted && cause.predict && cause.breadth != Cause::Breadth::Symptom && !cause.is_changed_value();
}

const Vec4& held_at(const Docket& docket, const Lead& query) {
  return docket.trials[query.trial]->trace().expectations[*query.cause.at.begin()].held;
}

/// Some number can be fitted to any one value, and to its negative, so that must be seen with several.
bool shows_a_change(const Docket& docket, const std::vector<const Lead*>& leads) {
  if (!leads.front()->cause.fitted) return leads.size() > 1;
  std::set<Vec4> held;
  for (const auto* lead : leads) {
    auto size = held_at(docket, *lead);
    size[0] = std::abs(size[0]);
    held.insert(size);
  }
  return held.size() > 1;
}

/// A value that went elsewhere is told from one that was lost only by what is found there.
bool shows_where_it_went(const Docket& docket, const Lead& lead) {
  return std::ranges::none_of(docket.trials[lead.trial]->diagnosis.causes, [&](const Cause& other) {
    return other.id == "ignored" && std::ranges::includes(other.explains, lead.cause.explains);
  });
}

/// Of those that read back wrongly under the conditions. Most cases set the same few, so each value counts once.
bool changes_most_values(const Docket& docket, const Cause& cause, const When& when) {
  std::map<Vec4, bool> is_predicted;
  for (const auto& lead : docket.leads) {
    if (lead.cause.id != "wrong-answer" || !includes(lead.facts, cause.needs) || !when.holds(lead.facts) ||
        !docket.is_wanted(lead))
      continue;
    auto& fits = is_predicted[held_at(docket, lead)];
    fits = fits || docket.trials[lead.trial]->bearing_on(cause, lead.cause.at, {}) == Trial::Bearing::Supports;
  }
  return 4 * std::ranges::count(is_predicted | std::views::values, true) >= 3 * std::ssize(is_predicted);
}

bool shows_enough(const Docket& docket, const std::vector<const Lead*>& leads) {
  std::set<int> symptoms;
  bool is_shown = false;
  for (const auto* lead : leads) {
    const auto& own = docket.trials[lead->trial]->diagnosis.symptoms;
    if (is_of_answers(*lead) || lead->cause.breadth == Cause::Breadth::Symptom) return true;
    // A bare image can bear out a cause that others show, but tells nothing of a curve.
    if (lead->is_bare) {
      if (lead->cause.breadth != Cause::Breadth::Curve && !own.empty()) symptoms.insert(own.front());
      continue;
    }
    if (own.size() >= convincing_symptoms) return true;
    is_shown = true;
    symptoms.insert(own.begin(), own.end());
  }
  return is_shown && symptoms.size() >= convincing_symptoms;
}

}  // namespace

std::vector<const Lead*> Candidate::wanted(const Docket& docket) const {
  std::vector<const Lead*> some;
  std::ranges::copy_if(leads, std::back_inserter(some), [&](const Lead* lead) { return docket.is_wanted(*lead); });
  // Of a failure's several leads, the one with most facts leaves most conditions to choose from.
  const auto failure = [](const Lead* lead) { return std::pair(lead->trial, *lead->cause.explains.begin()); };
  std::ranges::stable_sort(
      some, {}, [&](const Lead* lead) { return std::tuple(failure(lead), ~lead->facts.count(), ~lead->given.size()); });
  some.erase(std::ranges::unique(some, {}, failure).begin(), some.end());
  using Key = std::tuple<bool, bool, bool, std::size_t, std::size_t, std::size_t>;
  std::vector<std::pair<Key, const Lead*>> keyed;
  for (const auto* lead : some) {
    const auto& one = docket.trials[lead->trial]->the_case;
    keyed.emplace_back(
        Key(!is_of_answers(*lead), !lead->given.empty(), one.scene.spreads(Spread::SomeSamples),
            ~symptom_count(docket, *lead), lead->facts.count() + one.scene.steps.size(), one.json.size()),
        lead);
  }
  std::ranges::stable_sort(keyed, {}, &std::pair<Key, const Lead*>::first);
  std::ranges::transform(keyed, some.begin(), &std::pair<Key, const Lead*>::second);
  return some;
}

void Candidate::centre_on(std::vector<const Lead*> left) {
  const auto agrees = [&](const Lead* lead) { return lead->cause.sentence == cause.sentence; };
  if (!cause.fitted || left.empty() || std::ranges::any_of(left, agrees)) return;
  std::ranges::stable_sort(left, {}, [](const Lead* lead) { return lead->cause.fitted; });
  cause = left[left.size() / 2]->cause;
  objections = {};
}

void gather(const Docket& docket, std::size_t first, std::deque<Candidate>& candidates) {
  std::map<std::pair<std::string, std::size_t>, std::vector<const Lead*>> kinds;
  for (auto i = first; i < docket.leads.size(); ++i)
    kinds[{docket.leads[i].cause.id, docket.leads[i].cause.variant}].push_back(&docket.leads[i]);
  for (auto& [kind, leads] : kinds) {
    const auto take = [&, &left = leads](Candidate& candidate) {
      const auto is_other = [&](const Lead* lead) {
        return !candidate.cause.only_describes() && !same_cause(lead->cause, candidate.cause);
      };
      const auto own = std::ranges::stable_partition(left, is_other);
      std::ranges::copy(own, std::back_inserter(candidate.leads));
      left.erase(own.begin(), own.end());
    };
    for (auto& candidate : candidates)
      if (candidate.cause.id == kind.first && candidate.cause.variant == kind.second) take(candidate);
    const auto value = [](const Lead* lead) { return lead->cause.fitted.value_or(0); };
    std::ranges::stable_sort(leads, {}, value);
    // Each time, the middle one of the densest cluster of fitted values.
    while (!leads.empty()) {
      std::size_t start = 0, count = 0;
      for (std::size_t low = 0, high = 0; low < leads.size(); ++low) {
        high = std::max(high, low + 1);
        while (high < leads.size() && same_cause(leads[low]->cause, leads[high]->cause)) ++high;
        if (high - low > count) std::tie(start, count) = std::pair(low, high - low);
      }
      take(candidates.emplace_back(Candidate{leads[start + count / 2]->cause}));
    }
  }
}

std::vector<Facts> facts_of(const std::vector<const Lead*>& leads) {
  std::vector<Facts> facts(leads.size());
  std::ranges::transform(leads, facts.begin(), &Lead::facts);
  return facts;
}

std::vector<const Lead*> meeting(const When& when, std::vector<const Lead*> leads) {
  std::erase_if(leads, [&](const Lead* lead) { return !when.holds(lead->facts); });
  return leads;
}

std::optional<Cause> description_of(const Docket& docket, const std::vector<const Lead*>& leads,
                                    const std::vector<std::shared_ptr<Trial>>& further) {
  const auto is_most = [](std::size_t some, std::size_t all) { return 10 * some >= 7 * all; };
  const auto describes = [](const Cause& cause) {
    return cause.kind == Event::Kind::Draw && cause.breadth >= Cause::Breadth::Symptom && cause.id != "wrong-pixels";
  };
  // Of each picture, those that were found beside the most known bugs.
  std::map<std::size_t, std::size_t> most_given;
  for (const auto* lead : leads) most_given[lead->trial] = 0;
  for (const auto& lead : docket.leads)
    if (most_given.contains(lead.trial)) most_given[lead.trial] = std::max(most_given[lead.trial], lead.given.size());
  std::vector<std::string> ids;
  std::map<std::string, std::map<std::size_t, const Cause*>> by_id;
  for (const auto& lead : docket.leads) {
    if (!most_given.contains(lead.trial) || lead.given.size() < most_given[lead.trial] || !describes(lead.cause))
      continue;
    if (!by_id.contains(lead.cause.id)) ids.push_back(lead.cause.id);
    by_id[lead.cause.id].try_emplace(lead.trial, &lead.cause);
  }
  std::ranges::stable_sort(ids, std::greater(), [&](const std::string& id) { return by_id[id].size(); });
  for (const auto& id : ids) {
    const auto causes = by_id[id] | std::views::values;
    const auto agrees = [&](const auto& trial) {
      return !docket.laws_in(*trial).empty() || std::ranges::count(trial->diagnosis.causes, id, &Cause::id) > 0 ||
             (trial->diagnosis.is_bare() && id == "wrong-curve");
    };
    if (!is_most(causes.size(), most_given.size()) ||
        !is_most(static_cast<std::size_t>(std::ranges::count_if(further, agrees)), further.size()))
      continue;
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

bool is_convincing(const Docket& docket, const std::vector<const Lead*>& leads) {
  if (leads.front()->cause.is_changed_value()) return shows_a_change(docket, leads);
  if (leads.front()->cause.id.starts_with("went-to-") &&
      std::ranges::none_of(leads, [&](const Lead* lead) { return shows_where_it_went(docket, *lead); }))
    return false;
  // Any wrong colour is a fixed one, where only one was set.
  const auto set_color = [&](const Lead* lead) {
    const auto& color = docket.trials[lead->trial]->trace().batches[*lead->cause.at.begin()].state.params[Param::Color];
    return std::tuple(color[0], color[1], color[2]);
  };
  const auto is_of_first = [&](const Lead* lead) { return set_color(lead) == set_color(leads.front()); };
  return (leads.front()->cause.fitted_numbers() < 3 || !std::ranges::all_of(leads, is_of_first)) &&
         shows_enough(docket, leads);
}

bool can_be_confirmed(const Docket& docket, const std::vector<const Lead*>& leads) {
  const auto& cause = leads.front()->cause;
  // Other numbers leave the distances as they are, so at one distance they bear on the colour alone.
  return cause.fault && cause.breadth != Cause::Breadth::Symptom &&
         (shows_enough(docket, leads) || (cause.fault->recolor && !leads.front()->is_bare));
}

bool has_no_rival(const Docket& docket, const std::vector<const Lead*>& leads) {
  std::vector<const Diagnosis*> failures;
  failures.reserve(leads.size());
  for (const auto* lead : leads) failures.push_back(&docket.trials[lead->trial]->diagnosis);
  const auto& own = leads.front()->cause;
  return is_named(own) && std::ranges::any_of(leads, [](const Lead* lead) { return !lead->is_bare; }) &&
         std::ranges::none_of(docket.trials[leads.front()->trial]->diagnosis.causes, [&](const Cause& other) {
           return is_named(other) && other.id != own.id && fits_all(other, failures);
         });
}

bool accounts_for_enough(const Docket& docket, const Cause& cause, const When& when, std::size_t fitting) {
  constexpr std::size_t least_share = 3, sample_size = 8, rare = 20;
  if (cause.is_changed_value()) return changes_most_values(docket, cause, when);
  if (!cause.fault) return true;
  const auto touched = docket.touched_by(*cause.fault, when);
  if (least_share * fitting >= touched.size()) return true;
  // It can touch little, and nothing at all speaks against it.
  if (when.size() == 0 && cause.breadth == Cause::Breadth::Specific && !cause.fitted &&
      rare * touched.size() < docket.trials.size())
    return true;
  // Nothing can be fitted to some pictures, which it may predict all the same.
  std::size_t predicted = 0;
  const auto sample = [&](std::size_t i) -> const Trial& {
    return *docket.trials[touched[i * touched.size() / sample_size]];
  };
  for (std::size_t i = 0; i < sample_size; ++i)
    predicted += sample(i).bearing_on(cause, events_for(sample(i), cause, when), docket.laws_in(sample(i))) ==
                 Trial::Bearing::Supports;
  if (2 * predicted >= sample_size) return true;
  if (fitting < sample_size) return false;
  std::map<std::string, std::size_t> beside;
  for (std::size_t i = 0; i < sample_size; ++i) {
    const auto& trial = sample(i);
    auto given = docket.laws_in(trial);
    given.push_back({cause.fault.get(), events_for(trial, cause, when)});
    trial.investigate({}, [&](Detective& detective) {
      const auto second = diagnose(detective.reference, detective.observation, detective.judgement, given);
      std::set<std::string> found;
      for (const auto& other : second.causes)
        if (other.predict && other.id != cause.id && !second.is_bare() &&
            (other.breadth != Cause::Breadth::Curve || cause.breadth != Cause::Breadth::Curve))
          found.insert(fmt::format("{} {:.2f}", other.id, other.fitted.value_or(0)));
      for (const auto& key : found) ++beside[key];
    });
  }
  return std::ranges::any_of(beside, [](const auto& entry) { return entry.second >= sample_size / 2 - 1; });
}

namespace {

std::string shared_causes(std::string_view opening, const std::vector<const Diagnosis*>& failures,
                          const std::function<bool(const Cause&)>& is_wanted) {
  constexpr std::size_t most = 4;
  std::string text;
  std::set<std::string> told;
  for (const auto& cause : failures.front()->causes) {
    if (is_wanted(cause) && told.size() < most && fits_all(cause, failures) && told.insert(cause.id).second)
      text += fmt::format("{} \"{}\"", text.empty() ? opening : ", or", cause.sentence);
  }
  return text;
}

}  // namespace

bool fits_all(const Cause& cause, const std::vector<const Diagnosis*>& failures) {
  return std::ranges::all_of(failures, [&](const Diagnosis* one) {
    return std::ranges::any_of(one->causes, [&](const Cause& other) { return same_cause(cause, other); });
  });
}

std::string possible_causes(const std::vector<const Diagnosis*>& failures) {
  return shared_causes("this would fit, perhaps by chance:", failures, is_named);
}

std::string rival_fits(const Cause& claimed, const std::vector<const Diagnosis*>& failures) {
  return shared_causes("this fits as well:", failures, [&](const Cause& other) {
    return other.fitted && !other.only_describes() && other.id != claimed.id;
  });
}

}  // namespace fogcheck
