// A scene, with what its author says of it.
#pragma once

#include <string>

#include <vector>

#include "cases/scene/scene.hpp"

namespace fogcheck {

struct ExpectedPixel {
  int x = 0;
  int y = 0;
  Color color = {};
  bool has_alpha = true;
  std::string model = {};  ///< Empty when the entry holds for every model.
};

struct Case {
  std::string name = {};
  std::string rule = {};
  std::string description = {};
  double tolerance = 0;          ///< Extra codes.
  bool repeat = false;           ///< Draw it twice, and demand the very same pixels.
  bool means_undefined = false;  ///< Its undefined input is on purpose.
  Scene scene;
  std::vector<ExpectedPixel> expect = {};
  std::vector<std::string> conditions = {};  ///< Of a generated combination.
  std::string file = {};
  std::string json = {};  ///< The case on its own, with defaults, variables and sweeps filled in.
};

}  // namespace fogcheck
