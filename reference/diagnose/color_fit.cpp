// Measures the fog colour that a driver used, taking its factor to be right, and then tries to name the mistake.
#include <fmt/format.h>
#include <glm/glm.hpp>

#include <numeric>

#include "reference/diagnose/fault.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

Recolor times(double ratio) {
  return [=](const Color& c, std::size_t i) { return c[i] * ratio; };
}
Recolor plus(double offset) {
  return [=](const Color& c, std::size_t i) { return c[i] + offset; };
}
std::string times_text(double ratio) {
  return fmt::format("the fog colour acts as {} times what was set", ratio_text(ratio));
}
std::string plus_text(double offset) {
  return fmt::format("each channel of the fog colour acts as {:+.2f} from what was set", offset);
}

glm::dvec3 rgb(const Color& color) { return {color[0], color[1], color[2]}; }

/// How far fog has moved the pixel.
glm::dvec3 travel(const FactorSample& sample) {
  return rgb(sample.color_error) - (1 - sample.allowed.mid()) * rgb(sample.swing);
}

/// In codes: how far the pixels lie from the lines along which fog of this colour would move them.
double off_course(const std::vector<FactorSample>& samples, const Color& set, const Recolor& recolor) {
  glm::dvec3 change;
  for (int i = 0; i < 3; ++i) change[i] = std::clamp(recolor(set, static_cast<std::size_t>(i)), 0.0, 1.0);
  change -= rgb(set);
  double squares = 0;
  for (const auto& sample : samples) {
    const auto course = sample.share * change - rgb(sample.swing), moved = travel(sample);
    const auto miss = moved - course * std::clamp(glm::dot(moved, course) / glm::dot(course, course), 0.0, 1.0);
    squares += glm::dot(miss, miss);
  }
  return std::sqrt(squares / static_cast<double>(samples.size())) / code_step(8);
}

/// The multiple of `change` that, added to the fog colour, best puts the pixels on course.
double best_multiple(const std::vector<FactorSample>& samples, const Color& set, const glm::dvec3& change) {
  const auto solve = [&](const glm::dvec3& fixed, const glm::dvec3& free) {
    double product = 0, square = 0;
    for (const auto& sample : samples) {
      const auto lever = glm::cross(travel(sample), sample.share * free);
      product += glm::dot(lever, glm::cross(travel(sample), rgb(sample.swing) - sample.share * fixed));
      square += glm::dot(lever, lever);
    }
    return product / square;
  };
  // A channel that a first guess takes past 0 or 1 stays there.
  const auto guess = rgb(set) + solve(glm::dvec3(0), change) * change, clamped = glm::clamp(guess, 0.0, 1.0);
  const glm::dvec3 is_free(glm::equal(guess, clamped));
  return solve((1.0 - is_free) * (clamped - rgb(set)), is_free * change);
}

/// Least squares of: pixel - f * unfogged = (1 - f) * colour. None if there is too little fog to measure it by.
std::optional<Color> measured_color(const std::vector<FactorSample>& samples) {
  constexpr double least_fog = 0.08;
  Color sum{};
  double weight = 0;
  for (const auto& sample : samples) {
    const double amount = (1 - sample.allowed.mid()) * sample.share;
    if (!(amount >= least_fog)) continue;
    weight += amount * amount;
    for (std::size_t i = 0; i < 3; ++i) sum[i] += amount * sample.color_error[i];
  }
  for (auto& channel : sum) channel /= weight;
  return weight > 0 ? std::optional(sum) : std::nullopt;
}

std::string color_text(const Color& color) {
  const auto channel = [&](std::size_t i) { return std::round(color[i] * 100) / 100 + 0.0; };
  return fmt::format("({:g}, {:g}, {:g})", channel(0), channel(1), channel(2));
}

Fault fixed_at(const Color& used) {
  // One number that differs for most colours, by which the cases that show the same one are grouped.
  auto fault = recolored(
      "color-fixed", fmt::format("the fog colour acts as {}, whatever was set", color_text(used)),
      [=](const Color&, std::size_t i) { return used[i]; }, 2 + (4 * used[0] + 2 * used[1] + used[2]) / 3);
  fault.fitted_numbers = 3;
  return fault;
}

Recolor in_turn(const Recolor& first, const Recolor& second) {
  return [=](const Color& c, std::size_t i) { return second({first(c, 0), first(c, 1), first(c, 2), c[3]}, i); };
}

/// A mistake with a parameter k, which is no mistake at 1.
struct Family {
  const char* id;
  std::string (*sentence)(double k);
  Recolor (*recolor)(double k);

  [[nodiscard]] Fault at(double k) const { return recolored(id, sentence(k), recolor(k), k); }
};

const Family scalings = {"color-scaled", times_text, times},
             shifts = {"color-shifted", [](double k) { return plus_text(k - 1); },
                       [](double k) { return plus(k - 1); }};

template <std::size_t channel>
Family channel_scalings(const char* id) {
  return {id,
          [](double k) {
            return fmt::format("the fog colour's {} acts as {} times what was set",
                               std::array{"red", "green", "blue"}[channel], ratio_text(k));
          },
          [](double k) -> Recolor {
            return [=](const Color& c, std::size_t i) { return i == channel ? c[i] * k : c[i]; };
          }};
}

const Family powers = {"color-power",
                       [](double k) { return fmt::format("the fog colour is raised to the power {}", ratio_text(k)); },
                       [](double k) -> Recolor {
                         return [=](const Color& c, std::size_t i) { return std::pow(std::max(c[i], 0.0), k); };
                       }};

/// The colour that was set, and the one that the driver drew with.
struct Measured {
  Color set, used;

  [[nodiscard]] bool is_near(const Recolor& recolor, double alike) const {
    return std::ranges::all_of(std::array{0U, 1U, 2U}, [&](std::size_t i) {
      return std::abs(std::clamp(recolor(set, i), 0.0, 1.0) - std::clamp(used[i], 0.0, 1.0)) <= alike;
    });
  }

  /// By Gauss-Newton, over the channels that no clamp has touched. Not a number if there are none.
  [[nodiscard]] double fit(const std::function<Recolor(double)>& family, int steps = 1) const {
    constexpr Interval unclamped = {0.02, 0.98};
    constexpr double nudge = 1e-4;
    double k = 1;
    while (steps-- > 0) {
      const auto now = family(k), next = family(k + nudge);
      double product = 0, square = 0;
      for (std::size_t i = 0; i < 3; ++i) {
        if (!unclamped.contains(used[i])) continue;
        const double slope = (next(set, i) - now(set, i)) / nudge;
        product += (used[i] - now(set, i)) * slope;
        square += slope * slope;
      }
      k += product / square;
    }
    return k;
  }
};

/// `whole` gives what comes of a mistake together with those that are known.
void fit_once(const Measured& color, const std::function<Recolor(const Recolor&)>& whole, std::vector<Fault>& faults) {
  constexpr double alike = 0.05;
  constexpr int curved_steps = 5;
  const auto offer = [&](Fault fault) {
    if (color.is_near(whole(fault.recolor), alike)) faults.push_back(std::move(fault));
  };
  const auto fit = [&](const Family& family) {
    return color.fit([&](double k) { return whole(family.recolor(k)); }, curved_steps);
  };
  const auto offer_ratios = [&](const Family& family) {
    if (const double ratio = fit(family); ratio > alike)
      for (const double value : values_near(ratio)) offer(family.at(value));
  };
  offer_ratios(scalings);
  if (const double k = fit(shifts); std::isfinite(k)) offer(shifts.at(k));
  for (const auto& family : {channel_scalings<0>("color-red-scaled"), channel_scalings<1>("color-green-scaled"),
                             channel_scalings<2>("color-blue-scaled"), powers})
    offer_ratios(family);
}

/// A straight line through the three channels.
void fit_line(const Measured& color, std::vector<Fault>& faults) {
  constexpr double alike = 0.02, slight = 0.04;
  const auto set = rgb(color.set), used = rgb(color.used);
  const auto mean = [](const glm::dvec3& channels) { return (channels.x + channels.y + channels.z) / 3; };
  const auto spread = set - mean(set);
  const double ratio = std::round(20 * glm::dot(spread, used) / glm::dot(spread, spread)) / 20,
               offset = std::round(100 * (mean(used) - ratio * mean(set))) / 100;
  const auto recolor = in_turn(times(ratio), plus(offset));
  if (!(ratio > slight && std::abs(ratio - 1) > slight && std::abs(offset) > slight && color.is_near(recolor, alike)))
    return;
  faults.push_back(recolored("color-line", fmt::format("{}, and then {:+.2f}", times_text(ratio), offset), recolor,
                             2 + 2 * ratio + offset));
  faults.back().fitted_numbers = 2;
}

/// A colour that is scaled or shifted, and then has a named mistake too. Neither alone would fit any picture.
void fit_twice(const Measured& color, std::vector<Fault>& faults) {
  constexpr double alike = 0.02, slight = 0.04;
  std::size_t variant = 0;
  for (const auto& named : named_faults()) {
    if (!named.recolor) continue;
    for (const auto& family : {scalings, shifts}) {
      ++variant;
      const auto with = [&](double k) { return in_turn(family.recolor(k), named.recolor); };
      const double k = std::round(100 * color.fit(with)) / 100;
      if (!(k > slight && std::abs(k - 1) > slight && color.is_near(with(k), alike))) continue;
      auto& fault = faults.emplace_back(
          recolored("color-twice", family.sentence(k) + ", and " + sentence_with_fog(named), with(k), k));
      fault.variant = variant;
      fault.fitted_numbers = 2;
      fault.parts = {family.at(k), named};
    }
  }
}

}  // namespace

std::string sentence_with_fog(const Fault& fault) {
  Group fogged;
  fogged.state.params.set(Param::Enabled, 1);
  return fault.misread(fogged);
}

Fault recolored(const char* id, std::string sentence, Recolor recolor, std::optional<double> fitted) {
  const auto misread = [sentence = std::move(sentence), recolor](Group& group) {
    if (!group.state.shows_fog()) return std::string();
    auto& color = group.state.params[Param::Color];
    const auto set = color;
    for (std::size_t i = 0; i < 3; ++i) color[i] = recolor(set, i);
    return sentence;
  };
  return {.id = id, .rule = "BLEND-RGB", .misread = misread, .fitted = fitted, .recolor = std::move(recolor)};
}

std::vector<Fault> fit_color_alone(const std::vector<FactorSample>& samples, const Hypothesis& hypothesis) {
  // Rounding alone puts a pixel about half a code off, and a control as much again.
  constexpr double on_course = 0.8, astray = 2.5;
  const auto& set = hypothesis[static_cast<std::size_t>(samples.front().group)]->color;
  std::vector<Fault> faults;
  if (!(off_course(samples, set, times(1)) > astray)) return faults;
  const auto offer = [&](const Fault& fault) {
    if (fault.recolor && off_course(samples, set, fault.recolor) <= on_course) faults.push_back(fault);
  };
  std::ranges::for_each(named_faults(), offer);

  const auto rounded = [](double value) { return std::round(value * 100) / 100; };
  const double ratio = rounded(1 + best_multiple(samples, set, rgb(set))),
               offset = rounded(best_multiple(samples, set, {1, 1, 1}));
  if (ratio > 0) offer(scalings.at(ratio));
  offer(shifts.at(1 + offset));
  return faults;
}

std::vector<Fault> fit_color(const std::vector<FactorSample>& samples, const Law& law, const Color& set,
                             const std::vector<Recolor>& known) {
  const auto error = measured_color(samples);
  if (!error) return {};
  auto used = law.color;
  for (std::size_t i = 0; i < 3; ++i) used[i] = encode(law.light, decode(law.light, law.color[i]) + (*error)[i]);
  std::vector<Fault> faults;
  fit_once({law.color, used}, std::identity(), faults);
  if (!known.empty())
    fit_once(
        {set, used}, [&](const Recolor& first) { return std::accumulate(known.begin(), known.end(), first, in_turn); },
        faults);
  fit_line({law.color, used}, faults);
  fit_twice({law.color, used}, faults);
  faults.push_back(fixed_at(used));
  const auto fixed = faults.back().recolor;
  auto& described = faults.emplace_back(recolored(
      "wrong-color",
      fmt::format("the fog colour acts as {}, where {} was set", color_text(used), color_text(law.color)), fixed, 1));
  described.breadth = Cause::Breadth::Description;
  described.general = "the fog colour is not the one that was set";
  return faults;
}

}  // namespace fogcheck
