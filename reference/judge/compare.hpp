// compare(fragments, hypothesis, image) -> misses. Verdicts and diagnoses are both made of this.
#pragma once

#include <variant>

#include "reference/judge/inspector.hpp"

namespace fogcheck {

struct Miss {
  Pixel pixel;
  std::size_t channel = 0;
  double excess = 0;
  Color color = {};
  ColorRange allowed;  ///< The option that is nearest.
};

/// How many distinct wrong colours rule out that a mistake fits them by chance.
inline constexpr std::size_t convincing_symptoms = 4;

/// The same for colours within a few codes of each other.
int color_class(const Color& color);

struct Misses {
  std::size_t count = 0;
  std::optional<Miss> worst;
  std::vector<Miss> examples;        ///< The first few of distinct colour classes.
  std::map<Pixel, Miss> miscounted;  ///< Those that are wrong only as part of a line or a point.

  void add(const Miss& miss);
  void add(const Misses& later);
};

/// A place where some hypothesis has been wrong, and so the first place to try the next.
struct FigureIndex {
  std::size_t index = 0;
};
using Witness = std::variant<Pixel, FigureIndex>;

/// Every wrong pixel.
Misses compare(const Comparison& comparison, const Hypothesis& hypothesis);

/// A witness for some of the groups that are wrong. None if, and only if, compare() would find no miss.
std::vector<Witness> refute(const Comparison& comparison, const Hypothesis& hypothesis);

bool is_refuted_by(const Comparison& comparison, Inspector& inspector, const Witness& witness);

}  // namespace fogcheck
