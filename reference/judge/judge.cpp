#include "reference/judge/judge.hpp"

#include <fmt/ranges.h>

#include "cases/format/json.hpp"
#include "reference/judge/capture.hpp"
#include "reference/judge/measure.hpp"
#include "reference/judge/search.hpp"

namespace fogcheck {
namespace {

std::vector<ExpectedPixel> binding_expectations(const Case& the_case) {
  // An entry for one model is that model's own value, so it can rule nothing out. A type's entries are all such.
  std::vector<ExpectedPixel> binding;
  if (!the_case.scene.fog_type)
    std::ranges::copy_if(the_case.expect, std::back_inserter(binding), [](const auto& e) { return e.model.empty(); });
  return binding;
}

/// A required model or a look overrules the distance mode that the driver starts in, though not one that the case sets.
Driver without_own_distance(Driver driver, bool when) {
  if (when) driver.initial_distance = any_distance;
  return driver;
}

/// For each group, the law that misses the fewest of some pixels. Counting favours the one that is exactly right
/// wherever the fault does not show.
Choice closest_laws(const Comparison& comparison, const Candidates& candidates) {
  constexpr int samples = 700;
  constexpr double favour_of_nominal = 2;
  const auto& fragments = comparison.fragments;
  std::vector<std::vector<Pixel>> pixels(candidates.laws.size());
  const Grid grid{.step = {1 + fragments.trace().width * fragments.trace().height / samples, 1}, .skew = 3};
  for_each_pixel(fragments, grid, [&](const Run& run, int x) {
    if (const int group = fragments.group(run.layers.back()); group != no_group)
      pixels[static_cast<std::size_t>(group)].push_back({x, run.y});
  });
  Inspector inspector(comparison);
  auto choice = candidates.nominal();
  for (std::size_t group = 0; group < choice.size(); ++group) {
    if (pixels[group].empty()) continue;
    std::vector<double> scores;
    for (choice[group] = 0; choice[group] < candidates.laws[group].size(); ++choice[group]) {
      inspector.assume(candidates.hypothesis(choice));
      const auto misses = std::ranges::count_if(pixels[group], [&](Pixel p) { return inspector.at(p).fit.is_bad(); });
      scores.push_back(static_cast<double>(misses) / (choice[group] == 0 ? favour_of_nominal : 1));
    }
    choice[group] = static_cast<std::size_t>(std::ranges::min_element(scores) - scores.begin());
  }
  return choice;
}

/// Returns the worst pixel in words.
std::string count_misses(const Comparison& comparison, const Candidates& candidates, Judgement& judgement) {
  judgement.misses = compare(comparison, candidates.hypothesis(judgement.choice));
  judgement.bad_pixels = judgement.misses.count;
  if (!judgement.misses.worst) return {};
  const auto& [pixel, channel, excess, color, allowed] = *judgement.misses.worst;
  const double scale = code_scale(comparison.observed.bits[channel]);
  judgement.worst = {pixel.x, pixel.y, channel, color[channel] * scale, allowed[channel] * scale};
  return fmt::format("at pixel ({}, {}) {} is {:.6g}, and {:.6g} to {:.6g} is allowed", pixel.x, pixel.y,
                     comparison.fragments.buffer().channel_names[channel], judgement.worst->value,
                     judgement.worst->allowed.lo, judgement.worst->allowed.hi);
}

std::vector<std::string> names_of(const Hypothesis& hypothesis) {
  std::vector<std::string> names;
  for (const auto* law : hypothesis)
    if (law->source != DistanceSource::Unused && !law->has_own_distance() &&
        std::ranges::count(names, law->model.name().name) == 0)
      names.emplace_back(law->model.name().name);
  return names;
}

/// The names that fit every fogged group; failing that, the ones that were chosen.
std::vector<std::string> fitting_names(Search& search, const Hypothesis& chosen) {
  const auto own = names_of(chosen);
  std::vector<std::string> names;
  for (const auto& model : named_models()) {
    const auto is_it = [&](const Law& law) {
      return law.source == DistanceSource::Unused || &law.model.name() == &model;
    };
    if (!own.empty() && ((own.size() == 1 && own.front() == model.name) || search.find(is_it)))
      names.emplace_back(model.name);
  }
  return names.empty() ? own : names;
}

RasterOptions with_aids(RasterOptions options, const Scene& scene, const Aids& aids, const Look* look) {
  options.antialiased = look && look->antialiased;
  if (!aids.control) return options;
  options.only_reach = !aids.depth;
  options.short_cuts = false;
  // Fog may be taken anywhere in a pixel that has samples, and a smooth edge reaches past the sharp one.
  options.displacement = aids.displacement + (scene.has_samples() || scene.spreads(Spread::Smooth) ? 1 : 0);
  return options;
}

/// What the specification leaves open in the case; empty if nothing.
std::string undefined_place(const Reference& reference, const Judgement& judgement) {
  const auto& geometry = reference.fragments().geometry();
  for (const auto* law : reference.legal().hypothesis(judgement.choice))
    if (law->has(Stage::Fog) && !law->is_defined)
      return law->curve.uses_range() && law->curve.start == law->curve.end
                 ? fmt::format("start and end are both {:g}", law->curve.end)
                 : "a parameter of fog is not finite";
  if (reference.trace().undefined || std::ranges::any_of(reference.trace().expectations, &Expectation::undefined))
    return "a step has no defined result";
  return !judgement.undefined_as.empty() || std::ranges::any_of(geometry.primitives, &Primitive::undefined)
             ? "a position, a colour or a distance has no defined value"
             : "";
}

int severity(Grade grade) { return grade == Grade::Fail ? 2 : grade == Grade::Warn ? 1 : 0; }

}  // namespace

const ModelName* required_model(const std::string& name) {
  const auto* model = find_model(name);
  if (!name.empty() && !model)
    throw InputError(fmt::format("unknown model \"{}\". {}", name, suggestion(name, model_names())));
  return model;
}

Reference::Reference(const Case& the_case, Driver driver, const ChannelBits& bits, const JudgeOptions& options,
                     const Aids& aids)
    : case_(the_case),
      driver_(without_own_distance(std::move(driver), !options.model.empty() || options.look)),
      tolerance_(options.tolerance + the_case.tolerance),
      demand_{the_case.scene.fog_type, required_model(options.model), options.look},
      fragments_(trace_scene(the_case.scene, driver_),
                 with_aids(raster_options(the_case.scene, driver_, bits), the_case.scene, aids, options.look.get()),
                 aids),
      legal_(legal_laws(fragments_.geometry().groups, driver_, demand_, fragments_.buffer())) {
  if (const auto reason = outside_look(fragments_.geometry().groups, demand_)) throw InputError(*reason + '.');
  // An engine's buffers on the way to a 16-bit frame seldom hold that much.
  if (aids.depth && bits[0] > 8) slack_ = code_step(8);
}

Comparison Reference::comparison(Observed observed, double extra) const {
  Vec4 slack{};
  std::ranges::transform(fragments_.buffer().bits, slack.begin(), [&](int bits) {
    return extra + slack_ + tolerance_ * code_step(bits == float_bits ? 8 : bits);
  });
  return {fragments_, std::move(observed), slack};
}

void Reference::judge_pixels(const Image& image, Judgement& judgement) const {
  const auto expect = fragments_.control() || demand_.look ? std::vector<ExpectedPixel>() : binding_expectations(case_);
  const auto strict = comparison(image);
  auto& witnesses = judgement.witnesses = first_witnesses(fragments_);
  const auto adopt = [&](const std::optional<Choice>& choice) {
    if (choice) judgement.choice = *choice;
    return choice.has_value();
  };
  const auto names = [&] { return names_of(legal_.hypothesis(judgement.choice)); };
  const auto pass = [&](Search& search) {
    judgement.models = fitting_names(search, legal_.hypothesis(judgement.choice));
    for (const auto* law : legal_.hypothesis(judgement.choice))
      if (!law->model.warning.empty()) judgement.warning = law->model.warning;
    judgement.image_grade = judgement.warning.empty() ? Grade::Pass : Grade::Warn;
    if (!judgement.warning.empty())
      judgement.message = fmt::format("{} ({})", judgement.warning, fmt::join(names(), ", "));
  };

  Search search(strict, legal_, &witnesses, expect);
  if (adopt(search.find_best())) return pass(search);
  if (adopt(Search(comparison(image, fragments_.buffer().imprecision), legal_, &witnesses, expect).find_best())) {
    const auto worst = count_misses(strict, legal_, judgement);
    // The search gives up on mixtures at some point, and a wider one may have come to this one sooner.
    if (!judgement.misses.worst) return pass(search);
    if (fragments_.aids().depth && is_systematic(fragments_, judgement.bad_pixels)) {
      judgement.image_grade = Grade::Fail;
      judgement.message = fmt::format("{} bad pixels, each by a little; {}", judgement.bad_pixels, worst);
      return;
    }
    judgement.models = names();
    judgement.image_grade = Grade::Warn;
    if (fragments_.rounds_twice_unseen()) {
      judgement.image_grade = Grade::Pass;
      judgement.bad_pixels = 0;
      judgement.worst.reset();
      return;
    }
    judgement.warning = "pixels lie outside the allowed range, but by no more than 1/255";
    judgement.message = fmt::format("imprecise: {} pixels are outside the allowed range by up to {:.2g}/255; {}",
                                    judgement.bad_pixels, judgement.misses.worst->excess * 255, worst);
    return;
  }
  judgement.image_grade = Grade::Fail;
  std::string worst;
  if (expect.empty() || !adopt(Search(strict, legal_, &witnesses).find_any())) {
    judgement.choice = closest_laws(strict, legal_);
    worst = count_misses(strict, legal_, judgement);
  }
  if (judgement.bad_pixels == 0 && expect.empty()) return pass(search);
  const auto closest = names().empty() ? "" : fmt::format(" under the closest model, {}", fmt::join(names(), " and "));
  judgement.message =
      judgement.bad_pixels == 0
          ? fmt::format("the image fits {}, which the case's expected pixels rule out", fmt::join(names(), ", "))
          : fmt::format("{} bad pixel{}{}; {}", judgement.bad_pixels, judgement.bad_pixels == 1 ? "" : "s", closest,
                        worst);
}

Judgement Reference::judge(const Image& image, const std::vector<Reading>& readings) const {
  Judgement judgement;
  judgement.choice = legal_.nominal();
  if (image.width != trace().width || image.height != trace().height) {
    judgement.grade = judgement.image_grade = Grade::Fail;
    judgement.message = fmt::format("the image is {}x{}, and the case is {}x{}", image.width, image.height,
                                    trace().width, trace().height);
    return judgement;
  }
  if (image.bytes.size() != image.byte_count())
    throw InputError(fmt::format("an image of {}x{} needs {} bytes, and this one has {}.", image.width, image.height,
                                 image.byte_count(), image.bytes.size()));
  if (!trace().undefined) {
    judge_pixels(image, judgement);
    judgement.undefined_as = describe_undefined(comparison(image), legal_.hypothesis(judgement.choice));
    if (!judgement.undefined_as.empty())
      judgement.notes.push_back("undefined; the driver drew " + judgement.undefined_as);
  }
  if (const auto& mask = fragments_.aids().mask) judgement.masked_share = mask->share();
  judgement.grade = judgement.image_grade;
  if (image.bits[3] == 0 && info(trace().target).channels == 4)
    judgement.notes.emplace_back("alpha is not judged, as the image has none");
  judgement.checks = check_steps(case_.scene, trace(), readings);
  // A wrong error or answer comes before the picture, and is often the reason for it.
  const auto worst =
      std::ranges::max_element(judgement.checks, {}, [](const StepCheck& c) { return severity(c.grade); });
  if (worst != judgement.checks.end() && worst->grade != Grade::Pass &&
      severity(worst->grade) >= severity(judgement.grade)) {
    judgement.grade = worst->grade;
    judgement.message = judgement.warning = worst->complaint;
  }
  for (const auto& check : judgement.checks)
    if (trace().expectations[check.step].undefined)
      judgement.notes.push_back(
          fmt::format("undefined; {} gave {}", case_.scene.steps[check.step].place, check.actual));
  if (const auto place =
          judgement.grade == Grade::Pass && !case_.means_undefined ? undefined_place(*this, judgement) : "";
      !place.empty()) {
    judgement.grade = Grade::Warn;
    judgement.warning = "the input is undefined, so anything passes there";
    judgement.message = fmt::format(R"({}: {}. Mend the case, or give it "undefined": true)", judgement.warning, place);
  }
  if (judgement.grade != Grade::Warn) judgement.warning.clear();
  return judgement;
}

Driver image_driver(const Scene& scene) {
  auto driver = ideal_driver(scene);
  driver.api = Api::Other;
  return driver;
}

Fragments exact_fragments(const Scene& scene) {
  const auto driver = ideal_driver(scene);
  auto options = raster_options(scene, driver, driver.bits);
  options.exact = true;
  return {trace_scene(scene, driver), options};
}

}  // namespace fogcheck
