// Looks, antialiasing and bare functions. The pictures are cast here, with none of the reference's code.
#include <fmt/format.h>

#include "cases/format/read_look.hpp"
#include "reference/fog/look_law.hpp"
#include "tests/unit/floor.hpp"

namespace fogcheck::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

Interval value_of(const std::string& text) {
  const Look look{.distance = parse_formula(text, Formula::Input::End)};
  State state;
  state.modelview[13] = -7;
  return LookLaw(look, state).evaluate(*look.distance, {.density = 0.5, .start = 2, .end = 10}, {4, {3, -2, -4}});
}

TEST(Formula, FollowsTheUsualPrecedenceAndGlsl) {
  const std::pair<const char*, double> due[] = {{"1 + 2 * 3", 7},
                                                {"-x^2", -9},
                                                {"2^3^2", 512},
                                                {"2^-1", 0.5},
                                                {"8 / 4 / 2", 1},
                                                {"8 - 4 - 2", 2},
                                                {"y^3", -8},
                                                {"pow(z, 2)", 16},
                                                {"(x)^1", 3},
                                                {"x^0", 1},
                                                {"x^5", 243},
                                                {"4^1.5", 8},
                                                {" .5e1 + 1.f ", 6},
                                                {"1 - -y", -1},
                                                {"oy", 5},
                                                {"camera_y", 7},
                                                {"clip_w", 1},
                                                {"abs(z) + min(x, y) + max(x, y)", 5},
                                                {"clamp(c, 0, start)", 2},
                                                {"mix(start, end, 0.25)", 4},
                                                {"smoothstep(start, end, c)", 0.15625},
                                                {"sqrt(x^2 + z^2)", 5},
                                                {"exp2(x)", 8},
                                                {"log(exp(density))", 0.5},
                                                {"pow(0, 2.2)", 0}};
  for (const auto& [text, value] : due) {
    EXPECT_TRUE(value_of(text).contains(value)) << text;
    EXPECT_LT(value_of(text).width(), 1e-3 * std::max(1.0, std::abs(value))) << text;
  }
  for (const auto* undefined : {"sqrt(z)", "log(y)", "y^0.5", "1 / (c - 4)"})
    EXPECT_FALSE(value_of(undefined).is_bounded()) << undefined;
}

TEST(Formula, ShowsAMistakeAtItsPlace) {
  std::string many = "c";
  for (int i = 0; i < 150; ++i) many += "+c";
  const std::pair<std::string, const char*> mistakes[] = {
      {"1 - smoothstep(strat, end, c)",
       "JSON:1: factor.exp: at character 16: unknown name \"strat\". Did you mean \"start\"?"},
      {"exp(-c", "at character 7: expected \")\""},
      {"c ** 2", "c ** 2\n       ^"},
      {"2 c", "at character 3: expected the end"},
      {"", "at character 1: expected a number"},
      {"min(c)", "min takes 2 arguments, and has 1"},
      {"sin(c)", "unknown function"},
      {"1e99", "does not fit a float"},
      {"sqrt(z)", "would pass anything"},
      {many, "more operations than the limit"},
      {std::string(40, '(') + "c", "nested deeper"},
      {std::string(1001, '-'), "longer than the limit"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT([&] { parse_look(fmt::format(R"({{"factor": {{"exp": "{}"}}}})", mistake.first)); },
                ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  EXPECT_THAT([] { parse_look(R"({"distance": "c"})"); }, ThrowsMessage<InputError>(HasSubstr("not in the distance")));
  EXPECT_THAT([] { load_look("threejs"); }, ThrowsMessage<InputError>(HasSubstr("three.js")));
}

double smoothstep(double from, double to, double at) {
  const double t = std::clamp((at - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

TEST(Look, HoldsAPictureTightlyAndNamesAnError) {
  struct Row {
    const char *look, *mode;
    std::function<double(const Hit&, double error)> factor;
    const char* cause;
    bool in_light = false;
  };
  const Row rows[] = {
      {R"x({"distance": "-z", "factor": {"linear": "1 - smoothstep(start, end, c)"}})x", "linear",
       [](const Hit& at, double k) { return 1 - smoothstep(10, 50 * k, -at.z); }, "end acts as 1.1 times"},
      {R"x({"distance": "max(sqrt(x^2 + z^2), abs(y))"})x", "exp",
       [](const Hit& at, double k) { return std::exp(-0.03 * k * std::max(std::hypot(at.x, at.z), std::abs(at.y))); },
       "acts as 1.1 times"},
      {R"x({"distance": "-z", "factor": {"exp": "exp(-density * c * exp(-(oy + ox) / 40))"}})x", "exp",
       [](const Hit& at, double k) {
         return std::exp(0.03 * k * at.z * std::exp(-(at.y + Floor::eye_height + at.x) / 40));
       },
       "acts as 1.1 times"},
      {R"({"blend": "linear-light"})", "exp", [](const Hit& at, double k) { return std::exp(0.03 * k * at.z); },
       "acts as 1.1 times", true}};
  for (const auto& row : rows) {
    const Floor floor{.in_light = row.in_light};
    const auto the_case = floor.as_geometry(row.mode);
    const JudgeOptions options{.look = parse_look(row.look)};
    const auto drawn = [&](double error) { return floor.draw([&](const Hit& at) { return row.factor(at, error); }); };
    EXPECT_EQ(judge_image(the_case, drawn(1), options).grade, Grade::Pass) << row.look;
    EXPECT_EQ(judge_image(the_case, nominal_image(the_case, {}, options.look), options).grade, Grade::Pass) << row.look;
    EXPECT_THAT(drawn(1), Not(ConformsTo(the_case, {.model = "plane/fragment"}))) << row.look;
    EXPECT_THAT(explain(the_case, drawn(1.1), options).text, HasSubstr(row.cause)) << row.look;
    // Without the vector test, which reads only 8 bits.
    auto wide = floor;
    wide.sample = Image::Sample::U16;
    EXPECT_EQ(judge_image(the_case, wide.draw([&](const Hit& at) { return row.factor(at, 1); }), options).grade,
              Grade::Pass)
        << row.look;
  }
}

TEST(Look, LeavesOutWhatItSaysNothingOf) {
  const auto look = load_look("three.js");
  const auto exp = Floor().as_geometry("exp");
  EXPECT_THAT([&] { judge_image(exp, nominal_image(exp), {.look = look}); },
              ThrowsMessage<InputError>(HasSubstr("no factor for EXP")));
  const auto kept = only_under(
      look, {exp, Floor().as_geometry("exp2"), ramp_case(R"("mode": "exp2", "density": 0.03, "distance": "radial")")});
  ASSERT_EQ(kept.size(), 1);
  EXPECT_THAT(kept[0].json, HasSubstr("exp2"));
}

TEST(Look, CanEvaluateAtVerticesAndSpareAdditiveDraws) {
  const auto floor = Floor().as_geometry("exp");
  const auto at_vertices = nominal_image(floor, "plane/vertex");
  EXPECT_THAT(at_vertices, ConformsTo(floor, {.look = parse_look(R"({"distance": "-z", "evaluation": "vertex"})")}));
  EXPECT_THAT(at_vertices, Not(ConformsTo(floor, {.look = parse_look(R"({"distance": "-z"})")})));
  const auto glow = [](const std::string& fog) {
    return make_case(R"("fog": {)" + fog + R"(}, "steps": [{"set": {"blend": true, "blend_func": "add"}},
                     {"draw": {"rect": [-1, -1, 1, 1], "z": -0.5, "color": [0.8, 0.6, 0.2]}}])");
  };
  const auto fogged = glow(R"("color": [0.2, 0.4, 0.6])");
  for (const auto& [additive, same] :
       {std::pair("unfogged", R"("enabled": false)"), {"black", R"("color": [0, 0, 0])"}}) {
    const JudgeOptions options{.look = parse_look(fmt::format(R"({{"additive": "{}"}})", additive))};
    EXPECT_THAT(nominal_image(glow(same)), ConformsTo(fogged, options));
    EXPECT_THAT(nominal_image(fogged), Not(ConformsTo(fogged, options)));
  }
}

TEST(Antialiasing, FreesTheEdgesAndNothingElse) {
  const Floor floor{.samples = 4};
  const auto the_case = floor.as_geometry("exp");
  const JudgeOptions options{.look = parse_look(R"({"antialiased": true})")};
  auto image = floor.draw(exp_fog(0.03));
  EXPECT_THAT(explain(the_case, image).text, HasSubstr("edges are antialiased"));
  EXPECT_EQ(judge_image(the_case, image, options).grade, Grade::Pass);
  EXPECT_EQ(judge_image(the_case, floor.draw(exp_fog(0.0315)), options).grade, Grade::Fail);
  auto color = image.at(70, 12);
  color[0] += 4.0 / 255;
  image.set(70, 12, color);
  EXPECT_EQ(judge_image(the_case, image, options).bad_pixels, 1);
}

TEST(BareFunction, IsHeldToTheEquationOrTheLook) {
  const Fog range{.mode = "linear", .start = 10, .end = 50}, thick{.mode = "exp2", .density = 0.05};
  const auto smooth = [](double c) { return 1 - smoothstep(10, 50, c); };
  EXPECT_THAT([](float c) { return std::exp(-0.05F * 0.05F * c * c); }, ComputesFog(thick));
  EXPECT_THAT([](double c) { return std::clamp((50 - c) / 40, 0.0, 1.0); }, ComputesFog(range));
  EXPECT_THAT(smooth, ComputesFog(range, {.look = load_look("three.js")}));
  EXPECT_THAT(explain(range, smooth).text, HasSubstr("smoothstep"));
  EXPECT_THAT(explain(range, [](double c) { return (50 - c) / 40; }).text, HasSubstr("not clamped"));
  EXPECT_THAT(explain(thick, [](double c) { return std::exp(-0.05 * c * c); }).text,
              HasSubstr("squares the distance only"));
  EXPECT_THAT([](double c) { return c > 1e4 ? std::nan("") : std::exp(-0.0025 * c * c); }, Not(ComputesFog(thick)));
}

}  // namespace
}  // namespace fogcheck::test
