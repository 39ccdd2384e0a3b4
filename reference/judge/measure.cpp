#include "reference/judge/measure.hpp"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "reference/judge/sureness.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

/// An interior pixel's range is this many codes wide, or fewer, where nothing but rounding widens it.
constexpr double usual_range = 3;
/// Between no fog and full fog. With less, one code is too much of the factor to measure it by.
constexpr double least_contrast = 0.1;
constexpr Interval partial_fog = {0.05, 0.95};

const Law* law_of(const Fragments& fragments, const Hypothesis& hypothesis, const Layer& layer) {
  const int group = fragments.group(layer);
  return group == no_group ? nullptr : hypothesis[static_cast<std::size_t>(group)];
}

/// Whether the colour is a straight-line function of the top layer's factor, and of no other.
bool shows_one_factor(const Fragments& fragments, const Hypothesis& hypothesis, const Run& run, bool on_edges = false) {
  const auto fogs = [&](const Layer& layer) {
    const auto* law = law_of(fragments, hypothesis, layer);
    return law && law->has(Stage::Fog);
  };
  const auto& top = run.layers.back();
  const auto& conduct = fragments.conduct(top);
  if (fragments.control())
    return fogs(top) && (on_edges ? conduct.opaque || run.layers.size() == 2
                                  : run.layers.size() == 2 && conduct.opaque && !fragments.material(top).encodes);
  return fogs(top) && (on_edges || (top.presence == Presence::Certain && top.passes_depth == Tristate::Yes)) &&
         conduct.short_cuts.hiding && !fragments.material(top).encodes && !fragments.copied(top) &&
         info(fragments.trace().target).channels == 4 &&
         (conduct.opaque || (!run.is_edge() && std::ranges::count_if(run.layers, fogs) == 1));
}

double range_in_codes(const ColorRange& color, const ChannelBits& bits) {
  double widest = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    if (bits[i] == float_bits)
      widest = std::max(widest, color[i].width() * 255);
    else if (bits[i] > 0)
      widest = std::max(widest, std::round(color[i].width() / code_step(bits[i])) + 1);
  }
  return widest;
}

/// The hypothesis with one factor everywhere.
class FixedFactor {
 public:
  FixedFactor(const Fragments& fragments, const Hypothesis& hypothesis, double factor) : solver_(fragments) {
    for (const auto* law : hypothesis) {
      auto& fixed = laws_.laws.emplace_back(1, *law).front();
      fixed.factor_bounds = factor;
    }
    solver_.assume(laws_.hypothesis(laws_.nominal()));
  }

  Color at(const Run& run, int x) {
    solver_.solve({x, run.y}, run.layers, facts_);
    const auto& color = facts_.unstored;
    return {color[0].mid(), color[1].mid(), color[2].mid(), color[3].mid()};
  }

 private:
  Candidates laws_;
  Solver solver_;
  PixelFacts facts_;
};

/// Whether the top layer is sure to pass its tests.
bool is_kept(Solver& solver, const Run& run, int x) {
  PixelFacts facts;
  std::vector<LayerFacts> each;
  solver.solve({x, run.y}, run.layers, facts, &each);
  return each.back().passes == Tristate::Yes;
}

std::vector<FactorSample> samples_from(const Comparison& comparison, const Hypothesis& hypothesis, int most,
                                       bool on_edges) {
  const auto& fragments = comparison.fragments;
  const int height = fragments.trace().height;
  std::vector<Run> runs;
  int pixels = 0;
  for (const int row_step : {sampling_stride(height, 128), 1}) {
    for (int y = 0; y < height; y += row_step) {
      fragments.coverage().for_each_run(y, [&](const Run& run) {
        if (shows_one_factor(fragments, hypothesis, run, on_edges)) pixels += runs.emplace_back(run).x.size();
      });
    }
    if (pixels > 0 || row_step == 1) break;
  }
  // An odd stride does not fall in step with rows, which mostly have an even length.
  const int stride = (pixels / most) | 1;
  Inspector inspector(comparison, hypothesis);
  FixedFactor thickest(fragments, hypothesis, 0), clear(fragments, hypothesis, 1);
  std::vector<FactorSample> samples;
  int skip = 0;
  for (const auto& run : runs) {
    int x = run.x.begin + skip;
    for (; x < run.x.end; x += stride) {
      const auto seen = inspector.at(run, x);
      const auto& top = seen.facts.top;
      const auto* control = fragments.control();
      if (!control && fragments.conduct(run.layers.back()).may_discard && !is_kept(inspector.solver(), run, x))
        continue;
      if (top.undefined || !top.distance.is_bounded() ||
          (control &&
           !(on_edges ? control->is_drawn(seen.pixel)
                      : control->place(seen.pixel) == Control::Place::Inside && !control->may_be_partial(seen.pixel))))
        continue;
      if (on_edges && fragments.group(run.layers.front()) == no_group &&
          !fit_of({fragments.material(run.layers.front()).cleared.ranges[0]}, seen.color, comparison.observed.bits, {})
               .is_bad())
        continue;
      auto fogged = thickest.at(run, x), unfogged = clear.at(run, x), color = seen.color;
      const auto light =
          fragments.material(run.layers.back()).encodes ? Light::Srgb : inspector.solver().law(run.layers.back()).light;
      for (auto* encoded : {&fogged, &unfogged, &color})
        for (std::size_t i = 0; i < 3; ++i) (*encoded)[i] = decode(light, (*encoded)[i]);
      const auto contrast = [&](std::size_t i) { return std::abs(unfogged[i] - fogged[i]); };
      const auto channel = std::ranges::max({0U, 1U, 2U}, {}, contrast);
      const double factor = (color[channel] - fogged[channel]) / (unfogged[channel] - fogged[channel]);
      if (!(contrast(channel) >= least_contrast) || !std::isfinite(factor)) continue;
      const double code = std::max(code_step(comparison.observed.bits[channel]), op_error);
      const double step = decode(light, Interval::around(seen.color[channel], code / 2)).width();
      auto& sample =
          samples.emplace_back(FactorSample{fragments.group(run.layers.back()), seen.pixel, top.distance.mid(), factor,
                                            step / contrast(channel), top.factor});
      sample.eye = top.eye;
      for (std::size_t i = 0; i < 3; ++i) {
        sample.color_error[i] = color[i] - std::lerp(fogged[i], unfogged[i], top.factor.mid());
        sample.swing[i] = unfogged[i] - fogged[i];
      }
      if (inspector.solver().law(run.layers.back()).has(Stage::Blend)) sample.share = top.color[3].mid();
    }
    skip = x - run.x.end;
  }
  return samples;
}

/// The pixels that differ most from the background are the likeliest to be wholly covered.
void keep_best_covered(const Control& control, std::vector<FactorSample>& samples) {
  constexpr double nearly = 0.9;
  const auto contrast = [&](const FactorSample& sample) {
    const auto color = control.image().at(sample.pixel.x, sample.pixel.y), &ground = control.background();
    return std::hypot(color[0] - ground[0], color[1] - ground[1], color[2] - ground[2]);
  };
  if (samples.empty()) return;
  const double most = contrast(std::ranges::max(samples, {}, contrast));
  std::erase_if(samples, [&](const FactorSample& sample) { return contrast(sample) < nearly * most; });
}

}  // namespace

Tightness measure(const Comparison& comparison, const Hypothesis& hypothesis, int rows) {
  const auto& fragments = comparison.fragments;
  const auto& trace = fragments.trace();
  Tightness result;
  int edges = 0, first_drawn_row = -1;
  fragments.coverage().for_each_run([&](const Run& run) {
    if (run.is_edge())
      edges += run.x.size();
    else if (first_drawn_row < 0 && fragments.group(run.layers.back()) != no_group)
      first_drawn_row = run.y;
  });
  result.edge_share = 1.0 * edges / (trace.width * trace.height);

  Grid grid{.step = {sampling_stride(trace.width, 256), sampling_stride(trace.height, rows)}};
  grid.origin.y = std::max(first_drawn_row, 0) % grid.step.y;
  Inspector inspector(comparison, hypothesis);
  std::vector<double> drawn_ranges;
  for_each_pixel(fragments, grid, [&](const Run& run, int x) {
    const bool is_drawn = fragments.group(run.layers.back()) != no_group;
    if ((run.is_edge() && !fragments.control()) || (!is_drawn && result.widest_range > 0)) return;
    const auto seen = inspector.at(run, x);
    if (seen.facts.allowed.is_edge() || seen.facts.top.undefined || !seen.facts.allowed.begin()->color[0].is_bounded())
      return;
    const double range = range_in_codes(seen.facts.allowed.begin()->color, fragments.buffer().bits);
    result.widest_range = std::max(result.widest_range, range);
    if (is_drawn) drawn_ranges.push_back(range);
    const auto& conduct = fragments.conduct(run.layers.back());
    if (!is_drawn || range > usual_range || fragments.control() || !conduct.opaque || conduct.may_discard ||
        !shows_one_factor(fragments, hypothesis, run))
      return;
    // Where fog is nil or full, a renderer that has none or too much is as exact as any.
    const auto& top = seen.facts.top;
    if (!partial_fog.contains(top.factor.mid()) ||
        !is_telling(fog_swing(*law_of(fragments, hypothesis, run.layers.back()), seen.facts.unfogged, top.factor)))
      return;
    for (std::size_t i = 0; i < 3; ++i)
      result.largest_error =
          std::max(result.largest_error.value_or(0), 255 * std::abs(seen.color[i] - seen.facts.unstored[i].mid()));
  });
  if (drawn_ranges.empty()) return result;
  const auto median = drawn_ranges.begin() + (std::ssize(drawn_ranges) - 1) / 2;
  std::ranges::nth_element(drawn_ranges, median);
  result.typical_range = *median;
  return result;
}

std::vector<FactorSample> sample_factors(const Comparison& comparison, const Hypothesis& hypothesis, int most) {
  if (auto inside = samples_from(comparison, hypothesis, most, false); !inside.empty()) return inside;
  auto samples = samples_from(comparison, hypothesis, most, true);
  if (const auto* control = comparison.fragments.control(); control && control->has_samples())
    keep_best_covered(*control, samples);
  return samples;
}

std::string describe_undefined(const Comparison& comparison, const Hypothesis& hypothesis) {
  constexpr int least_length = 3;
  constexpr double alike = 1.5;  // Codes.
  const auto& fragments = comparison.fragments;
  const int height = fragments.trace().height;
  Inspector inspector(comparison, hypothesis);
  std::multimap<double, std::string> by_distance;
  std::vector<bool> is_described(fragments.trace().batches.size());
  const auto describe = [&](const Run& run) {
    const auto& layer = run.layers.back();
    const auto* law = law_of(fragments, hypothesis, layer);
    if (!law || run.x.size() < least_length || is_described[fragments.primitive(layer).batch]) return;
    is_described[fragments.primitive(layer).batch] = true;
    const auto seen = inspector.at(run, (run.x.begin + run.x.end) / 2);
    const auto& top = seen.facts.top;
    if (!top.undefined || seen.facts.is_left_out) return;
    const auto is = [&](const ColorRange& other) {
      return std::ranges::all_of(std::array{0U, 1U, 2U}, [&](std::size_t i) {
        return other[i].is_bounded() &&
               other[i].excess(seen.color[i]) <= alike * std::max(code_step(comparison.observed.bits[i]), code_step(8));
      });
    };
    auto what = law->has(Stage::Fog) && is(seen.facts.unfogged) ? "no fog"
                : is({law->color[0], law->color[1], law->color[2]})
                    ? "full fog"
                    : fmt::format("({:.3g}, {:.3g}, {:.3g})", seen.color[0], seen.color[1], seen.color[2]);
    if (top.distance.is_bounded()) what += fmt::format(" at distance {:.3g}", top.distance.mid());
    by_distance.emplace(top.distance.is_bounded() ? top.distance.mid() : infinity, what);
  };
  // From the middle row on, where a draw is most likely whole.
  for (int row = 0; row < height; row += sampling_stride(height, 256))
    fragments.coverage().for_each_run((row + height / 2) % height, describe);
  std::string text;
  for (const auto& [distance, what] : by_distance) text += (text.empty() ? "" : ", ") + what;
  return text;
}

}  // namespace fogcheck
