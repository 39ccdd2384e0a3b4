// Cases and the reference check one another.
#include <fmt/format.h>

#include "cases/generate/control.hpp"
#include "cases/scene/input_error.hpp"
#include "reference/judge/capture.hpp"
#include "reference/judge/search.hpp"
#include "reference/judge/sureness.hpp"

namespace fogcheck {
namespace {

void check_stated_steps(const Reference& reference, std::vector<std::string>& problems) {
  const auto& scene = reference.the_case().scene;
  Trace trace{.expectations = reference.trace().expectations, .undefined = reference.trace().undefined};
  std::vector<Reading> stated;
  for (std::size_t i = 0; i < scene.steps.size(); ++i) {
    const auto* query = std::get_if<Query>(&scene.steps[i].action);
    stated.push_back({scene.steps[i].stated_error, query ? query->stated : std::vector<double>{}});
    auto& expected = trace.expectations[i];
    expected.warned_errors.clear();
    if (query && query->stated.empty()) expected.answer_size = 0;
    // People write four or five digits.
    constexpr double typed_error = 1e-4;
    for (auto& answer : expected.answers)
      for (auto& range : answer)
        if (range.width() > 0) range = range.widened(typed_error * range.magnitude());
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

int top_group(const Fragments& fragments, const ExpectedPixel& expected) {
  return fragments.group(fragments.coverage().run_at(expected.x, expected.y).layers.back());
}

/// The hypotheses that give the entry's pixel to its own model, or to any if it names none.
std::vector<Hypothesis> hypotheses_for(const Reference& reference, const ExpectedPixel& expected) {
  const auto* named = find_model(expected.model);
  Hypothesis base;
  for (const auto& laws : reference.legal().laws) {
    const auto found = std::ranges::find(laws, named, [](const Law& law) { return &law.model.name(); });
    base.push_back(found == laws.end() ? &laws.front() : &*found);
  }
  const int top = top_group(reference.fragments(), expected);
  if (top == no_group) return {base};
  const auto is_it = [&](const Law& law) {
    // Where the distance is given or there is no fog, several names mean the same.
    if (!named || law.source == DistanceSource::Unused) return true;
    if (law.source == DistanceSource::EyePosition) return &law.model.name() == named;
    return (law.model.evaluation == Evaluation::Vertex) == (named->evaluation == Evaluation::Vertex);
  };
  std::vector<Hypothesis> hypotheses;
  for (const auto& law : reference.legal().laws[static_cast<std::size_t>(top)])
    if (is_it(law)) hypotheses.emplace_back(base)[static_cast<std::size_t>(top)] = &law;
  return hypotheses;
}

std::string reference_value(const Fragments& fragments, Solver& solver, const ExpectedPixel& expected) {
  const auto layers = fragments.coverage().run_at(expected.x, expected.y).layers;
  PixelFacts facts;
  solver.solve({expected.x, expected.y}, layers, facts);
  const auto& color = (facts.allowed.end() - 1)->color;
  const auto source =
      top_group(fragments, expected) == no_group
          ? "the background is"
          : fmt::format("{} gives",
                        solver.law(layers.back()).look ? "the look" : solver.law(layers.back()).model.name().name);
  if (info(fragments.trace().target).channels == 1)
    return fmt::format("{} {:.4g}", source, color[0].mid() / fragments.buffer().unit);
  return fmt::format("{} [{:.4f}, {:.4f}, {:.4f}, {:.4f}]", source, color[0].mid(), color[1].mid(), color[2].mid(),
                     color[3].mid());
}

void check_stated_pixels(const Reference& reference, std::vector<std::string>& problems) {
  const auto& fragments = reference.fragments();
  const auto& expect = reference.the_case().expect;
  Solver solver(fragments);
  std::vector<ExpectedPixel> for_all;
  for (std::size_t i = 0; i < expect.size(); ++i) {
    const auto& expected = expect[i];
    const auto hypotheses = hypotheses_for(reference, expected);
    const auto gives_it = [&](const Hypothesis& hypothesis) {
      solver.assume(hypothesis);
      return is_met(fragments, solver, expected);
    };
    if (hypotheses.empty()) {
      problems.push_back(fmt::format("expect[{}].model: the case's type or distance rules out {}.", i, expected.model));
    } else if (std::ranges::none_of(hypotheses, gives_it)) {
      solver.assume(hypotheses.front());
      problems.push_back(fmt::format("expect[{}]: {} gives this colour at pixel [{}, {}]: {}.", i,
                                     expected.model.empty() ? "no legal model" : "no form of its model", expected.x,
                                     expected.y, reference_value(fragments, solver, expected)));
    } else if (expected.model.empty()) {
      for_all.push_back(expected);
    }
  }
  if (for_all.size() > 1 &&
      !Search({fragments, {fragments.buffer().bits, {}}}, reference.legal(), nullptr, for_all).find_any())
    problems.emplace_back(R"(expect: no one legal model gives all of these colours. Limit entries to their "model".)");
}

void check_capture(const Reference& reference) {
  const auto& scene = reference.the_case().scene;
  const auto& state = reference.trace().batches.back().state;
  if (!state.shows_fog() || state.has_given_distance() || scene.fog_type || !state.curve().is_defined())
    throw InputError("a capture's fog is enabled, goes by depth, and has no type, and no start that equals its end.",
                     "fog");
  const DepthView trial({1, 1, {0.5}}, scene.capture.value(), state.projection);
}

std::optional<std::string> outside_look(const Scene& scene, const std::shared_ptr<const Look>& look) {
  const auto driver = ideal_driver(scene);
  const Geometry geometry(trace_scene(scene, driver), raster_options(scene, driver, driver.bits));
  return outside_look(geometry.groups, {.fog_type = scene.fog_type, .look = look});
}

}  // namespace

std::optional<std::string> reason_to_skip(const Case& the_case, const std::shared_ptr<const Look>& look) {
  if (!look) return std::nullopt;
  if (auto reason = outside_look(the_case.scene, look); reason || the_case.scene.capture) return reason;
  const auto driver = ideal_driver(the_case.scene);
  if (const auto blind_spot = find_blind_spot(Reference(the_case, driver, driver.bits, {.look = look})))
    return "under this look a wrong picture could pass: " + blind_spot->substr(0, blind_spot->find(". "));
  return std::nullopt;
}

std::vector<std::string> validate(const Case& the_case, const std::shared_ptr<const Look>& look) {
  std::vector<std::string> problems;
  try {
    const auto driver = ideal_driver(the_case.scene);
    const Reference reference(the_case, driver, driver.bits,
                              {.look = look && !outside_look(the_case.scene, look) ? look : nullptr});
    check_stated_steps(reference, problems);
    if (!the_case.scene.company.empty() && (!the_case.expect.empty() || !can_lean_on_control(the_case.scene)))
      throw InputError(
          R"(a control gives this case's colours, so it cannot have "expect", copy what it drew, show fog's state in a program, pop the colour sum, or blend smooth polygons or dashes.)",
          "with");
    check_stated_pixels(reference, problems);
    if (the_case.scene.capture)
      check_capture(reference);
    else if (auto blind_spot = find_blind_spot(reference))
      problems.push_back(*std::move(blind_spot));
  } catch (const InputError& error) {
    problems.push_back(fmt::format("{}: {}", error.place, error.what()));
  }
  for (auto& problem : problems) problem = fmt::format("{}: case \"{}\": {}", the_case.file, the_case.name, problem);
  return problems;
}

}  // namespace fogcheck
