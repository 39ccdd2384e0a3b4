// What must be drawn, although no one primitive is sure to cover the pixel; and the cases where nothing must.
#include <fmt/format.h>

#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Color background = {0, 0.2, 0, 1}, half_fogged = {0.6, 0.6, 0.6, 1};

/// x and y are in pixels, and at z = -20 white is `half_fogged`.
Case in_pixels(const std::string& steps) {
  return make_case(R"("background": [0, 0.2, 0, 1], "projection": {"ortho": [0, 64, 0, 64, 0, 100]},
      "fog": {"mode": "linear", "end": 50}, "steps": [)" +
                   steps + "]");
}

std::string draw(const std::string& primitive, const std::vector<std::array<double, 2>>& points) {
  std::string positions;
  for (const auto& [x, y] : points) positions += fmt::format("{}[{}, {}, -20]", positions.empty() ? "" : ", ", x, y);
  return fmt::format(R"({{"draw": {{"primitive": "{}", "positions": [{}]}}}})", primitive, positions);
}

Image blank(const Case& scene) {
  auto empty = scene;
  empty.scene.steps.clear();
  return nominal_image(empty);
}

Grade with(const Case& scene, const std::vector<Pixel>& erased, const std::vector<Pixel>& added = {},
           const Color& color = half_fogged) {
  auto image = nominal_image(scene);
  for (const auto& [x, y] : erased) image.set(x, y, background);
  for (const auto& [x, y] : added) image.set(x, y, color);
  return judge_image(scene, image).grade;
}

TEST(Coverage, NeedsWhatBothCutsOfAConcaveQuadCover) {
  const auto scene = in_pixels(draw("quads", {{10, 10}, {35, 20}, {60, 10}, {35, 60}}));
  EXPECT_EQ(with(scene, {}), Grade::Pass);
  EXPECT_EQ(with(scene, {{30, 35}}), Grade::Fail);
  EXPECT_EQ(with(scene, {{30, 13}}), Grade::Pass) << "only one cut covers the notch";
}

TEST(Coverage, FailsTheBackgroundAloneAndPassesTheNominalImage) {
  const auto mesh = [](int side, int cells) {
    return fmt::format(R"({{"draw": {{"rect": [24, 24, {0}, {0}], "z": [-2, -45], "grid": {1}}}}})", 24 + side, cells);
  };
  std::vector<std::array<double, 2>> curve;
  curve.reserve(40);
  for (int i = 0; i < 40; ++i) curve.push_back({10 + 0.7 * i, 10 + 0.008 * i * i});
  const auto line = draw("lines", {{6.4, 16}, {57.6, 51.2}});
  for (const auto& steps :
       {line, R"({"set": {"line_width": 2}}, )" + line, R"({"set": {"line_width": 3, "blend": true}}, )" + line,
        draw("lines", {{10, 10}, {50, 50}}), draw("lines", {{10, 10}, {10, 15}}), draw("line_strip", curve),
        draw("points", {{32, 32}}), draw("points", {{32, 32.5}, {32.01, 32.5}}), mesh(16, 16), mesh(4, 128),
        R"({"set": {"polygon_mode": "line"}}, )" + mesh(32, 4), R"({"set": {"polygon_mode": "point"}}, )" + mesh(32, 4),
        R"({"set": {"polygon_mode": "line", "depth_test": true}}, )" + mesh(32, 4),
        R"({"set": {"cull_face": true, "depth_test": true}}, )" + mesh(16, 32),
        R"({"set": {"blend": true}}, )" + mesh(16, 32)}) {
    const auto scene = in_pixels(steps);
    EXPECT_EQ(judge_image(scene, nominal_image(scene)).grade, Grade::Pass) << steps;
    EXPECT_THAT(explain(scene, blank(scene)).text, HasSubstr("cause: nothing was drawn")) << steps;
  }
}

TEST(Coverage, LeavesNoGapBetweenFaces) {
  const std::string square = R"({"draw": {"rect": [8, 8, 56, 56], "z": -20, "grid": 3, "color": [1, 1, 1, 0.4]}})";
  const auto halves =
      draw("triangles", {{8, 8}, {56, 8}, {8, 56}}) + ", " + draw("triangles", {{8, 56}, {56, 8}, {56, 56}});
  EXPECT_EQ(with(in_pixels(square), {{30, 33}}), Grade::Fail);
  EXPECT_EQ(with(in_pixels(halves), {{30, 33}}), Grade::Fail);
  // Nor does a face behind show through the seam, and nor is the seam blended twice.
  const auto before_a_wall =
      in_pixels(R"({"set": {"depth_test": true}}, )" + square + R"(, {"draw": {"rect": [0, 0, 64, 64], "z": -40}})");
  EXPECT_EQ(with(before_a_wall, {}, {{30, 33}}, {0.2, 0.2, 0.2, 1}), Grade::Fail);
  EXPECT_EQ(allowed_pixel(in_pixels(R"({"set": {"blend": true}}, )" + square), 30, 33).size(), 1);
}

TEST(Coverage, AllowsAGapWhereFacesShareNoEdge) {
  const auto lower = draw("triangles", {{8, 8}, {56, 8}, {8, 56}}),
             upper = draw("triangles", {{8, 56}, {56, 8}, {56, 56}});
  const auto t_junction = draw("triangles", {{8, 56}, {32, 32}, {56, 56}, {32, 32}, {56, 8}, {56, 56}});
  const auto folded = draw("triangles", {{8, 56}, {56, 8}, {20, 20}});
  for (const auto& other : {t_junction, folded, R"({"set": {"hint": "nicest"}}, )" + upper})
    EXPECT_EQ(with(in_pixels(fmt::format("{}, {}", lower, other)), {{20, 43}}), Grade::Pass) << other;
}

TEST(Coverage, HoldsALineToItsFourRules) {
  // The ideal line has columns 10 to 49 of row 20.
  const auto line = in_pixels(draw("lines", {{10, 20.5}, {50, 20.5}}));
  EXPECT_EQ(with(line, {{30, 20}}, {{30, 21}}), Grade::Pass);
  EXPECT_EQ(with(line, {{30, 20}}, {{30, 22}}), Grade::Fail);
  EXPECT_EQ(with(line, {{30, 20}}), Grade::Pass);
  EXPECT_EQ(with(line, {{30, 20}, {35, 20}, {40, 20}}), Grade::Fail);
  EXPECT_EQ(with(line, {}, {{30, 21}}), Grade::Fail);
  const auto joined = in_pixels(draw("line_strip", {{10, 20.5}, {30.3, 20.5}, {50, 20.5}}));
  EXPECT_EQ(with(joined, {}), Grade::Pass);
  EXPECT_EQ(with(joined, {{30, 20}}), Grade::Fail);
  const auto blended =
      in_pixels(R"({"set": {"blend": true}}, {"draw": {"primitive": "line_strip", "color": [1, 1, 1, 0.5],
      "positions": [[10, 20.5, -20], [30.3, 20.5, -20], [50, 20.5, -20]]}})");
  EXPECT_THAT(allowed_pixel(blended, 30, 20), testing::SizeIs(3));
  EXPECT_EQ(with(blended, {}, {{30, 20}}, {0.45, 0.5, 0.45, 0.625}), Grade::Fail);
}

TEST(Coverage, HoldsAWideLineToItsWidth) {
  const auto line = in_pixels(R"({"set": {"line_width": 3}}, )" + draw("lines", {{10, 20.5}, {50, 20.5}}));
  EXPECT_EQ(with(line, {{30, 19}}, {{30, 22}}), Grade::Pass);
  EXPECT_EQ(with(line, {{30, 19}}), Grade::Fail);
  EXPECT_EQ(with(line, {}, {{30, 22}}), Grade::Fail);
}

TEST(Coverage, HoldsAPointToItsCount) {
  const auto point = in_pixels(draw("points", {{32, 32}}));
  const std::vector<Pixel> around = {{31, 31}, {31, 32}, {32, 31}, {32, 32}};
  for (const auto pixel : around) EXPECT_EQ(with(point, around, {pixel}), Grade::Pass);
  EXPECT_EQ(with(point, around), Grade::Fail);
  EXPECT_EQ(with(point, around, {{31, 31}, {32, 32}}), Grade::Fail);
}

TEST(Depth, HidesAFarWallAsFinelyAsTheBufferCan) {
  const auto walls = [](const std::string& first) {
    return make_case(
        R"("projection": {"perspective": [60, 1, 0.1, 1000]}, "fog": {"mode": "exp2", "density": 0.003, "color": [0.6, 0.7, 0.8]},
        "steps": [{"set": {"depth_test": true}}, )" +
        first + R"({"draw": {"rect": [-100, -100, 100, 100], "z": -260, "color": [0.1, 0.1, 0.9]}}])");
  };
  const std::string near = R"({"draw": {"rect": [-60, -60, 60, 60], "z": -200, "color": [0.8, 0.6, 0.2]}}, )";
  const auto image = nominal_image(walls(near)), far_only = nominal_image(walls(""));
  EXPECT_THAT(std::span(&image.bytes[image.offset(32, 32)], 3), testing::ElementsAre(189, 161, 97));
  EXPECT_EQ(judge_image(walls(near), image).grade, Grade::Pass);
  EXPECT_EQ(judge_image(walls(near), far_only).grade, Grade::Fail);
  auto coarse = gl_driver(21);
  coarse.depth_bits = 12;
  EXPECT_EQ(judge_on(coarse, walls(near), far_only).grade, Grade::Pass);
}

TEST(BlindSpots, AreRefusedWithTheirPlaceAndReason) {
  const std::string wall = R"({"draw": {"rect": [0, 0, 32, 64], "z": -20}}, )",
                    depth = R"({"set": {"depth_test": true}}, )";
  const std::pair<std::string, const char*> rows[] = {
      {wall + draw("polygon", {{40, 40}, {46, 40}, {43, 42}, {46, 46}, {40, 46}}),
       "steps[1]: no pixel of it is certain"},
      {wall + draw("lines", {{40.2, 40.5}, {41.4, 40.5}}), "at least 4 pixels long"},
      {wall + draw("triangles", {{40.48, 40.48}, {40.6, 40.48}, {40.48, 40.6}}), "larger than a pixel"},
      {wall + R"({"set": {"end": 60}}, {"draw": {"rect": [40, 40, 50, 50], "z": -20, "color": [0, 0, 0]}})",
       "steps[2]: its fog is nowhere checked"},
      {R"({"set": {"start": 19.9999, "end": 20.0001}}, )" + wall + "[]", "its fog is nowhere checked"},
      {R"({"set": {"color": [0, 0.2, 0], "end": 15}}, )" + wall + "[]", "all of it comes out as the background"},
      {depth + wall + R"({"draw": {"rect": [16, 16, 48, 48], "z": -20, "color": [1, 0, 0]}})",
       "steps[2]: around pixel [17, 17] it is too close in depth"},
      {depth + wall + R"({"draw": {"rect": [16, 16, 48, 48], "z": -20, "grid": 64}})", "too close in depth"},
      {R"({"set": {"alpha_test": true, "alpha_ref": 0.999}}, )" + wall + "[]", "must differ from alpha_ref"}};
  for (const auto& row : rows)
    EXPECT_THAT([&] { in_pixels(row.first); }, ThrowsMessage<InputError>(HasSubstr(row.second))) << row.first;
}

TEST(BlindSpots, AreNotFoundInWhatIsHiddenOrOnlyCrosses) {
  const std::string wall = R"({"draw": {"rect": [0, 0, 64, 64], "z": -20}})",
                    depth = R"({"set": {"depth_test": true}}, )";
  for (const auto& steps :
       {depth + wall + R"(, {"draw": {"rect": [8, 8, 56, 56], "z": [-10, -30], "color": [1, 0, 0], "grid": 9}})",
        depth + wall + R"(, {"draw": {"rect": [8, 8, 56, 56], "z": -30, "color": [0, 0, 0]}})",
        draw("lines", {{40.2, 40.5}, {41.4, 40.5}}) + ", " + wall,
        wall + R"(, {"draw": {"rect": [100, 0, 110, 10], "z": -20}})"})
    EXPECT_NO_THROW(in_pixels(steps)) << steps;
}

TEST(Limits, RefuseMoreFragmentsThanCanBeJudged) {
  std::string steps = R"({"set": {"blend": true}})";
  for (int i = 0; i < 9; ++i) steps += R"(, {"draw": {"rect": [-1, -1, 1, 1], "z": 0}})";
  EXPECT_THAT([&] { make_case(R"("size": [4096, 4096], "steps": [)" + steps + "]"); },
              ThrowsMessage<InputError>(HasSubstr("more fragments that may show than the limit")));
}

}  // namespace
}  // namespace fogcheck::test
