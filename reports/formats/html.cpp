// One self-contained page: the files of html/, with the results as data inside.
#include <nlohmann/json.hpp>

#include <set>

#include "reports/formats/formats.hpp"
#include "reports/results/manner.hpp"

namespace fogcheck {

extern const std::string_view report_html, report_css, report_js;

namespace {

/// Leaves room under 25 MB for the page itself and the cases' one-line results.
constexpr std::size_t detail_budget = 20'000'000;

std::string arguments(const std::vector<std::string>& words) {
  std::string text;
  for (const auto& word : words) text += ' ' + shell_quoted(word);
  return text;
}

/// The cases that fail here and in an earlier run, and in another way by the gate's own measure.
std::set<std::string> failing_differently(const Results& results, std::span<const Results> earlier) {
  std::set<std::string> names;
  for (const auto& other : earlier) {
    for (const auto& now : results.cases) {
      const auto then = std::ranges::lower_bound(other.cases, now.name, {}, &CaseResult::name);
      if (now.failed() && then != other.cases.end() && then->name == now.name && then->failed() &&
          fails_differently(*then, now))
        names.insert(now.name);
    }
  }
  return names;
}

Json summary_json(const Results& results, const Summary& summary, std::span<const Results> earlier) {
  constexpr const char* conformance_ids[] = {"conforms", "does-not", "none"};
  auto findings = Json::array();
  for (const auto& finding : summary.listings) {
    auto names = Json::array();
    for (const auto* result : finding.cases) names.push_back(result->name);
    findings.push_back({{"kind", info(finding.kind).id},
                        {"heading", heading_of(finding.kind, results)},
                        {"tone", status_name(info(finding.kind).tone)},
                        {"index", finding.finding ? finding.finding - results.findings.data() : -1},
                        {"sentence", finding.sentence},
                        {"reason", finding.reason},
                        {"remarks", finding.finding ? finding.finding->remarks() : std::vector<std::string>()},
                        {"rules", finding.rules},
                        {"cases", names}});
  }
  const auto& run = results.run;
  std::vector<std::string> judging;
  if (run.thorough) judging.emplace_back("--thorough");
  if (run.strict) judging.emplace_back("--strict");
  if (run.tolerance > 0) judging.insert(judging.end(), {"--tolerance", dump(json_number(run.tolerance))});
  if (!run.model.empty()) judging.insert(judging.end(), {"--model", run.model});
  if (run.look) judging.insert(judging.end(), {"--look", run.look->source});
  auto start = run.environment;
  if (!run.directory.empty()) start.insert(start.begin(), {"-C", run.directory});
  if (!start.empty()) start.insert(start.begin(), "env");
  start.push_back(run.program.empty() ? "fogcheck" : run.program);
  return {{"verdict", summary.verdict},
          {"conformance", conformance_ids[static_cast<std::size_t>(summary.conformance)]},
          {"conformance_text", summary.conformance_text},
          {"gate_text", summary.gate_text},
          {"coverage_text", summary.coverage_text},
          {"share", summary.share},
          {"is_partial", summary.is_partial},
          {"name", results.name},
          {"differently", failing_differently(results, earlier)},
          {"stamps", summary.stamps},
          {"advice", summary.advice},
          {"findings", findings},
          {"fingerprint", Json::array_t(summary.fingerprint.begin(), summary.fingerprint.end())},
          {"title", driver_title(results.driver)},
          {"program", arguments(start).substr(1)},
          {"rerun_out", shell_quoted((run.out.empty() ? "fogcheck-results" : run.out) + "/rerun")},
          {"paths", arguments(run.paths)},
          {"driver_arguments", arguments(run.driver_options)},
          {"judging_arguments", arguments(judging)}};
}

void fill(std::string& page, std::string_view slot, std::string_view content) {
  page.replace(page.find(slot), slot.size(), content);
}

}  // namespace

std::string html_report(const std::vector<Results>& runs) {
  std::string data;
  for (const auto& results : runs) {
    const auto summary = summarise(results);
    const auto kept = pages_that_fit(results, summary, detail_budget / runs.size());
    data += (data.empty() ? R"([{"summary":)" : R"(,{"summary":)") +
            dump(summary_json(results, summary, {runs.data(), &results})) + R"(,"results":)" +
            write_results_json(results, [&](const CaseResult& result) { return kept.contains(&result); }) + '}';
  }
  // "<" occurs only inside strings, and without it no text can end the script element.
  std::string safe;
  safe.reserve(data.size());
  for (const char c : data) {
    if (c == '<')
      safe += "\\u003c";
    else
      safe += c;
  }
  std::string page(report_html);
  fill(page, "/*STYLE*/", report_css);
  fill(page, "/*SCRIPT*/", report_js);
  fill(page, "/*DATA*/", safe + ']');
  return page;
}

}  // namespace fogcheck
