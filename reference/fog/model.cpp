#include "reference/fog/model.hpp"

#include <algorithm>
#include <utility>

namespace fogcheck {
namespace {

bool has_explicit_distance(const State& state) {
  return state.program.vertex != VertexStage::Fixed || state.params.choice(Param::Source) == gl::fog_coord;
}

std::vector<Distance> legal_distances(const Batch& batch, const ModelDemand& demand) {
  if (!is_fogged(batch) || has_explicit_distance(batch)) return {Distance::Plane};
  const int mode = batch.state.params.choice(Param::Distance);
  if (const auto* image = std::get_if<RasterImage>(&batch.shape)) {
    // NV_fog_distance leaves the text on raster distance as it was.
    if (image->raster->state.params.choice(Param::Distance) != gl::eye_plane)
      return {Distance::Plane, Distance::Radial};
    return {Distance::Signed, Distance::Plane, Distance::Radial};
  }
  if (demand.fog_type) return {Distance::Plane, Distance::Radial};
  if (mode == gl::eye_plane) return {Distance::Signed};
  if (mode == gl::eye_radial) return {Distance::Radial};
  if (mode == gl::eye_plane_absolute) return {Distance::Plane};
  if (!demand.required.empty()) return {demand.required.starts_with("radial") ? Distance::Radial : Distance::Plane};
  return {Distance::Plane, Distance::Radial};
}

std::vector<Evaluation> legal_evaluations(const Batch& batch, const ModelDemand& demand) {
  using enum Evaluation;
  const auto* draw = std::get_if<Draw>(&batch.shape);
  if (!is_fogged(batch) || !draw) return {Fragment};
  if (!demand.required.empty() && !demand.fog_type) {
    if (demand.required.ends_with("vertex")) return {Vertex};
    return {demand.required.ends_with("fragment") || has_explicit_distance(batch) ? Fragment : VertexDistance};
  }
  if (has_explicit_distance(batch)) return {Fragment, Vertex};
  return {Fragment, VertexDistance, Vertex};
}

std::string_view per_vertex_warning(const Model& model, const Batch& batch, const Driver& driver) {
  if (model.evaluation == Evaluation::Fragment) return {};
  const bool has_modes = driver.api != Api::Other && driver.has("fog_distance");
  if (has_modes && model.distance == Distance::Radial && model.evaluation == Evaluation::VertexDistance) return {};
  if (batch.state.params.choice(Param::Hint) == gl::nicest)
    return "fog is evaluated at the vertices although the hint is NICEST";
  if (driver.api == Api::Gl && driver.version >= 43)
    return "fog is evaluated at the vertices, which GL no longer offers from 4.3";
  if (has_modes && model.evaluation == Evaluation::Vertex)
    return "the factor is evaluated at the vertices, which NV_fog_distance's wording does not offer";
  return {};
}

/// Adds a changed copy of each model that `change` accepts.
template <class Change>
void vary(std::vector<Model>& models, bool when, const Change& change) {
  for (std::size_t i = 0, count = when ? models.size() : 0; i < count; ++i) {
    auto variant = models[i];
    if (change(variant)) models.push_back(variant);
  }
}

void add_variants(std::vector<Model>& models, const Batch& batch, const Traits& traits, const Driver& driver,
                  bool typed) {
  const bool fogged = is_fogged(batch);
  const bool affine =
      traits.perspective && driver.api != Api::Other && (driver.api == Api::Es1 || driver.version <= 20);
  const auto& program = batch.state.program;
  // Range fog is defined by clamped factors at the original vertices.
  const auto is_free = [&](const Model& m) { return !(typed && m.warning.empty()); };
  vary(models, fogged, [&](Model& m) { return m.clamp_last = m.evaluation == Evaluation::Vertex && is_free(m); });
  vary(models, fogged && traits.clipped,
       [&](Model& m) { return m.at_clipped = m.evaluation != Evaluation::Fragment && is_free(m); });
  vary(models, affine && fogged, [](Model& m) { return m.affine_fog = true; });
  vary(models, affine && traits.colors_vary, [](Model& m) { return m.affine_color = true; });
  vary(models, traits.clipped, [](Model& m) { return m.guard_band = m.at_clipped || m.affine_fog || m.affine_color; });
  vary(models, fogged && traits.eye_w_not_one && !has_explicit_distance(batch), [](Model& m) {
    m.warning = "a vertex whose w is not 1 is fogged by its undivided eye coordinates";
    return m.undivided = true;
  });
  vary(models, !program.fog_options.empty(), [](Model& m) {
    m.warning = "the program's fog option gives way to the FOG enable or FOG_MODE";
    return m.obeys_fixed_state = true;
  });
  const bool glsl_sees_eye_z = program.language == Language::Glsl && program.fragment == FragmentStage::ShowCoord;
  vary(models, glsl_sees_eye_z && !has_explicit_distance(batch), [](Model& m) {
    m.warning = "gl_FogFragCoord holds eye z with its sign";
    return std::exchange(m.distance, Distance::Signed) == Distance::Plane;
  });
}

}  // namespace

std::string Model::name() const {
  constexpr const char* evaluations[] = {"fragment", "vertex-distance", "vertex"};
  return (distance == Distance::Radial ? "radial/" : "plane/") + std::string(evaluations[static_cast<int>(evaluation)]);
}

bool is_fogged(const Batch& batch) {
  const auto& program = batch.state.program;
  if (std::holds_alternative<Clear>(batch.shape)) return false;
  if (!program.fog_options.empty() || program.fragment == FragmentStage::ShowCoord) return true;
  return batch.state.params.on(Param::Enabled) &&
         (program.fragment == FragmentStage::Fixed || batch.mistakes.over_shader);
}

bool has_explicit_distance(const Raster& raster) {
  return raster.position.window || has_explicit_distance(raster.state);
}

bool has_explicit_distance(const Batch& batch) {
  if (const auto* image = std::get_if<RasterImage>(&batch.shape)) return has_explicit_distance(*image->raster);
  return has_explicit_distance(batch.state) || batch.mistakes.input != Mistakes::Input::Right;
}

std::vector<Model> legal_models(const Batch& batch, const Traits& traits, const Driver& driver,
                                const ModelDemand& demand) {
  std::vector<Model> models;
  const bool typed = demand.fog_type && is_fogged(batch) && !has_explicit_distance(batch);
  for (const auto distance : legal_distances(batch, demand)) {
    for (const auto evaluation : legal_evaluations(batch, demand)) {
      Model model{distance, evaluation};
      if (demand.required.empty()) model.warning = per_vertex_warning(model, batch, driver);
      if (typed) {
        const bool range = demand.fog_type >= 4;
        const bool own = model.name() == (range ? "radial/vertex" : "plane/fragment");
        if (!own && (range || driver.api == Api::Other)) continue;
        model.warning = own ? "" : "table fog is drawn by another of GL's legal models";
      }
      models.push_back(model);
    }
  }
  if (demand.nominal_only) return {models.front()};
  add_variants(models, batch, traits, driver, typed);
  std::ranges::stable_partition(models, [](const Model& model) { return model.warning.empty(); });
  return models;
}

}  // namespace fogcheck
