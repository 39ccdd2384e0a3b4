#include "reference/diagnose/diagnose.hpp"

#include <fmt/format.h>

#include "reference/diagnose/detective.hpp"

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

/// Where one model was demanded, another legal one is a likely answer.
void try_other_models(Detective& detective) {
  const auto& reference = detective.reference;
  const auto& demand = reference.demand();
  auto groups = reference.fragments().geometry().groups;
  if (groups.empty() || (!demand.required && !demand.fog_type)) return;
  const auto& asked = reference.legal().laws.back().front().model.name();
  for (auto& group : groups)
    if (group.state.params.choice(Param::Distance) != gl::eye_plane)
      group.state.params.set(Param::Distance, any_distance);
  for (const auto& model : named_models()) {
    const auto what = difference(model, asked);
    const auto laws = legal_laws(groups, reference.driver(), {std::nullopt, &model}, reference.fragments().buffer());
    if (!detective.knows(what) && detective.explain(laws, detective.observation.image))
      detective.causes.push_back({what, fmt::format("{} ({}); {} was asked for{}", what, model.name, asked.name,
                                                    demand.fog_type ? " by the case's numbered fog type" : "")});
  }
}

/// These change what is covered, so no law can express them.
void try_coverage(Detective& detective) {
  const auto& fragments = detective.reference.fragments();
  const auto& groups = fragments.geometry().groups;
  if (groups.empty()) return;
  auto clears = fragments.trace();
  std::erase_if(clears.batches, [](const Batch& batch) { return !std::holds_alternative<Clear>(batch.shape); });
  if (!fragments.control() && detective.would_be_right(std::move(clears)))
    detective.causes.push_back({"nothing-drawn", "nothing was drawn", {}, {}, Cause::Breadth::Symptom});

  auto options = fragments.options();
  options.point_stray = 0.5;
  const auto has_wide_points = [](const Group& g) {
    return !g.raster && g.shape == Shape::Point && g.state.params.number(Param::PointSize) > 1;
  };
  if (!detective.knows("nothing-drawn") && std::ranges::any_of(groups, has_wide_points) &&
      detective.would_be_right(fragments.trace(), options, detective.observation.image))
    detective.causes.push_back({"points-displaced", "wide points are rightly fogged, but out of place"});
}

void try_fits(Detective& detective) {
  constexpr int samples = 1000;
  const auto& reference = detective.reference;
  // Distances are taken under the nominal model: the closest one may be close by chance.
  const auto nominal = reference.legal().hypothesis(reference.legal().nominal());
  for (const auto& [fault, value] :
       fit_faults(sample_factors(reference.comparison(detective.observation.image), nominal, samples), nominal))
    detective.try_fault(fault, value);
}

void try_pixel_causes(Detective& detective) {
  const auto& reference = detective.reference;
  const auto& image = detective.observation.image;
  try_other_models(detective);
  // A driver's pixels are read by fogcheck's own worker, so no mistake can come from saving them.
  if (reference.driver().api == Api::Other) try_image_mistakes(detective);
  try_coverage(detective);
  for (const auto& fault : named_faults()) detective.try_fault(fault);
  try_fits(detective);
  if (detective.causes.empty() && image.bits[3] > 0 &&
      detective.explain(reference.legal(), Detective::without_alpha(image)))
    detective.causes.push_back({std::string(alpha_only_cause), "only alpha is wrong", {}, {}, Cause::Breadth::Symptom});
}

}  // namespace

Diagnosis diagnose(const Reference& reference, const Observation& observation, const Judgement& judgement,
                   std::chrono::steady_clock::duration time) {
  const auto& image = observation.image;
  if (image.width != reference.trace().width || image.height != reference.trace().height)
    return {{{"wrong-size", judgement.message}}, {}};
  const auto broken = std::ranges::find(judgement.checks, Grade::Fail, &StepCheck::grade);
  const bool steps_hold = broken == judgement.checks.end();
  if (steps_hold && judgement.bad_pixels == 0) return {{{"ruled-out", judgement.message}}, {}};

  Detective detective(reference, observation, judgement, std::chrono::steady_clock::now() + time);
  Diagnosis diagnosis;
  try {
    // Leaving out a call that must be refused would only take its error away.
    if (steps_hold || reference.the_case().scene.steps[broken->step].stated_error == gl::no_error)
      try_lost_state(detective);
    if (steps_hold) try_pixel_causes(detective);
  } catch (const OutOfTime&) {
    diagnosis.ran_out_of_time = true;
  }
  diagnosis.causes = std::move(detective.causes);
  // What the driver answered is a fact, so it needs no symptoms to back it.
  if (steps_hold)
    diagnosis.symptoms = symptoms_of(judgement.misses);
  else if (diagnosis.causes.empty())
    diagnosis.causes.push_back({broken->subject, broken->complaint});
  return diagnosis;
}

}  // namespace fogcheck
