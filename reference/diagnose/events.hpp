// A scene as things that a driver can get wrong one by one, each with its facts.
#pragma once

#include <set>

#include "reference/diagnose/facts.hpp"
#include "reference/state/trace.hpp"

namespace fogcheck {

struct Event {
  enum class Kind : std::uint8_t {
    Draw,        ///< Its index is the batch's.
    Assignment,  ///< To fog's own state, counted in the order of for_each_assignment().
    Restore,     ///< One parameter at one pop; see restore_index().
    Step,        ///< A top-level step, with its error and its answer.
    Case         ///< The whole, with the facts of all the others.
  };

  Kind kind = Kind::Case;
  std::size_t index = 0;
  Facts facts = {};
};

/// The indices of some events of one kind.
using Chosen = std::set<std::size_t>;

std::vector<Event> events_of(const Scene& scene, const Trace& trace);
Chosen choose(const std::vector<Event>& events, Event::Kind kind, const When& when);

/// Those that all the chosen events have.
Facts shared_facts(const std::vector<Event>& events, Event::Kind kind, const Chosen& chosen);

inline std::size_t restore_index(std::size_t step, Param param) {
  return step * param_count + static_cast<std::size_t>(param);
}

/// Calls `visit(step, set, assignment)` for each assignment to fog's own state.
template <class Steps, class Visit>
void for_each_assignment(Steps& steps, const Visit& visit) {
  for_each_step(steps, [&](auto& step) {
    if (auto* set = std::get_if<Set>(&step.action))
      for (auto& assignment : set->assignments)
        if (info(assignment.param).owner != Owner::OtherStage) visit(step, *set, assignment);
  });
}

/// None if the step is no query.
std::optional<Param> asked_at(const Scene& scene, std::size_t step);

/// Such as FOG_START.
std::string param_words(Param param);
/// The GL function that makes an assignment to fog's state.
std::string setter_name(const Assignment& assignment, Via via);
std::string getter_name(const Query& query);

// Hidden facts.
Facts is_fogged();
Facts is_query();
Facts was_set();  ///< Of a query's parameter.
Facts is_due(const Step& step, int error);

Facts after_refusal();
inline constexpr Param after_fog[] = {Param::Blend, Param::Dither, Param::Srgb, Param::AlphaWrite};
Facts stages_after_fog();
Facts reads_fog_state();
Facts fog_enabled();
Facts has_start();
Facts color_is_wild();

/// The facts of a batch that its scene and its state give.
Facts draw_facts(const Scene& scene, const Batch& batch);

}  // namespace fogcheck
