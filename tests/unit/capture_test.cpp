// Captures and masks.
#include "tests/unit/floor.hpp"

namespace fogcheck::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Capture {
  Floor floor{.textured = true};
  std::string kind = "window";
  double density = 0.03;
  Image frame = floor.draw(exp_fog(density));
  Image control = floor.draw(exp_fog(0));
  DepthImage depth = Floor::depth(Floor::window);
  std::optional<Image> mask = {};
  std::shared_ptr<const Look> look = {};

  [[nodiscard]] Explanation judged() const {
    return explain(make_case(Floor::view("exp", density) + fmt::format(R"(, "capture": {{"depth": "{}"}})", kind)),
                   frame, {.look = look, .control = &control, .depth = &depth, .mask = mask ? &*mask : nullptr});
  }
};

/// White, and black below the row.
Image mask_below(int row) {
  Image mask{Floor::width, Floor::height};
  mask.bytes.assign(mask.byte_count(), 255);
  std::fill_n(mask.bytes.begin(), mask.offset(0, row), 0);
  return mask;
}

TEST(Capture, PassesInEachConventionAndFailsAtFivePercent) {
  const std::pair<const char*, std::function<double(double)>> kinds[] = {
      {"window", Floor::window},
      {"window", [](double d) { return std::round(Floor::window(d) * 65535) / 65535; }},
      {"reversed", [](double d) { return 1 - Floor::window(d); }},
      {"eye", [](double d) { return d; }},
      {"eye", [](double d) { return d == Floor::far ? 0 : -d; }},
      {"linear", [](double d) { return std::round((d - Floor::near) / (Floor::far - Floor::near) * 65535) / 65535; }}};
  for (const auto& [kind, stored] : kinds) {
    Capture capture{.kind = kind, .depth = Floor::depth(stored)};
    EXPECT_EQ(capture.judged().grade, Grade::Pass) << kind << capture.judged().text;
    for (const double error : {0.95, 1.05}) {
      capture.frame = capture.floor.draw(exp_fog(0.03 * error));
      EXPECT_THAT(capture.judged().text, HasSubstr(fmt::format("acts as {} times", error))) << kind;
    }
  }
}

TEST(Capture, FollowsALookAndAntialiasing) {
  const Floor floor{.samples = 2, .in_light = true, .textured = true};
  Capture capture{.floor = floor, .look = parse_look(R"({"blend": "linear-light", "antialiased": true})")};
  EXPECT_EQ(capture.judged().grade, Grade::Pass) << capture.judged().text;
  capture.frame = floor.draw(exp_fog(0.0315));
  EXPECT_EQ(capture.judged().grade, Grade::Fail);
}

TEST(Capture, NamesMistakesInTakingIt) {
  const auto told = [](const std::function<void(Capture&)>& spoil) {
    Capture capture;
    spoil(capture);
    return capture.judged().text;
  };
  EXPECT_THAT(told([](Capture& c) { c.depth.flip_rows(); }), HasSubstr("the depth is upside down"));
  EXPECT_THAT(told([](Capture& c) { c.kind = "reversed"; }), HasSubstr(R"(another convention: "window")"));
  EXPECT_THAT(told([](Capture& c) { c.kind = "eye"; }), HasSubstr(R"(another convention: "window")"));
  EXPECT_THAT(told([](Capture& c) { c.control.flip_rows(); }), HasSubstr("the control is upside down"));
  EXPECT_THAT(told([](Capture& c) { std::swap(c.control, c.frame); }), HasSubstr("swapped"));
  EXPECT_THAT(told([](Capture& c) { c.control = Floor{.textured = true, .texture_shift = 2}.draw(exp_fog(0)); }),
              HasSubstr("from another frame"));
  EXPECT_THAT(told([](Capture& c) { c.frame = c.control; }), HasSubstr("fog was not applied"));
  EXPECT_THAT([&] { told([](Capture& c) { c.depth = Floor::depth([](double d) { return d; }); }); },
              ThrowsMessage<InputError>(HasSubstr("eye depth")));
}

TEST(Capture, DoesNotBlameTheControlForAWrongCurve) {
  const Capture capture{.density = 0.1, .look = parse_look(R"({"distance": "z"})")};
  const auto judged = capture.judged();
  EXPECT_EQ(judged.grade, Grade::Fail);
  EXPECT_THAT(judged.text, testing::Not(HasSubstr("another frame")));
}

TEST(Capture, IsRefusedIfItShowsTooLittle) {
  const auto is_refused = [](const Capture& capture, const char* reason) {
    EXPECT_THAT([&] { std::ignore = capture.judged(); }, ThrowsMessage<TooLittleToJudge>(HasSubstr(reason)));
  };
  is_refused({.density = 0.0005}, "too faint");
  is_refused({.density = 2}, "too faint");
  is_refused({.depth = Floor::depth([](double) { return 1; })}, "100% of the frame is sky");
  is_refused({.mask = mask_below(56)}, "too little is left");
}

TEST(Mask, LeavesOutACaptionAndNoMore) {
  Capture capture;
  capture.frame.set(60, 3, {1, 1, 1, 1});
  EXPECT_EQ(capture.judged().grade, Grade::Fail);
  capture.mask = mask_below(4);
  EXPECT_EQ(capture.judged().grade, Grade::Pass);
  capture.mask = mask_below(3);
  EXPECT_EQ(capture.judged().grade, Grade::Fail);

  const auto the_case = Floor().as_geometry("exp");
  auto image = Floor().draw(exp_fog(0.03));
  image.set(60, 3, {1, 1, 1, 1});
  const auto caption = mask_below(24), all_drawn = mask_below(60);
  const auto verdict = judge_image(the_case, image, {.mask = &caption});
  EXPECT_EQ(verdict.grade, Grade::Pass);
  EXPECT_EQ(verdict.masked_share, 0.25);
  EXPECT_THROW(judge_image(the_case, image, {.mask = &all_drawn}), TooLittleToJudge);
}

}  // namespace
}  // namespace fogcheck::test
