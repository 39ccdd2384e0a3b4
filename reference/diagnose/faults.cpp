// The mistakes that drivers are known to make, or easily could. To add one, add a row here, or in the
// tables of distances and of colours beside this file.
#include <fmt/format.h>

#include <numbers>

#include "reference/diagnose/fault_rows.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace fault_rows {
namespace {

using Cause::Breadth::Curve, Cause::Breadth::Symptom;

bool uses_range(const Group& group) { return group.state.curve().uses_range(); }
bool is_under_look(const Group& group) { return group.traits.has_look; }
bool has_option(const Group& group) { return !group.state.program.fog_options.empty(); }
bool sums(const Group& g) { return g.state.params.on(Param::ColorSum) || g.state.params.on(Param::SeparateSpecular); }
bool has_wild_color(const Group& group) {
  return std::ranges::any_of(group.state.params[Param::Color],
                             [](double channel) { return channel < 0 || channel > 1; });
}
GroupTest has_mode(int mode) {
  return [=](const Group& g) { return g.state.curve().mode() == mode; };
}

void set_mode(State& state, int mode) {
  state.params.set(Param::Mode, mode);
  if (!state.program.fog_options.empty()) state.program.fog_options = {mode};
}

void switch_off(State& state) {
  state.params.set(Param::Enabled, 0);
  state.program.fog_options.clear();
}

Bend bounded_by(Interval bounds) {
  return [=](const Group&, Law& law) { law.factor_bounds = bounds; };
}
Bend mixed_by(MixRule mix) {
  return [=](const Group&, Law& law) { law.mix = mix; };
}
Bend without(Stage stage) {
  return [=](const Group&, Law& law) { std::erase(law.before_tests, stage); };
}

/// Takes away the clamp that comes before fog.
void unclamp_input(const Group& /*group*/, Law& law) {
  auto& stages = law.before_tests;
  const auto fog = std::ranges::find(stages, Stage::Fog);
  stages.erase(std::remove(stages.begin(), fog, Stage::Clamp), fog);
}

Bend fog_before(Stage next) {
  return [=](const Group&, Law& law) {
    auto& stages = law.before_tests;
    if (const auto fog = std::ranges::find(stages, Stage::Fog); fog != stages.end())
      std::rotate(std::find(stages.begin(), fog, next), fog, stages.end());
  };
}

Bend fog_after(Stage earlier) {
  return [=](const Group&, Law& law) {
    const auto place = std::ranges::find(law.after_tests, earlier);
    if (place != law.after_tests.end() && std::erase(law.before_tests, Stage::Fog) > 0)
      law.after_tests.insert(place + 1, Stage::Fog);
  };
}

Fault wrong_mode(const Token& drawn, const Token& asked, std::string_view rule, bool in_options) {
  auto fault = in_state(
      {fmt::format("{}-for-{}", drawn.name, asked.name), rule,
       fmt::format("matches {}; {} was asked for", drawn.gl_name.substr(3), asked.gl_name.substr(3))},
      [=, is_asked = has_mode(asked.value)](const Group& g) { return is_asked(g) && (in_options || !has_option(g)); },
      [mode = drawn.value](State& state) { set_mode(state, mode); });
  fault.kin = "mode";
  return fault;
}

Fault wrong_density(Name name, GroupTest when, double (*actual)(double)) {
  name.sentence = "density acts as " + name.sentence;
  return in_params(
      std::move(name), [when = std::move(when)](const Group& g) { return !uses_range(g) && when(g); },
      [=](ParamValues& p) { p.set(Param::Density, actual(p.number(Param::Density))); });
}

template <Interval (*alpha_of)(Interval alpha, Interval factor, double fog_alpha)>
void mix_with_alpha(ColorRange& color, Interval factor, const Color& fog) {
  mix_rgb(color, factor, fog);
  color[3] = alpha_of(color[3], factor, fog[3]);
}

/// Where a control shows 0 or 1, the colour may have been beyond that.
void mix_unclamped(ColorRange& color, Interval factor, const Color& fog) {
  constexpr double furthest = 4;
  for (std::size_t i = 0; i < 3; ++i)
    color[i] = {color[i].lo > 0 ? color[i].lo : -furthest, color[i].hi < 1 ? color[i].hi : furthest};
  mix_rgb(color, factor, fog);
}

Fault unclamped_in_company() {
  auto fault = in_law(
      {"input-unclamped", "ORDER-TEX-SUM", "a colour outside 0..1 was not clamped before fog"},
      [](const Group& g) { return g.traits.has_company; }, mixed_by(mix_unclamped));
  fault.is_loose = true;
  return fault;
}

Interval fogged_alpha(Interval alpha, Interval factor, double fog) { return blend(factor, alpha, fog); }
Interval opaque_alpha(Interval /*alpha*/, Interval /*factor*/, double /*fog*/) { return 1; }
Interval factor_as_alpha(Interval /*alpha*/, Interval factor, double /*fog*/) { return factor; }
Interval scaled_alpha(Interval alpha, Interval factor, double /*fog*/) { return alpha * factor; }

/// From a colour that was fogged towards the inverse of the fog colour.
void mix_again(ColorRange& color, Interval factor, const Color& fog) {
  for (std::size_t i = 0; i < 3; ++i) color[i] = color[i] + blend(factor, 0, 2 * fog[i] - 1);
}

/// With company it shows in the control, whose fog colour is the inverse of the scene's.
Fault applied_when_off() {
  const auto misread = [](Group& group) {
    const bool is_off = !group.state.shows_fog() && !group.state.params.on(Param::Enabled);
    // A control has no fog option.
    group.traits.has_company &= !is_off && !has_option(group);
    if (is_off) group.state.params.set(Param::Enabled, 1);
    return is_off || group.traits.has_company || group.traits.has_clear_control
               ? "fog was applied while it was disabled"
               : "";
  };
  const auto bend = [](const Group& group, Law& law) {
    law.fogs_control = group.traits.has_clear_control;
    if (group.traits.has_company && !law.fogs_control) law.mix = mix_again;
  };
  Fault fault{applied_when_off_id, "BLEND-OFF", misread, bend};
  // A control has no stage after fog, and one of those may be what sets the bug off.
  fault.blind_to = stages_after_fog();
  return fault;
}

std::vector<Fault> presence_faults() {
  // A program's fog option takes the place of FOG and FOG_MODE, so a mistake in those may well spare it.
  const Name not_applied{"not-applied", "BLEND-RGB", "fog was not applied"};
  const auto under_shader = [](Group& group) {
    auto& state = group.state;
    if (state.shows_fog() || !state.params.on(Param::Enabled)) return "";
    state.program.fragment = FragmentStage::Fixed;
    return "fixed fog was applied on top of a fragment shader";
  };
  return {in_law({"images-at-zero", {}, "bitmaps and pixel rectangles were fogged as if at distance 0"}, is_image,
                 before_factor([](const FogCurve&, Interval) { return Interval(0); })),
          in_state(not_applied, std::not_fn(has_option), switch_off, Symptom),
          in_state(not_applied, always, switch_off, Symptom),
          in_law({"full-fog", {}, "the fog was at its thickest everywhere"}, always, bounded_by(0), Symptom),
          applied_when_off(),
          {"over-shader", {}, under_shader, [](const Group&, Law& law) {
             std::erase_if(law.before_tests,
                           [](Stage stage) { return stage == Stage::Texture || stage == Stage::Sum; });
             law.before_tests.insert(law.before_tests.begin(), Stage::Program);
           }}};
}

std::vector<Fault> wrong_modes() {
  constexpr std::pair<int, std::string_view> rules[] = {
      {gl::exp2, "EQ-EXP2"}, {gl::exp, "EQ-EXP"}, {gl::linear, "EQ-LINEAR"}};
  std::vector<Fault> faults;
  for (const auto& [asked, rule] : rules)
    for (const int drawn : {gl::exp, gl::exp2, gl::linear})
      for (const bool in_options : {false, true})
        if (drawn != asked)
          faults.push_back(
              wrong_mode(*find_token(tokens::modes, drawn), *find_token(tokens::modes, asked), rule, in_options));
  return faults;
}

std::vector<Fault> parameter_faults() {
  using Param::Density, Param::Start, Param::End;
  using std::numbers::ln2, std::numbers::log2e;
  const auto each_end = [](double (*change)(double)) {
    return [=](ParamValues& p) {
      for (const auto param : {Start, End}) p.set(param, change(p.number(param)));
    };
  };
  const Name truncated{"range-truncated", "EQ-LINEAR", "start or end lost its fraction"};
  return {
      wrong_density({"density-log2e", "EQ-EXP", "log2(e) times what was set"}, always,
                    [](double d) { return d * log2e; }),
      wrong_density({"density-ln2", "EQ-EXP", "ln(2) times what was set: a power of 2 stands for exp"}, always,
                    [](double d) { return d * ln2; }),
      wrong_density({"density-sqrt-log2e", "EQ-EXP2", "sqrt(log2(e)) times what was set"}, has_mode(gl::exp2),
                    [](double d) { return d * std::sqrt(log2e); }),
      wrong_density({"density-sqrt-ln2", "EQ-EXP2", "sqrt(ln(2)) times what was set: a power of 2 stands for exp"},
                    has_mode(gl::exp2), [](double d) { return d * std::sqrt(ln2); }),
      wrong_density({"density-unsquared", "EQ-EXP2", "the square root of what was set: EXP2 squares the distance only"},
                    has_mode(gl::exp2), [](double d) { return std::sqrt(d); }),
      wrong_density({"density-squared", "EQ-EXP", "the square of what was set"}, always,
                    [](double d) { return d * d; }),
      wrong_density({"density-clamped", "EQ-DENSITY-RANGE", "if clamped to 1"}, always,
                    [](double d) { return std::min(d, 1.0); }),
      in_state({"distance-unsquared", "EQ-EXP2", "EXP2 squares the density only"}, has_mode(gl::exp2),
               [](State& state) {
                 set_mode(state, gl::exp);
                 state.params.set(Density, state.params.number(Density) * state.params.number(Density));
               }),
      in_params({"range-sorted", "EQ-INVERTED", "start and end were put in rising order"}, uses_range,
                [](ParamValues& p) {
                  if (p.number(Start) > p.number(End)) std::swap(p[Start], p[End]);
                }),
      in_params({"range-swapped", "EQ-LINEAR", "start and end were swapped"}, uses_range,
                [](ParamValues& p) { std::swap(p[Start], p[End]); }),
      in_params({"range-not-negative", "EQ-NEG-RANGE", "a negative start or end was raised to 0"}, uses_range,
                each_end([](double v) { return std::max(v, 0.0); })),
      in_params({"range-not-negative", "EQ-NEG-RANGE", "a negative start was raised to 0"}, uses_range,
                [](ParamValues& p) { p.set(Start, std::max(p.number(Start), 0.0)); }),
      in_params(truncated, uses_range, each_end([](double v) { return std::trunc(v); })),
      in_params(truncated, uses_range, [](ParamValues& p) { p.set(End, std::trunc(p.number(End))); }),
      in_law({"exp-from-start", {}, "exponential fog begins only at FOG_START"}, std::not_fn(uses_range),
             before_factor([](const FogCurve& curve, Interval c) { return clamp(c - curve.start, {0, infinity}); })),
      in_law({"exp-until-end", {}, "exponential fog is full beyond FOG_END"}, std::not_fn(uses_range),
             [](const Group&, Law& law) {
               law.factor = [inner = law.factor](const FogCurve& curve, const Site& site, Interval bounds) {
                 const auto right = inner(curve, site, bounds);
                 return Interval(site.distance.hi > curve.end ? 0 : right.lo,
                                 site.distance.lo > curve.end ? 0 : right.hi);
               };
             }),
      in_params({"density-ignored", "EQ-EXP", "density acts as 1"}, std::not_fn(uses_range), set(Density, 1)),
      in_params({"start-ignored", "EQ-LINEAR", "start acts as 0"}, uses_range, set(Start, 0)),
      in_params({"numbers-ignored", {}, "density, start and end act as their initial values"}, always,
                [](ParamValues& p) {
                  for (const auto param : {Density, Start, End}) p[param] = info(param).initial;
                })};
}

std::vector<Fault> factor_faults() {
  constexpr double huge = 1e30;

  return {
      in_law({"factor-unclamped-above", "EQ-CLAMP", "the factor was not clamped to 1"}, always, bounded_by({0, huge})),
      in_law({"factor-unclamped-below", "EQ-CLAMP", "the factor was not clamped to 0"}, always, bounded_by({-huge, 1})),
      in_law({"factor-unclamped", "EQ-CLAMP", "the factor was not clamped"}, always, bounded_by({-huge, huge})),
      in_law({"factor-reversed", "BLEND-RGB", "the blend is reversed: 1 - f stands for f"}, always,
             after_factor([](Interval f) { return Interval(1) - f; })),
      in_law({"factor-squared", "BLEND-RGB", "fog was applied twice"}, always,
             after_factor([](Interval f) { return square(f); })),
      in_law({"factor-smoothed", "BLEND-RGB", "the factor went through a smoothstep"}, always,
             after_factor([](Interval f) { return formula::hermite(clamp(f)); }))};
}

std::vector<Fault> mix_faults() {
  return {in_law({"alpha-fogged", "BLEND-ALPHA", "alpha was fogged"}, always, mixed_by(mix_with_alpha<fogged_alpha>)),
          in_law({"alpha-opaque", "BLEND-ALPHA", "fog made alpha 1"}, always, mixed_by(mix_with_alpha<opaque_alpha>)),
          in_law({"alpha-factor", "BLEND-ALPHA", "the factor was written to alpha"}, always,
                 mixed_by(mix_with_alpha<factor_as_alpha>)),
          in_law({"alpha-scaled", "BLEND-ALPHA", "alpha was multiplied by the factor"}, always,
                 mixed_by(mix_with_alpha<scaled_alpha>)),
          in_law({"color-unclamped", "COLOR-CLAMP-USE", "the fog colour was not clamped"}, has_wild_color,
                 [](const Group& group, Law& law) { law.color = group.state.params[Param::Color]; }),
          in_law({"additive", "BLEND-RGB", "the fog colour was added, and the fragment not dimmed"}, always,
                 mixed_by([](ColorRange& color, Interval factor, const Color& fog) {
                   for (std::size_t i = 0; i < 3; ++i) color[i] = color[i] + blend(factor, 0, fog[i]);
                 })),
          in_law({"linear-light", {}, "the colours were taken as sRGB and blended in linear light"}, always,
                 [](const Group&, Law& law) { law.light = Light::Srgb; }),
          in_law({"stored-light", {}, "the stored values were blended, and not linear light"}, is_under_look,
                 [](const Group&, Law& law) { law.light = Light::Stored; })};
}

std::vector<Fault> stage_faults() {
  const auto keep_vertex_colors = [](const Group& group, Law& law) {
    unclamp_input(group, law);
    law.at_vertex = [flat = group.state.params.on(Param::FlatShading)](Vertex& vertex, const Corner& own,
                                                                       const Corner& provoking) {
      for (std::size_t i = 0; i < 4; ++i) vertex.set(Vertex::color + i, (flat ? provoking : own).unclamped_color[i]);
    };
  };
  return {
      in_law({"sum-unclamped", {}, "the colour sum was not clamped before fog"}, sums, unclamp_input),
      in_law({"sum-lost", {}, "the secondary colour was lost"}, sums, without(Stage::Sum)),
      in_law(
          {"vertex-unclamped", {}, "the vertex's colour was not clamped before fog"},
          [](const Group& g) { return !sums(g) && !has_option(g); }, keep_vertex_colors),
      unclamped_in_company(),
      in_law({"output-unclamped", {}, "the program's colour was not clamped before fog"}, has_option, unclamp_input),
      in_law({"option-blends-input", {}, "the fog option blends the vertex colour, not the program's"}, has_option,
             without(Stage::Program)),
      in_law({"before-texture", {}, "fog was applied before texturing"}, is_on(Param::Texture),
             fog_before(Stage::Texture)),
      in_law({"before-sum", {}, "fog was applied before the colour sum"}, sums, fog_before(Stage::Sum)),
      in_law({"after-blend", {}, "fog was applied after blending"}, is_on(Param::Blend), fog_after(Stage::Blend)),
      in_law({"after-srgb", {}, "fog was applied after sRGB encoding"}, is_on(Param::Srgb), fog_after(Stage::Encode))};
}

}  // namespace
}  // namespace fault_rows

std::function<std::string(Group&)> wherever_fogged(std::string sentence) {
  return [sentence = std::move(sentence)](Group& group) { return group.state.shows_fog() ? sentence : std::string(); };
}

Bend after_factor(std::function<Interval(Interval)> change) {
  return [change = std::move(change)](const Group&, Law& law) {
    law.factor = [change, inner = law.factor](const FogCurve& curve, const Site& site, Interval bounds) {
      return change(inner(curve, site, bounds));
    };
  };
}

Bend before_factor(std::function<Interval(const FogCurve&, Interval)> change) {
  return [change = std::move(change)](const Group&, Law& law) {
    law.factor = [change, inner = law.factor](const FogCurve& curve, const Site& site, Interval bounds) {
      return inner(curve, {change(curve, site.distance), site.eye}, bounds);
    };
  };
}

const std::vector<Fault>& named_faults() {
  static const auto all = [] {
    using namespace fault_rows;
    auto faults = presence_faults();
    for (const auto& curves : {wrong_modes(), parameter_faults(), factor_faults()})
      for (const auto& curve : curves) faults.emplace_back(curve).breadth = Curve;
    for (const auto& more : {distance_faults(), mix_faults(), color_faults(), stage_faults()})
      std::ranges::copy(more, std::back_inserter(faults));
    for (std::size_t i = 0; i < faults.size(); ++i) faults[i].variant = i;
    return faults;
  }();
  return all;
}

}  // namespace fogcheck
