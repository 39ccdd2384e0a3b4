// The built-in suite must mean something.
#include <nlohmann/json.hpp>

#include "cases/format/scene_json.hpp"
#include "cases/generate/combinations.hpp"
#include "cases/scene/rules.hpp"
#include "reference/judge/measure.hpp"
#include "reference/judge/search.hpp"
#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

bool draws(const Case& one) { return trace_scene(one.scene, ideal_driver(one.scene)).batches.size() > 1; }

/// The others have only their control to go by, which takes a driver. cli.false_verdicts sees each of them fail.
bool is_modelled(const Case& one) { return one.scene.company.empty(); }

/// A line may stray by a whole pixel, and a colour that is blended, copied or lit is rounded to codes twice.
bool has_more_latitude(const Batch& batch) {
  const auto* draw = std::get_if<Draw>(&batch.shape);
  const auto* image = std::get_if<RasterImage>(&batch.shape);
  return (draw && draw->shape() == Shape::Line) || batch.state.params.choice(Param::PolygonMode) == gl::line ||
         (image && image->rect.kind == PixelRect::Kind::CopyPixels) || batch.state.params.on(Param::Blend) ||
         batch.state.params.on(Param::Lighting) ||
         std::set{VertexStage::ShowColor, VertexStage::ShowParams, VertexStage::ShowCoord}.contains(
             batch.state.program.vertex);
}

TEST(Suite, HasACaseForEveryRuleOrTheReason) {
  std::set<std::string> covered = {combination_cases(2).front().rule};
  for (const auto& one : built_in_cases()) covered.insert(one.rule);
  for (const auto& rule : rules()) {
    if (rule.level != "INFO") EXPECT_NE(covered.contains(rule.id), !rule.no_case.empty()) << rule.id;
  }
}

TEST(Suite, DescribesEachCaseAndLoosensNone) {
  for (const auto& one : built_in_cases()) {
    EXPECT_FALSE(one.rule.empty() || one.description.empty() || one.description.find('$') != std::string::npos)
        << one.name;
    EXPECT_EQ(one.tolerance, 0) << one.name;
    EXPECT_EQ(draws(one) && is_modelled(one), !one.expect.empty())
        << one.name << " needs expected pixels exactly if it draws";
  }
}

TEST(Suite, RepeatsNoSceneUnderOneRule) {
  std::map<std::string, std::string> seen;
  for (const auto& one : built_in_cases()) {
    const auto [earlier, is_new] = seen.emplace(one.rule + write_steps(one.scene).dump(), one.name);
    EXPECT_TRUE(is_new) << one.name << " repeats " << earlier->second;
  }
}

TEST(Suite, IsTightEnough) {
  for (const auto& one : built_in_cases()) {
    if (!is_modelled(one)) continue;
    const auto driver = ideal_driver(one.scene);
    Reference reference(one, driver, driver.bits);
    const auto tightness = measure(reference.comparison({driver.bits, [](Pixel) { return Color{}; }}),
                                   reference.legal().hypothesis(reference.legal().nominal()), 256);
    // In a narrow range far away, GL's own 1e-5 comes to whole codes.
    const bool more_latitude = one.name.ends_with("far-and-narrow") || one.rule == "PREC-VERTEX-COLOR" ||
                               std::ranges::any_of(reference.trace().batches, has_more_latitude);
    EXPECT_LE(tightness.typical_range, more_latitude ? 7 : 3) << one.name;
    EXPECT_LE(tightness.widest_range, 8) << one.name;
    EXPECT_LE(tightness.edge_share, 0.25) << one.name;
  }
}

TEST(Suite, FailsAnEmptyPictureAndPassesTheNominalOne) {
  for (const auto& one : built_in_cases()) {
    if (!draws(one) || !is_modelled(one)) continue;
    auto empty = one;
    empty.scene.steps.clear();
    EXPECT_EQ(judge_image(one, nominal_image(empty)).grade, Grade::Fail) << one.name;
    EXPECT_EQ(judge_image(one, nominal_image(one)).grade, Grade::Pass) << one.name;
  }
}

TEST(Suite, RulesOutNoLegalModel) {
  for (const auto& one : built_in_cases()) {
    // GL 2.0 has the most models, and fine subpixels give each the least room.
    auto driver = ideal_driver(one.scene);
    driver.api = Api::Gl;
    driver.version = driver.has("gl21") ? 21 : 20;
    driver.subpixel_bits = 12;
    Reference reference(one, driver, driver.bits);
    const auto& fragments = reference.fragments();
    Solver solver(fragments);
    for (const auto& expected : one.expect) {
      const int group = fragments.group(fragments.coverage().run_at(expected.x, expected.y).layers.back());
      if (!expected.model.empty() || one.scene.fog_type || group == no_group) continue;
      auto hypothesis = reference.legal().hypothesis(reference.legal().nominal());
      for (const auto& law : reference.legal().laws[static_cast<std::size_t>(group)]) {
        hypothesis[static_cast<std::size_t>(group)] = &law;
        solver.assume(hypothesis);
        EXPECT_TRUE(is_met(fragments, solver, expected)) << one.name << " rules out " << law.model.name().name;
      }
    }
  }
}

}  // namespace
}  // namespace fogcheck::test
