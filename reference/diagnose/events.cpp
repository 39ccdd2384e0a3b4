// Follows a scene's steps, and notes what came before each event.
#include "reference/diagnose/events.hpp"

#include <map>
#include <utility>

namespace fogcheck {
namespace {

using enum Rank;
using Kind = Event::Kind;

Facts in_list() { return as_side_path(fact("in a display list", Broad)); }
Facts in_list(bool executes) {
  return in_list() | as_side_path(fact(executes ? "in a COMPILE_AND_EXECUTE list" : "in a list that is called"));
}
Facts after_pop() { return fact("after a pop", Broad); }

Facts param_facts(Param param) {
  const auto& row = info(param);
  auto facts = fact(param_words(param));
  if (row.kind == ValueKind::Switch) return facts | fact("an enable", Wide);
  if (row.is_client_state()) return facts | fact("the fog coordinate array", Broad);
  return row.kind == ValueKind::Choice && row.setter == Setter::Fog ? facts | fact("an enum parameter of glFog", Wide)
                                                                    : facts;
}

Facts value_facts(const Assignment& assignment) {
  constexpr double large = 65504;
  const auto& row = info(assignment.param);
  if (row.kind == ValueKind::Switch) return {};
  if (row.kind == ValueKind::Choice)
    return assignment.value[0] != std::floor(assignment.value[0]) ? fact("a fraction for an enum", Circumstance)
                                                                  : Facts();
  Facts facts;
  for (const double value : std::span(assignment.value).first(row.size())) {
    if (value < 0) facts |= fact("a negative value", Circumstance);
    if (value == 0 && row.size() == 1) facts |= fact("a value of 0", Circumstance);
    if (value != std::floor(value)) facts |= fact("a fraction", Circumstance);
    if (!(std::abs(value) <= large)) facts |= fact("a huge value", Circumstance);
    if (row.kind == ValueKind::Rgba && (value < 0 || value > 1)) facts |= fact("a colour outside 0..1", Circumstance);
  }
  return facts;
}

Facts form_facts(const Assignment& assignment, Via via) {
  auto facts = fact("through " + setter_name(assignment, via));
  if (info(assignment.param).setter != Setter::Fog) return facts;
  if (info(via).by_pointer || (via == Via::Usual && assignment.param == Param::Color))
    facts |= fact("through the vector forms of glFog", Wide);
  if (info(via).number == ViaInfo::Number::Integer || setter_name(assignment, via) == "glFogi")
    facts |= fact("through the integer forms of glFog", Wide);
  return facts;
}

bool is_usual_set(const Step& step) {
  const auto* set = std::get_if<Set>(&step.action);
  return set && set->via == Via::Usual && step.stated_error == gl::no_error;
}

class Chronicler {
 public:
  Chronicler(const Scene& scene, const Trace& trace) : scene_(scene), trace_(trace) {}

  std::vector<Event> run() {
    for (; step_ < scene_.steps.size(); ++step_) {
      const auto& step = scene_.steps[step_];
      own_ = is_due(step, trace_.expectations[step_].errors.front());
      assigned_.clear();
      follow(step, {});
      for (; batch_ < trace_.batches.size() && trace_.batches[batch_].step == step_; ++batch_) note_draw();
      events_.push_back({Kind::Step, step_, own_});
      if (step.stated_error == gl::no_error) continue;
      before_ |= after_refusal();
      for (const auto param : std::exchange(assigned_, {})) history_[param] |= after_refusal();
    }
    // Nearly every case that draws sets fog's state, so the usual ways of doing that tell nothing of it.
    Event whole;
    for (const auto& event : events_)
      if (event.kind == Kind::Draw ||
          (event.kind == Kind::Step && !(has_drawn_ && is_usual_set(scene_.steps[event.index]))))
        whole.facts |= event.facts;
    events_.push_back(whole);
    return std::move(events_);
  }

 private:
  /// `around` says what the step is nested in.
  void follow(const Step& step, const Facts& around) {
    own_ |= around;
    std::visit([&](const auto& action) { note(action, around); }, step.action);
  }

  void note_draw() {
    const auto& batch = trace_.batches[batch_];
    if (std::holds_alternative<Clear>(batch.shape)) return;
    const auto& action = scene_.steps[step_].action;
    auto facts = draw_facts(scene_, batch) | before_ | operations_;
    if (std::holds_alternative<List>(action)) facts |= in_list(true);
    if (std::holds_alternative<CallList>(action)) facts |= in_list(false);
    events_.push_back({Kind::Draw, batch_, facts});
    before_ |= fact("after an earlier draw", Circumstance);
    has_drawn_ = true;
  }

  void note(const Set& set, const Facts& around) {
    for (const auto& assignment : set.assignments) {
      const auto& row = info(assignment.param);
      if (row.owner == Owner::OtherStage) continue;
      const auto facts = param_facts(row.param) | form_facts(assignment, set.via) | value_facts(assignment) | around;
      events_.push_back({Kind::Assignment, assignments_++, facts | before_ | operations_});
      own_ |= facts;
      assigned_.push_back(row.param);
      auto& history = history_[row.param] = value_facts(assignment);
      if (includes(around, in_list())) history |= fact("after fog is set in a display list", Circumstance);
      if (set.via != Via::Usual) history |= fact("after " + setter_name(assignment, set.via), Circumstance);
      before_ |= history & ~value_facts(assignment);
      if (has_drawn_) before_ |= fact("after a change of fog between draws", Circumstance);
    }
  }

  void note(const List& list, const Facts& around) {
    const auto earlier = own_;
    auto histories = history_;
    const auto first = assigned_.size();
    for (const auto& step : list.steps) follow(step, around | in_list(list.execute));
    auto& made = lists_[list.id] = {own_ & ~earlier};
    for (const auto param : std::span(assigned_).subspan(first)) {
      if (info(param).is_client_state()) {
        histories[param] = history_[param];
        continue;
      }
      made.histories[param] = history_[param];
      if (histories.contains(param)) histories[param] |= fact("after a list is only compiled", Circumstance);
    }
    if (!list.execute) history_ = std::move(histories);
  }

  void note(const CallList& call, const Facts&) {
    own_ |= lists_[call.id].facts | in_list();
    for (const auto& [param, history] : lists_[call.id].histories) {
      history_[param] = history;
      assigned_.push_back(param);
    }
  }

  void note(const InsideBegin& inside, const Facts& around) {
    for (const auto& step : inside.steps) follow(step, around | fact("inside Begin/End", Broad));
  }

  void note(const Query& query, const Facts&) {
    const auto history = history_.find(query.param);
    own_ |= is_query() | param_facts(query.param) | fact("through " + getter_name(query)) | popped_ | last_route_ |
            (history == history_.end() ? fact("before it is first set", Circumstance) : history->second | was_set());
    if (query.type != QueryType::IsEnabled) own_ |= fact("through glGet", Wide);
    if (program_.vertex != VertexStage::Fixed) own_ |= fact("a vertex shader or program", Broad);
  }

  void note(const Push& push, const Facts&) {
    Facts groups;
    for (const auto& group : push.client ? tokens::client_groups : tokens::groups)
      if ((push.groups & group.value) == group.value) groups |= fact(std::string(group.gl_name.substr(3)));
    pushed_[push.client].push_back(groups);
    own_ |= groups | fact(push.client ? "through glPushClientAttrib" : "through glPushAttrib");
  }

  void note(const Pop& pop, const Facts& around) {
    auto& stack = pushed_[pop.client];
    popped_ = after_pop() | (stack.empty() ? Facts() : stack.back());
    if (!stack.empty()) stack.pop_back();
    before_ |= after_pop();
    own_ |= fact(pop.client ? "through glPopClientAttrib" : "through glPopAttrib");
    for (const auto& [param, history] : history_)
      if (around.none() && !pop.client && info(param).groups != 0)
        events_.push_back({Kind::Restore, restore_index(step_, param), param_facts(param) | (popped_ & ~after_pop())});
  }

  void note(const CoordPointer&, const Facts&) {
    own_ |= fact("through glFogCoordPointer");
    for (const auto& row : all_params())
      if (row.is_client_state() && !row.is_settable()) history_[assigned_.emplace_back(row.param)] = {};
  }

  void note(const Draw& draw, const Facts&) {
    last_route_ = fact("after a draw", Circumstance);
    if (draw.route == Route::InterleavedArrays) last_route_ |= fact("after glInterleavedArrays");
    if (!draw.fog_coords.empty()) history_[Param::Coord] = {};
  }

  void note(const RasterPos& raster, const Facts&) {
    history_[Param::RasterDistance] = fact(raster.window ? "after glWindowPos" : "after glRasterPos");
  }

  void note(const UseProgram& program, const Facts&) {
    program_ = program;
    own_ |= draw_facts({}, {Clear{}, {.program = program}});
    if (program.fragment == FragmentStage::AllTemporaries) own_ |= fact("every temporary in use");
    if (program.vertex == VertexStage::Aliased) own_ |= fact("both fogcoord and attrib[5] bound");
    if (program.fog_options.size() > 1) own_ |= fact("two fog options");
  }

  void note(const Perform& step, const Facts&) {
    std::string name(info(step.operation).name);
    std::ranges::replace(name, '_', ' ');
    operations_ |= fact("after the operation " + name);
    if (step.operation == Operation::Feedback || step.operation == Operation::Select)
      operations_ |= fact("after feedback or selection mode", Broad);
  }

  void note(const auto&, const Facts&) {}

  const Scene& scene_;
  const Trace& trace_;
  std::vector<Event> events_;
  std::size_t step_ = 0, batch_ = 1, assignments_ = 0;  ///< The first batch is the background.
  Facts own_;                                           ///< Of the top-level step.
  Facts before_, operations_, popped_, last_route_;
  std::vector<Param> assigned_;  ///< By the top-level step.
  std::map<Param, Facts> history_;
  struct ListFacts {
    Facts facts;
    std::map<Param, Facts> histories = {};  ///< What a call leaves in `history_`.
  };
  std::map<int, ListFacts> lists_;
  std::array<std::vector<Facts>, 2> pushed_;
  UseProgram program_;
  bool has_drawn_ = false;
};

}  // namespace

std::vector<Event> events_of(const Scene& scene, const Trace& trace) { return Chronicler(scene, trace).run(); }

Chosen choose(const std::vector<Event>& events, Event::Kind kind, const When& when) {
  Chosen chosen;
  for (const auto& event : events)
    if (event.kind == kind && when.holds(event.facts)) chosen.insert(event.index);
  return chosen;
}

Facts shared_facts(const std::vector<Event>& events, Event::Kind kind, const Chosen& chosen) {
  std::optional<Facts> shared;
  for (const auto& event : events)
    if (event.kind == kind && chosen.contains(event.index)) shared = shared.value_or(event.facts) & event.facts;
  return shared.value_or(Facts());
}

std::optional<Param> asked_at(const Scene& scene, std::size_t step) {
  const auto* query = std::get_if<Query>(&scene.steps[step].action);
  return query ? std::optional(query->param) : std::nullopt;
}

std::string param_words(Param param) {
  const auto name = info(param).gl_name;
  return param == Param::Enabled   ? "the FOG enable"
         : name.starts_with("GL_") ? std::string(name.substr(3))
                                   : "an unknown parameter";
}

std::string setter_name(const Assignment& assignment, Via via) {
  const auto& row = info(assignment.param);
  const bool on = assignment.value[0] != 0;
  switch (row.setter) {
    case Setter::Enable: return on ? "glEnable" : "glDisable";
    case Setter::ClientState: return on ? "glEnableClientState" : "glDisableClientState";
    case Setter::FogCoord: return std::string(info(via).coord_function);
    case Setter::Fog: break;
    case Setter::Own:
    case Setter::None: return "glHint";
  }
  if (via != Via::Usual) return std::string(info(via).fog_function);
  return row.kind == ValueKind::Rgba ? "glFogfv" : row.kind == ValueKind::Choice ? "glFogi" : "glFogf";
}

std::string getter_name(const Query& query) {
  constexpr const char* names[] = {"glGetFloatv",   "glGetDoublev", "glGetIntegerv",
                                   "glGetBooleanv", "glGetFixedv",  "glIsEnabled"};
  return query.param == Param::ArrayPointer ? "glGetPointerv" : names[static_cast<std::size_t>(query.type)];
}

Facts after_refusal() { return fact("after a refused call", Circumstance); }
Facts is_fogged() { return fact("fogged", Hidden); }
Facts was_set() { return fact("was set", Hidden); }
Facts is_query() { return fact("query", Hidden); }
Facts is_due(const Step& step, int error) {
  const auto* list = std::get_if<List>(&step.action);
  return fact(list && !list->execute  ? "compiling"
              : error == gl::no_error ? "no error is due"
                                      : "an error is due",
              Hidden);
}

}  // namespace fogcheck
