// run, check and report: the commands that end in a verdict.
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "cases/generate/combinations.hpp"
#include "cases/scene/limits.hpp"
#include "reference/judge/judge.hpp"
#include "reference/work.hpp"
#include "reports/formats/formats.hpp"

#include "cases/scene/look.hpp"
#include "reports/results/baseline.hpp"
#include "reports/results/known.hpp"
#include "runner/cli/installation.hpp"
#include "runner/cli/name_patterns.hpp"
#include "runner/cli/progress.hpp"
#include "runner/cli/publish.hpp"
#include "runner/cli/selection.hpp"
#include "runner/execute/conclude.hpp"
#include "runner/execute/environment.hpp"
#include "runner/execute/hardware.hpp"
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

fs::path results_file(const fs::path& path) { return fs::is_directory(path) ? path / "results.json" : path; }

void name_inputs(const Options& options, OutputFolder& folder) {
  for (const auto& path : options.paths) folder.add_input(results_file(path));
  for (const auto& file : {options.look_source, options.flakes, options.skips}) folder.add_input(file);
  folder.add_baseline(options.baseline);
}

/// What tells two builds of a driver apart, but not the folders of two jobs.
std::string identity_of(const DriverOptions& options, const Driver& driver) {
  std::string identity = options.renderer;
  RE2::GlobalReplace(&identity, R"([^\s'"=]*/)", "");
  std::error_code absent;
  if (fs::is_regular_file(driver.library, absent))
    identity += digest_of(read_file(driver.library, std::size_t{4} << 30));
  return identity;
}

/// What run and check have in common.
class Gatekeeper {
 public:
  Gatekeeper(const Options& options, const Selection& selection, const Driver& driver)
      : options_(options), selection_(selection), folder_(options.out) {
    say(fmt::format("Driver: {}{}\n", printable(driver_title(driver)),
                    driver.library.empty() ? "" : fmt::format(" ({})", printable(driver.library))));
    results_.driver = driver;
    if (options.look)
      say(fmt::format("Look: {}\n", printable(options.look->name)));
    else
      results_.rules = rules();
    describe_run();
    read_lists();
    name_inputs(options, folder_);
    for (const auto& file : selection.files()) folder_.add_input(file);
    folder_.withdraw_reports();
    folder_.prepare();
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
      list.push_back({one, options_.all_details || samples[one->rule] == one ? Depth::WithPage : Depth::Usual,
                      skips_.match(one->name), &baseline_});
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
    // An interrupt after the last case costs only the findings.
    if (!interrupted() || std::ranges::any_of(results_.cases, [](const CaseResult& r) { return !r.outcome; }))
      results_.run.incomplete = stop_reason;
    results_.run.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    apply_baseline(baseline_, results_,
                   {.has_vanished = [&](const std::string& name) { return selection_.has_vanished(name); },
                    .is_flaky = [&](const std::string& name) { return flakes_.match(name); },
                    .runs_with =
                        [&](const std::string& name, const Features& features) {
                          auto earlier = results_.driver;
                          earlier.features = features;
                          return !missing_feature(selection_.find(name)->scene, earlier);
                        }});

    std::vector<Results> runs;
    runs.push_back(std::move(results_));
    return publish(std::move(runs), folder_);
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
    run.suite_size = selection_.size_before_selecting();
    run.driver_remarks = remarks_on(results_.driver, options_.driver);
    run.flakes = options_.flakes;
    run.skips = options_.skips;
    if (options_.shard_count > 1) run.inputs = digest_of(identity_of(options_.driver, results_.driver));
  }

  void read_lists() {
    auto& run = results_.run;
    const auto read = [&](const std::string& file, const auto& parse) {
      return read_named(file, [&](const std::string& text) {
        run.inputs += ' ' + digest_of(text);
        return parse(text);
      });
    };
    const auto patterns = [](std::string_view text) { return NamePatterns(text); };
    if (!options_.flakes.empty()) flakes_ = read(options_.flakes, patterns);
    if (!options_.skips.empty()) skips_ = read(options_.skips, patterns);
    const bool is_for_gl = options_.paths.empty() && !options_.look;
    if (!options_.baseline.empty() && options_.baseline != "known") {
      baseline_ = read(options_.baseline, read_baseline);
      run.baseline = options_.baseline;
    } else if (auto known = is_for_gl ? known_faults(known_faults_path(), results_.driver) : std::nullopt;
               options_.baseline.empty()) {
      run.known_family = known ? known->title : "";
    } else if (known) {
      baseline_ = std::move(known->baseline);
      run.baseline = "known: " + known->title;
    } else {
      say(is_for_gl ? "There is no known baseline for this driver; running without one.\n"
                    : "Known baselines are for the built-in suite and GL's fog only; running without one.\n");
    }
    if (!run.baseline.empty()) say(fmt::format("Baseline: {}\n", printable(run.baseline)));
  }

  const Options& options_;
  const Selection& selection_;
  Clock::time_point start_ = Clock::now();
  Results results_;
  Baseline baseline_;
  NamePatterns flakes_, skips_;
  OutputFolder folder_;
};

}  // namespace

void withdraw_reports(const Options& options) {
  OutputFolder folder(options.out);
  name_inputs(options, folder);
  folder.withdraw_reports();
}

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
  return gatekeeper.finish(std::move(results), scheduler.stop_reason(), std::bind_front(&Scheduler::probe, &scheduler));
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
      auto skip = skip_before_drawing(jobs[index], driver, options);
      results[index] = skip            ? *std::move(skip)
                       : interrupted() ? bare_result(the_case, std::nullopt, "not run")
                                       : check_image(the_case, drivers[index], options, jobs[index].depth);
      complete_trial(results[index], the_case, drivers[index]);
      const std::scoped_lock lock(mutex);
      progress.add(results[index]);
    });
  }
  std::string stop_reason = interrupted() ? "the run was interrupted" : "";
  if (const auto refused = std::ranges::find_if(results, [](const CaseResult& r) { return !r.outcome; });
      refused != results.end() && !interrupted())
    stop_reason =
        fmt::format("{} is refused, as {}", refused->name, refused->message.substr(0, refused->message.size() - 1));
  return gatekeeper.finish(std::move(results), stop_reason, {});
}

int report_command(const Options& options) {
  std::vector<Results> parts;
  for (const auto& path : options.paths) {
    const auto file = results_file(path);
    if (!fs::exists(file) && fs::exists(file.string() + ".withdrawn"))
      throw InputError(
          fmt::format("{}: the last run in this folder did not finish, so it has no results.", file.string()));
    parts.push_back(read_named(file, read_results_json));
    parts.back().name = file.filename() == "results.json"
                            ? fs::absolute(file).lexically_normal().parent_path().filename()
                            : file.stem();
  }
  OutputFolder folder(options.out);
  name_inputs(options, folder);
  folder.withdraw_reports();
  folder.prepare();
  return publish(merge_shards(std::move(parts)), folder);
}

}  // namespace fogcheck
