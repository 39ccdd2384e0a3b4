// Each mistake here is a change to the scene's steps, under which the driver would have been right.
#include <fmt/format.h>

#include <map>

#include "reference/diagnose/detective.hpp"

namespace fogcheck {
namespace {

using Kind = Event::Kind;

bool same_draws(const Trace& a, const Trace& b) {
  return std::ranges::equal(a.batches, b.batches, [](const Batch& p, const Batch& q) {
    const auto same = [&](const ParamInfo& row) { return p.state.params[row.param] == q.state.params[row.param]; };
    return std::ranges::all_of(all_params(), same) && !std::holds_alternative<RasterImage>(p.shape);
  });
}

std::optional<Parts> misfits_of(Detective& detective, Trace trace) {
  const auto& right = detective.reference.trace();
  const auto same = [](const Expectation& a, const Expectation& b) {
    return a.answers == b.answers && a.errors == b.errors;
  };
  if (same_draws(trace, right) && std::ranges::equal(trace.expectations, right.expectations, same)) return std::nullopt;
  return detective.misfits(std::move(trace));
}

/// The trace with each chosen assignment replaced by what `change` makes of it, if anything. One that must be refused
/// is left, since to change it would only take its error away.
template <class Change>
Trace with_assignments(const Detective& detective, const Chosen& chosen, const Change& change) {
  auto scene = detective.reference.the_case().scene;
  std::size_t index = 0;
  for_each_step(scene.steps, [&](Step& step) {
    auto* set = std::get_if<Set>(&step.action);
    if (!set) return;
    for (const auto& old : std::exchange(set->assignments, {})) {
      const bool is_chosen = info(old.param).owner != Owner::OtherStage && chosen.contains(index++);
      const auto made = is_chosen && step.stated_error == gl::no_error ? change(old, *set) : old;
      if (made) set->assignments.push_back(*made);
    }
  });
  return trace_scene(scene, detective.reference.driver());
}

std::optional<Assignment> dropped(const Assignment& /*assignment*/, Set& /*set*/) { return std::nullopt; }

std::optional<Parts> if_ignored(Detective& detective, const Chosen& chosen) {
  return misfits_of(detective, with_assignments(detective, chosen, dropped));
}

/// The queries are right, and the chosen draws keep the values of the draw before.
Predict if_stale(const std::set<Param>& params) {
  return [params](Detective& detective, const Chosen& chosen) {
    auto trace = detective.reference.trace();
    const ParamValues* before = nullptr;
    for (const auto index : detective.all_draws()) {
      auto& own = trace.batches[index].state.params;
      for (const auto param : params)
        if (before && chosen.contains(index)) own[param] = (*before)[param];
      before = &own;
    }
    return misfits_of(detective, std::move(trace));
  };
}

Predict if_sent_to(Param target) {
  return [target](Detective& detective, const Chosen& chosen) {
    return misfits_of(detective, with_assignments(detective, chosen, [&](Assignment assignment, Set& set) {
                        if (info(assignment.param).setter != Setter::Fog || assignment.param == target)
                          return std::optional(assignment);
                        if (target == Param::Color) set.via = Via::Usual;
                        return std::optional(Assignment{target, assignment.value});
                      }));
  };
}

/// As if each pop were followed by the last assignment before it.
std::optional<Parts> if_not_restored(Detective& detective, const Chosen& chosen) {
  auto scene = detective.reference.the_case().scene;
  std::map<Param, Set> last;
  for (std::size_t index = 0; index < scene.steps.size(); ++index) {
    auto& step = scene.steps[index];
    if (const auto* set = std::get_if<Set>(&step.action); set && step.stated_error == gl::no_error)
      for (const auto& assignment : set->assignments) last[assignment.param] = {{assignment}, set->via};
    // A list keeps them in one step, so that the readings still line up.
    List both{0, true, {step}};
    for (const auto& [param, set] : last)
      if (chosen.contains(restore_index(index, param))) both.steps.push_back({set});
    if (both.steps.size() > 1) step.action = std::move(both);
  }
  return misfits_of(detective, trace_scene(scene, detective.reference.driver()));
}

/// Assignments that one mistake might hit together, and what to call them.
struct Suspects {
  Chosen chosen;
  std::string call, param;

  void add(std::size_t index, const std::string& own_call, const std::string& own_param) {
    call = chosen.empty() || call == own_call ? own_call : "a call";
    param = chosen.empty() || param == own_param ? own_param : "its value";
    chosen.insert(index);
  }
};

Cause mistake(std::string id, std::string sentence, std::string general, Kind kind, Predict predict) {
  return {.id = std::move(id),
          .sentence = std::move(sentence),
          .general = std::move(general),
          .kind = kind,
          .predict = std::move(predict)};
}

void try_assignments(Detective& detective, const std::vector<Event>& events) {
  constexpr std::size_t most_suspects = 24;
  const auto in_list = choose(events, Kind::Assignment, {fact("in a display list", Rank::Broad)});

  const bool has_wrong_answer = *detective.wrong.begin() != picture_part;
  std::map<std::string, Suspects> lost;
  std::size_t index = 0;
  for_each_assignment(detective.reference.the_case().scene.steps,
                      [&](const Step&, const Set& set, const Assignment& one) {
                        const auto call = setter_name(one, set.via), param = param_words(one.param);
                        if (in_list.contains(index)) lost["in a list"].add(index, call, param);
                        // What a plain picture shows of a lost value, the named faults tell.
                        if (has_wrong_answer || set.via != Via::Usual || in_list.contains(index)) {
                          lost[fmt::format("{} {} {}", call, param, in_list.contains(index))].add(index, call, param);
                          if (has_wrong_answer) lost[fmt::format("~ {:06}", index)].add(index, call, param);
                        }
                        ++index;
                      });
  std::set<Chosen> tried;
  for (const auto& [key, some] : lost) {
    if (tried.size() == most_suspects || !tried.insert(some.chosen).second) continue;
    detective.offer(mistake("ignored", fmt::format("{} did not set {}", some.call, some.param),
                            "a call did not set its value", Kind::Assignment, if_ignored),
                    some.chosen);
    for (const auto target : {Param::Color, Param::Density, Param::Start, Param::End})
      detective.offer(mistake(fmt::format("went-to-{}", info(target).name), "the value went to " + param_words(target),
                              {}, Kind::Assignment, if_sent_to(target)),
                      some.chosen);
  }
}

void try_stale(Detective& detective) {
  const auto draws = detective.all_draws();
  const auto& batches = detective.reference.trace().batches;
  const auto offer = [&](std::string_view id, const std::string& words, const std::set<Param>& params) {
    auto cause = mistake(fmt::format("stale-{}", id), fmt::format("a change of {} between draws had no effect", words),
                         {}, Kind::Draw, if_stale(params));
    cause.kin = "stale";
    if (detective.offer(std::move(cause), draws)) detective.causes.back().at = detective.worst_draw();
  };
  std::set<Param> all;
  for (const auto& row : all_params()) {
    if (!row.is_fog_key() && row.param != Param::ColorSum) continue;
    all.insert(row.param);
    const auto differs = [&](std::size_t draw) {
      return batches[draw].state.params[row.param] != batches[*draws.begin()].state.params[row.param];
    };
    if (std::ranges::any_of(draws, differs)) offer(row.name, param_words(row.param), {row.param});
  }
  all.erase(Param::Enabled);
  if (draws.size() > 1) offer("parameters", "fog's parameters", all);
}

void try_pops(Detective& detective, const std::vector<Event>& events) {
  std::map<std::string, Chosen> suspects;
  for (const auto index : choose(events, Kind::Restore, {}))
    suspects[param_words(static_cast<Param>(index % param_count))].insert(index);
  if (suspects.size() > 1) suspects["fog's state"] = choose(events, Kind::Restore, {});
  for (const auto& [words, chosen] : suspects)
    detective.offer(mistake("not-restored", "glPopAttrib did not restore " + words,
                            "glPopAttrib did not restore fog's state", Kind::Restore, if_not_restored),
                    chosen);
}

/// Other cases get a context in which the worker has put the right values back.
Predict if_initially(const Assignment& initial) {
  return [initial](Detective& detective, const Chosen&) -> std::optional<Parts> {
    auto scene = detective.reference.the_case().scene;
    if (!scene.new_context) return std::nullopt;
    scene.steps.insert(scene.steps.begin(), {Set{{initial}}});
    auto trace = trace_scene(scene, detective.reference.driver());
    trace.expectations.erase(trace.expectations.begin());
    for (auto& batch : std::span(trace.batches).subspan(1)) --batch.step;
    return misfits_of(detective, std::move(trace));
  };
}

void try_initial_values(Detective& detective) {
  const auto& scene = detective.reference.the_case().scene;
  for (const auto& check : detective.judgement.checks) {
    const auto* query = std::get_if<Query>(&scene.steps[check.step].action);
    if (!scene.new_context || !query || check.grade != Grade::Fail) continue;
    const auto& row = info(query->param);
    const auto& values = detective.observation.readings[check.step].values;
    if (!row.is_settable() || values.size() != row.size() || values.front() == unanswered) continue;
    Assignment initial{row.param};
    std::ranges::copy(values, initial.value.begin());
    detective.offer(
        mistake(fmt::format("initial-{}", row.name),
                fmt::format("{} starts as {}, where {} is due", param_words(row.param), check.actual, check.expected),
                {}, Kind::Case, if_initially(initial)),
        {0});
  }
}

Predict if_pushed_too(int group) {
  return [group](Detective& detective, const Chosen& chosen) {
    auto scene = detective.reference.the_case().scene;
    for (const auto step : chosen)
      if (auto* push = std::get_if<Push>(&scene.steps[step].action)) push->groups |= group;
    return misfits_of(detective, trace_scene(scene, detective.reference.driver()));
  };
}

void try_pushes(Detective& detective, const std::vector<Event>& events) {
  const auto is_push = fact("through glPushAttrib");
  const auto pushes = choose(events, Kind::Step, {is_push});
  for (const auto& group : tokens::groups) {
    if (pushes.empty() || !lists_word("fog enable hint current", group.name)) continue;
    auto cause =
        mistake(fmt::format("pushed-{}", group.name), fmt::format("glPushAttrib saved {} too", group.gl_name.substr(3)),
                {}, Kind::Step, if_pushed_too(group.value));
    cause.needs = is_push;
    detective.offer(std::move(cause), {*pushes.rbegin()});
  }
}

}  // namespace

void try_lost_state(Detective& detective, const std::vector<Event>& events) {
  if (detective.wrong.empty()) return;
  try_initial_values(detective);
  try_pops(detective, events);
  try_pushes(detective, events);
  try_assignments(detective, events);
  try_stale(detective);
}

}  // namespace fogcheck
