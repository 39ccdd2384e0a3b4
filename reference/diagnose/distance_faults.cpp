// The named mistakes in what stands for the distance. To add one, add a row.
#include "reference/diagnose/fault_rows.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck::fault_rows {
namespace {

using Cause::Breadth::Curve;

enum class Interpolation : std::uint8_t { Perspective, OnScreen };

/// Something else at each vertex stands in for the distance, as a fog coordinate would.
Fault wrong_input(Text id, const Text& used, Interval (*input)(const Corner&, const ParamValues&),
                  Interpolation interpolation = Interpolation::Perspective, GroupTest when = is_measured) {
  auto fault = in_params({std::move(id), {}, used + " was used for the distance"}, std::move(when),
                         set(Param::Source, gl::fog_coord));
  fault.breadth = Curve;
  fault.is_rough = interpolation == Interpolation::OnScreen;
  fault.bend = [=](const Group& group, Law& law) {
    law.model.affine_fog |= interpolation == Interpolation::OnScreen;
    law.at_vertex = [=, params = std::make_shared<ParamValues>(group.state.params)](Vertex& vertex, const Corner& own,
                                                                                    const Corner&) {
      vertex.set(Vertex::coord, input(own, *params));
    };
  };
  return fault;
}

Interval signed_z(const Corner& corner, const ParamValues& /*params*/) { return -corner.vertex.range(Vertex::eye + 2); }
Interval clip_z(const Corner& corner, const ParamValues& /*params*/) { return corner.vertex.range(Vertex::clip + 2); }
Interval clip_w(const Corner& corner, const ParamValues& /*params*/) { return corner.vertex.range(Vertex::clip + 3); }
Interval device_depth(const Corner& corner, const ParamValues& params) {
  return clip_z(corner, params) / clip_w(corner, params);
}

Interval window_depth(const Corner& corner, const ParamValues& params) {
  const auto& range = params[Param::DepthRange];
  return (device_depth(corner, params) + 1) * ((range[1] - range[0]) / 2) + range[0];
}

Fault screen_linear() {
  auto fault = in_law({"screen-linear", "INTERP-PERSP", "fog was interpolated with no perspective correction"}, always,
                      [](const Group&, Law& law) { law.model.affine_fog = true; });
  fault.is_rough = true;
  return fault;
}

Fault wrong_distance_mode(Text id, Text sentence, int asked, int drawn) {
  return in_params(
      {std::move(id), {}, std::move(sentence)},
      [=](const Group& g) { return is_measured(g) && g.state.params.choice(Param::Distance) == asked; },
      set(Param::Distance, drawn));
}

}  // namespace

std::vector<Fault> distance_faults() {
  const auto sourced = [](const Group& g, int source) {
    return g.state.params.choice(Param::Source) == source && g.state.program.vertex == VertexStage::Fixed;
  };
  const GroupTest has_coord = [](const Group& group) { return has_given_distance(group); };
  const Name absolute{"coord-absolute", {}, "the absolute value of the fog coordinate was used"};
  const auto* signed_words = "-z in eye space, with its sign,";
  const auto is_meant_absolute = [](const Group& g) {
    const int mode = g.state.params.choice(Param::Distance);
    return is_measured(g) && mode != gl::eye_radial && mode != gl::eye_plane;
  };
  return {
      in_law(absolute, has_coord, before_factor([](const FogCurve&, Interval c) { return abs(c); })),
      in_law(absolute, has_coord,
             [](const Group&, Law& law) {
               law.at_vertex = [](Vertex& v, const Corner&, const Corner&) {
                 v.set(Vertex::coord, abs(v.range(Vertex::coord)));
               };
             }),
      in_law({"coord-not-negative", {}, "a negative fog coordinate was raised to 0"}, has_coord,
             before_factor([](const FogCurve&, Interval c) { return clamp(c, {0, infinity}); })),
      in_law({"coord-clamped", {}, "the fog coordinate was clamped to 0..1"}, has_coord,
             before_factor([](const FogCurve&, Interval c) { return clamp(c); })),
      in_params(
          {"coord-ignored", "COORD-SOURCE", "depth was used although the source is the fog coordinate"},
          [=](const Group& g) { return sourced(g, gl::fog_coord); }, set(Param::Source, gl::fragment_depth)),
      in_params(
          {"depth-ignored", {}, "the fog coordinate was used although the source is depth"},
          [=](const Group& g) { return sourced(g, gl::fragment_depth) && !g.raster && g.traits.has_coords; },
          set(Param::Source, gl::fog_coord)),
      wrong_distance_mode("plane-for-radial", "the distance is planar; radial was asked for", gl::eye_radial,
                          gl::eye_plane_absolute),
      wrong_distance_mode("radial-for-plane", "the distance is radial; planar was asked for", gl::eye_plane_absolute,
                          gl::eye_radial),
      wrong_distance_mode("sign-lost", "EYE_PLANE lost the sign of z", gl::eye_plane, gl::eye_plane_absolute),
      in_params(
          {"distance-mode-ignored", {}, "the distance is |z|, whatever the distance mode"},
          [](const Group& g) { return is_measured(g) && g.state.params.choice(Param::Distance) != any_distance; },
          set(Param::Distance, gl::eye_plane_absolute)),

      wrong_input("signed-z", signed_words, signed_z, Interpolation::Perspective, is_meant_absolute),
      wrong_input("signed-z", signed_words, signed_z),
      wrong_input("window-depth", "window depth", window_depth, Interpolation::OnScreen),
      wrong_input("device-depth", "normalised device depth", device_depth, Interpolation::OnScreen),
      wrong_input("clip-w", "clip w", clip_w),
      wrong_input("clip-z", "clip z", clip_z),
      wrong_input("frag-coord", "gl_FragCoord.z / gl_FragCoord.w",
                  [](const Corner& c, const ParamValues& p) { return (clip_z(c, p) + clip_w(c, p)) * 0.5; }),
      wrong_input("object-z", "z before the modelview matrix",
                  [](const Corner& c, const ParamValues&) { return Interval(std::abs(c.object[2])); }),
      in_law(
          {"scale-left-out", {}, "the modelview's scale was left out of the distance"}, is_measured,
          [](const Group& group, Law& law) {
            const auto& m = group.state.modelview;
            const double scale = std::hypot(m[2], m[6], m[10]);
            before_factor([=](const FogCurve&, Interval c) { return c * (1 / scale); })(group, law);
          },
          Curve),
      in_law({"zero-distance", {}, "the distance acts as 0"}, std::not_fn(is_image),
             before_factor([](const FogCurve&, Interval) { return Interval(0); }), Curve),
      screen_linear(),
      in_law({"flat", {}, "flat shading made the fog flat too"}, is_on(Param::FlatShading), [](const Group&, Law& law) {
        law.at_vertex = [](Vertex& vertex, const Corner&, const Corner& provoking) {
          for (const auto i : {Vertex::eye, Vertex::eye + 1, Vertex::eye + 2, Vertex::eye + 3, Vertex::coord})
            vertex.set(i, provoking.vertex.range(i));
        };
      })};
}

}  // namespace fogcheck::fault_rows
