#include <rapidcheck.h>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include <numbers>

#include "cases/generate/random_scene.hpp"
#include "reference/judge/fast_accept.hpp"
#include "reference/judge/model_search.hpp"
#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

template <class Property>
void check(int trials, const Property& property) {
  rc::detail::TestParams params;
  params.seed = 20;
  params.maxSuccess = trials;
  params.maxDiscardRatio = 100;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

double between(double low, double high) {
  return low + (high - low) * *rc::gen::resize(100, rc::gen::inRange(0, 1'000'001)) / 1e6;
}

Case any_scene() { return read_case(random_scene(5, *rc::gen::resize(100, rc::gen::inRange(0, 1'000'000)))); }

TEST(Property, FloatArithmeticStaysInsideTheInterval) {
  check(5000, [] {
    const double scale = std::pow(10, between(-3, 6));
    const auto as_float = [](double value) { return static_cast<float>(value); };
    const float d = as_float(between(0, 4) / scale), s = as_float(between(-1, 2) * scale),
                e = as_float(between(-1, 2) * scale), c = as_float(between(-1, 3) * scale);
    RC_PRE(s != e);
    const float own = as_float(between(0, 1)), fog = as_float(between(0, 1));
    const std::pair<int, float> forms[] = {{gl::linear, (e - c) / (e - s)},
                                           {gl::linear, c * (-1 / (e - s)) + e * (1 / (e - s))},
                                           {gl::exp, std::exp(-d * c)},
                                           {gl::exp, std::exp2(-(d * std::numbers::log2e_v<float>)*c)},
                                           {gl::exp2, std::exp(-(d * c) * (d * c))}};
    for (const auto& [mode, factor] : forms) {
      const FogCurve curve{mode, d, s, e};
      RC_ASSERT(curve.allowed(c).contains(curve.exact(c)));
      const float f = std::clamp(factor, 0.0F, 1.0F);
      RC_ASSERT(blend(clamp(curve.allowed(c)), own, fog).contains(f * own + (1 - f) * fog));
    }
  });
}

/// Casts a ray at a triangle, with none of the reference's code.
std::optional<glm::dvec4> exact_color(const Picture& picture, const Draw& draw, glm::dvec2 ndc, bool radial) {
  const auto modelview = glm::make_mat4(picture.modelview.data()),
             projection = glm::make_mat4(picture.projection.data());
  glm::dmat3 rays;
  glm::dmat3x4 eyes, colors;
  for (int i = 0; i < 3; ++i) {
    eyes[i] = modelview * glm::make_vec4(draw.positions[i].data());
    colors[i] = glm::make_vec4(draw.colors[i].data());
    const auto clip = projection * eyes[i];
    rays[i] = {clip.x - ndc.x * clip.w, clip.y - ndc.y * clip.w, 1};
  }
  const auto weights = glm::inverse(rays)[2];
  const auto eye = eyes * weights, clip = projection * eye, color = colors * weights;
  if (std::min({weights.x, weights.y, weights.z}) < 0 || std::abs(clip.z) > clip.w) return std::nullopt;
  const auto& fog = picture.fog;
  const double c = radial ? glm::length(glm::dvec3(eye)) : std::abs(eye.z), d = fog.number(Param::Density),
               e = fog.number(Param::End);
  const double f = fog.choice(Param::Mode) == gl::linear
                       ? (e - c) / (e - fog.number(Param::Start))
                       : std::exp(-std::pow(d * c, fog.choice(Param::Mode) == gl::exp ? 1 : 2));
  return glm::dvec4(glm::mix(glm::make_vec3(fog[Param::Color].data()), glm::dvec3(color), std::clamp(f, 0.0, 1.0)),
                    color.a);
}

TEST(Property, TheExactValueAnywhereInTheSampleBoxLiesInside) {
  check(100, [] {
    auto scene = any_scene();
    auto picture = as_picture(scene.scene).value_or(Picture{});
    const bool one_triangle = picture.draws.size() == 1 && picture.draws[0].positions.size() == 3;
    RC_PRE(one_triangle && needs_of(scene.scene).empty() && !scene.scene.fog_type);
    const bool radial = *rc::gen::arbitrary<bool>();
    Reference reference(scene, image_driver(scene.scene), {8, 8, 8, 8},
                        {0, radial ? "radial/fragment" : "plane/fragment"});
    const glm::dvec2 shift(between(-1, 1) / 16, between(-1, 1) / 16), size(scene.scene.width, scene.scene.height);
    for (const auto& run : reference.canvas().runs()) {
      for (int x = run.x.begin; x < run.x.end; ++x) {
        const auto color =
            exact_color(picture, picture.draws[0], (glm::dvec2(x, run.y) + 0.5 + shift) * 2.0 / size - 1.0, radial)
                .value_or(glm::make_vec4(scene.scene.background.data()));
        RC_ASSERT(reference.canvas()
                      .pixel(x, run.y, run.layer, {0})
                      .allowed.miss({color.r, color.g, color.b, color.a}, {8, 8, 8, 8})
                      .excess <= code_fuzz);
      }
    }
  });
}

TEST(Property, TheFastTestAcceptsNothingOutsideTheInterval) {
  long accepted_pixels = 0;
  check(300, [&] {
    const auto scene = any_scene();
    Reference reference(scene, image_driver(scene.scene), {8, 8, 8, 8});
    auto& canvas = reference.canvas();
    Choice choice;
    for (const auto& group : canvas.groups())
      choice.push_back(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, group.models.size())));
    auto image = nominal_image(scene, canvas.groups()[0].models[choice[0]].name());
    for (std::size_t i = *rc::gen::inRange(0, 4); i < image.bytes.size(); i += 5)
      image.bytes[i] = static_cast<std::uint8_t>(image.bytes[i] + i % 3 - 1);
    std::vector<std::uint8_t> accepted;
    for (const auto& run : canvas.runs()) {
      if (!fast_accept(canvas, run, choice, image, accepted)) continue;
      for (int x = run.x.begin; x < run.x.end; ++x) {
        if (!accepted[static_cast<std::size_t>(x - run.x.begin)]) continue;
        ++accepted_pixels;
        RC_ASSERT(canvas.pixel(x, run.y, run.layer, choice).allowed.miss(image.at(x, run.y), image.bits).excess <=
                  code_fuzz);
      }
    }
  });
  EXPECT_GT(accepted_pixels, 5000);
}

TEST(Property, EachModelsOwnImagePasses) {
  check(300, [] {
    const auto scene = any_scene();
    const std::string model(*rc::gen::elementOf(model_names()));
    RC_ASSERT(judge_image(scene, nominal_image(scene, model), {0, model}).grade == Grade::Pass);
  });
}

}  // namespace
}  // namespace fogcheck::test
