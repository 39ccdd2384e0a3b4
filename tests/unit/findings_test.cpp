#include "reference/findings/findings.hpp"
#include "reference/findings/join.hpp"

#include <deque>
#include <random>

#include "cases/generate/combinations.hpp"
#include "reference/findings/neighbours.hpp"
#include "reference/findings/separate.hpp"
#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

using testing::ElementsAre;

TEST(Conditions, AreTheOnesThatWerePlanted) {
  std::mt19937 random(1);
  std::vector<Facts> features;
  for (const char* name :
       {"lighting", "texturing", "blending", "culling", "dithering", "flat shading", "lines", "points"})
    features.push_back(fact(name, Rank::Broad));
  for (int round = 0; round < 50; ++round) {
    std::ranges::shuffle(features, random);
    const When planted{features[0] | (round % 2 ? features[1] : Facts()), round % 3 ? Facts() : features[2]};
    std::vector<Facts> failures, passes;
    for (int i = 0; i < 300; ++i) {
      Facts facts;
      for (const auto& one : features) facts |= random() % 2 ? one : Facts();
      (planted.holds(facts) ? failures : passes).push_back(facts);
    }
    EXPECT_EQ(separate(failures.front(), failures, passes).value().when.words(), planted.words());
  }
}

TEST(Conditions, PreferTheBroadAndAreNoneWhereAPassIsJustAlike) {
  const auto strip = fact("lines", Rank::Broad) | fact("GL_LINE_STRIP");
  const std::vector failures = {strip}, passes = {fact("points", Rank::Broad)};
  EXPECT_THAT(separate(strip, failures, passes).value().when.words(), ElementsAre("lines"));
  EXPECT_FALSE(separate(strip, failures, failures));
}

TEST(Conditions, TellASidePathThatIsSparedApart) {
  const auto strip = fact("GL_TRIANGLE_STRIP"), mesh = as_side_path(fact("through glEvalMesh2"));
  const std::vector failures = {strip}, passes = {mesh};
  const auto when = separate(strip, failures, passes).value().when;
  EXPECT_THAT(when.words(), ElementsAre());
  EXPECT_THAT(when.spared_words(), ElementsAre("through glEvalMesh2"));
  EXPECT_THAT(separate(strip, failures, passes, mesh).value().when.words(), ElementsAre("GL_TRIANGLE_STRIP"));
}

TEST(Neighbours, GainOrLoseOneFactAndKeepTheRest) {
  const auto names = [](const ConditionSet& set) { return combination_case(set).conditions; };
  const auto lighting = bits_of(fact("lighting", Rank::Broad)).at(0), lines = bits_of(fact("lines", Rank::Broad)).at(0);
  const auto plain = nearest_feasible({}), both = with_fact(with_fact(plain, lines), lighting);
  EXPECT_THAT(names(both), testing::IsSupersetOf({"thin_lines", "directional_light"}));
  EXPECT_EQ(without_fact(both, lighting), with_fact(plain, lines));
  EXPECT_THAT(without_fact(plain, lighting), testing::IsEmpty());
}

class Joins : public testing::Test {
 protected:
  /// With one case of its own, a flat wall.
  Bug& add(const Cause& cause, const When& when) {
    const auto& wall = cases_.emplace_back(make_case(R"("geometry": [{"rect": [-1, -1, 1, 1], "z": -0.5}])"));
    trials_.push_back(std::make_shared<Trial>(wall, driver_, Diagnosis()));
    return bugs_.emplace_back(Bug{cause, cause.id, when, true, {{trials_.size() - 1, cause}}});
  }

  std::vector<std::string> joined() {
    join_related(bugs_, trials_);
    std::vector<std::string> lines;
    lines.reserve(bugs_.size());
    for (const auto& bug : bugs_) lines.push_back(bug.what + " x" + std::to_string(bug.members.size()));
    return lines;
  }

 private:
  Driver driver_ = gl_driver(21);
  std::deque<Case> cases_;
  std::vector<std::shared_ptr<Trial>> trials_;
  std::vector<Bug> bugs_;
};

TEST_F(Joins, KinAreOneBugWhateverEachSparesAndTwoUnderOtherConditions) {
  add({.id = "end", .kin = "thickness"}, {.without = as_side_path(fact("a path of its own"))});
  add({.id = "density", .kin = "thickness"}, {});
  add({.id = "start", .kin = "thickness"}, {fact("a feature")});
  EXPECT_THAT(joined(), ElementsAre("end, and density x2", "start x1"));
}

/// Ramps that are asked for in one way and drawn in another, with no further scenes to go by.
class Ramps : public testing::Test {
 protected:
  void add(const std::string& asked, const std::string& drawn, const std::string& state = "{}") {
    const auto ramp = [&](const std::string& fog) {
      return make_case(R"("projection": {"ortho": [-1, 1, -1, 1, 0, 99]}, "fog": {)" + fog +
                       R"(}, "steps": [{"set": )" + state +
                       R"(}, {"draw": {"rect": [-1, -1, 1, 1], "z": [-2, -40], "color": [0.8, 0.6, 0.2]}}])");
    };
    const auto& the_case = cases_.emplace_back(ramp(asked));
    const Observation observation{nominal_image(ramp(drawn))};
    const auto ruling = rule_on(the_case, driver_, observation, {}, no_control);
    const bool fails = ruling.judgement.grade == Grade::Fail;
    trials_.push_back(
        std::make_shared<Trial>(the_case, driver_, ruling, observation, JudgeOptions(),
                                fails ? diagnose(*ruling.reference, observation, ruling.judgement) : Diagnosis()));
  }

  std::vector<std::string> told() {
    std::vector<std::string> lines;
    for (const auto& bug : find_bugs(trials_)) {
      lines.push_back(bug.what + " x" + std::to_string(bug.members.size()));
      for (const auto& condition : bug.when.words()) lines.back() += "; " + condition;
    }
    return lines;
  }

  static std::string fog(const std::string& density, const std::string& color = "0.2, 0.4, 0.6") {
    return R"("density": )" + density + R"(, "color": [)" + color + "]";
  }

 private:
  Driver driver_ = gl_driver(21);
  std::deque<Case> cases_;
  std::vector<std::shared_ptr<Trial>> trials_;
};

TEST_F(Ramps, APassThatCouldNotHaveShownABugAddsNoCondition) {
  add(fog("0.04"), fog("0.05"));
  add(R"("mode": "linear", "end": 50)", R"("mode": "linear", "end": 50)");
  EXPECT_THAT(told(), ElementsAre("density acts as 1.25 times what was set x1"));
}

TEST_F(Ramps, OneThatCouldAddsOne) {
  add(fog("0.04"), fog("0.05"), R"({"cull_face": true})");
  add(fog("0.04"), fog("0.04"));
  EXPECT_THAT(told(), ElementsAre("density acts as 1.25 times what was set x1; culling"));
}

TEST_F(Ramps, ASaturatedPictureJoinsTheBugThatPredictsIt) {
  add(fog("0.04"), fog("0.04", "0.14, 0.28, 0.42"));
  add(fog("50", "1, 0.8, 0"), fog("50", "0.7, 0.56, 0"));
  EXPECT_THAT(told(), ElementsAre("the fog colour acts as 0.7 times what was set x2"));
}

TEST_F(Ramps, TwoBugsInOneCaseAreTwoFindings) {
  add(fog("0.04"), fog("0.04", "0.14, 0.28, 0.42"));
  add(fog("0.03"), fog("0.03", "0.14, 0.28, 0.42"));
  add(fog("0.04"), fog("0.06", "0.14, 0.28, 0.42"), R"({"cull_face": true})");
  EXPECT_THAT(told(), ElementsAre("the fog colour acts as 0.7 times what was set x3",
                                  "density acts as 1.5 times what was set x1; culling"));
}

}  // namespace
}  // namespace fogcheck::test
