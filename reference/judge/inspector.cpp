#include "reference/judge/inspector.hpp"

namespace fogcheck {

Fit fit_of(const Allowed::Option& option, const Color& color, const ChannelBits& bits, const Vec4& slack) {
  Fit fit{&option};
  for (std::size_t i = 0; i < 4; ++i) {
    if (bits[i] == 0) continue;
    const double excess = option.color[i].excess(color[i]);
    if (excess - slack[i] > fit.past_slack) fit = {&option, i, excess, excess - slack[i]};
  }
  return fit;
}

Fit best_fit(const Allowed& allowed, const Color& color, const ChannelBits& bits, const Vec4& slack) {
  Fit best;
  for (const auto& option : allowed)
    if (const auto fit = fit_of(option, color, bits, slack); !best.option || fit.past_slack < best.past_slack)
      best = fit;
  return best;
}

Inspector::Inspector(const Comparison& comparison)
    : comparison_(comparison), solver_(comparison.fragments, comparison.deadline) {}

Inspector::Inspector(const Comparison& comparison, const Hypothesis& hypothesis) : Inspector(comparison) {
  assume(hypothesis);
}

void Inspector::assume(const Hypothesis& hypothesis) {
  solver_.assume(hypothesis);
  seen_ = nullptr;
}

bool Inspector::is_uniform(const Run& run) {
  if (std::exchange(seen_, run.layers.data()) != run.layers.data()) {
    is_uniform_ = run.x.size() > 1 && solver_.is_uniform(run.layers);
    is_solved_ = false;
  }
  return is_uniform_;
}

Inspection Inspector::at(Pixel pixel) {
  run_ = comparison_.fragments.coverage().run_at(pixel.x, pixel.y);
  return at(run_, pixel.x);
}

Inspection Inspector::at(const Run& run, int x) {
  const Pixel pixel{x, run.y};
  if (!is_uniform(run) || !is_solved_) solver_.solve(pixel, run.layers, facts_);
  is_solved_ = true;
  const auto color = comparison_.observed.at(pixel);
  return {pixel, run, facts_, color, best_fit(facts_.allowed, color, comparison_.observed.bits, comparison_.slack)};
}

void for_each_pixel(const Fragments& fragments, const Grid& grid, const std::function<void(const Run&, int x)>& visit) {
  const int step = grid.step.x;
  for (int y = grid.origin.y; y < fragments.trace().height; y += grid.step.y) {
    fragments.coverage().for_each_run(y, [&](const Run& run) {
      const int first = run.x.begin + (step + grid.origin.x - (run.x.begin + grid.skew * y) % step) % step;

      for (int x = first; x < run.x.end; x += step) visit(run, x);
    });
  }
}

}  // namespace fogcheck
