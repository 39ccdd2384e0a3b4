// Every depth test is LESS, so the depth that a pixel holds only falls.
#include "reference/raster/hiding.hpp"

namespace fogcheck {
namespace {

constexpr int tile_width = 32;
constexpr double cleared_depth = 1;

bool surely_writes_depth(const Conduct& conduct) {
  return conduct.short_cuts.hiding && conduct.writes_depth && !conduct.may_discard;
}

bool paints_over(const Conduct& conduct, const Primitive& primitive) {
  return conduct.short_cuts.hiding && conduct.opaque && !conduct.may_discard && conduct.paints_over &&
         primitive.outline == no_primitive && !primitive.undefined;
}

/// What the tiles of one band are known to hold.
class Tiles {
 public:
  Tiles(const Geometry& geometry, const std::vector<Conduct>& conduct, Span rows)
      : geometry_(geometry),
        conduct_(conduct),
        rows_(rows),
        width_(geometry.viewport.width),
        painted_by_(static_cast<std::size_t>((width_ + tile_width - 1) / tile_width)),
        farthest_(painted_by_.size(), infinity) {}

  [[nodiscard]] const Conduct& conduct(PrimitiveId id) const { return conduct_[geometry_.primitives[id].batch]; }

  void note_paint(PrimitiveId id) {
    if (conduct(id).tests_depth || !paints_over(conduct(id), geometry_.primitives[id])) return;
    const auto tiles = filled_by(id);
    for (int tile = tiles.begin; tile < tiles.end; ++tile) painted_by_[static_cast<std::size_t>(tile)] = id;
  }

  void note_depth(PrimitiveId id) {
    if (!surely_writes_depth(conduct(id))) return;
    const auto tiles = filled_by(id);
    for (int tile = tiles.begin; tile < tiles.end; ++tile) {
      auto& farthest = farthest_[static_cast<std::size_t>(tile)];
      farthest = std::min(farthest, over(geometry_.primitives[id].depth.high, tile).hi);
    }
  }

  void add_pieces(PrimitiveId id, std::vector<Piece>& pieces) const {
    const auto& primitive = geometry_.primitives[id];
    const auto columns = primitive.possible.columns(rows_, width_);
    const bool by_depth = conduct(id).tests_depth && conduct(id).short_cuts.hiding && !primitive.undefined;
    for (int tile = columns.begin / tile_width; !columns.empty() && tile * tile_width < columns.end; ++tile) {
      const auto at = static_cast<std::size_t>(tile);
      if (painted_by_[at] > id || (by_depth && over(primitive.depth.low, tile).lo > farthest_[at])) continue;
      const auto part = overlap(columns, {tile * tile_width, (tile + 1) * tile_width});
      if (!pieces.empty() && pieces.back().primitive == id && pieces.back().x.end == part.begin)
        pieces.back().x.end = part.end;
      else
        pieces.push_back({id, part});
    }
  }

 private:
  /// A convex region that holds a tile's four corners holds all of it.
  [[nodiscard]] Span filled_by(PrimitiveId id) const {
    const auto& certain = geometry_.primitives[id].certain;
    const auto columns = overlap(certain.columns(rows_.begin, width_), certain.columns(rows_.end - 1, width_));
    if (columns.empty()) return {};
    return {(columns.begin + tile_width - 1) / tile_width,
            columns.end == width_ ? static_cast<int>(farthest_.size()) : columns.end / tile_width};
  }

  [[nodiscard]] Interval over(const Linear& plane, int tile) const {
    const Point middle{(tile + 0.5) * tile_width, (rows_.begin + rows_.end) / 2.0};
    return Interval::around(plane.at(middle), plane.swing({tile_width / 2.0, rows_.size() / 2.0}));
  }

  const Geometry& geometry_;
  const std::vector<Conduct>& conduct_;
  Span rows_;
  int width_;
  std::vector<PrimitiveId> painted_by_;  ///< The last primitive to cover the tile with no regard to depth.
  std::vector<double> farthest_;
};

/// A number that is linear along a run, at its first and its last pixel.
struct Ends {
  double first = cleared_depth;
  double last = cleared_depth;

  [[nodiscard]] bool is_below(Ends other) const { return first < other.first && last < other.last; }
  [[nodiscard]] bool is_at_least(Ends other) const { return first >= other.first && last >= other.last; }
  [[nodiscard]] double sum() const { return first + last; }
  void lower_to(Ends other) { *this = {std::min(first, other.first), std::min(last, other.last)}; }
  void raise_to(Ends other) { *this = {std::max(first, other.first), std::max(last, other.last)}; }
};

/// Follows the depth that a run's pixels may hold, layer by layer.
class DepthWalk {
 public:
  DepthWalk(const Geometry& geometry, int y, Span x)
      : geometry_(geometry), first_(centre_of(x.begin, y)), last_(centre_of(x.end - 1, y)) {}

  bool is_open = false;

  Tristate test(const Layer& layer) {
    const auto& primitive = geometry_.primitives[layer.primitive];
    low_ = {primitive.depth.low.at(first_), primitive.depth.low.at(last_)};
    high_ = {primitive.depth.high.at(first_), primitive.depth.high.at(last_)};
    // The faces of one sheet do not hide each other: any of them may be the only one.
    if (layer.presence != Presence::InSheet || layer.mark != sheet_.mark) end_sheet();
    if (low_.is_at_least(farthest_)) return Tristate::No;
    if (high_.is_below(nearest_)) return Tristate::Yes;
    // The two cuts of a folded quad differ in depth however far apart the surfaces are.
    is_open |= primitive.shape == Shape::Face && primitive.fold == no_primitive &&
               layer.presence != Presence::Possible && !high_.is_below(nearest_face_);
    return Tristate::Maybe;
  }

  /// After test(), for a layer that writes depth.
  void write(const Layer& layer, bool surely) {
    if (layer.presence == Presence::InSheet) return write_in_sheet(layer, surely);
    nearest_.lower_to(low_);
    if (layer.presence != Presence::Certain || !surely) return;
    if (geometry_.primitives[layer.primitive].shape == Shape::Face) nearest_face_.lower_to(low_);
    if (high_.sum() < farthest_.sum()) farthest_ = high_;
  }

  /// For a layer whose depth is not known.
  void write_anything() { nearest_ = {-infinity, -infinity}; }

 private:
  struct Sheet {
    int mark = no_mark;
    Ends low = {infinity, infinity};
    Ends high = {-infinity, -infinity};
    bool all_pass = true;
  };

  void write_in_sheet(const Layer& layer, bool surely) {
    sheet_.mark = layer.mark;
    sheet_.low.lower_to(low_);
    sheet_.high.raise_to(high_);
    sheet_.all_pass &= layer.passes_depth == Tristate::Yes;
    if (!layer.ends_sheet) return;
    // Its bound holds only if all of its faces came one after another, and went into it.
    if (surely && (broken_ & layer.bit()) == 0) {
      if (geometry_.primitives[layer.primitive].fold == no_primitive) nearest_face_.lower_to(sheet_.low);
      if (sheet_.high.sum() < farthest_.sum()) farthest_ = sheet_.high;
      is_open &= !sheet_.all_pass;
    }
    end_sheet();
  }

  void end_sheet() {
    if (sheet_.mark == no_mark) return;
    broken_ |= std::uint64_t{1} << sheet_.mark;
    nearest_.lower_to(sheet_.low);
    sheet_ = {};
  }

  const Geometry& geometry_;
  Point first_, last_;
  Ends low_, high_;  ///< Of the layer that was tested last.
  Ends nearest_;     ///< The least that the pixels may hold. A minimum of lines is no lower between its ends.
  Ends nearest_face_ = {infinity, infinity};  ///< The same, of the faces that are sure to be there.
  Ends farthest_;                             ///< One line that they are sure not to be above.
  Sheet sheet_;
  std::uint64_t broken_ = 0;
};

}  // namespace

std::vector<Piece> unhidden_pieces(const Geometry& geometry, const std::vector<Conduct>& conduct,
                                   const std::vector<PrimitiveId>& reaching, Span rows) {
  Tiles tiles(geometry, conduct, rows);
  for (const auto id : reaching) tiles.note_paint(id);
  // A nearer face hides earlier ones too, unless one that can be seen through may come between and stop it.
  const auto keeps_order = [&](PrimitiveId id) {
    const auto& own = tiles.conduct(id);
    return !own.short_cuts.hiding || (own.writes_depth && !own.opaque) || geometry.primitives[id].undefined;
  };
  std::vector<Piece> pieces;
  for (auto first = reaching.begin(); first != reaching.end();) {
    const auto end = std::find_if(first, reaching.end(), keeps_order);
    std::for_each(first, end, [&](PrimitiveId id) { tiles.note_depth(id); });
    std::for_each(first, end, [&](PrimitiveId id) { tiles.add_pieces(id, pieces); });
    if (end == reaching.end()) break;
    tiles.add_pieces(*end, pieces);
    tiles.note_depth(*end);
    first = end + 1;
  }
  return pieces;
}

DepthOrder settle_depth(const Geometry& geometry, const std::vector<Conduct>& conduct, std::vector<Layer>& layers,
                        int y, Span x) {
  DepthWalk walk(geometry, y, x);
  std::size_t kept = 0;
  std::uint64_t cut_sheets = 0;
  for (auto layer : layers) {
    // A sheet that has lost some faces to a cover no longer answers for the rest.
    if (cut_sheets & layer.bit()) layer = {layer.primitive, Presence::Possible};
    const auto& primitive = geometry.primitives[layer.primitive];
    const auto& own = conduct[primitive.batch];
    if (!own.short_cuts.hiding || primitive.undefined) {
      if (own.tests_depth) layer.passes_depth = Tristate::Maybe;
      if (own.tests_depth || primitive.undefined) walk.write_anything();
      layers[kept++] = layer;
      continue;
    }
    if (own.tests_depth) layer.passes_depth = walk.test(layer);
    // A sheet keeps the faces that fail, as it may be one of those that is there.
    if (layer.passes_depth == Tristate::No && layer.presence != Presence::InSheet) continue;
    if (own.writes_depth) walk.write(layer, !own.may_discard);
    const bool covers = layer.presence == Presence::Certain && layer.passes_depth == Tristate::Yes && own.opaque &&
                        !own.may_discard && (own.writes_depth || paints_over(own, primitive));
    if (covers) {
      for (std::size_t i = 0; i < kept; ++i) cut_sheets |= layers[i].bit();
      kept = 0;
      walk.is_open = false;
    }
    layers[kept++] = layer;
  }
  layers.resize(kept);
  return {std::ranges::count(layers, Tristate::Maybe, &Layer::passes_depth) == 0, walk.is_open};
}

}  // namespace fogcheck
