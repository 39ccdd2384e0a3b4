#include "runner/cli/publish.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cases/format/json.hpp"
#include "cases/scene/limits.hpp"
#include "reports/formats/formats.hpp"
#include "runner/cli/options.hpp"
#include "runner/execute/process.hpp"

namespace fogcheck {
namespace {

/// With as many pages as leave it small enough to open again.
std::string openable_json(const Results& results) {
  const auto kept = pages_that_fit(results, summarise(results), limits::results_file_bytes / 4);
  auto text = write_results_json(results, [&](const CaseResult& result) { return kept.contains(&result); });
  // Each value but the last of a list is followed by a comma.
  const auto values = std::ranges::count_if(text, [](char c) { return c == ',' || c == ']' || c == '}'; });
  if (text.size() > limits::results_file_bytes || std::cmp_greater(values, limits::values_per_results))
    throw InputError("the results are past the limit of what fogcheck can open again. Run fewer cases at a time.");
  return text;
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
  finding.files = {folder.stage(stem + ".json", pretty(json))};
  if (!finding.reproducer.empty()) finding.files.push_back(folder.stage(stem + ".c", finding.reproducer));
}

int publish(std::vector<Results> runs, OutputFolder& folder) {
  catch_interrupts();
  if (runs.size() == 1) runs[0].name.clear();
  for (std::size_t i = 0; runs.size() == 1 && i < runs[0].findings.size(); ++i)
    stage_smallest(runs[0].findings[i], fmt::format("findings/{:02}", i + 1), folder);
  if (auto& look = runs[0].suggested_look; look && runs.size() == 1)
    look->file = folder.stage("look.json", pretty(parse_json(look->json, limits::values_per_file)));
  std::string markdown;
  for (const auto& results : runs) markdown += markdown_summary(results) + '\n';
  const auto report = folder.stage("report.html", html_report(runs));
  folder.stage("summary.md", markdown);
  folder.stage("junit.xml", junit_xml(runs));
  if (runs.size() == 1) {
    folder.stage("results.json", openable_json(runs[0]));
    folder.stage("results.csv", results_csv(runs[0]));
    folder.stage("failures.csv", failures_csv(runs[0]));
  }
  folder.commit();
  int code = exit_holds;
  for (const auto& results : runs) {
    const auto summary = summarise(results);
    if (runs.size() > 1)
      say(fmt::format("\n== {}: {}\n", printable(results.name), printable(driver_title(results.driver))));
    say(terminal_summary(results, summary));
    if (summary.gate == Gate::Undecided) code = exit_cannot;
    if (summary.gate == Gate::Broken && code == exit_holds) code = exit_broken;
  }
  say(fmt::format("Report: {}\n", printable(report.string())));
  return code;
}

}  // namespace fogcheck
