// A stand-alone C program that makes a case's calls and holds what it gets against what is allowed.
#include <fmt/ranges.h>

#include <set>

#include "reference/judge/blame.hpp"
#include "reports/formats/formats.hpp"
#include "runner/cli/selection.hpp"
#include "runner/execute/protocol.hpp"
#include "runner/execute/worker_client.hpp"
#include "runner/workers/gl/calls.hpp"

namespace fogcheck {

extern const std::string_view repro_template;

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

const char* context_switch(bool osmesa) {
  return osmesa ? R"(static void switch_context(int to_spare) {
  static OSMesaContext first;
  static GLint type, pixel;
  if (!to_spare) { OSMesaMakeCurrent(first, memory, (GLenum)type, WIDTH, HEIGHT); return; }
  first = OSMesaGetCurrentContext();
  OSMesaGetIntegerv(OSMESA_TYPE, &type);
  OSMesaMakeCurrent(OSMesaCreateContextExt(OSMESA_RGBA, 0, 0, 0, NULL), &pixel, GL_UNSIGNED_BYTE, 1, 1);
}
)"
                : R"(static void switch_context(int to_spare) {
  static EGLContext first;
  EGLDisplay display = eglGetCurrentDisplay();
  EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
  EGLint wanted[] = {EGL_CONFIG_ID, 0, EGL_NONE}, count;
  EGLConfig config;
  if (to_spare) first = eglGetCurrentContext();
  eglQueryContext(display, first, EGL_CONFIG_ID, &wanted[1]);
  eglChooseConfig(display, wanted, &config, 1, &count);
  eglMakeCurrent(display, surface, surface, to_spare ? eglCreateContext(display, config, EGL_NO_CONTEXT, NULL) : first);
}
)";
}

class Reproducer {
 public:
  Reproducer(const Case& the_case, const Driver& driver, const std::optional<Observation>& observation, Ruling ruling,
             std::optional<int> device)
      : plan_(plan_calls(adapt_scene(the_case.scene, driver), driver)),
        owned_(ruling.reference ? std::move(ruling.reference)
                                : std::make_unique<Reference>(the_case, driver, plan_.bits)),
        reference_(*owned_),
        observation_(observation),
        device_(device),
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
      if (function == switch_context)
        functions += context_switch(driver.platform == "osmesa");
      else if (function != "memset")
        functions += fmt::format("#define {0} PROC({0})\n", function);
    const bool osmesa = driver.platform == "osmesa", es1 = driver.api == Api::Es1;
    const auto& bits = plan_.bits;
    const auto slack = comparison(reference_.fragments().buffer().imprecision).slack;
    const std::pair<std::string_view, std::string> slots[] = {
        {"@NAME@", the_case.name},
        {"@ABOUT@",
         harmless(fmt::format("{}{}{}", the_case.rule, the_case.rule.empty() ? "" : ": ", the_case.description))},
        {"@SEEN@", harmless(fmt::format("{}: {}", driver_title(driver),
                                        !observation_              ? "it died"
                                        : verdict_.message.empty() ? "passed"
                                                                   : verdict_.message))},
        {"@LIBRARY@", osmesa ? "OSMesa" : "EGL"},
        {"@HEADERS@", es1 ? "#include <GLES/gl.h>" : "#include <GL/gl.h>\n#include <GL/glext.h>"},
        {"@CONTEXT@", context(osmesa, es1)},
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

  [[nodiscard]] std::string context(bool osmesa, bool es1) const {
    const auto& bits = reference_.driver().bits;
    const bool index = reference_.trace().target == Target::Index, packed = bits[0] == 5 && !index;
    if (osmesa)
      return fmt::format(R"(#include <GL/osmesa.h>
#define PROC(f) ((__typeof__(&f))OSMesaGetProcAddress(#f))
static GLubyte memory[WIDTH * HEIGHT * 4];
static int make_context(void) {{
  OSMesaContext context = OSMesaCreateContextExt({}, 24, 8, 0, NULL);
  return context && OSMesaMakeCurrent(context, memory, {}, WIDTH, HEIGHT);
}})",
                         index    ? "OSMESA_COLOR_INDEX"
                         : packed ? "OSMESA_RGB_565"
                                  : "OSMESA_RGBA",
                         packed ? "GL_UNSIGNED_SHORT_5_6_5" : "GL_UNSIGNED_BYTE");
    return fmt::format(R"(#include <EGL/egl.h>
#include <EGL/eglext.h>
#define PROC(f) ((__typeof__(&f))eglGetProcAddress(#f))
static int make_context(void) {{
  EGLint wanted[] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_{0}_BIT, EGL_DEPTH_SIZE, 16,
                     EGL_STENCIL_SIZE, {4}, EGL_RED_SIZE, {1}, EGL_ALPHA_SIZE, {2}, EGL_NONE}};
  EGLint size[] = {{EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE}}, count = 0, red = 0;
  EGLConfig configs[256], *config = configs;
{3}
  eglBindAPI(EGL_{0}_API);
  eglChooseConfig(display, wanted, configs, 256, &count);
  while (config < configs + count && eglGetConfigAttrib(display, *config, EGL_RED_SIZE, &red) && red != {1}) ++config;
  if (config == configs + count) return 0;
  EGLSurface surface = eglCreatePbufferSurface(display, *config, size);
  return eglMakeCurrent(display, surface, surface, eglCreateContext(display, *config, EGL_NO_CONTEXT, NULL));
}})",
                       es1 ? "OPENGL_ES" : "OPENGL", bits[0], bits[3], egl_display(),
                       reference_.driver().has(feature_of(Company::Stencil)) ? 1 : 0);
  }

  [[nodiscard]] std::string egl_display() const {
    if (!device_)
      return R"(  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  if (!eglInitialize(display, NULL, NULL) && !eglInitialize(display = eglGetDisplay(EGL_DEFAULT_DISPLAY), NULL, NULL)) return 0;)";
    return fmt::format(R"(  EGLDeviceEXT devices[64];
  ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(64, devices, &count);
  if (count <= {0}) return 0;
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[{0}], NULL);
  if (!eglInitialize(display, NULL, NULL)) return 0;)",
                       *device_);
  }

  [[nodiscard]] std::string read_pixel() const {
    if (reference_.trace().target == Target::Index) return "  got[0] = memory[y * WIDTH + x];";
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
    for (const auto& call : plan_.before_reading) text += statement(call);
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
    const bool is_unknown =
        reference_.trace().undefined || (!observation_ && !reference_.the_case().scene.company.empty());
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
  std::optional<int> device_;
  Judgement verdict_;
  std::set<std::size_t> used_buffers_;
  std::set<std::string> used_functions_;
};

}  // namespace

int repro_command(const Options& options) {
  WorkerClient worker(options.driver);
  const Selection selection(options);
  const auto found = std::ranges::find(selection.cases(), options.name, &Case::name);
  if (found == selection.cases().end()) {
    std::vector<std::string_view> names;
    for (const auto* one : selection.cases()) names.emplace_back(one->name);
    throw InputError(fmt::format("there is no case \"{}\". {}", options.name, suggestion(options.name, names)));
  }
  // What is allowed depends on the driver, and its mistakes pick the pixels to show.
  const auto& driver = worker.require_driver();
  if (driver.api == Api::Other) throw InputError("a reproducer makes GL calls, and this renderer is no GL driver.");
  if (const auto reason = reason_to_skip((*found)->scene, driver))
    throw InputError(fmt::format("{} {}, which this driver lacks. Choose another with --driver, --api or --library.",
                                 options.name, *reason));
  std::optional<Observation> observation;
  Ruling ruling;
  try {
    observation = worker.render(**found);
    // The program checks all of a modelled picture, whatever is to blame.
    ruling = rule_on(**found, driver, *observation, {},
                     [&] { return (*found)->scene.company.empty() ? std::nullopt : worker.render_control(**found); });
  } catch (const WorkerFault&) {
    observation.reset();
  }
  fmt::print("{}", Reproducer(**found, driver, observation, std::move(ruling), options.driver.device).program());
  return exit_holds;
}

}  // namespace fogcheck
