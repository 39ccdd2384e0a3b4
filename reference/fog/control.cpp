#include "reference/fog/control.hpp"

#include <tuple>
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

/// A code stands for any value that is less than one code from it, as either neighbour may be stored.
constexpr double rounding = 0.999;

/// Edges may move, but a picture that has lost more than this share of its control's pixels has lost more than edges.
constexpr double most_lost = 0.25;

Color last_clear(const Scene& scene) {
  auto color = scene.background;
  for_each_step(scene.steps, [&](const Step& step) {
    if (const auto* clear = std::get_if<Clear>(&step.action)) color = clear->color;
  });
  return color;
}

}  // namespace

template <class Test>
bool Control::any_around(Pixel pixel, int radius, const Test& test) const {
  for (int y = std::max(pixel.y - radius, 0); y <= std::min(pixel.y + radius, image_.height - 1); ++y)
    for (int x = std::max(pixel.x - radius, 0); x <= std::min(pixel.x + radius, image_.width - 1); ++x)
      if (test(Pixel{x, y})) return true;
  return false;
}

Control::Control(Image image, const Image& fogged, const Scene& scene, bool antialiased)
    : image_(std::move(image)),
      background_(last_clear(scene)),
      has_samples_(antialiased || scene.has_samples()),
      is_partial_throughout_(scene.spreads(Spread::SomeSamples)),
      places_(image_.bytes.size() / image_.pixel_bytes()) {
  const auto each_pixel = [&](const auto& visit) {
    for (int y = 0; y < image_.height; ++y)
      for (int x = 0; x < image_.width; ++x) visit(Pixel{x, y});
  };
  double drawn = 0, lost = 0;
  each_pixel([&](Pixel pixel) {
    if (is_background(image_, pixel)) {
      if (!background_alpha_.is_bounded()) background_alpha_ = image_.at(pixel.x, pixel.y)[3];
      return;
    }
    places_[index(pixel)] = Place::Inside;
    ++drawn;
    lost += is_background(fogged, pixel);
  });
  each_pixel([&](Pixel pixel) {
    const bool own = is_drawn(pixel);
    if ((!own || lost <= most_lost * drawn) &&
        any_around(pixel, 1, [&](Pixel other) { return is_drawn(other) != own; }))
      places_[index(pixel)] = own ? Place::Rim : Place::Beside;
  });
}

bool Control::is_background(const Image& image, Pixel pixel) const {
  const auto color = image.at(pixel.x, pixel.y);
  for (std::size_t i = 0; i < 3; ++i)
    if (!(std::abs(color[i] - background_[i]) <= std::max(rounding * code_step(image.bits[i]), op_error))) return false;
  return true;
}

ColorRange Control::unfogged(Pixel pixel) const {
  auto range = any_color();
  if (place(pixel) == Place::Beside) return range;
  const auto color = image_.at(pixel.x, pixel.y);
  for (std::size_t i = 0; i < 4; ++i) {
    if (image_.bits[i] == 0) continue;
    // With fog on, the stages before it may be computed in another way.
    constexpr int operations_before_fog = 32;
    range[i] = image_.bits[i] == float_bits
                   ? Interval::around(color[i], operations_before_fog * op_error * std::max(1.0, std::abs(color[i])))
                   : clamp(Interval::around(color[i], rounding * code_step(image_.bits[i])));
  }
  return range;
}

ColorRange Control::unfogged_around(Pixel pixel) const {
  auto range = unfogged(pixel);
  std::ignore = any_around(pixel, 1, [&](Pixel other) {
    std::ranges::transform(range, unfogged(other), range.begin(), hull);
    return false;
  });
  return range;
}

bool Control::may_be_partial(Pixel pixel) const {
  // A partly covered pixel's neighbour may be partly covered too.
  return is_partial_throughout_ ||
         (has_samples_ && any_around(pixel, 2, [&](Pixel other) { return !is_drawn(other); }));
}

double Control::least_coverage(Pixel pixel) const {
  const auto color = image_.at(pixel.x, pixel.y);
  double least = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const double reach = color[i] > background_[i] ? 1 - background_[i] : background_[i];
    least = std::max(least, (std::abs(color[i] - background_[i]) - code_step(8)) / std::max(reach, code_step(8)));
  }
  return std::min(least, 1.0);
}

}  // namespace fogcheck
