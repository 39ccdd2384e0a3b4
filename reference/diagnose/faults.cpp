// The mistakes that drivers are known to make, or easily could. To add one, add a row.
#include <fmt/core.h>

#include <numbers>

#include "reference/diagnose/diagnose.hpp"

namespace fogcheck {
namespace {

using enum Param;
using Text = std::string;

ParamValues& params(Batch& batch) { return batch.state.params; }
int mode(Batch& batch) { return batch.state.curve().mode; }
Text mode_name(int value) { return gl_spelling(tokens::modes, value).substr(3); }
bool is_linear(Batch& batch) { return mode(batch) == gl::linear; }
bool is_measured(Batch& batch) { return std::holds_alternative<Draw>(batch.shape) && !has_explicit_distance(batch); }
bool has_coord(Batch& batch) { return has_explicit_distance(batch); }
bool always(Batch&) { return true; }

void set_mode(Batch& batch, int value) {
  params(batch).set(Mode, value);
  if (!batch.state.program.fog_options.empty()) batch.state.program.fog_options = {value};
}

void switch_off(Batch& batch) {
  params(batch).set(Enabled, 0);
  batch.state.program.fog_options.clear();
}

/// A mistake in fogged batches that meet a condition.
template <class When, class Change>
Fault fault(Text id, Text words, When when, Change change) {
  return {std::move(id), [=, sentence = std::move(words)](Batch& batch) {
            if (!is_fogged(batch) || !when(batch)) return Text();
            change(batch);
            return sentence;
          }};
}

template <class When, class Value>
Fault flag(Text id, Text sentence, When when, Value Mistakes::* member, std::type_identity_t<Value> value) {
  return fault(std::move(id), std::move(sentence), when, [=](Batch& batch) { batch.mistakes.*member = value; });
}

Fault with_breadth(Cause::Breadth breadth, Fault made) {
  made.breadth = breadth;
  return made;
}

template <class When>
Fault absence(Text id, Text sentence, When when) {
  return with_breadth(Cause::Breadth::Absence, fault(std::move(id), std::move(sentence), when, switch_off));
}

auto is_on(Param param) {
  return [=](Batch& batch) { return params(batch).on(param); };
}

Fault wrong_mode(int drawn, int asked) {
  return fault(
      fmt::format("{}-for-{}", folded(mode_name(drawn)), folded(mode_name(asked))),
      fmt::format("matches {}; {} was asked for", mode_name(drawn), mode_name(asked)),
      [=](Batch& b) { return mode(b) == asked; }, [=](Batch& b) { set_mode(b, drawn); });
}

/// `formula` is given the density that was set.
Fault wrong_density(Text id, int only_mode, double (*actual)(double), const char* formula) {
  return {std::move(id), [=](Batch& batch) {
            if (!is_fogged(batch) || is_linear(batch) || (only_mode != 0 && mode(batch) != only_mode)) return Text();
            const double density = params(batch).number(Density);
            params(batch).set(Density, actual(density));
            return fmt::format("density acts as {:.3g}, which is {}", actual(density),
                               fmt::format(fmt::runtime(formula), fmt::format("{:.3g}", density)));
          }};
}

Fault wrong_input(Text id, const Text& used, Mistakes::Input input) {
  return with_breadth(
      Cause::Breadth::Curve, fault(std::move(id), used + " was used for the distance", is_measured, [=](Batch& batch) {
        batch.mistakes.input = input;
        batch.mistakes.screen_linear = input == Mistakes::Input::WindowDepth || input == Mistakes::Input::DeviceDepth;
      }));
}

Fault wrong_distance_mode(Text id, Text sentence, int asked, int drawn) {
  return fault(
      std::move(id), std::move(sentence),
      [=](Batch& b) { return is_measured(b) && params(b).choice(Distance) == asked; },
      [=](Batch& b) { params(b).set(Distance, drawn); });
}

Fault coarse_color(double (*cut)(double value, double codes)) {
  return fault("color-565", "the fog colour was cut to 5, 6 and 5 bits", always, [=](Batch& b) {
    for (std::size_t i = 0; i < 3; ++i) params(b)[Color][i] = cut(params(b)[Color][i], i == 1 ? 63 : 31);
  });
}

void add_presence_faults(std::vector<Fault>& faults) {
  const auto inverted = [](Batch& b) { return is_linear(b) && params(b).number(Start) > params(b).number(End); };
  const auto is_image = [](Batch& b) { return std::holds_alternative<RasterImage>(b.shape); };
  const auto is_kind = [](int first, int last) {
    return [=](Batch& b) {
      const auto* draw = std::get_if<Draw>(&b.shape);
      return draw && draw->primitive >= first && draw->primitive <= last;
    };
  };
  faults.insert(faults.end(),
                {absence("inverted-off", "inverted fog was switched off", inverted),
                 absence("not-applied-to-images", "fog was not applied to bitmaps and pixel rectangles", is_image),
                 flag("images-at-zero", "bitmaps and pixel rectangles were fogged as if at distance 0", is_image,
                      &Mistakes::on_distance, [](Interval) { return Interval(0); }),
                 absence("not-applied-to-points", "fog was not applied to points", is_kind(gl::points, gl::points)),
                 absence("not-applied-to-lines", "fog was not applied to lines", is_kind(gl::lines, gl::line_strip)),
                 with_breadth(Cause::Breadth::Symptom, fault("not-applied", "fog was not applied", always, switch_off)),
                 {"nothing-drawn",
                  [](Batch& b) {
                    return (b.mistakes.invisible = !std::holds_alternative<Clear>(b.shape)) ? "nothing was drawn" : "";
                  },
                  Cause::Breadth::Symptom},
                 with_breadth(Cause::Breadth::Symptom, flag("full-fog", "the fog was at its thickest everywhere",
                                                            always, &Mistakes::factor_bounds, Interval(0))),
                 {"points-displaced",
                  [=](Batch& b) {
                    return (b.mistakes.displaced = is_kind(gl::points, gl::points)(b))
                               ? "wide points are rightly fogged, but out of place"
                               : "";
                  }},
                 {"applied-when-off",
                  [](Batch& b) {
                    if (is_fogged(b) || params(b).on(Enabled) || std::holds_alternative<Clear>(b.shape)) return "";
                    params(b).set(Enabled, 1);
                    return "fog was applied while it was disabled";
                  }},
                 {"over-shader", [](Batch& b) {
                    b.mistakes.over_shader =
                        !is_fogged(b) && params(b).on(Enabled) && b.state.program.fragment != FragmentStage::Fixed;
                    return b.mistakes.over_shader ? "fixed fog was applied on top of a fragment shader" : "";
                  }}});
}

void add_curve_faults(std::vector<Fault>& faults) {
  using std::numbers::ln2, std::numbers::log2e;
  for (const int asked : {gl::exp2, gl::exp, gl::linear})
    for (const int drawn : {gl::exp, gl::exp2, gl::linear})
      if (drawn != asked) faults.push_back(wrong_mode(drawn, asked));
  const auto set = [](Param param, double value) { return [=](Batch& b) { params(b).set(param, value); }; };
  faults.insert(
      faults.end(),
      {wrong_density(
           "density-log2e", 0, [](double d) { return d * log2e; }, "{} x log2(e)"),
       wrong_density(
           "density-ln2", 0, [](double d) { return d * ln2; }, "{} x ln(2): a power of 2 stands for exp"),
       wrong_density(
           "density-sqrt-log2e", gl::exp2, [](double d) { return d * std::sqrt(log2e); }, "{} x sqrt(log2(e))"),
       wrong_density(
           "density-sqrt-ln2", gl::exp2, [](double d) { return d * std::sqrt(ln2); },
           "{} x sqrt(ln(2)): a power of 2 stands for exp"),
       wrong_density(
           "density-unsquared", gl::exp2, [](double d) { return std::sqrt(d); },
           "sqrt({}): EXP2 squares the distance only"),
       wrong_density(
           "density-squared", 0, [](double d) { return d * d; }, "{} squared"),
       wrong_density(
           "density-clamped", 0, [](double d) { return std::min(d, 1.0); }, "{} clamped to 1"),
       fault(
           "distance-unsquared", "EXP2 squares the density only", [](Batch& b) { return mode(b) == gl::exp2; },
           [](Batch& b) {
             set_mode(b, gl::exp);
             params(b).set(Density, params(b).number(Density) * params(b).number(Density));
           }),
       fault("range-sorted", "start and end were put in rising order", is_linear,
             [](Batch& b) {
               if (params(b).number(Start) > params(b).number(End)) std::swap(params(b)[Start], params(b)[End]);
             }),
       fault("range-swapped", "start and end were swapped", is_linear,
             [](Batch& b) { std::swap(params(b)[Start], params(b)[End]); }),
       fault("range-not-negative", "a negative start or end was raised to 0", is_linear,
             [](Batch& b) {
               for (const auto p : {Start, End}) params(b).set(p, std::max(params(b).number(p), 0.0));
             }),
       fault("range-truncated", "start or end lost its fraction", is_linear,
             [](Batch& b) {
               for (const auto p : {Start, End}) params(b).set(p, std::trunc(params(b).number(p)));
             }),
       fault("range-truncated", "start or end lost its fraction", is_linear,
             [](Batch& b) { params(b).set(End, std::trunc(params(b).number(End))); }),
       fault("exp-from-start", "exponential fog begins only at FOG_START", std::not_fn(is_linear),
             [](Batch& b) { b.mistakes.clear_up_to = params(b).number(Start); }),
       fault("start-ignored", "start acts as 0", is_linear, set(Start, 0)),
       flag("factor-unclamped-above", "the factor was not clamped to 1", always, &Mistakes::factor_bounds, {0, 1e30}),
       flag("factor-unclamped-below", "the factor was not clamped to 0", always, &Mistakes::factor_bounds, {-1e30, 1}),
       flag("factor-unclamped", "the factor was not clamped", always, &Mistakes::factor_bounds, {-1e30, 1e30}),
       flag("factor-reversed", "the blend is reversed: 1 - f stands for f", always, &Mistakes::on_factor,
            [](Interval f) { return Interval(1) - f; }),
       flag("factor-squared", "fog was applied twice", always, &Mistakes::on_factor, square),
       flag("factor-smoothed", "the factor went through a smoothstep", always, &Mistakes::on_factor,
            [](Interval f) { return Interval(f.lo * f.lo * (3 - 2 * f.lo), f.hi * f.hi * (3 - 2 * f.hi)); })});
}

void add_distance_faults(std::vector<Fault>& faults) {
  using Input = Mistakes::Input;
  const auto sourced = [](int source) {
    return [=](Batch& b) { return params(b).choice(Source) == source && b.state.program.vertex == VertexStage::Fixed; };
  };
  faults.insert(
      faults.end(),
      {flag("coord-absolute", "the absolute value of the fog coordinate was used", has_coord, &Mistakes::on_distance,
            abs),
       flag("coord-absolute", "the absolute value of the fog coordinate was used", has_coord, &Mistakes::input,
            Input::AbsoluteCoord),
       flag("coord-not-negative", "a negative fog coordinate was raised to 0", has_coord, &Mistakes::on_distance,
            [](Interval c) { return clamp(c, {0, infinity}); }),
       flag("coord-clamped", "the fog coordinate was clamped to 0..1", has_coord, &Mistakes::on_distance,
            [](Interval c) { return clamp(c); }),
       fault("coord-ignored", "depth was used although the source is the fog coordinate", sourced(gl::fog_coord),
             [](Batch& b) { params(b).set(Source, gl::fragment_depth); }),
       fault(
           "depth-ignored", "the fog coordinate was used although the source is depth",
           [=](Batch& b) {
             const auto* draw = std::get_if<Draw>(&b.shape);
             return sourced(gl::fragment_depth)(b) && draw && draw->fog_coords.back() != 0;
           },
           [](Batch& b) { params(b).set(Source, gl::fog_coord); }),
       wrong_distance_mode("plane-for-radial", "the distance is planar; radial was asked for", gl::eye_radial,
                           gl::eye_plane_absolute),
       wrong_distance_mode("radial-for-plane", "the distance is radial; planar was asked for", gl::eye_plane_absolute,
                           gl::eye_radial),
       wrong_distance_mode("sign-lost", "EYE_PLANE lost the sign of z", gl::eye_plane, gl::eye_plane_absolute),
       fault(
           "distance-mode-ignored", "the distance is |z|, whatever the distance mode",
           [](Batch& b) { return is_measured(b) && params(b).choice(Distance) != any_distance; },
           [](Batch& b) { params(b).set(Distance, gl::eye_plane_absolute); }),
       wrong_input("signed-z", "-z in eye space, with its sign,", Input::NegatedZ),
       wrong_input("window-depth", "window depth", Input::WindowDepth),
       wrong_input("device-depth", "normalised device depth", Input::DeviceDepth),
       wrong_input("clip-w", "clip w", Input::ClipW), wrong_input("clip-z", "clip z", Input::ClipZ),
       wrong_input("frag-coord", "gl_FragCoord.z / gl_FragCoord.w", Input::FragCoord),
       wrong_input("object-z", "z before the modelview matrix", Input::ObjectZ),
       flag("screen-linear", "fog was interpolated with no perspective correction", always, &Mistakes::screen_linear,
            true),
       flag("flat", "flat shading made the fog flat too", is_on(FlatShading), &Mistakes::flat, true)});
}

void add_color_faults(std::vector<Fault>& faults) {
  using Alpha = Mistakes::Alpha;
  using Order = Mistakes::Order;
  const auto sums = [](Batch& b) { return params(b).on(ColorSum) || params(b).on(SeparateSpecular); };
  const auto has_option = [](Batch& b) { return !b.state.program.fog_options.empty(); };
  faults.insert(
      faults.end(),
      {flag("alpha-fogged", "alpha was fogged", always, &Mistakes::alpha, Alpha::Fogged),
       flag("alpha-opaque", "fog made alpha 1", always, &Mistakes::alpha, Alpha::Opaque),
       flag("alpha-factor", "the factor was written to alpha", always, &Mistakes::alpha, Alpha::Factor),
       flag("alpha-scaled", "alpha was multiplied by the factor", always, &Mistakes::alpha, Alpha::Scaled),
       flag("color-unclamped", "the fog colour was not clamped", always, &Mistakes::unclamped_color, true),
       fault("color-black", "the fog colour acts as black", always, [](Batch& b) { params(b)[Color] = {}; }),
       fault("color-swapped", "red and blue of the fog colour were swapped", always,
             [](Batch& b) { std::swap(params(b)[Color][0], params(b)[Color][2]); }),
       fault("color-premultiplied", "the fog colour was multiplied by its alpha", always,
             [](Batch& b) {
               for (std::size_t i = 0; i < 3; ++i) params(b)[Color][i] *= params(b)[Color][3];
             }),
       coarse_color([](double v, double codes) { return std::round(v * codes) / codes; }),
       coarse_color([](double v, double codes) { return std::floor(v * codes) / codes; }),
       flag("additive", "the fog colour was added, and the fragment not dimmed", always, &Mistakes::additive, true),
       flag("linear-light", "the colours were taken as sRGB and blended in linear light", always,
            &Mistakes::linear_light, true),
       flag("sum-unclamped", "the colour sum was not clamped before fog", sums, &Mistakes::unclamped_sum, true),
       flag("sum-lost", "the secondary colour was lost", sums, &Mistakes::no_sum, true),
       flag("vertex-unclamped", "the vertex's colour was not clamped before fog", std::not_fn(sums),
            &Mistakes::unclamped_vertex, true),
       flag("output-unclamped", "the program's colour was not clamped before fog", has_option, &Mistakes::unclamped_sum,
            true),
       flag("option-blends-input", "the fog option blends the vertex colour, not the program's", has_option,
            &Mistakes::option_blends_input, true),
       flag("before-texture", "fog was applied before texturing", is_on(Texture), &Mistakes::order,
            Order::BeforeTexture),
       flag("before-sum", "fog was applied before the colour sum", sums, &Mistakes::order, Order::BeforeSum),
       flag("after-blend", "fog was applied after blending", is_on(Blend), &Mistakes::order, Order::AfterBlend),
       flag("after-srgb", "fog was applied after sRGB encoding", is_on(Srgb), &Mistakes::order, Order::AfterSrgb)});
}

}  // namespace

std::string_view rule_broken_by(std::string_view cause_id) {
  constexpr std::pair<std::string_view, std::string_view> by_part[] = {{"-for-exp2", "EQ-EXP2"},
                                                                       {"unsquared", "EQ-EXP2"},
                                                                       {"density-sqrt", "EQ-EXP2"},
                                                                       {"-for-exp", "EQ-EXP"},
                                                                       {"density-clamped", "EQ-DENSITY-RANGE"},
                                                                       {"density-", "EQ-EXP"},
                                                                       {"-for-linear", "EQ-LINEAR"},
                                                                       {"inverted", "EQ-INVERTED"},
                                                                       {"range-sorted", "EQ-INVERTED"},
                                                                       {"range-not-negative", "EQ-NEG-RANGE"},
                                                                       {"range-", "EQ-LINEAR"},
                                                                       {"start-ignored", "EQ-LINEAR"},
                                                                       {"factor-unclamped", "EQ-CLAMP"},
                                                                       {"alpha-", "BLEND-ALPHA"},
                                                                       {"color-unclamped", "COLOR-CLAMP-USE"},
                                                                       {"color-", "BLEND-RGB"},
                                                                       {"additive", "BLEND-RGB"},
                                                                       {"factor-", "BLEND-RGB"},
                                                                       {"not-applied", "BLEND-RGB"},
                                                                       {"coord-ignored", "COORD-SOURCE"},
                                                                       {"screen-linear", "INTERP-PERSP"}};
  const auto* found = std::ranges::find_if(
      by_part, [&](const auto& row) { return cause_id.find(row.first) != std::string_view::npos; });
  return found == std::end(by_part) ? std::string_view() : found->second;
}

const std::vector<Fault>& named_faults() {
  static const auto all = [] {
    std::vector<Fault> faults;
    add_presence_faults(faults);
    std::vector<Fault> curves;
    add_curve_faults(curves);
    for (const auto& curve : curves) faults.push_back(with_breadth(Cause::Breadth::Curve, curve));
    add_distance_faults(faults);
    add_color_faults(faults);
    return faults;
  }();
  return all;
}

}  // namespace fogcheck
