#include "reference/fog/lanes.hpp"

#include <bit>

namespace fogcheck {
namespace {

/// Codes. Floats are good to a ten-thousandth of a code here.
constexpr double accepted_distance = 0.999;

/// Products and squares of numbers up to this, and down to its inverse, stay within a float.
constexpr double largest_number = 1e12;

/// A float ramp loses digits as it falls, so 1/w may change only by this ratio within one.
constexpr double steepest_perspective = 8;

bool is_moderate(double value) { return std::abs(value) < largest_number; }

/// Whether its stages are some of those that the loops have, in their order, with the clamp that they always do.
bool has_gl_order(const Law& law) {
  auto left = std::span(law.before_tests);
  const auto take = [&](Stage stage) {
    const bool is_next = !left.empty() && left.front() == stage;
    if (is_next) left = left.subspan(1);
    return is_next;
  };
  take(Stage::Texture);
  take(Stage::Sum);
  const bool clamps = take(Stage::Clamp) && (!take(Stage::Fog) || take(Stage::Clamp));
  return clamps && left.empty() &&
         (law.after_tests.empty() || (law.after_tests.size() == 1 && law.after_tests[0] == Stage::Blend));
}

bool has_lanes(const Law& law) {
  const auto& curve = law.curve;
  const bool moderate = curve.uses_range() ? is_moderate(curve.start) && is_moderate(curve.end) &&
                                                 is_moderate(1 / (curve.end - curve.start))
                                           : is_moderate(curve.density);
  return law.has_lanes && moderate && !law.model.affine_fog && !law.model.affine_color && has_gl_order(law);
}

/// The first column, from `x` on, whose centre the facet does not hold.
int first_outside(const Facet& facet, int x, int y, int end) {
  if (!facet.weights) return x;
  double last = end - 1;
  for (const auto& weight : *facet.weights) {
    const double here = weight.at(centre_of(x, y));
    if (here < 0) return x;
    if (weight.a < 0) last = std::min(last, x - here / weight.a);
  }
  return static_cast<int>(last) + 1;
}

}  // namespace

LaneTest::LaneTest(const Fragments& fragments, Solver& solver, const Image& image, const ChannelBits& bits,
                   const Vec4& slack)
    : fragments_(fragments),
      solver_(solver),
      image_(image),
      stride_(static_cast<std::size_t>(image.width) + lanes::most_lanes) {
  planes_.resize(lanes::Row::arrays * stride_);
  for (std::size_t i = 0; i < 4; ++i) {
    largest_code_[i] = static_cast<float>((1 << bits[i]) - 1);
    reach_[i] = static_cast<float>(accepted_distance + std::floor(slack[i] * largest_code_[i]));
  }
}

lanes::Row LaneTest::row_from(int column) {
  const auto array = [&](std::size_t index) { return &planes_[index * stride_ + static_cast<std::size_t>(column)]; };
  return {{array(0), array(1), array(2), array(3)}, array(4), array(5), array(6), {array(7), array(8), array(9)}};
}

bool LaneTest::reads(const Image& image) {
  return image.sample == Image::Sample::U8 && std::ranges::max(image.bits) <= 8 &&
         std::endian::native == std::endian::little;
}

bool LaneTest::list_layers(const Run& run, std::vector<Layer>& likely) const {
  likely.clear();
  if (fragments_.aids().depth) {
    likely.push_back(run.layers.back());
    return reads(fragments_.control()->image());
  }
  for (const auto& layer : run.layers) {
    if (!layer.likely || layer.passes_depth == Tristate::No) continue;
    const auto& conduct = fragments_.conduct(layer);
    if (!conduct.short_cuts.lanes || layer.passes_depth == Tristate::Maybe) return false;
    if (conduct.opaque) likely.clear();
    likely.push_back({layer.primitive});
  }
  return !likely.empty() && fragments_.conduct(likely.front()).opaque;
}

bool LaneTest::paint_facet(const Layer& layer, const Surface& surface, const Facet& facet, int y, Span x) {
  if (!facet.weights) return false;
  const auto& weights = *facet.weights;
  const auto centre = centre_of(x.begin, y);
  const std::array here = {weights[0].at(centre), weights[1].at(centre), weights[2].at(centre)};
  const double first = here[0] + here[1] + here[2], slope = weights[0].a + weights[1].a + weights[2].a;
  const double last = first + slope * (x.size() - 1);
  if (!(first > 0 && last > 0)) return false;
  if (std::max(first, last) > steepest_perspective * std::min(first, last)) {
    const int middle = (x.begin + x.end) / 2;
    return paint_facet(layer, surface, facet, y, {x.begin, middle}) &&
           paint_facet(layer, surface, facet, y, {middle, x.end});
  }

  bool moderate = true;
  const double scale = 1 / first;
  const auto ramp = [&](std::size_t attribute) {
    double start = 0, step = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const auto& vertex = surface.vertex(facet, i);
      moderate &= is_moderate(std::abs(vertex.centre[attribute]) + vertex.radius[attribute]);
      start += vertex.centre[attribute] * here[i];
      step += vertex.centre[attribute] * weights[i].a;
    }
    moderate &= is_moderate(start * scale) && is_moderate(step * scale);
    return moderate ? lanes::Ramp{static_cast<float>(start * scale), static_cast<float>(step * scale)} : lanes::Ramp{};
  };
  using Input = lanes::RowPlan::Input;
  lanes::RowPlan plan{
      &surface.law(), &fragments_.material(layer), {1, static_cast<float>(x.size() > 1 ? slope * scale : 0)}};
  const auto& law = surface.law();
  plan.textures = law.before_tests.front() == Stage::Texture;
  plan.sums = law.has(Stage::Sum);
  plan.fogs = surface.fogs();
  plan.blends = !law.after_tests.empty();
  plan.input = !plan.fogs || surface.has_vertex_factors() ? Input::Factor
               : surface.measures_per_fragment()          ? Input::EyePosition
                                                          : Input::Distance;
  if (surface.has_vertex_factors()) plan.given = ramp(Surface::factor_attribute);
  if (plan.input == Input::Distance) plan.given = ramp(Vertex::coord);
  if (plan.input == Input::EyePosition || (law.look && plan.input == Input::Distance))
    for (std::size_t i = law.look || law.model.distance == Distance::Radial ? 0 : 2; i < 3; ++i)
      plan.position[i] = ramp(Vertex::eye + i);
  for (std::size_t i = 0; i < 4; ++i) plan.colors_vary |= surface.varies(Vertex::color + i);
  for (std::size_t i = 0; i < 4; ++i)
    plan.color[i] = plan.colors_vary
                        ? ramp(Vertex::color + i)
                        : lanes::Ramp{static_cast<float>(surface.vertex(facet, 0).centre[Vertex::color + i])};
  if (moderate) lanes::paint(plan, row_from(x.begin), x.size());
  return moderate;
}

bool LaneTest::paint_captured(const Law& law, int y, Span x) {
  if (!has_lanes(law) || !law.is_defined || !law.has(Stage::Fog) || law.source != DistanceSource::EyePosition)
    return false;
  const auto& depth = *fragments_.aids().depth;
  const auto& control = fragments_.control()->image();
  const auto& m = depth.to_eye();
  const auto centre = centre_of(x.begin, y);
  lanes::CapturedRow plan{.law = &law, .control = &control.bytes[control.offset(x.begin, y)]};
  for (std::size_t i = 0; i < 4; ++i) {
    plan.eye[i] = {static_cast<float>(m[i] * centre.x + m[4 + i] * centre.y + m[12 + i]), static_cast<float>(m[i])};
    plan.eye_by_value[i] = static_cast<float>(m[8 + i]);
  }
  depth.read_values(y, x, row_from(x.begin).ws);
  lanes::paint(plan, row_from(x.begin), x.size());
  return true;
}

bool LaneTest::paint_face(const Layer& layer, int y, Span x, Cut cut) {
  if (fragments_.aids().depth) return paint_captured(solver_.law(layer), y, x);
  if (fragments_.primitive(layer).shape != Shape::Face || !has_lanes(solver_.law(layer))) return false;
  const auto& surface = solver_.surface(layer);
  if (surface.is_undefined() || !surface.has_unit_w()) return false;
  const auto& facets = surface.facets();
  if (facets.size() == 1) return paint_facet(layer, surface, facets.front(), y, x);
  has_other_cut_ = true;
  for (int begin = x.begin; begin < x.end;) {
    int end = begin;
    for (std::size_t i = 0; i < facets.size() && end == begin; ++i) {
      const auto& facet = facets[cut == Cut::First ? i : facets.size() - 1 - i];
      end = first_outside(facet, begin, y, x.end);
      if (end > begin && !paint_facet(layer, surface, facet, y, {begin, end})) return false;
    }
    if (std::exchange(begin, end) == end) return false;
  }
  return true;
}

bool LaneTest::paint(const std::vector<Layer>& likely, int y, Span x, Cut cut) {
  return std::ranges::all_of(likely, [&](const Layer& layer) {
    if (fragments_.group(layer) != no_group) return paint_face(layer, y, x, cut);
    const auto& color = fragments_.material(layer).cleared.ranges[0];
    for (std::size_t i = 0; i < 4; ++i)
      std::fill_n(row_from(x.begin).planes[i], x.size(), static_cast<float>(color[i].mid()));
    return true;
  });
}

const std::vector<int>& LaneTest::doubted(const std::vector<Layer>& likely, int y, Span x) {
  const auto offset = image_.offset(x.begin, y);
  const lanes::Codes codes{&image_.bytes[offset], (image_.bytes.size() - offset) / 4, largest_code_, reach_};

  const auto test = [&](Cut cut, std::vector<int>& columns) {
    columns.clear();
    if (paint(likely, y, x, cut))
      lanes::list_doubted(row_from(x.begin), x.size(), codes, x.begin, columns);
    else
      for (int column = x.begin; column < x.end; ++column) columns.push_back(column);
    if (const auto& aids = fragments_.aids(); aids.mask || aids.depth)
      std::erase_if(columns, [&](int column) { return aids.leave_out({column, y}); });
  };
  has_other_cut_ = false;
  test(Cut::First, doubted_);
  if (doubted_.empty() || !has_other_cut_) return doubted_;
  test(Cut::Last, also_doubted_);
  auto other = also_doubted_.begin();
  std::erase_if(doubted_, [&](int column) {
    while (other != also_doubted_.end() && *other < column) ++other;
    return other == also_doubted_.end() || *other != column;
  });
  return doubted_;
}

}  // namespace fogcheck
