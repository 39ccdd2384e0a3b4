#include "cases/scene/model_name.hpp"

#include <algorithm>

namespace fogcheck {
namespace {

constexpr ModelName model_table[] = {{"plane/fragment", Distance::Plane, Evaluation::Fragment},
                                     {"plane/vertex-distance", Distance::Plane, Evaluation::VertexDistance},
                                     {"plane/vertex", Distance::Plane, Evaluation::Vertex},
                                     {"radial/fragment", Distance::Radial, Evaluation::Fragment},
                                     {"radial/vertex-distance", Distance::Radial, Evaluation::VertexDistance},
                                     {"radial/vertex", Distance::Radial, Evaluation::Vertex}};

}  // namespace

std::span<const ModelName> named_models() { return model_table; }

const std::vector<std::string_view>& model_names() {
  static const auto names = [] {
    std::vector<std::string_view> list;
    for (const auto& row : model_table) list.push_back(row.name);
    return list;
  }();
  return names;
}

const ModelName* find_model(std::string_view name) {
  const auto* found = std::ranges::find(model_table, name, &ModelName::name);
  return found == std::end(model_table) ? nullptr : found;
}

const ModelName& model_name(Distance distance, Evaluation evaluation) {
  const auto named = distance == Distance::Signed ? Distance::Plane : distance;
  return *std::ranges::find_if(model_table,
                               [&](const ModelName& m) { return m.distance == named && m.evaluation == evaluation; });
}

}  // namespace fogcheck
