// For GoogleTest and GoogleMock, which the test program links itself.
#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "fogcheck.hpp"

namespace fogcheck {

inline void PrintTo(const Case& the_case, std::ostream* out) { *out << the_case.name; }
inline void PrintTo(const Image& image, std::ostream* out) {
  *out << "an image of " << image.width << 'x' << image.height;
}

/// EXPECT_THAT(image, ConformsTo(the_case)). A warning passes, as it does at the command line.
class ConformsTo {
 public:
  using is_gtest_matcher = void;

  explicit ConformsTo(Case the_case, JudgeOptions options = {})
      : case_(std::move(the_case)), options_(std::move(options)) {}

  bool MatchAndExplain(const Image& image, std::ostream* out) const {
    const auto [grade, text] = explain(case_, image, options_);
    if (out) *out << text;
    return grade != Grade::Fail;
  }
  void DescribeTo(std::ostream* out) const { *out << "has the fog that case " << case_.name << " allows"; }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "does not have the fog that case " << case_.name << " allows";
  }

 private:
  Case case_;
  JudgeOptions options_;
};

/// EXPECT_THAT(function, ComputesFog({.mode = "exp2", .density = 0.05})), for a function from distance to factor.
class ComputesFog {
 public:
  using is_gtest_matcher = void;

  explicit ComputesFog(Fog fog, JudgeOptions options = {}) : fog_(std::move(fog)), options_(std::move(options)) {}

  template <class Function>
  bool MatchAndExplain(const Function& function, std::ostream* out) const {
    const auto [grade, text] = explain(fog_, FogFunction(function), options_);
    if (out) *out << text;
    return grade != Grade::Fail;
  }
  void DescribeTo(std::ostream* out) const { *out << "computes the factor of " << fog_.mode << " fog"; }
  void DescribeNegationTo(std::ostream* out) const { *out << "does not compute the factor of " << fog_.mode << " fog"; }

 private:
  Fog fog_;
  JudgeOptions options_;
};

/// The base of a suite that is run once for each case.
using CaseTest = ::testing::TestWithParam<Case>;

/// The name generator for INSTANTIATE_TEST_SUITE_P. GoogleTest allows no '.' or '-': they become "_" and "__".
inline std::string case_test_name(const ::testing::TestParamInfo<Case>& test) {
  std::string name;
  for (const char c : test.param.name) name += c == '.' ? "_" : c == '-' ? "__" : std::string(1, c);
  return name;
}

}  // namespace fogcheck
