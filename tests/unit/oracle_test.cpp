// The reference against arithmetic that shares none of its code.
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <numbers>

#include "reference/math/fog_math.hpp"
#include "tests/unit/property.hpp"

namespace fogcheck::test {
namespace {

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
      const FogCurve curve{equation_of(mode), d, s, e};
      RC_ASSERT(curve.allowed(c).contains(curve.exact(c)));
      const float f = std::clamp(factor, 0.0F, 1.0F);
      RC_ASSERT(blend(clamp(curve.allowed(c)), own, fog).contains(f * own + (1 - f) * fog));
    }
  });
}

/// Draws a picture by casting a ray through each pixel.
class RayCaster {
 public:
  RayCaster(Picture picture, const ModelName& model, bool tests_depth)
      : picture_(std::move(picture)),
        model_(model),
        tests_depth_(tests_depth),
        modelview_(glm::make_mat4(picture_.modelview.data())),
        projection_(glm::make_mat4(picture_.projection.data())) {}

  /// Every sample falls `shift` pixels off the centre.
  [[nodiscard]] Image draw(const Scene& scene, glm::dvec2 shift) const {
    Image image{scene.width, scene.height};
    image.bytes.resize(image.byte_count());
    std::vector<Triangle> triangles;
    for (const auto& draw : picture_.draws)
      for (std::size_t first = 0; first < draw.positions.size(); first += 3) triangles.push_back(triangle(draw, first));
    for (int y = 0; y < scene.height; ++y) {
      for (int x = 0; x < scene.width; ++x) {
        auto color = glm::make_vec4(scene.background.data());
        double depth = 1;
        const auto ndc = (glm::dvec2(x, y) + 0.5 + shift) * 2.0 / glm::dvec2(scene.width, scene.height) - 1.0;
        for (const auto& one : triangles) cast(one, ndc, color, depth);
        image.set(x, y, {color.r, color.g, color.b, color.a});
      }
    }
    return image;
  }

 private:
  struct Triangle {
    glm::dmat3x4 eyes, clips, colors;
    glm::dvec3 distances, factors;
  };

  [[nodiscard]] double distance(const glm::dvec4& eye) const {
    return model_.distance == Distance::Radial ? glm::length(glm::dvec3(eye)) : std::abs(eye.z);
  }

  [[nodiscard]] double factor(double c) const {
    const auto& fog = picture_.fog;
    const double d = fog.number(Param::Density), s = fog.number(Param::Start), e = fog.number(Param::End);
    const int mode = fog.choice(Param::Mode);
    return std::clamp(mode == gl::linear ? (e - c) / (e - s) : std::exp(-std::pow(d * c, mode == gl::exp ? 1 : 2)), 0.0,
                      1.0);
  }

  [[nodiscard]] Triangle triangle(const Draw& draw, std::size_t first) const {
    Triangle made{};
    for (int i = 0; i < 3; ++i) {
      made.eyes[i] = modelview_ * glm::make_vec4(draw.positions[first + i].data());
      made.clips[i] = projection_ * made.eyes[i];
      made.colors[i] = glm::make_vec4(draw.colors[first + i].data());
      made.factors[i] = factor(made.distances[i] = distance(made.eyes[i]));
    }
    return made;
  }

  void cast(const Triangle& one, glm::dvec2 ndc, glm::dvec4& color, double& depth) const {
    double u[3], v[3];
    for (int i = 0; i < 3; ++i) {
      const double* clip = glm::value_ptr(one.clips) + 4L * i;
      u[i] = clip[0] - ndc.x * clip[3];
      v[i] = clip[1] - ndc.y * clip[3];
    }
    const double a = u[1] * v[2] - u[2] * v[1], b = u[2] * v[0] - u[0] * v[2], c = u[0] * v[1] - u[1] * v[0],
                 sum = a + b + c;
    if (!(a / sum >= 0 && b / sum >= 0 && c / sum >= 0)) return;
    const auto weights = glm::dvec3(a, b, c) / sum;
    const auto clip = one.clips * weights, own = one.colors * weights;
    if (std::abs(clip.z) > clip.w || (tests_depth_ && clip.z / clip.w >= depth)) return;
    depth = clip.z / clip.w;
    const double f = model_.evaluation == Evaluation::Vertex           ? glm::dot(one.factors, weights)
                     : model_.evaluation == Evaluation::VertexDistance ? factor(glm::dot(one.distances, weights))
                                                                       : factor(distance(one.eyes * weights));
    color = {glm::mix(glm::make_vec3(picture_.fog[Param::Color].data()), glm::dvec3(own), f), own.a};
  }

  Picture picture_;
  const ModelName& model_;
  bool tests_depth_;
  glm::dmat4 modelview_, projection_;
};

/// A driver with 4 subpixel bits may sample this far off.
void passes_wherever_it_is_sampled(Case scene, const ModelName& model, bool tests_depth) {
  const RayCaster caster(as_picture(scene.scene).value_or(Picture{}), model, tests_depth);
  if (tests_depth) scene.scene.steps.insert(scene.scene.steps.begin(), {Set{{{Param::DepthTest, {1}}}}});
  const auto image = caster.draw(scene.scene, {between(-1, 1) / 16, between(-1, 1) / 16});
  const Reference reference(scene, image_driver(scene.scene), image.bits, {0, std::string(model.name)});
  RC_ASSERT(compare(reference.comparison(image), reference.legal().hypothesis(reference.legal().nominal())).count ==
            0U);

  // The nominal image is exact, but for a centre that lies on an edge and a value that lies between two codes.
  const auto centred = caster.draw(scene.scene, {}), nominal = nominal_image(scene, std::string(model.name));
  std::size_t other_codes = 0, other_colors = 0;
  for (std::size_t i = 0; i < nominal.bytes.size(); ++i) {
    other_codes += centred.bytes[i] != nominal.bytes[i];
    other_colors += std::abs(centred.bytes[i] - nominal.bytes[i]) > 1;
  }
  RC_ASSERT(other_colors == 0U);
  RC_ASSERT(other_codes <= 4 + nominal.bytes.size() / 100);
}

TEST(Oracle, AgreesUnderEachModelOnTriangles) {
  for (const auto& model : named_models()) {
    check(40, [&] {
      const auto scene = any_scene();
      RC_PRE(needs_of(scene.scene).empty());
      passes_wherever_it_is_sampled(scene, model, below(2) == 0);
    });
  }
}

TEST(Oracle, AgreesUnderEachModelOnMeshes) {
  for (const auto& model : named_models())
    for (const bool tests_depth : {false, true})
      check(4, [&] { passes_wherever_it_is_sampled(read_case(crossing_meshes(12)), model, tests_depth); });
}

TEST(Property, EachModelsOwnImagePasses) {
  check(500, [] {
    const auto scene = any_scene();
    const std::string model(*rc::gen::elementOf(model_names()));
    RC_ASSERT(judge_image(scene, nominal_image(scene, model), {0, model}).grade == Grade::Pass);
  });
}

}  // namespace
}  // namespace fogcheck::test
