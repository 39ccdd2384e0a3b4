// GL's state machine: what a scene's steps draw, and what each must answer.
#pragma once

#include <memory>
#include <vector>

#include "cases/scene/driver.hpp"

#include "reference/math/curve.hpp"

namespace fogcheck {

struct State {
  ParamValues params;
  Matrix projection = identity;
  Matrix modelview = identity;
  UseProgram program;
  bool models_culling = true;  ///< Company may change which way a face counts as turned.

  [[nodiscard]] bool culls() const { return models_culling && params.on(Param::CullFace); }
  /// A fragment program's fog option takes the place of FOG_MODE.
  [[nodiscard]] FogCurve curve() const;
  /// Whether fog, or a shader's view of the fog distance, shows in what is drawn.
  [[nodiscard]] bool shows_fog() const;
  /// Whether the fog distance is a given coordinate, and not measured in eye space.
  [[nodiscard]] bool has_given_distance() const;
};

/// A raster position and the state in which it was set.
struct Raster {
  RasterPos position = {{0, 0, 0, 1}, true};
  State state;

  [[nodiscard]] bool has_given_distance() const { return position.window || state.has_given_distance(); }
};

struct RasterImage {
  PixelRect rect;
  std::shared_ptr<const Raster> raster;
};

/// A whole frame, whose fragments a depth buffer gives.
struct Captured {};

/// One thing drawn, and the state in force.
struct Batch {
  std::variant<Clear, Draw, RasterImage, Captured> shape;
  State state;
  std::string place = {};  ///< Where the case has it, for messages.
  std::size_t step = 0;    ///< The top-level step that draws it.
};

/// What one top-level step may answer.
struct Expectation {
  std::vector<int> errors;
  std::vector<int> warned_errors;   ///< Against a reading of the specification, and not against its words.
  std::vector<ColorRange> answers;  ///< For a query: the values must lie within one of these.
  std::size_t answer_size = 0;
  Vec4 held = {};  ///< What the queried parameter was set to.
  bool undefined = false;
};

struct Trace {
  int width = 0;
  int height = 0;
  Target target = Target::Rgba;
  std::vector<Batch> batches;
  std::vector<Expectation> expectations;
  bool undefined = false;  ///< A step put GL as a whole beyond the specification.
};

/// Throws InputError for steps that make no sense together, such as a pop with no push.
Trace trace_scene(const Scene& scene, const Driver& driver);

/// Whether fragment colours, and with them the fog colour, are clamped.
bool clamps(const ParamValues& params, Param control, Target target);

/// Whether colours are sRGB-encoded as they are written.
bool encodes(const ParamValues& params, Target target);

/// What a query of `param` may give in this state.
std::vector<ColorRange> allowed_answers(const Query& query, const ParamValues& params, const Raster& raster,
                                        Target target);

}  // namespace fogcheck
