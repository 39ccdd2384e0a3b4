#include "reference/judge/sureness.hpp"

#include <fmt/format.h>

#include <set>

#include "reference/judge/search.hpp"
#include "reference/raster/figures.hpp"

namespace fogcheck {
namespace {

/// A change of this many codes leaves a range and the margin of a warning, whichever way it is rounded.
constexpr double telling_codes = 3;
constexpr int samples_per_run = 8;

/// What a pixel can prove of a draw.
struct Proof {
  bool shows = false;       ///< The draw is sure to have a part in it.
  bool checks_fog = false;  ///< And some other factor would not pass.
};

/// Looks through the pixels for a proof of each draw.
class Survey {
 public:
  Survey(const Fragments& fragments, const Hypothesis& hypothesis)
      : fragments_(fragments), solver_(fragments), proofs_(fragments.trace().batches.size()) {
    solver_.assume(hypothesis);
    for (std::size_t batch = 0; batch < proofs_.size(); ++batch)
      if (fragments.geometry().group_of_batch[batch] == no_group) proofs_[batch] = {true, true};
    for (const auto& primitive : fragments.geometry().primitives)
      if (primitive.undefined) proofs_[primitive.batch] = {true, true};
    fragments.coverage().for_each_run([&](const Run& run) { look_at(run); });
    for (const auto& figure : fragments.geometry().figures) look_at(figure);
  }

  [[nodiscard]] const Proof& proof(std::size_t batch) const { return proofs_[batch]; }

 private:
  Proof& proof_of(PrimitiveId id) { return proofs_[fragments_.geometry().primitives[id].batch]; }

  void look_at(const Run& run) {
    const auto may_prove = [&](const Layer& layer) {
      return layer.presence != Presence::Possible && !proof_of(layer.primitive).checks_fog;
    };
    const int step = 1 + run.x.size() / samples_per_run;
    for (int x = run.x.begin + step / 2; x < run.x.end && std::ranges::any_of(run.layers, may_prove); x += step) {
      weigh(run, x);
      // A sheet proves as much as the weakest of its faces.
      std::array<Proof, mark_count> of_sheet;
      of_sheet.fill({true, true});
      for (std::size_t i = 0; i < run.layers.size(); ++i) {
        if (run.layers[i].presence != Presence::InSheet) continue;
        auto& sheet = of_sheet[run.layers[i].mark];
        sheet = {sheet.shows && if_there_[i].shows, sheet.checks_fog && if_there_[i].checks_fog};
      }
      for (std::size_t i = 0; i < run.layers.size(); ++i) {
        const auto& layer = run.layers[i];
        if (layer.presence == Presence::Possible) continue;
        const auto found = layer.presence == Presence::Certain ? if_there_[i] : of_sheet[layer.mark];
        auto& proof = proof_of(layer.primitive);
        proof = {proof.shows || found.shows, proof.checks_fog || found.checks_fog};
      }
    }
  }

  /// A figure proves something if its count would break without the pixels that can.
  void look_at(const Figure& figure) {
    auto& proof = proof_of(first_primitive(figure));
    for (const auto kind : {&Proof::checks_fog, &Proof::shows}) {
      const auto without = [&](PrimitiveId id, int x, int y) {
        const auto run = fragments_.coverage().run_at(x, y);
        const auto layer = std::ranges::lower_bound(run.layers, id, {}, &Layer::primitive);
        if (layer == run.layers.end() || layer->primitive != id || layer->mark == no_mark) return Evidence{};
        weigh(run, x);
        return Evidence{.may_be_there = !(if_there_[static_cast<std::size_t>(layer - run.layers.begin())].*kind)};
      };
      proof.*kind =
          proof.checks_fog || proof.*kind || !count_fragments(fragments_.geometry(), figure, without, false).empty();
    }
  }

  /// Sets what each layer proves if it is there, going down from the top with the least share that still shows.
  void weigh(const Run& run, int x) {
    solver_.solve({x, run.y}, run.layers, facts_, &each_);
    if_there_.assign(run.layers.size(), {});
    double through = 1, through_own = 1;
    for (auto i = run.layers.size(); i-- > 0;) {
      const auto& layer = run.layers[i];
      if (fragments_.group(layer) == no_group) break;
      // What the same draw or sheet covers, that draw or sheet shows.
      if (i + 1 < run.layers.size() && !is_of_one_piece(layer, run.layers[i + 1]))
        through *= std::exchange(through_own, 1);
      const auto& [passes, fragment, unfogged] = each_[i];
      const auto& law = solver_.law(layer);
      const auto alpha = law.has(Stage::Blend) && !fragment.undefined ? clamp(fragment.color[3]) : Interval(1);
      if (passes != Tristate::No && !(law.has(Stage::Blend) && fragments_.material(layer).blend_adds))
        through_own *= 1 - alpha.hi;
      const double share = through * alpha.lo;
      if_there_[i].shows = fragment.undefined || (passes == Tristate::Yes && is_telling(share));
      if_there_[i].checks_fog =
          if_there_[i].shows &&
          (fragment.undefined || !law.has(Stage::Fog) ||
           is_telling(share * fragments_.buffer().unit * fog_swing(law, unfogged, fragment.factor)));
    }
  }

  [[nodiscard]] bool is_of_one_piece(const Layer& a, const Layer& b) const {
    return fragments_.primitive(a).batch == fragments_.primitive(b).batch ||
           (a.presence == Presence::InSheet && a.mark == b.mark);
  }

  const Fragments& fragments_;
  Solver solver_;
  std::vector<Proof> proofs_;
  PixelFacts facts_;
  std::vector<LayerFacts> each_;
  std::vector<Proof> if_there_;
};

/// A pixel in an area, and not just a band along a crossing, where two surfaces' order is open.
std::optional<Pixel> find_open_order(const Fragments& fragments) {
  const auto& trace = fragments.trace();
  const int side = std::max(4, std::min(trace.width, trace.height) / 32);
  struct Column {
    int last_row = -2;
    int height = 0;
  };
  std::vector<Column> columns(static_cast<std::size_t>(trace.width));
  std::optional<Pixel> found;
  Pixel last{-2, -2};
  int in_a_row = 0;
  fragments.coverage().for_each_run([&](const Run& run) {
    for (int x = run.x.begin; run.order_is_open && x < run.x.end && !found; ++x) {
      auto& column = columns[static_cast<std::size_t>(x)];
      column = {run.y, column.last_row == run.y - 1 ? column.height + 1 : 1};
      if (std::exchange(last, {x, run.y}) != Pixel{x - 1, run.y}) in_a_row = 0;
      in_a_row = column.height >= side ? in_a_row + 1 : 0;
      if (in_a_row == side) found = {x - side / 2, run.y - side / 2};
    }
  });
  return found;
}

bool passes_when_blank(const Reference& reference) {
  const auto& fragments = reference.fragments();
  auto color = reference.the_case().scene.background;
  // An unfogged copy of a later clear is meant to look like it.
  const bool fogs =
      std::ranges::any_of(fragments.geometry().groups, [](const Group& g) { return g.state.shows_fog(); });
  for (const auto& batch : reference.trace().batches)
    if (const auto* clear = std::get_if<Clear>(&batch.shape); clear && fogs) color = clear->color;
  color[0] *= fragments.buffer().unit;
  const double margin = fragments.buffer().imprecision;
  const Comparison blank{
      fragments, {fragments.buffer().bits, [=](Pixel) { return color; }}, {margin, margin, margin, margin}};
  auto witnesses = first_witnesses(fragments);
  return Search(blank, reference.legal(), &witnesses).find_any().has_value();
}

bool has_undefined_input(const Reference& reference) {
  const auto& fragments = reference.fragments();
  Solver solver(fragments);
  solver.assume(reference.legal().hypothesis(reference.legal().nominal()));
  PixelFacts facts;
  bool found = reference.trace().undefined;
  fragments.coverage().for_each_run([&](const Run& run) {
    if (found || fragments.group(run.layers.back()) == no_group) return;
    solver.solve({run.x.begin, run.y}, run.layers, facts);
    found = facts.top.undefined ||
            std::ranges::any_of(facts.allowed, [](const auto& option) { return !option.color[0].is_bounded(); });
  });
  return found;
}

std::string why_it_may_be_absent(const Batch& batch) {
  const auto* draw = std::get_if<Draw>(&batch.shape);
  const auto& params = batch.state.params;
  std::string advice =
      !draw                           ? "Keep its position inside the view, and off the borders of pixels."
      : draw->shape() == Shape::Point ? "Keep points inside the view, and off the near and far planes."
      : draw->shape() == Shape::Line || params.choice(Param::PolygonMode) == gl::line
          ? "A line may lose a pixel and stray by one, so make it, or each diagonal segment of a strip, at least 4 "
            "pixels long, and keep it off the "
            "picture's border."
          : "Keep faces off the near and far planes, cut huge ones with \"grid\" or move the near plane out, and "
            "make tiny ones larger than a pixel. A polygon must be flat and convex.";
  if (params.on(Param::DepthTest))
    advice += " Its depth must differ from what is there, and not depend on polygon_offset.";
  if (params.on(Param::AlphaTest)) advice += " Its alpha must differ from alpha_ref.";
  return advice;
}

}  // namespace

bool is_telling(double change) { return change >= telling_codes * code_step(8); }

double fog_swing(const Law& law, const ColorRange& unfogged, Interval factor) {
  auto thickest = unfogged, clear = unfogged;
  law.mix(thickest, 0, law.color);
  law.mix(clear, 1, law.color);
  double contrast = 0;
  for (std::size_t i = 0; i < 3; ++i) contrast = std::max(contrast, std::abs(clear[i].mid() - thickest[i].mid()));
  return contrast * std::max(factor.lo, 1 - factor.hi);
}

std::optional<std::string> find_blind_spot(const Reference& reference) {
  const auto& fragments = reference.fragments();
  const auto& the_case = reference.the_case();
  const auto& batches = reference.trace().batches;
  if (fragments.geometry().groups.empty()) return std::nullopt;
  if (const auto pixel = find_open_order(fragments))
    return fmt::format(
        "{}: around pixel [{}, {}] it is too close in depth to another surface to say "
        "which shows. Move them apart, or move the near plane out.",
        fragments.batch(fragments.coverage().run_at(pixel->x, pixel->y).layers.back()).place, pixel->x, pixel->y);

  const auto nominal = reference.legal().hypothesis(reference.legal().nominal());
  const Survey sure(fragments, nominal);
  std::optional<Fragments> exact;
  std::optional<Survey> visible;
  std::set<int> checked_groups;
  for (std::size_t index = 0; index < batches.size(); ++index)
    if (sure.proof(index).checks_fog) checked_groups.insert(fragments.geometry().group_of_batch[index]);
  bool any_shows = false;
  for (std::size_t index = 0; index < batches.size(); ++index) {
    const auto& batch = batches[index];
    if (std::holds_alternative<Clear>(batch.shape)) continue;
    any_shows |= sure.proof(index).shows;
    const auto group = fragments.geometry().group_of_batch[index];
    if (sure.proof(index).checks_fog || (sure.proof(index).shows && checked_groups.contains(group))) continue;
    if (sure.proof(index).shows)
      return fmt::format(
          "{}: its fog is nowhere checked, as any factor would pass. Give it a colour that differs from "
          "the fog's, and let enough of it show.",
          batch.place);
    if (!visible) {
      auto options = fragments.options();
      options.exact = true;
      visible.emplace(exact.emplace(reference.trace(), options), nominal);
    }
    if (visible->proof(index).shows)
      return fmt::format("{}: no pixel of it is certain, so an empty picture would pass for it. {}", batch.place,
                         why_it_may_be_absent(batch));
  }

  if (any_shows && passes_when_blank(reference) && !has_undefined_input(reference))
    return "geometry: all of it comes out as the background, so an empty picture would pass. Bring some of it out of "
           "the "
           "fog, or give the background another colour.";
  const auto clears = std::ranges::count(fragments.geometry().group_of_batch, no_group);
  if (!any_shows && clears == 1 && the_case.expect.empty() && !has_queries_or_errors(the_case.scene) &&
      !has_undefined_input(reference))
    return "geometry: none of it is in view and unculled, so an empty picture would pass. The camera looks along -z, "
           "and "
           "with no \"projection\" it sees only -1 to 1. If that is meant, \"expect\" the background at some pixel.";
  return std::nullopt;
}

}  // namespace fogcheck
