// What a renderer says about itself, what a scene needs of it, and what it answers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/scene/image.hpp"
#include "cases/scene/scene.hpp"

namespace fogcheck {

enum class Api : std::uint8_t { Gl, Es1, Other };

struct Driver {
  Api api = Api::Other;
  int version = 21;  ///< Ten times major plus minor. Other renderers are held to GL 2.1.
  std::string vendor;
  std::string renderer;
  std::string version_text;
  std::string platform;  ///< How it was reached: "osmesa", "egl", ...
  std::string library;
  ChannelBits bits = {8, 8, 8, 8};
  int subpixel_bits = 4;
  std::optional<int> depth_bits;  ///< If it says.
  Features features;
  int initial_distance = any_distance;
  int max_point_size = 256;
  int max_line_width = 256;
  int max_stride = 2048;
  int max_temporaries = 16;

  [[nodiscard]] bool has(std::string_view feature) const { return features.contains(feature); }
};

/// Fills an answer's buffer beforehand, so that a query which writes too little or too much is seen.
inline constexpr double unanswered = 77;

/// What one top-level step gave.
struct Reading {
  int error = gl::no_error;
  std::vector<double> values = {};
  std::string call = {};  ///< The function that raised an error that was not due, if the renderer can tell.

  bool operator==(const Reading&) const = default;
};

struct Observation {
  Image image;
  std::vector<Reading> readings = {};  ///< One for each step; none from a renderer that draws pictures only.
  std::string skip_reason = {};
  bool lacks_function = false;  ///< That is the reason.
  std::string model = {};       ///< The model that the renderer's own state asked for, if that is only one.
};

std::vector<std::string_view> feature_names();
Features needs_of(const Scene& scene);

/// The first that the driver lacks for the scene, as a reason to skip it.
std::optional<std::string> missing_feature(const Scene& scene, const Driver& driver);

/// Why the driver cannot draw the scene, if it cannot.
std::optional<std::string> reason_to_skip(const Scene& scene, const Driver& driver);

/// The imagined driver that a scene is held against when there is no real one: it has just what the scene needs.
Driver ideal_driver(const Scene& scene);

}  // namespace fogcheck
