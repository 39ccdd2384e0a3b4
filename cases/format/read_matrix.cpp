#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>

#include "cases/format/forms.hpp"
#include "cases/format/scene_json.hpp"

namespace fogcheck {
namespace {

Matrix finite_matrix(const Node& node, const glm::dmat4& matrix, const char* advice) {
  Matrix result{};
  std::copy_n(glm::value_ptr(matrix), result.size(), result.begin());
  if (!std::ranges::all_of(result, [](double x) { return std::isfinite(x); })) node.fail(advice);
  return result;
}

glm::dvec3 read_vec3(const Node& node) { return glm::make_vec3(node.numbers(3, 3).data()); }

glm::dmat4 read_perspective(const Node& node, double aspect) {
  std::vector<double> v;
  if (node.is_object()) {
    node.only(form::perspective().key_names());
    const auto given = node.find("aspect");
    v = {node.at("fovy").number(), given ? given->number() : aspect, node.at("near").number(), node.at("far").number()};
  } else {
    v = node.numbers(4, 4);
  }
  if (!(v[0] > 0 && v[0] < 180 && v[1] > 1e-9 && v[2] > 0 && v[3] > 0))
    node.expected("[fovy, aspect, near, far] with fovy between 0 and 180 degrees and the rest above 0");
  return glm::perspective(glm::radians(v[0]), v[1], v[2], v[3]);
}

glm::dmat4 read_transform(const std::string& kind, const Node& node) {
  const glm::dmat4 unit(1);
  if (kind == "matrix") return glm::make_mat4(node.numbers(16, 16).data());
  if (kind == "translate") return glm::translate(unit, read_vec3(node));
  if (kind == "scale") return glm::scale(unit, node.is_array() ? read_vec3(node) : glm::dvec3(node.number()));
  if (kind == "rotate") {
    const auto v = node.numbers(4, 4);
    return glm::rotate(unit, glm::radians(v[0]), glm::dvec3(v[1], v[2], v[3]));
  }
  if (node.is_array()) {
    const auto v = node.numbers(9, 9);
    return glm::lookAt(glm::make_vec3(v.data()), glm::make_vec3(&v[3]), glm::make_vec3(&v[6]));
  }
  node.only(form::look_at().key_names());
  const auto up = node.find("up");
  return glm::lookAt(read_vec3(node.at("eye")), read_vec3(node.at("center")),
                     up ? read_vec3(*up) : glm::dvec3(0, 1, 0));
}

}  // namespace

Matrix read_projection(const Node& node, double aspect) {
  node.only(form::projection().key_names());
  const auto members = node.members();
  if (members.size() != 1) node.expected("exactly one of ortho, frustum, perspective and matrix");
  const auto& [kind, value] = members.front();
  constexpr auto* advice = "this gives no finite matrix. Left and right, bottom and top, and near and far must differ.";
  if (kind == "matrix") return finite_matrix(value, read_transform(kind, value), "a matrix must be finite.");
  if (kind == "perspective") return finite_matrix(value, read_perspective(value, aspect), advice);
  const auto v = value.numbers(6, 6);
  if (kind == "ortho") return finite_matrix(value, glm::ortho(v[0], v[1], v[2], v[3], v[4], v[5]), advice);
  if (!(v[4] > 0 && v[5] > 0)) value.expected("a frustum whose near and far are above 0");
  return finite_matrix(value, glm::frustum(v[0], v[1], v[2], v[3], v[4], v[5]), advice);
}

Matrix read_modelview(const Node& node) {
  glm::dmat4 product(1);
  for (const auto& part : node.is_array() ? node.items() : std::vector{node}) {
    part.only(form::transform().key_names());
    for (const auto& [kind, value] : part.members()) product *= read_transform(kind, value);
  }
  return finite_matrix(node, product,
                       "this gives no finite matrix. An axis needs a length, and look_at needs an eye apart from its "
                       "center and an up that is not along the view.");
}

}  // namespace fogcheck
