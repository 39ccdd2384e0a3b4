// The command line.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include <csignal>

#include "cases/format/load.hpp"
#include "cases/scene/limits.hpp"
#include "cases/scene/model_name.hpp"
#include "reference/include/fogcheck/fogcheck.hpp"
#include "reference/work.hpp"
#include "reports/formats/formats.hpp"
#include "runner/cli/options.hpp"

namespace fogcheck {
namespace {

/// CLI::Range lets NaN through.
CLI::Validator number_from(double low, double high) {
  return {[=](const std::string& text) {
            double value = 0;
            return CLI::detail::lexical_cast(text, value) && value >= low && value <= high
                       ? ""
                       : fmt::format("expected a number from {} to {}, but found {}", low, high, text);
          },
          ""};
}

/// An unset shell variable must not turn into a default.
const CLI::Validator& not_empty() {
  static const CLI::Validator validator(
      [](const std::string& text) { return text.empty() ? "the value is empty" : ""; }, "");
  return validator;
}

void add_paths(CLI::App& command, Options& options) {
  command.add_option("PATH", options.paths, "Case files or folders; none means the built-in suite")->type_name("");
}

void add_selection(CLI::App& command, Options& options) {
  const auto* group = "Selection";
  add_paths(command, options);
  command.add_option("--filter", options.filters, "Only cases whose name matches; may be repeated")
      ->type_name("GLOB")
      ->allow_extra_args(false)
      ->group(group);
  command.add_option("--exclude", options.excludes, "Not the cases whose name matches; may be repeated")
      ->type_name("GLOB")
      ->allow_extra_args(false)
      ->group(group);
  command
      .add_flag("--thorough", options.thorough,
                "Every three conditions together, where the built-in suite has every two")
      ->group(group);
  auto* pictures =
      command.add_flag("--pictures", options.pictures, "Only cases that need nothing but a picture of triangles");
  command.add_flag("--depth-test", options.depth_test, "With --pictures: those that have a depth test too")
      ->needs(pictures->group(group))
      ->group(group);
  const auto set_shard = [&](const std::string& text) {
    const auto parts = CLI::detail::split(text, '/');
    if (parts.size() != 2 || !CLI::detail::lexical_cast(parts[0], options.shard) ||
        !CLI::detail::lexical_cast(parts[1], options.shard_count) || options.shard < 1 ||
        options.shard > options.shard_count || options.shard_count > limits::shards)
      throw CLI::ValidationError(
          "--shard", fmt::format("expected I/N with I from 1 to N, such as 1/4, and N at most {}", limits::shards));
  };
  command.add_option_function<std::string>("--shard", set_shard, "Part I of N even parts, counted from 1")
      ->type_name("I/N")
      ->group(group);
  command.add_option("--shuffle", options.shuffle, "Take the cases in an order that this seed gives")
      ->type_name("SEED")
      ->group(group);
}

void add_driver(CLI::App& command, DriverOptions& driver) {
  const auto* group = "Driver";
  auto* renderer =
      command
          .add_option("--renderer", driver.renderer, "A shell command that starts a worker; it takes its own options")
          ->type_name("COMMAND")
          ->check(not_empty());
  const auto choice = [&](const char* name, std::string& value, const char* help,
                          const std::vector<std::string>& words) {
    return command.add_option(name, value, help)
        ->transform(CLI::IsMember(words, CLI::ignore_case))
        ->option_text(CLI::detail::join(words, "|"));
  };
  for (auto* option :
       {choice("--driver", driver.driver,
               "Default: what --library offers; else a GPU through egl; else osmesa; else egl",
               {"osmesa", "egl", "glx", "hook"}),
        command
            .add_option("--library", driver.library, "The libOSMesa, libEGL or libGL to test, or a GL with the hook")
            ->type_name("FILE")
            ->check(not_empty()),
        choice("--api", driver.api, "Desktop GL (the default) or OpenGL ES 1.1", {"gl", "es1"}),
        command.add_option("--device", driver.device, "The EGL device, counted from 0")
            ->type_name("N")
            ->check(number_from(0, 1000)),
        choice("--color", driver.color, "The colour buffer to ask for; default rgba8", {"rgba8", "rgb565"})})
    option->excludes(renderer)->group(group);
  renderer->group(group);
  command.add_option("--timeout", driver.timeout, "The time that one case may take; default 30")
      ->type_name("SECONDS")
      ->check(number_from(0.001, 86400))
      ->group(group);
}

void add_model(CLI::App& command, Options& options, const char* help) {
  command.add_option("--model", options.model, help)
      ->transform(CLI::IsMember(std::vector<std::string>(model_names().begin(), model_names().end()), CLI::ignore_case))
      ->option_text("MODEL");
}

void add_look(CLI::App& command, Options& options) {
  command
      .add_option("--look", options.look_source,
                  "Hold fog to this look, and not to GL: a file, or a name such as three.js")
      ->type_name("FILE|NAME")
      ->check(not_empty());
}

void add_out(CLI::App& command, Options& options) {
  command.add_option("--out", options.out, "The folder to write to; default fogcheck-results")
      ->type_name("DIR")
      ->check(not_empty());
}

void add_allowances(CLI::App& command, Options& options) {
  command.add_flag("--strict", options.strict, "Warnings fail");
  command.add_option("--tolerance", options.tolerance, "Extra codes for every pixel; stamped on every report")
      ->type_name("CODES")
      ->check(number_from(0, 255));
  add_model(command, options, "Accept one model only: plane or radial, then /fragment, /vertex-distance or /vertex");
}

void add_judging(CLI::App& command, Options& options) {
  command.add_option("--jobs", options.jobs, "Cases at a time; default: one for each processor, up to 16")
      ->type_name("N")
      ->check(number_from(1, 256));
  add_allowances(command, options);
  add_out(command, options);
}

void add_gate(CLI::App& command, Options& options) {
  add_selection(command, options);
  command
      .add_option("--baseline", options.baseline,
                  "Known failures: a failures.csv, results.csv or results.json, or `known` for the shipped one")
      ->type_name("FILE|known")
      ->check(not_empty());
  command.add_option("--flakes", options.flakes, "Cases that may fail or pass: a regular expression a line")
      ->type_name("FILE")
      ->check(not_empty());
  command.add_option("--skips", options.skips, "Cases not to run: a regular expression a line")
      ->type_name("FILE")
      ->check(not_empty());
  add_look(command, options);
  add_judging(command, options);
  command.add_flag("--all-details", options.all_details,
                   "Keep pictures and plots of all passes, not of one for each rule");
}

int dispatch(int argc, char** argv) {
  CLI::App app(
      "Tells whether a GL driver or a renderer computes fog as the specification says, and if not, what it does "
      "instead.",
      "fogcheck");
  app.set_version_flag("--version", "fogcheck " FOGCHECK_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n  fogcheck run --baseline known        test this machine's GL\n  fogcheck run --help                 "
      " each command has its own help\n\n"
      "Exit code: 0 the gate holds; 1 it does not; 2 fogcheck could not do the job.");
  Options options;
  options.jobs = usable_cores();
  const std::filesystem::path program = argv[0];
  options.program = program.has_parent_path() ? std::filesystem::absolute(program).lexically_normal() : program;
  int (*chosen)(const Options&) = nullptr;
  const auto command = [&](const char* name, const char* help, int (*function)(const Options&),
                           const char* examples) -> CLI::App& {
    return *app.add_subcommand(name, help)
                ->footer(std::string("Examples:\n") + examples)
                ->callback([&chosen, function] { chosen = function; });
  };

  auto& run = command("run", "Render cases, judge them and write reports", run_command,
                      "  fogcheck run --baseline known\n  fogcheck run --library build/libEGL.so.1 --filter 'coord.*'\n"
                      "  fogcheck run --renderer 'ssh board fogcheck-gl-worker --driver egl' --shard 1/4");
  add_gate(run, options);
  add_driver(run, options.driver);
  run.add_flag_callback(
      "--no-retry", [&] { options.retry = false; },
      "Do not try failures again in a new process, and so find no flakes");

  auto& check = command("check", "Judge PNG images that anything has drawn", check_command,
                        "  fogcheck check --pictures --images shots --model radial/fragment");
  check.add_option("--images", options.images, "The folder that holds NAME.png for each case")
      ->type_name("DIR")
      ->required()
      ->check(not_empty());
  add_gate(check, options);

  add_selection(command("list", "Print the cases' names", list_command, "  fogcheck list --filter 'eq.*'"), options);
  auto& validate = command("validate", "Load cases and hold their expected pixels against the reference",
                           validate_command, "  fogcheck validate my-cases/");
  add_paths(validate, options);
  add_look(validate, options);

  command("schema", "Print the JSON Schema of a case file", schema_command, "  fogcheck schema > case.schema.json");

  auto& reference = command("reference", "Write each case's resolved scene and nominal image", reference_command,
                            "  fogcheck reference --pictures --out scenes");
  add_selection(reference, options);
  add_model(reference, options, "Draw the images with this model; default plane/fragment");
  add_look(reference, options);
  add_out(reference, options);

  auto& report = command("report", "Merge shards, or put drivers or runs side by side", report_command,
                         "  fogcheck report shard-*/results.json --out merged\n  fogcheck report before/results.json "
                         "after/results.json --out changes");
  report.add_option("RESULTS", options.paths, "results.json files, or the folders that hold them")
      ->type_name("")
      ->required();
  add_out(report, options);

  command("drivers", "Show what can be tested on this machine", drivers_command, "  xvfb-run -a fogcheck drivers");

  auto& explore = command("explore", "Draw random scenes, and save failures as small case files", explore_command,
                          "  fogcheck explore --seed 7 --count 100000 --out found");
  explore.add_option("--seed", options.seed, "Default 1")->type_name("N");
  explore.add_option("--count", options.count, "Default 1000")->type_name("N")->check(number_from(1, 1e9));
  add_judging(explore, options);
  add_driver(explore, options.driver);

  auto& repro = command("repro", "Print a stand-alone C program for a bug report", repro_command,
                        "  fogcheck repro raster.fogged.bitmap.linear > repro.c && cc repro.c && ./a.out");
  repro.add_option("NAME", options.name, "The case")->type_name("")->required();
  add_paths(repro, options);
  repro.add_flag("--thorough", options.thorough, "Look among the cases of a thorough run");
  add_allowances(repro, options);
  add_driver(repro, options.driver);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}\nSee `fogcheck --help`.", error.what()));
  }
  if (!chosen) throw InputError("give a command.\n\n" + app.help());

  options.validates = chosen == validate_command;
  if (chosen == run_command || chosen == check_command || chosen == report_command) withdraw_reports(options);
  if (!options.look_source.empty()) options.look = load_look(options.look_source);
  return chosen(options);
}

}  // namespace
}  // namespace fogcheck

int main(int argc, char** argv) {
  // A standard stream that is closed would lend its number to a worker's pipe.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  // A dead worker or a full disk is an error to report, and not a signal to die of.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int code = fogcheck::dispatch(argc, argv);
    if (std::fflush(stdout) != 0 && errno != EPIPE)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    return code;
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "fogcheck: %s\n", fogcheck::printable(error.what(), true).c_str());
    return fogcheck::exit_cannot;
  }
}
