// run, check and report: the commands that end in a verdict.
#include <fmt/chrono.h>
#include <fmt/core.h>

#include <set>

#include "cases/generate/combinations.hpp"
#include "cases/scene/limits.hpp"
#include "reference/judge/judge.hpp"
#include "reference/work.hpp"
#include "reports/formats/formats.hpp"

#include "cases/scene/look.hpp"
#include "reports/results/baseline.hpp"
#include "runner/cli/installation.hpp"
#include "runner/cli/progress.hpp"
#include "runner/cli/publish.hpp"
#include "runner/cli/selection.hpp"
#include "runner/execute/conclude.hpp"
#include "runner/execute/environment.hpp"
#include "runner/execute/image_folder.hpp"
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
    if (options.look)
      say(fmt::format("Look: {}\n", printable(options.look->name)));
    else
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
    auto [findings, look] = conclude(results_.cases, draw, options_);
    results_.findings = std::move(findings);
    results_.suggested_look = std::move(look);
    if (options_.look) {
      // A look breaks none of GL's rules, and keeps none.
      for (auto& result : results_.cases) result.rule.clear();
      for (auto& finding : results_.findings) finding.rule.clear();
    }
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
        is_relative(options_.driver.library) ||
        (is_relative(options_.look_source) && fs::exists(options_.look_source)) || !options_.driver.renderer.empty())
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
    if (options_.look) run.look = {options_.look->name, options_.look_source, options_.look->json};
    run.shards = {options_.shard};
    run.shard_count = options_.shard_count;
    run.selection = selection_.digest();
  }

  [[nodiscard]] std::string baseline_file() const {
    if (options_.baseline != "known") return options_.baseline;
    const bool is_for_gl = options_.paths.empty() && !options_.look;
    const auto known = is_for_gl ? known_baseline_path(results_.driver) : std::nullopt;
    if (!known)
      say(is_for_gl ? "There is no known baseline for this driver; running without one.\n"
                    : "Known baselines are for the built-in suite and GL's fog only; running without one.\n");
    return known.value_or("").string();
  }

  const Options& options_;
  const Selection& selection_;
  Clock::time_point start_ = Clock::now();
  Results results_;
  Baseline baseline_;
  std::unique_ptr<OutputFolder> folder_;
};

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
      const auto reason = reason_to_skip(the_case, options.look);
      results[index] = interrupted() ? bare_result(the_case, std::nullopt, "not run")
                       : reason      ? bare_result(the_case, Status::Skip, *reason)
                                     : check_image(the_case, drivers[index], options, jobs[index].depth);
      complete_trial(results[index], the_case, drivers[index]);
      const std::scoped_lock lock(mutex);
      progress.add(results[index]);
    });
  }
  std::string stop_reason = "the run was interrupted";
  if (const auto refused = std::ranges::find_if(results, [](const CaseResult& r) { return !r.outcome; });
      refused != results.end() && !interrupted())
    stop_reason =
        fmt::format("{} is refused, as {}", refused->name, refused->message.substr(0, refused->message.size() - 1));
  return gatekeeper.finish(std::move(results), stop_reason, {});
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
