#include "reference/raster/vertex.hpp"

#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

struct Transformed {
  Vec4 value = {};
  Vec4 error = {};
  Vec4 magnitude =
      {};  ///< The sum of the terms' sizes, which bounds the error even if the matrices are multiplied first.
};

Transformed transform(const Matrix& matrix, const Transformed& in, double precision) {
  Transformed out;
  for (std::size_t row = 0; row < 4; ++row) {
    int terms = 0;
    bool scaled = false;
    for (std::size_t column = 0; column < 4; ++column) {
      const double entry = matrix[4 * column + row];
      // Multiplying by 0 or 1 and adding 0 are exact.
      if (entry == 0 || in.magnitude[column] == 0) continue;
      ++terms;
      scaled |= std::abs(entry) != 1;
      out.value[row] += entry * in.value[column];
      out.error[row] += std::abs(entry) * in.error[column];
      out.magnitude[row] += std::abs(entry) * in.magnitude[column];
    }
    out.error[row] += precision * (std::max(terms - 1, 0) + scaled) * out.magnitude[row];
  }
  return out;
}

/// The light shines along eye z and the normal is (0, 0, 1), so the highlight is full or absent.
Interval highlight(const State& state) {
  const double facing = glm::inverseTranspose(glm::dmat3(glm::make_mat4(state.modelview.data())))[2][2];
  return facing > op_error ? Interval(1) : facing < -op_error ? Interval(0) : Interval(0, 1);
}

Interval finish_color(Interval value, bool clamped, int bits) {
  return clamped && fits_float(value.lo) ? quantised(clamp(value), code_step(bits)) : value;
}

ColorRange primary_color(const State& state, const Color& color, double fog_coord) {
  const auto& params = state.params;
  const auto as_range = [](const Color& c) { return ColorRange{c[0], c[1], c[2], c[3]}; };
  switch (state.program.vertex) {
    case VertexStage::ShowColor: return as_range(params[Param::Color]);
    case VertexStage::ShowParams: return shown_params(params);
    case VertexStage::ShowCoord: return {rounded(fog_coord * shown_distance_scale, 2), 0.4, 0.6, 1};
    case VertexStage::Fixed: break;
    default: return as_range(color);
  }
  if (!params.on(Param::Lighting)) return as_range(color);
  auto lit = as_range(params[Param::Emission]);
  for (std::size_t i = 0; i < 3 && !params.on(Param::SeparateSpecular); ++i)
    lit[i] = rounded(lit[i] + highlight(state) * params[Param::Specular][i], 3);
  return lit;
}

Interval given_distance(const State& state, const Vertex& vertex, double fog_coord) {
  switch (state.program.vertex) {
    case VertexStage::Fixed: return fog_coord;
    case VertexStage::HalfDepth: return rounded(vertex.range(Vertex::eye + 2) * -0.5, 1);
    case VertexStage::HalfCoord: return rounded(fog_coord / 2, 1);
    default: return Interval::everything();
  }
}

}  // namespace

bool Vertex::has_position() const { return std::all_of(centre.begin(), centre.begin() + color, fits_float); }

void Vertex::set(std::size_t attribute, Interval value) {
  const bool known = fits_float(value.lo) && fits_float(value.hi);
  centre[attribute] = known ? value.mid() : 0;
  radius[attribute] = known ? value.width() / 2 : infinity;
}

ColorRange shown_params(const ParamValues& params) {
  const auto curve = fog_curve(params);
  return {curve.density, rounded(curve.start * shown_distance_scale, 1), rounded(curve.end * shown_distance_scale, 1),
          rounded(Interval(8) / (curve.end - curve.start), 3)};
}

Corner process_vertex(const State& state, const ColorFormat& format, const Vec4& position, const Color& color,
                      double fog_coord, double precision) {
  Transformed object{position};
  for (std::size_t i = 0; i < 4; ++i) {
    object.magnitude[i] = std::abs(position[i]);
    object.error[i] = std::abs(position[i] - static_cast<float>(position[i]));
  }
  const auto eye = transform(state.modelview, object, precision);
  const auto clip = transform(state.projection, eye, precision);
  const auto primary = primary_color(state, color, fog_coord);
  const bool clamped = clamps(state.params, Param::ClampVertex, format.target);
  Corner corner{.object = position};
  auto& vertex = corner.vertex;
  for (std::size_t i = 0; i < 4; ++i) {
    vertex.centre[Vertex::clip + i] = clip.value[i];
    vertex.radius[Vertex::clip + i] = clip.error[i];
    vertex.centre[Vertex::eye + i] = eye.value[i];
    vertex.radius[Vertex::eye + i] = eye.error[i];
    vertex.set(Vertex::color + i, finish_color(primary[i], clamped, format.bits[i]));
    corner.unclamped_color[i] = primary[i].mid();
  }
  vertex.set(Vertex::coord, given_distance(state, vertex, fog_coord));
  return corner;
}

Corner raster_vertex(const Raster& raster, const ColorFormat& format, double precision) {
  auto state = raster.state;
  double coord = state.params.number(Param::Coord);
  auto position = raster.position.position;
  if (raster.position.window) {
    position = {position[0], position[1], 2 * std::clamp(position[2], 0.0, 1.0) - 1, 1};
    state.projection = state.modelview = identity;
    state.program = {};
    state.params.set(Param::Lighting, 0);
    if (state.params.choice(Param::Source) != gl::fog_coord) coord = 0;
  }
  return process_vertex(state, format, position, raster.position.color, coord, precision);
}

std::optional<ColorRange> secondary_color(const State& state, const ColorFormat& format) {
  const auto& params = state.params;
  const bool lit = params.on(Param::Lighting);
  if (state.program.vertex != VertexStage::Fixed || (lit && !params.on(Param::SeparateSpecular))) return std::nullopt;
  ColorRange color;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto value =
        lit ? rounded(highlight(state) * params[Param::Specular][i], 2) : Interval(params[Param::SecondaryColor][i]);
    color[i] = fits_float(value.lo)
                   ? finish_color(value, clamps(params, Param::ClampVertex, format.target), format.bits[i])
                   : Interval::everything();
  }
  return color;
}

Interval eye_distance(const ColorRange& eye, Distance kind, bool undivided) {
  const auto distance = formula::distance(kind, eye[0], eye[1], eye[2]);
  return undivided ? distance : distance / (kind == Distance::Signed ? eye[3] : abs(eye[3]));
}

}  // namespace fogcheck
