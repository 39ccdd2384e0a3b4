// Fits the fog curve's parameters to the factors that a driver used.
#include <fmt/format.h>

#include <set>

#include "reference/diagnose/fault.hpp"
#include "reference/judge/compare.hpp"

namespace fogcheck {
namespace {

/// A factor outside this may have been clamped, and so says nothing of the curve.
constexpr Interval unclamped = {0.03, 0.97};
/// Factors are distinct if they differ by about this much.
constexpr double distinct_factor = 0.02;

/// Least squares of y = slope * x, or of y = slope * x + intercept.
class LineFit {
 public:
  void add(double x, double y) {
    n_ += 1;
    x_ += x;
    y_ += y;
    xx_ += x * x;
    xy_ += x * y;
  }
  [[nodiscard]] double ratio() const { return xy_ / xx_; }
  [[nodiscard]] double slope() const { return (n_ * xy_ - x_ * y_) / (n_ * xx_ - x_ * x_); }
  [[nodiscard]] double intercept() const { return (y_ - slope() * x_) / n_; }

 private:
  double n_ = 0, x_ = 0, y_ = 0, xx_ = 0, xy_ = 0;
};

struct CurvePoint {
  FogCurve curve;
  double distance;
  double factor;
};

/// The scale of the distance with which each point's own curve comes nearest to its factor, by Gauss-Newton on the
/// scale's logarithm. NaN if the points do not fix it.
double distance_scale(const std::vector<CurvePoint>& points) {
  constexpr int most_steps = 40;
  constexpr double nudge = 1e-4, longest_step = 0.5, settled = 1e-5;
  const auto factor = [](const CurvePoint& p, double log_scale) {
    return p.curve.exact(p.distance * std::exp(log_scale));
  };
  double log_scale = 0;
  for (int i = 0; i < most_steps; ++i) {
    LineFit fit;
    for (const auto& point : points) {
      const double now = factor(point, log_scale);
      fit.add((factor(point, log_scale + nudge) - now) / nudge, point.factor - now);
    }
    log_scale += std::clamp(fit.ratio(), -longest_step, longest_step);
    if (!(std::abs(fit.ratio()) > settled)) break;
  }
  return std::exp(log_scale);
}

using Text = std::string;

Fault scaled_density(double ratio) {
  return {"density-scaled", "EQ-EXP", [=](Group& group) {
            if (!group.state.shows_fog() || group.state.curve().uses_range()) return Text();
            const double density = group.state.params.number(Param::Density);
            group.state.params.set(Param::Density, density * ratio);
            return fmt::format("density acts as {:.3g}, which is {:.3g} x {:.3g}", density * ratio, density, ratio);
          }};
}

Fault scaled_distance(double ratio) {
  return {"distance-scaled", {}, [=](Group& group) {
            if (!group.state.shows_fog()) return Text();
            auto& params = group.state.params;
            params.set(Param::Density, params.number(Param::Density) * ratio);
            for (const auto param : {Param::Start, Param::End}) params.set(param, params.number(param) / ratio);
            return fmt::format("the distance acts as {:.3g} times what it is", ratio);
          }};
}

std::function<Text(Group&)> wherever_fogged(Text sentence) {
  return [sentence = std::move(sentence)](Group& group) { return group.state.shows_fog() ? sentence : Text(); };
}

Fault scaled_factor(double ratio) {
  return {"factor-scaled", "BLEND-RGB",
          wherever_fogged(fmt::format("the factor is {:.3g} times what it should be", ratio)),
          [=](const Group&, Law& law) {
            law.factor = [=](const FogCurve& curve, Interval c, Interval bounds) {
              return clamp(curve.allowed(c) * ratio, bounds);
            };
          }};
}

Fault other_range(double start, double end) {
  return {"range-changed", "EQ-LINEAR", [=](Group& group) {
            const auto asked = group.state.curve();
            if (!group.state.shows_fog() || !asked.uses_range()) return Text();
            // Of several draws, the sentence must be about one that went wrong.
            constexpr double same_share = 0.01;
            const double close = same_share * std::abs(end - start);
            if (std::abs(start - asked.start) < close && std::abs(end - asked.end) < close) return Text();
            group.state.params.set(Param::Start, start);
            group.state.params.set(Param::End, end);
            return fmt::format("start and end act as {:.3g} and {:.3g}; {:.3g} and {:.3g} were set", start, end,
                               asked.start, asked.end);
          }};
}

Fault coarse_factor(int levels) {
  return {"factor-coarse", "BLEND-RGB", wherever_fogged(fmt::format("the factor moves in steps of 1/{}", levels)),
          after_factor([=](Interval f) { return quantised(f, 1.0 / levels); })};
}

/// The coarsest grid on which every measured factor lies.
int factor_levels(const std::vector<FactorSample>& samples) {
  constexpr double rounding = 0.6;  // Codes: a half, and a little for the colours' own.
  for (const int levels : {3, 4, 7, 8, 15, 16, 31, 32}) {
    if (std::ranges::all_of(samples, [&](const FactorSample& s) {
          return std::abs(s.factor - std::round(s.factor * levels) / levels) <= rounding * s.uncertainty;
        }))
      return levels;
  }
  return 0;
}

}  // namespace

std::vector<Fault> kinds_of_fitted_fault() {
  return {scaled_density(1), scaled_distance(1), scaled_factor(1), coarse_factor(1), other_range(0, 1)};
}

std::vector<FittedFault> fit_faults(const std::vector<FactorSample>& samples, const Hypothesis& hypothesis) {
  LineFit factor, line;
  std::vector<CurvePoint> points;
  std::set<long> distinct;
  bool has_density = false;
  for (const auto& sample : samples) {
    if (!unclamped.contains(sample.factor)) continue;
    const auto& curve = hypothesis[static_cast<std::size_t>(sample.group)]->curve;
    points.push_back({curve, sample.distance, sample.factor});
    has_density |= !curve.uses_range();
    factor.add(std::clamp(curve.exact(sample.distance), 0.0, 1.0), sample.factor);
    line.add(sample.distance, sample.factor);
    distinct.insert(std::lround(sample.factor / distinct_factor));
  }
  std::vector<FittedFault> faults;
  const auto offer = [&](Fault (*make)(double), double ratio) {
    if (ratio > 0 && std::isfinite(ratio)) faults.push_back({make(ratio), ratio});
  };
  const double scale = distance_scale(points);
  if (has_density) offer(scaled_density, scale);
  offer(scaled_distance, scale);
  offer(scaled_factor, factor.ratio());
  if (distinct.size() < convincing_symptoms) return faults;
  if (const int levels = factor_levels(samples)) faults.push_back({coarse_factor(levels), 1.0 * levels});
  const double end = -line.intercept() / line.slope(), start = end + 1 / line.slope();
  if (!has_density && fits_float(start) && fits_float(end)) faults.push_back({other_range(start, end), 1});
  return faults;
}

}  // namespace fogcheck
