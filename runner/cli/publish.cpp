#include "runner/cli/publish.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cases/format/json.hpp"
#include "cases/scene/limits.hpp"
#include "reports/formats/formats.hpp"
#include "runner/cli/options.hpp"

namespace fogcheck {
namespace {

std::optional<Results> try_reading_results(std::string_view text) try {
  return read_results_json(text);
} catch (const InputError&) {
  return std::nullopt;
}

/// results.json keeps fewer digits of them.
std::string without_times(std::string_view csv) {
  std::string kept;
  int commas = 0;
  for (const char c : csv) {
    commas = c == '\n' ? 0 : commas + (c == ',');
    if (commas != 2) kept += c;
  }
  return kept;
}

/// Other tools write CSV files of the same names and form, so ours are those that the results beside them give.
void stage_results(const Results& results, OutputFolder& folder) {
  std::optional<Results> earlier;
  folder.replace("results.json", write_results_json(results),
                 [&](std::string_view text) { return (earlier = try_reading_results(text)).has_value(); });
  if (!earlier) earlier = try_reading_results(folder.content("results.json"));
  const auto stage_csv = [&](const char* name, std::string (*write)(const Results&)) {
    folder.replace(name, write(results), [&](std::string_view text) {
      return text.empty() || (earlier && without_times(write(*earlier)) == without_times(text));
    });
  };
  stage_csv("results.csv", results_csv);
  stage_csv("failures.csv", failures_csv);
}

}  // namespace

void say(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void stage_smallest(Finding& finding, const std::string& stem, OutputFolder& folder) {
  if (finding.smallest.empty()) return;
  auto json = parse_json(finding.smallest, limits::values_per_file);
  if (!json.is_object()) return;
  json["description"] = finding.headline() + '.';
  json["$comment"] = blank_seal;
  finding.files = {folder.stage(stem + ".json", sealed(pretty(json)), is_sealed)};
  if (!finding.reproducer.empty())
    finding.files.push_back(
        folder.stage(stem + ".c", sealed(fmt::format("/* {} */\n{}", blank_seal, finding.reproducer)), is_sealed));
}

int publish(std::vector<Results> runs, OutputFolder& folder) {
  folder.renew("findings", is_sealed);
  for (std::size_t i = 0; runs.size() == 1 && i < runs[0].findings.size(); ++i)
    stage_smallest(runs[0].findings[i], fmt::format("findings/{:02}", i + 1), folder);
  if (auto& look = runs[0].suggested_look; look && runs.size() == 1) {
    auto json = parse_json(look->json, limits::values_per_file);
    if (json.is_object()) json["$comment"] = blank_seal;
    look->file = folder.stage("look.json", sealed(pretty(json)), is_sealed);
  }
  std::string markdown;
  for (const auto& results : runs) markdown += markdown_summary(results) + '\n';
  const auto report =
      folder.replace("report.html", html_report(runs), holds(R"(<meta name="generator" content="fogcheck">)"));
  folder.stage("summary.md", sealed(fmt::format("{}<!-- {} -->\n", markdown, blank_seal)), is_sealed);
  folder.replace("junit.xml", junit_xml(runs), holds(R"(<testsuite name="fogcheck")"));
  if (runs.size() == 1) stage_results(runs[0], folder);
  folder.commit();
  int code = exit_holds;
  for (const auto& results : runs) {
    const auto summary = summarise(results);
    if (runs.size() > 1) say(fmt::format("\n== {}\n", printable(driver_title(results.driver))));
    say(terminal_summary(results, summary));
    if (summary.gate == Gate::Undecided) code = exit_cannot;
    if (summary.gate == Gate::Broken && code == exit_holds) code = exit_broken;
  }
  say(fmt::format("Report: {}\n", printable(report.string())));
  return code;
}

}  // namespace fogcheck
