#pragma once

#include <fogcheck/gtest.hpp>

#include "cases/format/load.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck::test {

/// A case from the members of its JSON object.
inline Case make_case(const std::string& members) { return parse_case(R"({"name": "test", )" + members + "}"); }

/// The face that most tests draw: column x is at distance x - 5.5.
inline Case ramp_case(const std::string& fog, const std::string& more = "") {
  return make_case(more + R"("projection": {"ortho": [-1, 1, -1, 1, -100, 100]}, "background": [0, 0.2, 0, 1],
      "fog": {"color": [0.2, 0.4, 0.6, 0.4], )" +
                   fog + R"(},
      "geometry": [{"rect": [-0.75, -0.75, 0.75, 0.75], "z": [-2, -50], "color": [0.8, 0.6, 0.2, 0.8]}])");
}

inline Driver gl_driver(int version, Features features = {}) {
  Driver driver;
  driver.api = Api::Gl;
  driver.version = version;
  driver.features = std::move(features);
  if (driver.has("fog_distance")) driver.initial_distance = gl::eye_plane_absolute;
  return driver;
}

inline Judgement judge_on(const Driver& driver, const Case& the_case, const Image& image) {
  return Reference(the_case, driver, image.bits).judge(image);
}

inline const std::vector<Case>& built_in_cases() {
  static const auto cases = load({FOGCHECK_SOURCE_DIR "/cases/suite"});
  return cases;
}

}  // namespace fogcheck::test
