// Seeded property tests.
#pragma once

#include <rapidcheck.h>
#include <nlohmann/json.hpp>

#include "cases/generate/random_scene.hpp"
#include "tests/unit/support.hpp"

namespace fogcheck::test {

template <class Property>
void check(int trials, const Property& property) {
  rc::detail::TestParams params;
  params.seed = 20;
  params.maxSuccess = trials;
  params.maxDiscardRatio = 100;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

inline double between(double low, double high) {
  return low + (high - low) * *rc::gen::resize(100, rc::gen::inRange(0, 1'000'001)) / 1e6;
}

inline Case any_scene() { return read_case(random_scene(5, *rc::gen::resize(100, rc::gen::inRange(0, 1'000'000)))); }

inline int below(int count) { return *rc::gen::resize(100, rc::gen::inRange(0, count)); }

/// Two or three meshes that cross, all in front of the eye and between the near and far planes.
inline Json crossing_meshes(int most_cells) {
  const bool perspective = below(2) == 0;
  Json scene = {{"name", "meshes"},
                {"size", {8 + below(60), 8 + below(30)}},
                {"background", {0, 0.2, 0, 1}},
                {"projection",
                 perspective ? Json{{"frustum", {-1, 1, -1, 1, 1, 100}}} : Json{{"ortho", {-20, 20, -20, 20, 0, 100}}}},
                {"fog",
                 {{"mode", tokens::modes[static_cast<std::size_t>(below(3))].name},
                  {"density", between(0.01, 0.1)},
                  {"start", between(0, 20)},
                  {"end", between(25, 60)},
                  {"color", {0.2, 0.4, 0.6, 0.4}}}}};
  for (int meshes = 2 + below(2); meshes > 0; --meshes) {
    Json draw = {{"primitive", "triangle_strip"}, {"grid", 1 + below(most_cells)}};
    for (int i = 0; i < 4; ++i) {
      draw["positions"].push_back(
          {between(0, 30) * (i % 2 ? 1 : -1), between(0, 30) * (i / 2 ? 1 : -1), -between(8, 50)});
      draw["colors"].push_back({between(0, 1), between(0, 1), between(0, 1), between(0, 1)});
    }
    scene["geometry"].push_back(draw);
  }
  return scene;
}

}  // namespace fogcheck::test
