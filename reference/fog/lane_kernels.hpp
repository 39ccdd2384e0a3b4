// The loops of the vector test, built for each instruction set that Highway offers.
#pragma once

#include <array>
#include <vector>

#include "reference/fog/fragments.hpp"
#include "reference/fog/law.hpp"

namespace fogcheck::lanes {

/// The loops read and write up to a vector past a row's end.
inline constexpr std::size_t most_lanes = 64;

/// A number that is linear along the row.
struct Ramp {
  float start = 0;
  float step = 0;
};

/// One triangle's part of a row. What varies is given times 1/w, which makes it linear.
struct RowPlan {
  enum class Input : std::uint8_t { Factor, Distance, EyePosition };

  const Law* law = nullptr;
  const Material* material = nullptr;
  Ramp inverse_w;
  bool textures = false, sums = false, fogs = false, blends = false;
  Input input = Input::Factor;
  Ramp given;  ///< The factor or the distance.
  std::array<Ramp, 3> position;
  bool colors_vary = false;
  std::array<Ramp, 4> color;
};

/// Room for a number at each pixel, from some column on.
struct Row {
  static constexpr std::size_t arrays = 10;

  std::array<float*, 4> planes;  ///< What has been painted.
  float *factors, *ws, *alphas;
  std::array<float*, 3> eye;
};

void paint(const RowPlan& plan, const Row& row, int count);

/// A row of a capture, whose depth values stand in the place of the row's ws.
struct CapturedRow {
  const Law* law = nullptr;
  std::array<Ramp, 4> eye;  ///< Homogeneous, for a depth value of 0.
  std::array<float, 4> eye_by_value = {};

  const std::uint8_t* control = nullptr;
};

void paint(const CapturedRow& plan, const Row& row, int count);

struct Codes {
  const std::uint8_t* rgba = nullptr;
  std::size_t readable = 0;  ///< Pixels, from there to the image's end.
  std::array<float, 4> largest = {};
  std::array<float, 4> reach = {};  ///< A code must be nearer than this to the value.
};

/// Adds `first` + i for each pixel i that is out of reach in some channel.
void list_doubted(const Row& row, int count, const Codes& codes, int first, std::vector<int>& doubted);

}  // namespace fogcheck::lanes
