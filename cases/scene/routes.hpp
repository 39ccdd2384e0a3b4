// The ways in which a scene reaches GL: entry points, draw calls, primitives and colour buffers. One row each.
#pragma once

#include <cstdint>
#include <optional>

#include "cases/scene/params.hpp"

namespace fogcheck {

/// The suffix of the glFog or glFogCoord entry point to use.
enum class Via : std::uint8_t { Usual, F, Fv, I, Iv, X, Xv, D, Dv, H, Hv };

struct ViaInfo {
  enum class Number : std::uint8_t { Float, Integer, Fixed, Double, Half };

  Token token;
  Number number = Number::Float;
  bool by_pointer = false;
  std::string_view fog_function = {};  ///< Empty where there is no such form.
  std::string_view coord_function = {};
};
const ViaInfo& info(Via via);

/// Usual is Begin/End on GL and DrawArrays on ES.
enum class Route : std::uint8_t {
  Usual,
  DrawArrays,
  DrawElements,
  ArrayElement,
  InterleavedArrays,
  DrawRangeElements,
  MultiDrawArrays,
  MultiDrawElements,
  Instanced,
  BaseVertex,
  Rect,
  Evaluator,
  Adjacency
};

struct RouteInfo {
  enum class Input : std::uint8_t { Immediate, Arrays, IndexedArrays };

  Token token;
  Input input = Input::Immediate;
};
const RouteInfo& info(Route route);

enum class Shape : std::uint8_t { Point, Line, Face };

struct PrimitiveInfo {
  Token token;
  Shape shape = Shape::Face;
  std::size_t least_vertices = 1;
  std::size_t multiple = 1;  ///< Of which the number of vertices must be one.
};
const PrimitiveInfo& primitive_info(int primitive);

enum class Target : std::uint8_t { Rgba, Float, Srgb, Index };

/// Bits in red, green, blue and alpha. 0 is an absent channel, and 32 is floating point.
using ChannelBits = std::array<int, 4>;
inline constexpr int float_bits = 32;

struct TargetInfo {
  Token token;
  std::optional<ChannelBits> bits = {};  ///< None where the driver's own window decides.
  std::size_t channels = 4;
  bool holds_unit_colors = true;  ///< Fixed-point colours in 0..1, as a PNG does.
  bool takes_pixel_rects = true;
  Vec4 initial_color = {1, 1, 1, 1};
};
const TargetInfo& info(Target target);

namespace tokens {
Tokens vias();
Tokens routes();
Tokens primitives();
Tokens targets();
}  // namespace tokens

}  // namespace fogcheck
