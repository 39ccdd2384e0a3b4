// Cases and the reference check one another.
#include <fmt/format.h>

#include "reference/judge/judge.hpp"
#include "reference/judge/model_search.hpp"

namespace fogcheck {
namespace {

void check_stated_steps(const Reference& reference, std::vector<std::string>& problems) {
  const auto& scene = reference.the_case().scene;
  auto trace = reference.trace();
  std::vector<Reading> stated;
  for (std::size_t i = 0; i < scene.steps.size(); ++i) {
    const auto* query = std::get_if<Query>(&scene.steps[i].action);
    stated.push_back({scene.steps[i].stated_error, query ? query->stated : std::vector<double>{}});
    auto& expected = trace.expectations[i];
    expected.warned_errors.clear();
    if (query && query->stated.empty()) expected.answer_size = 0;
    // People write four or five digits.
    for (auto& answer : expected.answers)
      for (auto& range : answer)
        if (range.width() > 0) range = range.widened(1e-4 * range.magnitude());
  }
  for (const auto& check : check_steps(scene, trace, stated)) {
    if (check.grade == Grade::Pass) continue;
    const auto& step = scene.steps[check.step];
    const bool forgot_error =
        step.stated_error == gl::no_error && trace.expectations[check.step].errors.front() != gl::no_error;
    const bool is_density =
        std::holds_alternative<Set>(step.action) && trace.expectations[check.step].errors.front() == gl::invalid_value;
    problems.push_back(
        forgot_error ? fmt::format(R"({}: GL refuses {} with {}. Correct the value, or state the "error" on a step.)",
                                   step.place, is_density ? "a negative density" : "this", check.expected)
                     : fmt::format("{}: the case says {}, but the reference gives {}.", step.place, check.actual,
                                   check.expected));
  }
}

/// The choices that give the entry's pixel to the named model, or to any model.
std::vector<Choice> choices_for(const Canvas& canvas, const ExpectedPixel& expected, const std::string& name) {
  const auto& groups = canvas.groups();
  Choice base(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const auto found = std::ranges::find(groups[group].models, name, &Model::name);
    if (found != groups[group].models.end())
      base[group] = static_cast<std::size_t>(found - groups[group].models.begin());
  }
  const int top = canvas.group_of(canvas.run_at(expected.x, expected.y).layer);
  if (top < 0) return {base};
  const auto group = static_cast<std::size_t>(top);
  const auto& batch = canvas.trace().batches[groups[group].batch];
  // Where the distance is given or there is no fog, several names mean the same.
  auto own_name = name;
  if (!name.empty() && has_explicit_distance(batch))
    own_name = name.ends_with("vertex") ? "plane/vertex" : "plane/fragment";
  if (!is_fogged(batch)) own_name.clear();
  std::vector<Choice> choices;
  for (base[group] = 0; base[group] < groups[group].models.size(); ++base[group])
    if (own_name.empty() || groups[group].models[base[group]].name() == own_name) choices.push_back(base);
  return choices;
}

std::string reference_value(Canvas& canvas, const ExpectedPixel& expected, const Choice& choice) {
  const auto layer = canvas.run_at(expected.x, expected.y).layer;
  const auto facts = canvas.pixel(expected.x, expected.y, layer, choice);
  const auto& color = (facts.allowed.end() - 1)->color;
  const int top = canvas.group_of(layer);
  const auto group = static_cast<std::size_t>(top);
  const auto source = top < 0 ? "the background is" : canvas.groups()[group].models[choice[group]].name() + " gives";
  if (canvas.trace().target == Target::Index)
    return fmt::format("{} {:.4g}", source, color[0].mid() * code_scale(canvas.bits()[0]));
  return fmt::format("{} [{:.4f}, {:.4f}, {:.4f}, {:.4f}]", source, color[0].mid(), color[1].mid(), color[2].mid(),
                     color[3].mid());
}

void check_stated_pixels(Reference& reference, std::vector<std::string>& problems) {
  auto& canvas = reference.canvas();
  const auto& expect = reference.the_case().expect;
  std::vector<ExpectedPixel> for_all;
  for (std::size_t i = 0; i < expect.size(); ++i) {
    const auto& expected = expect[i];
    const auto choices = choices_for(canvas, expected, expected.model);
    if (choices.empty()) {
      problems.push_back(fmt::format("expect[{}].model: the case's type or distance rules out {}.", i, expected.model));
    } else if (std::ranges::none_of(choices,
                                    [&](const Choice& c) { return expectation_excess(canvas, expected, c) <= 0; })) {
      problems.push_back(fmt::format("expect[{}]: {} gives this colour at pixel [{}, {}]: {}.", i,
                                     expected.model.empty() ? "no legal model" : "no form of its model", expected.x,
                                     expected.y, reference_value(canvas, expected, choices.front())));
    } else if (expected.model.empty()) {
      for_all.push_back(expected);
    }
  }
  if (!ModelSearch(canvas, nullptr, {}, for_all).find(true))
    problems.emplace_back(R"(expect: no one legal model gives all of these colours. Limit entries to their "model".)");
}

/// A case that a blank picture would pass must not look like a test.
void check_something_is_certain(const Case& the_case, const Canvas& canvas, std::vector<std::string>& problems) {
  int doubtful = 0;
  bool seen = false;
  for (const auto& run : canvas.runs()) {
    for (int layer = run.layer; layer >= 0; layer = canvas.layer(layer).below)
      if (canvas.layer(layer).certain && canvas.group_of(layer) >= 0) return;
    seen |= canvas.group_of(run.layer) >= 0;
    const auto& top = canvas.primitive_of(run.layer);
    if (top.kind == Primitive::Kind::Face) doubtful += run.x.end - run.x.begin;
  }
  const auto clears = std::ranges::count_if(canvas.trace().batches,
                                            [](const Batch& b) { return std::holds_alternative<Clear>(b.shape); });
  if (!seen && clears == 1 && !canvas.groups().empty() && the_case.expect.empty() &&
      !has_queries_or_errors(the_case.scene))
    problems.emplace_back(
        "geometry: none of it is in view and unculled, so an empty picture would pass. The camera looks along -z, and "
        "with no \"projection\" it sees only -1 to 1. If that is meant, \"expect\" the background at some pixel.");
  if (doubtful > std::max(canvas.trace().width * canvas.trace().height / 5, 16))
    problems.emplace_back(
        "geometry: rounding leaves no pixel of it certain, so an empty picture would pass. Keep faces off the near and "
        "far planes, "
        "cut huge ones with \"grid\" or move the near plane out, and make tiny ones larger than a pixel. A polygon "
        "must be flat and convex.");
}

}  // namespace

std::vector<std::string> validate(const Case& the_case) {
  std::vector<std::string> problems;
  try {
    const auto driver = ideal_driver(the_case.scene);
    Reference reference(the_case, driver, driver.bits);
    check_stated_steps(reference, problems);
    check_stated_pixels(reference, problems);
    check_something_is_certain(the_case, reference.canvas(), problems);
  } catch (const InputError& error) {
    problems.push_back(fmt::format("{}: {}", error.place, error.what()));
  }
  for (auto& problem : problems) problem = fmt::format("{}: case \"{}\": {}", the_case.file, the_case.name, problem);
  return problems;
}

}  // namespace fogcheck
