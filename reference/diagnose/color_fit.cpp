// Measures the fog colour that a driver used, taking its factor to be right, and then tries to name the mistake.
#include <fmt/format.h>
#include <glm/glm.hpp>

#include "reference/diagnose/fault.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

struct NamedColor {
  const char* id;
  const char* sentence;
  double (*recolor)(const Color& set, std::size_t channel);
};

const NamedColor named_colors[] = {
    {"color-white", "the fog colour acts as white", [](const Color&, std::size_t) { return 1.0; }},
    {"color-encoded", "the fog colour was sRGB-encoded",
     [](const Color& c, std::size_t i) { return encode(Light::Srgb, c[i]); }},
    {"color-decoded", "the fog colour was decoded from sRGB",
     [](const Color& c, std::size_t i) { return decode(Light::Srgb, c[i]); }},
    {"color-inverted", "the fog colour was inverted", [](const Color& c, std::size_t i) { return 1 - c[i]; }},
    {"color-grey", "the fog colour's red stands for all three channels",
     [](const Color& c, std::size_t) { return c[0]; }},
    {"color-no-red", "the fog colour lost its red", [](const Color& c, std::size_t i) { return i == 0 ? 0 : c[i]; }},
    {"color-no-green", "the fog colour lost its green",
     [](const Color& c, std::size_t i) { return i == 1 ? 0 : c[i]; }},
    {"color-no-blue", "the fog colour lost its blue", [](const Color& c, std::size_t i) { return i == 2 ? 0 : c[i]; }},
    {"color-grb", "red and green of the fog colour were swapped",
     [](const Color& c, std::size_t i) { return c[i < 2 ? 1 - i : i]; }},
    {"color-rbg", "green and blue of the fog colour were swapped",
     [](const Color& c, std::size_t i) { return c[i > 0 ? 3 - i : i]; }},
    {"color-gbr", "the fog colour's channels act as green, blue and red",
     [](const Color& c, std::size_t i) { return c[(i + 1) % 3]; }},
    {"color-brg", "the fog colour's channels act as blue, red and green",
     [](const Color& c, std::size_t i) { return c[(i + 2) % 3]; }}};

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

/// The named mistakes in colour, of which some have a row among the named faults.
const std::vector<std::pair<std::string, Recolor>>& all_named_colors() {
  static const auto all = [] {
    std::vector<std::pair<std::string, Recolor>> rows;
    for (const auto& named : named_colors) rows.emplace_back(named.sentence, named.recolor);
    for (const auto& named : named_faults()) {
      Group fogged;
      fogged.state.params.set(Param::Enabled, 1);
      if (named.recolor) rows.emplace_back(named.misread(fogged), named.recolor);
    }
    return rows;
  }();
  return all;
}

/// A colour that is scaled or shifted, and then has a named mistake too. Neither alone would fit any picture.
void fit_twice(const Color& set, const Color& used, std::vector<Fault>& faults) {
  constexpr double alike = 0.03, slight = 0.04;
  std::size_t variant = 0;
  for (const auto& [sentence, named] : all_named_colors()) {
    for (const bool scales : {true, false}) {
      ++variant;
      const auto with = [scales, second = named](double k) -> Recolor {
        return [=](Color c, std::size_t i) {
          for (auto& channel : std::span(c).first(3)) channel = scales ? channel * k : channel + k - 1;
          return second(c, i);
        };
      };
      const auto color_at = [&](double k) { return glm::dvec3(with(k)(set, 0), with(k)(set, 1), with(k)(set, 2)); };
      const auto slope = color_at(1) - color_at(0);
      const double k = std::round(100 * (1 + glm::dot(rgb(used) - color_at(1), slope) / glm::dot(slope, slope))) / 100;
      if (!(k > slight && std::abs(k - 1) > slight && glm::distance(color_at(k), rgb(used)) <= alike)) continue;
      auto& fault = faults.emplace_back(
          recolored("color-twice", (scales ? times_text(k) : plus_text(k - 1)) + ", and " + sentence, with(k), k));
      fault.variant = variant;
      fault.fitted_numbers = 2;
    }
  }
}

}  // namespace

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
  const auto offer = [&](const char* id, const std::string& sentence, const Recolor& recolor,
                         std::optional<double> fitted) {
    if (off_course(samples, set, recolor) <= on_course) faults.push_back(recolored(id, sentence, recolor, fitted));
  };
  for (const auto& named : named_faults())
    if (named.recolor && off_course(samples, set, named.recolor) <= on_course) faults.push_back(named);
  for (const auto& named : named_colors) offer(named.id, named.sentence, named.recolor, std::nullopt);
  const auto rounded = [](double value) { return std::round(value * 100) / 100; };
  const double ratio = rounded(1 + best_multiple(samples, set, rgb(set))),
               offset = rounded(best_multiple(samples, set, {1, 1, 1}));
  if (ratio > 0) offer("color-scaled", times_text(ratio), times(ratio), ratio);
  offer("color-shifted", plus_text(offset), plus(offset), 1 + offset);

  return faults;
}

std::vector<Fault> fit_color(const std::vector<FactorSample>& samples, const Hypothesis& hypothesis) {
  constexpr double alike = 0.05, saturated = 0.98;
  const auto error = measured_color(samples);
  if (!error) return {};
  const auto& law = *hypothesis[static_cast<std::size_t>(samples.front().group)];
  const auto& set = law.color;
  auto used = set;
  double product = 0, square = 0, shift = 0, channels = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    used[i] = encode(law.light, decode(law.light, set[i]) + (*error)[i]);
    if (used[i] > saturated) continue;
    product += used[i] * set[i];
    square += set[i] * set[i];
    if (used[i] < 1 - saturated) continue;
    shift += used[i] - set[i];
    ++channels;
  }
  std::vector<Fault> faults;
  const auto offer = [&](const char* id, const std::string& sentence, const Recolor& recolor,
                         std::optional<double> fitted) {
    const auto is_alike = [&](std::size_t i) {
      return std::abs(std::clamp(recolor(set, i), 0.0, 1.0) - std::clamp(used[i], 0.0, 1.0)) <= alike;
    };
    if (is_alike(0) && is_alike(1) && is_alike(2)) faults.push_back(recolored(id, sentence, recolor, fitted));
  };
  for (const auto& named : named_colors) offer(named.id, named.sentence, named.recolor, std::nullopt);
  const double offset = shift / channels;
  for (const double ratio : product > alike * square ? values_near(product / square) : std::vector<double>())
    offer("color-scaled", times_text(ratio), times(ratio), ratio);
  offer("color-shifted", plus_text(offset), plus(offset), 1 + offset);
  fit_twice(set, used, faults);
  faults.push_back(fixed_at(used));
  const auto fixed = faults.back().recolor;
  auto& described = faults.emplace_back(recolored(
      "wrong-color", fmt::format("the fog colour acts as {}, where {} was set", color_text(used), color_text(set)),
      fixed, 1));
  described.breadth = Cause::Breadth::Description;
  described.general = "the fog colour is not the one that was set";
  return faults;
}

}  // namespace fogcheck
