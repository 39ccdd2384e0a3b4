// The laws that the specification allows a driver to follow.
#pragma once

#include "reference/fog/color_buffer.hpp"
#include "reference/fog/law.hpp"
#include "reference/raster/geometry.hpp"

namespace fogcheck {

/// Demands beyond the specification's.
struct ModelDemand {
  std::optional<int> fog_type;
  const ModelName* required = nullptr;    ///< By the user; the case's own type or distance wins over it.
  std::shared_ptr<const Look> look = {};  ///< It takes the place of GL's fog, and must outlive the laws.
};

/// Whether the fog distance is a given coordinate, and not measured in eye space.
bool has_given_distance(const Group& group);

/// Why the look says nothing of these draws, if it does not.
std::optional<std::string> outside_look(const std::vector<Group>& groups, const ModelDemand& demand);

/// The nominal one is first.
std::vector<Law> legal_laws(const Group& group, const Driver& driver, const ModelDemand& demand,
                            const ColorBuffer& buffer);

Candidates legal_laws(const std::vector<Group>& groups, const Driver& driver, const ModelDemand& demand,
                      const ColorBuffer& buffer);

}  // namespace fogcheck
