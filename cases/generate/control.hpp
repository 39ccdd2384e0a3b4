// A control is the same scene with fog never switched on. It shows what goes into the fog stage.
#pragma once

#include "cases/scene/scene.hpp"

namespace fogcheck {

bool shows_fog_state(VertexStage stage);
bool shows_fog_state(FragmentStage stage);

/// It has a step for each of the scene's. The stages after fog are off, as the reference models those.
Scene control_of(const Scene& scene);

/// A control whose fog parameters are harmless too, so that it is clear even where fog does not switch off.
Scene clear_control_of(const Scene& scene);

/// The scene with fog on throughout, to tell whether a control looks fogged.
Scene always_fogged(const Scene& scene);

/// False if the control's colours could be wrong through a fault in fog, or are not what the scene fogs.
bool can_lean_on_control(const Scene& scene);

/// Whether a step sets, reads or uses fog's own state, so that an error from it is fog's with fog on or off.
bool is_about_fog(const Scene& scene, const Step& step);

}  // namespace fogcheck
