// Holds each step's error and answer against what the specification allows.
#include <fmt/ranges.h>

#include "reference/judge/judge.hpp"

namespace fogcheck {
namespace {

std::string number_text(double value, const Query& query) {
  const auto& row = info(query.param);
  const bool named = row.kind == ValueKind::Choice && query.type != QueryType::Boolean && std::abs(value) < 1 << 24;
  if (named && value == std::floor(value)) return gl_spelling(row.choices, static_cast<int>(value));
  return value == std::floor(value) ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", value);
}

std::string listed(const std::vector<std::string>& items) {
  return items.size() == 1 ? items[0] : fmt::format("({})", fmt::join(items, ", "));
}

std::string answers_text(const Expectation& expected, const Query& query) {
  std::vector<std::string> options;
  for (const auto& answer : expected.answers) {
    std::vector<std::string> parts;
    for (const auto& range : std::span(answer).first(expected.answer_size)) {
      if (!range.is_bounded())
        parts.emplace_back(range.lo > 0 ? "an address" : "anything");
      else if (range.width() == 0)
        parts.push_back(number_text(range.lo, query));
      else if (range.width() < 1e-3 * std::max(range.magnitude(), 0.1))
        parts.push_back(fmt::format("{:.5g}", range.mid()));
      else
        parts.push_back(fmt::format("{:.7g} to {:.7g}", range.lo, range.hi));
    }
    if (std::ranges::count(options, listed(parts)) == 0) options.push_back(listed(parts));
  }
  return fmt::format("{}", fmt::join(options, " or "));
}

std::string params_of(const std::vector<Step>& steps) {
  std::vector<std::string_view> names;
  for_each_step(steps, [&](const Step& step) {
    if (const auto* set = std::get_if<Set>(&step.action))
      for (const auto& assignment : set->assignments) {
        const auto& row = info(assignment.param);
        names.push_back(row.gl_name.empty() ? row.name : row.gl_name);
      }
  });
  return names.size() == 1 ? std::string(names[0]) : "";
}

/// The step in GL's words.
std::string doing(const Scene& scene, const Step& step) {
  const auto in_list = [](const List& list, std::string_view verb) {
    const auto param = params_of(list.steps);
    return param.empty() ? fmt::format("{} a display list", verb) : fmt::format("setting {} in a display list", param);
  };
  return std::visit(
      Overloaded{[&](const Set&) { return "setting " + (params_of({step}).empty() ? "state" : params_of({step})); },
                 [&](const List& list) { return in_list(list, "compiling"); },
                 [&](const CallList& call) {
                   for (const auto& other : scene.steps)
                     if (const auto* list = std::get_if<List>(&other.action); list && list->id == call.id)
                       return in_list(*list, "calling");
                   return std::string("calling a display list");
                 },
                 [](const InsideBegin&) { return std::string("a call inside Begin/End"); },
                 [](const Query& query) { return fmt::format("querying {}", info(query.param).gl_name); },
                 [](const CoordPointer&) { return std::string("glFogCoordPointer"); },
                 [](const UseProgram&) { return std::string("loading the program"); },
                 [](const Perform& one) { return fmt::format("the operation {}", info(one.operation).name); },
                 [](const Push&) { return std::string("pushing attributes"); },
                 [](const Pop&) { return std::string("popping attributes"); },
                 [](const auto&) { return std::string("drawing"); }},
      step.action);
}

std::string subject(const Scene& scene, const Step& step, const std::string& call) {
  const auto* query = std::get_if<Query>(&step.action);
  const auto param = query ? std::string(info(query->param).gl_name) : params_of({step});
  if (call.empty()) return doing(scene, step);
  if (std::holds_alternative<UseProgram>(step.action) || std::holds_alternative<CallList>(step.action))
    return fmt::format("{} ({})", doing(scene, step), call);
  if (std::holds_alternative<List>(step.action)) return call + " in a display list";
  return param.empty() || (!call.starts_with("glFog") && !query) ? call : fmt::format("{}({})", call, param);
}

std::string error_text(int error) { return error == gl::no_error ? "no error" : gl_spelling(tokens::errors, error); }

/// A stored colour is granted what a pixel is: 1/255 beyond its range, with a warning.
double margin_for(const Query& query) {
  if (query.param != Param::Color || query.type == QueryType::Boolean) return 0;
  return code_step(8) * (query.type == QueryType::Integer ? 0x1p31 : query.type == QueryType::Fixed ? 0x1p16 : 1);
}

bool answer_fits(const Expectation& expected, const std::vector<double>& values, double margin = 0) {
  if (values.size() != expected.answer_size) return false;
  return std::ranges::any_of(expected.answers, [&](const ColorRange& answer) {
    return std::ranges::equal(std::span(answer).first(values.size()), values,
                              [=](Interval range, double value) { return range.excess(value) <= margin; });
  });
}

}  // namespace

std::vector<StepCheck> check_steps(const Scene& scene, const Trace& trace, const std::vector<Reading>& readings) {
  std::vector<StepCheck> checks;
  for (std::size_t i = 0; i < std::min(readings.size(), scene.steps.size()); ++i) {
    const auto& expected = trace.expectations[i];
    const auto& [error, values, call] = readings[i];
    const auto* query = std::get_if<Query>(&scene.steps[i].action);
    const bool error_fits = std::ranges::count(expected.errors, error) > 0;
    if (!query && error == gl::no_error && error_fits && !trace.undefined) continue;
    StepCheck check{i, Grade::Pass, error_text(expected.errors.front()), error_text(error), {}, {}};
    if (!error_fits && !expected.undefined) {
      check.grade = std::ranges::count(expected.warned_errors, error) > 0 ? Grade::Warn : Grade::Fail;
      check.subject = fmt::format("{} raised {}", subject(scene, scene.steps[i], call), check.actual);
      check.complaint = fmt::format("{}, where {} is due", check.subject, check.expected);
    } else if (query && error == gl::no_error) {
      std::vector<std::string> parts;
      parts.reserve(values.size());
      for (const double value : values) parts.push_back(number_text(value, *query));
      check.expected = answers_text(expected, *query);
      check.actual = listed(parts);
      if (!expected.undefined && !answer_fits(expected, values)) {
        check.grade = answer_fits(expected, values, margin_for(*query)) ? Grade::Warn : Grade::Fail;
        check.subject = info(query->param).gl_name;
        const bool is_unwritten = std::ranges::all_of(values, [](double value) { return value == unanswered; });
        check.complaint = fmt::format("{} {}, where {} is due", check.subject,
                                      is_unwritten ? "was not written" : "reads as " + check.actual, check.expected);
      }
    }
    if (expected.undefined) check.expected = "anything";
    checks.push_back(std::move(check));
  }
  return checks;
}

}  // namespace fogcheck
