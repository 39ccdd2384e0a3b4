// A scene to and from the case format. Workers read what the runner writes with this same code.
#pragma once

#include <string_view>
#include <vector>

#include "cases/format/json.hpp"
#include "cases/scene/case.hpp"

namespace fogcheck {

/// Reads the scene keys of a case, and allows `other_keys` beside them. Throws InputError.
Scene read_scene(const Node& node, std::vector<std::string_view> other_keys);

/// The scene as steps, with no shorthand.
Json write_steps(const Scene& scene);

/// A case of another scene under the name and tolerance of `origin`.
Case with_scene(const Case& origin, Scene scene);

/// A picture as matrices, fog state and triangles with nothing left to default; any other scene as steps.
Json write_resolved(const Scene& scene);

// The parts of the reader.
Matrix read_projection(const Node& node, double aspect);
Matrix read_modelview(const Node& node);
Color read_color(const Node& node, Target target);
/// Also refuses one that looks typed as 0..255.
Color read_unit_color(const Node& node, Target target);
Vec4 read_position(const Node& node);
Draw read_draw(const Node& node, Target target);
std::vector<Assignment> read_assignments(const Node& node, Via via, bool fog_keys_only);
std::vector<Step> read_steps(const Node& node, const Scene& scene);
void check_via(const Node& node, Param param, Via via);

}  // namespace fogcheck
