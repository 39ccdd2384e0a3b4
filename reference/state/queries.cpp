// What glGet may answer: the state, converted to the type that was asked for (GL 2.1 section 6.1.2).

#include "reference/raster/vertex.hpp"
#include "reference/state/trace.hpp"

namespace fogcheck {
namespace {

constexpr double largest_integer = 2147483647;

Interval nearest_integer(Interval value) {
  return clamp({std::ceil(value.lo - 0.5), std::floor(value.hi + 0.5)}, {-largest_integer - 1, largest_integer});
}

Interval converted(Interval value, const ParamInfo& row, QueryType type) {
  if (!value.is_bounded()) return Interval::everything();
  const bool whole = row.kind == ValueKind::Choice || row.kind == ValueKind::Switch || row.is_client_state();
  const bool color = row.kind == ValueKind::Rgba;
  if (type == QueryType::Boolean || type == QueryType::IsEnabled) {
    // The old mapping of integer colours sends 0 to 2e-10.
    const bool maybe_zero = value.widened(color ? 1e-9 : 0).contains(0);
    return {maybe_zero ? 0.0 : 1.0, value.magnitude() == 0 ? 0.0 : 1.0};
  }
  if (whole) return type == QueryType::Fixed && row.kind == ValueKind::Switch ? hull(value, value * 65536) : value;
  const auto stored = rounded(value, 1).widened(color ? op_error : 0);
  if (type == QueryType::Fixed) return nearest_integer((stored * 65536).widened(0.5));
  if (type != QueryType::Integer) return stored;
  if (!color) return nearest_integer(stored);
  return value.magnitude() > 1 ? Interval::everything() : nearest_integer(stored * largest_integer);
}

std::vector<ColorRange> stored_values(Param param, const ParamValues& params, const Raster& raster, Target target) {
  if (param == Param::Distance && params.choice(param) == any_distance)
    return {{gl::eye_radial}, {gl::eye_plane_absolute}, {gl::eye_plane}};
  if (param == Param::RasterDistance) {
    const auto vertex = raster_vertex(raster, {target}).vertex;
    if (is_inside(vertex) != Tristate::Yes && !raster.position.window) return {{Interval::everything()}};
    if (raster.has_given_distance()) return {{vertex.range(Vertex::coord)}};
    std::vector<ColorRange> distances;
    for (const auto kind : {Distance::Plane, Distance::Radial}) {
      distances.push_back({eye_distance(vertex.eye_range(), kind, false)});
      distances.push_back({eye_distance(vertex.eye_range(), kind, true)});
    }
    if (raster.state.params.choice(Param::Distance) == gl::eye_plane)
      distances.push_back({eye_distance(vertex.eye_range(), Distance::Signed, false)});
    return distances;
  }
  ColorRange value;
  for (std::size_t i = 0; i < 4; ++i) {
    const double number = params[param][i];
    value[i] = fits_float(number) ? Interval(number) : Interval::everything();
    // Too small for a float, it may be kept as zero.
    if (std::abs(number) < std::numeric_limits<float>::min()) value[i] = hull(0, 2 * number);
    if (param == Param::Color && fits_float(number) && clamps(params, Param::ClampFragment, target))
      value[i] = clamp(value[i]);
  }
  // FOG_INDEX is masked to the bits of the index buffer, and an RGBA context has none.
  if (param == Param::Index && target != Target::Index) return {value, {}};
  return {value};
}

}  // namespace

std::vector<ColorRange> allowed_answers(const Query& query, const ParamValues& params, const Raster& raster,
                                        Target target) {
  if (query.param == Param::ArrayPointer && params.number(query.param) == infinity) return {{Interval(1, infinity)}};
  auto answers = stored_values(query.param, params, raster, target);
  if (query.param == Param::ArrayPointer) return answers;
  for (auto& answer : answers)
    for (auto& component : answer) component = converted(component, info(query.param), query.type);
  return answers;
}

}  // namespace fogcheck
