#include "cases/scene/image.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace fogcheck {
namespace {

template <class T>
Color load(const std::uint8_t* from, double scale) {
  std::array<T, 4> samples{};
  std::memcpy(samples.data(), from, sizeof samples);
  return {samples[0] * scale, samples[1] * scale, samples[2] * scale, samples[3] * scale};
}

template <class T>
void store(std::uint8_t* to, const Color& color, double largest) {
  std::array<T, 4> samples{};
  std::ranges::transform(color, samples.begin(), [&](double value) {
    return static_cast<T>(largest == 0 ? value : std::round(std::fmin(std::fmax(value, 0), 1) * largest));
  });
  std::memcpy(to, samples.data(), sizeof samples);
}

template <class T>
void flip(std::vector<T>& samples, int height) {
  const auto row = [&](int y) { return samples.begin() + std::ssize(samples) / height * y; };
  for (int y = 0; y < height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
}

}  // namespace

Color Image::at(int x, int y) const {
  const auto* from = &bytes[offset(x, y)];
  if (sample == Sample::F32) return load<float>(from, 1);
  auto color = sample == Sample::U8 ? load<std::uint8_t>(from, code_step(8)) : load<std::uint16_t>(from, code_step(16));
  for (std::size_t i = 0; i < 4; ++i)
    if (bits[i] > 0 && bits[i] < 8 * static_cast<int>(sample))
      color[i] = std::round(color[i] / code_step(bits[i])) * code_step(bits[i]);
  return color;
}

void Image::set(int x, int y, const Color& color) {
  auto* to = &bytes[offset(x, y)];
  if (sample == Sample::U8) store<std::uint8_t>(to, color, 255);
  if (sample == Sample::U16) store<std::uint16_t>(to, color, 65535);
  if (sample == Sample::F32) store<float>(to, color, 0);
}

void Image::flip_rows() { flip(bytes, height); }

void DepthImage::flip_rows() { flip(values, height); }

}  // namespace fogcheck
