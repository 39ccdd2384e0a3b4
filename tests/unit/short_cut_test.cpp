// Each short cut against the plain path.
#include <hwy/targets.h>

#include "reference/fog/lanes.hpp"
#include "reference/judge/search.hpp"
#include "tests/unit/property.hpp"

namespace fogcheck::test {
namespace {

/// Crossing meshes, each in a state of its own.
Case layered_scene() {
  auto scene = crossing_meshes(below(2) == 0 ? 1 : 6);
  for (const auto& draw : scene["geometry"]) {
    const Json state = {{"depth_test", below(4) > 0},
                        {"depth_write", below(4) > 0},
                        {"blend", below(3) == 0},
                        {"alpha_test", below(6) == 0},
                        {"alpha_ref", 0.5},
                        {"texture", below(4) == 0},
                        {"texel", {0.9, 0.5, 0.7, 1}},
                        {"color_sum", below(4) == 0},
                        {"secondary_color", {0.3, 0.1, 0.6}},
                        {"blend_func", below(2) == 0 ? "over" : "add"}};
    scene["steps"].push_back({{"set", state}});
    scene["steps"].push_back({{"draw", draw}});
  }
  scene.erase("geometry");
  scene["size"] = {30 + below(100), 10 + below(30)};
  return read_case(scene);
}

Case some_scene() { return below(2) == 0 ? any_scene() : layered_scene(); }

Hypothesis any_hypothesis(const Candidates& candidates) {
  Choice choice;
  for (const auto& laws : candidates.laws)
    choice.push_back(static_cast<std::size_t>(below(static_cast<int>(laws.size()))));
  return candidates.hypothesis(choice);
}

/// The nominal image with many samples a little off, so that pixels lie on both sides of their ranges' ends.
Image disturbed(const Case& scene, const Hypothesis& hypothesis, const ChannelBits& bits) {
  auto image = nominal_image(scene, std::string(hypothesis.front()->model.name().name));
  const int most = bits[0] == 8 ? 2 : 12;
  for (auto i = static_cast<std::size_t>(below(7)); i < image.bytes.size(); i += 7)
    image.bytes[i] =
        static_cast<std::uint8_t>(std::clamp(image.bytes[i] + static_cast<int>(i / 7 % (2 * most + 1)) - most, 0, 255));
  image.bits = bits;
  return image;
}

ChannelBits any_bits() { return below(4) == 0 ? ChannelBits{5, 6, 5, 0} : ChannelBits{8, 8, 8, 8}; }

/// With a new solver for each row, and nothing taken from one pixel to the next.
template <class Visit>
void solve_plainly(const Fragments& fragments, const Hypothesis& hypothesis, const Visit& visit) {
  for (int y = 0; y < fragments.trace().height; ++y) {
    Solver solver(fragments);
    solver.assume(hypothesis);
    PixelFacts facts;
    for (int x = 0; x < fragments.trace().width; ++x) {
      solver.solve({x, y}, fragments.coverage().run_at(x, y).layers, facts);
      visit(Pixel{x, y}, facts);
    }
  }
}

/// Highway's own list of what this machine runs.
std::vector<std::int64_t> vector_targets() {
  std::vector<std::int64_t> targets;
  for (auto left = hwy::SupportedTargets() & HWY_TARGETS; left != 0; left &= left - 1) targets.push_back(left & -left);
  return targets;
}

TEST(ShortCuts, TheVectorTestAcceptsNothingOutsideTheIntervalOnAnyTarget) {
  for (const auto target : vector_targets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    long accepted = 0, pixels = 0;
    check(80, [&] {
      const auto scene = some_scene();
      const auto bits = any_bits();
      const Reference reference(scene, image_driver(scene.scene), bits, {below(3) * 0.75, ""});
      const auto hypothesis = any_hypothesis(reference.legal());
      const auto image = disturbed(scene, hypothesis, bits);
      const auto comparison = reference.comparison(image);
      Inspector inspector(comparison, hypothesis);
      LaneTest lanes(reference.fragments(), inspector.solver(), image, bits, comparison.slack);
      std::vector<Layer> likely;
      reference.fragments().coverage().for_each_run([&](const fogcheck::Run& run) {
        if (reference.fragments().group(run.layers.back()) == no_group) return;
        pixels += run.x.size();
        if (!lanes.list_layers(run, likely)) return;
        const auto doubted = lanes.doubted(likely, run.y, run.x);
        for (int x = run.x.begin; x < run.x.end; ++x) {
          if (std::ranges::binary_search(doubted, x)) continue;
          ++accepted;
          if (inspector.at(run, x).fit.is_bad()) RC_FAIL(scene.json);
        }
      });
    });
    EXPECT_GT(accepted, pixels / 4);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(ShortCuts, TheComparisonCountsJustThePixelsThatThePlainPathRefuses) {
  check(100, [] {
    const auto scene = some_scene();
    const auto bits = any_bits();
    const Reference reference(scene, image_driver(scene.scene), bits, {below(2) * 1.0, ""});
    const auto hypothesis = any_hypothesis(reference.legal());
    const auto image = below(4) == 0 && bits[0] == 8 ? nominal_image(scene) : disturbed(scene, hypothesis, bits);
    const auto comparison = reference.comparison(image);
    std::size_t bad = 0;
    solve_plainly(reference.fragments(), hypothesis, [&](Pixel pixel, const PixelFacts& facts) {
      bad += best_fit(facts.allowed, image.at(pixel.x, pixel.y), bits, comparison.slack).is_bad();
    });
    const auto misses = compare(comparison, hypothesis);
    RC_ASSERT(misses.count - misses.miscounted.size() == bad);
    RC_ASSERT(refute(comparison, hypothesis).empty() == (misses.count == 0));
  });
}

bool holds(const Allowed& outer, const Allowed& inner) {
  return std::ranges::all_of(inner, [&](const Allowed::Option& option) {
    return std::ranges::any_of(outer, [&](const Allowed::Option& other) {
      return std::ranges::equal(other.color, option.color, [](Interval a, Interval b) { return hull(a, b) == a; });
    });
  });
}

TEST(ShortCuts, LeavingOutWhatIsHiddenChangesNoPixel) {
  long compared = 0, left_out = 0;
  check(150, [&] {
    const auto scene = some_scene();
    const Reference reference(scene, image_driver(scene.scene), {8, 8, 8, 8});
    auto options = reference.fragments().options();
    options.short_cuts = false;
    const Fragments plain(reference.trace(), options);
    const auto hypothesis = any_hypothesis(reference.legal());
    Solver solver(reference.fragments());
    solver.assume(hypothesis);
    PixelFacts quick;
    solve_plainly(plain, hypothesis, [&](Pixel pixel, const PixelFacts& facts) {
      const auto all = plain.coverage().run_at(pixel.x, pixel.y),
                 kept = reference.fragments().coverage().run_at(pixel.x, pixel.y);
      solver.solve(pixel, kept.layers, quick);
      // Under many edges, options are joined, and not the same ones. The exact picture lies in both all the same.
      if (std::ranges::count(all.layers, Presence::Certain, &Layer::presence) + 2 < std::ssize(all.layers)) return;
      ++compared;
      left_out += kept.layers.size() < all.layers.size();
      if (!holds(quick.allowed, facts.allowed) || !holds(facts.allowed, quick.allowed))
        RC_FAIL(std::to_string(pixel.x) + ", " + std::to_string(pixel.y) + " of " + scene.json);
    });
  });
  EXPECT_GT(left_out, compared / 10);
}

TEST(ShortCuts, TheSearchFindsTheFirstChoiceThatFits) {
  check(100, [] {
    const auto scene = any_scene();
    const Reference reference(scene, image_driver(scene.scene), {8, 8, 8, 8});
    const auto& legal = reference.legal();
    RC_PRE(legal.laws.size() == 1U);
    auto image = nominal_image(scene, std::string(*rc::gen::elementOf(model_names())));
    if (below(3) == 0) image.bytes[static_cast<std::size_t>(below(static_cast<int>(image.bytes.size())))] ^= 4U;
    const auto comparison = reference.comparison(image);
    std::optional<Choice> first;
    for (auto law = legal.laws[0].size(); law-- > 0;)
      if (compare(comparison, legal.hypothesis({law})).count == 0) first = {{law}};
    auto witnesses = first_witnesses(reference.fragments());
    RC_ASSERT((Search(comparison, legal, &witnesses).find_any() == first));
  });
}

TEST(ShortCuts, AreOffForStateThatDoesNotAllowThem) {
  ParamValues params;
  EXPECT_TRUE(params.short_cuts().hiding && params.short_cuts().lanes);
  params.set(Param::AlphaTest, 1);
  EXPECT_TRUE(params.short_cuts().hiding && !params.short_cuts().lanes);
  params.set(Param::NoSuchParam, 1);
  EXPECT_FALSE(params.short_cuts().hiding);
}

}  // namespace
}  // namespace fogcheck::test
