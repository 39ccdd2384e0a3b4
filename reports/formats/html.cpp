// One self-contained page: the files of html/, with the results as data inside.
#include <nlohmann/json.hpp>

#include <set>

#include "reports/formats/formats.hpp"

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

Json summary_json(const Results& results, const Summary& summary) {
  auto findings = Json::array();
  for (const auto& finding : summary.listings) {
    auto names = Json::array();
    for (const auto* result : finding.cases) names.push_back(result->name);
    findings.push_back({{"kind", info(finding.kind).id},
                        {"heading", info(finding.kind).heading},
                        {"tone", status_name(info(finding.kind).tone)},
                        {"index", finding.finding ? finding.finding - results.findings.data() : -1},
                        {"sentence", finding.sentence},
                        {"reason", finding.reason},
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
          {"explanation", summary.explanation},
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

/// Takes pages from every finding in turn, so that a cause with thousands of cases cannot crowd out the others.
std::set<const CaseResult*> pages_that_fit(const Results& results, const Summary& summary, std::size_t budget) {
  std::vector<std::pair<std::size_t, const CaseResult*>> wanted;
  for (const auto& finding : summary.listings)
    for (std::size_t i = 0; i < finding.cases.size(); ++i) wanted.emplace_back(i, finding.cases[i]);
  for (const auto& result : results.cases)
    if (result.status == Status::Pass) wanted.emplace_back(results.cases.size(), &result);
  std::ranges::stable_sort(wanted, {}, &std::pair<std::size_t, const CaseResult*>::first);
  std::set<const CaseResult*> kept;
  for (const auto& [turn, result] : wanted) {
    if (result->detail.size() > budget) continue;
    budget -= result->detail.size();
    kept.insert(result);
  }
  return kept;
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
    data += (data.empty() ? R"([{"summary":)" : R"(,{"summary":)") + dump(summary_json(results, summary)) +
            R"(,"results":)" +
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
