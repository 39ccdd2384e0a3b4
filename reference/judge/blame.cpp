#include "reference/judge/blame.hpp"

#include <fmt/format.h>
#include <ranges>

#include "cases/generate/control.hpp"
#include "cases/scene/input_error.hpp"
#include "reference/judge/capture.hpp"
#include "reference/judge/search.hpp"
#include "reference/judge/sureness.hpp"
#include "reference/math/fog_math.hpp"

namespace fogcheck {
namespace {

/// A fault would have shown in a group of draws if this many of its pixels tell, or half of all that it has.
constexpr int enough_pixels = 16;
/// With more of the control's pixels than this where nothing should be, the reference does not know what was drawn.
constexpr double most_unplaced = 0.25;

/// What a control says of the scene's coverage.
struct Placement {
  int drawn = 0;
  int unplaced = 0;  ///< Drawn where no primitive reaches.
  int lacking = 0;   ///< Empty where one is certain.
};

Placement placement_of(const Fragments& fragments, const Control& control) {
  Placement found;
  for_each_pixel(fragments, {}, [&](const Run& run, int x) {
    if (fragments.aids().leave_out({x, run.y})) return;
    const bool is_drawn = control.is_drawn({x, run.y}), is_covered = fragments.group(run.layers.back()) != no_group;
    found.drawn += is_drawn;
    found.unplaced += is_drawn && !is_covered;
    found.lacking += !is_drawn && is_covered && !run.is_edge() && !fragments.conduct(run.layers.back()).may_discard;
  });
  return found;
}

bool fogs(const Reference& reference) {
  return std::ranges::any_of(reference.fragments().geometry().groups,
                             [](const Group& g) { return g.state.shows_fog(); });
}

/// Whether enough pixels would have failed with the factor at 0 or at 1: with a control, in each fogged group.
bool would_show_a_fault(const Reference& reference, const Image& image, const Judgement& judgement) {
  const auto& fragments = reference.fragments();
  const auto* control = fragments.control();
  if (const auto placement = control ? placement_of(fragments, *control) : Placement();
      placement.unplaced > most_unplaced * placement.drawn)
    return false;
  struct Count {
    int reached = 0, drawn = 0, telling = 0;
  };
  std::vector<Count> counts(judgement.choice.size());
  const auto comparison = reference.comparison(image);
  Inspector inspector(comparison, reference.legal().hypothesis(judgement.choice));
  for_each_pixel(fragments, {}, [&](const Run& run, int x) {
    const auto& top = run.layers.back();
    if (fragments.group(top) == no_group || !inspector.solver().law(top).has(Stage::Fog)) return;
    auto& count = counts[static_cast<std::size_t>(fragments.group(top))];
    ++count.reached;
    if ((control && !control->is_drawn({x, run.y})) || count.telling == enough_pixels) return;
    ++count.drawn;
    const auto& facts = inspector.at(run, x).facts;
    const auto& law = inspector.solver().law(top);
    const double share = law.has(Stage::Blend) ? facts.top.color[3].lo : 1;
    const double swing = share * fog_swing(law, facts.unfogged, facts.top.factor);
    const auto& widest = (facts.allowed.end() - 1)->color[0];
    const bool is_judged = !facts.top.undefined && facts.allowed.begin()->color[0].is_bounded() &&
                           (!fragments.options().antialiased || 2 * widest.width() < swing);
    count.telling += is_judged && is_telling(swing);
  });
  const auto tells = [](const Count& c) { return c.telling > 0 && c.telling >= std::min(enough_pixels, c.drawn / 2); };
  return std::ranges::any_of(counts, tells) &&
         (!control || std::ranges::all_of(counts, [&](const Count& c) { return c.reached == 0 || tells(c); }));
}

void allow_any_factor(Law& law) {
  law.factor = [](const FogCurve&, const Site&, Interval) { return Interval(0, 1); };
}

void allow_any_color(Law& law) {
  law.mix = [](ColorRange& color, Interval factor, const Color&) {
    for (std::size_t i = 0; i < 3; ++i) color[i] = hull(blend(factor, color[i], 0), blend(factor, color[i], 1));
  };
}

class Arbiter {
 public:
  Arbiter(const Case& the_case, const Driver& driver, const Observation& observation, const JudgeOptions& options,
          const Observation& control, std::shared_ptr<const Mask> mask)
      : mask_(std::move(mask)),
        case_(the_case),
        driver_(driver),
        observation_(observation),
        options_(options),
        observed_control_(control) {}

  /// A step that has nothing to do with fog, and raises the same error with fog off.
  void blame_error(Judgement& judgement) const {
    const auto& readings = observed_control_.readings;
    const auto broken = std::ranges::find(judgement.checks, Grade::Fail, &StepCheck::grade);
    if (broken == judgement.checks.end() || broken->step >= readings.size() ||
        is_about_fog(case_.scene, case_.scene.steps[broken->step]) ||
        readings[broken->step].error != observation_.readings[broken->step].error)
      return;
    judgement.outside_fog = broken->subject;
  }

  /// For a modelled scene whose picture is wrong.
  void blame_picture(Ruling& ruling) const {
    const auto control_scene = control_of(case_.scene);
    if (fits(control_scene, observed_control_.image) || looks_fogged()) return;
    const auto control = make_control();
    const auto placement = placement_of(ruling.reference->fragments(), *control);
    const bool is_displaced = placement.drawn > 0 && placement.unplaced + placement.lacking > 0;
    auto without_alpha = observed_control_.image;
    without_alpha.bits[3] = 0;
    const std::string fault = placement.drawn == 0                 ? nothing_drawn
                              : fits(control_scene, without_alpha) ? "alpha is wrong"
                              : is_displaced                       ? "other pixels are covered than are due"
                                                                   : "the colours are wrong";
    auto observed = against(control, is_displaced ? 1 : 0);
    auto& judgement = observed.judgement;
    if (judgement.grade == Grade::Fail) {
      if (has_some_fog()) return;
      judgement.notes.push_back(fmt::format("judged against its control, as {} with fog off too", fault));
      ruling = std::move(observed);
    } else if (observed.checked_fog) {
      judgement.grade = judgement.image_grade = Grade::Warn;
      judgement.message = judgement.warning = fmt::format("fog is right, but {} with fog off too", fault);
      judgement.outside_fog = fault;
      ruling = std::move(observed);
    } else {
      ruling.judgement.outside_fog = fault;
    }
  }

  /// For a scene whose draws no control can vouch for. If they are right, and all around them is as in the control, it
  /// is the clear or the coverage that is wrong.
  void blame_surroundings(Ruling& ruling) const {
    const auto& fragments = ruling.reference->fragments();
    const auto &image = observation_.image, &control = observed_control_.image;
    Image inside{image.width, image.height};
    inside.bytes.resize(inside.byte_count());
    bool is_as_control = true, is_only_alpha = true;
    const auto comparison = ruling.reference->comparison(image);
    Inspector inspector(comparison, ruling.reference->legal().hypothesis(ruling.judgement.choice));
    for_each_pixel(fragments, {}, [&](const Run& run, int x) {
      if (fragments.group(run.layers.back()) != no_group && !run.is_edge() && !fragments.aids().leave_out({x, run.y}))
        return inside.set(x, run.y, {1, 1, 1, 1});
      const auto fit = inspector.at(run, x).fit;
      is_as_control &= !fit.is_bad() || image.at(x, run.y) == control.at(x, run.y);
      is_only_alpha &= !fit.is_bad() || fit.channel == 3;
    });
    if (!is_as_control || fits(control_of(case_.scene), control) ||
        Reference(case_, driver_, image.bits, options_, {.mask = std::make_shared<Mask>(inside)}).judge(image).grade ==
            Grade::Fail)
      return;
    auto& judgement = ruling.judgement;
    judgement.outside_fog = is_only_alpha ? "alpha is wrong" : "other pixels are covered than are due";
    if (!fragments.geometry().figures.empty()) return;
    judgement.grade = judgement.image_grade = Grade::Warn;
    judgement.message = judgement.warning = fmt::format("fog is right, but {} with fog off too", judgement.outside_fog);
  }

  [[nodiscard]] Ruling judge_company() const {
    const auto control = make_control();
    auto ruling = against(control, 0);
    const bool is_displaced = placement_of(ruling.reference->fragments(), *control).unplaced > 0;
    if (is_displaced) ruling = against(control, 1);
    auto& judgement = ruling.judgement;
    if (judgement.grade == Grade::Fail) {
      blame_error(judgement);
    } else if (!ruling.checked_fog && fogs(*ruling.reference)) {
      judgement.grade = judgement.image_grade = Grade::Fail;
      judgement.warning.clear();
      judgement.outside_fog = too_little_drawn;
      judgement.message =
          "with fog off, too little is drawn in its place and in a colour unlike the fog's to judge fog by";
    } else if (is_displaced) {
      judgement.grade = judgement.image_grade = Grade::Warn;
      judgement.outside_fog = "other pixels are covered than are due";
      judgement.message = judgement.warning =
          fmt::format("fog is right, but {} with fog off too", judgement.outside_fog);
    }
    return ruling;
  }

  /// With fog off, its parameters must make no difference.
  void look_for_fog_in_control(Ruling& ruling, const DrawControl& draw) const {
    const auto is_as_first = [&](const std::optional<Observation>& other) {
      return other && other->image.bytes == observed_control_.image.bytes;
    };
    const auto clear = ruling.judgement.outside_fog.empty() ? draw(clear_control_of(case_.scene)) : std::nullopt;
    // A driver that never draws the same twice proves nothing by it.
    if (!clear || is_as_first(clear) || !is_as_first(draw(control_of(case_.scene)))) return;
    auto aids = ruling.reference->fragments().aids();
    aids.clear_control = std::make_shared<Control>(clear->image, observation_.image, case_.scene, false);
    ruling.reference = std::make_unique<Reference>(case_, driver_, observation_.image.bits, options_, aids);
    ruling.judgement.notes.emplace_back("its control, drawn with fog off, changes with fog's parameters");
  }

 private:
  [[nodiscard]] bool fits(Scene scene, const Image& image) const {
    const Case variant{.tolerance = case_.tolerance, .scene = std::move(scene)};
    return Reference(variant, driver_, image.bits, options_, {.mask = mask_}).judge(image).grade != Grade::Fail;
  }

  /// What the control shows if fog is always on, or never switches off.
  [[nodiscard]] std::vector<Scene> fogged_controls() const {
    std::vector<Scene> scenes = {always_fogged(case_.scene)};
    if (!has_programs(case_.scene)) scenes.push_back(always_fogged(control_of(case_.scene)));
    return scenes;
  }

  [[nodiscard]] bool looks_fogged() const {
    return std::ranges::any_of(fogged_controls(),
                               [&](const Scene& scene) { return fits(scene, observed_control_.image); });
  }

  [[nodiscard]] bool looks_fogged(void (*loosen)(Law&)) const {
    return std::ranges::any_of(fogged_controls(), [&](const Scene& scene) {
      const Case variant{.tolerance = case_.tolerance, .scene = scene};
      const Reference reference(variant, driver_, observed_control_.image.bits, options_, {.mask = mask_});
      auto laws = reference.legal();
      for (auto& law : std::views::join(laws.laws)) {
        loosen(law);
        law.has_lanes = false;
      }
      auto witnesses = first_witnesses(reference.fragments());
      return Search(reference.comparison(observed_control_.image), laws, &witnesses).find_any().has_value();
    });
  }

  /// As when fog is always on, and its curve or its colour is wrong too. Such a control would hide what is wrong with
  /// it.
  [[nodiscard]] bool has_some_fog() const {
    // Thick fog of any colour fits any picture, so the switch must also have made no difference.
    return looks_fogged(allow_any_factor) ||
           (observed_control_.image.bytes == observation_.image.bytes && looks_fogged(allow_any_color));
  }

  static bool has_programs(const Scene& scene) {
    return std::ranges::any_of(scene.steps,
                               [](const Step& step) { return std::holds_alternative<UseProgram>(step.action); });
  }

  [[nodiscard]] Ruling against(std::shared_ptr<const Control> control, double displacement) const {
    Ruling ruling{
        std::make_unique<Reference>(case_, driver_, observation_.image.bits, options_,
                                    Aids{.control = std::move(control), .displacement = displacement, .mask = mask_}),
        {}};
    ruling.judgement = ruling.reference->judge(observation_.image, observation_.readings);
    ruling.checked_fog = would_show_a_fault(*ruling.reference, observation_.image, ruling.judgement);
    return ruling;
  }

  [[nodiscard]] std::shared_ptr<Control> make_control() const {
    return std::make_shared<Control>(observed_control_.image, observation_.image, case_.scene,
                                     options_.look && options_.look->antialiased);
  }

  std::shared_ptr<const Mask> mask_;
  const Case& case_;
  const Driver& driver_;
  const Observation& observation_;
  const JudgeOptions& options_;
  const Observation& observed_control_;
};

bool has_size_of(const Image& image, const Scene& scene) {
  return image.width == scene.width && image.height == scene.height && image.bytes.size() == image.byte_count();
}

/// A picture that passes must have had the chance to fail.
void refuse_if_blind(const Ruling& ruling, const Image& image) {
  const auto& reference = *ruling.reference;
  if (ruling.judgement.grade == Grade::Fail) return;
  if (reference.fragments().aids().depth) {
    if (const auto reason = why_capture_is_blind(reference, ruling.judgement.choice))
      throw TooLittleToJudge(*reason + '.');
    return;
  }
  if (ruling.judgement.masked_share == 0 || would_show_a_fault(reference, image, ruling.judgement)) return;
  const Reference unmasked(reference.the_case(), reference.driver(), image.bits,
                           {.model = std::string(reference.demand().required ? reference.demand().required->name : ""),
                            .look = reference.demand().look});
  if (ruling.judgement.masked_share == 1 || would_show_a_fault(unmasked, image, ruling.judgement))
    throw TooLittleToJudge("too little is left to judge: the mask hides all that would show a fault in fog.");
}

}  // namespace

Ruling rule_on(const Case& the_case, const Driver& driver, const Observation& observation, const JudgeOptions& options,
               const DrawControl& draw_control) {
  const auto& scene = the_case.scene;
  const auto control = [&](const Scene& wanted) -> std::optional<Observation> {
    auto drawn = draw_control(wanted);
    if (drawn && !has_size_of(drawn->image, scene))
      throw InputError(fmt::format("the control is {}x{}, and the case is {}x{}.", drawn->image.width,
                                   drawn->image.height, scene.width, scene.height));
    // A clear control begins with a step of its own.
    if (drawn && drawn->readings.size() > scene.steps.size()) drawn->readings.erase(drawn->readings.begin());
    return drawn;
  };
  if (options.mask && !has_size_of(*options.mask, scene))
    throw InputError(fmt::format("the mask is {}x{}, and the case is {}x{}.", options.mask->width, options.mask->height,
                                 scene.width, scene.height));
  Aids aids;
  if (scene.capture) {
    auto drawn = control(control_of(scene));
    aids = aids_of_capture(scene, drawn ? std::optional(std::move(drawn->image)) : std::nullopt, options.depth);
  }
  if (options.mask) aids.mask = std::make_shared<Mask>(*options.mask);
  const bool is_gl = driver.api != Api::Other;
  if (!scene.company.empty() && has_size_of(observation.image, scene)) {
    // With fog off in both, the scene and its control could be fogged alike.
    const auto shows_fog = [](const Batch& batch) {
      return batch.state.shows_fog() && !std::holds_alternative<Clear>(batch.shape);
    };
    const bool is_clear = is_gl && std::ranges::none_of(trace_scene(scene, driver).batches, shows_fog);
    const auto drawn = control(is_clear ? clear_control_of(scene) : control_of(scene));
    if (!drawn)
      throw InputError("a case that has \"with\" is judged against its control: the same picture with fog off.");
    const Arbiter arbiter(the_case, driver, observation, options, *drawn, aids.mask);
    auto ruling = arbiter.judge_company();
    if (is_gl && !is_clear && ruling.judgement.image_grade == Grade::Fail)
      arbiter.look_for_fog_in_control(ruling, control);
    return ruling;
  }
  Ruling ruling{std::make_unique<Reference>(the_case, driver, observation.image.bits, options, aids), {}};
  auto& judgement = ruling.judgement = ruling.reference->judge(observation.image, observation.readings);
  refuse_if_blind(ruling, observation.image);
  if (judgement.grade != Grade::Fail || scene.capture || !has_size_of(observation.image, scene)) return ruling;
  const auto broken = std::ranges::find(judgement.checks, Grade::Fail, &StepCheck::grade);

  const bool by_step = broken != judgement.checks.end();
  if (by_step ? is_about_fog(scene, scene.steps[broken->step])
              : judgement.bad_pixels == 0 || info(scene.target).channels != 4)
    return ruling;
  const auto drawn = control(is_gl ? clear_control_of(scene) : control_of(scene));
  if (!drawn) return ruling;
  const Arbiter arbiter(the_case, driver, observation, options, *drawn, aids.mask);
  if (by_step)
    arbiter.blame_error(judgement);
  else if (fogs(*ruling.reference) && can_lean_on_control(scene))
    arbiter.blame_picture(ruling);
  else
    arbiter.blame_surroundings(ruling);
  return ruling;
}

}  // namespace fogcheck
