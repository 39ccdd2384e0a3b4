// A floor seen from above its near end, cast ray by ray.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "tests/unit/support.hpp"

namespace fogcheck::test {

/// In eye space.
struct Hit {
  double x, y, z;
};
using FactorAt = std::function<double(const Hit&)>;

inline FactorAt exp_fog(double density) {
  return [=](const Hit& at) { return std::exp(density * at.z); };
}

struct Floor {
  static constexpr int width = 128, height = 96;
  static constexpr double eye_height = 8, half_width = 30, length = 70, near = 1, far = 200;
  static constexpr Color haze = {0.2, 0.4, 0.6, 1}, sky = {0, 0.2, 0, 1};

  int samples = 1;  ///< Each way.
  bool in_light = false;
  bool textured = false;
  double texture_shift = 0;
  Image::Sample sample = Image::Sample::U8;

  static std::string view(const std::string& mode, double density = 0.03) {
    return fmt::format(
        R"("size": [128, 96], "projection": {{"frustum": [-1, 1, -1, 0.5, 1, 200]}}, "modelview": {{"translate": [0, -8, 0]}},
        "fog": {{"mode": "{}", "density": {}, "start": 10, "end": 50, "color": [0.2, 0.4, 0.6]}})",
        mode, density);
  }

  [[nodiscard]] Case as_geometry(const std::string& mode) const {
    return make_case(
        view(mode) +
        R"(, "background": [0, 0.2, 0, 1], "geometry": [{"color": [0.8, 0.6, 0.2], "indices": [0, 1, 2, 2, 1, 3],
        "positions": [[-30, 0, -2], [30, 0, -2], [-30, 0, -70], [30, 0, -70]]}])");
  }

  static std::optional<Hit> cast(double column, double row) {
    const double up = 1.5 * row / height - 1, depth = -eye_height / up, x = (2 * column / width - 1) * depth;
    return up < 0 && depth < length && std::abs(x) < half_width ? std::optional(Hit{x, -eye_height, -depth})
                                                                : std::nullopt;
  }

  [[nodiscard]] Color shade(const Hit& at, double factor) const {
    const auto to_light = [&](double v) {
      return !in_light ? v : v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
    };
    const auto to_stored = [&](double v) {
      return !in_light ? v : v < 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
    };
    Color color = {0.8, 0.6, 0.2, 1};
    const double pattern = textured ? 1 + 0.2 * std::sin(3 * at.x + texture_shift) * std::cos(2 * at.z) : 1;
    for (std::size_t i = 0; i < 3; ++i)
      color[i] = to_stored(std::lerp(to_light(haze[i]), to_light(color[i] * pattern), factor));
    return color;
  }

  [[nodiscard]] Image draw(const FactorAt& factor) const {
    Image image{width, height, sample};
    image.bytes.resize(image.byte_count());
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        Color mean{};
        for (int row = 0; row < samples; ++row) {
          for (int column = 0; column < samples; ++column) {
            const auto hit = cast(x + (column + 0.5) / samples, y + (row + 0.5) / samples);
            const auto color = hit ? shade(*hit, factor(*hit)) : sky;
            for (std::size_t i = 0; i < 4; ++i) mean[i] += color[i] / (samples * samples);
          }
        }
        image.set(x, y, mean);
      }
    }
    return image;
  }

  /// `stored` takes eye depth.
  static DepthImage depth(const std::function<double(double)>& stored) {
    DepthImage image{width, height};
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const auto hit = cast(x + 0.5, y + 0.5);
        image.values.push_back(static_cast<float>(stored(hit ? -hit->z : far)));
      }
    }
    return image;
  }

  static double window(double depth) { return (1 / near - 1 / depth) / (1 / near - 1 / far); }
};

}  // namespace fogcheck::test
