#include "reference/findings/join.hpp"

namespace fogcheck {
namespace {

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
        ((other.when.without ^ bug.when.without) & ~(modes | bug.when.spared() | other.when.spared())).any())
      continue;
    bug.what += ", and " + other.what;
    bug.when.without &= other.when.without;
    take_members(bug, other);
  }
}

/// One effect under several sets of conditions that all name one feature is a bug in that feature.
void join_pieces(Bug& bug, std::span<Bug> others) {
  // Two bugs in pictures can easily share an effect and a condition, and two in calls hardly can.
  const bool is_of_calls = bug.cause.kind == Event::Kind::Step || bug.cause.kind == Event::Kind::Assignment;
  const std::ptrdiff_t least_others = is_of_calls ? 1 : 2;
  const auto is_piece = [&](const Bug& other, std::size_t bit) {
    // Wrong answers that are only left over may be any bug's.
    if (other.cause.id == "wrong-answer" && !other.is_exact) return false;
    return !other.members.empty() && (is_of_calls ? other.cause.id == bug.cause.id : other.what == bug.what) &&
           other.when.with[bit];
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
  for (auto& other : others) {
    if (!is_piece(other, *shared)) continue;
    if (other.what != bug.what && !bug.cause.general.empty()) bug.what = bug.cause.general;
    take_piece(bug, other);
  }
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

/// So is one change to a value, or to several under the same conditions.
void join_same_changes(Bug& bug, std::span<Bug> others) {
  for (auto& other : others) {
    if (!bug.cause.is_changed_value() || other.members.empty() || !same_cause(bug.cause, other.cause)) continue;
    if (other.cause.variant == bug.cause.variant) {
      take_piece(bug, other);
    } else if (other.when.with == bug.when.with && other.when.without == bug.when.without) {
      bug.what += ", and " + other.what;
      take_members(bug, other);
    }
  }
}

/// A change seldom predicts every answer that it spoils, such as one that was rounded as it was set.
void join_stray_answers(Bug& bug, std::span<Bug> others, const std::vector<std::shared_ptr<Trial>>& trials) {
  constexpr std::size_t cases_per_stray = 3;
  const auto is_touched = [&](const Bug::Member& member) {
    return member.cause.id == "wrong-answer" &&
           includes(shared_facts(trials[member.trial]->events(), Event::Kind::Step, member.cause.at),
                    bug.cause.needs | bug.when.with);
  };
  for (auto& other : others)
    if (bug.cause.is_changed_value() && !other.is_exact &&
        cases_per_stray * other.members.size() <= bug.members.size() && other.cause.id == "wrong-answer" &&
        std::ranges::all_of(other.members, is_touched))
      take_members(bug, other);
}

/// What is left of an observation, with no conditions of its own, belongs to the bug whose features it has.
void join_leftovers(Bug& bug, std::span<Bug> others, const std::vector<std::shared_ptr<Trial>>& trials) {
  if (bug.members.empty() || bug.cause.predict) return;
  const auto meets = [&](const Bug::Member& member) {
    return !choose(trials[member.trial]->events(), member.cause.kind, {bug.when.with}).empty();
  };
  for (auto& other : others) {
    const bool is_left_over = (!other.is_exact && bug.when.with.any()) || (!bug.is_exact && other.members.size() == 1);
    if (&other == &bug || other.members.empty() || other.members.size() >= bug.members.size() || !is_left_over ||
        other.cause.id != bug.cause.id || other.what != bug.what || !std::ranges::all_of(other.members, meets))
      continue;
    bug.when.without.reset();
    take_members(bug, other);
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
    const auto is_circumstance = [](std::size_t bit) { return fact_info(bit).rank == Rank::Circumstance; };
    const auto extra = other.when.with & ~unnamed.when.with;
    // Some values take any wrong curve to no fog or to full fog.
    const bool is_extreme =
        cause.breadth == Cause::Breadth::Symptom && extra.any() && std::ranges::all_of(bits_of(extra), is_circumstance);
    // A colour that so many pictures share, and that held with other numbers, is no chance.
    const bool is_firm_color =
        cause.fault && cause.fault->recolor && other.smallest && other.members.size() >= widespread;
    const bool is_doubtful = (cause.fitted && !is_firm_color) || cause.breadth == Cause::Breadth::Curve ||
                             !cause.predict || other.when.size() >= contrived || is_extreme;
    if (&other == &unnamed || other.members.empty() || !is_of_pictures(other) || !is_doubtful ||
        other.members.size() > contrived * unnamed.members.size() || !std::ranges::all_of(other.members, is_within))
      continue;
    for (auto& member : other.members) member.cause = trials[member.trial]->diagnosis.causes.back();
    take_members(unnamed, other);
    for (const auto& member : unnamed.members)
      if (choose(trials[member.trial]->events(), Event::Kind::Draw, unnamed.when).empty()) unnamed.when.without.reset();
  }
}

/// What has no name, and happens only under the rare conditions of another bug, follows from that one.
void join_consequences(Bug& bug, std::span<Bug> others, const std::vector<std::shared_ptr<Trial>>& trials) {
  constexpr std::ptrdiff_t rare = 8;
  constexpr std::size_t few = 3;
  const auto& cause = bug.cause;
  if (bug.members.empty() || !bug.is_exact || !cause.predict || bug.when.with.none()) return;
  // A wrong call goes on to spoil draws and answers.
  const auto kind = cause.kind == Event::Kind::Draw ? cause.kind : Event::Kind::Case;
  const auto meets = [&](const std::shared_ptr<Trial>& trial) {
    return !choose(trial->events(), kind, {bug.when.with}).empty();
  };
  if (rare * std::ranges::count_if(trials, meets) > std::ssize(trials)) return;
  for (auto& other : others) {
    const auto& own = other.cause;
    // Its smallest case needs conditions that it does not name.
    const bool is_chance = own.fitted && other.members.size() < few &&
                           (other.when.size() >= few || (other.smallest && !includes(other.when.with, bug.when.with)));
    // A wrong curve does not account for a picture with no fog, or with nothing in it.
    const bool may_follow =
        own.id != cause.id && (cause.kind != Event::Kind::Draw || cause.breadth == Cause::Breadth::Symptom);
    const bool is_vague = own.breadth == Cause::Breadth::Description ||
                          (own.breadth == Cause::Breadth::Symptom && may_follow) || is_chance;
    if (&other == &bug || other.members.empty() || !is_vague || own.is_fatal || own.blame != cause.blame ||
        (cause.kind == Event::Kind::Draw && own.kind != cause.kind) ||
        other.members.size() > std::max(bug.members.size(), few) || (other.smallest && !meets(other.smallest)) ||
        !std::ranges::all_of(other.members, [&](const Bug::Member& member) { return meets(trials[member.trial]); }))
      continue;
    // A symptom is true of its own pictures only.
    if (cause.breadth == Cause::Breadth::Symptom && other.members.size() >= few) bug.what += ", or " + other.what;
    take_members(bug, other);
  }
}

}  // namespace

void take_members(Bug& bug, Bug& other) {
  for (auto& member : other.members)
    if (std::ranges::count(bug.members, member.trial, &Bug::Member::trial) == 0)
      bug.members.push_back(std::move(member));
  other.members.clear();
}

void join_related(std::vector<Bug>& bugs, const std::vector<std::shared_ptr<Trial>>& trials) {
  for (auto bug = bugs.rbegin(); bug != bugs.rend(); ++bug) join_lookalikes(*bug, bugs, trials);

  for (std::size_t i = 0; i < bugs.size(); ++i) {
    if (bugs[i].members.empty()) continue;
    join_kin(bugs[i], std::span(bugs).subspan(i + 1));
    join_same_changes(bugs[i], std::span(bugs).subspan(i + 1));
    join_pieces(bugs[i], std::span(bugs).subspan(i + 1));
    join_same_facts(bugs[i], std::span(bugs).subspan(i + 1));
  }
  for (auto& bug : bugs) join_stray_answers(bug, bugs, trials);
  for (auto& bug : bugs) join_leftovers(bug, bugs, trials);
  for (auto& bug : bugs) join_missed_errors(bug, bugs, trials);
  for (auto& bug : bugs) join_consequences(bug, bugs, trials);
  std::erase_if(bugs, [](const Bug& bug) { return bug.members.empty(); });
}

}  // namespace fogcheck
