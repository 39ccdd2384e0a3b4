#include "reference/fog/surface.hpp"

namespace fogcheck {

/// The weights at the corners of the box in which a sample may fall. An attribute is a ratio of two linear functions,
/// so its extremes lie at those corners.
struct Surface::SampleBox {
  std::array<std::array<double, 4>, 3> weights;  ///< For each vertex, at each corner.
  bool bounded = true;

  void normalise() {
    std::array<double, 4> sum{};
    for (std::size_t k = 0; k < 4; ++k) sum[k] = weights[0][k] + weights[1][k] + weights[2][k];
    bounded = sum[0] > 0 && sum[1] > 0 && sum[2] > 0 && sum[3] > 0;
    for (auto& scale : sum) scale = 1 / scale;
    for (auto& corners : weights)
      for (std::size_t k = 0; k < 4; ++k) corners[k] *= sum[k];
  }
};

Surface::Surface(const Geometry& geometry, const Primitive& primitive, const Law& law, bool flat_shading)
    : primitive_(primitive),
      viewport_(geometry.viewport),
      law_(law),
      fogs_(law.has(Stage::Fog)),
      measures_(law.source == DistanceSource::EyePosition && law.model.evaluation == Evaluation::Fragment),
      reads_eye_(measures_ || (law.look && law.look->reads_position() && law.model.evaluation != Evaluation::Vertex)),
      vertex_factors_(fogs_ && law.model.evaluation == Evaluation::Vertex),
      undefined_(primitive.undefined || (fogs_ && !law.is_defined)) {
  auto polygon = geometry.polygon(primitive);
  const auto& provoking = geometry.corners[primitive.provoking];
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    auto& vertex = polygon[i];
    for (auto a = Vertex::color; a < Vertex::coord && flat_shading; ++a) vertex.set(a, provoking.vertex.range(a));
    if (law.at_vertex) law.at_vertex(vertex, geometry.corners[primitive.corners[i]], provoking);
    unit_w_ &= vertex.centre[Vertex::eye + 3] == 1;
    undefined_ |= law.source == DistanceSource::Coordinate && !vertex.range(Vertex::coord).is_bounded();
    undefined_ |= law.source == DistanceSource::EyePosition && vertex.range(Vertex::eye + 3).contains(0);
  }
  if (primitive.clipped) add_clipping_error(polygon, primitive.precision);

  const auto& model = law.model;
  const bool uses_clipped = primitive.clipped && (model.at_clipped || model.affine_fog || model.affine_color ||
                                                  primitive.shape == Shape::Line);
  const auto add = [&](Polygon vertices) {
    if (!model.at_clipped) evaluate_at_vertices(vertices);
    if (uses_clipped) vertices = clip(std::move(vertices), model.guard_band ? Planes::Depth : Planes::All, 1);
    if (model.at_clipped) evaluate_at_vertices(vertices);
    add_part(std::move(vertices));
  };
  // A driver may also cut a quad into triangles first, and clip those.
  if (uses_clipped && polygon.size() == 4)
    for_each_triple(4, [&](std::size_t a, std::size_t b, std::size_t c) { add({polygon[a], polygon[b], polygon[c]}); });
  add(std::move(polygon));
  // A sliver has no say beside proper triangles.
  if (std::ranges::any_of(facets_, [](const Facet& f) { return f.weights.has_value(); }))
    std::erase_if(facets_, [](const Facet& f) { return !f.weights; });
  undefined_ |= facets_.empty();
  sort_attributes();
}

std::size_t Surface::bytes() const {
  return sizeof *this + vertices_.capacity() * sizeof(Vertex) + facets_.capacity() * sizeof(Facet);
}

void Surface::evaluate_at_vertices(Polygon& vertices) const {
  if (measures_) return;
  const auto& model = law_.model;
  for (auto& vertex : vertices) {
    auto site = law_.site_at(vertex.eye_range(), model.undivided);
    if (law_.source == DistanceSource::EyePosition) vertex.set(Vertex::coord, site.distance);
    site.distance = vertex.range(Vertex::coord);
    if (vertex_factors_)
      vertex.set(factor_attribute, law_.factor(law_.curve, site, model.clamp_last ? any_factor : law_.factor_bounds));
  }
}

/// GL lets a polygon's values be any mix of its vertices', which is bounded by the triangles that can be made of them.
void Surface::add_part(Polygon vertices) {
  const auto first = vertices_.size(), count = vertices.size();
  if (vertices_.empty())
    vertices_ = std::move(vertices);
  else
    std::ranges::copy(vertices, std::back_inserter(vertices_));
  const auto at = [&](std::size_t i) -> const Vertex& { return vertices_[first + i]; };
  if (count == 1) add_facet(first, first, first, std::nullopt);
  if (count == 2) add_facet(first, first + 1, first + 1, line_weights(viewport_, at(0), at(1)));
  for_each_triple(count, [&](std::size_t a, std::size_t b, std::size_t c) {
    // The nominal image has one real triangulation: a fan.
    if (!viewport_.exact || (a == 0 && c == b + 1))
      add_facet(first + a, first + b, first + c, triangle_weights(viewport_, at(a), at(b), at(c)));
  });
}

void Surface::add_facet(std::size_t a, std::size_t b, std::size_t c, std::optional<Weights> weights) {
  auto& facet = facets_.emplace_back(Facet{
      {static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b), static_cast<std::uint32_t>(c)}, weights, {}});
  for (std::size_t i = 0; i < Vertex::size; ++i)
    facet.constant[i] =
        vertices_[a].centre[i] == vertices_[b].centre[i] && vertices_[b].centre[i] == vertices_[c].centre[i];
}

void Surface::sort_attributes() {
  std::bitset<Vertex::size> read;
  for (std::size_t i = 0; i < 4; ++i) {
    read[Vertex::color + i] = true;
    read[Vertex::eye + i] = reads_eye_ && (i >= 2 || law_.look || law_.model.distance == Distance::Radial);
  }
  read[Vertex::coord] = law_.source != DistanceSource::Unused && !measures_;
  if (vertex_factors_) read[factor_attribute] = true;
  for (std::size_t i = 0; i < Vertex::size && !vertices_.empty(); ++i) {
    if (!read[i]) continue;
    auto values = Interval::empty();
    for (const auto& vertex : vertices_) {
      values = hull(values, vertex.range(i));
      if (vertex.centre[i] != vertices_.front().centre[i]) varying_[i] = true;
    }
    fixed_[i] = rounded(values, interpolation_operations);
  }
}

Interval Surface::vertex_hull(const Facet& facet, std::size_t attribute) const {
  auto values = Interval::empty();
  for (const auto index : facet.vertices) values = hull(values, vertices_[index].range(attribute));
  return rounded(values, interpolation_operations);
}

Interval Surface::interpolate(const Facet& facet, const SampleBox& box, std::size_t attribute, bool certain) const {
  if (facet.constant[attribute] || !facet.weights) return vertex_hull(facet, attribute);
  if (!box.bounded)
    return certain ? vertex_hull(facet, attribute) : Interval::around(0, std::numeric_limits<float>::max());
  std::array<double, 4> centre{}, radius{};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto& own = vertex(facet, i);
    const double value = own.centre[attribute];
    const double error = own.radius[attribute] + interpolation_operations * op_error * std::abs(value);
    for (std::size_t k = 0; k < 4; ++k) {
      centre[k] += box.weights[i][k] * value;
      radius[k] += std::abs(box.weights[i][k]) * error;
    }
  }
  if (!(radius[0] + radius[1] + radius[2] + radius[3] < infinity)) return Interval::everything();
  const auto at = [&](std::size_t k) { return Interval::around(centre[k], radius[k]); };
  return hull(hull(at(0), at(1)), hull(at(2), at(3)));
}

/// Inside a face, each vertex's error counts only by its weight.
Point Surface::stray_at(const Facet& facet, Point centre, bool certain) const {
  if (!certain || primitive_.shape != Shape::Face || viewport_.exact || !facet.weights) return primitive_.stray;
  Point error;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto& radius = vertex(facet, i).radius;
    const double weight = std::abs((*facet.weights)[i].at(centre));
    error = {error.x + weight * (radius[0] + radius[3]), error.y + weight * (radius[1] + radius[3])};
  }
  const auto grid = viewport_.grid_error();
  return {std::min(primitive_.stray.x, grid.x + error.x * viewport_.width / 2) - viewport_.blur,
          std::min(primitive_.stray.y, grid.y + error.y * viewport_.height / 2) - viewport_.blur};
}

bool Surface::sample(const Facet& facet, Point centre, bool certain, bool must_contain, Fragment& fragment) const {
  constexpr double on_the_edge = 1e-12;
  const auto weights = facet.weights.value_or(Weights{});
  const auto is_beyond = [&](Point stray) {
    return std::ranges::any_of(weights, [&](const Linear& w) { return w.at(centre) + w.swing(stray) < -on_the_edge; });
  };
  if (must_contain && is_beyond(primitive_.stray)) return false;
  const auto stray = stray_at(facet, centre, certain);
  if (must_contain && is_beyond(stray)) return false;

  const auto& model = law_.model;
  SampleBox perspective;
  for (std::size_t i = 0; i < 3; ++i) {
    const double middle = weights[i].at(centre), dx = weights[i].a * stray.x, dy = weights[i].b * stray.y;
    perspective.weights[i] = {middle - dx - dy, middle + dx - dy, middle - dx + dy, middle + dx + dy};
  }
  auto screen = perspective;
  if (model.affine_fog || model.affine_color) {
    for (std::size_t i = 0; i < 3; ++i)
      for (auto& weight : screen.weights[i]) weight *= vertex(facet, i).w();
    screen.normalise();
  }
  perspective.normalise();

  const auto value = [&](std::size_t attribute, bool affine) {
    if (!varying_[attribute]) return fixed_[attribute];
    const auto range = interpolate(facet, affine ? screen : perspective, attribute, certain);
    // Among several triangles, none may reach past its own vertices: a thin one would allow anything.
    return must_contain && certain ? clamp(range, vertex_hull(facet, attribute)) : range;
  };
  for (std::size_t i = 0; i < 4; ++i) fragment.color[i] = value(Vertex::color + i, model.affine_color);
  if (vertex_factors_) fragment.factor = value(factor_attribute, model.affine_fog);
  if (reads_eye_) {
    ColorRange eye;
    for (std::size_t i = 0; i < 4; ++i) eye[i] = value(Vertex::eye + i, model.affine_fog);
    // A w of 1 is not divided by, and so adds no error.
    static_cast<Site&>(fragment) = law_.site_at(eye, model.undivided || unit_w_);
  }
  if (!measures_) fragment.distance = value(Vertex::coord, model.affine_fog);
  return true;
}

void Surface::sample(Point centre, bool certain, Fragment& fragment) const {
  sample_once(centre, certain, fragment);
  if (viewport_.blur == 0 || !certain || is_uniform()) return;
  // Supersampling gives a mean over the pixel, which lies between the centre's value and the mean of the corners'.
  Interval mean;
  Fragment corner;
  for (const double dx : {-viewport_.blur, viewport_.blur}) {
    for (const double dy : {-viewport_.blur, viewport_.blur}) {
      sample_once({centre.x + dx, centre.y + dy}, certain, corner);
      mean = mean + corner.factor * 0.25;
    }
  }
  fragment.factor = hull(fragment.factor, mean);
}

void Surface::sample_once(Point centre, bool certain, Fragment& fragment) const {
  fragment.factor = 1;
  fragment.undefined = undefined_;
  bool found = false;
  for (const bool must_contain : {facets_.size() > 1, false}) {
    for (const auto& facet : facets_) {
      if (!found) {
        found = sample(facet, centre, certain, must_contain, fragment);
      } else if (Fragment other; sample(facet, centre, certain, must_contain, other)) {
        for (std::size_t i = 0; i < 4; ++i) fragment.color[i] = hull(fragment.color[i], other.color[i]);
        for (std::size_t i = 0; i < 3; ++i) fragment.eye[i] = hull(fragment.eye[i], other.eye[i]);
        fragment.distance = hull(fragment.distance, other.distance);
        fragment.factor = hull(fragment.factor, other.factor);
      }
    }
    if (found) break;
  }
  if (vertex_factors_)
    fragment.factor = clamp(fragment.factor, law_.factor_bounds);
  else if (fogs_)
    fragment.factor = law_.factor(law_.curve, fragment, law_.factor_bounds);
}

}  // namespace fogcheck
