#include "reference/raster/coverage.hpp"

#include <fmt/format.h>

#include "cases/scene/input_error.hpp"
#include "cases/scene/limits.hpp"
#include "reference/raster/hiding.hpp"
#include "reference/raster/sheets.hpp"
#include "reference/work.hpp"

namespace fogcheck {
namespace {

/// Cuts each row of a band where a primitive begins or ends, and settles the layers between the cuts.
class BandBuilder {
 public:
  BandBuilder(const Geometry& geometry, const std::vector<Conduct>& conduct, RasterBudget& budget)
      : geometry_(geometry), conduct_(conduct), budget_(budget), sheets_(geometry), width_(geometry.viewport.width) {}

  Band build(const std::vector<PrimitiveId>& reaching, Span rows) {
    band_ = {};
    const auto pieces = unhidden_pieces(geometry_, conduct_, reaching, rows);
    for (y_ = rows.begin; y_ < rows.end; ++y_) {
      stop_if_due();
      list_stretches(pieces);
      settle_row();
    }
    band_.shrink_to_fit();
    return std::move(band_);
  }

 private:
  struct Stretch {
    PrimitiveId primitive;
    Presence presence;
    Span x;
  };

  void list_stretches(const std::vector<Piece>& pieces) {
    stretches_.clear();
    std::size_t fragments = 0;
    for (const auto& [id, columns] : pieces) {
      const auto& primitive = geometry_.primitives[id];
      const auto outer = overlap(primitive.possible.columns(y_, width_), columns);
      if (outer.empty()) continue;
      auto inner = overlap(primitive.certain.columns(y_, width_), outer);
      if (inner.empty()) inner = {outer.end, outer.end};
      for (const auto& stretch :
           {Stretch{id, Presence::Possible, {outer.begin, inner.begin}}, Stretch{id, Presence::Certain, inner},
            Stretch{id, Presence::Possible, {inner.end, outer.end}}})
        if (!stretch.x.empty()) stretches_.push_back(stretch);
      // Each triangle of a polygon's vertices has a say, and about a quarter of them hold any one pixel.
      const auto n = primitive.corners.size();
      fragments +=
          static_cast<std::size_t>(outer.size()) * (n > 4 ? n * (n - 1) * (n - 2) / 24 : std::min<std::size_t>(n, 1));
    }
    budget_.spend_fragments(fragments);
  }

  /// Sweeps from left to right with the stretches that hold the column, in their order.
  void settle_row() {
    starting_.assign(static_cast<std::size_t>(width_) + 1, none);
    next_starting_.resize(stretches_.size());
    for (auto i = static_cast<int>(stretches_.size()); i-- > 0;)
      next_starting_[static_cast<std::size_t>(i)] =
          std::exchange(starting_[static_cast<std::size_t>(stretches_[static_cast<std::size_t>(i)].x.begin)], i);
    std::size_t layers = 0;
    active_.clear();
    for (int x = 0, end = 0; x < width_; x = end) {
      advance_to(x);
      end = width_;
      for (const auto i : active_) end = std::min(end, stretches_[static_cast<std::size_t>(i)].x.end);
      end = static_cast<int>(
          std::find_if(starting_.begin() + x + 1, starting_.begin() + end, [](int i) { return i != none; }) -
          starting_.begin());
      layers += settle({x, end});
      if (layers > layers_between_checks) budget_.spend_layers(std::exchange(layers, 0));
    }
    budget_.spend_layers(layers);
  }

  void advance_to(int x) {
    merged_.clear();
    int fresh = starting_[static_cast<std::size_t>(x)];
    const auto take_fresh_before = [&](int bound) {
      for (; fresh != none && fresh < bound; fresh = next_starting_[static_cast<std::size_t>(fresh)])
        merged_.push_back(fresh);
    };
    for (const auto i : active_) {
      take_fresh_before(i);
      if (stretches_[static_cast<std::size_t>(i)].x.end > x) merged_.push_back(i);
    }
    take_fresh_before(static_cast<int>(stretches_.size()));
    std::swap(active_, merged_);
  }

  /// Where the pixels differ in their sheets or their depth tests, each half is settled on its own.
  std::size_t settle(Span x) {
    layers_.clear();
    bool has_seam = false;
    for (const auto i : active_) {
      const auto& stretch = stretches_[static_cast<std::size_t>(i)];
      auto& layer = layers_.emplace_back(Layer{stretch.primitive, stretch.presence});
      layer.likely = stretch.presence == Presence::Certain;
      const auto& primitive = geometry_.primitives[stretch.primitive];
      has_seam |= !layer.likely && (!primitive.rim.empty() || primitive.fold != no_primitive);
    }
    const bool divisible = x.size() > 1;
    if (!(has_seam && divisible)) {
      const int marks = has_seam ? sheets_.mark_sheets(layers_, centre_of(x.begin, y_)) : 0;
      const auto order = settle_depth(geometry_, conduct_, layers_, y_, x);
      if (order.is_settled || !divisible) {
        mark_figures(marks);
        return band_.append({y_, x, layers_, order.is_open});
      }
    }
    const int middle = (x.begin + x.end) / 2;
    const auto left = settle({x.begin, middle});
    return left + settle({middle, x.end});
  }

  /// From the top, as those show most. One that gets no mark is not counted at this pixel.
  void mark_figures(int marks) {
    for (auto layer = layers_.rbegin(); layer != layers_.rend() && marks < mark_count; ++layer) {
      const auto& primitive = geometry_.primitives[layer->primitive];
      if (primitive.counted || primitive.outline != no_primitive) layer->mark = static_cast<std::uint8_t>(marks++);
    }
  }

  static constexpr int none = -1;
  static constexpr std::size_t layers_between_checks = 1U << 16;

  const Geometry& geometry_;
  const std::vector<Conduct>& conduct_;
  RasterBudget& budget_;
  SheetFinder sheets_;
  int width_;
  int y_ = 0;
  Band band_;
  std::vector<Stretch> stretches_;
  std::vector<int> starting_, next_starting_;  ///< For each column, a linked list of the stretches that begin there.
  std::vector<int> active_, merged_;
  std::vector<Layer> layers_;
};

void spend(std::atomic<std::size_t>& spent, std::size_t count, std::size_t limit, std::string_view what) {
  if ((spent += count) > limit)
    throw InputError(
        fmt::format("it has more {} than the limit of {}. Make the picture smaller, or draw less on top of "
                    "each other.",
                    what, limit),
        "geometry");
}

}  // namespace

std::vector<Conduct> conduct_of(const Trace& trace, bool short_cuts) {
  std::vector<Conduct> all(trace.batches.size());
  bool tested_later = false;
  for (auto i = all.size(); i-- > 0;) {
    const auto& params = trace.batches[i].state.params;
    auto& conduct = all[i];
    if (std::holds_alternative<Clear>(trace.batches[i].shape)) {
      conduct = {.opaque = true, .short_cuts = {.hiding = true, .lanes = true}};
    } else {
      conduct.tests_depth = params.on(Param::DepthTest);
      conduct.writes_depth = conduct.tests_depth && params.on(Param::DepthWrite);
      conduct.may_discard = params.on(Param::AlphaTest);
      conduct.opaque = !params.on(Param::Blend) && params.on(Param::AlphaWrite);
      tested_later |= conduct.tests_depth;
      conduct.paints_over = !tested_later;
      conduct.short_cuts = params.short_cuts();
    }
    if (!short_cuts) conduct.short_cuts = {};
  }
  return all;
}

bool Run::is_edge() const {
  return std::ranges::count(layers, Presence::Certain, &Layer::presence) < std::ssize(layers);
}

void RasterBudget::spend_fragments(std::size_t count) {
  spend(fragments, count, limits::fragments_per_case, "fragments that may show");
}

void RasterBudget::spend_layers(std::size_t count) {
  spend(layers, count, limits::layers_per_case, "pieces of rows between its edges");
}

std::size_t Band::append(const Run& run) {
  if (run.x.begin > 0) {
    const auto last = (*this)[size() - 1];
    if (last.order_is_open == run.order_is_open && std::ranges::equal(last.layers, run.layers)) {
      runs_.back().end = static_cast<std::uint16_t>(run.x.end);
      return 0;
    }
  }
  runs_.push_back({static_cast<std::uint16_t>(run.y), static_cast<std::uint16_t>(run.x.begin),
                   static_cast<std::uint16_t>(run.x.end), run.order_is_open, static_cast<std::uint32_t>(layers_.size()),
                   static_cast<std::uint32_t>(run.layers.size())});
  for (const auto& layer : run.layers) layers_.push_back(layer);
  return run.layers.size();
}

Run Band::operator[](std::size_t index) const {
  const auto& run = runs_[index];
  return {run.y, {run.begin, run.end}, {&layers_[run.first], run.count}, run.order_is_open};
}

std::size_t Band::find(int x, int y) const {
  const auto run =
      std::ranges::partition_point(runs_, [&](const Packed& r) { return r.y < y || (r.y == y && r.end <= x); });
  return static_cast<std::size_t>(run - runs_.begin());
}

void Band::shrink_to_fit() {
  runs_.shrink_to_fit();
  layers_.shrink_to_fit();
}

Coverage::Coverage(const Geometry& geometry, const std::vector<Conduct>& conduct, PrimitiveId end, Span rows,
                   RasterBudget& budget) {
  const auto& viewport = geometry.viewport;
  auto last_clear = end - 1;
  while (geometry.group_of(last_clear) != no_group) --last_clear;
  std::vector<Span> rows_of;
  for (auto id = last_clear; id < end; ++id) rows_of.push_back(geometry.primitives[id].possible.rows(viewport.height));

  bands_.resize(static_cast<std::size_t>((viewport.height + Band::height - 1) / Band::height));
  in_parallel(bands_.size(), threads_for(viewport.width, viewport.height), [&](std::size_t index, std::size_t) {
    const int bottom = static_cast<int>(index) * Band::height;
    const Span own{bottom, std::min(bottom + Band::height, viewport.height)};
    if (overlap(own, rows).empty()) return;
    std::vector<PrimitiveId> reaching;
    for (auto id = last_clear; id < end; ++id)
      if (!overlap(rows_of[id - last_clear], own).empty()) reaching.push_back(id);
    bands_[index] = BandBuilder(geometry, conduct, budget).build(reaching, own);
  });
}

}  // namespace fogcheck
