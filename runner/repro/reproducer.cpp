#include "runner/repro/reproducer.hpp"

#include <fmt/ranges.h>

#include <set>

#include "cases/generate/control.hpp"
#include "reports/formats/formats.hpp"
#include "runner/execute/environment.hpp"
#include "runner/execute/protocol.hpp"
#include "runner/workers/gl/calls.hpp"

namespace fogcheck {

extern const std::string_view repro_template, quirks_source, context_source, egl_source, glx_source, hook_source,
    osmesa_source, wgl_source;

namespace {

std::string c_number(double value) {
  return std::isfinite(value) ? fmt::format("{:.10g}", value) : value > 0 ? "INFINITY" : "-INFINITY";
}

/// Text that can stand in a C comment or string.
std::string harmless(std::string_view text) {
  auto result = printable(text);
  std::ranges::replace_if(result, [](char c) { return c == '"' || c == '\\' || c == '?'; }, '\'');
  for (std::size_t i = 1; i < result.size(); ++i)
    if (result.compare(i - 1, 2, "*/") == 0 || result.compare(i - 1, 2, "/*") == 0) result.insert(i, " ");
  return result;
}

/// Any bytes at all, as a C string.
std::string c_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text)
    quoted += c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?' ? std::string(1, static_cast<char>(c))
                                                                        : fmt::format("\\{:03o}", c);
  return quoted + '"';
}

/// A worker of another make may name an interface that is none of these, and then gets EGL.
std::pair<std::string_view, std::string_view> platform_of(const Driver& driver) {
  const std::pair<std::string_view, std::string_view> all[] = {
      {"osmesa", osmesa_source}, {"glx", glx_source}, {"wgl", wgl_source}, {"hook", hook_source}, {"egl", egl_source}};
  return *std::ranges::find(std::begin(all), std::end(all) - 1, driver.platform,
                            &std::pair<std::string_view, std::string_view>::first);
}

class Reproducer {
 public:
  Reproducer(const Case& the_case, const Driver& driver, const std::optional<Observation>& observation, Ruling ruling,
             const Options& options)
      : plan_(plan_calls(adapt_scene(the_case.scene, driver), driver)),
        owned_(ruling.reference ? std::move(ruling.reference)
                                : std::make_unique<Reference>(the_case, driver, plan_.bits,
                                                              JudgeOptions{options.tolerance, options.model})),
        reference_(*owned_),
        observation_(observation),
        options_(options),
        verdict_(std::move(ruling.judgement)) {
    if (!observation) verdict_.checks = checks_of_a_right_driver();
    verdict_.choice.resize(reference_.legal().laws.size());
  }

  std::string program() {
    const auto& the_case = reference_.the_case();
    const auto& driver = reference_.driver();
    const auto body = calls();
    std::string data, functions;
    for (const auto index : used_buffers_) data += buffer_definition(plan_.buffers[index]) + '\n';
    used_functions_.insert({"glGetString", "glReadPixels"});
    for (const auto& function : used_functions_)
      if (function != switch_context && function != "memset")
        functions += fmt::format("#define {0} PROC({0})\n", function);
    const bool es1 = driver.api == Api::Es1;
    const auto [platform, platform_source] = platform_of(driver);
    std::string environment;
    for (const auto& setting : driver_environment()) environment += c_string(setting) + ", ";
    const auto& bits = plan_.bits;
    const auto slack = comparison(options_.strict ? 0 : reference_.fragments().buffer().imprecision).slack;
    const std::pair<std::string_view, std::string> slots[] = {
        {"@NAME@", the_case.name},
        {"@ABOUT@",
         harmless(fmt::format("{}{}{}", the_case.rule, the_case.rule.empty() ? "" : ": ", the_case.description))},
        {"@SEEN@", harmless(fmt::format("{}: {}", driver_title(driver),
                                        !observation_              ? "it died"
                                        : verdict_.message.empty() ? "passed"
                                                                   : verdict_.message))},
        {"@BUILD@",
         platform == "wgl" ? "x86_64-w64-mingw32-gcc repro.c -o repro.exe -lgdi32" : "cc repro.c -o repro && ./repro"},
        {"@LIBRARY@", c_string(driver.library.empty() ? "libEGL.so.1" : driver.library)},
        {"@IS_GIVEN@", options_.driver.library.empty() ? "0" : "1"},
        {"@RENDERER@", c_string(driver.renderer + ", " + driver.version_text)},
        {"@ENVIRONMENT@", environment},
        {"@PLATFORM@", fmt::format("{}_platform", platform)},
        {"@OPTIONS@",
         fmt::format("ES1 = {:d}, RGB565 = {:d}, DEVICE = {}, COLOR_INDEX = {:d}", es1, driver.bits[0] == 5,
                     options_.driver.device.value_or(-1), the_case.scene.target == Target::Index)},
        {"@HEADERS@", es1 ? "#include <GLES/gl.h>" : "#include <GL/gl.h>\n#include <GL/glext.h>"},
        {"@CONTEXT@", fmt::format("{}\n{}\n{}", quirks_source, context_source, platform_source)},
        {"@FUNCTIONS@", functions},
        {"@SIZE@", fmt::format("WIDTH = {}, HEIGHT = {}", the_case.scene.width, the_case.scene.height)},
        {"@DATA@", data},
        {"@CALLS@", body},
        {"@SCALES@", fmt::format("{}, {}, {}, {}", scale(bits[0]), scale(bits[1]), scale(bits[2]), scale(bits[3]))},
        {"@SLACK@", fmt::format("{:.6g}, {:.6g}, {:.6g}, {:.6g}", slack[0] * scale(bits[0]), slack[1] * scale(bits[1]),
                                slack[2] * scale(bits[2]), slack[3] * scale(bits[3]))},
        {"@READ@", read_pixel()},
        {"@TABLES@", tables()}};
    std::string text;
    for (auto rest = repro_template; !rest.empty();) {
      const auto* slot = std::ranges::find_if(slots, [&](const auto& s) { return rest.starts_with(s.first); });
      text += slot == std::end(slots) ? std::string(1, rest[0]) : slot->second;
      rest.remove_prefix(slot == std::end(slots) ? 1 : slot->first.size());
    }
    return text;
  }

 private:
  static double scale(int bits) { return bits == 0 ? 0 : std::round(code_scale(bits)); }

  [[nodiscard]] Comparison comparison(double extra = 0) const {
    return reference_.comparison(
        observation_ ? Observed(observation_->image) : Observed(plan_.bits, [](Pixel) { return Color{}; }), extra);
  }

  /// The program may well run where the driver does not die, and must then check every error and answer.
  [[nodiscard]] std::vector<StepCheck> checks_of_a_right_driver() const {
    std::vector<Reading> readings;
    for (const auto& expected : reference_.trace().expectations) readings.push_back({expected.errors.front()});
    return check_steps(reference_.the_case().scene, reference_.trace(), readings);
  }

  [[nodiscard]] std::string read_pixel() const {
    if (reference_.trace().target == Target::Index) return "  got[0] = osmesa.pixels[y * WIDTH + x];";
    const bool is_float = plan_.sample == Image::Sample::F32, wide = plan_.sample == Image::Sample::U16;
    return fmt::format(
        "  {} pixel[4];\n  glReadPixels(x, y, 1, 1, GL_RGBA, {}, pixel);\n  for (int c = 0; c < 4; ++c) got[c] = {};",
        is_float ? "GLfloat"
        : wide   ? "GLushort"
                 : "GLubyte",
        plan_.read_type.name,
        is_float ? "pixel[c]" : fmt::format("(int)(pixel[c] * scale[c] / {} + 0.5)", wide ? 65535 : 255));
  }

  std::string statement(const Call& call) {
    used_functions_.insert(call.function + call.suffix);
    if (call.result) used_buffers_.insert(*call.result);
    for (const auto& arg : call.args)
      std::visit(
          [&](const auto& value) {
            if constexpr (requires { value.buffer; }) used_buffers_.insert(value.buffer);
          },
          arg);
    return "  " + call_text(call, plan_, false) + '\n';
  }

  [[nodiscard]] std::string checks(const StepCalls& step, const Expectation& expected, const StepCheck& check) const {
    const auto& error = plan_.buffers[step.error].name;
    std::set<std::string> errors;
    for (const auto& list : {expected.errors, expected.warned_errors})
      for (const int code : list) errors.insert(fmt::format("{}[0] == {}", error, gl_spelling(tokens::errors, code)));
    auto text = fmt::format("  printf(\"error 0x%04X; allowed {}\", {}[0]);\n  tell({});\n",
                            gl_spelling(tokens::errors, expected.errors.front()), error, fmt::join(errors, " || "));
    if (!step.answer) return text;
    const auto& answer = plan_.buffers[*step.answer];
    const auto value = [&](std::size_t i) {
      return fmt::format("(double){}{}[{}]", answer.type == Buffer::Type::Pointer ? "(size_t)" : "", answer.name, i);
    };
    std::set<std::string> options;
    for (const auto& ranges : expected.answers) {
      std::vector<std::string> parts(expected.answer_size);
      for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i] = fmt::format("within({}, {}, {})", value(i), c_number(ranges[i].lo), c_number(ranges[i].hi));
      for (auto i = parts.size(); i < answer.count(); ++i)
        parts.push_back(fmt::format("{} == {}", value(i), unanswered));
      options.insert(fmt::format("({})", fmt::join(parts, " && ")));
    }
    for (std::size_t i = 0; i < expected.answer_size; ++i)
      text += fmt::format("  printf(\"{} %.10g\", {});\n", i == 0 ? "answer" : "", value(i));
    return text + fmt::format("  printf(\"; allowed {}\");\n  tell({});\n", harmless(check.expected),
                              fmt::join(options, " ||\n       "));
  }

  std::string calls() {
    std::string text;
    for (const auto& call : plan_.setup) text += statement(call);
    for (std::size_t i = 0; i < plan_.steps.size(); ++i) {
      const auto check = std::ranges::find(verdict_.checks, i, &StepCheck::step);
      const bool checked = check != verdict_.checks.end();
      text += '\n';
      for (const auto& call : plan_.steps[i].calls)
        if (checked || call.function != "glGetError") text += statement(call);
      if (checked && !reference_.trace().expectations[i].undefined)
        text += checks(plan_.steps[i], reference_.trace().expectations[i], *check);
    }
    // glReadPixels waits just as well, and a bare GL may lack the function.
    for (const auto& call : plan_.before_reading)
      if (call.function != "glFinish" || reference_.trace().target == Target::Index) text += statement(call);
    return text;
  }

  /// The closest choice of models, and each model for all draws at once.
  std::vector<Choice> candidates() {
    const auto& groups = reference_.legal().laws;
    std::vector<Choice> choices = {verdict_.choice};
    for (std::size_t model = 0; std::ranges::any_of(groups, [&](const auto& laws) { return model < laws.size(); });
         ++model) {
      auto& choice = choices.emplace_back();
      for (const auto& laws : groups) choice.push_back(model < laws.size() ? model : 0);
    }
    return choices;
  }

  /// Each model's worst pixel, so that a few pixels refute all that the whole image does.
  std::vector<Pixel> probes(const std::vector<Choice>& choices) {
    std::set<Pixel> pixels = {{reference_.trace().width / 2, reference_.trace().height / 2}};
    for (const auto& expected : reference_.the_case().expect) pixels.insert({expected.x, expected.y});
    for (const auto& choice : choices) {
      if (!observation_ || verdict_.image_grade != Grade::Fail) break;
      if (const auto worst = compare(comparison(), reference_.legal().hypothesis(choice)).worst)
        pixels.insert(worst->pixel);
    }

    return {pixels.begin(), pixels.end()};
  }

  /// On an edge, the range of the side that the driver took, or of the one that a count demands.
  std::string range_row(Pixel pixel, const Choice& choice) {
    const auto compared = comparison();
    Inspector inspector(compared, reference_.legal().hypothesis(choice));
    const auto seen = inspector.at(pixel);
    const auto miscounted = verdict_.misses.miscounted.find(pixel);
    const auto& color = miscounted != verdict_.misses.miscounted.end() ? miscounted->second.allowed
                        : observation_                                 ? seen.fit.option->color
                                                                       : (seen.facts.allowed.end() - 1)->color;
    const auto& fragments = reference_.fragments();
    // Beside a wrong answer, a wrong background is another bug.
    const bool is_beside_the_point =
        std::ranges::count(verdict_.checks, Grade::Fail, &StepCheck::grade) > 0 &&
        fragments.group(fragments.coverage().run_at(pixel.x, pixel.y).layers.back()) == no_group;
    const bool is_unknown = reference_.trace().undefined || is_beside_the_point ||
                            (!observation_ && !reference_.the_case().scene.company.empty());
    std::vector<std::string> parts(4);
    for (std::size_t i = 0; i < 4; ++i) {
      const auto range = plan_.bits[i] == 0 || is_unknown ? Interval::everything() : color[i] * scale(plan_.bits[i]);
      parts[i] = fmt::format("{{{}, {}}}", c_number(range.lo), c_number(range.hi));
    }
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }

  std::string tables() {
    const auto choices = candidates();
    const auto pixels = probes(choices);
    const auto& groups = reference_.legal().laws;
    std::string text = "static const int probes[][2] = {";
    for (const auto& [x, y] : pixels) text += fmt::format("{{{}, {}}}, ", x, y);
    text += fmt::format(
        "}};\nenum {{ PROBES = {} }};\nstatic const struct {{ const char *name; double range[PROBES][4][2]; }} "
        "models[] = {{\n",
        pixels.size());
    std::set<std::string> seen;
    for (const auto& choice : choices) {
      std::string rows;
      for (const auto& pixel : pixels) rows += "\n    " + range_row(pixel, choice) + ',';
      if (seen.insert(rows).second)
        text += fmt::format("  {{\"{}\", {{{}}}}},\n",
                            groups.empty() ? "any model" : groups.back()[choice.back()].model.name().name, rows);
    }
    return text + "};";
  }

  CallPlan plan_;
  std::unique_ptr<const Reference> owned_;
  const Reference& reference_;
  const std::optional<Observation>& observation_;
  const Options& options_;
  Judgement verdict_;
  std::set<std::size_t> used_buffers_;
  std::set<std::string> used_functions_;
};

}  // namespace

std::string reproducer(const Case& the_case, const Driver& driver, const std::optional<Observation>& observation,
                       const std::function<Ruling()>& with_control, const Options& options) {
  const JudgeOptions judging{options.tolerance, options.model};
  auto ruling = observation ? with_control() : Ruling();
  // A fault in fog is held to the control, which forgives the others. One outside fog shows only against the model.
  if (!ruling.judgement.outside_fog.empty() && observation && the_case.scene.company.empty())
    ruling = rule_on(the_case, driver, *observation, judging, no_control);
  if (const auto aids = observation ? ruling.reference->fragments().aids() : Aids(); aids.clear_control) {
    // A control with fog in it does not say what is due. If nothing else is wrong, it is the picture to show.
    const auto clear = [&](const Scene&) { return Observation{aids.clear_control->image()}; };
    ruling = rule_on(the_case, driver, *observation, judging, clear);
    const Case off{.name = the_case.name,
                   .rule = "BLEND-OFF",
                   .description = "The case's control, drawn with fog off.",
                   .scene = control_of(the_case.scene)};
    const std::optional fogged = Observation{aids.control->image()};
    if (ruling.judgement.grade != Grade::Fail)
      return Reproducer(off, driver, fogged, rule_on(off, driver, *fogged, judging, clear), options).program();
  }
  return Reproducer(the_case, driver, observation, std::move(ruling), options).program();
}

}  // namespace fogcheck
