// The reference against numbers that were worked out, or measured, without it.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

std::array<double, 4> codes_at(const Case& the_case, int x, int y, const std::string& model = {}) {
  auto color = nominal_image(the_case, model).at(x, y);
  for (auto& value : color) value = std::round(value * 255);
  return color;
}

Case wall_at(double z, const std::string& fog, const std::string& color, const std::string& steps = "") {
  return make_case(fmt::format(R"("size": [8, 8], "projection": {{"ortho": [-1, 1, -1, 1, -1e5, 1e5]}}, "fog": {{{}}},
      "steps": [{}{{"draw": {{"rect": [-1, -1, 1, 1], "z": {}, "color": {}}}}}])",
                               fog, steps, z, color));
}

auto near_codes(double r, double g, double b, double within) {
  using testing::DoubleNear;
  return testing::ElementsAre(DoubleNear(r, within), DoubleNear(g, within), DoubleNear(b, within), testing::_);
}

TEST(OtherSuites, PiglitFogModes) {
  const std::pair<const char*, std::array<double, 5>> rows[] = {
      {R"("mode": "linear")", {0, 0.2, 0.4, 0.6, 0.8}},
      {R"("mode": "exp", "density": 2)", {0, 0.3297, 0.5507, 0.6988, 0.7981}},
      {R"("mode": "exp2", "density": 2)", {0, 0.1479, 0.4727, 0.7631, 0.9227}}};
  for (const auto& [fog, greys] : rows) {
    for (std::size_t i = 0; i < greys.size(); ++i) {
      const auto wall =
          wall_at(-0.2 * static_cast<double>(i), std::string(fog) + R"(, "color": [1, 1, 1, 1])", "[0, 0, 0, 0.5]");
      const auto ranges = allowed_pixel(wall, 2, 6);
      ASSERT_EQ(ranges.size(), 1);
      EXPECT_TRUE(ranges[0][0].widened(1e-9).contains(greys[i]) && ranges[0][0].width() < 2.1 / 255)
          << fog << " at step " << i;
      EXPECT_TRUE(ranges[0][3].contains(0.5));
    }
  }
}

TEST(OtherSuites, WineReversedVertexFog) {
  constexpr std::array<double, 3> rows[] = {{0.1, 255, 0}, {0.4, 170, 85}, {0.7, 43, 212}, {0.9, 0, 255}};
  for (const auto& [z, green, blue] : rows)
    EXPECT_THAT(codes_at(wall_at(-z, R"("mode": "linear", "start": 0.8, "end": 0.2, "color": [0, 1, 0])", "[0, 0, 1]"),
                         2, 6, "plane/vertex"),
                near_codes(0, green, blue, 2));
}

TEST(OtherSuites, WineTableAgainstVertexFog) {
  const auto ramp = make_case(
      R"("size": [63, 8], "projection": {"ortho": [-1, 1, -1, 1, -1, 2]}, "fog": {"density": 5, "color": [0, 1, 0]},
      "geometry": [{"rect": [-1, -1, 1, 1], "z": [0, -1], "color": [0, 0, 1]}])");
  EXPECT_THAT(codes_at(ramp, 31, 1, "plane/fragment"), near_codes(0, 234, 21, 2));
  EXPECT_THAT(codes_at(ramp, 31, 1, "plane/vertex"), near_codes(0, 127, 128, 2));
}

TEST(ScenesOfShippedFaults, GiveTheRightCodes) {
  const std::string white = "[1, 1, 1]", grey = "[0.4, 0.4, 0.4]", linear = R"("mode": "linear", "end": 10)";
  const std::pair<Case, std::array<double, 3>> rows[] = {
      {wall_at(-4, linear, white), {153, 153, 153}},
      {wall_at(4, linear, white), {153, 153, 153}},
      {wall_at(-4, R"("mode": "exp2", "density": 0.1)", white), {217, 217, 217}},
      {wall_at(-4, R"("density": 0.1)", white), {171, 171, 171}},
      {wall_at(-4, R"("mode": "linear", "start": 8, "end": 12)", grey), {102, 102, 102}},
      {wall_at(-4, linear + R"(, "color": [2, -1, 0])", grey), {163, 61, 61}},
      {wall_at(-40000, R"("mode": "linear", "end": 100000)", white), {153, 153, 153}},
      {wall_at(-4, linear + R"(, "color": [1, 0, 0])", white, R"({"set": {"texture": true, "texel": [0, 0, 0]}}, )"),
       {102, 0, 0}},
      {wall_at(-4, linear, "[0.8, 0.8, 0.8]", R"({"set": {"color_sum": true, "secondary_color": [0.8, 0.8, 0.8]}}, )"),
       {153, 153, 153}},
      {wall_at(-4, linear, white, R"({"set": {"source": "coord", "coord": -5}}, )"), {255, 255, 255}},
      {wall_at(-4, linear, white, R"({"push": "fog"}, {"set": {"mode": "exp2"}}, {"pop": true}, )"), {153, 153, 153}},
      {wall_at(-4, R"("density": 0.1)", white, R"({"set": {"density": -1}, "error": "invalid_value"}, )"),
       {171, 171, 171}},
      {wall_at(-4, linear, white, R"({"program": {"fragment": "pass"}}, )"), {255, 255, 255}}};
  for (const auto& [scene, codes] : rows)
    EXPECT_THAT(codes_at(scene, 2, 6), near_codes(codes[0], codes[1], codes[2], 0)) << scene.json;
}

TEST(RasterPosition, KeepsItsOwnDepthAndLeavesTheSumToTheDraw) {
  const auto bitmap = [](const std::string& steps) {
    return codes_at(make_case(R"("size": [8, 8], "steps": [)" + steps + R"(, {"bitmap": [8, 8]}])"), 2, 6);
  };
  const std::string wall =
      R"({"set": {"depth_test": true}}, {"draw": {"rect": [-1, -1, 1, 1], "z": 0, "color": [0, 0, 1]}}, )";
  EXPECT_THAT(bitmap(wall + R"({"window_pos": [0.25, 0.25, 0.4]})"), near_codes(255, 255, 255, 0));
  EXPECT_THAT(bitmap(wall + R"({"window_pos": [0.25, 0.25, 0.6]}, {"set": {"depth_range": [0, 0.1]}})"),
              near_codes(0, 0, 255, 0));
  EXPECT_THAT(
      bitmap(
          R"({"set": {"secondary_color": [0, 1, 0]}}, {"window_pos": [0.25, 0.25], "color": [1, 0, 0]}, {"set": {"color_sum": true}})"),
      near_codes(255, 255, 0, 0));
}

TEST(Examples, LoadAndPassAsTheyAre) {
  const auto cases = load({FOGCHECK_SOURCE_DIR "/examples/cases"});
  EXPECT_EQ(cases.size(), 4);
  for (const auto& one : cases) EXPECT_THAT(nominal_image(one), ConformsTo(one));
}

TEST(Coverage, AllowsEitherCutOfAWarpedQuad) {
  const auto with = [](const std::string& primitive, const std::string& positions) {
    // It is not validated, as no pixel of such a quad is certain.
    return read_case(Json::parse(
        R"({"name": "a", "projection": {"frustum": [-100, 84, -110, 100, 360, 3670]}, "geometry": [{"rect": [-50, -50, 0, 0], "z": -400}, {"primitive": ")" +
        primitive + R"(", "positions": )" + positions + "}]}"));
  };
  const std::string corners = "[[-5, 197, -246], [4000, 1129, -7269], [-2300, -2251, -2049], [-6051, -3183, 4974]]";
  const std::string turned = "[[4000, 1129, -7269], [-2300, -2251, -2049], [-6051, -3183, 4974], [-5, 197, -246]]";
  for (const auto& fan : {corners, turned})
    EXPECT_THAT(nominal_image(with("triangle_fan", fan)), ConformsTo(with("quads", corners)));
}

TEST(Coverage, IsThreeValued) {
  // The right edge runs through the centres of column 40.
  const auto square = make_case(R"("geometry": [{"rect": [-0.5, -0.5, 0.265625, 0.5], "z": 0}])");
  EXPECT_EQ(allowed_pixel(square, 39, 44).size(), 1);
  EXPECT_EQ(allowed_pixel(square, 40, 44).size(), 2);
  EXPECT_EQ(allowed_pixel(square, 41, 44).at(0)[0].hi, 0);
  auto image = nominal_image(square);
  for (const double either : {0.0, 1.0}) {
    image.set(40, 44, {either, either, either, either});
    EXPECT_EQ(judge_image(square, image).grade, Grade::Pass);
  }
  image.set(40, 44, {0.5, 0.5, 0.5, 0.5});
  EXPECT_EQ(judge_image(square, image).grade, Grade::Fail);
}

}  // namespace
}  // namespace fogcheck::test
