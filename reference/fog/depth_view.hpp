// A capture's fragments: where each pixel lies in eye space, by its depth buffer, and how well that is known.
#pragma once

#include "cases/scene/image.hpp"
#include "reference/fog/surface.hpp"

namespace fogcheck {

class DepthView {
 public:
  /// Throws InputError for values that cannot be of this kind, or a projection with no inverse.
  DepthView(DepthImage depth, DepthKind kind, const Matrix& projection);

  [[nodiscard]] const DepthImage& given() const { return given_; }

  /// A value is linear on the screen over a plane. NaN is sky.
  [[nodiscard]] float value(Pixel pixel) const { return scale_(given_.values[index(pixel)]); }
  void read_values(int y, Span x, float* values) const;
  [[nodiscard]] bool is_sky(Pixel pixel) const { return std::isnan(value(pixel)); }

  /// Takes a place on the screen, a value and 1 to homogeneous eye coordinates.
  [[nodiscard]] const Matrix& to_eye() const { return to_eye_; }

  /// Whether the surface breaks off or folds sharply within two pixels.
  [[nodiscard]] bool is_edge(Pixel pixel) const;

  /// Sets all but the colour. With samples, the depth may be from anywhere in the pixel.
  void sample(Pixel pixel, const Law& law, const State& state, bool has_samples, Fragment& fragment) const;

 private:
  /// From what the buffer holds to a value.
  struct Scale {
    float start = 0, step = 1;
    float nearest = -1, farthest = 2;  ///< It is sky unless it lies between these.
    bool is_inverse = false;

    float operator()(float given) const {
      const float linear = start + step * std::abs(given);
      return !(nearest < linear && linear < farthest) ? std::numeric_limits<float>::quiet_NaN()
             : is_inverse                             ? 1 / linear
                                                      : linear;
    }
  };

  /// How far the values around a pixel depart from a plane, and how much that plane changes across the pixel.
  struct Relief {
    double bend = 0;
    double slope = 0;
  };

  [[nodiscard]] std::size_t index(Pixel pixel) const {
    return static_cast<std::size_t>(pixel.y) * static_cast<std::size_t>(given_.width) +
           static_cast<std::size_t>(pixel.x);
  }
  [[nodiscard]] Relief relief(Pixel pixel) const;
  [[nodiscard]] ColorRange eye_range(Pixel pixel, double spread) const;

  DepthImage given_;
  Scale scale_;
  Matrix to_eye_ = identity;
  double absolute_error_ = 0, relative_error_ = 0;  ///< Of a value.
  double eye_error_ = 0;                            ///< Of a coordinate, where eye depth itself comes in steps.
};

}  // namespace fogcheck
