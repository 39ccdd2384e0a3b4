#include "reference/findings/wrong_state.hpp"

#include <map>
#include <ranges>

#include "cases/format/scene_json.hpp"
#include "reference/findings/inquiry.hpp"
#include "reference/findings/join.hpp"

namespace fogcheck {
namespace {

constexpr Param drawn_with[] = {Param::Mode, Param::Density, Param::Start, Param::End, Param::Color};

using Answers = std::map<Param, Vec4>;

/// The case, and then a query of each parameter that goes into its picture.
Case with_queries(const Case& start) {
  auto scene = start.scene;
  for (const auto param : drawn_with) scene.steps.push_back({Query{param}});
  return with_scene(start, std::move(scene));
}

/// Some cases are right once they have queries, such as one that then gets a new context.
std::shared_ptr<Trial> ask_after_picture(const Bug& bug, const Trials& trials, const DrawTrial& draw) {
  constexpr std::size_t most_members = 4;
  Trials shown = {bug.smallest};
  for (const auto& member : bug.members | std::views::take(most_members)) shown.push_back(trials[member.trial]);
  for (const auto& trial : shown) {
    // A numbered fog type takes no queries.
    if (!trial || trial->the_case.scene.fog_type) continue;
    if (auto asked = draw(with_queries(trial->the_case), 0); asked && asked->is_picture_wrong()) return asked;
  }
  return nullptr;
}

/// Those of with_queries().
Answers wrong_answers(const Detective& detective) {
  const auto& scene = detective.reference.the_case().scene;
  Answers answers;
  for (auto step = scene.steps.size() - std::size(drawn_with); step < scene.steps.size(); ++step) {
    const auto param = std::get<Query>(scene.steps[step].action).param;
    if (detective.wrong.contains(step) && detective.observation.readings[step].values.size() == info(param).size())
      std::ranges::copy(detective.observation.readings[step].values, answers[param].begin());
  }
  return answers;
}

/// Whether the picture would be right, had the last draws these values.
bool predict_picture(Detective& detective, const Answers& answers) {
  auto trace = detective.reference.trace();
  const auto last = trace.batches.back().state.params;
  for (const auto& [param, value] : answers)
    for (auto& batch : trace.batches)
      if (auto& own = batch.state.params[param]; own == last[param]) own = value;
  const auto curve = trace.batches.back().state.curve();
  // A value that GL refuses says nothing of the picture. Unless one was given, it is the query that is wrong.
  const bool is_refused = !find_token(tokens::modes, curve.mode()) || curve.density < 0;
  return is_refused ? std::ranges::any_of(detective.reference.the_case().scene.steps, &Step::stated_error)
                    : !detective.misfits(std::move(trace)).contains(picture_part);
}

/// The parameters whose wrong answers account for the wrong picture. None if it has another cause.
std::set<Param> params_to_blame(const Trial& trial, const std::vector<Applied>& given) {
  std::set<Param> params;
  trial.investigate(given, [&](Detective& detective) {
    const auto answers = wrong_answers(detective);
    if (!predict_picture(detective, answers)) return;
    for (const auto& [param, value] : answers) {
      auto others = answers;
      others.erase(param);
      if (!predict_picture(detective, others)) params.insert(param);
    }
  });
  return params;
}

std::vector<Applied> other_laws(const std::vector<Bug>& bugs, const Bug& own, const Trial& trial) {
  std::vector<Applied> laws;
  for (const auto& bug : bugs)
    if (&bug != &own && bug.cause.fault && !bug.members.empty())
      laws.push_back({bug.cause.fault.get(), events_for(trial, bug.cause, bug.when)});
  return laws;
}

/// Whether the bug is behind the trial's answer for the parameter, or behind a call that should have been refused.
bool spoils(const Bug& bug, const Trial& trial, Param param) {
  const bool names_it = includes(bug.when.with | bug.cause.needs, is_query() | fact(param_words(param)));
  // A few wrong answers with no name and no conditions stand for no others.
  const bool is_vague = bug.cause.id == "wrong-answer" && !bug.is_exact && bug.members.size() <= 2;
  const auto is_its = [&](const Cause& own) {
    if (is_vague && own.sentence != bug.cause.sentence) return false;
    return (own.id == bug.cause.id || (names_it && own.id == "wrong-answer")) &&
           asked_at(trial.the_case.scene, *own.at.begin()).value_or(param) == param &&
           bug.when.holds(shared_facts(trial.events(), own.kind, own.at));
  };
  return bug.cause.kind == Event::Kind::Step && !bug.members.empty() && (names_it || !bug.cause.is_changed_value()) &&
         std::ranges::any_of(trial.diagnosis.causes, is_its);
}

/// The one that says more leads.
void join(Bug& of_answers, Bug& of_pictures) {
  constexpr std::size_t few = 4;
  const bool is_wide = of_pictures.members.size() > few;
  const bool pictures_lead =
      is_wide && of_pictures.cause.breadth < Cause::Breadth::Symptom && !of_answers.cause.is_changed_value();
  auto& first = pictures_lead ? of_pictures : of_answers;
  const std::string_view ending = pictures_lead ? ", in queries too" : ", and is drawn so";
  if ((is_wide || first.cause.is_changed_value()) && !first.what.ends_with(ending)) first.what += ending;
  take_members(first, pictures_lead ? of_answers : of_pictures);
}

}  // namespace

void join_wrong_state(std::vector<Bug>& bugs, const std::vector<std::shared_ptr<Trial>>& trials,
                      const DrawTrial& draw) {
  if (std::ranges::none_of(bugs, [](const Bug& bug) { return bug.cause.kind == Event::Kind::Step; })) return;
  for (auto& bug : bugs) {
    if (bug.cause.kind != Event::Kind::Draw || bug.cause.blame != Blame::Fog) continue;
    const auto asked = ask_after_picture(bug, trials, draw);
    // The picture is a part of its own only where every answer is right.
    if (!asked || asked->diagnosis.parts.contains(picture_part)) continue;
    auto params = params_to_blame(*asked, {});
    if (params.empty()) params = params_to_blame(*asked, other_laws(bugs, bug, *asked));
    for (const auto param : params) {
      const auto other = std::ranges::find_if(bugs, [&](const Bug& one) { return spoils(one, *asked, param); });
      if (other != bugs.end()) join(*other, bug);
    }
  }
  std::erase_if(bugs, [](const Bug& bug) { return bug.members.empty(); });
}

}  // namespace fogcheck
