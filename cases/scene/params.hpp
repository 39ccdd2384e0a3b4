// The GL state that a case can set or query, as one table for the loader, the reference and the GL worker.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "cases/scene/tokens.hpp"

namespace fogcheck {

using Vec4 = std::array<double, 4>;

enum class Param : std::uint8_t {
  // The keys of a case's "fog".
  Enabled,
  Mode,
  Density,
  Start,
  End,
  Color,
  Index,
  Source,
  Distance,
  Hint,
  // The rest of fog's state.
  Coord,
  ColorSum,
  RasterDistance,
  Array,
  ArrayType,
  ArrayStride,
  ArrayBuffer,
  ArrayPointer,
  NoSuchParam,
  // Just enough of the other stages to show where fog stands among them.
  FlatShading,
  DepthTest,
  DepthWrite,
  DepthRange,
  PolygonOffset,
  Blend,
  BlendFunc,
  AlphaTest,
  AlphaRef,
  AlphaWrite,
  Dither,
  Srgb,
  ClampFragment,
  ClampVertex,
  PointSize,
  LineWidth,
  PolygonMode,
  CullFace,
  Neutral,
  Texture,
  Texel,
  TextureEnv,
  Lighting,
  Emission,
  Specular,
  SeparateSpecular,
  SecondaryColor,
  Attribute5,
};
inline constexpr std::size_t param_count = static_cast<std::size_t>(Param::Attribute5) + 1;

enum class ValueKind : std::uint8_t { Switch, Choice, Number, Pair, Color };

/// The GL command that sets a parameter.
enum class Setter : std::uint8_t { Fog, Enable, FogCoord, ClientState, Other, None };

struct ParamInfo {
  Param param;
  std::string_view name;
  std::string_view gl_name;
  int gl_value;
  ValueKind kind;
  Setter setter;
  Vec4 initial = {};
  int groups = 0;                 ///< The PushAttrib groups that hold it.
  std::string_view feature = {};  ///< What a driver needs for it, beyond GL 1.1 or ES 1.1.
  const Tokens* choices = nullptr;

  [[nodiscard]] std::size_t size() const { return kind == ValueKind::Color ? 4 : kind == ValueKind::Pair ? 2 : 1; }
  [[nodiscard]] bool is_fog_key() const { return param <= Param::Hint; }
  [[nodiscard]] bool is_queryable() const { return param <= Param::ArrayPointer; }
  [[nodiscard]] bool is_client_state() const { return param >= Param::Array && param <= Param::ArrayPointer; }
};

std::span<const ParamInfo> all_params();
const ParamInfo& info(Param param);

/// Accepts fogcheck's name and GL's names, old and new, in any letter case.
std::optional<Param> find_param(std::string_view word);

/// A value for every parameter. NaN marks one that the specification leaves indeterminate.
class ParamValues {
 public:
  ParamValues();

  Vec4& operator[](Param param) { return values_[static_cast<std::size_t>(param)]; }
  const Vec4& operator[](Param param) const { return values_[static_cast<std::size_t>(param)]; }
  [[nodiscard]] double number(Param param) const { return (*this)[param][0]; }
  [[nodiscard]] int choice(Param param) const { return static_cast<int>(number(param)); }
  [[nodiscard]] bool on(Param param) const { return number(param) != 0; }
  void set(Param param, double value) { (*this)[param] = {value}; }

 private:
  std::array<Vec4, param_count> values_{};
};

}  // namespace fogcheck
