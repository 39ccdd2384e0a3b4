// A scene rasterised once: all that goes into the fog stage, whatever the law. It never changes, so threads share it.
#pragma once

#include <map>
#include <memory>

#include "reference/fog/aids.hpp"
#include "reference/fog/color_buffer.hpp"
#include "reference/raster/coverage.hpp"

namespace fogcheck {

/// What a batch gives the stages around fog.
struct Material {
  ColorRange texel = {};
  bool texel_replaces = false;
  std::optional<ColorRange> secondary;
  bool blend_adds = false;
  bool encodes = false;         ///< The colour buffer is sRGB, and known to be.
  ColorBuffer::Stored cleared;  ///< For a clear.
};

/// The first and last of the groups that have a say in something.
struct GroupRange {
  int first = no_group;
  int last = no_group;

  void include(int group);
};

class Fragments {
 public:
  /// Throws InputError for a scene that cannot be judged, or is past a limit.
  Fragments(Trace trace, const RasterOptions& options, Aids aids = {});

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const RasterOptions& options() const { return options_; }
  [[nodiscard]] const ColorBuffer& buffer() const { return buffer_; }
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] const Coverage& coverage() const { return coverage_; }
  [[nodiscard]] const Aids& aids() const { return aids_; }
  [[nodiscard]] const Control* control() const { return aids_.control.get(); }
  /// In an antialiased capture, the samples of faces that meet are rounded and then averaged, and depth does not show
  /// where.
  [[nodiscard]] bool rounds_twice_unseen() const { return aids_.depth && options_.antialiased; }
  [[nodiscard]] std::size_t layer_count() const { return budget_.layers; }

  [[nodiscard]] const Primitive& primitive(const Layer& layer) const { return geometry_.primitives[layer.primitive]; }
  [[nodiscard]] const Batch& batch(const Layer& layer) const { return trace_.batches[primitive(layer).batch]; }
  [[nodiscard]] const Conduct& conduct(const Layer& layer) const { return conduct_[primitive(layer).batch]; }
  [[nodiscard]] const Material& material(const Layer& layer) const { return materials_[primitive(layer).batch]; }
  [[nodiscard]] int group(const Layer& layer) const { return geometry_.group_of(layer.primitive); }

  /// For CopyPixels, the picture as it was just before; otherwise null.
  [[nodiscard]] const Coverage* copied(const Layer& layer) const;
  [[nodiscard]] GroupRange groups_at(Pixel pixel) const;

 private:
  RasterOptions options_;
  Aids aids_;
  ColorBuffer buffer_;
  Trace trace_;
  Geometry geometry_;
  std::vector<Conduct> conduct_;
  std::vector<Material> materials_;
  RasterBudget budget_;
  Coverage coverage_;
  std::map<PrimitiveId, Coverage> copied_;
};

RasterOptions raster_options(const Scene& scene, const Driver& driver, const ChannelBits& bits);

}  // namespace fogcheck
