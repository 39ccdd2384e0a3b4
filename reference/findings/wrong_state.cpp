#include "reference/findings/wrong_state.hpp"

#include "cases/format/scene_json.hpp"
#include "reference/findings/join.hpp"

namespace fogcheck {
namespace {

/// The case, and then a query of each parameter that goes into its picture.
Case with_queries(const Case& start) {
  auto scene = start.scene;
  for (const auto param : {Param::Mode, Param::Density, Param::Start, Param::End, Param::Color})
    scene.steps.push_back({Query{param}});
  return with_scene(start, std::move(scene));
}

/// Whether the picture would be right, had the last draws the values that the last queries gave.
bool answers_predict_picture(const Trial& trial) {
  bool predicts = false;
  trial.investigate({}, [&](Detective& detective) {
    auto trace = trial.trace();
    const auto last = trace.batches.back().state.params;
    for (const auto& check : detective.judgement.checks) {
      const auto* query = std::get_if<Query>(&trial.the_case.scene.steps[check.step].action);
      const auto& values = detective.observation.readings[check.step].values;
      if (!query || check.grade != Grade::Fail || check.step < trace.batches.back().step ||
          values.size() != info(query->param).size())
        continue;
      for (auto& batch : trace.batches)
        if (auto& own = batch.state.params[query->param]; own == last[query->param])
          std::ranges::copy(values, own.begin());
    }
    const auto curve = trace.batches.back().state.curve();
    // A value that GL refuses says nothing of the picture. Unless one was given, it is the query that is wrong.
    const bool is_refused = !find_token(tokens::modes, curve.mode()) || curve.density < 0;
    predicts = is_refused ? std::ranges::any_of(trial.the_case.scene.steps, &Step::stated_error)
                          : !detective.misfits(std::move(trace)).contains(picture_part);
  });
  return predicts;
}

}  // namespace

void join_wrong_state(std::vector<Bug>& bugs, const std::vector<std::shared_ptr<Trial>>& trials,
                      const DrawTrial& draw) {
  constexpr std::size_t few = 4;
  if (std::ranges::none_of(bugs, [](const Bug& bug) { return bug.cause.kind == Event::Kind::Step; })) return;
  for (auto& other : bugs) {
    if (other.members.size() > few || other.cause.kind != Event::Kind::Draw || other.cause.blame != Blame::Fog)
      continue;
    const auto asked =
        draw(with_queries((other.smallest ? other.smallest : trials[other.members.front().trial])->the_case), 0);
    if (!asked || !asked->is_picture_wrong() || !answers_predict_picture(*asked)) continue;
    const auto gives_such_answers = [&](const Bug& bug) {
      return bug.cause.kind == Event::Kind::Step && std::ranges::any_of(asked->diagnosis.causes, [&](const Cause& own) {
               return own.id == bug.cause.id && bug.when.holds(shared_facts(asked->events(), own.kind, own.at));
             });
    };
    if (const auto host = std::ranges::find_if(bugs, gives_such_answers); host != bugs.end())
      take_members(*host, other);
  }
  std::erase_if(bugs, [](const Bug& bug) { return bug.members.empty(); });
}

}  // namespace fogcheck
