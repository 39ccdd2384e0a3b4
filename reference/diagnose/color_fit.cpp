// Measures the fog colour that a driver used, taking its factor to be right, and then tries to name the mistake.
#include <fmt/format.h>

#include "reference/diagnose/fault.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

using Recolor = std::function<double(const Color& set, std::size_t channel)>;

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

Fault recolored(const char* id, std::string sentence, Recolor recolor, std::optional<double> fitted = {}) {
  return {.id = id,
          .rule = "BLEND-RGB",
          .misread =
              [sentence = std::move(sentence), recolor = std::move(recolor)](Group& group) {
                if (!group.state.shows_fog()) return std::string();
                auto& color = group.state.params[Param::Color];
                const auto set = color;
                for (std::size_t i = 0; i < 3; ++i) color[i] = recolor(set, i);
                return sentence;
              },
          .fitted = fitted};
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

}  // namespace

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
    offer(
        "color-scaled", fmt::format("the fog colour acts as {} times what was set", ratio_text(ratio)),
        [=](const Color& c, std::size_t i) { return c[i] * ratio; }, ratio);
  offer(
      "color-shifted", fmt::format("each channel of the fog colour acts as {:+.2f} from what was set", offset),
      [=](const Color& c, std::size_t i) { return c[i] + offset; }, 1 + offset);
  const auto fixed = [=](const Color&, std::size_t i) { return used[i]; };
  // One number that differs for most colours, by which the cases that show the same one are grouped.
  offer("color-fixed", fmt::format("the fog colour acts as {}, whatever was set", color_text(used)), fixed,
        2 + (4 * used[0] + 2 * used[1] + used[2]) / 3);
  auto& described = faults.emplace_back(recolored(
      "wrong-color", fmt::format("the fog colour acts as {}, where {} was set", color_text(used), color_text(set)),
      fixed, 1));
  described.breadth = Cause::Breadth::Description;
  described.general = "the fog colour is not the one that was set";
  return faults;
}

}  // namespace fogcheck
