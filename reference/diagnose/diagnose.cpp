#include "reference/diagnose/diagnose.hpp"

#include <fmt/core.h>

#include <set>

#include "reference/judge/measure.hpp"
#include "reference/judge/model_search.hpp"

namespace fogcheck {
namespace {

std::string param_name(Param param) {
  const auto& row = info(param);
  return param == Param::Enabled ? "the GL_FOG enable" : std::string(row.gl_name);
}

std::vector<int> find_symptoms(Reference& reference, const Image& image, const Choice& choice) {
  // Colours within a few codes of each other are one symptom.
  const auto bucket = [](double value) { return static_cast<int>(std::fmin(std::fmax(value, 0), 1) * 63); };
  std::set<int> drawn;
  std::vector<int> symptoms;
  auto& canvas = reference.canvas();
  for (const auto& run : canvas.runs()) {
    for (int x = run.x.begin; x < run.x.end && canvas.layer(run.layer).certain; x += 3) {
      const auto facts = canvas.pixel(x, run.y, run.layer, choice);
      const auto color = image.at(x, run.y);
      const auto miss = facts.allowed.miss(color, image.bits);
      if (miss.excess <= reference.slack()[miss.channel] + code_fuzz) continue;
      int hash = 0;
      for (const double channel : color) hash = hash * 64 + bucket(channel);
      if (drawn.insert(hash).second) symptoms.push_back(hash * 64 + bucket(miss.option->color[miss.channel].mid()));
      if (symptoms.size() == convincing_symptoms) return symptoms;
    }
  }
  return symptoms;
}

Image mapped(Image image, Color (*change)(Color)) {
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x) image.set(x, y, change(image.at(x, y)));
  return image;
}

class Detective {
 public:
  Detective(Reference& reference, const Observation& observation, const Verdict& verdict)
      : reference_(reference),
        observation_(observation),
        verdict_(verdict),
        samples_(sample_factors(reference.canvas(), verdict.choice, observation.image, 1000)) {}

  std::vector<Cause> causes;

  void try_faults() {
    for (const auto& fault : named_faults()) try_fault(fault, std::nullopt);
  }

  void try_fits() {
    // Distances are taken under the nominal model: the closest one may be close by chance.
    const Choice nominal(verdict_.choice.size());
    for (const auto& [fault, value] :
         fit_faults(sample_factors(reference_.canvas(), nominal, observation_.image, 1000)))
      try_fault(fault, value);
  }

  /// Mistakes in handling state: a call that had no effect, a change that came too late, a pop that did too little.
  void try_lost_state() {
    std::set<Param> assigned;
    for_each_step(reference_.the_case().scene.steps, [&](const Step& step) {
      if (const auto* set = std::get_if<Set>(&step.action))
        for (const auto& assignment : set->assignments)
          if (assignment.param <= Param::ColorSum) assigned.insert(assignment.param);
    });
    for (const auto param : assigned) {
      try_unrestored(param);
      try_stale(param);
      for (const auto via : {Via::F, Via::Fv, Via::I, Via::Iv, Via::X, Via::Xv}) try_ignored(param, via);
    }
  }

  /// Where one model was demanded, another legal one is a likely answer.
  void try_other_models() {
    const auto& groups = reference_.canvas().groups();
    if (groups.empty() || (reference_.demand().required.empty() && !reference_.demand().fog_type)) return;
    const auto asked = groups.back().models.front();
    auto trace = reference_.trace();
    for (auto& batch : trace.batches)
      if (batch.state.params.choice(Param::Distance) != gl::eye_plane)
        batch.state.params.set(Param::Distance, any_distance);
    for (const auto name : model_names()) {
      Canvas canvas(trace, reference_.driver(), observation_.image.bits, {std::nullopt, std::string(name)});
      if (!ModelSearch(canvas, &observation_.image, reference_.slack(), {}).find(true)) continue;
      const bool same_distance = name.starts_with("radial") == (asked.distance == Distance::Radial);
      const std::string what = !same_distance
                                   ? name.starts_with("radial") ? "the distance is radial" : "the distance is planar"
                               : name.ends_with("vertex")               ? "the factor was evaluated per vertex"
                               : asked.evaluation == Evaluation::Vertex ? "the factor was evaluated per pixel"
                               : name.ends_with("fragment")             ? "the distance was taken per pixel"
                                                                        : "the distance was taken per vertex";
      if (std::ranges::count(causes, what, &Cause::id) == 0)
        causes.push_back({what, fmt::format("{} ({}); {} was asked for{}", what, name, asked.name(),
                                            reference_.demand().fog_type ? " by the case's numbered fog type" : "")});
    }
  }

  /// Mistakes in saving an image, and not in fog.
  void try_image_mistakes() {
    auto image = observation_.image;
    if (reference_.trace().target != Target::Rgba) return;
    // Screenshots are often saved opaque, on top of whatever else is wrong with them.
    bool opaque = image.bits[3] > 0;
    for (int i = 0; i < image.width * image.height && opaque; ++i)
      opaque = image.at(i % image.width, i / image.width)[3] > 1 - code_fuzz;
    const auto offer = [&](const char* id, const std::string& sentence, const Trace& trace, Image changed,
                           double slack = 0) {
      if (std::ranges::count(causes, id, &Cause::id) > 0) return;
      const bool with_alpha = reference_.explained_by(trace, changed, slack);
      changed.bits[3] = 0;
      if (with_alpha || (opaque && reference_.explained_by(trace, changed, slack)))
        causes.push_back({id, sentence + (with_alpha ? "" : ", and alpha is 1 throughout")});
    };
    const auto& trace = reference_.trace();
    if (std::ranges::count(image.bytes, 0) == std::ssize(image.bytes))
      causes.push_back({"blank", "nothing was drawn, not even the background", {}, {}, Cause::Breadth::Symptom});
    if (opaque && is_right_but_for_alpha()) {
      causes.push_back(
          {"saved-opaque",
           "only alpha is wrong: it is 1 throughout. With no alpha of your own, save as RGB, or declare 0 alpha bits"});
      return;
    }
    offer("bgr", "red and blue are swapped", trace,
          mapped(image, [](Color c) { return Color{c[2], c[1], c[0], c[3]}; }));
    offer("premultiplied", "the colours are premultiplied by alpha", trace,
          mapped(image, [](Color c) { return c[3] > 0 ? Color{c[0] / c[3], c[1] / c[3], c[2] / c[3], c[3]} : c; }),
          code_step(8));
    auto encoding = trace;
    encoding.target = Target::Srgb;
    for (auto& batch : encoding.batches) batch.state.params.set(Param::Srgb, 1);
    const std::string encoded = "the values are sRGB-encoded, where linear ones are due";
    offer("srgb-encoded", encoded, encoding, image);
    // Values that were rounded to codes before they were encoded are off by as much as a code is worth there.
    offer("srgb-encoded", encoded, trace,
          mapped(image, [](Color c) { return Color{srgb_decode(c[0]), srgb_decode(c[1]), srgb_decode(c[2]), c[3]}; }),
          code_step(8));
    offer("gamma-encoded", "the values are encoded with a gamma of 2.2, where linear ones are due", trace,
          mapped(image,
                 [](Color c) { return Color{std::pow(c[0], 2.2), std::pow(c[1], 2.2), std::pow(c[2], 2.2), c[3]}; }),
          code_step(8));
    auto blending = trace;
    for (auto& batch : blending.batches) batch.state.params.set(Param::Blend, 1);
    offer("blended", "alpha blending was left on", blending, image);
    auto mirrored = image;
    for (int y = 0; y < image.height; ++y)
      for (int x = 0; x < image.width; ++x) mirrored.set(x, y, image.at(image.width - 1 - x, y));
    offer("mirrored", "the picture is mirrored left to right", trace, mirrored);
    image.flip_rows();
    offer("upside-down", "the picture is upside down", trace, image);
  }

  bool is_right_but_for_alpha() {
    auto colors = observation_.image;
    return std::exchange(colors.bits[3], 0) > 0 && reference_.explained_by(reference_.trace(), colors, 0);
  }

 private:
  bool explains(const Trace& trace, double extra_slack = 0) {
    const auto checks = check_steps(reference_.the_case().scene, trace, observation_.readings);
    return std::ranges::count(checks, Grade::Fail, &StepCheck::grade) == 0 &&
           reference_.explained_by(trace, observation_.image, extra_slack);
  }

  void try_fault(const Fault& fault, std::optional<double> fitted) {
    if (std::ranges::count(causes, fault.id, &Cause::id) > 0) return;
    auto trace = reference_.trace();
    std::string sentence;
    for (auto& batch : trace.batches) {
      auto own = fault.apply(batch);
      batch.mistakes.any = !own.empty();
      if (sentence.empty()) sentence = std::move(own);
    }
    // A fitted parameter is itself a little off.
    if (!sentence.empty() && explains(trace, fitted ? 0.5 * code_step(8) : 0))
      causes.push_back({fault.id, sentence, fitted, curve_of(trace), fitted ? Cause::Breadth::Curve : fault.breadth});
  }

  /// The factor that the changed trace gives at the measured pixels, against their right distance.
  std::vector<std::pair<double, double>> curve_of(const Trace& trace) {
    Canvas canvas(trace, reference_.driver(), observation_.image.bits, reference_.demand());
    const auto choice = ModelSearch(canvas, &observation_.image, reference_.slack(code_step(8)), {}).find(true);
    std::vector<std::pair<double, double>> curve;
    if (samples_.empty() || !choice) return curve;
    auto samples = samples_;
    std::erase_if(samples, [&](const FactorSample& s) { return s.batch != samples_.front().batch; });
    std::ranges::sort(samples, {}, &FactorSample::distance);
    for (std::size_t i = 0; i < samples.size(); i += 1 + samples.size() / 48) {
      const auto& sample = samples[i];
      const auto factor = canvas.pixel(sample.x, sample.y, canvas.run_at(sample.x, sample.y).layer, *choice).top.factor;
      if (factor.is_bounded()) curve.emplace_back(sample.distance, factor.mid());
    }
    return curve;
  }

  template <class Change>
  void try_scene(const std::string& id, const std::string& sentence, const Change& change) {
    auto scene = reference_.the_case().scene;
    if (change(scene.steps) && explains(trace_scene(scene, reference_.driver()))) causes.push_back({id, sentence});
  }

  static bool drop(Step& step, Param param) {
    auto* set = std::get_if<Set>(&step.action);
    return set && std::erase_if(set->assignments, [&](const Assignment& a) { return a.param == param; }) > 0;
  }

  void try_ignored(Param param, Via via) {
    const auto suffix = find_token(tokens::vias(), static_cast<int>(via))->name;
    if (info(param).setter != Setter::Fog) return;
    try_scene(fmt::format("ignored-{}-via-{}", info(param).name, suffix),
              fmt::format("glFog{} did not set {}", suffix, param_name(param)), [&](std::vector<Step>& steps) {
                bool changed = false;
                for_each_step(steps, [&](Step& step) {
                  const auto* set = std::get_if<Set>(&step.action);
                  if (set && set->via == via && step.stated_error == gl::no_error) changed |= drop(step, param);
                });
                return changed;
              });
  }

  void try_stale(Param param) {
    auto trace = reference_.trace();
    if (trace.batches.size() < 3) return;
    const auto first = trace.batches[1].state.params[param];
    bool changed = false;
    for (auto& batch : std::span(trace.batches).subspan(2))
      changed |= std::exchange(batch.state.params[param], first) != first;
    if (changed && explains(trace))
      causes.push_back({fmt::format("stale-{}", info(param).name),
                        fmt::format("a change of {} between draws had no effect", param_name(param))});
  }

  /// As if each pop were followed by the last assignment before it.
  void try_unrestored(Param param) {
    try_scene(fmt::format("not-restored-{}", info(param).name),
              fmt::format("glPopAttrib did not restore {}", param_name(param)), [&](std::vector<Step>& steps) {
                std::optional<Set> last;
                bool changed = false;
                for (auto& step : steps) {
                  if (const auto* set = std::get_if<Set>(&step.action))
                    for (const auto& assignment : set->assignments)
                      if (assignment.param == param) last = Set{{assignment}, set->via};
                  const auto* pop = std::get_if<Pop>(&step.action);
                  if (!pop || pop->client || !last) continue;
                  // A list keeps the two in one step, so that the readings still line up.
                  step.action = List{0, true, {step, {*last}}};
                  changed = true;
                }
                return changed;
              });
  }

  Reference& reference_;
  const Observation& observation_;
  const Verdict& verdict_;
  std::vector<FactorSample> samples_;
};

}  // namespace

bool Diagnosis::has(const Cause& cause) const { return std::ranges::count(causes, cause.id, &Cause::id) > 0; }

bool Diagnosis::is_bare() const { return std::ranges::count(causes, Cause::Breadth::Symptom, &Cause::breadth) > 0; }

const Cause* Diagnosis::sole_cause() const {
  const auto is_named = [](const Cause& cause) { return !cause.fitted; };
  if (is_bare())
    return &*std::ranges::find_if(causes, [](const Cause& cause) { return cause.breadth >= Cause::Breadth::Symptom; });
  const bool convincing = symptoms.empty() || symptoms.size() >= convincing_symptoms;
  return !causes.empty() && (convincing || std::ranges::count_if(causes, is_named) == 1) ? &causes.front() : nullptr;
}

std::string possible_causes(const std::vector<Cause>& causes) {
  constexpr int most = 4;
  std::string text;
  int count = 0;
  for (const auto& cause : causes)
    if (!cause.fitted && count++ < most)
      text += fmt::format("{} \"{}\"", text.empty() ? ". This would fit, perhaps by chance:" : ", or", cause.sentence);
  return text;
}

Diagnosis diagnose(Reference& reference, const Observation& observation, const Verdict& verdict) {
  const auto& image = observation.image;
  if (image.width != reference.trace().width || image.height != reference.trace().height)
    return {{{"wrong-size", verdict.message}}, {}};
  const auto broken = std::ranges::find(verdict.checks, Grade::Fail, &StepCheck::grade);
  if (broken == verdict.checks.end() && verdict.bad_pixels == 0) return {{{"ruled-out", verdict.message}}, {}};
  Detective detective(reference, observation, verdict);
  // Leaving out a call that must be refused would only take its error away.
  if (broken == verdict.checks.end() || reference.the_case().scene.steps[broken->step].stated_error == gl::no_error)
    detective.try_lost_state();
  if (broken != verdict.checks.end()) {
    // What the driver answered is a fact, so it needs no symptoms to back it.
    const auto& complaint = broken->complaint;
    if (detective.causes.empty())
      detective.causes.push_back(
          {complaint.substr(0, std::min(complaint.find(" reads as "), complaint.find(", where"))), complaint});
    return {std::move(detective.causes), {}};
  }
  detective.try_other_models();
  // A driver's pixels are read by fogcheck's own worker, so no mistake can come from saving them.
  if (reference.driver().api == Api::Other) detective.try_image_mistakes();
  detective.try_faults();
  detective.try_fits();
  if (detective.causes.empty() && detective.is_right_but_for_alpha())
    detective.causes.push_back({"alpha-only", "only alpha is wrong", {}, {}, Cause::Breadth::Symptom});
  return {std::move(detective.causes), find_symptoms(reference, image, verdict.choice)};
}

}  // namespace fogcheck
