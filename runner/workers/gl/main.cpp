// fogcheck-gl-worker: draws scenes with any GL library. It holds no reference code.
#include <GL/gl.h>
#include <GL/glext.h>
#include <getopt.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runner/workers/gl/gl_api.hpp"
#include "runner/workers/serve/serve.hpp"

namespace fogcheck {
namespace {

class GlRenderer final : public Renderer {
 public:
  explicit GlRenderer(const PlatformOptions& options) : platform_(options), gl_(platform_) {
    new_context(Scene{});
    driver_ = gl_.describe(options.es1);
    if (offers_color_index()) driver_.features.insert("index_target");
  }

  [[nodiscard]] const Driver& driver() const override { return driver_; }

  Observation render(const Scene& scene) override {
    if (const auto function = lacking_for(scene); !function.empty())
      return {.skip_reason = "the driver has no " + function, .lacks_function = true};
    auto observation = draw(scene);
    if (!observation.skip_reason.empty()) return observation;
    for (std::size_t i = 0; i < scene.steps.size(); ++i) {
      if (observation.readings[i].error == scene.steps[i].stated_error) continue;
      name_culprits(scene, observation.readings);
      break;
    }
    return observation;
  }

 private:
  /// Any other driver has what its version and extensions promise, or is at fault.
  std::string lacking_for(const Scene& scene) {
    if (!Platform::is_bare() && driver_.version >= 11) return {};
    if (std::ranges::any_of(scene.steps, &Step::stated_error) && !gl_.has("glGetError")) return "glGetError";
    auto plan = plan_calls(scene, driver_);
    for (auto& step : plan.steps) std::ranges::move(step.calls, std::back_inserter(plan.setup));
    return gl_.first_lacking(plan.setup, driver_.api == Api::Gl ? driver_.version : 11);
  }

  void prepare(const Scene& scene) {
    if (spoiled_ || (scene.new_context && used_) || color_index_ != (scene.target == Target::Index))
      new_context(scene);
    else if (scene.width != width_ || scene.height != height_)
      platform_.resize(width_ = scene.width, height_ = scene.height);
    used_ = true;
    gl_.clear_errors();
  }

  /// Asking for errors after every call could change what a driver does, so that is left to a second drawing.
  void name_culprits(const Scene& scene, std::vector<Reading>& readings) {
    auto plan = plan_calls(scene, driver_);
    prepare(scene);
    auto culprit = gl_.first_to_raise(plan.setup, plan.buffers);
    for (std::size_t i = 0; i < readings.size(); ++i) {
      const auto own = gl_.first_to_raise(plan.steps[i].calls, plan.buffers);
      auto& reading = readings[i];
      if (reading.error != scene.steps[i].stated_error) reading.call = culprit.empty() ? own : culprit;
      if (reading.error == gl::no_error && plan.steps[i].calls.size() <= 3 &&
          scene.steps[i].stated_error != gl::no_error)
        reading.call = plan.steps[i].calls.front().function;
      culprit.clear();
      const auto* program = std::get_if<UseProgram>(&scene.steps[i].action);
      plan.spoils_context |= program && program->is_enabled() && reading.error != gl::no_error;
      if (program && plan.spoils_context) break;
    }
    gl_.run(plan.before_reading, plan.buffers);
    finish(plan);
  }

  void finish(CallPlan& plan) {
    // Undoing a scene takes calls that a bare GL may lack or refuse.
    spoiled_ = plan.spoils_context || Platform::is_bare() || driver_.version < 11;
    if (!spoiled_) gl_.run(plan.reset, plan.buffers);
  }

  Observation draw(const Scene& scene) {
    auto plan = plan_calls(scene, driver_);
    prepare(scene);
    if (Platform::may_share_pixels() && !gl_.owns_pixels(scene.width, scene.height))
      return {.skip_reason = "its window does not own all of its pixels: it is covered, or off the screen"};
    gl_.run(plan.setup, plan.buffers);
    Observation observation{{scene.width, scene.height, plan.sample, plan.bits}};
    for (const auto& step : plan.steps) {
      const auto* program = std::get_if<UseProgram>(&scene.steps[observation.readings.size()].action);
      gl_.run(step.calls, plan.buffers);
      auto& reading = observation.readings.emplace_back(Reading{static_cast<int>(plan.buffers[step.error].number(0))});
      for (std::size_t i = 0; step.answer && i < plan.buffers[*step.answer].count(); ++i)
        reading.values.push_back(plan.buffers[*step.answer].number(i));
      while (reading.values.size() > step.answer_size && reading.values.back() == unanswered) reading.values.pop_back();
      if (!program || !program->is_enabled() || reading.error == gl::no_error) continue;
      // Fixed function would draw the rest, and that would only hide the cause.
      show_log(*program, step, plan);
      plan.spoils_context = true;
      break;
    }
    observation.readings.resize(plan.steps.size());
    gl_.run(plan.before_reading, plan.buffers);
    read(observation.image, plan);
    finish(plan);
    return observation;
  }

  void show_log(const UseProgram& program, const StepCalls& step, CallPlan& plan) {
    std::string log = program.language == Language::Arb ? gl_.text(GL_PROGRAM_ERROR_STRING_ARB) : "";
    gl_.run(step.log_calls, plan.buffers);
    for (const auto& call : step.log_calls)
      log += reinterpret_cast<const char*>(plan.buffers[std::get<Address>(call.args.back()).buffer].bytes.data());
    std::fprintf(stderr, "The program did not load:\n%s\n", log.c_str());
  }

  void new_context(const Scene& scene) {
    color_index_ = scene.target == Target::Index;
    platform_.new_context(width_ = scene.width, height_ = scene.height, color_index_);
    gl_.forget_addresses();
    spoiled_ = used_ = false;
  }

  /// No GL 3 driver has it, and some older ones create such a context only to refuse to make it current.
  bool offers_color_index() {
    if (!Platform::indices() || driver_.version >= 30) return false;
    spoiled_ = true;
    try {
      platform_.new_context(width_, height_, true);

      return gl_.integer(GL_INDEX_BITS) == 8;
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  void read(Image& image, const CallPlan& plan) {
    image.bytes.resize(image.byte_count());
    if (!color_index_) return gl_.read_pixels(image, static_cast<unsigned>(plan.read_type.value));
    // Mesa 7.6's glReadPixels garbles indices, so they are taken from OSMesa's own memory.
    for (std::size_t i = 0; i < image.bytes.size() / 4; ++i) image.bytes[4 * i] = Platform::indices()[i];
  }

  Platform platform_;
  GlApi gl_;
  Driver driver_;
  int width_ = 0;
  int height_ = 0;
  bool color_index_ = false;
  bool used_ = false;
  bool spoiled_ = false;
};

PlatformOptions parse_options(int argc, char** argv) {
  constexpr option known[] = {{"driver", required_argument, nullptr, 'd'}, {"library", required_argument, nullptr, 'l'},
                              {"api", required_argument, nullptr, 'a'},    {"device", required_argument, nullptr, 'n'},
                              {"color", required_argument, nullptr, 'c'},  {}};
  PlatformOptions options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
    const std::string value = optarg ? optarg : "";
    if (letter == 'd')
      options.driver = value;
    else if (letter == 'l')
      options.library = value;
    else if (letter == 'n')
      options.device = std::stoi(value);
    else if (letter == 'a' && (value == "gl" || value == "es1"))
      options.es1 = value == "es1";
    else if (letter == 'c' && (value == "rgba8" || value == "rgb565"))
      options.rgb565 = value == "rgb565";
    else
      throw std::runtime_error(
          "the worker is started by `fogcheck run`, and takes --driver NAME, --library FILE, --api gl|es1, --device N "
          "and --color rgba8|rgb565.");
  }
  return options;
}

}  // namespace
}  // namespace fogcheck

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == std::string_view("--first-gpu")) {
    std::puts(("gpu:" + fogcheck::Platform::first_gpu()).c_str());
    std::fflush(stdout);
    std::_Exit(0);
  }
  fogcheck::serve([&] { return std::make_unique<fogcheck::GlRenderer>(fogcheck::parse_options(argc, argv)); });
}
