// Interpolation over one primitive under one law.
#pragma once

#include <bitset>
#include <vector>

#include "reference/fog/law.hpp"
#include "reference/raster/geometry.hpp"

namespace fogcheck {

struct Fragment : Site {
  ColorRange color;  ///< Interpolated at first, and then changed by each stage.
  Interval factor = 1;
  bool undefined = false;
};

/// A triangle of a surface's vertices, or a line's two.
struct Facet {
  std::array<std::uint32_t, 3> vertices = {};
  std::optional<Weights> weights;
  std::bitset<Vertex::size> constant;  ///< Attributes that are the same at all three.
};

class Surface {
 public:
  /// Where a vertex keeps its factor, under a law that evaluates it there.
  static constexpr std::size_t factor_attribute = Vertex::eye;

  Surface(const Geometry& geometry, const Primitive& primitive, const Law& law, bool flat_shading);

  /// The attributes anywhere that the sample of a pixel may fall, and the factor there.
  void sample(Point centre, bool certain, Fragment& fragment) const;

  /// Whether every pixel gets the same.
  [[nodiscard]] bool is_uniform() const { return varying_.none(); }
  [[nodiscard]] bool varies(std::size_t attribute) const { return varying_[attribute]; }
  [[nodiscard]] bool is_undefined() const { return undefined_; }
  /// Whether the distance comes from the interpolated eye position, and not from the `coord` attribute.
  [[nodiscard]] bool measures_per_fragment() const { return measures_; }
  [[nodiscard]] bool fogs() const { return fogs_; }
  [[nodiscard]] bool has_vertex_factors() const { return vertex_factors_; }
  [[nodiscard]] bool has_unit_w() const { return unit_w_; }

  [[nodiscard]] const Law& law() const { return law_; }
  [[nodiscard]] const std::vector<Facet>& facets() const { return facets_; }
  [[nodiscard]] const Vertex& vertex(const Facet& facet, std::size_t corner) const {
    return vertices_[facet.vertices[corner]];
  }
  [[nodiscard]] std::size_t bytes() const;

 private:
  using Attributes = std::array<Interval, Vertex::size>;
  struct SampleBox;

  void evaluate_at_vertices(Polygon& vertices) const;
  void add_part(Polygon vertices);
  void add_facet(std::size_t a, std::size_t b, std::size_t c, std::optional<Weights> weights);
  void sort_attributes();
  [[nodiscard]] Interval vertex_hull(const Facet& facet, std::size_t attribute) const;
  [[nodiscard]] Interval interpolate(const Facet& facet, const SampleBox& box, std::size_t attribute,
                                     bool certain) const;
  [[nodiscard]] Point stray_at(const Facet& facet, Point centre, bool certain) const;
  bool sample(const Facet& facet, Point centre, bool certain, bool must_contain, Fragment& fragment) const;
  void sample_once(Point centre, bool certain, Fragment& fragment) const;

  const Primitive& primitive_;
  const Viewport& viewport_;
  const Law& law_;
  Polygon vertices_;
  std::vector<Facet> facets_;
  std::bitset<Vertex::size> varying_;  ///< Of the attributes that the law reads.
  Attributes fixed_;                   ///< The others.
  bool fogs_ = false;
  bool measures_ = false;
  bool reads_eye_ = false;  ///< At each fragment.
  bool vertex_factors_ = false;
  bool unit_w_ = true;
  bool undefined_ = false;
};

}  // namespace fogcheck
