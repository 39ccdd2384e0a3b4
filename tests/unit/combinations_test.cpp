#include "cases/generate/combinations.hpp"

#include <nlohmann/json.hpp>

#include <set>

#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

using Pairs = std::set<std::pair<std::size_t, std::size_t>>;

template <class Keep>
Pairs pairs_of(const std::vector<ConditionSet>& sets, const Keep& keep) {
  Pairs pairs;
  for (const auto& set : sets)
    for (std::size_t i = 0; i < set.size() && std::ranges::all_of(set, keep); ++i)
      for (auto j = i + 1; j < set.size(); ++j) pairs.emplace(set[i], set[j]);
  return pairs;
}

TEST(Combinations, CoverEveryFeasiblePair) {
  EXPECT_EQ(pairs_of(covering_array(2), [](std::size_t) { return true; }).size(), feasible_pairs());
}

TEST(Combinations, LoseNoOtherPairToASkipOrToAnotherPath) {
  const auto sets = covering_array(2);
  const auto all = pairs_of(sets, [](std::size_t) { return true; });
  for (const int version : {15, 21, 33}) {
    const auto works = [&](std::size_t index) {
      const auto& one = all_conditions()[index];
      return one.needs.version <= version && one.risk.empty();
    };
    const auto left = pairs_of(sets, works);
    for (const auto& [a, b] : all)
      EXPECT_EQ(left.contains({a, b}), works(a) && works(b))
          << all_conditions()[a].name << ' ' << all_conditions()[b].name;
  }
}

TEST(Combinations, KeepTheirNames) {
  const auto cases = combination_cases(2);
  const auto found = std::ranges::find(cases, "with.f03201f7", &Case::name);
  ASSERT_NE(found, cases.end()) << "a new row must take the next edition";
  EXPECT_EQ(
      found->description,
      "Fog with EXP, eye_depth, DONT_CARE, perspective, moved, triangles, usual_route, program_pipeline, combine3.");
}

TEST(Combinations, AreSoundWhenDrawnAtRandom) {
  for (std::uint64_t seed = 0; seed < 300; ++seed)
    EXPECT_THAT(validate(read_case(case_with(random_conditions(seed)))), testing::IsEmpty());
}

}  // namespace
}  // namespace fogcheck::test
