#include "reference/judge/capture.hpp"

#include <fmt/format.h>

#include "cases/scene/input_error.hpp"
#include "reference/judge/measure.hpp"

namespace fogcheck {
namespace {

/// Of the pixels that are judged, fewer than this may be a little out and only warn.
constexpr double stray_share = 0.002;
/// And the error that must fail has to put several times as many out.
constexpr double telling_share = 3 * stray_share;
constexpr double least_judged_share = 0.01;
constexpr int least_judged = 256;

/// About 4,000 pixels from all over the frame.
Grid sample_grid(const Trace& trace) {
  constexpr int side = 64;
  return {.step = {sampling_stride(trace.width, side), sampling_stride(trace.height, side)}, .skew = 7};
}

struct Census {
  int all = 0, sky = 0, masked = 0;

  [[nodiscard]] double judged_share() const { return 1.0 * (all - sky - masked) / std::max(all, 1); }
};

Census census_of(const Fragments& fragments) {
  const auto& aids = fragments.aids();
  Census census;
  for_each_pixel(fragments, sample_grid(fragments.trace()), [&](const Run& run, int x) {
    ++census.all;
    if (aids.leave_out({x, run.y})) ++(aids.depth->is_sky({x, run.y}) ? census.sky : census.masked);
  });
  return census;
}

double judged_pixels(const Fragments& fragments) {
  return census_of(fragments).judged_share() * fragments.trace().width * fragments.trace().height;
}

}  // namespace

Matrix projection_of(const Scene& scene) {
  return trace_scene(scene, image_driver(scene)).batches.back().state.projection;
}

Aids aids_of_capture(const Scene& scene, std::optional<Image> control, const DepthImage* depth) {
  if (!control || !depth) throw InputError("a capture needs its control, the same frame with fog off, and its depth.");
  if (depth->width != scene.width || depth->height != scene.height ||
      std::ssize(depth->values) != std::ptrdiff_t{scene.width} * scene.height)
    throw InputError(fmt::format("the depth is {}x{}, and the case is {}x{}.", depth->width, depth->height, scene.width,
                                 scene.height));
  return {.control = std::make_shared<Control>(*std::move(control)),
          .depth = std::make_shared<DepthView>(*depth, scene.capture.value(), projection_of(scene))};
}

bool is_systematic(const Fragments& fragments, std::size_t misses) {
  return static_cast<double>(misses) > stray_share * judged_pixels(fragments);
}

std::optional<std::string> why_capture_is_blind(const Reference& reference, const Choice& choice) {
  const auto& fragments = reference.fragments();
  if (const auto census = census_of(fragments);
      census.judged_share() < least_judged_share || judged_pixels(fragments) < least_judged)
    return fmt::format(
        "too little is left to judge: {:.0f}% of the frame is sky, at the far plane, and {:.0f}% is masked",
        100.0 * census.sky / census.all, 100.0 * census.masked / census.all);

  // Draws the sampled pixels as a renderer with that error would, and counts those that would be caught.
  const auto hypothesis = reference.legal().hypothesis(choice);
  const auto& law = *hypothesis.front();
  // The factor's power that is 5% more density for EXP and EXP2, and about as much of the range for LINEAR.
  const double thicker = law.curve.mode() == gl::exp ? 1.05 : 1.05 * 1.05;
  const auto& control = fragments.control()->image();
  // A tolerance is the user's own choice, and is stamped.
  const double own_slack = reference.own_slack();
  Solver solver(fragments);
  solver.assume(hypothesis);
  PixelFacts facts;
  int judged = 0, vague = 0;
  std::array<int, 2> caught{};
  for_each_pixel(fragments, sample_grid(fragments.trace()), [&](const Run& run, int x) {
    solver.solve({x, run.y}, run.layers, facts);
    if (facts.is_left_out) return;
    const auto factor = facts.top.factor;
    ++judged;
    vague += factor.width() > factor.mid() - std::pow(factor.mid(), thicker) + code_step(8);
    for (std::size_t way = 0; way < caught.size(); ++way) {
      const auto unfogged = control.at(x, run.y);
      ColorRange color = {unfogged[0], unfogged[1], unfogged[2], unfogged[3]};
      mix_fog(law, std::pow(factor.mid(), way == 0 ? thicker : 1 / thicker), color);
      auto bits = fragments.buffer().bits;
      bits[3] = 0;
      Color drawn{};
      for (std::size_t i = 0; i < 3; ++i)
        drawn[i] = bits[i] > 8 ? color[i].mid() : std::round(color[i].mid() * code_scale(bits[i])) * code_step(bits[i]);
      caught[way] += best_fit(facts.allowed, drawn, bits, {own_slack, own_slack, own_slack}).is_bad();
    }
  });
  if (std::ranges::min(caught) >= telling_share * judged) return std::nullopt;
  return 2 * vague > judged
             ? "the depth is too coarse to show a 5% error in density. Save it as 32-bit floats, move "
               "the near plane out, or take a larger frame"
             : "the fog is too faint to show a 5% error in density. Take a frame in which more of the scene is "
               "about half fogged, and unlike the fog in colour";
}

}  // namespace fogcheck
