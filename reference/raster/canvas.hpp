// A scene rasterised once, so that any pixel can be asked what it may hold under any choice of models.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "reference/fog/framebuffer.hpp"
#include "reference/fog/surface.hpp"

namespace fogcheck {

/// While this is set, work on any canvas ends at once by throwing Cancelled. A signal handler may set it.
inline std::atomic<bool> cancel_requested = false;
struct Cancelled : std::exception {};

/// For each group, an index into its models.
using Choice = std::vector<std::size_t>;

/// Draws in the same state, which one model must explain together.
struct Group {
  std::size_t batch = 0;  ///< The first of them.
  Traits traits;
  std::vector<Model> models;
};

/// Neighbouring pixels of a row that the same primitives reach in the same way.
struct Run {
  int y = 0;
  Span x;
  int layer = 0;
};

struct PixelFacts {
  Allowed allowed;
  Fragment top;  ///< Of the last primitive to reach the pixel.
};

class Canvas {
 public:
  /// One primitive at a pixel, over whatever it may leave visible.
  struct Layer {
    std::size_t primitive = 0;
    bool certain = true;
    int below = -1;
    int first_group = -1;  ///< The range of groups that have a say; -1 for none.
    int last_group = -1;
  };

  /// The trace must outlive the canvas.
  Canvas(const Trace& trace, const Driver& driver, const ChannelBits& bits, const ModelDemand& demand);

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const ChannelBits& bits() const { return framebuffer_.bits; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] const Layer& layer(int index) const { return layers_[static_cast<std::size_t>(index)]; }
  [[nodiscard]] const Primitive& primitive_of(int index) const { return primitives_[layer(index).primitive]; }
  [[nodiscard]] const Batch& batch_of(int layer) const;
  /// The group of the layer's own primitive; -1 for a clear.
  [[nodiscard]] int group_of(int layer) const;
  [[nodiscard]] Run run_at(int x, int y) const;
  /// Whether some primitive that shows there may or may not cover the pixel.
  [[nodiscard]] bool is_edge(int layer) const;

  PixelFacts pixel(int x, int y, int layer, const Choice& choice);

  /// Whether all pixels of the layer are allowed the same.
  bool is_uniform(int layer, const Choice& choice);

  struct Shaded {
    const Surface& surface;
    const Shading& shading;
  };
  /// Not for a clear.
  Shaded prepare(int layer, const Choice& choice);

 private:
  struct Prepared {
    std::size_t model = 0;
    std::unique_ptr<Surface> surface;
  };
  struct PreparedBatch {
    int group = -1;
    std::size_t model = 0;
    std::unique_ptr<Shading> shading;
    std::vector<int> copied;  ///< For CopyPixels: the layers of the source, row by row.
  };

  void join_group(std::size_t batch, const std::vector<Primitive>& primitives);
  void paint(std::size_t primitive);
  int add_layer(std::size_t primitive, bool certain, int below);
  void remember_source(std::size_t batch, const PixelRect& rect);
  ColorRange copied_color(int x, int y, const Primitive& primitive, const Choice& choice);
  [[nodiscard]] int& owner(int x, int y) {
    return owners_[static_cast<std::size_t>(y) * static_cast<std::size_t>(trace_.width) + static_cast<std::size_t>(x)];
  }

  const Trace& trace_;
  Viewport viewport_;
  Framebuffer framebuffer_;
  bool tests_depth_ = false;
  std::vector<Group> groups_;
  std::vector<Primitive> primitives_;
  std::vector<Prepared> surfaces_;
  std::vector<PreparedBatch> batches_;
  std::vector<Layer> layers_;
  std::vector<int> owners_;  ///< The top layer of each pixel, while painting.
  std::vector<Run> runs_;
};

/// Works out just once what a layer allows, where that is the same for all its pixels.
class UniformPixels {
 public:
  UniformPixels(Canvas& canvas, const Choice& choice) : canvas_(canvas), choice_(choice) {}

  /// Null if the run's pixels differ.
  const PixelFacts* find(const Run& run);

 private:
  Canvas& canvas_;
  const Choice& choice_;
  std::map<int, std::unique_ptr<PixelFacts>> by_layer_;
};

}  // namespace fogcheck
