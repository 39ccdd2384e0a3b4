// Count each face that covers a point as +1, or as -1 if it has turned over. Shared edges cancel, so as vertices stray
// the sum changes only when an unshared edge passes the point. If none can, and a face covers it to begin with, then
// some face always does; and just one, unless a face can turn over.
#include "reference/raster/sheets.hpp"

#include <tuple>

namespace fogcheck {
namespace {

using Position = std::array<float, 4>;

struct SharedEdge {
  std::pair<int, int> mesh;
  Position low, high;  ///< Its ends, in an order that does not depend on the face.
  bool face_on_left;
  PrimitiveId face;
  RimEdge* rim;

  [[nodiscard]] auto key() const { return std::tie(mesh, low, high); }
};

Position as_given(const Vec4& p) {
  return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2]), static_cast<float>(p[3])};
}

std::vector<SharedEdge> list_edges(Geometry& geometry, const Trace& trace) {
  std::vector<SharedEdge> edges;
  for (PrimitiveId id = 0; id < geometry.primitives.size(); ++id) {
    auto& face = geometry.primitives[id];
    if (face.rim.empty()) continue;
    // The same position is the same place only in the same state, and an evaluator computes its own.
    const bool computed = std::get<Draw>(trace.batches[face.batch].shape).route == Route::Evaluator;
    const std::pair mesh(geometry.group_of(id), computed ? static_cast<int>(face.batch) : -1);
    for (auto& edge : face.rim) {
      if (edge.side < 0) continue;
      const auto side = static_cast<std::size_t>(edge.side);
      const auto from = as_given(geometry.corners[face.corners[side]].object),
                 to = as_given(geometry.corners[face.corners[(side + 1) % face.corners.size()]].object);
      edges.push_back({mesh, std::min(from, to), std::max(from, to), (from < to) != face.clockwise, id, &edge});
    }
  }
  return edges;
}

}  // namespace

void link_faces(Geometry& geometry, const Trace& trace) {
  if (geometry.viewport.exact) return;
  auto edges = list_edges(geometry, trace);
  std::ranges::sort(edges, {},
                    [](const SharedEdge& e) { return std::tie(e.mesh, e.low, e.high, e.face_on_left, e.face); });
  for (auto first = edges.begin(); first != edges.end();) {
    const auto end = std::find_if(first, edges.end(), [&](const SharedEdge& e) { return e.key() != first->key(); });
    const auto middle = std::find_if(first, end, [](const SharedEdge& e) { return e.face_on_left; });
    for (auto right = first, left = middle; right != middle && left != end; ++right, ++left) {
      right->rim->neighbour = left->face;
      left->rim->neighbour = right->face;
    }
    first = end;
  }
}

std::size_t SheetFinder::root_of(std::size_t index) {
  while (faces_[index].root != index) index = faces_[index].root = faces_[faces_[index].root].root;
  return index;
}

void SheetFinder::look_at_edges(std::span<const Layer> layers, std::size_t index, Point centre) {
  constexpr double on_the_edge = 1e-9;  // Pixels.
  const auto& primitive = geometry_.primitives[layers[index].primitive];
  auto& face = faces_[index];
  face.leaks = layers[index].presence != Presence::Possible || primitive.rim.empty();
  face.may_overlap = primitive.may_turn_over;
  if (face.leaks) return;
  bool holds = true;
  for (const auto& edge : primitive.rim) {
    const double inside = edge.inward.at(centre);
    holds &= inside >= -on_the_edge;
    if (inside > edge.reach) continue;
    // Beyond the near or far plane's edge, a part that the rim leaves out may be drawn or not.
    face.leaks |= edge.cut_by_depth;
    if (inside < -edge.reach || !edge.x.contains(centre.x) || !edge.y.contains(centre.y)) continue;
    const auto other = std::ranges::lower_bound(layers, edge.neighbour, {}, &Layer::primitive);
    if (other == layers.end() || other->primitive != edge.neighbour)
      face.leaks = true;
    else
      faces_[root_of(index)].root = root_of(static_cast<std::size_t>(other - layers.begin()));
  }
  if (holds) face.holder = static_cast<int>(index);
}

/// A quad is cut along one diagonal or the other, so a pixel is covered if it is both ways.
void SheetFinder::look_at_folds(std::span<const Layer> layers, Point centre) {
  constexpr unsigned one_way = 0b0101, other_way = 0b1010;  // Of the triangles 012, 013, 023 and 123.
  const auto face = [&](std::size_t i) -> const Primitive& { return geometry_.primitives[layers[i].primitive]; };
  for (std::size_t first = 0, end = 0; first < layers.size(); first = end) {
    const auto fold = face(first).fold;
    unsigned covering = 0;
    for (; end < layers.size() && face(end).fold == fold; ++end) {
      const auto columns = face(end).covered_if_drawn.columns(static_cast<int>(centre.y), geometry_.viewport.width);
      if (fold == no_primitive || !columns.contains(static_cast<int>(centre.x))) continue;
      covering |= 1U << (layers[end].primitive - fold);
      faces_[end].holder = static_cast<int>(end);
    }
    if ((covering & one_way) == 0 || (covering & other_way) == 0) continue;
    for (auto i = first; i < end; ++i) faces_[i] = {.root = first, .may_overlap = true, .holder = faces_[i].holder};
  }
}

int SheetFinder::mark_sheets(std::span<Layer> layers, Point centre) {
  faces_.resize(layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i) faces_[i] = {i};
  for (std::size_t i = 0; i < layers.size(); ++i) look_at_edges(layers, i, centre);
  look_at_folds(layers, centre);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    auto& root = faces_[root_of(i)];
    root.leaks |= faces_[i].leaks;
    root.may_overlap |= faces_[i].may_overlap;
    root.holder = std::max(root.holder, faces_[i].holder);
  }
  int marks = 0;
  for (auto i = layers.size(); i-- > 0;) {
    auto& root = faces_[root_of(i)];
    const bool is_last = root.mark == no_mark;
    if (root.leaks || root.holder < 0 || (is_last && marks == mark_count)) continue;
    if (is_last) root.mark = marks++;
    auto& layer = layers[i];
    layer.presence = Presence::InSheet;
    layer.mark = static_cast<std::uint8_t>(root.mark);
    layer.ends_sheet = is_last;
    layer.excludes_others = !root.may_overlap;
    layer.likely = root.holder == static_cast<int>(i);
  }
  return marks;
}

}  // namespace fogcheck
