// The names of the legal ways to do fog, which cases, workers, options and results all use.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace fogcheck {

enum class Distance : std::uint8_t { Plane, Radial, Signed };
enum class Evaluation : std::uint8_t { Fragment, VertexDistance, Vertex };

struct ModelName {
  std::string_view name;
  Distance distance;
  Evaluation evaluation;
};

/// The nominal one first.
std::span<const ModelName> named_models();
const std::vector<std::string_view>& model_names();

/// Null for a name that is none of them.
const ModelName* find_model(std::string_view name);

/// A signed distance goes by the name of the planar one.
const ModelName& model_name(Distance distance, Evaluation evaluation);

}  // namespace fogcheck
