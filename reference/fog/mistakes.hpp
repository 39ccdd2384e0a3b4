// Ways to make the reference wrong on purpose, so that diagnosis can ask "does this explain the image?".
#pragma once

#include <cstdint>
#include <optional>

#include "reference/math/interval.hpp"

namespace fogcheck {

struct Mistakes {
  /// What stands in for the fog distance at the vertices.
  enum class Input : std::uint8_t {
    Right,
    AbsoluteCoord,
    NegatedZ,
    WindowDepth,
    DeviceDepth,
    ClipW,
    ClipZ,
    FragCoord,
    ObjectZ
  };
  enum class Order : std::uint8_t { Right, BeforeTexture, BeforeSum, AfterBlend, AfterSrgb };
  enum class Alpha : std::uint8_t { Right, Fogged, Factor, Scaled, Opaque };

  Input input = Input::Right;
  Order order = Order::Right;
  Alpha alpha = Alpha::Right;
  Interval (*on_distance)(Interval) = nullptr;
  Interval (*on_factor)(Interval) = nullptr;
  Interval factor_bounds = {0, 1};
  std::optional<double> clear_up_to;
  double factor_gain = 1;
  int factor_levels = 0;
  bool screen_linear = false;
  bool flat = false;
  bool unclamped_sum = false;
  bool unclamped_vertex = false;
  bool no_sum = false;
  bool unclamped_color = false;
  bool additive = false;
  bool linear_light = false;
  bool over_shader = false;
  bool option_blends_input = false;
  bool invisible = false;
  bool displaced = false;
  bool any = false;  ///< Set with any of the above.
};

}  // namespace fogcheck
