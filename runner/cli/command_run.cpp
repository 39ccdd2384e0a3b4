// run, check and report: the commands that end in a verdict.
#include <fmt/chrono.h>
#include <fmt/core.h>

#include <set>

#include "cases/generate/combinations.hpp"
#include "cases/scene/limits.hpp"
#include "reference/judge/judge.hpp"
#include "reference/work.hpp"
#include "reports/formats/formats.hpp"
#include "reports/formats/png.hpp"
#include "reports/results/baseline.hpp"
#include "runner/cli/installation.hpp"
#include "runner/cli/progress.hpp"
#include "runner/cli/publish.hpp"
#include "runner/cli/selection.hpp"
#include "runner/execute/conclude.hpp"
#include "runner/execute/environment.hpp"
#include "runner/execute/scheduler.hpp"

namespace fs = std::filesystem;

namespace fogcheck {
namespace {

template <class Read>
auto read_named(const std::string& file, const Read& read) {
  try {
    return read(read_file(file, limits::results_file_bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}{}{}", file, error.place, error.place.empty() ? "" : ": ", error.what()));
  }
}

/// What run and check have in common.
class Gatekeeper {
 public:
  Gatekeeper(const Options& options, const Selection& selection, const Driver& driver)
      : options_(options), selection_(selection) {
    say(fmt::format("Driver: {}{}\n", printable(driver_title(driver)),
                    driver.library.empty() ? "" : fmt::format(" ({})", printable(driver.library))));
    results_.driver = driver;
    results_.rules = rules();
    describe_run();
    auto inputs = selection.files();
    if (const auto file = baseline_file(); !file.empty()) {
      baseline_ = read_named(file, read_baseline);
      results_.run.baseline = options.baseline == "known" ? "known: " + fs::path(file).filename().string() : file;
      say(fmt::format("Baseline: {}\n", printable(results_.run.baseline)));
      inputs.push_back(file);
    }
    folder_ = std::make_unique<OutputFolder>(options.out, inputs);
  }

  /// The first case of each rule that the driver can draw is the report's sample of a pass.
  [[nodiscard]] std::vector<Job> jobs() const {
    std::map<std::string, const Case*> samples;
    for (const auto* one : selection_.cases()) {
      auto& sample = samples[one->rule];
      if ((!sample || one->name < sample->name) && !reason_to_skip(one->scene, results_.driver)) sample = one;
    }
    std::vector<Job> list;
    for (const auto* one : selection_.cases())
      list.push_back({one, options_.all_details || samples[one->rule] == one ? Depth::WithPage : Depth::Usual});
    return list;
  }

  int finish(std::vector<CaseResult> cases, const std::string& stop_reason, const DrawTrial& draw) {
    results_.cases = std::move(cases);
    results_.findings = conclude(results_.cases, draw, options_);
    if (std::ranges::any_of(results_.cases, [](const CaseResult& r) { return !r.outcome; }))
      results_.run.incomplete = stop_reason;
    results_.run.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    apply_baseline(baseline_, results_.cases, [&](const std::string& name) { return selection_.has_vanished(name); });

    std::vector<Results> runs;
    runs.push_back(std::move(results_));
    return publish(std::move(runs), *folder_);
  }

 private:
  void describe_run() {
    auto& run = results_.run;
    run.tool_version = FOGCHECK_VERSION;
    run.date = fmt::format("{:%Y-%m-%d %H:%M} UTC", fmt::gmtime(std::time(nullptr)));
    run.command = options_.images.empty() ? "run" : "check";
    run.program = options_.program;
    run.out = fs::absolute(options_.out).lexically_normal();
    const auto is_relative = [](const std::string& path) { return !path.empty() && fs::path(path).is_relative(); };
    if (std::ranges::any_of(options_.paths, is_relative) || is_relative(options_.images) ||
        is_relative(options_.driver.library) || !options_.driver.renderer.empty())
      run.directory = fs::current_path();
    run.thorough = options_.thorough;
    run.paths = options_.paths;
    run.driver_options =
        options_.images.empty() ? options_.driver.arguments() : std::vector<std::string>{"--images", options_.images};
    if (options_.images.empty()) run.environment = driver_environment();
    run.filters = options_.filters;
    run.excludes = options_.excludes;
    run.pictures = options_.pictures;
    if (options_.paths.empty()) run.feasible_pairs = feasible_pairs();
    run.strict = options_.strict;
    run.tolerance = options_.tolerance;
    run.model = options_.model;
    run.shards = {options_.shard};
    run.shard_count = options_.shard_count;
    run.selection = selection_.digest();
  }

  [[nodiscard]] std::string baseline_file() const {
    if (options_.baseline != "known") return options_.baseline;
    const auto known = options_.paths.empty() ? known_baseline_path(results_.driver) : std::nullopt;
    if (!known)
      say(options_.paths.empty() ? "There is no known baseline for this driver; running without one.\n"
                                 : "Known baselines are for the built-in suite only; running without one.\n");
    return known.value_or("").string();
  }

  const Options& options_;
  const Selection& selection_;
  Clock::time_point start_ = Clock::now();
  Results results_;
  Baseline baseline_;
  std::unique_ptr<OutputFolder> folder_;
};

CaseResult check_image(const Job& job, const Driver& driver, const Options& options) {
  const auto& the_case = *job.the_case;
  if (has_queries_or_errors(the_case.scene))
    return bare_result(the_case, Status::Skip, "an image cannot show queries and errors");
  if (!info(the_case.scene.target).holds_unit_colors)
    return bare_result(the_case, Status::Skip, "a PNG cannot hold floats or colour indices");
  const auto path = fs::path(options.images) / (the_case.name + ".png");
  const auto control = fs::path(options.images) / "control" / path.filename();
  const bool needs_control = !the_case.scene.company.empty();
  if (needs_control && options.paths.empty() && !fs::exists(path) && !fs::exists(control))
    return bare_result(the_case, Status::Skip, "needs features of GL, and a control");
  if (needs_control && fs::exists(path) && !fs::exists(control))
    return bare_result(the_case, Status::Missing,
                       fmt::format("there is no {}, the same picture with fog off", control.string()));
  if (!fs::exists(path))
    return bare_result(the_case, Status::Missing,
                       fmt::format("there is no {}{}", path.string(),
                                   is_picture(the_case.scene) ? "" : " (--pictures leaves this case out)"));
  auto reading = path;
  try {
    const auto read_control = [&] {
      return fs::exists(control) ? std::optional(Observation{read_png(reading = control)}) : std::nullopt;
    };
    return evaluate(the_case, driver, {read_png(path)}, read_control, options, job.depth);
  } catch (const InputError& error) {
    auto result = bare_result(the_case, Status::Fail, fmt::format("{}: {}", reading.string(), error.what()));
    result.evidence = observed("unreadable", result.message, Cause::Breadth::Plain, Blame::Other);
    result.evidence.causes.front().general = "an image cannot be read";
    return result;
  }
}

}  // namespace

int run_command(const Options& options) {
  Scheduler scheduler(options);
  const Selection selection(options);
  Gatekeeper gatekeeper(options, selection, scheduler.driver());
  catch_interrupts();
  std::vector<CaseResult> results;
  {
    Progress progress(selection.cases().size());
    results = scheduler.run(gatekeeper.jobs(), [&](const CaseResult& result) { progress.add(result); });
  }
  return gatekeeper.finish(std::move(results), scheduler.stop_reason(),
                           [&](const Case& one) { return scheduler.probe(one); });
}

int check_command(const Options& options) {
  const Selection selection(options);
  if (!fs::is_directory(options.images))
    throw InputError(
        fmt::format("{} is not a folder. Give --images the folder that holds NAME.png for each case.", options.images));
  Driver driver;
  driver.renderer = "images in " + (fs::path(options.images) / "").lexically_normal().string();
  for (const auto name : feature_names()) driver.features.emplace(name);
  Gatekeeper gatekeeper(options, selection, driver);
  catch_interrupts();
  const auto jobs = gatekeeper.jobs();
  std::vector<Driver> drivers(jobs.size());
  std::vector<CaseResult> results(jobs.size());
  {
    Progress progress(jobs.size());
    std::mutex mutex;
    in_parallel(jobs.size(), options.jobs, [&](std::size_t index, std::size_t) {
      const auto& the_case = *jobs[index].the_case;
      drivers[index] = image_driver(the_case.scene);
      results[index] = interrupted() ? bare_result(the_case, std::nullopt, "not run")
                                     : check_image(jobs[index], drivers[index], options);
      complete_trial(results[index], the_case, drivers[index]);
      const std::scoped_lock lock(mutex);
      progress.add(results[index]);
    });
  }
  return gatekeeper.finish(std::move(results), "the run was interrupted", {});
}

int report_command(const Options& options) {
  std::vector<Results> parts;
  std::vector<std::string> files;
  for (const auto& path : options.paths) {
    files.push_back(fs::is_directory(path) ? (fs::path(path) / "results.json").string() : path);
    parts.push_back(read_named(files.back(), read_results_json));
  }
  OutputFolder folder(options.out, files);
  return publish(merge_shards(std::move(parts)), folder);
}

}  // namespace fogcheck
