#include "reference/fog/law.hpp"

#include "reference/math/fog_math.hpp"

namespace fogcheck {

Interval gl_factor(const FogCurve& curve, Interval distance, Interval bounds) {
  return clamp(curve.allowed(distance), bounds);
}

void mix_rgb(ColorRange& color, Interval factor, const Color& fog) {
  for (std::size_t i = 0; i < 3; ++i) color[i] = blend(factor, color[i], fog[i]);
}

Hypothesis Candidates::hypothesis(const Choice& choice) const {
  Hypothesis chosen;
  chosen.reserve(laws.size());
  for (std::size_t group = 0; group < laws.size(); ++group) chosen.push_back(&laws[group][choice[group]]);
  return chosen;
}

}  // namespace fogcheck
