// GL 2.1 section 3.4.1 holds any line rasteriser to four rules, here for an x-major line:
//   1. No fragment is more than one pixel from the ideal line's. That is a line's `possible` region.
//   2. The number of fragments differs from the ideal's by at most one.
//   3. No column has two. A wide line repeats its one fragment up the column (section 3.4.2).
//   4. Connected segments that run the same way have no gap and no doubled fragment where they meet.
// A point is a square of exactly its size (section 3.3.1).
#include "reference/raster/figures.hpp"

#include <map>

namespace fogcheck {
namespace {

/// Adds what is known without looking: nothing outside the picture, and absence outside the primitive's reach.
class Lookout {
 public:
  Lookout(const Geometry& geometry, const FindEvidence& find) : geometry_(geometry), find_(find) {}

  [[nodiscard]] bool is_in_reach(PrimitiveId id, int x, int y) const {
    return is_in_picture(x, y) && geometry_.primitives[id].possible.columns(y, geometry_.viewport.width).contains(x);
  }

  [[nodiscard]] Evidence at(PrimitiveId id, int x, int y) const {
    if (!is_in_picture(x, y)) return {};
    return is_in_reach(id, x, y) ? find_(id, x, y) : Evidence{.may_be_there = false};
  }

 private:
  [[nodiscard]] bool is_in_picture(int x, int y) const {
    return x >= 0 && y >= 0 && x < geometry_.viewport.width && y < geometry_.viewport.height;
  }

  const Geometry& geometry_;
  const FindEvidence& find_;
};

int floor_of(double value) { return static_cast<int>(std::floor(value)); }

/// Where the first of `size` pixels around a centre may be.
Span first_pixels(double centre, double stray, int size) {
  // Either side may have a centre that lies on the border.
  constexpr double tie = 1e-6;
  return {floor_of(centre - size / 2.0 + 0.5 - stray - tie), floor_of(centre - size / 2.0 + 0.5 + stray + tie) + 1};
}

std::vector<Misplaced> count_dot(const Dot& dot, Point stray, const Lookout& lookout) {
  const auto lefts = first_pixels(dot.centre.x, stray.x, dot.size),
             bottoms = first_pixels(dot.centre.y, stray.y, dot.size);
  // Pixels that every place of the square holds are certain, and need no counting.
  const Span core_x{lefts.end - 1, lefts.begin + dot.size}, core_y{bottoms.end - 1, bottoms.begin + dot.size};
  std::vector<Misplaced> telling;
  for (int y = bottoms.begin; y < bottoms.end - 1 + dot.size; ++y) {
    for (int x = lefts.begin; x < lefts.end - 1 + dot.size; ++x) {
      if (core_y.contains(y) && core_x.contains(x)) {
        x = core_x.end - 1;
        continue;
      }
      const auto seen = lookout.at(dot.primitive, x, y);
      if (seen.may_be_there != seen.may_be_absent) telling.push_back({x, y, dot.primitive, seen.may_be_absent});
    }
  }
  std::optional<std::vector<Misplaced>> fewest;
  for (int bottom = bottoms.begin; bottom < bottoms.end; ++bottom) {
    for (int left = lefts.begin; left < lefts.end; ++left) {
      auto wrong = telling;
      std::erase_if(wrong, [&](const Misplaced& p) {
        return p.is_due != (Span{left, left + dot.size}.contains(p.x) && Span{bottom, bottom + dot.size}.contains(p.y));
      });
      if (!fewest || wrong.size() < fewest->size()) fewest = std::move(wrong);
    }
  }
  return fewest.value_or(std::vector<Misplaced>());
}

/// A segment, seen with x as its major axis.
class Track {
 public:
  struct Column {
    bool may_hold = false;  ///< A fragment, repeated across the line's width, explains it.
    Span drawn;             ///< From the first to the last pixel that the segment must have drawn.
    Misplaced blame;        ///< The pixel to show if it is wrong to be empty, or to be drawn as it is.
  };

  Track(const Segment& segment, bool x_major, const Lookout& lookout)
      : segment_(segment),
        x_major_(x_major),
        lookout_(lookout),
        from_(turned(segment.from)),
        to_(turned(segment.to)),
        stray_(turned(segment.stray)) {}

  [[nodiscard]] Interval extent() const { return hull(from_.x, to_.x); }
  [[nodiscard]] int last_column() const { return floor_of(to_.x); }

  [[nodiscard]] Span columns() const {
    const double reach = 2 + stray_.x + segment_.doubtful_length;
    return {floor_of(extent().lo - reach), floor_of(extent().hi + reach) + 1};
  }

  /// The ideal line has a fragment for each column whose centre it passes, unless it ends in that one's diamond.
  [[nodiscard]] int fewest_fragments() const {
    const int passed = floor_of(extent().hi - stray_.x - 0.5) - floor_of(extent().lo + stray_.x - 0.5);
    const double forwards = to_.x > from_.x ? 1 : -1, end = to_.x * forwards - stray_.x;
    const double past_centre = end - (std::floor(end - 0.5) + 0.5),
                 off_centre = std::abs(to_.y - std::floor(to_.y) - 0.5);
    const bool may_end_inside = past_centre + off_centre - stray_.y <= 0.5;
    return passed - may_end_inside - 1;
  }

  /// It has one more if it starts in a diamond, past the centre.
  [[nodiscard]] int most_fragments() const {
    return floor_of(extent().width() + 2 * stray_.x + segment_.doubtful_length) + 1 + 1 + 1;
  }

  [[nodiscard]] Column column(int x) const {
    const double run = to_.x - from_.x, along = run == 0 ? 0 : std::clamp((x + 0.5 - from_.x) / run, 0.0, 1.0);
    const double middle = from_.y + along * (to_.y - from_.y);
    // One pixel across and one along, on a slope of up to 1.
    const double reach = segment_.width / 2.0 + 2 + stray_.x + stray_.y + segment_.doubtful_length;
    const Span rows{floor_of(middle - reach), floor_of(middle + reach) + 1};
    Column column{.blame = pixel(x, floor_of(middle), true)};
    std::vector<int> window_ends;
    double nearest_gap = infinity;
    for (int y = rows.begin, in_a_row = 0; y < rows.end; ++y) {
      const auto at = pixel(x, y, true);
      const auto seen = lookout_.at(segment_.primitive, at.x, at.y);
      in_a_row = seen.may_be_there ? in_a_row + 1 : 0;
      if (in_a_row >= segment_.width) window_ends.push_back(y + 1);
      if (!seen.may_be_absent) column.drawn = {column.drawn.empty() ? y : column.drawn.begin, y + 1};
      if (seen.may_be_there || std::abs(y + 0.5 - middle) >= nearest_gap) continue;
      nearest_gap = std::abs(y + 0.5 - middle);
      column.blame = at;
    }
    column.may_hold = std::ranges::any_of(window_ends, [&](int end) {
      return column.drawn.empty() || (end - segment_.width <= column.drawn.begin && column.drawn.end <= end);
    });
    if (column.drawn.size() > segment_.width) column.blame = pixel(x, column.drawn.end - 1, false);
    return column;
  }

  [[nodiscard]] Misplaced pixel(int x, int y, bool is_due) const {
    return x_major_ ? Misplaced{x, y, segment_.primitive, is_due} : Misplaced{y, x, segment_.primitive, is_due};
  }

 private:
  [[nodiscard]] Point turned(Point p) const { return x_major_ ? p : Point{p.y, p.x}; }

  const Segment& segment_;
  bool x_major_;
  const Lookout& lookout_;
  Point from_, to_, stray_;
};

/// Rules 2 and 3.
std::vector<Misplaced> count_track(const Track& track, bool all) {
  const auto columns = track.columns();
  const int spare_columns = columns.size() - track.fewest_fragments();
  std::vector<Misplaced> wrong, empty, drawn;
  int lacking = 0;
  for (int x = columns.begin; x < columns.end && (all || (wrong.empty() && lacking <= spare_columns)); ++x) {
    const auto column = track.column(x);
    lacking += !column.may_hold;
    if (!column.drawn.empty()) drawn.push_back(track.pixel(x, column.drawn.begin, false));
    if (!column.may_hold && !column.drawn.empty())
      wrong.push_back(column.blame);
    else if (!column.may_hold && track.extent().contains(x + 0.5))
      empty.push_back(column.blame);
  }
  if (lacking > spare_columns) std::ranges::copy(empty, std::back_inserter(wrong));
  if (std::ssize(drawn) > track.most_fragments()) wrong.insert(wrong.end(), {drawn.front(), drawn.back()});
  return wrong;
}

/// Rule 4, at the column of each joint and its two neighbours. The stroke's own ends keep their latitude.
std::vector<Misplaced> count_joints(const Stroke& stroke, const Lookout& lookout) {
  constexpr double loose_end = 2;  // Columns: one for the ideal line's last diamond, and one for rule 2.
  std::vector<Track> tracks;
  for (const auto& segment : stroke) tracks.emplace_back(segment, segment.may_be_x_major, lookout);
  const auto inside = hull(tracks.front().extent(), tracks.back().extent()).widened(-loose_end);
  struct Joint {
    bool is_bridged = false;
    Span drawn;
    Misplaced blame;
  };
  std::map<int, Joint> joints;
  for (std::size_t i = 0; i + 1 < tracks.size(); ++i)
    for (int x = tracks[i].last_column() - 1; x <= tracks[i].last_column() + 1; ++x)
      if (inside.contains(x + 0.5)) joints[x];
  std::vector<Misplaced> wrong;
  for (const auto& track : tracks) {
    const auto end = joints.lower_bound(track.columns().end);
    for (auto entry = joints.lower_bound(track.columns().begin); entry != end; ++entry) {
      auto& [x, joint] = *entry;
      const auto column = track.column(x);
      joint.is_bridged |= column.may_hold;
      if (track.extent().contains(x + 0.5)) joint.blame = column.blame;
      if (const auto twice = overlap(joint.drawn, column.drawn); !twice.empty())
        wrong.push_back(track.pixel(x, twice.begin, false));
      if (!column.drawn.empty()) joint.drawn = column.drawn;
    }
  }
  for (const auto& [x, joint] : joints)
    if (!joint.is_bridged) wrong.push_back(joint.blame);
  return wrong;
}

std::vector<Misplaced> count_stroke(const Stroke& stroke, const Lookout& lookout, bool all) {
  std::vector<Misplaced> wrong;
  for (const auto& segment : stroke) {
    auto own = count_track(Track(segment, segment.may_be_x_major, lookout), all);
    if (!own.empty() && segment.may_be_x_major && segment.may_be_y_major &&
        count_track(Track(segment, false, lookout), false).empty())
      own.clear();
    std::ranges::copy(own, std::back_inserter(wrong));
    if (!all && !wrong.empty()) return wrong;
  }
  if (stroke.size() > 1) std::ranges::copy(count_joints(stroke, lookout), std::back_inserter(wrong));
  return wrong;
}

}  // namespace

std::vector<Misplaced> count_fragments(const Geometry& geometry, const Figure& figure, const FindEvidence& find,
                                       bool all) {
  const Lookout lookout(geometry, find);
  const auto* dot = std::get_if<Dot>(&figure);
  return dot ? count_dot(*dot, geometry.primitives[dot->primitive].stray, lookout)
             : count_stroke(std::get<Stroke>(figure), lookout, all);
}

PrimitiveId first_primitive(const Figure& figure) {
  const auto* dot = std::get_if<Dot>(&figure);
  return dot ? dot->primitive : std::get<Stroke>(figure).front().primitive;
}

}  // namespace fogcheck
