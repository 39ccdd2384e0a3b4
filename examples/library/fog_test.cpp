// An engine's fog, tested with fogcheck's library. The "engine" is the ray caster at the top.
#include <fogcheck/gtest.hpp>

#include <cmath>

namespace {

using fogcheck::Param;
using fogcheck::Vec4;

Vec4 transform(const fogcheck::Matrix& matrix, const Vec4& vector) {
  Vec4 result{};
  for (std::size_t i = 0; i < 16; ++i) result[i % 4] += matrix[i] * vector[i / 4];
  return result;
}

/// The engine's fog: radial, at every pixel.
double engine_fog(const fogcheck::ParamValues& fog, const Vec4& eye) {
  const double c = std::hypot(eye[0], eye[1], eye[2]) / eye[3], thickness = fog.number(Param::Density) * c;
  if (!fog.on(Param::Enabled)) return 1;
  if (fog.choice(Param::Mode) == fogcheck::gl::exp) return std::exp(-thickness);
  if (fog.choice(Param::Mode) == fogcheck::gl::exp2) return std::exp(-thickness * thickness);
  return std::clamp((fog.number(Param::End) - c) / (fog.number(Param::End) - fog.number(Param::Start)), 0.0, 1.0);
}

void shade(const fogcheck::Picture& picture, const fogcheck::Draw& draw, std::size_t first, double x, double y,
           Vec4& pixel) {
  std::array<Vec4, 3> offset{};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto clip = transform(picture.projection, transform(picture.modelview, draw.positions[first + i]));
    offset[i] = {clip[0] - x * clip[3], clip[1] - y * clip[3]};
  }
  const auto area = [&](std::size_t i) {
    return offset[(i + 1) % 3][0] * offset[(i + 2) % 3][1] - offset[(i + 1) % 3][1] * offset[(i + 2) % 3][0];
  };
  Vec4 position{}, color{};
  for (std::size_t i = 0; i < 3; ++i) {
    const double weight = area(i) / (area(0) + area(1) + area(2));
    if (!(weight >= 0)) return;
    for (std::size_t c = 0; c < 4; ++c) {
      position[c] += weight * draw.positions[first + i][c];
      color[c] += weight * std::clamp(draw.colors[first + i][c], 0.0, 1.0);
    }
  }
  const auto eye = transform(picture.modelview, position), clip = transform(picture.projection, eye);
  if (std::abs(clip[2]) > clip[3]) return;
  pixel = color;
  for (std::size_t c = 0; c < 3; ++c)
    pixel[c] = std::lerp(std::clamp(picture.fog[Param::Color][c], 0.0, 1.0), color[c], engine_fog(picture.fog, eye));
}

fogcheck::Image render(const fogcheck::Scene& scene) {
  const auto picture = fogcheck::as_picture(scene).value();
  std::vector<std::uint8_t> bytes;
  for (int row = 0; row < scene.height; ++row) {
    for (int column = 0; column < scene.width; ++column) {
      auto pixel = scene.background;
      for (const auto& draw : picture.draws)
        for (std::size_t first = 0; first < draw.positions.size(); first += 3)
          shade(picture, draw, first, (2 * column + 1.0) / scene.width - 1, (2 * row + 1.0) / scene.height - 1, pixel);
      for (const double value : pixel) bytes.push_back(static_cast<std::uint8_t>(std::lround(255 * value)));
    }
  }
  return fogcheck::rgba8_image(scene.width, scene.height, bytes, fogcheck::Rows::BottomUp);
}

/// The built-in pictures, less those that ask for something other than this engine's one look.
std::vector<fogcheck::Case> cases_for_engine() {
  auto cases = fogcheck::only_pictures(fogcheck::load({SUITE_DIR}));
  std::erase_if(cases,
                [](const fogcheck::Case& one) { return one.scene.fog_type || !fogcheck::needs_of(one.scene).empty(); });
  return cases;
}

using EngineFog = fogcheck::CaseTest;

TEST_P(EngineFog, IsRadialPerPixel) {
  EXPECT_THAT(render(GetParam().scene), fogcheck::ConformsTo(GetParam(), {.model = "radial/fragment"}));
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, EngineFog, testing::ValuesIn(cases_for_engine()), fogcheck::case_test_name);

TEST(OwnCase, IsCheckedByPixelAndAsAWhole) {
  const auto wall = fogcheck::parse_case(R"({
    "name": "wall", "projection": {"frustum": [-1, 1, -1, 1, 1, 100]},
    "fog": {"mode": "linear", "start": 10, "end": 50, "color": [0.2, 0.4, 0.6]},
    "geometry": [{"rect": [-15, -15, 15, 15], "z": -20, "color": [0.8, 0.6, 0.2]}]})");
  const auto image = render(wall.scene);
  const auto red = fogcheck::allowed_pixel(wall, 12, 50, "radial/fragment").front()[0];
  EXPECT_TRUE(red.widened(1e-9).contains(image.at(12, 50)[0]));
  EXPECT_THAT(image, fogcheck::ConformsTo(wall));
  EXPECT_THAT(image, testing::Not(fogcheck::ConformsTo(wall, {.model = "plane/fragment"})));
}

}  // namespace
