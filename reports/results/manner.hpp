// How a case fails, in a few words that a baseline can keep. A picture that differs by one code fails in the same
// manner.
#pragma once

#include <map>

#include "reference/judge/judge.hpp"
#include "reports/results/results.hpp"

namespace fogcheck {

struct Manner {
  std::map<std::size_t, std::string> answers = {};  ///< The wrong ones, by step.
  std::vector<Cause> causes = {};                   ///< Those that explain all of a wrong picture.
  std::optional<double> worst = {};                 ///< The largest miss under the nominal law, in 255ths.
  std::vector<int> means = {};                      ///< Of each channel in each ninth of the picture.
  /// All that results from before manners know of a picture: its largest miss under the closest law.
  std::optional<double> closest_worst = {};

  /// Words with no commas or quotes, which a spreadsheet would change.
  [[nodiscard]] std::string text() const;
};

/// Throws InputError.
Manner parse_manner(std::string_view text);

Manner measure_manner(const Reference& reference, const Image& image, const Judgement& judgement,
                      const Diagnosis& diagnosis);

/// None if the result does not say.
std::optional<Manner> manner_of(const CaseResult& result);

/// With only the cause that a finding claims, if it has that.
Manner brief_manner_of(const CaseResult& result);

bool is_alike(const Manner& then, const Manner& now);

/// Whether two failures end differently or, as far as both say, in another manner.
bool fails_differently(const CaseResult& then, const CaseResult& now);

}  // namespace fogcheck
