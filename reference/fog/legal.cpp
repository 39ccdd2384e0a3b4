#include "reference/fog/legal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

std::vector<Distance> legal_distances(const Group& group, const ModelDemand& demand) {
  if (!group.state.shows_fog() || has_given_distance(group) || (demand.look && demand.look->distance))
    return {Distance::Plane};
  const int mode = group.state.params.choice(Param::Distance);
  if (group.raster) {
    // NV_fog_distance leaves the text on raster distance as it was.
    if (group.raster->state.params.choice(Param::Distance) != gl::eye_plane) return {Distance::Plane, Distance::Radial};
    return {Distance::Signed, Distance::Plane, Distance::Radial};
  }
  if (demand.fog_type) return {Distance::Plane, Distance::Radial};
  if (mode == gl::eye_plane) return {Distance::Signed};
  if (mode == gl::eye_radial) return {Distance::Radial};
  if (mode == gl::eye_plane_absolute) return {Distance::Plane};
  if (demand.required) return {demand.required->distance};
  return {Distance::Plane, Distance::Radial};
}

std::vector<Evaluation> legal_evaluations(const Group& group, const ModelDemand& demand) {
  using enum Evaluation;

  // A capture has no vertices.
  if (!group.state.shows_fog() || group.raster || group.traits.captured) return {Fragment};
  auto required = demand.look ? demand.look->evaluation : std::nullopt;
  if (!required && demand.required && !demand.fog_type) required = demand.required->evaluation;
  if (!required && demand.look && demand.look->distance) required = Fragment;
  if (required) return {required == VertexDistance && has_given_distance(group) ? Fragment : *required};
  if (has_given_distance(group)) return {Fragment, Vertex};
  return {Fragment, VertexDistance, Vertex};
}

std::string_view per_vertex_warning(const Model& model, const Group& group, const Driver& driver) {
  if (model.evaluation == Evaluation::Fragment) return {};
  const bool has_modes = driver.api != Api::Other && driver.has("fog_distance");
  if (has_modes && model.distance == Distance::Radial && model.evaluation == Evaluation::VertexDistance) return {};
  if (group.state.params.choice(Param::Hint) == gl::nicest)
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

void add_variants(std::vector<Model>& models, const Group& group, const Driver& driver, bool typed) {
  const bool fogged = group.state.shows_fog();
  const bool affine =
      group.traits.perspective && driver.api != Api::Other && (driver.api == Api::Es1 || driver.version <= 20);
  const auto& program = group.state.program;
  // Range fog is defined by clamped factors at the original vertices.
  const auto is_free = [&](const Model& m) { return !(typed && m.warning.empty()); };
  vary(models, fogged, [&](Model& m) { return m.clamp_last = m.evaluation == Evaluation::Vertex && is_free(m); });
  vary(models, fogged && group.traits.clipped,
       [&](Model& m) { return m.at_clipped = m.evaluation != Evaluation::Fragment && is_free(m); });
  vary(models, affine && fogged, [](Model& m) { return m.affine_fog = true; });
  vary(models, affine && group.traits.colors_vary, [](Model& m) { return m.affine_color = true; });
  vary(models, group.traits.clipped,
       [](Model& m) { return m.guard_band = m.at_clipped || m.affine_fog || m.affine_color; });
  vary(models, fogged && group.traits.eye_w_not_one && !has_given_distance(group), [](Model& m) {
    m.warning = "a vertex whose w is not 1 is fogged by its undivided eye coordinates";
    return m.undivided = true;
  });
  vary(models, !program.fog_options.empty(), [](Model& m) {
    m.warning = "the program's fog option gives way to the FOG enable or FOG_MODE";
    return m.obeys_fixed_state = true;
  });
  const bool glsl_sees_eye_z = program.language == Language::Glsl && program.fragment == FragmentStage::ShowCoord;
  vary(models, glsl_sees_eye_z && !has_given_distance(group), [](Model& m) {
    m.warning = "gl_FogFragCoord holds eye z with its sign";
    return std::exchange(m.distance, Distance::Signed) == Distance::Plane;
  });
}

std::vector<Model> legal_models(const Group& group, const Driver& driver, const ModelDemand& demand) {
  std::vector<Model> models;
  const bool typed = demand.fog_type && group.state.shows_fog() && !has_given_distance(group);
  for (const auto distance : legal_distances(group, demand)) {
    for (const auto evaluation : legal_evaluations(group, demand)) {
      Model model{distance, evaluation};
      if (!demand.required && !demand.look) model.warning = per_vertex_warning(model, group, driver);
      if (typed) {
        const bool range = demand.fog_type >= 4;
        const bool own = range ? distance == Distance::Radial && evaluation == Evaluation::Vertex
                               : distance == Distance::Plane && evaluation == Evaluation::Fragment;
        if (!own && (range || driver.api == Api::Other)) continue;
        model.warning = own ? "" : "table fog is drawn by another of GL's legal models";
      }
      models.push_back(model);
    }
  }

  add_variants(models, group, driver, typed);
  std::ranges::stable_partition(models, [](const Model& model) { return model.warning.empty(); });
  return models;
}

Law law_of(const Model& model, const Group& group, const ColorBuffer& buffer) {
  const auto& params = group.state.params;
  const auto& program = group.state.program;
  Law law{
      .model = model, .curve = model.obeys_fixed_state ? fog_curve(params) : group.state.curve(), .has_lanes = true};
  if (group.state.shows_fog())
    law.source = has_given_distance(group) ? DistanceSource::Coordinate : DistanceSource::EyePosition;
  law.is_defined = law.curve.is_defined();
  buffer.tint(buffer, params, law);

  const bool fixed = program.fragment == FragmentStage::Fixed,
             clamped = clamps(params, Param::ClampFragment, buffer.target);
  const bool fogs = program.fog_options.empty() ? fixed && params.on(Param::Enabled)
                                                : !model.obeys_fixed_state || params.on(Param::Enabled);
  const std::pair<Stage, bool> stages[] = {
      {Stage::Texture, fixed && params.on(Param::Texture)},
      {Stage::Sum, fixed && (params.on(Param::ColorSum) || params.on(Param::Lighting))},
      {Stage::Program, !fixed},
      {Stage::Clamp, clamped},
      {Stage::Fog, fogs},
      {Stage::Clamp, fogs && clamped}};
  law.before_tests.reserve(std::size(stages));
  for (const auto& [stage, is_on] : stages)
    if (is_on) law.before_tests.push_back(stage);
  if (params.on(Param::Blend)) law.after_tests.push_back(Stage::Blend);
  if (encodes(params, buffer.target)) law.after_tests.push_back(Stage::Encode);
  return law;
}

void follow_look(const Look& look, const Group& group, std::vector<Law>& laws) {
  const auto& params = group.state.params;
  const auto own = std::make_shared<LookLaw>(look, group.state);
  const bool adds = params.on(Param::Blend) && params.choice(Param::BlendFunc) == gl::one;
  for (auto& law : laws) {
    law.look = own;
    law.is_defined &= own->is_defined();
    if (own->factor)
      law.factor = [own](const FogCurve& curve, const Site& site, Interval bounds) {
        return clamp(own->evaluate(*own->factor, curve, site), bounds);
      };
    law.light = look.light;
    for (std::size_t i = 0; i < 3 && look.color_light; ++i)
      law.color[i] = encode(look.light, decode(*look.color_light, law.color[i]));
    if (adds && look.additive == Look::Additive::Black) law.color = {};
    if (adds && look.additive == Look::Additive::Unfogged) std::erase(law.before_tests, Stage::Fog);
  }
}

}  // namespace

std::optional<std::string> outside_look(const std::vector<Group>& groups, const ModelDemand& demand) {
  if (!demand.look) return std::nullopt;
  const auto& look = *demand.look;
  if (demand.fog_type) return "a numbered fog type is no part of a look";
  for (const auto& group : groups) {
    if (!group.state.shows_fog()) continue;
    const int mode = group.state.curve().mode();
    if (!look.has_mode(mode))
      return fmt::format("the look has no factor for {}", gl_spelling(tokens::modes, mode).substr(3));
    if (look.distance && (has_given_distance(group) || group.state.params.choice(Param::Distance) != any_distance))
      return "the case chooses a distance, and the look has its own";
    if (!LookLaw(look, group.state).is_defined())
      return "the look needs object coordinates, and the modelview matrix has no affine inverse";
  }
  return std::nullopt;
}

bool has_given_distance(const Group& group) {
  return group.raster ? group.raster->has_given_distance() : group.state.has_given_distance();
}

std::vector<Law> legal_laws(const Group& group, const Driver& driver, const ModelDemand& demand,
                            const ColorBuffer& buffer) {
  const auto models = legal_models(group, driver, demand);
  std::vector<Law> laws;
  laws.reserve(models.size());
  for (const auto& model : models) laws.push_back(law_of(model, group, buffer));
  if (demand.look && buffer.target != Target::Index) follow_look(*demand.look, group, laws);
  return laws;
}

Candidates legal_laws(const std::vector<Group>& groups, const Driver& driver, const ModelDemand& demand,
                      const ColorBuffer& buffer) {
  Candidates candidates;
  for (const auto& group : groups) candidates.laws.push_back(legal_laws(group, driver, demand, buffer));
  return candidates;
}

}  // namespace fogcheck
