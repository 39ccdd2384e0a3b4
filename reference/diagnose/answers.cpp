// Tells a wrong error or answer as what the driver did.
#include <fmt/format.h>

#include <bit>

#include "reference/diagnose/detective.hpp"

namespace fogcheck {
namespace {

using Breadth = Cause::Breadth;

/// The parameters that a step sets or queries, in the lists that it calls too.
std::set<Param> params_of(const Scene& scene, const Step& whole) {
  std::set<Param> params;
  const auto note = [&](const Step& step) {
    if (const auto* set = std::get_if<Set>(&step.action))
      for (const auto& assignment : set->assignments) params.insert(assignment.param);
    if (const auto* query = std::get_if<Query>(&step.action)) params.insert(query->param);
    if (std::holds_alternative<CoordPointer>(step.action))
      params.insert({Param::ArrayType, Param::ArrayStride, Param::ArrayBuffer, Param::ArrayPointer});
  };
  const auto* call = std::get_if<CallList>(&whole.action);
  for (const auto& step : scene.steps) {
    const auto* list = std::get_if<List>(&step.action);
    if (std::span one(&step, 1); &step == &whole || (call && list && list->id == call->id)) for_each_step(one, note);
  }
  return params;
}

/// Whether a refused call gave the number.
bool gave(const Step& step, Param param, double number) {
  if (const auto* pointer = std::get_if<CoordPointer>(&step.action))
    return number == (param == Param::ArrayType     ? pointer->type
                      : param == Param::ArrayStride ? pointer->stride
                                                    : pointer->offset);
  const auto* set = std::get_if<Set>(&step.action);
  return set && std::ranges::any_of(set->assignments, [&](const Assignment& a) {
           return a.param == param && std::abs(a.value[0] - number) <= op_error * std::abs(number);
         });
}

class Teller {
 public:
  Teller(const Detective& detective, const StepCheck& check)
      : reference_(detective.reference),
        scene_(reference_.the_case().scene),
        readings_(detective.observation.readings),
        check_(check),
        step_(scene_.steps[check.step]),
        expected_(reference_.trace().expectations[check.step]) {}

  [[nodiscard]] bool is_of_error() const {
    return std::ranges::count(expected_.errors, readings_[check_.step].error) == 0;
  }

  [[nodiscard]] Cause error(bool is_outside_fog) const {
    const std::string_view caller = std::holds_alternative<UseProgram>(step_.action) ? "loading a program"
                                    : std::holds_alternative<Query>(step_.action)    ? "a query"
                                    : params_of(scene_, step_).empty() && step_.stated_error == gl::no_error
                                        ? "a call in drawing"
                                        : "a call";
    const auto deed = fmt::format("{} raised {}", caller, check_.actual);
    const bool is_missed = readings_[check_.step].error == gl::no_error;
    const auto general = fmt::format("{}, where {} is due", deed, is_missed ? "one" : check_.expected);
    auto cause = made(general, check_.complaint, general);
    cause.needs = is_due(step_, expected_.errors.front());
    const bool is_of_state = !params_of(scene_, step_).empty() || step_.stated_error != gl::no_error;
    if (is_of_state && !is_outside_fog) return cause;
    // The step may be no more than the first after the scene's set-up, so the whole case has the facts.
    const auto* ending = is_outside_fog ? " with fog off too" : "";
    cause.id = cause.general =
        fmt::format("{} raised {}{}", caller == "loading a program" ? caller : "a call", check_.actual, ending);
    cause.sentence = check_.subject + ending;
    cause.kind = Event::Kind::Case;
    cause.at = {0};
    cause.needs = {};
    cause.breadth = Breadth::Description;
    cause.blame = is_outside_fog ? Blame::Other : Blame::Fog;
    return cause;
  }

  [[nodiscard]] Cause wrong_answer() const {
    auto cause = made("wrong-answer", check_.complaint, "a query gives a wrong answer");
    cause.breadth = Breadth::Description;
    return cause;
  }

  [[nodiscard]] std::optional<Cause> fact_of_answer() const {
    const auto& query = std::get<Query>(step_.action);
    const auto& values = readings_[check_.step].values;
    const auto getter = getter_name(query);
    const auto by_getter = [&](const char* id, const std::string& deed) {
      return made(id, getter + deed, "glGet" + deed);
    };
    if (std::ranges::all_of(values, [](double value) { return value == unanswered; }))
      return by_getter("get-nothing", " wrote nothing");
    if (values.size() > expected_.answer_size) return by_getter("get-too-much", " wrote more values than are due");
    if (values.back() == unanswered) return by_getter("get-too-little", " wrote fewer values than are due");
    const double got = values.front(), due = expected_.answers.front()[0].mid();
    for (std::size_t i = 0; i < check_.step; ++i)
      if (readings_[i].error != gl::no_error && scene_.steps[i].stated_error != gl::no_error &&
          gave(scene_.steps[i], query.param, got) && is_borne_out(i))
        return stored_anyway();
    const bool is_whole = query.type == QueryType::Integer || query.type == QueryType::Fixed;
    constexpr double fixed_one = 65536, largest = std::numeric_limits<std::int32_t>::max();
    if (is_whole && due != 0 && got == std::bit_cast<std::int32_t>(static_cast<float>(due)))
      return by_getter("get-float-bits", " gave the bits of a float");
    const auto kind = info(query.param).kind;
    if (kind == ValueKind::Choice && got == due * fixed_one)
      return by_getter("get-scaled", " multiplied an enum by 65536");
    if (is_whole && kind == ValueKind::Number && std::abs(due) >= largest)
      return by_getter("get-overflow", " overflowed, where it must saturate");
    if (is_whole && kind == ValueKind::Number && std::abs(due) - std::abs(got) == 1 &&
        got == std::trunc(expected_.held[0]))
      return by_getter("get-truncated", " cut off the fraction, where it must round");
    const auto is_unclamped = [&](std::size_t i) {
      return (values[i] < 0 || values[i] > 1) &&
             std::clamp(values[i], 0.0, 1.0) == std::round(expected_.answers.front()[i].mid() * 1024) / 1024;
    };
    if (kind == ValueKind::Rgba && !is_whole && values.size() == 4 &&
        std::ranges::any_of(std::array{0U, 1U, 2U, 3U}, is_unclamped))
      return made("get-unclamped", "FOG_COLOR reads back unclamped", {});
    for (const auto other : {Param::Start, Param::End, Param::Density})
      if (kind == ValueKind::Number && got != 0 && got != 1 &&
          std::abs(got - stored({other})) <= op_error * std::abs(got) && other != query.param)
        return read_as(query.param, other);
    return std::nullopt;
  }

 private:
  [[nodiscard]] Cause read_as(Param asked, Param other) const {
    const auto deed = " reads as " + param_words(other);
    auto cause = made(fmt::format("get-{}", info(other).name), param_words(asked) + deed, "a query" + deed);
    cause.needs |= was_set();
    return cause;
  }

  /// Another bug may leave a type or a stride that a refused glFogCoordPointer happens to give, but hardly both.
  [[nodiscard]] bool is_borne_out(std::size_t refused) const {
    const auto& call = scene_.steps[refused];
    for (auto i = refused + 1; i < readings_.size() && std::holds_alternative<CoordPointer>(call.action); ++i) {
      const auto* query = std::get_if<Query>(&scene_.steps[i].action);
      if (!query) break;
      if ((query->param == Param::ArrayType || query->param == Param::ArrayStride) && !readings_[i].values.empty() &&
          !gave(call, query->param, readings_[i].values.front()))
        return false;
    }
    return true;
  }

  [[nodiscard]] Cause stored_anyway() const {
    auto cause = made("stored-anyway", "a call raised the error and stored the value anyway", {});
    cause.needs |= after_refusal();
    return cause;
  }

  [[nodiscard]] Cause made(std::string id, std::string sentence, std::string general) const {
    return {.id = std::move(id),
            .sentence = std::move(sentence),
            .general = std::move(general),
            .kind = Event::Kind::Step,
            .at = {check_.step},
            .needs = is_query() | is_due(step_, gl::no_error),
            .explains = {check_.step}};
  }

  /// What a parameter holds at this step.
  [[nodiscard]] double stored(const Query& query) const {
    auto scene = scene_;
    scene.steps[check_.step].action = Query{query.param};
    return trace_scene(scene, reference_.driver()).expectations[check_.step].answers.front()[0].mid();
  }

  const Reference& reference_;
  const Scene& scene_;
  const std::vector<Reading>& readings_;
  const StepCheck& check_;
  const Step& step_;
  const Expectation& expected_;
};

}  // namespace

Parts tell_answers(Detective& detective) {
  constexpr std::size_t most_parts = 32;
  const auto& scene = detective.reference.the_case().scene;
  Parts parts;
  std::set<Param> spoiled;
  for (const auto& check : detective.judgement.checks) {
    if (check.grade != Grade::Fail || parts.size() == most_parts) continue;
    const Teller teller(detective, check);
    const auto params = params_of(scene, scene.steps[check.step]);
    if (teller.is_of_error()) {
      const bool is_outside_fog = parts.empty() && !detective.judgement.outside_fog.empty();
      auto cause = teller.error(is_outside_fog);
      // After a call that fails for no reason of fog's, little else can be trusted.
      const bool ends = cause.kind == Event::Kind::Case;
      detective.causes.push_back(std::move(cause));
      parts.insert(check.step);
      if (ends) break;
      if (!std::holds_alternative<Query>(scene.steps[check.step].action)) spoiled.insert(params.begin(), params.end());
    } else if (!std::ranges::includes(spoiled, params)) {
      if (auto cause = teller.fact_of_answer()) detective.causes.push_back(*std::move(cause));
      detective.causes.push_back(teller.wrong_answer());
      parts.insert(check.step);
    }
  }
  return parts;
}

}  // namespace fogcheck
