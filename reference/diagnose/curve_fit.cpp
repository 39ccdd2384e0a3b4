// Fits mistakes of one parameter to the factors that a driver used. To add one, add a row to biases().
#include <fmt/format.h>

#include "reference/diagnose/fault.hpp"
#include "reference/judge/compare.hpp"

namespace fogcheck {
namespace {

using Text = std::string;

constexpr const char* any_way = "the factor is wrong, by a curve that is not known";

/// A factor outside this may have been clamped, and so says nothing of the curve.
constexpr Interval unclamped = {0.03, 0.97};
/// Factors are distinct if they differ by about this much.
constexpr double distinct_factor = 0.02;

/// A mistake with a parameter k, which is no mistake at 1. It changes one of the curve, the distance and the factor.
struct Bias {
  const char* id;
  std::string_view rule;
  const char* sentence;  ///< Is given k, and k - 1.
  std::optional<bool> uses_range = {};
  void (*curve)(FogCurve&, double k) = nullptr;
  double (*distance)(double c, double k) = nullptr;
  double (*factor)(double f, double k) = nullptr;  ///< It must rise with f.
  bool is_before_clamp = false;
};

const std::vector<Bias>& biases() {
  const auto scaled = [](double value, double k) { return value * k; };
  static const std::vector<Bias> all = {
      {"density-scaled", "EQ-EXP", "density acts as {0} times what was set", false,
       [](FogCurve& c, double k) { c.density *= k; }},
      {"distance-scaled", {}, "the distance acts as {0} times what it is", {}, nullptr, scaled},
      {"end-scaled", "EQ-LINEAR", "end acts as {0} times what was set", true,
       [](FogCurve& c, double k) { c.end *= k; }},
      {"start-scaled", "EQ-LINEAR", "start acts as {0} times what was set", true,
       [](FogCurve& c, double k) { c.start *= k; }},
      {"span-scaled", "EQ-LINEAR", "the span from start to end acts as {0} times what was set", true,
       [](FogCurve& c, double k) { c.end = c.start + k * (c.end - c.start); }},
      {"end-shifted", "EQ-LINEAR", "end acts as {1:+.3g} from what was set", true,
       [](FogCurve& c, double k) { c.end += k - 1; }},
      {"start-shifted", "EQ-LINEAR", "start acts as {1:+.3g} from what was set", true,
       [](FogCurve& c, double k) { c.start += k - 1; }},
      {"distance-shifted",
       {},
       "the distance acts as {1:+.3g} from what it is",
       {},
       nullptr,
       [](double c, double k) { return c + k - 1; }},
      {"factor-scaled", "BLEND-RGB", "the factor is {0} times what it should be", {}, nullptr, nullptr, scaled},
      {"factor-scaled", "BLEND-RGB", "the factor is {0} times what it should be", {}, nullptr, nullptr, scaled, true},
      {"amount-scaled",
       "BLEND-RGB",
       "the amount of fog, 1 - f, is {0} times what it should be",
       {},
       nullptr,
       nullptr,
       [](double f, double k) { return 1 - k * (1 - f); }},
      {"factor-shifted",
       "BLEND-RGB",
       "the factor is {1:+.2g} from what it should be",
       {},
       nullptr,
       nullptr,
       [](double f, double k) { return f + k - 1; }},
      {"factor-power",
       "BLEND-RGB",
       "the factor is raised to the power {0}",
       {},
       nullptr,
       nullptr,
       [](double f, double k) { return std::pow(f, k); }},
      {"amount-power",
       "BLEND-RGB",
       "the amount of fog, 1 - f, is raised to the power {0}",
       {},
       nullptr,
       nullptr,
       [](double f, double k) { return 1 - std::pow(1 - f, k); }}};
  return all;
}

double factor_under(const Bias& bias, const Law& law, const FactorSample& sample, double k) {
  auto curve = law.curve;
  if (bias.curve) bias.curve(curve, k);
  const double distance = bias.distance ? bias.distance(sample.distance, k) : sample.distance;
  // A look, or a bug that is already known, has a rule of its own.
  const double factor =
      law.has_lanes && !law.look ? curve.exact(distance) : law.factor(curve, {distance, sample.eye}, any_factor).mid();
  return !bias.factor ? factor : bias.factor(bias.is_before_clamp ? factor : std::clamp(factor, 0.0, 1.0), k);
}

/// By Gauss-Newton. None if the samples do not fix it, or it leaves one of them far off.
std::optional<double> fit(const Bias& bias, const Law& law, const std::vector<FactorSample>& samples) {
  constexpr int most_steps = 24;
  constexpr double nudge = 1e-5, settled = 1e-4, far_off = 4;
  double k = 1;
  for (int i = 0; i < most_steps; ++i) {
    double slopes = 0, errors = 0;
    for (const auto& sample : samples) {
      const double now = factor_under(bias, law, sample, k);
      const double slope = (factor_under(bias, law, sample, k + nudge) - now) / nudge;
      slopes += slope * slope;
      errors += slope * (sample.factor - now);
    }
    const double longest = std::max(0.5, std::abs(k) / 2);
    k += std::clamp(errors / slopes, -longest, longest);
    if (!(std::abs(errors / slopes) > settled)) break;
  }
  const auto is_near = [&](const FactorSample& sample) {
    return std::abs(factor_under(bias, law, sample, k) - sample.factor) <=
           far_off * sample.uncertainty + sample.allowed.width();
  };
  // The model that the driver follows may not be the nominal one, which some pixels show more than others.
  return 2 * std::ranges::count_if(samples, is_near) > std::ssize(samples) ? std::optional(k) : std::nullopt;
}

Fault fault_of(const Bias& bias, double k) {
  const auto sentence = fmt::format(fmt::runtime(bias.sentence), ratio_text(k), k - 1);
  Fault fault{bias.id, bias.rule, [&bias, k, sentence](Group& group) {
                auto curve = group.state.curve();
                if (!group.state.shows_fog() || bias.uses_range == !curve.uses_range()) return Text();
                if (bias.curve) bias.curve(curve, k);
                group.state.params.set(Param::Density, curve.density);
                group.state.params.set(Param::Start, curve.start);
                group.state.params.set(Param::End, curve.end);
                return Text(sentence);
              }};
  const auto over = [k](double (*change)(double, double), Interval value) {
    return hull(change(value.lo, k), change(value.hi, k));
  };
  if (bias.distance)
    fault.bend = before_factor([=, &bias](const FogCurve&, Interval c) { return over(bias.distance, c); });
  if (bias.factor) fault.bend = after_factor([=, &bias](Interval f) { return clamp(over(bias.factor, clamp(f))); });
  if (bias.is_before_clamp)
    fault.bend = [=, &bias](const Group&, Law& law) {
      law.factor = [=, &bias, inner = law.factor](const FogCurve& curve, const Site& site, Interval bounds) {
        return clamp(over(bias.factor, inner(curve, site, any_factor)), bounds);
      };
    };
  fault.breadth = Cause::Breadth::Curve;
  fault.kin = bias.curve ? "thickness" : "";
  fault.variant = bias.is_before_clamp;
  fault.fitted = k;
  return fault;
}

/// A parameter that is stuck or shifted can give the curve that a scaled one does. Only other numbers tell them apart.
void refit(Param param, double set, double used, bool as_shift, std::vector<Fault>& faults) {
  constexpr double close = 0.01;
  const double measured = as_shift ? used - set : used;
  // Densities are small, and causes are told apart by a few hundredths.
  const double unit = param == Param::Density ? 0.001 : 1;
  std::set<double> tried;
  for (const int digits : {1, 2, 3}) {
    const double step = std::pow(10, std::floor(std::log10(std::abs(measured))) + 1 - digits),
                 value = std::round(measured / step) * step;
    if (!(std::abs(value - measured) <= close * std::abs(used)) || !tried.insert(value).second) continue;
    const auto name = info(param).name;
    const auto sentence = as_shift ? fmt::format("{} acts as {:+.3g} from what was set", name, value)
                                   : fmt::format("{} acts as {:.3g}, whatever was set", name, value);
    const auto misread = [=](Group& group) {
      auto& params = group.state.params;
      if (!group.state.shows_fog() || group.state.curve().uses_range() == (param == Param::Density)) return Text();
      params.set(param, value + (as_shift ? params.number(param) : 0));
      return Text(sentence);
    };
    faults.push_back({.id = fmt::format("{}-{}", name, as_shift ? "shifted" : "fixed"),
                      .rule = param == Param::Density ? "EQ-EXP" : "EQ-LINEAR",
                      .misread = misread,
                      .breadth = Cause::Breadth::Curve,
                      .kin = "thickness",
                      .fitted = 1 + value / unit});
  }
}

Fault on_factor(const char* id, Text sentence, double fitted, std::function<Interval(Interval)> change) {
  return {.id = id,
          .rule = "BLEND-RGB",
          .misread = wherever_fogged(std::move(sentence)),
          .bend = after_factor(std::move(change)),
          .breadth = Cause::Breadth::Curve,
          .fitted = fitted};
}

void fit_limits(const std::vector<FactorSample>& samples, std::vector<Fault>& faults) {
  const auto [thickest, clearest] = std::ranges::minmax(samples, {}, &FactorSample::factor);
  const auto is_cut = [&](double limit, double sign) {
    return std::ranges::any_of(
        samples, [&](const FactorSample& s) { return sign * (s.allowed.mid() - limit) > 2 * s.uncertainty; });
  };
  if (const double most = clearest.factor; most > 0.5 && is_cut(most, 1))
    faults.push_back(on_factor("factor-capped", fmt::format("fog is never clearer than {:.2f}", most), most,
                               [=](Interval f) { return clamp(f, {0, most}); }));
  if (const double least = thickest.factor; least < 0.5 && is_cut(least, -1))
    faults.push_back(on_factor("factor-floored", fmt::format("fog is never thicker than a factor of {:.2f}", least),
                               1 - least, [=](Interval f) { return clamp(f, {least, 1}); }));
}

/// Some other start and end describe any straight line, and predict no other picture.
void fit_range(const std::vector<FactorSample>& points, const FogCurve& asked, std::vector<Fault>& faults) {
  const auto count = static_cast<double>(points.size());
  double x = 0, y = 0, xx = 0, xy = 0;
  for (const auto& point : points) {
    x += point.distance;
    y += point.factor;
    xx += point.distance * point.distance;
    xy += point.distance * point.factor;
  }
  const double slope = (count * xy - x * y) / (count * xx - x * x), end = (x - y / slope) / count,
               start = end + 1 / slope;
  if (!fits_float(start) || !fits_float(end)) return;
  const auto sentence = fmt::format("start and end act as {:.3g} and {:.3g}; {:.3g} and {:.3g} were set", start, end,
                                    asked.start, asked.end);
  const auto misread = [=](Group& group) {
    if (!group.state.shows_fog() || group.state.curve() != asked) return Text();
    group.state.params.set(Param::Start, start);
    group.state.params.set(Param::End, end);
    return Text(sentence);
  };
  faults.push_back({.id = "wrong-curve",
                    .rule = "EQ-LINEAR",
                    .misread = misread,
                    .breadth = Cause::Breadth::Description,
                    .general = any_way,
                    .fitted = 1});
}

/// The coarsest grid on which every measured factor lies.
void fit_steps(const std::vector<FactorSample>& samples, std::vector<Fault>& faults) {
  constexpr double rounding = 0.6;  // Codes: a half, and a little for the colours' own.
  for (const int levels : {3, 4, 7, 8, 15, 16, 31, 32}) {
    const auto is_on_grid = [&](const FactorSample& s) {
      return std::abs(s.factor - std::round(s.factor * levels) / levels) <= rounding * s.uncertainty;
    };
    if (!std::ranges::all_of(samples, is_on_grid)) continue;
    faults.push_back(on_factor("factor-coarse", fmt::format("the factor moves in steps of 1/{}", levels), levels,
                               [=](Interval f) { return quantised(f, 1.0 / levels); }));
    return;
  }
}

}  // namespace

std::string ratio_text(double ratio) {
  constexpr double slight = 0.015;
  const double scale = std::abs(ratio - 1) < slight || std::abs(ratio) < 0.1 ? 1000 : 100;
  return fmt::format("{:.4g}", std::round(ratio * scale) / scale);
}

std::vector<double> values_near(double fitted) {
  constexpr double no_mistake = 0.003;
  const double close = std::max(0.006 * std::max(1.0, std::abs(fitted) / 1.5), 0.015 * (std::abs(fitted) - 2));
  std::vector<double> values;
  for (const double value : {std::round(fitted), std::round(fitted * 20) / 20, std::round(fitted * 100) / 100, fitted})
    if (std::abs(value - fitted) <= close && std::abs(value - 1) > no_mistake && std::ranges::count(values, value) == 0)
      values.push_back(value);
  return values;
}

std::vector<Fault> fit_curve(const std::vector<FactorSample>& samples, const Hypothesis& hypothesis) {
  constexpr std::size_t most_points = 32;
  const auto& law = *hypothesis[static_cast<std::size_t>(samples.front().group)];
  const auto& curve = law.curve;
  std::vector<FactorSample> inner, points;
  std::set<long> distinct;
  for (const auto& sample : samples) {
    if (!unclamped.contains(sample.factor)) continue;
    inner.push_back(sample);
    distinct.insert(std::lround(sample.factor / distinct_factor));
  }
  for (std::size_t i = 0; i < inner.size(); i += 1 + inner.size() / most_points) points.push_back(inner[i]);
  std::vector<Fault> faults;
  auto used = curve;
  for (const auto& bias : biases()) {
    const auto k = bias.uses_range == !curve.uses_range() ? std::nullopt : fit(bias, law, points);
    for (const double value : k ? values_near(*k) : std::vector<double>())
      if (value > 0 || std::string_view(bias.id).ends_with("shifted")) faults.push_back(fault_of(bias, value));
    if (k && lists_word("density-scaled start-shifted end-shifted", bias.id)) bias.curve(used, *k);
  }
  if (used.density != curve.density)
    for (const bool as_shift : {false, true}) refit(Param::Density, curve.density, used.density, as_shift, faults);
  if (used.end != curve.end) refit(Param::End, curve.end, used.end, false, faults);
  if (used.start != curve.start) refit(Param::Start, curve.start, used.start, false, faults);
  fit_limits(samples, faults);
  if (distinct.size() < convincing_symptoms) return faults;
  fit_steps(samples, faults);
  if (curve.uses_range() && !law.look) fit_range(points, curve, faults);
  return faults;
}

const std::vector<Fault>& descriptions() {
  const auto described = [](const char* sentence, Interval (*widen)(Interval)) {
    return Fault{"wrong-curve", {}, wherever_fogged(sentence), after_factor(widen), Cause::Breadth::Description,
                 any_way};
  };
  // A factor at a vertex may not have been clamped yet.
  static const std::vector<Fault> all = {described("fog is too thick, by a curve that is not known",
                                                   [](Interval f) { return Interval(std::min(f.lo, 0.0), f.hi); }),
                                         described("fog is too thin, by a curve that is not known",
                                                   [](Interval f) { return Interval(f.lo, std::max(f.hi, 1.0)); }),
                                         described(any_way, [](Interval) { return Interval(0, 1); })};
  return all;
}

}  // namespace fogcheck
