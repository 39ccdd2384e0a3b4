// A look: an author's own fog, as formulas. docs/looks.md describes it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/scene/model_name.hpp"

namespace fogcheck {

/// A list of operations, each on the results of earlier ones. The last gives the value.
struct Formula {
  /// Those up to CameraZ are linear in the eye position.
  enum class Input : std::uint8_t {
    X,
    Y,
    Z,
    ClipZ,
    ClipW,
    ObjectX,
    ObjectY,
    ObjectZ,
    CameraX,
    CameraY,
    CameraZ,
    Distance,
    Density,
    Start,
    End
  };
  static constexpr std::size_t place_inputs = static_cast<std::size_t>(Input::CameraZ) + 1;
  static constexpr std::size_t most_operations = 200;

  /// Hermite is the cubic of smoothstep, over 0..1.
  enum class Op : std::uint8_t {
    Number,
    Read,
    Negate,
    Abs,
    Square,
    Sqrt,
    Exp,
    Log,
    Hermite,
    Add,
    Multiply,
    Divide,
    Power,
    Min,
    Max
  };

  struct Operation {
    Op op = Op::Number;
    std::uint8_t first = 0, second = 0;
    Input input = Input::X;
    double number = 0;
  };

  std::vector<Operation> operations;

  [[nodiscard]] bool reads(Input from, Input to) const {
    for (const auto& one : operations)
      if (one.op == Op::Read && from <= one.input && one.input <= to) return true;
    return false;
  }
};

/// The values that fog mixes: those that are stored, or light that is decoded from them.
enum class Light : std::uint8_t { Stored, Srgb, Gamma22 };

struct Look {
  enum class Additive : std::uint8_t { Fogged, Unfogged, Black };

  std::string name;
  std::optional<Formula> distance = {};
  std::map<int, Formula> factors = {};  ///< By mode. With none at all, they are GL's.
  std::optional<Evaluation> evaluation = {};
  Light light = Light::Stored;
  std::optional<Light> color_light = {};  ///< How the fog colour is decoded, if not as the other colours are.
  Additive additive = Additive::Fogged;
  bool antialiased = false;
  std::string json = {};

  [[nodiscard]] bool has_mode(int mode) const { return factors.empty() || factors.contains(mode); }
};

}  // namespace fogcheck
