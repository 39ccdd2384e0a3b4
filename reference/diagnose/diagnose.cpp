#include "reference/diagnose/diagnose.hpp"
#include "reference/judge/blame.hpp"

#include <fmt/format.h>

namespace fogcheck {
namespace {

std::vector<int> symptoms_of(const Misses& misses) {
  std::vector<int> symptoms;
  symptoms.reserve(misses.examples.size());
  for (const auto& miss : misses.examples)
    symptoms.push_back(color_class(miss.color) * 64 + color_class({0, 0, 0, miss.allowed[miss.channel].mid()}));
  return symptoms;
}

std::string difference(const ModelName& drawn, const ModelName& asked) {
  if (drawn.distance != asked.distance)
    return drawn.distance == Distance::Radial ? "the distance is radial" : "the distance is planar";
  if (drawn.evaluation == Evaluation::Vertex) return "the factor was evaluated per vertex";
  if (asked.evaluation == Evaluation::Vertex) return "the factor was evaluated per pixel";
  return drawn.evaluation == Evaluation::Fragment ? "the distance was taken per pixel"
                                                  : "the distance was taken per vertex";
}

/// Where a look has a distance of its own, one of GL's is a likely answer.
void try_gl_distances(Detective& detective) {
  for (const auto* model : {find_model("plane/fragment"), find_model("radial/fragment")}) {
    const auto predict = [model](Detective& other, const Chosen&) -> std::optional<Parts> {
      const auto& own = other.reference;
      auto look = std::make_shared<Look>(*own.demand().look);
      look->distance.reset();
      return other.misfits(legal_laws(own.fragments().geometry().groups, own.driver(), {std::nullopt, model, look},
                                      own.fragments().buffer()),
                           other.observation.image);
    };
    const auto* what = model->distance == Distance::Radial ? "the distance is radial" : "the distance is |z|";
    detective.offer({.id = what, .sentence = fmt::format("{}, and not the look's", what), .predict = predict}, {0});
  }
}

/// Where one model was demanded, another legal one is a likely answer.
void try_other_models(Detective& detective) {
  const auto& reference = detective.reference;
  const auto& demand = reference.demand();
  if (demand.look && demand.look->distance) return try_gl_distances(detective);
  if (reference.legal().laws.empty() || (!demand.required && !demand.fog_type)) return;
  const auto& asked = reference.legal().laws.back().front().model.name();
  for (const auto& model : named_models()) {
    const auto what = difference(model, asked);
    if (detective.knows(what)) continue;
    const auto predict = [&model](Detective& other, const Chosen&) -> std::optional<Parts> {
      const auto& own = other.reference;
      if (!own.demand().required && !own.demand().fog_type) return std::nullopt;
      auto groups = own.fragments().geometry().groups;
      for (auto& group : groups)
        if (group.state.params.choice(Param::Distance) != gl::eye_plane)
          group.state.params.set(Param::Distance, any_distance);
      return other.misfits(
          legal_laws(groups, own.driver(), {std::nullopt, &model, own.demand().look}, own.fragments().buffer()),
          other.observation.image);
    };
    detective.offer({.id = what,
                     .sentence = fmt::format("{} ({}); {} was asked for{}", what, model.name, asked.name,
                                             demand.fog_type ? " by the case's numbered fog type" : ""),
                     .general = what + ", against the model that was asked for",
                     .variant = static_cast<std::size_t>(&model - named_models().data()),
                     .predict = predict},
                    {0});
  }
}

std::optional<Parts> without_draws(Detective& detective, const Chosen& chosen) {
  if (detective.reference.fragments().control() && chosen != detective.all_draws()) return std::nullopt;
  auto trace = detective.reference.trace();
  for (auto index = chosen.rbegin(); index != chosen.rend(); ++index)
    trace.batches.erase(trace.batches.begin() + static_cast<std::ptrdiff_t>(*index));
  return detective.misfits(std::move(trace));
}

/// These change what is covered, so no law can express them.
void try_coverage(Detective& detective) {
  const auto& fragments = detective.reference.fragments();
  const auto& image = detective.observation.image;
  const Cause absent{.id = "nothing-drawn",
                     .sentence = "nothing was drawn",
                     .breadth = Cause::Breadth::Symptom,
                     .kind = Event::Kind::Draw,
                     .predict = without_draws};
  if (detective.offer(absent, detective.all_draws())) return;
  if (detective.all_draws().size() > 1 && detective.offer(absent, detective.worst_draw())) return;

  auto options = fragments.options();
  options.point_stray = 0.5;
  const auto has_wide_points = [](const Group& g) {
    return !g.raster && g.shape == Shape::Point && g.state.params.number(Param::PointSize) > 1;
  };
  if (std::ranges::any_of(fragments.geometry().groups, has_wide_points) &&
      !detective.misfits(fragments.trace(), options, image).contains(picture_part))
    detective.causes.push_back({.id = "points-displaced",
                                .sentence = "wide points are rightly fogged, but out of place",
                                .breadth = Cause::Breadth::Plain,
                                .blame = Blame::Other});
}

/// Where no pixel is wholly covered, any colour stands for all that lie between it and the background.
bool shows_color(const Reference& reference) { return !reference.the_case().scene.spreads(Spread::SomeSamples); }

void try_laws(Detective& detective, const Chosen& batches) {
  constexpr int most_samples = 200;
  const auto& reference = detective.reference;
  const auto can_show = [&](const Fault& fault) { return !fault.recolor || shows_color(reference); };
  for (const auto& fault : named_faults())
    if (can_show(fault)) detective.offer(fault, batches);
  // Distances are taken under the nominal model: the closest one may be close by chance.
  const auto nominal = detective.given_laws().hypothesis(detective.given_laws().nominal());
  auto samples = sample_factors(reference.comparison(detective.observation.image), nominal, most_samples);
  const int worst = reference.fragments().geometry().group_of_batch[*detective.worst_draw().begin()];
  std::erase_if(samples, [&](const FactorSample& sample) { return sample.group != worst; });
  if (samples.empty()) return;
  const auto group = static_cast<std::size_t>(worst);
  const auto& set = reference.legal().laws[group].front().color;
  std::set<std::pair<std::string, std::size_t>> fitting;
  for (const auto& faults :
       {fit_curve(samples, nominal), fit_color(samples, *nominal[group], set, detective.given_recolors())})
    for (const auto& fault : faults)
      if (can_show(fault) && !fitting.contains({fault.id, fault.variant}) && detective.offer(fault, batches))
        fitting.emplace(fault.id, fault.variant);
  for (const auto& fault : fit_color_alone(samples, nominal))
    if (can_show(fault) && !detective.knows(fault.id))
      detective.half_causes.push_back(detective.cause_of(fault, batches));
}

/// A control with fog in it makes any right law look wrong, so nothing else is tried until that is allowed for.
bool try_fog_in_control(Detective& detective) {
  const auto& laws = detective.given_laws().laws;
  if (!detective.reference.fragments().aids().clear_control || detective.all_draws().empty() ||
      std::ranges::any_of(laws, [](const auto& some) { return some.front().fogs_control; }))
    return false;
  const auto& fault = *std::ranges::find(named_faults(), applied_when_off_id, &Fault::id);
  if (!detective.offer(fault, detective.all_draws()))
    detective.half_causes.push_back(detective.cause_of(fault, detective.all_draws()));
  return true;
}

void try_pixel_causes(Detective& detective) {
  const auto known = detective.causes.size();
  if (try_capture_mistakes(detective)) return;
  try_other_models(detective);
  try_image_mistakes(detective);
  if (detective.all_draws().empty()) return;
  try_coverage(detective);
  // A driver with any of many bugs draws with a parameter that is not in use, and then anything may come of it.
  const auto is_wild = [](const Group& group) {
    const auto curve = group.state.curve();
    return !fits_float(curve.density) || !fits_float(curve.start) || !fits_float(curve.end);
  };
  if (std::ranges::any_of(detective.reference.fragments().geometry().groups, is_wild)) return;
  try_laws(detective, detective.all_draws());
  const auto names_it = [](const Cause& cause) { return !cause.only_describes(); };
  // A bug's conditions may hold for one draw and not for the others.
  if (detective.given_laws().laws.size() > 1 &&
      std::ranges::none_of(std::span(detective.causes).subspan(known), names_it))
    try_laws(detective, detective.worst_draw());
  if (std::ranges::none_of(detective.causes, names_it)) try_antialiasing(detective);
  if (std::ranges::none_of(detective.causes, names_it)) try_other_frame(detective);
  std::ranges::stable_partition(detective.causes, names_it);
}

/// The queries of which nothing more is known, and whose answer may not be what a refused call or a pop has left.
Parts only_wrong_answers(const std::vector<Cause>& facts, const std::vector<Cause>& lost_state,
                         const std::vector<Event>& events) {
  const auto plain = choose(events, Event::Kind::Step, {.without = after_refusal()});
  Parts steps;
  for (const auto& cause : facts)
    if (cause.id == "wrong-answer" && std::ranges::count(facts, cause.explains, &Cause::explains) == 1 &&
        std::ranges::includes(plain, cause.at))
      steps.insert(*cause.at.begin());
  for (const auto& cause : lost_state)
    if (cause.kind == Event::Kind::Restore)
      std::erase_if(steps, [&](std::size_t step) { return cause.explains.contains(step); });
  return steps;
}

/// The narrowest that is true comes first.
void describe_picture(Detective& detective) {
  const auto& image = detective.observation.image;
  const auto is_exact = [](const Cause& cause) { return cause.breadth == Cause::Breadth::Symptom; };
  if (std::ranges::any_of(detective.causes, is_exact) || detective.knows("wrong-curve") ||
      !shows_color(detective.reference))
    return;
  const auto measured = std::ranges::find_if(detective.causes, &Cause::only_describes) - detective.causes.begin();
  for (const auto& fault : descriptions()) {
    if (!detective.offer(fault, detective.all_draws())) continue;
    std::rotate(detective.causes.begin() + measured, detective.causes.end() - 1, detective.causes.end());
    return;
  }
  if (image.bits[3] > 0 &&
      !detective.misfits(detective.given_laws(), Detective::without_alpha(image)).contains(picture_part))
    detective.causes.insert(detective.causes.begin() + measured, {.id = "alpha-only",
                                                                  .sentence = "only alpha is wrong",
                                                                  .breadth = Cause::Breadth::Description,
                                                                  .rule = "BLEND-ALPHA",
                                                                  .kind = Event::Kind::Draw,
                                                                  .at = detective.worst_draw(),
                                                                  .needs = is_fogged()});
}

}  // namespace

Diagnosis diagnose(const Reference& reference, const Observation& observation, const Judgement& judgement,
                   std::vector<Applied> given, std::chrono::steady_clock::duration time) {
  using enum Cause::Breadth;
  const auto& image = observation.image;
  if (image.width != reference.trace().width || image.height != reference.trace().height) {
    auto diagnosis = observed("wrong-size", judgement.message, Plain, Blame::Other);
    diagnosis.causes.front().general = "the image is not of the case's size";
    return diagnosis;
  }
  const bool steps_hold = std::ranges::count(judgement.checks, Grade::Fail, &StepCheck::grade) == 0;
  if (steps_hold && !judgement.outside_fog.empty()) {
    const auto* vague = "with fog off too, little or nothing is drawn";
    const bool is_empty = judgement.outside_fog == nothing_drawn || judgement.outside_fog == too_little_drawn;
    const auto sentence = "with fog off too, " + judgement.outside_fog;
    auto diagnosis = observed(is_empty ? vague : sentence, sentence, Description, Blame::Other);
    if (is_empty) diagnosis.causes.front().general = vague;
    return diagnosis;
  }
  if (steps_hold && judgement.bad_pixels == 0) return observed("ruled-out", judgement.message, Plain);

  Detective detective(reference, observation, judgement, std::move(given), std::chrono::steady_clock::now() + time);
  Diagnosis diagnosis{.symptoms = symptoms_of(judgement.misses),
                      .parts = steps_hold ? detective.wrong : tell_answers(detective)};
  auto facts = std::exchange(detective.causes, {});
  const bool is_pictured = detective.wrong.contains(picture_part) && judgement.outside_fog.empty();
  try {
    if (judgement.outside_fog.empty()) {
      const auto events = events_of(reference.the_case().scene, reference.trace());
      try_lost_state(detective, events);
      try_changed_values(detective, only_wrong_answers(facts, detective.causes, events));
    }
    if (is_pictured && !try_fog_in_control(detective)) {
      try_pixel_causes(detective);
      if (steps_hold) describe_picture(detective);
    }
  } catch (const OutOfTime&) {
    diagnosis.ran_out_of_time = true;
  }
  diagnosis.half_causes = std::move(detective.half_causes);
  diagnosis.causes = std::move(facts);
  std::ranges::move(detective.causes, std::back_inserter(diagnosis.causes));
  if (is_pictured && steps_hold) {
    const auto draw = detective.worst_draw();
    diagnosis.causes.push_back({.id = "wrong-pixels",
                                .sentence = "pixels are wrong, in no way that is known",
                                .breadth = Description,
                                .variant = draw.empty(),
                                .kind = draw.empty() ? Event::Kind::Case : Event::Kind::Draw,
                                .at = draw.empty() ? Chosen{0} : draw});
  }
  return diagnosis;
}

}  // namespace fogcheck
