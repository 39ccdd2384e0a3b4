#include "reference/fog/law.hpp"

#include "reference/math/fog_math.hpp"

namespace fogcheck {

Interval gl_factor(const FogCurve& curve, const Site& site, Interval bounds) {
  return clamp(curve.allowed(site.distance), bounds);
}

Site Law::site_at(const ColorRange& eye, bool undivided) const {
  Site site;
  for (std::size_t i = 0; i < 3 && look; ++i) site.eye[i] = undivided ? eye[i] : eye[i] / eye[3];
  if (source == DistanceSource::EyePosition)
    site.distance = has_own_distance() ? look->evaluate(*look->distance, curve, site)
                                       : eye_distance(eye, model.distance, undivided);
  return site;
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
