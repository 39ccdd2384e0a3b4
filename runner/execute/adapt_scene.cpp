// GL has no numbered fog types, so the runner puts them in GL's terms.
#include "reference/math/fog_math.hpp"
#include "reference/raster/vertex.hpp"
#include "runner/execute/protocol.hpp"

namespace fogcheck {
namespace {

/// Software vertex fog: the coordinate is 1 - f, so that LINEAR from 0 to 1 interpolates and blends the factor as it
/// is.
void put_factors_in_coords(Scene& scene, const Driver& driver) {
  const auto trace = trace_scene(scene, driver);
  auto batch = trace.batches.begin();
  for (auto& step : scene.steps) {
    auto* draw = std::get_if<Draw>(&step.action);
    if (!draw) continue;
    const auto& state = (++batch)->state;
    draw->coords_per_vertex = true;
    draw->fog_coords.clear();
    for (const auto& position : draw->positions) {
      const auto eye = process_vertex(state, {}, position, {}, 0).vertex.eye_range();
      draw->fog_coords.push_back(
          1 - std::clamp(fog_curve(state.params).exact(eye_distance(eye, Distance::Radial, false).mid()), 0.0, 1.0));
    }
  }
}

void assign(Set& set, Param param, double value) {
  std::erase_if(set.assignments, [&](const Assignment& a) { return a.param == param; });
  set.assignments.push_back({param, {value}});
}

}  // namespace

Scene adapt_scene(const Scene& scene, const Driver& driver) {
  const bool native = scene.has_range_fog() ? driver.has("range_fog") : driver.api == Api::Other;
  if (!scene.fog_type || native) return scene;
  auto adapted = scene;
  if (scene.has_range_fog()) put_factors_in_coords(adapted, driver);
  adapted.fog_type.reset();
  for (auto& step : adapted.steps) {
    auto* set = std::get_if<Set>(&step.action);
    if (!set) continue;
    if (scene.has_range_fog()) {
      assign(*set, Param::Mode, gl::linear);
      assign(*set, Param::Start, 0);
      assign(*set, Param::End, 1);
      assign(*set, Param::Source, gl::fog_coord);
    } else {
      // The most that GL can do to ask for table fog.
      assign(*set, Param::Hint, gl::nicest);
      if (driver.has("fog_distance")) assign(*set, Param::Distance, gl::eye_plane_absolute);
    }
  }
  return adapted;
}

}  // namespace fogcheck
