// Fits the fog curve's parameters to the factors that a driver used.
#include <fmt/core.h>

#include <set>

#include "reference/diagnose/diagnose.hpp"
#include "reference/judge/measure.hpp"

namespace fogcheck {
namespace {

/// Weighted least squares of y = slope * x, or of y = slope * x + intercept.
class LineFit {
 public:
  void add(double x, double y, double weight) {
    w_ += weight;
    x_ += weight * x;
    y_ += weight * y;
    xx_ += weight * x * x;
    xy_ += weight * x * y;
  }
  [[nodiscard]] double ratio() const { return xy_ / xx_; }
  [[nodiscard]] double slope() const { return (w_ * xy_ - x_ * y_) / (w_ * xx_ - x_ * x_); }
  [[nodiscard]] double intercept() const { return (y_ - slope() * x_) / w_; }

 private:
  double w_ = 0, x_ = 0, y_ = 0, xx_ = 0, xy_ = 0;
};

using Text = std::string;

bool is_exponential(const Batch& batch) { return batch.state.curve().mode != gl::linear; }

Fault scaled_density(double ratio) {
  return {"density-scaled", [=](Batch& batch) {
            if (!is_fogged(batch) || !is_exponential(batch)) return Text();
            const double density = batch.state.params.number(Param::Density);
            batch.state.params.set(Param::Density, density * ratio);
            return fmt::format("density acts as {:.3g}, which is {:.3g} x {:.3g}", density * ratio, density, ratio);
          }};
}

Fault scaled_distance(double ratio) {
  return {"distance-scaled", [=](Batch& batch) {
            if (!is_fogged(batch)) return Text();
            auto& params = batch.state.params;
            params.set(Param::Density, params.number(Param::Density) * ratio);
            for (const auto param : {Param::Start, Param::End}) params.set(param, params.number(param) / ratio);
            return fmt::format("the distance acts as {:.3g} times what it is", ratio);
          }};
}

Fault scaled_factor(double ratio) {
  return {"factor-scaled", [=](Batch& batch) {
            batch.mistakes.factor_gain = ratio;
            return is_fogged(batch) ? fmt::format("the factor is {:.3g} times what it should be", ratio) : Text();
          }};
}

Fault other_range(double start, double end) {
  return {"range-changed", [=](Batch& batch) {
            if (!is_fogged(batch) || is_exponential(batch)) return Text();
            const auto asked = batch.state.curve();
            // Of several draws, the sentence must be about one that went wrong.
            const double close = 0.01 * std::abs(end - start);
            if (std::abs(start - asked.start) < close && std::abs(end - asked.end) < close) return Text();
            batch.state.params.set(Param::Start, start);
            batch.state.params.set(Param::End, end);
            return fmt::format("start and end act as {:.3g} and {:.3g}; {:.3g} and {:.3g} were set", start, end,
                               asked.start, asked.end);
          }};
}

Fault coarse_factor(int levels) {
  return {"factor-coarse", [=](Batch& batch) {
            batch.mistakes.factor_levels = levels;
            return is_fogged(batch) ? fmt::format("the factor moves in steps of 1/{}", levels) : Text();
          }};
}

/// The coarsest grid on which every measured factor lies.
int factor_levels(const std::vector<FactorSample>& samples) {
  for (const int levels : {3, 4, 7, 8, 15, 16, 31, 32}) {
    if (std::ranges::all_of(samples, [&](const FactorSample& s) {
          return std::abs(s.factor - std::round(s.factor * levels) / levels) <= 0.6 * s.uncertainty;
        }))
      return levels;
  }
  return 0;
}

}  // namespace

std::vector<FittedFault> fit_faults(const std::vector<FactorSample>& samples) {
  LineFit distance, factor, line;
  std::set<long> distinct;
  bool exponential = false;
  for (const auto& sample : samples) {
    // A clamped factor says nothing of the curve.
    if (sample.factor < 0.03 || sample.factor > 0.97) continue;
    const auto curve = sample.batch->state.curve();
    const double f = sample.factor, thickness = -std::log(f);
    // The distance at which the right curve gives this factor, weighted by how well the factor fixes it.
    if (curve.mode == gl::linear) distance.add(sample.distance, curve.end - f * (curve.end - curve.start), 1);
    if (curve.mode == gl::exp) distance.add(sample.distance, thickness / curve.density, f * f);
    if (curve.mode == gl::exp2)
      distance.add(std::abs(sample.distance), std::sqrt(thickness) / curve.density, f * f * thickness);
    exponential |= curve.mode != gl::linear;
    factor.add(std::clamp(curve.exact(sample.distance), 0.0, 1.0), f, 1);
    line.add(sample.distance, f, 1);
    distinct.insert(std::lround(f * 50));
  }
  std::vector<FittedFault> faults;
  const auto offer = [&](Fault (*make)(double), double ratio) {
    if (ratio > 0 && std::isfinite(ratio)) faults.push_back({make(ratio), ratio});
  };
  if (exponential) offer(scaled_density, distance.ratio());
  offer(scaled_distance, distance.ratio());
  offer(scaled_factor, factor.ratio());
  if (distinct.size() < convincing_symptoms) return faults;
  if (const int levels = factor_levels(samples)) faults.push_back({coarse_factor(levels), 1.0 * levels});
  const double end = -line.intercept() / line.slope(), start = end + 1 / line.slope();
  if (!exponential && fits_float(start) && fits_float(end)) faults.push_back({other_range(start, end), 1});
  return faults;
}

}  // namespace fogcheck
