#include "reports/results/detail.hpp"

#include <fmt/format.h>
#include <zlib.h>
#include <nlohmann/json.hpp>

#include "reference/judge/measure.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

// Four planes each of the lowest allowed code, the range above it and the driver's code above it; then these.
constexpr std::size_t low_plane = 0, span_plane = 4, value_plane = 8, flag_plane = 12, distance_plane = 13,
                      factor_plane = 14, own_factor_plane = 15, control_plane = 16;

constexpr int edge_flag = 1, bad_flag = 2, undefined_flag = 4, fogged_flag = 8;
constexpr double distance_levels = 4095, factor_levels = 1000;
/// A float in -4..4 is kept to 1/8192.
constexpr double float_scale = 8192, float_zero = 32768;

std::string base64(const std::vector<std::uint8_t>& bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const auto count = std::min<std::size_t>(3, bytes.size() - i);
    unsigned group = 0;
    for (std::size_t j = 0; j < 3; ++j) group = group << 8 | (j < count ? bytes[i + j] : 0U);
    for (std::size_t j = 0; j < 4; ++j) text += j <= count ? digits[group >> (18 - 6 * j) & 63] : '=';
  }
  return text;
}

/// Each number less the one a row before it, low bytes and then high bytes, deflated.
std::string pack(const std::vector<std::uint16_t>& planes, std::size_t width) {
  std::vector<std::uint8_t> bytes(2 * planes.size());
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const auto change = static_cast<std::uint16_t>(planes[i] - (i >= width ? planes[i - width] : 0));
    bytes[i] = static_cast<std::uint8_t>(change);
    bytes[planes.size() + i] = static_cast<std::uint8_t>(change >> 8);
  }
  auto size = compressBound(bytes.size());
  std::vector<std::uint8_t> packed(size);
  compress2(packed.data(), &size, bytes.data(), bytes.size(), Z_BEST_SPEED);
  packed.resize(size);
  return base64(packed);
}

/// A warning for following a poor model is shown against the nominal one, or the picture would be its own measure.
Hypothesis expected_of(const Reference& reference, const Judgement& verdict) {
  const auto chosen = reference.legal().hypothesis(verdict.choice);
  const bool is_poor = verdict.image_grade == Grade::Warn &&
                       std::ranges::any_of(chosen, [](const Law* law) { return !law->model.warning.empty(); });
  return is_poor ? reference.legal().hypothesis(reference.legal().nominal()) : chosen;
}

/// The factor that an opaque pixel must have had, if its colour tells.
std::optional<double> factor_shown(const Law& law, const PixelFacts& facts, const Color& color) {
  constexpr double least_contrast = 0.1;
  const auto contrast = [&](std::size_t i) {
    return decode(law.light, facts.unfogged[i].mid()) - decode(law.light, law.color[i]);
  };
  const auto channel = std::ranges::max({0U, 1U, 2U}, {}, [&](std::size_t i) { return std::abs(contrast(i)); });
  const double factor = (decode(law.light, color[channel]) - decode(law.light, law.color[channel])) / contrast(channel);
  return law.has(Stage::Fog) && law.after_tests.empty() && std::abs(contrast(channel)) >= least_contrast &&
                 factor > -1 && factor < 2
             ? std::optional(factor)
             : std::nullopt;
}

Json rounded_row(std::initializer_list<double> values) {
  auto row = Json::array();
  for (const double value : values)
    row.push_back(std::isfinite(value) ? std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr) : 0);
  return row;
}

}  // namespace

Json image_detail(const Reference& reference, const Image& image, const Judgement& verdict, int longest_side) {
  const auto comparison = reference.comparison(image);
  // A large picture is thinned out, on a grid that keeps the worst pixel.
  const int stride = sampling_stride(std::max(image.width, image.height), longest_side);
  const int x0 = verdict.worst ? verdict.worst->x % stride : 0, y0 = verdict.worst ? verdict.worst->y % stride : 0;
  const auto width = static_cast<std::size_t>((image.width - x0 + stride - 1) / stride);
  const auto count = width * static_cast<std::size_t>((image.height - y0 + stride - 1) / stride);
  const bool is_float = image.bits[0] == float_bits;

  const auto* control = reference.fragments().control();
  std::vector<std::uint16_t> planes((control_plane + (control ? 4 : 0)) * count);
  std::vector<double> distances(count, infinity);
  auto extent = Interval::empty();
  Inspector inspector(comparison, expected_of(reference, verdict));
  const auto code = [&](double value, std::size_t channel) {
    const double scaled = is_float ? value * float_scale + float_zero : value * code_scale(image.bits[channel]);
    const double largest = is_float ? 65535 : code_scale(image.bits[channel]);
    return static_cast<int>(std::rint(scaled > 0 ? std::min(scaled, largest) : 0));
  };
  for_each_pixel(reference.fragments(), {.step = {stride, stride}, .origin = {x0, y0}}, [&](const Run& run, int x) {
    const auto at = static_cast<std::size_t>(run.y / stride) * width + static_cast<std::size_t>(x / stride);
    const auto [pixel, own_run, facts, color, fit] = inspector.at(run, x);
    const auto put = [&](std::size_t plane, int value) {
      planes[plane * count + at] = static_cast<std::uint16_t>(value);
    };
    const auto miscounted = verdict.misses.miscounted.find(pixel);
    const bool is_miscounted = miscounted != verdict.misses.miscounted.end();
    const auto& allowed = is_miscounted ? miscounted->second.allowed : fit.option->color;
    for (std::size_t i = 0; i < 4; ++i) {
      const int low = code(allowed[i].lo, i);
      put(low_plane + i, low);
      put(span_plane + i, code(allowed[i].hi, i) - low);
      put(value_plane + i, code(color[i], i) - low);
      if (control) put(control_plane + i, code(control->image().at(x, run.y)[i], i));
    }
    const auto& top = run.layers.back();
    const bool fogged = reference.fragments().group(top) != no_group &&
                        inspector.solver().law(top).source != DistanceSource::Unused && !facts.top.undefined &&
                        facts.top.distance.is_bounded() && facts.top.distance.magnitude() < 1e30;
    put(flag_plane, facts.allowed.is_edge() * edge_flag + (fit.is_bad() || is_miscounted) * bad_flag +
                        facts.top.undefined * undefined_flag + fogged * fogged_flag);
    if (!fogged) return;
    extent = hull(extent, distances[at] = facts.top.distance.mid());
    if (const auto own = factor_shown(inspector.solver().law(top), facts, color))
      put(own_factor_plane, 1 + static_cast<int>(std::lround((*own + 1) * factor_levels)));
    put(factor_plane, static_cast<int>(std::lround(clamp(facts.top.factor).mid() * factor_levels)));
  });
  for (std::size_t at = 0; at < count; ++at)
    if (distances[at] < infinity && extent.width() > 0)
      planes[distance_plane * count + at] =
          static_cast<std::uint16_t>(std::lround((distances[at] - extent.lo) / extent.width() * distance_levels));
  return {{"width", width},
          {"height", count / width},
          {"stride", stride},
          {"origin", {x0, y0}},
          {"bits", image.bits},
          {"index", info(reference.trace().target).channels == 1},
          {"distances", rounded_row({extent.lo, extent.hi})},
          {"planes", pack(planes, width)}};
}

Json plot_detail(const Reference& reference, const Image& image, const Judgement& verdict) {
  const auto hypothesis = expected_of(reference, verdict);
  const auto curve_of = [&](const FactorSample& s) { return hypothesis[static_cast<std::size_t>(s.group)]->curve; };
  const auto samples = sample_factors(reference.comparison(image), hypothesis, 160);
  if (samples.empty()) return nullptr;
  const auto is_bad = [](const FactorSample& s) { return s.allowed.excess(s.factor) > 1.5 * s.uncertainty; };
  // Draws in other states follow other curves, so the plot is of the one that went wrong, or else the last.
  const auto first_bad = std::ranges::find_if(samples, is_bad);
  const auto& chosen = first_bad == samples.end() ? samples.back() : *first_bad;
  const auto curve = curve_of(chosen);
  auto points = Json::array(), band = Json::array();
  Interval extent = curve.uses_range() ? hull(hull(curve.start, curve.end), 0) : Interval(0);
  for (const auto& sample : samples) {
    if (curve_of(sample) != curve) continue;
    auto point =
        rounded_row({sample.distance, sample.factor, sample.allowed.lo, sample.allowed.hi, 1.0 * is_bad(sample)});
    if (std::find(points.begin(), points.end(), point) == points.end()) points.push_back(std::move(point));
    extent = hull(extent, sample.distance);
  }
  if (!curve.uses_range() && curve.density > 0)
    extent = hull(extent, std::min(2 / curve.density, 3 * extent.magnitude()));
  extent = extent.widened(extent.width() > 0 ? extent.width() / 20 : 1);
  // Where a look's factor goes by the place too, no one curve is due.
  const auto& law = *hypothesis[static_cast<std::size_t>(chosen.group)];
  const bool has_curve =
      !law.look || !law.look->factor || !law.look->factor->reads(Formula::Input::X, Formula::Input::ObjectZ);
  for (int i = 0; i <= 80; ++i) {
    const double distance = extent.lo + extent.width() * i / 80;
    const auto factor = has_curve ? law.factor(curve, {distance}, {0, 1}).widened(chosen.uncertainty) : Interval(0);
    band.push_back(rounded_row({distance, factor.lo, factor.hi}));
  }
  const auto name = gl_spelling(tokens::modes, curve.mode()).substr(3);
  return {{"equation", curve.uses_range() ? fmt::format("{} from {:g} to {:g}", name, curve.start, curve.end)
                                          : fmt::format("{} with density {:g}", name, curve.density)},
          {"points", points},
          {"band", band}};
}

}  // namespace fogcheck
