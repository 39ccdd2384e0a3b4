// The legal ways to compute fog, and which of them a driver may use for a draw.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cases/scene/model_name.hpp"
#include "reference/state/trace.hpp"

namespace fogcheck {

struct Model {
  Distance distance = Distance::Plane;
  Evaluation evaluation = Evaluation::Fragment;

  // Finer variants, which share the name of the model that they vary.
  bool clamp_last = false;  ///< Per-vertex factors are clamped only after interpolation.
  bool at_clipped = false;  ///< Per-vertex work is done at the vertices that clipping makes.
  bool guard_band = false;  ///< Only the near and far planes cut geometry.
  bool affine_fog = false;  ///< Interpolated linearly on the screen.
  bool affine_color = false;
  bool undivided = false;          ///< Eye coordinates are not divided by their w.
  bool obeys_fixed_state = false;  ///< A program's fog option gives way to FOG and FOG_MODE.

  std::string_view warning = {};  ///< Why the model earns a Warn; empty when it passes.

  /// Such as "plane/fragment".
  [[nodiscard]] std::string name() const;
};

/// What the geometry of some draws makes visible. A variant that could not show is not tried.
struct Traits {
  bool clipped = false;
  bool perspective = false;
  bool colors_vary = false;
  bool eye_w_not_one = false;
};

/// Demands beyond the specification's.
struct ModelDemand {
  std::optional<int> fog_type;
  std::string required;  ///< A model name from the user; the case's own type or distance wins over it.
  bool nominal_only = false;
};

/// Whether fog, or a shader's view of the fog distance, shows in the batch.
bool is_fogged(const Batch& batch);

/// Whether the fog distance is a given coordinate, and not measured in eye space.
bool has_explicit_distance(const Batch& batch);
bool has_explicit_distance(const Raster& raster);

/// Passing models first, and the nominal one first of all.
std::vector<Model> legal_models(const Batch& batch, const Traits& traits, const Driver& driver,
                                const ModelDemand& demand);

}  // namespace fogcheck
