#include "reference/fog/surface.hpp"

namespace fogcheck {
namespace {

/// Dividing by w, weighting, two sums, and the same again for the denominator (GL 2.1 equation 3.8).
constexpr int interpolation_operations = 8;

using Weights = std::array<double, 3>;

/// The weights at the corners of the box in which a sample may fall. An attribute is a ratio of two linear functions,
/// so its extremes lie at those corners.
struct SampleBox {
  std::array<Weights, 4> corners = {};
  bool bounded = true;

  void normalise() {
    for (auto& w : corners) {
      const double sum = w[0] + w[1] + w[2];
      bounded &= sum > 0;
      const double scale = 1 / sum;
      for (auto& weight : w) weight *= scale;
    }
  }
};

Interval vertex_hull(const Facet& facet, std::size_t attribute) {
  auto values = Interval::empty();
  for (const auto& vertex : facet.vertices) values = hull(values, vertex.range(attribute));
  return rounded(values, interpolation_operations);
}

Interval interpolate(const Facet& facet, const SampleBox& box, std::size_t attribute, bool certain) {
  if (facet.constant[attribute] || facet.degenerate) return vertex_hull(facet, attribute);
  if (!box.bounded)
    return certain ? vertex_hull(facet, attribute) : Interval::around(0, std::numeric_limits<float>::max());
  auto values = Interval::empty();
  for (const auto& weights : box.corners) {
    double centre = 0, radius = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const auto& vertex = facet.vertices[i];
      centre += weights[i] * vertex.centre[attribute];
      radius += std::abs(weights[i]) *
                (vertex.radius[attribute] + interpolation_operations * op_error * std::abs(vertex.centre[attribute]));
    }
    if (!(radius < infinity)) return Interval::everything();
    values = hull(values, Interval::around(centre, radius));
  }
  return values;
}

Fragment merged(const Fragment& a, Fragment b) {
  for (std::size_t i = 0; i < 4; ++i) b.color[i] = hull(a.color[i], b.color[i]);
  b.distance = hull(a.distance, b.distance);
  b.factor = hull(a.factor, b.factor);
  b.depth = hull(a.depth, b.depth);
  return b;
}

}  // namespace

Surface::Surface(const Primitive& primitive, const Batch& batch, const Model& model, const Shading& shading,
                 const Viewport& viewport)
    : primitive_(&primitive),
      viewport_(viewport),
      model_(model),
      explicit_distance_(has_explicit_distance(batch)),
      per_vertex_factor_(shading.per_vertex_factor),
      undefined_(primitive.undefined) {
  model_.affine_fog |= batch.mistakes.screen_linear;
  const bool fogged = is_fogged(batch);
  explicit_distance_ |= !fogged;
  measures_ = !explicit_distance_ && model.evaluation == Evaluation::Fragment;
  for (const auto& vertex : primitive.vertices)
    undefined_ |= fogged && (explicit_distance_ ? !vertex.range(Vertex::coord).is_bounded()
                                                : vertex.range(Vertex::eye + 3).contains(0));

  const bool line = primitive.kind == Primitive::Kind::Line;
  const bool uses_clipped = primitive.clipped && (model.at_clipped || model_.affine_fog || model.affine_color || line);
  const auto add = [&](Polygon vertices) {
    if (!model.at_clipped) evaluate_at_vertices(vertices, shading);
    if (uses_clipped) vertices = clip(std::move(vertices), model.guard_band ? Planes::Depth : Planes::All, 1);
    if (model.at_clipped) evaluate_at_vertices(vertices, shading);
    add_facets(vertices);
  };
  add(primitive.vertices);
  // A driver may also cut a quad into triangles first, and clip those.
  if (uses_clipped && primitive.vertices.size() == 4)
    for_each_triple(primitive.vertices, [&](const Vertex& a, const Vertex& b, const Vertex& c) { add({a, b, c}); });
  // A sliver has no say beside proper triangles.
  if (!std::ranges::all_of(facets_, &Facet::degenerate))
    std::erase_if(facets_, [](const Facet& f) { return f.degenerate; });
  undefined_ |= facets_.empty();

  const auto first_fog = measures_ ? Vertex::eye + (model.distance == Distance::Radial ? 0 : 2) : Vertex::color;
  for (const auto& facet : facets_) {
    for (auto i = first_fog; i < (measures_ || !fogged ? Vertex::coord : Vertex::size); ++i)
      uniform_ &= facet.constant[i] && facet.vertices[0].centre[i] == facets_[0].vertices[0].centre[i];
  }
}

void Surface::evaluate_at_vertices(Polygon& vertices, const Shading& shading) const {
  for (auto& vertex : vertices) {
    if (!explicit_distance_ && !measures_)
      vertex.set(Vertex::coord, eye_distance(vertex.eye_range(), model_.distance, model_.undivided));
    // An unclamped factor is kept finite, so that it can be mixed.
    if (per_vertex_factor_)
      vertex.set(Facet::factor,
                 clamp(shading.factor_at(vertex.range(Vertex::coord), !model_.clamp_last), {-1e30, 1e30}));
  }
}

/// GL lets a polygon's values be any mix of its vertices', which is bounded by the triangles that can be made of them.
void Surface::add_facets(const Polygon& vertices) {
  if (vertices.size() == 1 || vertices.size() == 2) add_facet(vertices[0], vertices.back(), vertices.back(), true);
  for_each_triple(vertices, [&](const Vertex& a, const Vertex& b, const Vertex& c) { add_facet(a, b, c, false); });
}

void Surface::add_facet(const Vertex& a, const Vertex& b, const Vertex& c, bool line) {
  auto& facet = facets_.emplace_back(Facet{{a, b, c}, {}});
  for (std::size_t i = 0; i < Vertex::size; ++i)
    facet.constant[i] = a.centre[i] == b.centre[i] && b.centre[i] == c.centre[i];
  if (line) {
    const auto p = viewport_.position(a), q = viewport_.position(b);
    const double length_squared = (q.x - p.x) * (q.x - p.x) + (q.y - p.y) * (q.y - p.y);
    Linear t{(q.x - p.x) / length_squared, (q.y - p.y) / length_squared};
    t.c = -t.at(p.x, p.y);
    facet.weights = {{{-t.a / a.w(), -t.b / a.w(), (1 - t.c) / a.w()}, {t.a / b.w(), t.b / b.w(), t.c / b.w()}, {}}};
    facet.degenerate = !(length_squared > 1e-12);
    return;
  }
  // The rows of the inverse of the matrix of homogeneous window positions; they hold for w below 0 too.
  std::array<Weights, 3> h{};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto& v = facet.vertices[i].centre;
    h[i] = {(v[0] + v[3]) * viewport_.width / 2, (v[1] + v[3]) * viewport_.height / 2, v[3]};
  }
  for (std::size_t i = 0; i < 3; ++i) {
    const auto &p = h[(i + 1) % 3], &q = h[(i + 2) % 3];
    facet.weights[i] = {p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]};
  }
  const auto& first = facet.weights[0];
  const Weights terms = {first.a * h[0][0], first.b * h[0][1], first.c * h[0][2]};
  const double determinant = terms[0] + terms[1] + terms[2];
  facet.degenerate = !(std::abs(determinant) > 1e-11 * (std::abs(terms[0]) + std::abs(terms[1]) + std::abs(terms[2])));
  for (auto& weight : facet.weights) weight = {weight.a / determinant, weight.b / determinant, weight.c / determinant};
}

const Facet* Surface::only_facet() const {
  const bool simple = facets_.size() == 1 && !facets_[0].degenerate && primitive_->kind == Primitive::Kind::Face &&
                      !undefined_ && !model_.affine_fog && !model_.affine_color;
  return simple ? facets_.data() : nullptr;
}

std::optional<Fragment> Surface::sample(const Facet& facet, Point centre, bool certain, bool with_depth,
                                        bool must_contain) const {
  auto stray = primitive_->stray;
  const auto& weights = facet.weights;
  const Weights middle = {weights[0].at(centre.x, centre.y), weights[1].at(centre.x, centre.y),
                          weights[2].at(centre.x, centre.y)};
  if (certain && primitive_->kind == Primitive::Kind::Face && !viewport_.exact) {
    // Inside, each vertex's error counts only by its weight.
    auto local = viewport_.grid_error();
    for (std::size_t i = 0; i < 3; ++i) {
      const auto& error = facet.vertices[i].radius;
      local.x += std::abs(middle[i]) * (error[0] + error[3]) * viewport_.width / 2;
      local.y += std::abs(middle[i]) * (error[1] + error[3]) * viewport_.height / 2;
    }
    stray = {std::min(stray.x, local.x), std::min(stray.y, local.y)};
  }
  SampleBox perspective;
  for (std::size_t i = 0; i < 3; ++i) {
    const double dx = weights[i].a * stray.x, dy = weights[i].b * stray.y;
    if (must_contain && middle[i] + std::abs(dx) + std::abs(dy) < -1e-12) return std::nullopt;
    perspective.corners[0][i] = middle[i] - dx - dy;
    perspective.corners[1][i] = middle[i] + dx - dy;
    perspective.corners[2][i] = middle[i] - dx + dy;
    perspective.corners[3][i] = middle[i] + dx + dy;
  }
  Fragment fragment;
  if (with_depth) {
    fragment.depth = facet.degenerate ? facet.vertices[0].range(2) / facet.vertices[0].range(3) : Interval::empty();
    for (const auto& vertex : facet.vertices)
      if (facet.degenerate) fragment.depth = hull(fragment.depth, vertex.range(2) / vertex.range(3));
    for (const auto& w : perspective.corners) {
      Interval depth;
      for (std::size_t i = 0; i < 3 && !facet.degenerate; ++i)
        depth = depth + rounded(facet.vertices[i].range(2).widened(facet.vertices[i].radius[3]) * w[i],
                                interpolation_operations);
      if (!facet.degenerate) fragment.depth = hull(fragment.depth, depth);
    }
  }
  auto screen = perspective;
  if (model_.affine_fog || model_.affine_color) {
    for (auto& w : screen.corners)
      for (std::size_t i = 0; i < 3; ++i) w[i] *= facet.vertices[i].w();
    screen.normalise();
  }
  perspective.normalise();
  const auto value = [&](std::size_t attribute, bool affine) {
    const auto range = interpolate(facet, affine ? screen : perspective, attribute, certain);
    // Among several triangles, none may reach past its own vertices: a thin one would allow anything.
    return must_contain && certain ? clamp(range, vertex_hull(facet, attribute)) : range;
  };
  for (std::size_t i = 0; i < 4; ++i) fragment.color[i] = value(Vertex::color + i, model_.affine_color);
  if (per_vertex_factor_) fragment.factor = value(Facet::factor, model_.affine_fog);
  if (measures_) {
    ColorRange eye;
    for (std::size_t i = model_.distance == Distance::Radial ? 0 : 2; i < 4; ++i)
      eye[i] = value(Vertex::eye + i, model_.affine_fog);
    // A w of 1 is not divided by, and so adds no error.
    const bool unit_w = facet.constant[Vertex::eye + 3] && facet.vertices[0].centre[Vertex::eye + 3] == 1;
    fragment.distance = eye_distance(eye, model_.distance, model_.undivided || unit_w);
  } else {
    fragment.distance = value(Vertex::coord, model_.affine_fog);
  }
  return fragment;
}

Fragment Surface::sample(int x, int y, bool certain, bool with_depth) const {
  const Point centre{x + 0.5, y + 0.5};
  std::optional<Fragment> result;
  for (const bool must_contain : {facets_.size() > 1, false}) {
    for (const auto& facet : facets_)
      if (const auto one = sample(facet, centre, certain, with_depth, must_contain))
        result = result ? merged(*result, *one) : *one;
    if (result) break;
  }
  auto fragment = result.value_or(Fragment{});
  fragment.undefined = undefined_;
  return fragment;
}

}  // namespace fogcheck
