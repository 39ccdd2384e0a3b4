#include "reference/diagnose/diagnose.hpp"
#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Case& exp_ramp() {
  static const auto ramp = ramp_case(R"("density": 0.1)");
  return ramp;
}

/// The nominal image with one channel of one pixel so many codes above its range.
Image with_pixel_off(const Case& the_case, int x, int y, std::size_t channel, int codes) {
  auto image = nominal_image(the_case);
  auto color = image.at(x, y);
  color[channel] = allowed_pixel(the_case, x, y).at(0)[channel].hi + codes / 255.0;
  image.set(x, y, color);
  return image;
}

TEST(Judge, NamesTheModelsThatFit) {
  EXPECT_THAT(judge_image(exp_ramp(), nominal_image(exp_ramp())).models,
              ElementsAre("plane/fragment", "plane/vertex-distance"));
  EXPECT_THAT(judge_image(exp_ramp(), nominal_image(exp_ramp(), "plane/vertex")).models, ElementsAre("plane/vertex"));
}

TEST(Judge, RefusesOnePixelOffInAnyChannel) {
  for (std::size_t channel = 0; channel < 4; ++channel) {
    EXPECT_EQ(judge_image(exp_ramp(), with_pixel_off(exp_ramp(), 20, 40, channel, 0)).grade, Grade::Pass);
    EXPECT_EQ(judge_image(exp_ramp(), with_pixel_off(exp_ramp(), 20, 40, channel, 1)).grade, Grade::Warn);
    const auto verdict = judge_image(exp_ramp(), with_pixel_off(exp_ramp(), 20, 40, channel, 2));
    EXPECT_EQ(verdict.grade, Grade::Fail);
    EXPECT_EQ(verdict.bad_pixels, 1);
    EXPECT_THAT(verdict.message, HasSubstr("at pixel (20, 40)"));
  }
  EXPECT_EQ(judge_image(exp_ramp(), with_pixel_off(exp_ramp(), 1, 1, 0, 2)).grade, Grade::Fail);
}

TEST(Judge, TakesExtraTolerance) {
  EXPECT_EQ(judge_image(exp_ramp(), with_pixel_off(exp_ramp(), 20, 40, 0, 3), {3, ""}).grade, Grade::Pass);
}

TEST(Judge, CountsThePixelThatFailsItWhereChannelsDifferInDepth) {
  // Red is off by more than green is, and yet only green is past one code.
  const auto wall =
      make_case(R"("geometry": [{"rect": [-1, -1, 1, 1], "z": 0, "color": [0, 0, 0]}], "background": [1, 1, 1])");
  auto image = nominal_image(wall);
  image.bits = {5, 6, 5, 0};

  image.set(20, 40, {1.0 / 31, 2.0 / 63, 0, 1});
  const auto verdict = judge_image(wall, image, {1, ""});
  EXPECT_EQ(verdict.grade, Grade::Fail);
  EXPECT_THAT(verdict.message, testing::StartsWith("1 bad pixel; at pixel (20, 40) green is 2"));
}

TEST(Judge, RefusesAnImageWithTooFewBytes) {
  auto image = nominal_image(exp_ramp());
  image.bytes.pop_back();
  EXPECT_THAT([&] { judge_image(exp_ramp(), image); },
              testing::ThrowsMessage<InputError>(HasSubstr("needs 16384 bytes")));
  EXPECT_THROW(explain(exp_ramp(), image), InputError);
}

TEST(Judge, KnowsNoCurveButItsOwn) { EXPECT_THROW(equation_of(0x812A), std::invalid_argument); }

TEST(Judge, FindsOneWrongPixelUnderLayersAndCopies) {
  const std::string wall = R"({"draw": {"rect": [-1, -1, 1, 1], "z": [-10, -40], "color": [0.8, 0.6, 0.2, 0.3]}})";
  std::string layers = R"({"set": {"blend": true}})", copies = wall + R"(, {"window_pos": [0.5, 0.5]})";
  for (int i = 0; i < 8; ++i) {
    layers += R"(, {"set": {"density": 0.0)" + std::to_string(40 + i) + "}}, " + wall;
    copies += R"(, {"copy_pixels": [28, 28], "from": [0, 0]})";
  }
  for (const auto& steps : {layers, copies}) {
    const auto scene = make_case(
        R"("size": [32, 32], "projection": {"ortho": [-1, 1, -1, 1, 0, 100]}, "fog": {"density": 0.04}, "steps": [)" +
        steps + "]");
    auto image = nominal_image(scene);
    EXPECT_EQ(judge_image(scene, image).grade, Grade::Pass);
    image.set(5, 20, {1, 0, 1, 1});
    EXPECT_THAT(explain(scene, image).text, testing::AllOf(HasSubstr("none is known"), HasSubstr("1 bad pixel")));
  }
}

TEST(Judge, NeverMergesModels) {
  auto image = nominal_image(exp_ramp());
  const auto other = nominal_image(exp_ramp(), "plane/vertex");
  std::copy_n(other.bytes.begin(), image.bytes.size() / 2, image.bytes.begin());
  EXPECT_EQ(judge_image(exp_ramp(), image).grade, Grade::Fail);
}

TEST(Judge, AllowsAModelForEachStateButNotForEachDraw) {
  const auto two_draws = [](const std::string& between) {
    return make_case(R"("projection": {"ortho": [-1, 1, -1, 1, 0, 100]}, "fog": {"density": 0.1}, "steps": [
        {"draw": {"rect": [-1, -1, 1, 0], "z": [-2, -50]}}, )" +
                     between + R"({"draw": {"rect": [-1, 0, 1, 1], "z": [-2, -50]}}])");
  };
  const auto same = two_draws(""), changed = two_draws(R"({"set": {"hint": "fastest"}}, )");
  auto image = nominal_image(same);
  const auto other = nominal_image(same, "plane/vertex");
  std::copy_n(other.bytes.begin(), image.bytes.size() / 2, image.bytes.begin());
  EXPECT_EQ(judge_image(same, image).grade, Grade::Fail);
  EXPECT_EQ(judge_image(changed, image).grade, Grade::Pass);
}

TEST(Judge, FailsNan) {
  const auto ramp = ramp_case(R"("density": 0.1)", R"("target": "float", )");
  auto image = nominal_image(ramp);
  EXPECT_EQ(judge_image(ramp, image).grade, Grade::Pass);
  auto color = image.at(20, 40);
  color[1] = std::nan("");
  image.set(20, 40, color);
  EXPECT_EQ(judge_image(ramp, image).grade, Grade::Fail);
}

TEST(Judge, GradesPerVertexFogByVersionHintAndExtension) {
  const auto image = nominal_image(exp_ramp(), "plane/vertex");
  EXPECT_EQ(judge_on(gl_driver(21), exp_ramp(), image).grade, Grade::Pass);
  EXPECT_EQ(judge_on(gl_driver(40), exp_ramp(), image).grade, Grade::Pass);
  EXPECT_EQ(judge_on(gl_driver(43), exp_ramp(), image).grade, Grade::Warn);
  EXPECT_EQ(judge_on(gl_driver(21, {"fog_distance"}), exp_ramp(), image).grade, Grade::Warn);
  EXPECT_EQ(judge_on(gl_driver(21), ramp_case(R"("density": 0.1, "hint": "nicest")"), image).grade, Grade::Warn);
}

Case wide_wall(const std::string& fog, const std::string& more = "") {
  return make_case(more +
                   R"("projection": {"frustum": [-1, 1, -1, 1, 1, 99]}, "fog": {"end": 40, "color": [0, 0, 0], )" +
                   fog + R"(},
      "geometry": [{"rect": [-15, -15, 15, 15], "z": -20}])");
}

TEST(Judge, LetsTheReportedDistanceModeFixTheDistance) {
  const auto free = wide_wall(R"("mode": "linear")");
  const auto radial = nominal_image(free, "radial/vertex-distance");
  EXPECT_EQ(judge_on(gl_driver(21), free, radial).grade, Grade::Pass);
  EXPECT_EQ(judge_on(gl_driver(21, {"fog_distance"}), free, radial).grade, Grade::Fail);
  EXPECT_EQ(judge_on(gl_driver(46, {"fog_distance"}),
                     wide_wall(R"("mode": "linear", "distance": "radial", "hint": "nicest")"), radial)
                .grade,
            Grade::Pass);
}

TEST(Judge, HoldsTypesAndRequiredModels) {
  const auto free = wide_wall(R"("mode": "linear")"), table = wide_wall(R"("type": 0)"),
             range = wide_wall(R"("type": 4)");
  const auto radial = nominal_image(free, "radial/fragment");
  EXPECT_EQ(judge_on(gl_driver(21), table, radial).grade, Grade::Warn);
  EXPECT_EQ(judge_image(table, radial).grade, Grade::Fail);
  EXPECT_EQ(judge_on(gl_driver(21), range, radial).grade, Grade::Fail);
  EXPECT_EQ(judge_image(free, radial, {0, "radial/fragment"}).grade, Grade::Pass);
  EXPECT_EQ(judge_image(free, radial, {0, "plane/fragment"}).grade, Grade::Fail);
  EXPECT_THROW(judge_image(free, radial, {0, "radial"}), InputError);
}

TEST(Judge, HoldsARequiredModelOverTheDriversOwnDistanceMode) {
  const auto free = wide_wall(R"("mode": "linear")");
  const auto planar = nominal_image(free);
  EXPECT_EQ(Reference(free, gl_driver(45, {"fog_distance"}), planar.bits, {0, "radial/fragment"}).judge(planar).grade,
            Grade::Fail);
}

TEST(Judge, CanStillTellRightFromWrongOnAHugeFloor) {
  const auto floor = [](const std::string& half, const std::string& mode) {
    return make_case(
        R"("size": [160, 90], "projection": {"perspective": [60, 1.777, 0.1, 1000]}, "fog": {"density": 0.03, "mode": ")" +
        mode + R"("},
 "modelview": {"translate": [0, -1.7, 0], "rotate": [90, 1, 0, 0], "scale": )" +
        half + R"(}, "geometry": [{"rect": [-1, -1, 1, 1], "z": 0}])");
  };
  for (const auto* half : {"1000", "10000"}) {
    EXPECT_EQ(judge_image(floor(half, "exp"), nominal_image(floor(half, "exp"))).grade, Grade::Pass);
    EXPECT_EQ(judge_image(floor(half, "exp"), nominal_image(floor(half, "exp2"))).grade, Grade::Fail);
  }
  EXPECT_THAT([&] { floor("1e7", "exp"); },
              testing::ThrowsMessage<InputError>(HasSubstr("an empty picture would pass")));
}

TEST(Judge, IsSureOfAFaceExactlyOnTheNearPlane) {
  const auto wall =
      make_case(R"("projection": {"ortho": [-1, 1, -1, 1, 0, 100]}, "geometry": [{"rect": [-1, -1, 1, 1], "z": 0}])");
  EXPECT_EQ(allowed_pixel(wall, 10, 40).size(), 1);
}

TEST(Judge, CullsBackFacesAndMasksDepth) {
  const auto red_at_centre = [](const std::string& state, const std::string& rect) {
    const auto scene = make_case(R"("steps": [{"set": )" + state + R"(},
      {"draw": {"rect": [-1, -1, 1, 1], "z": 0.5, "color": [0, 1, 0]}}, {"draw": {"rect": )" +
                                 rect + R"(, "z": 0.75, "color": [1, 0, 0]}}])");
    return nominal_image(scene).at(20, 40)[0];
  };
  EXPECT_EQ(red_at_centre(R"({"cull_face": true})", "[-1, -1, 1, 1]"), 1);
  EXPECT_EQ(red_at_centre(R"({"cull_face": true})", "[1, -1, -1, 1]"), 0);
  EXPECT_EQ(red_at_centre(R"({"depth_test": true})", "[-1, -1, 1, 1]"), 0);
  EXPECT_EQ(red_at_centre(R"({"depth_test": true, "depth_write": false})", "[-1, -1, 1, 1]"), 1);
}

TEST(Judge, RefusesACaseThatItCouldNotJudgeRightly) {
  const std::pair<const char*, const char*> rows[] = {
      {R"("geometry": [{"rect": [-1, -1, 1, 1], "z": -20}])", "none of it is in view"},
      {R"("fog": {"color": [128, 128, 128]})", "divide 0..255 values by 255"},
      {R"("geometry": [{"rect": [-1, -1, 1, 1], "z": 0, "color": [255, 0, 0]}])", "divide 0..255 values by 255"},
      {R"("fog": {“mode”: "exp"})", "curly quote"},
      {R"("geometry": [{"rect": [-1, -1, 1, 1], "z": 0.5, "route": "rect"}])", "glRect takes"},
      {R"("steps": [{"list": [{"draw": {"rect": [-1, -1, 1, 1], "z": 0, "route": "instanced"}}]}])",
       "no instanced draw"},
      {R"("steps": [{"list": [{"set": {"neutral": "scissor"}}]}])", "cannot be changed in a list"},
      {R"("steps": [{"set": {"neutral": "logic_op", "blend": true}}, {"draw": {"rect": [-1, -1, 1, 1], "z": 0}}])",
       "not neutral with blend"},
      {R"("steps": [{"set": {"polygon_mode": "line"}}, {"draw": {"rect": [-2, -1, 1, 1], "z": 0}}])",
       "wholly in view"}};
  for (const auto& row : rows)
    EXPECT_THAT([&] { make_case(row.first); }, testing::ThrowsMessage<InputError>(HasSubstr(row.second))) << row.first;
}

TEST(Judge, LetsExpectedPixelsRuleAModelOut) {
  const auto planar =
      wide_wall(R"("mode": "linear")", R"("expect": [{"pixel": [10, 50], "color": [0.5, 0.5, 0.5]}], )");
  EXPECT_EQ(judge_image(planar, nominal_image(planar)).grade, Grade::Pass);
  EXPECT_THAT(judge_image(planar, nominal_image(planar, "radial/fragment")).message,
              HasSubstr("expected pixels rule out"));
}

TEST(Judge, AllowsScreenLinearFogBeforeVersion21Only) {
  const auto slant =
      make_case(R"("projection": {"frustum": [-1, 1, -1, 1, 1, 200]}, "fog": {"mode": "linear", "end": 50},
      "geometry": [{"primitive": "triangle_strip", "positions": [[-6, -6, -8], [30, -30, -40], [-6, 6, -8], [30, 30, -40]]}])");
  const auto affine =
      nominal_image(make_case(R"("projection": {"ortho": [-1, 1, -1, 1, 0, 99]}, "fog": {"mode": "linear", "end": 50},
      "geometry": [{"rect": [-0.75, -0.75, 0.75, 0.75], "z": [-8, -40]}])"));
  EXPECT_EQ(judge_on(gl_driver(20), slant, affine).grade, Grade::Pass);
  EXPECT_EQ(judge_on(gl_driver(21), slant, affine).grade, Grade::Fail);
}

TEST(Judge, SaysWhatWasDrawnWhereNothingIsDefined) {
  const auto verdict = judge_image(ramp_case(R"("mode": "linear", "start": 5, "end": 5)"),
                                   nominal_image(ramp_case(R"("enabled": false)")));
  EXPECT_EQ(verdict.grade, Grade::Warn);
  EXPECT_THAT(verdict.notes, ElementsAre(HasSubstr("undefined; the driver drew no fog")));
}

TEST(Judge, ChecksErrorsAndAnswers) {
  const auto state =
      make_case(R"("steps": [{"set": {"density": -1}, "error": "invalid_value"}, {"query": "density"}])");
  const auto judge = [&](const std::vector<Reading>& readings) {
    return Reference(state, gl_driver(21), {8, 8, 8, 8}).judge(nominal_image(state), readings);
  };
  EXPECT_EQ(judge({{gl::invalid_value}, {0, {1}}}).grade, Grade::Pass);
  EXPECT_EQ(judge({{}, {0, {1}}}).message, "setting GL_FOG_DENSITY raised no error, where GL_INVALID_VALUE is due");
  EXPECT_EQ(judge({{gl::invalid_value}, {0, {-1}}}).message, "GL_FOG_DENSITY reads as -1, where 1 is due");
  EXPECT_EQ(judge({{gl::invalid_value}, {0, {std::nan("")}}}).grade, Grade::Fail);
}

TEST(Diagnosis, SaysWhatWasDrawnInstead) {
  const std::array<const char*, 3> rows[] = {
      {R"("density": 0.1)", R"("enabled": false)", "cause: fog was not applied\n"},
      {R"("mode": "exp2", "density": 0.05)", R"("density": 0.05)", "cause: matches EXP; EXP2 was asked for\n"},
      {R"("density": 0.3)", R"("density": 0.4328)", "cause: density acts as log2(e) times what was set\n"},
      {R"("density": 0.05)", R"("density": 0.06)", "cause: density acts as 1.2 times what was set"},
      {R"("mode": "linear", "start": 10, "end": 50)", R"("mode": "linear", "start": 10, "end": 55)",
       "cause: end acts as 1.1 times"},
      {R"("mode": "linear", "start": 10, "end": 50)", R"("mode": "linear", "start": 20, "end": 40)",
       "start and end act as 20 and 40"}};
  for (const auto& [asked, drawn, sentence] : rows)
    EXPECT_THAT(explain(ramp_case(asked), nominal_image(ramp_case(drawn))).text, HasSubstr(sentence));
}

TEST(Diagnosis, MeasuresTheDensityWithADepthTestAndThroughBlending) {
  const auto floor = [](const std::string& state, const std::string& density) {
    return make_case(
        R"("size": [160, 90], "projection": {"perspective": [60, 1.7778, 0.1, 1000]}, "modelview": {"look_at": [0, 25, 0, 0, 0, -100, 0, 1, 0]},
          "fog": {"mode": "exp2", "color": [0.2, 0.4, 0.6], "density": )" +
        density + R"(}, "steps": [{"set": {")" + state + R"(": true}},
          {"draw": {"primitive": "quads", "color": [0.8, 0.6, 0.2, 0.8], "positions": [[-100, 0, -5], [100, 0, -5], [100, 0, -250], [-100, 0, -250]]}}])");
  };
  for (const auto* state : {"depth_test", "blend"}) {
    EXPECT_THAT(explain(floor(state, "0.008"), nominal_image(floor(state, "0.0088"))).text,
                HasSubstr("density acts as 1.1 times what was set\n"))
        << state;
  }
}

TEST(Diagnosis, LeavesTheVerdictWhenItRunsOutOfTime) {
  const Observation unfogged{nominal_image(ramp_case(R"("enabled": false)"))};
  const Reference reference(exp_ramp(), gl_driver(21), unfogged.image.bits);
  const auto judgement = reference.judge(unfogged.image);
  const auto hurried = diagnose(reference, unfogged, judgement, {}, std::chrono::seconds(-1));
  EXPECT_TRUE(hurried.ran_out_of_time && hurried.causes.front().only_describes() && !hurried.symptoms.empty());
  EXPECT_TRUE(diagnose(reference, unfogged, judgement).is_bare());
}

TEST(Diagnosis, ChoosesNoneOfSeveralThatFitOneFlatColor) {
  const auto wall = [](const std::string& range) {
    return make_case(
        R"("projection": {"ortho": [-1, 1, -1, 1, 0, 99]}, "geometry": [{"rect": [-1, -1, 1, 1], "z": -10}],
      "fog": {"mode": "linear", )" +
        range + "}");
  };
  EXPECT_THAT(
      explain(wall(R"("start": 40, "end": 0)"), nominal_image(wall(R"("start": 0, "end": 40)"))).text,
      testing::AllOf(HasSubstr("cause: none is known"), HasSubstr("were swapped"), HasSubstr("blend is reversed")));
}

TEST(Diagnosis, ClaimsNoCauseThatLeavesAPixelUnexplained) {
  auto image = nominal_image(ramp_case(R"("enabled": false)"));
  image.set(20, 40, {0, 0, 1, 1});
  EXPECT_THAT(explain(exp_ramp(), image).text, HasSubstr("cause: none is known"));
}

TEST(Matcher, ExplainsAFailure) {
  testing::StringMatchResultListener listener;
  EXPECT_FALSE(
      testing::ExplainMatchResult(ConformsTo(exp_ramp()), nominal_image(ramp_case(R"("enabled": false)")), &listener));
  EXPECT_THAT(listener.str(), testing::AllOf(HasSubstr("fog was not applied"), HasSubstr("2304 bad pixels")));
}

}  // namespace
}  // namespace fogcheck::test
