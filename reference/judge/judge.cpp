#include "reference/judge/judge.hpp"

#include <fmt/ranges.h>

#include <set>

#include "reference/judge/model_search.hpp"

namespace fogcheck {
namespace {

/// How far outside its range a pixel may be and still earn a Warn.
constexpr double imprecision = 1.0 / 255;

std::vector<ExpectedPixel> binding_expectations(const Case& the_case) {
  // An entry for one model is that model's own value, so it can rule nothing out. A type's entries are all such.
  std::vector<ExpectedPixel> binding;
  if (!the_case.scene.fog_type)
    std::ranges::copy_if(the_case.expect, std::back_inserter(binding), [](const auto& e) { return e.model.empty(); });
  return binding;
}

/// A required model overrules the distance mode that the driver starts in, though not one that the case sets.
Driver without_own_distance(Driver driver, bool when) {
  if (when) driver.initial_distance = any_distance;
  return driver;
}

std::string known_model(std::string name) {
  if (!name.empty() && std::ranges::count(model_names(), name) == 0)
    throw InputError(fmt::format("unknown model \"{}\". {}", name, suggestion(name, model_names())));
  return name;
}

std::optional<Choice> find_best(ModelSearch& search) {
  auto choice = search.find(false);
  return choice ? choice : search.find(true);
}

/// Calls `visit` with each pixel that is more than `slack` outside its range, looking at every `stride`th of `runs`.
template <class Visit>
void for_each_miss(Canvas& canvas, const std::vector<Run>& runs, const Choice& choice, const Image& image,
                   const Vec4& slack, int stride, const Visit& visit) {
  UniformPixels uniform(canvas, choice);
  for (const auto& run : runs) {
    const auto* same = uniform.find(run);
    for (int x = run.x.begin + (stride - (run.x.begin + 3 * run.y) % stride) % stride; x < run.x.end; x += stride) {
      const auto allowed = same ? same->allowed : canvas.pixel(x, run.y, run.layer, choice).allowed;
      const auto miss = allowed.miss(image.at(x, run.y), image.bits);
      if (miss.excess > slack[miss.channel] + code_fuzz) visit(x, run.y, miss);
    }
  }
}

Choice closest_models(Canvas& canvas, const Image& image, const Vec4& slack) {
  const auto& groups = canvas.groups();
  std::vector<std::vector<Run>> runs(groups.size());
  for (const auto& run : canvas.runs())
    if (const int group = canvas.group_of(run.layer); group >= 0) runs[static_cast<std::size_t>(group)].push_back(run);
  const int stride = 1 + image.width * image.height / 700;
  Choice choice(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::vector<double> scores;
    for (choice[group] = 0; choice[group] < groups[group].models.size(); ++choice[group]) {
      // Counting pixels favours the model that is exactly right wherever the fault does not show.
      double score = 0;
      for_each_miss(canvas, runs[group], choice, image, slack, stride, [&](int, int, const auto&) { score += 1; });
      scores.push_back(score * (choice[group] == 0 ? 0.5 : 1));
    }
    choice[group] = static_cast<std::size_t>(std::ranges::min_element(scores) - scores.begin());
  }
  return choice;
}

/// Returns the worst excess.
double count_bad_pixels(Canvas& canvas, const Image& image, const Vec4& slack, Verdict& verdict) {
  double worst = 0;
  for_each_miss(canvas, canvas.runs(), verdict.choice, image, slack, 1, [&](int x, int y, const Allowed::Miss& miss) {
    ++verdict.bad_pixels;
    if (miss.excess <= worst + code_fuzz && verdict.worst) return;
    worst = miss.excess;
    const double scale = code_scale(image.bits[miss.channel]);
    verdict.worst = {x, y, miss.channel, image.at(x, y)[miss.channel] * scale,
                     miss.option->color[miss.channel] * scale};
  });
  return worst;
}

std::string describe_worst(const Verdict& verdict, Target target) {
  if (!verdict.worst) return {};
  constexpr const char* channels[] = {"red", "green", "blue", "alpha"};
  const auto& [x, y, channel, value, allowed] = *verdict.worst;
  return fmt::format("at pixel ({}, {}) {} is {:.6g}, and {:.6g} to {:.6g} is allowed", x, y,
                     target == Target::Index ? "the index" : channels[channel], value, allowed.lo, allowed.hi);
}

std::vector<std::string> chosen_names(const Canvas& canvas, const Choice& choice) {
  std::vector<std::string> names;
  for (std::size_t group = 0; group < choice.size(); ++group) {
    const auto& found = canvas.groups()[group];
    const auto name = found.models[choice[group]].name();
    if (is_fogged(canvas.trace().batches[found.batch]) && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

/// The names that fit every fogged group; failing that, the ones that were chosen.
std::vector<std::string> fitting_names(const Canvas& canvas, ModelSearch& search, const Choice& choice) {
  const auto chosen = chosen_names(canvas, choice);
  std::vector<std::string> names;
  for (const auto name : model_names())
    if (!chosen.empty() && search.fits_as(name, choice)) names.emplace_back(name);
  return names.empty() ? chosen : names;
}

/// Says what the driver drew where the specification does not.
void describe_undefined(Canvas& canvas, const Image& image, Verdict& verdict) {
  std::vector<std::string> seen;
  std::set<const Batch*> described;
  const auto& runs = canvas.runs();
  // From the middle row outwards, where a draw is most likely whole.
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto& run = runs[(i + runs.size() / 2) % runs.size()];
    const auto& batch = canvas.batch_of(run.layer);
    if (canvas.group_of(run.layer) < 0 || run.x.end - run.x.begin < 3 || !described.insert(&batch).second) continue;
    const int x = (run.x.begin + run.x.end) / 2;
    const auto top = canvas.pixel(x, run.y, run.layer, verdict.choice).top;
    if (!top.undefined) continue;
    const auto color = image.at(x, run.y);
    const auto is = [&](const ColorRange& other) {
      for (std::size_t c = 0; c < 3; ++c)
        if (!other[c].is_bounded() ||
            other[c].excess(color[c]) > 1.5 * std::max(code_step(image.bits[c]), code_step(8)))
          return false;
      return true;
    };
    auto what = fmt::format("({:.3g}, {:.3g}, {:.3g})", color[0], color[1], color[2]);
    if (is(top.unfogged))
      what = "no fog";
    else if (is(canvas.prepare(run.layer, verdict.choice).shading.fog_color))
      what = "full fog";
    seen.push_back(top.distance.is_bounded() ? fmt::format("{} at distance {:.3g}", what, top.distance.mid()) : what);
  }
  std::ranges::sort(seen, {}, [](const std::string& text) { return text.substr(text.rfind(' ') + 1); });
  if (!seen.empty()) verdict.notes.push_back(fmt::format("undefined; the driver drew {}", fmt::join(seen, ", ")));
}

}  // namespace

double code_scale(int bits) { return code_step(bits) == 0 ? 1 : 1 / code_step(bits); }

Reference::Reference(const Case& the_case, Driver driver, const ChannelBits& bits, JudgeOptions options)
    : case_(the_case),
      driver_(without_own_distance(std::move(driver), !options.model.empty())),
      tolerance_(options.tolerance + the_case.tolerance),
      demand_{the_case.scene.fog_type, known_model(std::move(options.model))},
      trace_(std::make_unique<Trace>(trace_scene(the_case.scene, driver_))),
      canvas_(*trace_, driver_, bits, demand_) {}

Vec4 Reference::slack(double extra) const {
  Vec4 result{};
  std::ranges::transform(canvas_.bits(), result.begin(),
                         [&](int bits) { return extra + tolerance_ * code_step(bits == float_bits ? 8 : bits); });
  return result;
}

bool Reference::explained_by(const Trace& changed, const Image& image, double extra_slack) {
  Canvas canvas(changed, driver_, image.bits, demand_);
  const auto choice = ModelSearch(canvas, &image, slack(extra_slack), {}).find(true);
  // A change that makes pixels undefined allows anything there, and so explains nothing.
  const Choice nominal(canvas_.groups().size());
  return choice && std::ranges::none_of(canvas.runs(), [&](const Run& run) {
           const int x = run.x.begin;
           return canvas.pixel(x, run.y, run.layer, *choice).top.undefined &&
                  !canvas_.pixel(x, run.y, canvas_.run_at(x, run.y).layer, nominal).top.undefined;
         });
}

void Reference::judge_image(const Image& image, Verdict& verdict) {
  const auto expect = binding_expectations(case_);
  ModelSearch search(canvas_, &image, slack(), expect);
  if (const auto choice = find_best(search)) {
    verdict.choice = *choice;
    verdict.models = fitting_names(canvas_, search, *choice);
    for (std::size_t group = 0; group < choice->size(); ++group)
      if (const auto warning = canvas_.groups()[group].models[(*choice)[group]].warning; !warning.empty())
        verdict.warning = warning;
    if (verdict.warning.empty()) return;
    verdict.image_grade = Grade::Warn;
    verdict.message = fmt::format("{} ({})", verdict.warning, fmt::join(chosen_names(canvas_, *choice), ", "));
    return;
  }
  ModelSearch lenient(canvas_, &image, slack(trace_->target == Target::Index ? 0 : imprecision), expect);
  if (const auto choice = find_best(lenient)) {
    verdict.choice = *choice;
    verdict.models = chosen_names(canvas_, *choice);
    verdict.image_grade = Grade::Warn;
    verdict.warning = "pixels lie outside the allowed range, but by no more than 1/255";
    const double excess = count_bad_pixels(canvas_, image, slack(), verdict);
    verdict.message = fmt::format("imprecise: {} pixels are outside the allowed range by up to {:.2g}/255; {}",
                                  verdict.bad_pixels, excess * 255, describe_worst(verdict, trace_->target));
    return;
  }
  verdict.image_grade = Grade::Fail;
  if (const auto choice = expect.empty() ? std::nullopt : ModelSearch(canvas_, &image, slack(), {}).find(true)) {
    verdict.choice = *choice;
    verdict.message = fmt::format("the image fits {}, which the case's expected pixels rule out",
                                  fmt::join(chosen_names(canvas_, *choice), ", "));
    return;
  }
  verdict.choice = closest_models(canvas_, image, slack());
  count_bad_pixels(canvas_, image, slack(), verdict);
  const auto names = chosen_names(canvas_, verdict.choice);
  verdict.message =
      fmt::format("{} bad pixel{}{}; {}", verdict.bad_pixels, verdict.bad_pixels == 1 ? "" : "s",
                  names.empty() ? "" : fmt::format(" under the closest model, {}", fmt::join(names, " and ")),
                  describe_worst(verdict, trace_->target));
}

Verdict Reference::judge(const Image& image, const std::vector<Reading>& readings) {
  Verdict verdict;
  verdict.choice.resize(canvas_.groups().size());
  if (image.width != trace_->width || image.height != trace_->height || image.bytes.size() != image.byte_count()) {
    verdict.grade = verdict.image_grade = Grade::Fail;
    verdict.message = fmt::format("the image is {}x{}, and the case is {}x{}", image.width, image.height, trace_->width,
                                  trace_->height);
    return verdict;
  }
  if (!trace_->undefined) {
    judge_image(image, verdict);
    describe_undefined(canvas_, image, verdict);
  }
  verdict.grade = verdict.image_grade;
  if (image.bits[3] == 0 && trace_->target != Target::Index)
    verdict.notes.emplace_back("alpha is not judged, as the image has none");
  verdict.checks = check_steps(case_.scene, *trace_, readings);
  // A wrong error or answer comes before the picture, and is often the reason for it.
  const auto worst = std::ranges::max_element(verdict.checks, {}, &StepCheck::grade);
  if (worst != verdict.checks.end() && worst->grade != Grade::Pass && worst->grade >= verdict.grade) {
    verdict.grade = worst->grade;
    verdict.message = verdict.warning = worst->complaint;
  }
  for (const auto& check : verdict.checks)
    if (trace_->expectations[check.step].undefined)
      verdict.notes.push_back(fmt::format("undefined; {} gave {}", case_.scene.steps[check.step].place, check.actual));
  if (verdict.grade != Grade::Warn) verdict.warning.clear();
  return verdict;
}

Driver image_driver(const Scene& scene) {
  auto driver = ideal_driver(scene);
  driver.api = Api::Other;
  return driver;
}

Verdict judge_image(const Case& the_case, const Image& image, const JudgeOptions& options) {
  return Reference(the_case, image_driver(the_case.scene), image.bits, options).judge(image);
}

Image nominal_image(const Case& the_case, const std::string& model) {
  const auto driver = ideal_driver(the_case.scene);
  const auto trace = trace_scene(the_case.scene, driver);
  Canvas canvas(trace, driver, driver.bits, {the_case.scene.fog_type, known_model(model), true});
  Image image{trace.width, trace.height, trace.target == Target::Float ? Image::Sample::F32 : Image::Sample::U8,
              driver.bits};
  image.bytes.resize(image.byte_count());
  const Choice choice(canvas.groups().size());
  UniformPixels uniform(canvas, choice);
  for (const auto& run : canvas.runs()) {
    const auto* same = uniform.find(run);
    for (int x = run.x.begin; x < run.x.end; ++x) {
      const auto range =
          same ? same->allowed.begin()->color : canvas.pixel(x, run.y, run.layer, choice).allowed.begin()->color;
      image.set(x, run.y,
                {range[0].mid(), range[1].mid(), range[2].mid(), trace.target == Target::Index ? 1 : range[3].mid()});
    }
  }
  return image;
}

}  // namespace fogcheck
