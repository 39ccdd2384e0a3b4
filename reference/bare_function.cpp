// Judges a function from distance to factor, with no picture.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cases/format/json.hpp"
#include "reference/include/fogcheck/fogcheck.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck {
namespace {

constexpr int samples = 1024;
// Not 0 and 1, so that a factor which is not clamped shows.
constexpr double paint = 0.9, haze = 0.1;

/// A wall that recedes from distance 0 to well past the fog's end, on which the function can be drawn.
Case ramp_for(const Fog& fog, double farthest) {
  const Json json = {
      {"name", "function"},
      {"size", {samples, 1}},
      {"projection", {{"ortho", {-1, 1, -1, 1, -farthest, 2 * farthest}}}},
      {"fog",
       {{"mode", fog.mode},
        {"density", fog.density},
        {"start", fog.start},
        {"end", fog.end},
        {"color", {haze, haze, haze}}}},
      {"geometry",
       {{{"rect", {-2, -9, 2, 3}}, {"z", {farthest / 2, -1.5 * farthest}}, {"color", {paint, paint, paint}}}}}};
  return parse_case(dump(json));
}

/// Evenly through the fog, at its ends, and from far below that to far beyond.
std::vector<double> distances_for(const Fog& fog, double farthest) {
  constexpr int octaves = 12;
  std::vector<double> distances = {std::abs(fog.start), std::abs(fog.end)};
  for (int i = 0; i <= samples; ++i) distances.push_back(farthest * i / samples);
  for (int i = -4 * octaves; i <= 4 * octaves; ++i) distances.push_back(farthest * std::exp2(i / 4.0));
  for (auto& distance : distances) distance = static_cast<float>(distance);
  return distances;
}

/// The line of explain() that names a cause, for the function drawn on the wall.
std::string cause_line(const Case& ramp, double farthest, const FogFunction& function, const JudgeOptions& options) {
  Image image{samples, 1, Image::Sample::U8, {8, 8, 8, 0}};
  image.bytes.resize(image.byte_count());
  for (int x = 0; x < samples; ++x) {
    const double grey = std::lerp(haze, paint, function((x + 0.5) / samples * farthest));
    image.set(x, 0, {grey, grey, grey, 1});
  }
  const auto text = explain(ramp, image, options).text;
  const auto start = text.find("\n    cause: ");
  return start == std::string::npos ? "" : text.substr(start, text.find('\n', start + 1) - start);
}

}  // namespace

Explanation explain(const Fog& fog, const FogFunction& function, const JudgeOptions& options) {
  const bool uses_range = folded(fog.mode).ends_with("linear");
  if (uses_range && fog.start == fog.end) throw InputError("start equals end, so any factor would pass.");
  const double reach = uses_range ? 1.5 * std::max(std::abs(fog.start), std::abs(fog.end)) : 4 / fog.density;
  const double farthest = reach > 0 && fits_float(reach) ? reach : 1;
  const auto ramp = ramp_for(fog, farthest);
  // The function is given its distance, and gives no colour.
  auto look = options.look ? std::make_shared<Look>(Look{.name = options.look->name, .factors = options.look->factors})
                           : nullptr;
  const JudgeOptions plain{.tolerance = options.tolerance, .model = "plane/fragment", .look = std::move(look)};
  const Reference reference(ramp, image_driver(ramp.scene), {8, 8, 8, 0}, plain);
  const auto& law = reference.legal().laws.front().front();

  double worst = 0;
  std::string text;
  for (const double distance : distances_for(fog, farthest)) {
    const auto allowed = law.factor(law.curve, {distance, {0, 0, -distance}}, {0, 1})
                             .widened(op_error + options.tolerance * code_step(8));
    const double factor = function(distance);
    if (allowed.excess(factor) <= worst) continue;
    worst = allowed.excess(factor);
    text = fmt::format("at distance {:.6g} the factor is {:.6g}, and {:.6g} is due", distance, factor,
                       clamp(allowed.mid()).lo);
  }
  if (worst == 0) return {Grade::Pass, "which is right at every distance"};
  if (worst <= code_step(8)) return {Grade::Warn, "with a warning: imprecise, by no more than 1/255; " + text};
  return {Grade::Fail,
          fmt::format("which is wrong{}\n    worst: {}", cause_line(ramp, farthest, function, plain), text)};
}

}  // namespace fogcheck
