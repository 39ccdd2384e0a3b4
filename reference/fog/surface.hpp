// Interpolation over one primitive under one model.
#pragma once

#include <vector>

#include "reference/fog/shading.hpp"
#include "reference/raster/primitive.hpp"

namespace fogcheck {

/// A triangle of values, or a line's two.
struct Facet {
  /// Where a vertex keeps its factor, under a model that evaluates it there.
  static constexpr std::size_t factor = Vertex::eye;

  std::array<Vertex, 3> vertices;
  /// Each vertex's screen weight divided by its w. They are linear on the screen, and their sum is 1/w.
  std::array<Linear, 3> weights;
  /// Attributes that are the same at all three vertices.
  std::array<bool, Vertex::size> constant = {};
  bool degenerate = false;
};

class Surface {
 public:
  Surface(const Primitive& primitive, const Batch& batch, const Model& model, const Shading& shading,
          const Viewport& viewport);

  /// The attributes anywhere that the sample of pixel (x, y) may fall.
  [[nodiscard]] Fragment sample(int x, int y, bool certain, bool with_depth) const;

  /// Whether every pixel gets the same.
  [[nodiscard]] bool is_uniform() const { return uniform_; }

  /// The one triangle that gives every value with perspective-correct weights, if there is such a one.
  [[nodiscard]] const Facet* only_facet() const;

  [[nodiscard]] const Model& model() const { return model_; }
  /// Whether the distance comes from the interpolated eye position, and not from the `coord` attribute.
  [[nodiscard]] bool measures_per_fragment() const { return measures_; }

 private:
  void evaluate_at_vertices(Polygon& vertices, const Shading& shading) const;
  void add_facets(const Polygon& vertices);
  void add_facet(const Vertex& a, const Vertex& b, const Vertex& c, bool line);
  [[nodiscard]] std::optional<Fragment> sample(const Facet& facet, Point centre, bool certain, bool with_depth,
                                               bool must_contain) const;

  const Primitive* primitive_;
  Viewport viewport_;
  Model model_;
  std::vector<Facet> facets_;
  bool explicit_distance_ = false;
  bool measures_ = false;
  bool per_vertex_factor_ = false;
  bool uniform_ = true;
  bool undefined_ = false;
};

}  // namespace fogcheck
