#include <fmt/format.h>

#include <set>

#include "reference/diagnose/detective.hpp"

namespace fogcheck {
namespace {

std::string param_name(Param param) {
  return param == Param::Enabled ? "the GL_FOG enable" : std::string(info(param).gl_name);
}

/// `change` says whether it changed anything.
template <class Change>
void try_steps(Detective& detective, Cause cause, const Change& change) {
  auto scene = detective.reference.the_case().scene;
  if (change(scene.steps) && detective.would_be_right(trace_scene(scene, detective.reference.driver())))
    detective.causes.push_back(std::move(cause));
}

void try_ignored(Detective& detective, Param param, Via via) {
  const auto& form = info(via);
  Cause cause{fmt::format("ignored-{}-via-{}", info(param).name, form.token.name),
              fmt::format("{} did not set {}", form.fog_function, param_name(param))};
  try_steps(detective, std::move(cause), [&](std::vector<Step>& steps) {
    bool changed = false;
    for_each_step(steps, [&](Step& step) {
      auto* set = std::get_if<Set>(&step.action);
      if (set && set->via == via && step.stated_error == gl::no_error)
        changed |= std::erase_if(set->assignments, [&](const Assignment& a) { return a.param == param; }) > 0;
    });
    return changed;
  });
}

void try_stale(Detective& detective, Param param) {
  // The first batch is the clear.
  const auto draws = std::span(detective.reference.trace().batches).subspan(1);
  if (std::ranges::all_of(draws,
                          [&](const Batch& b) { return b.state.params[param] == draws.front().state.params[param]; }))
    return;
  auto trace = detective.reference.trace();
  for (auto& batch : trace.batches) batch.state.params[param] = draws.front().state.params[param];
  if (detective.would_be_right(std::move(trace)))
    detective.causes.push_back({fmt::format("stale-{}", info(param).name),
                                fmt::format("a change of {} between draws had no effect", param_name(param))});
}

/// As if each pop were followed by the last assignment before it.
void try_unrestored(Detective& detective, Param param) {
  Cause cause{fmt::format("not-restored-{}", info(param).name),
              fmt::format("glPopAttrib did not restore {}", param_name(param))};
  try_steps(detective, std::move(cause), [&](std::vector<Step>& steps) {
    std::optional<Set> last;
    bool changed = false;
    for (auto& step : steps) {
      if (const auto* set = std::get_if<Set>(&step.action))
        for (const auto& assignment : set->assignments)
          if (assignment.param == param) last = Set{{assignment}, set->via};
      const auto* pop = std::get_if<Pop>(&step.action);
      if (!pop || pop->client || !last) continue;
      // A list keeps the two in one step, so that the readings still line up.
      step.action = List{0, true, {step, {*last}}};
      changed = true;
    }
    return changed;
  });
}

}  // namespace

void try_lost_state(Detective& detective) {
  std::map<Param, std::set<Via>> assigned;
  bool pops = false;
  for_each_step(detective.reference.the_case().scene.steps, [&](const Step& step) {
    pops |= std::holds_alternative<Pop>(step.action);
    const auto* set = std::get_if<Set>(&step.action);
    if (!set) return;
    for (const auto& assignment : set->assignments)
      if (const auto& row = info(assignment.param); row.is_fog_key() || row.owner == Owner::Fog)
        assigned[row.param].insert(set->via);
  });
  for (const auto& [param, vias] : assigned) {
    if (pops) try_unrestored(detective, param);
    try_stale(detective, param);
    for (const auto via : vias)
      if (via != Via::Usual && info(param).setter == Setter::Fog) try_ignored(detective, param, via);
  }
}

}  // namespace fogcheck
