#include "reference/fog/look_law.hpp"

#include <fmt/format.h>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "cases/scene/input_error.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {

using Input = Formula::Input;

LookLaw::LookLaw(const Look& look, const State& state) : distance(look.distance ? &*look.distance : nullptr) {
  const auto own = look.factors.find(state.curve().mode());
  factor = own == look.factors.end() ? nullptr : &own->second;
  const auto reads = [&](Input from, Input to) {
    return (distance && distance->reads(from, to)) || (factor && factor->reads(from, to));
  };
  reads_position_ = distance || reads(Input::X, Input::ObjectZ);
  const auto set = [&](Input first, int offset, const glm::dvec4& row) {
    weights_[static_cast<std::size_t>(first) + static_cast<std::size_t>(offset)] = {row.x, row.y, row.z, row.w};
  };
  const auto modelview = glm::make_mat4(state.modelview.data()), to_object = glm::inverse(modelview);
  for (int axis = 0; axis < 3; ++axis) {
    set(Input::X, axis, glm::row(glm::dmat4(1), axis));
    set(Input::ObjectX, axis, glm::row(to_object, axis));
    set(Input::CameraX, axis, {0, 0, 0, to_object[3][axis]});
  }
  for (int i = 0; i < 2; ++i) set(Input::ClipZ, i, glm::row(glm::make_mat4(state.projection.data()), 2 + i));
  is_defined_ = !reads(Input::ObjectX, Input::CameraZ) ||
                (glm::row(modelview, 3) == glm::dvec4(0, 0, 0, 1) && glm::determinant(modelview) != 0);
}

double parameter(const FogCurve& curve, Input input) {
  return input == Input::Density ? curve.density : input == Input::Start ? curve.start : curve.end;
}

Interval LookLaw::evaluate(const Formula& formula, const FogCurve& curve, const Site& site) const {
  const auto read = [&](Input input) -> Interval {
    if (input <= Input::Z) return site.eye[static_cast<std::size_t>(input)];
    if (input >= Input::Distance) return input == Input::Distance ? site.distance : parameter(curve, input);
    const auto& row = weights(input);
    Interval value = row[3];
    for (std::size_t i = 0; i < 3; ++i) value = sum(value, site.eye[i] * row[i]);
    return value;
  };
  thread_local std::array<Interval, Formula::most_operations> results;
  auto* result = results.data();
  for (const auto& one : formula.operations) {
    if (one.op == Formula::Op::Number)
      *result = one.number;
    else if (one.op == Formula::Op::Read)
      *result = read(one.input);
    else
      formula::with_operation(
          one.op, [&]<Formula::Op op>() { *result = formula::operate<op>(results[one.first], results[one.second]); });
    if (!(result->lo <= result->hi)) *result = Interval::everything();
    ++result;
  }
  return result[-1];
}

void check_look(const Look& look) {
  constexpr double views[][3] = {{0.3, 0.4, -0.9}, {2, -1, -5}, {-6, 3, -20}, {9, 14, -45}, {-40, -30, -300}};
  const State state{.projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0}};
  const LookLaw law(look, state);
  const FogCurve curve{.density = 0.03, .start = 10, .end = 50};
  const auto check = [&](const Formula& formula, const std::string& place) {
    const auto has_value = [&](const auto& eye) {
      const auto value = law.evaluate(formula, curve, {-eye[2], {eye[0], eye[1], eye[2]}});
      return place == "distance" ? value.is_bounded() : clamp(value).width() < 1;
    };
    if (std::ranges::none_of(views, has_value))
      throw InputError(
          "it has no value in front of the camera, where z is negative, and so would pass anything. Look for a "
          "division by 0, or a root, a logarithm or a power of a negative number.",
          place);
  };
  if (look.distance) check(*look.distance, "distance");
  for (const auto& [mode, formula] : look.factors)
    check(formula, fmt::format("factor.{}", find_token(tokens::modes, mode)->name));
}

}  // namespace fogcheck
