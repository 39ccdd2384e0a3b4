// A case is skipped on a driver that lacks any of its conditions, and shows nothing new on one that gets any of them
// wrong. So a case answers for a set of its conditions only if the set alone demands as much as the whole case does.
#include "cases/generate/combinations.hpp"

#include <nlohmann/json.hpp>

#include <bitset>
#include <map>
#include <numeric>
#include <random>

#include "cases/format/load.hpp"

namespace fogcheck {
namespace {

/// OpenGL ES 1.1, and the versions of GL at which real drivers stop.
constexpr int version_steps[] = {0, 15, 21, 33, 46};

struct Demand {
  int version = 0;
  std::uint64_t risks = 0;  ///< A bit for each Condition::risk.

  auto operator<=>(const Demand&) const = default;
  [[nodiscard]] Demand with(Demand other) const { return {std::max(version, other.version), risks | other.risks}; }
};

using Mask = std::bitset<256>;

/// The conditions, as the search needs them.
struct Table {
  std::size_t size = all_conditions().size();
  std::vector<Mask> partners;  ///< Those that each goes together with.
  std::vector<Demand> demands;
  std::vector<ConditionSet> required;  ///< The members of each family that every case has one of.

  std::vector<std::array<Mask, 3>> barred_triples;

  Table() : partners(size) {
    const auto& all = all_conditions();
    for (const auto& lists : never_together()) {
      auto& masks = barred_triples.emplace_back();
      for (std::size_t i = 0; i < 3 * size; ++i) masks[i / size][i % size] = is_listed(lists[i / size], all[i % size]);
    }
    std::map<std::string_view, std::size_t> risks;
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const bool together = go_together(all[i], all[j]);
        partners[i].set(j, together);
        partners[j].set(i, together);
      }
      const auto risk = all[i].risk;
      demands.push_back({*std::ranges::lower_bound(version_steps, all[i].needs.version),
                         risk.empty() ? 0 : std::uint64_t{1} << risks.try_emplace(risk, risks.size()).first->second});
      if (!is_in_every_case(all[i].family)) continue;
      const auto family = std::ranges::find(required, all[i].family,
                                            [&](const ConditionSet& members) { return all[members.front()].family; });
      (family == required.end() ? required.emplace_back() : *family).push_back(i);
    }
  }
};

const Table& table() {
  static const Table made;
  return made;
}

/// Conditions that go together, and those that could still join them.
struct Draft {
  ConditionSet members = {};
  Mask open = Mask().set();
  Demand demand = {};
  Mask held = {};

  void add(std::size_t condition) {
    members.insert(std::ranges::upper_bound(members, condition), condition);
    open &= table().partners[condition];
    held.set(condition);
    for (const auto& masks : table().barred_triples)
      for (std::size_t i = 0; i < 3; ++i)
        if ((held & masks[(i + 1) % 3]).any() && (held & masks[(i + 2) % 3]).any()) open &= ~masks[i];
    demand = demand.with(table().demands[condition]);
  }

  [[nodiscard]] bool has_one_of(const ConditionSet& family) const {
    return std::ranges::find_first_of(members, family) != members.end();
  }

  /// A fault may show in one mode only, or only under a matrix, so where those are free they take turns.
  [[nodiscard]] ConditionSet in_order_of_choice(ConditionSet family) const {
    const auto turn = std::reduce(members.begin(), members.end()) % family.size();
    if (lists_word("mode projection modelview", all_conditions()[family.front()].family))
      std::rotate(family.begin(), family.begin() + static_cast<std::ptrdiff_t>(turn), family.end());
    return family;
  }

  /// With a member of each family that it needs, demanding as little more as can be; none if that cannot be done.
  [[nodiscard]] std::optional<Draft> completed(std::size_t family = 0) const {
    const auto& required = table().required;
    while (family < required.size() && has_one_of(required[family])) ++family;
    if (family == required.size()) return *this;
    std::optional<Draft> best;
    for (const auto condition : in_order_of_choice(required[family])) {
      if (!open[condition]) continue;
      auto next = *this;
      next.add(condition);
      auto whole = next.completed(family + 1);
      if (whole && whole->demand == demand) return whole;
      if (whole && (!best || whole->demand < best->demand)) best = std::move(whole);
    }
    return best;
  }
};

/// Covers the sets of `strength` conditions greedily: each case starts from a set that is left, and takes in turn the
/// condition that covers the most others.
class Coverer {
 public:
  explicit Coverer(int strength)
      : strength_(strength), size_(table().size), covered_(strength == 2 ? size_ : size_ * size_) {}

  void cover(int edition, std::vector<ConditionSet>& cases) {
    for (std::size_t i = 0; i < size_; ++i) known_[i] = all_conditions()[i].edition <= edition;
    for (const auto& members : cases) mark(draft_of(members), {});
    for (std::size_t a = 0; a < size_; ++a) {
      for (auto b = a + 1; b < size_; ++b) {
        if (strength_ == 2) start_from({a, b}, cases);
        for (auto c = b + 1; c < size_ && strength_ == 3 && table().partners[a][b]; ++c)
          if (!covered_[a * size_ + b][c]) start_from({a, b, c}, cases);
      }
    }
  }

 private:
  static Draft draft_of(const ConditionSet& members) {
    Draft draft;
    for (const auto condition : members) draft.add(condition);
    return draft;
  }

  /// Calls `visit` with the row of `covered_` and the demand of each set that one more condition would complete.
  template <class Visit>
  void for_each_stem(const ConditionSet& members, const Visit& visit) const {
    const auto& demands = table().demands;
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (strength_ == 2) visit(members[i], demands[members[i]]);
      for (auto j = i + 1; j < members.size() && strength_ == 3; ++j)
        visit(members[i] * size_ + members[j], demands[members[i]].with(demands[members[j]]));
    }
  }

  void mark(const Draft& draft, const ConditionSet& seed) {
    for_each_stem(draft.members, [&](std::size_t row, Demand stem) {
      for (const auto last : draft.members)
        if (stem.with(table().demands[last]) == draft.demand) covered_[row][last] = true;
    });
    for_each_stem(seed, [&](std::size_t row, Demand) {
      for (const auto last : seed) covered_[row][last] = true;
    });
  }

  void start_from(const ConditionSet& seed, std::vector<ConditionSet>& cases) {
    if (strength_ == 2 && covered_[seed[0]][seed[1]]) return;
    Draft draft{.open = known_};
    for (const auto condition : seed) {
      if (!draft.open[condition]) return;
      draft.add(condition);
    }
    const auto least = draft.completed();
    if (!least) return;
    draft.demand = least->demand;
    while (grow(draft)) continue;
    draft = draft.completed().value_or(*least);
    mark(draft, seed);
    cases.push_back(draft.members);
  }

  /// Adds the condition that covers the most, if any covers something.
  bool grow(Draft& draft) const {
    const auto& demands = table().demands;
    ConditionSet candidates;
    for (std::size_t i = 0; i < size_; ++i)
      if (draft.open[i] && draft.demand.with(demands[i]) == draft.demand) candidates.push_back(i);
    std::vector<int> gains(size_);
    for_each_stem(draft.members, [&](std::size_t row, Demand stem) {
      for (const auto i : candidates) gains[i] += !covered_[row][i] && stem.with(demands[i]) == draft.demand;
    });
    std::ranges::stable_sort(candidates, std::greater(), [&](std::size_t i) { return gains[i]; });
    for (const auto condition : candidates) {
      if (gains[condition] == 0) break;
      auto next = draft;
      next.add(condition);
      if (const auto whole = next.completed(); !whole || whole->demand != draft.demand) continue;
      draft = std::move(next);
      return true;
    }
    return false;
  }

  int strength_;
  std::size_t size_;
  Mask known_;
  std::vector<Mask> covered_;  ///< For each condition, or each two: the last ones that they have been covered with.
};

}  // namespace

std::vector<ConditionSet> covering_array(int strength) {
  const int editions = std::ranges::max(all_conditions(), {}, &Condition::edition).edition;
  std::vector<ConditionSet> pairs, triples;
  Coverer of_pairs(2), of_triples(3);
  for (int edition = 1; edition <= editions; ++edition) {
    of_pairs.cover(edition, pairs);
    if (strength == 3) of_triples.cover(edition, triples);
  }
  const std::set<ConditionSet> taken(pairs.begin(), pairs.end());
  std::ranges::copy_if(triples, std::back_inserter(pairs),
                       [&](const ConditionSet& one) { return !taken.contains(one); });
  return pairs;
}

bool is_feasible(const ConditionSet& conditions) {
  Draft draft;
  return std::ranges::all_of(conditions, [&](std::size_t condition) {
    const bool is_open = draft.open[condition];
    draft.add(condition);
    return is_open;
  });
}

Case combination_case(ConditionSet conditions) {
  std::ranges::sort(conditions);
  auto made = read_case(case_with(conditions));
  for (const auto index : conditions) made.conditions.emplace_back(all_conditions()[index].name);
  return made;
}

std::vector<Case> combination_cases(int strength) {
  std::vector<Case> cases;
  for (const auto& conditions : covering_array(strength)) cases.push_back(combination_case(conditions));
  return cases;
}

ConditionSet conditions_of(const Case& one) {
  ConditionSet set;
  for (std::size_t i = 0; i < all_conditions().size(); ++i)
    if (std::ranges::count(one.conditions, all_conditions()[i].name) > 0) set.push_back(i);
  return set;
}

ConditionSet nearest_feasible(const std::vector<std::size_t>& wanted, const ConditionSet& barred) {
  Draft draft;
  for (const auto condition : barred) draft.open.reset(condition);
  for (const auto condition : wanted) {
    auto next = draft;
    next.add(condition);
    if (draft.open[condition] && next.completed()) draft = std::move(next);
  }
  return draft.completed().value_or(Draft()).members;
}

ConditionSet random_conditions(std::uint64_t seed) {
  constexpr std::size_t tries = 10;
  std::mt19937_64 random(seed);
  std::vector<std::size_t> wanted(tries);
  for (auto& condition : wanted) condition = static_cast<std::size_t>(random() % table().size);
  return nearest_feasible(wanted);
}

std::size_t feasible_pairs() {
  std::size_t count = 0;
  for (std::size_t a = 0; a < table().size; ++a) {
    for (auto b = a + 1; b < table().size; ++b) {
      Draft draft;
      draft.add(a);
      draft.add(b);
      count += table().partners[a][b] && draft.completed();
    }
  }
  return count;
}

}  // namespace fogcheck
