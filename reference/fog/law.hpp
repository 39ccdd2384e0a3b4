// A law is one whole way to fog a group of draws. GL's legal models are laws, and so are the named faults: the stages
// only carry out the law that they are given.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "reference/fog/look_law.hpp"
#include "reference/raster/vertex.hpp"

namespace fogcheck {

/// Where the distance is taken, and what is interpolated.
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

  bool operator==(const Model&) const = default;
  [[nodiscard]] const ModelName& name() const { return model_name(distance, evaluation); }
};

/// What is done to a fragment's colour.
enum class Stage : std::uint8_t { Texture, Sum, Program, Clamp, Fog, Blend, Encode };
using Stages = std::vector<Stage>;

/// Where the fog distance comes from.
enum class DistanceSource : std::uint8_t { Unused, Coordinate, EyePosition };

/// An unclamped factor is kept finite, so that it can be mixed.
inline constexpr Interval any_factor = {-1e30, 1e30};

/// The factor at a distance, kept within the bounds.
using FactorRule = std::function<Interval(const FogCurve&, const Site&, Interval bounds)>;
using MixRule = void (*)(ColorRange& color, Interval factor, const Color& fog);
using VertexRule = std::function<void(Vertex&, const Corner& own, const Corner& provoking)>;

Interval gl_factor(const FogCurve& curve, const Site& site, Interval bounds);
void mix_rgb(ColorRange& color, Interval factor, const Color& fog);

struct Law {
  Model model;
  DistanceSource source = DistanceSource::Unused;
  VertexRule at_vertex = {};  ///< May change a vertex's attributes before anything is made of them.
  FogCurve curve;
  FactorRule factor = gl_factor;
  Interval factor_bounds = {0, 1};
  Color color = {};
  MixRule mix = mix_rgb;
  Light light = Light::Stored;
  std::shared_ptr<const LookLaw> look = {};
  Stages before_tests;  ///< The alpha and depth tests.
  Stages after_tests;
  bool fogs_control = false;     ///< So the unfogged colour is that of the clear one.
  bool bounds_coverage = false;  ///< A pixel has at least the samples that its control shows. No verdict assumes that.
  bool is_defined = true;        ///< Otherwise its fog may give anything.
  bool has_lanes = false;        ///< The vector test computes this very law. Whatever replaces a rule must clear it.

  /// Whether the distance is a look's formula, and not the model's.
  [[nodiscard]] bool has_own_distance() const {
    return look && look->distance && source == DistanceSource::EyePosition;
  }
  /// From eye coordinates, which are divided by their w unless they are `undivided`. It has a distance if the source is
  /// the eye position.
  [[nodiscard]] Site site_at(const ColorRange& eye, bool undivided) const;

  [[nodiscard]] bool has(Stage stage) const {
    return std::ranges::count(before_tests, stage) + std::ranges::count(after_tests, stage) > 0;
  }
};

/// A law for each group of draws.
using Hypothesis = std::vector<const Law*>;

/// For each group, an index into its laws.
using Choice = std::vector<std::size_t>;

/// The laws that each group may follow, those that pass before those that warn.
struct Candidates {
  std::vector<std::vector<Law>> laws;

  [[nodiscard]] Hypothesis hypothesis(const Choice& choice) const;
  [[nodiscard]] Choice nominal() const { return Choice(laws.size()); }
};

}  // namespace fogcheck
