#include "cases/generate/control.hpp"

#include <algorithm>
#include <utility>

namespace fogcheck {
namespace {

void set_throughout(Scene& scene, Param param, double value) {
  for_each_step(scene.steps, [&](Step& step) {
    if (auto* set = std::get_if<Set>(&step.action))
      for (auto& assignment : set->assignments)
        if (assignment.param == param) assignment.value = {value};
  });
}

}  // namespace

bool shows_fog_state(VertexStage stage) {
  return stage == VertexStage::ShowColor || stage == VertexStage::ShowParams || stage == VertexStage::ShowCoord;
}

bool shows_fog_state(FragmentStage stage) {
  return stage == FragmentStage::ShowColor || stage == FragmentStage::ShowParams || stage == FragmentStage::ShowCoord;
}

Scene control_of(const Scene& scene) {
  auto control = scene;
  control.fog_type.reset();
  for (const auto param : {Param::Enabled, Param::Blend, Param::Dither, Param::Srgb}) set_throughout(control, param, 0);
  set_throughout(control, Param::AlphaWrite, 1);
  // What goes wrong with fog coordinates is fog's fault, even where it does so with fog off.
  if (scene.company.empty()) set_throughout(control, Param::Source, gl::fragment_depth);
  for_each_step(control.steps, [&](Step& step) {
    // Nothing else checks a control that has company. So it keeps its distances and gets another fog colour, and fog
    // that does not switch off looks unlike both right fog and none.
    if (auto* set = std::get_if<Set>(&step.action); set && !scene.company.empty() && set->via == Via::Usual)
      for (auto& [param, value] : set->assignments)
        if (param == Param::Color)
          std::ranges::transform(value, value.begin(), [](double channel) { return 1 - channel; });
    if (auto* draw = std::get_if<Draw>(&step.action); draw && scene.company.empty()) {
      draw->fog_coords.clear();
      draw->coords_per_vertex = draw->buffer = false;
      draw->array_type = gl::type_float;
      draw->layout = Layout::Packed;
    }
    auto* program = std::get_if<UseProgram>(&step.action);
    if (!program || program->must_fail_to_load()) return;
    program->fog_options.clear();
    // A program that does not load for its use of fog must load in the control.
    if (program->vertex != VertexStage::Fixed && (scene.company.empty() || shows_fog_state(program->vertex)))
      program->vertex = program->through == Passage::Direct ? VertexStage::Unwritten : VertexStage::HalfDepth;
    if (shows_fog_state(program->fragment)) program->fragment = FragmentStage::Pass;
  });
  return control;
}

Scene clear_control_of(const Scene& scene) {
  // These fit OpenGL ES's fixed point.
  const Set harmless{{{Param::Density, {0}}, {Param::Start, {16000}}, {Param::End, {32000}}}};
  auto control = control_of(scene);
  for (const auto& [param, value] : harmless.assignments) set_throughout(control, param, value[0]);
  control.steps.insert(control.steps.begin(), {harmless});
  return control;
}

Scene always_fogged(const Scene& scene) {
  auto fogged = scene;
  set_throughout(fogged, Param::Enabled, 1);
  fogged.steps.insert(fogged.steps.begin(), {Set{{{Param::Enabled, {1}}}}});
  return fogged;
}

bool can_lean_on_control(const Scene& scene) {
  // The pieces into which a driver cuts these overlap, and a control shows only the last.
  const bool overlaps =
      scene.has(Company::SmoothPolygons) || (scene.has(Company::SmoothLines) && scene.has(Company::LineStipple));
  bool can = info(scene.target).channels == 4, has_drawn = false, sums = false, pops = false;
  for_each_step(scene.steps, [&](const Step& step) {
    std::visit(Overloaded{[&](const UseProgram& program) {
                            can &= !shows_fog_state(program.vertex) && !shows_fog_state(program.fragment);
                          },
                          [&](const Set& set) {
                            sums |= std::ranges::count(set.assignments, Param::ColorSum, &Assignment::param) > 0;
                            can &=
                                !overlaps || std::ranges::count(set.assignments, Param::Blend, &Assignment::param) == 0;
                          },
                          [&](const Pop&) { pops = true; }, [&](const Draw&) { has_drawn = true; },
                          // What it copies was fogged in the scene, and is not in the control.
                          [&](const PixelRect& rect) {
                            can &= !(std::exchange(has_drawn, true) && rect.kind == PixelRect::Kind::CopyPixels);
                          },
                          [](const auto&) {}},
               step.action);
  });
  // COLOR_SUM is saved and restored with fog's own state.
  return can && !(sums && pops);
}

bool is_about_fog(const Scene& scene, const Step& step) {
  const auto any_of = [&](const std::vector<Step>& steps) {
    return std::ranges::any_of(steps, [&](const Step& inner) {
      return std::holds_alternative<CallList>(inner.action) || is_about_fog(scene, inner);
    });
  };
  return std::visit(Overloaded{[](const Set& set) {
                                 return std::ranges::any_of(
                                     set.assignments, [](auto& a) { return info(a.param).owner != Owner::OtherStage; });
                               },
                               [](const Draw& draw) { return !draw.fog_coords.empty(); },
                               [&](const List& list) { return any_of(list.steps); },
                               [&](const CallList& call) {
                                 return std::ranges::any_of(scene.steps, [&](const Step& other) {
                                   const auto* list = std::get_if<List>(&other.action);
                                   return list && list->id == call.id && any_of(list->steps);
                                 });
                               },
                               [](const UseProgram& program) { return program.must_fail_to_load(); },
                               [](const LoadMatrix&) { return false; }, [](const Clear&) { return false; },
                               [](const RasterPos&) { return false; }, [](const PixelRect&) { return false; },
                               [](const Perform&) { return false; }, [](const auto&) { return true; }},
                    step.action);
}

}  // namespace fogcheck
