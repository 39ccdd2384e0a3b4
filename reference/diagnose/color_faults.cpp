// The named mistakes in the fog colour. To add one, add a row.
#include "reference/diagnose/fault_rows.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck::fault_rows {
namespace {

Fault coarse_color(double (*cut)(double)) {
  return recolored("color-565", "the fog colour was cut to 5, 6 and 5 bits", [=](const Color& set, std::size_t i) {
    const double codes = i == 1 ? 63 : 31;
    return cut(set[i] * codes) / codes;
  });
}

}  // namespace

std::vector<Fault> color_faults() {
  return {recolored("color-black", "the fog colour acts as black", [](const Color&, std::size_t) { return 0.0; }),
          recolored("color-swapped", "red and blue of the fog colour were swapped",
                    [](const Color& c, std::size_t i) { return c[2 - i]; }),
          recolored("color-premultiplied", "the fog colour was multiplied by its alpha",
                    [](const Color& c, std::size_t i) { return c[i] * c[3]; }),
          coarse_color([](double code) { return std::round(code); }),
          coarse_color([](double code) { return std::floor(code); }),
          recolored("color-white", "the fog colour acts as white", [](const Color&, std::size_t) { return 1.0; }),
          recolored("color-encoded", "the fog colour was sRGB-encoded",
                    [](const Color& c, std::size_t i) { return encode(Light::Srgb, c[i]); }),
          recolored("color-decoded", "the fog colour was decoded from sRGB",
                    [](const Color& c, std::size_t i) { return decode(Light::Srgb, c[i]); }),
          recolored("color-inverted", "the fog colour was inverted",
                    [](const Color& c, std::size_t i) { return 1 - c[i]; }),
          recolored("color-grey", "the fog colour's red stands for all three channels",
                    [](const Color& c, std::size_t) { return c[0]; }),
          recolored("color-mean", "the fog colour acts as a grey: the mean of its channels",
                    [](const Color& c, std::size_t) { return (c[0] + c[1] + c[2]) / 3; }),
          recolored("color-luma", "the fog colour acts as a grey: its luminance",
                    [](const Color& c, std::size_t) { return 0.299 * c[0] + 0.587 * c[1] + 0.114 * c[2]; }),
          recolored("color-no-red", "the fog colour lost its red",
                    [](const Color& c, std::size_t i) { return i == 0 ? 0 : c[i]; }),
          recolored("color-no-green", "the fog colour lost its green",
                    [](const Color& c, std::size_t i) { return i == 1 ? 0 : c[i]; }),
          recolored("color-no-blue", "the fog colour lost its blue",
                    [](const Color& c, std::size_t i) { return i == 2 ? 0 : c[i]; }),
          recolored("color-grb", "red and green of the fog colour were swapped",
                    [](const Color& c, std::size_t i) { return c[i < 2 ? 1 - i : i]; }),
          recolored("color-rbg", "green and blue of the fog colour were swapped",
                    [](const Color& c, std::size_t i) { return c[i > 0 ? 3 - i : i]; }),
          recolored("color-argb", "the fog colour's channels act as alpha, red and green",
                    [](const Color& c, std::size_t i) { return c[(i + 3) % 4]; }),
          recolored("color-gba", "the fog colour's channels act as green, blue and alpha",
                    [](const Color& c, std::size_t i) { return c[i + 1]; }),
          recolored("color-abgr", "the fog colour's channels act as alpha, blue and green",
                    [](const Color& c, std::size_t i) { return c[3 - i]; }),
          recolored("color-gbr", "the fog colour's channels act as green, blue and red",
                    [](const Color& c, std::size_t i) { return c[(i + 1) % 3]; }),
          recolored("color-brg", "the fog colour's channels act as blue, red and green",
                    [](const Color& c, std::size_t i) { return c[(i + 2) % 3]; })};
}

}  // namespace fogcheck::fault_rows
