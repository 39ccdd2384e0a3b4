#include "reference/fog/depth_view.hpp"

#include <fmt/format.h>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <bit>

#include "cases/scene/input_error.hpp"

namespace fogcheck {
namespace {

/// A 24-bit buffer's own step, and single precision in the transforms, the division and the interpolation before it.
constexpr double window_error = 0x1p-21;
/// A clear to the far plane may have been through the same.
constexpr float sky_margin = 0x1p-23F;

/// Files hold floats whatever the buffer held, so its precision is told from the values.
struct Precision {
  double absolute = 0;
  double relative = 0;
};

std::vector<float> sample_of(const std::vector<float>& values) {
  constexpr std::size_t about = 30'000;
  std::vector<float> some;
  for (std::size_t i = 0; i < values.size(); i += (values.size() / about) | 1) some.push_back(values[i]);
  return some;
}

Precision precision_of(const std::vector<float>& values) {
  const auto lie_on = [&](double steps) {
    return std::ranges::all_of(values, [&](float value) {
      const double scaled = value * steps;
      return !(std::abs(scaled - std::nearbyint(scaled)) > scaled * 0x1p-23);
    });
  };
  constexpr std::uint32_t below_half_precision = (1U << 13) - 1;
  const auto is_half = [](float value) { return (std::bit_cast<std::uint32_t>(value) & below_half_precision) == 0; };
  // One value throughout says nothing.
  if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) return {};
  if (std::ranges::all_of(values, is_half)) return {0x1p-24, 0x1p-10};
  if (lie_on(65535)) return {1.0 / 65535};
  return {lie_on(0x1p24) || lie_on(0x1p24 - 1) ? window_error : 0};
}

void check_unit_range(const std::vector<float>& values) {
  const auto outside = std::ranges::find_if(values, [](float v) { return v < -sky_margin || v > 1 + sky_margin; });
  if (outside != values.end())
    throw InputError(fmt::format(
        R"(the depth holds {:.4g}, and only 0 to 1 is due. If it is eye depth, give the capture "depth": "eye"; if it runs from -1 to 1, save (depth + 1) / 2.)",
        *outside));
}

}  // namespace

DepthView::DepthView(DepthImage depth, DepthKind kind, const Matrix& projection) : given_(std::move(depth)) {
  auto to_screen = glm::make_mat4(projection.data());
  if (!(std::abs(glm::determinant(to_screen)) > 0)) throw InputError("it has no inverse.", "projection");
  const auto z_row = glm::row(to_screen, 2), w_row = glm::row(to_screen, 3);
  const auto depth_at = [inverse = glm::inverse(to_screen)](double device_z) {
    const auto eye = inverse * glm::dvec4(0, 0, device_z, 1);
    return eye.w > 0 ? -eye.z / eye.w : infinity;
  };
  const auto some = sample_of(given_.values);
  const auto own = precision_of(some);
  if (kind != DepthKind::Eye) check_unit_range(some);

  glm::dvec4 value_row;
  if (kind == DepthKind::Window) {
    value_row = (w_row + z_row) / 2.0;
    scale_.farthest = 1 - sky_margin;
    absolute_error_ = window_error + own.absolute;
    relative_error_ = own.relative;
  } else if (kind == DepthKind::Reversed) {
    value_row = (w_row - z_row) / 2.0;
    scale_.nearest = 0;
    absolute_error_ = own.absolute;
    relative_error_ = op_error + own.relative;
  } else {
    const double nearest = depth_at(-1), farthest = depth_at(1);
    if (kind == DepthKind::Linear && farthest == infinity)
      throw InputError("linear depth needs a projection with a far plane.", "projection");
    const bool is_linear = kind == DepthKind::Linear, in_perspective = w_row.z != 0;
    // A buffer of eye depths is often cleared to 0.
    scale_ = {.start = static_cast<float>(is_linear ? nearest : 0),
              .step = static_cast<float>(is_linear ? farthest - nearest : 1),
              .nearest = is_linear ? -std::numeric_limits<float>::infinity() : 0,
              .farthest = static_cast<float>(farthest * (1 - op_error)),
              .is_inverse = in_perspective};
    value_row = in_perspective ? glm::dvec4(0, 0, 0, -w_row.z) : glm::dvec4(0, 0, -w_row.w, 0);

    // It may have been worked out from a depth buffer, and then has that one's steps.
    absolute_error_ = window_error * std::abs(in_perspective ? 1 / nearest - 1 / farthest : farthest - nearest);
    relative_error_ = op_error + own.relative;
    eye_error_ = own.absolute * scale_.step;
  }
  const glm::dvec2 half(given_.width / 2.0, given_.height / 2.0);
  for (int axis = 0; axis < 2; ++axis)
    to_screen = glm::row(to_screen, axis, (glm::row(to_screen, axis) + w_row) * half[axis]);
  const auto inverse = glm::inverse(glm::row(to_screen, 2, value_row));
  std::copy_n(glm::value_ptr(inverse), to_eye_.size(), to_eye_.begin());
}

void DepthView::read_values(int y, Span x, float* values) const {
  std::ranges::transform(std::span(given_.values).subspan(index({x.begin, y}), static_cast<std::size_t>(x.size())),
                         values, scale_);
}

DepthView::Relief DepthView::relief(Pixel pixel) const {
  constexpr int radius = 2;
  const auto at = [&](int dx, int dy) -> std::optional<double> {
    const Pixel other{pixel.x + dx, pixel.y + dy};
    if (other.x < 0 || other.y < 0 || other.x >= given_.width || other.y >= given_.height) return std::nullopt;
    return value(other);
  };
  const double own = value(pixel);
  const double across = at(1, 0).value_or(own) - own, up = at(0, 1).value_or(own) - own;
  Relief found{.slope = std::abs(across) + std::abs(up)};
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const double flat = own + across * dx + up * dy, bend = std::abs(at(dx, dy).value_or(flat) - flat);
      if (std::isnan(bend)) return {infinity, infinity};
      found.bend = std::max(found.bend, bend);
    }
  }
  return found;
}

/// Each coordinate is a ratio of two linear functions of the value, so its extremes lie at the ends.
ColorRange DepthView::eye_range(Pixel pixel, double spread) const {
  const double own = value(pixel);
  const auto centre = centre_of(pixel.x, pixel.y);
  const auto matrix = glm::make_mat4(to_eye_.data());
  const auto unbounded = Interval::everything();
  ColorRange range = {Interval::empty(), Interval::empty(), Interval::empty(), 1};
  for (const double side : {-1, 1}) {
    const auto eye = matrix * glm::dvec4(centre.x, centre.y, own + side * spread, 1);
    if (!(eye.w > 0)) return {unbounded, unbounded, unbounded, 1};
    for (int i = 0; i < 3; ++i) {
      // The sample strays as a vertex does, on the coarsest grid that GL allows.
      constexpr double stray = 1.0 / 16;
      const double swing = stray * (std::abs(matrix[0][i]) + std::abs(matrix[1][i]));
      auto& axis = range[static_cast<std::size_t>(i)];
      axis = hull(axis, Interval::around(eye[i] / eye.w, swing / eye.w + eye_error_));
    }
  }
  for (std::size_t i = 0; i < 3; ++i) range[i] = rounded(range[i], interpolation_operations);
  return range;
}

bool DepthView::is_edge(Pixel pixel) const {
  constexpr double sharp = 0.02;
  // A surface that is out of the frame may reach into its outermost pixels.
  if (pixel.x == 0 || pixel.y == 0 || pixel.x == given_.width - 1 || pixel.y == given_.height - 1) return true;
  const double bend = relief(pixel).bend;
  if (bend == infinity) return true;
  const auto z = eye_range(pixel, bend)[2];
  return !(z.width() < 2 * (sharp * abs(z).lo + eye_error_));
}

void DepthView::sample(Pixel pixel, const Law& law, const State& state, bool has_samples, Fragment& fragment) const {
  fragment.undefined = !law.is_defined;
  fragment.factor = 1;
  if (!law.has(Stage::Fog)) return;
  double spread = absolute_error_ + relative_error_ * std::abs(value(pixel));
  if (has_samples && is_edge(pixel)) {
    // A sample of another surface may be in the mixture, which the depth does not show.
    fragment.distance = Interval::everything();
    fragment.factor = {0, 1};
    return;
  }
  if (has_samples) {
    const auto [bend, slope] = relief(pixel);
    spread += (bend + slope) / 2;
  }
  const auto eye = eye_range(pixel, spread);
  static_cast<Site&>(fragment) = law.site_at(eye, true);
  if (law.source == DistanceSource::Coordinate) {
    // A mistake that puts something else in the distance's place sees the pixel as a vertex.
    const auto object =
        glm::inverse(glm::make_mat4(state.modelview.data())) * glm::dvec4(eye[0].mid(), eye[1].mid(), eye[2].mid(), 1);
    auto corner = process_vertex(state, {}, {object.x, object.y, object.z, object.w}, {}, 0);
    if (law.at_vertex) law.at_vertex(corner.vertex, corner, corner);
    fragment.distance = corner.vertex.range(Vertex::coord);
  }
  fragment.factor = law.factor(law.curve, fragment, law.factor_bounds);
}

}  // namespace fogcheck
