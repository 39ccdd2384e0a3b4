// The GL state that a case can set or query. state_table.inc has its rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cases/scene/tokens.hpp"

namespace fogcheck {

using Vec4 = std::array<double, 4>;

enum class Param : std::uint8_t {
#define STATE(id, ...) id,
#define BEFORE_USE(...)
#include "cases/scene/state_table.inc"
};

inline constexpr std::size_t param_count = std::size({
#define STATE(id, ...) Param::id,
#define BEFORE_USE(...)
#include "cases/scene/state_table.inc"  // NOLINT(readability-duplicate-include)
});

enum class ValueKind : std::uint8_t { Switch, Choice, Number, Pair, Rgba };

/// The GL command that sets a parameter. Own stands for the calls in its row.
enum class Setter : std::uint8_t { Own, Fog, Enable, FogCoord, ClientState, None };

/// Whose state it is. A FogKey is a key of a case's "fog", and Nobody's is a name that GL must refuse.
enum class Owner : std::uint8_t { OtherStage, FogKey, Fog, FogArray, Nobody };

/// The reference's short cuts that are known to be right whatever a parameter's value.
struct ShortCuts {
  bool hiding = false;  ///< Leaving out what a draw hides, and working out a flat colour just once.
  bool lanes = false;   ///< Accepting pixels by the vector test.
};

struct NumberRange {
  double low = 0;
  double high = 0;
  bool whole = false;
};

struct ParamInfo {
  Param param;
  std::string_view name;
  std::string_view gl_name = {};
  std::string_view old_gl_name = {};  ///< Before GL 1.5.
  int gl_value = 0;
  Owner owner = Owner::OtherStage;
  ValueKind kind;
  std::vector<Token> choices = {};
  std::optional<NumberRange> range = {};  ///< What a case may give.
  Setter setter = Setter::Own;
  Vec4 initial = {};
  int groups = 0;                 ///< The PushAttrib groups that hold it.
  std::string_view feature = {};  ///< What a driver needs for it, beyond GL 1.1 or ES 1.1.
  ShortCuts short_cuts = {};

  [[nodiscard]] std::size_t size() const { return kind == ValueKind::Rgba ? 4 : kind == ValueKind::Pair ? 2 : 1; }
  [[nodiscard]] bool is_fog_key() const { return owner == Owner::FogKey; }
  [[nodiscard]] bool is_client_state() const { return owner == Owner::FogArray; }
  [[nodiscard]] bool is_queryable() const { return is_fog_key() || owner == Owner::Fog || is_client_state(); }
  [[nodiscard]] bool is_settable() const { return setter != Setter::None; }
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

  /// Those that every parameter allows which is off its initial value.
  [[nodiscard]] ShortCuts short_cuts() const;

 private:
  std::array<Vec4, param_count> values_{};
};

}  // namespace fogcheck
