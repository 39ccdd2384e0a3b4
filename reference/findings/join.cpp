#include "reference/findings/join.hpp"

namespace fogcheck {
namespace {

void take_members(Bug& bug, Bug& other) {
  for (auto& member : other.members)
    if (std::ranges::count(bug.members, member.trial, &Bug::Member::trial) == 0)
      bug.members.push_back(std::move(member));
  other.members.clear();
}

/// Only the conditions that both have are kept, and those no longer tell failures from passes.
void take_piece(Bug& bug, Bug& other) {
  bug.when = {bug.when.with & other.when.with, bug.when.without & other.when.without};
  bug.is_exact = false;
  take_members(bug, other);
}

/// Density too high and end too near, under the same conditions, are one bug: fog that is too thick.
void join_kin(Bug& bug, std::span<Bug> others) {
  const auto modes = fact("LINEAR") | fact("EXP") | fact("EXP2") | fact("EXP or EXP2", Rank::Wide);
  for (auto& other : others) {
    if (bug.cause.kin.empty() || other.members.empty() || other.cause.kin != bug.cause.kin ||
        other.cause.id == bug.cause.id || other.when.with != bug.when.with ||
        ((other.when.without ^ bug.when.without) & ~modes).any())
      continue;
    bug.what += ", and " + other.what;
    bug.when.without &= other.when.without;
    take_members(bug, other);
  }
}

/// One effect under several sets of conditions that all name one feature is a bug in that feature.
void join_pieces(Bug& bug, std::span<Bug> others) {
  constexpr std::ptrdiff_t least_others = 2;
  const auto is_piece = [&](const Bug& other, std::size_t bit) {
    return !other.members.empty() && other.what == bug.what && other.when.with[bit];
  };
  const auto pieces = [&](std::size_t bit) {
    const auto [words, rank] = fact_info(bit);
    return std::pair(
        rank > Rank::Narrow ? 0 : std::ranges::count_if(others, [&](const Bug& other) { return is_piece(other, bit); }),
        words);
  };
  const auto bits = bits_of(bug.when.with);
  const auto shared = std::ranges::max_element(bits, {}, pieces);
  if (shared == bits.end() || pieces(*shared).first < least_others) return;
  for (auto& other : others)
    if (is_piece(other, *shared)) take_piece(bug, other);
}

/// A call that is ignored raises no error either.
void join_missed_errors(Bug& ignored, std::span<Bug> others, const std::vector<std::shared_ptr<Trial>>& trials) {
  if (ignored.cause.id != "ignored" || ignored.when.with.none() || ignored.members.empty()) return;
  const auto is_such_a_call = [&](const Bug::Member& member) {
    return member.cause.kind == Event::Kind::Step && member.cause.id.ends_with("where one is due") &&
           ignored.when.holds(shared_facts(trials[member.trial]->events(), Event::Kind::Step, member.cause.at));
  };
  const auto told = ignored.what + ", nor refuse a bad value";
  for (auto& other : others) {
    if (other.members.empty() || !std::ranges::all_of(other.members, is_such_a_call)) continue;
    ignored.what = told;
    take_members(ignored, other);
  }
}

/// A fact about an answer is one bug, even if only some values show it.
void join_same_facts(Bug& bug, std::span<Bug> others) {
  for (auto& other : others) {
    if (!bug.cause.id.starts_with("get-") || other.members.empty() || other.what != bug.what) continue;
    take_piece(bug, other);
  }
}

/// Where a widespread fault that has no name acts, a curve that fits some of its pictures does so by chance.
void join_lookalikes(Bug& unnamed, std::span<Bug> others, const std::vector<std::shared_ptr<Trial>>& trials) {
  // Chance fits may have taken most of its pictures, so fewer will do where it has conditions.
  const std::size_t widespread = unnamed.when.with.any() ? 12 : 24;
  constexpr std::size_t contrived = 3;
  const auto is_of_pictures = [](const Bug& bug) {
    return bug.cause.kind == Event::Kind::Draw && bug.cause.blame == Blame::Fog;
  };
  if (!is_of_pictures(unnamed) || unnamed.cause.predict || unnamed.members.size() < widespread) return;
  const auto is_within = [&](const Bug::Member& member) {
    return !choose(trials[member.trial]->events(), Event::Kind::Draw, {unnamed.when.with}).empty();
  };
  for (auto& other : others) {
    const auto& cause = other.cause;
    const bool is_doubtful =
        cause.fitted || cause.breadth == Cause::Breadth::Curve || !cause.predict || other.when.size() >= contrived;
    if (&other == &unnamed || other.members.empty() || !is_of_pictures(other) || !is_doubtful ||
        other.members.size() > contrived * unnamed.members.size() || !std::ranges::all_of(other.members, is_within))
      continue;
    for (auto& member : other.members) member.cause = trials[member.trial]->diagnosis.causes.back();
    take_members(unnamed, other);
    for (const auto& member : unnamed.members)
      if (choose(trials[member.trial]->events(), Event::Kind::Draw, unnamed.when).empty()) unnamed.when.without.reset();
  }
}

}  // namespace

void join_related(std::vector<Bug>& bugs, const std::vector<std::shared_ptr<Trial>>& trials) {
  for (auto bug = bugs.rbegin(); bug != bugs.rend(); ++bug) join_lookalikes(*bug, bugs, trials);
  for (auto& bug : bugs) join_missed_errors(bug, bugs, trials);
  for (std::size_t i = 0; i < bugs.size(); ++i) {
    if (bugs[i].members.empty()) continue;
    join_kin(bugs[i], std::span(bugs).subspan(i + 1));
    join_pieces(bugs[i], std::span(bugs).subspan(i + 1));
    join_same_facts(bugs[i], std::span(bugs).subspan(i + 1));
  }
  std::erase_if(bugs, [](const Bug& bug) { return bug.members.empty(); });
}

}  // namespace fogcheck
