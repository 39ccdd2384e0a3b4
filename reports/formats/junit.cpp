#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>

#include "reports/formats/formats.hpp"

namespace fogcheck {
namespace {

void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

const char* element_for(Status status) {
  if (status == Status::Crash || status == Status::Timeout) return "error";
  if (status == Status::Skip || status == Status::ExpectedFail || status == Status::KnownFlake) return "skipped";
  return breaks_gate(status) ? "failure" : nullptr;
}

/// GitLab keeps one test of each class and name, so runs side by side need a `prefix` each.
void add_suite(pugi::xml_node root, const Results& results, const std::string& prefix) {
  const auto summary = summarise(results);
  auto suite = root.append_child("testsuite");
  auto properties = suite.append_child("properties");
  const auto property = [&](const char* name, const std::string& value) {
    auto node = properties.append_child("property");
    set(node, "name", name);
    set(node, "value", value);
  };
  property("driver", driver_title(results.driver));
  property("verdict", summary.explanation);
  for (const auto& stamp : summary.stamps) property("stamp", stamp);

  std::map<const CaseResult*, std::string> leads;
  for (const auto& listing : summary.listings) {
    if (!listing.finding) continue;
    const auto line = fmt::format("{} ({})", listing.sentence, listing.size_text());
    property("finding", line);
    for (const auto* result : listing.cases) leads[result] += line + ". ";
  }

  std::map<std::string, std::size_t> totals = {{"tests", 0}, {"failure", 0}, {"error", 0}, {"skipped", 0}};
  const auto add = [&](const CaseResult& result) {
    ++totals["tests"];
    auto test = suite.append_child("testcase");
    set(test, "name", result.name);
    set(test, "classname", result.rule.empty() ? prefix : prefix + '.' + result.rule);
    set(test, "time", fmt::format("{:.3f}", result.seconds));
    const auto line = leads[&result] + result_line(result);
    if (const auto* element = element_for(result.status)) {
      ++totals[element];
      auto node = test.append_child(element);
      set(node, "message", line);
      if (breaks_gate(result.status)) set(node, "type", status_name(result.status));
      node.text() = printable(breaks_gate(result.status) ? line + '\n' + result.description : line, true).c_str();
    }
    if (result.status == Status::Warn) test.append_child("system-out").text() = printable(line).c_str();
    if (!result.log.empty()) test.append_child("system-err").text() = printable(result.log, true).c_str();
  };
  for (const auto& result : results.cases) add(result);
  // A reader of this file alone must not see green where there is no verdict.
  if (summary.gate == Gate::Undecided) {
    CaseResult undecided;
    undecided.name = "fogcheck.run";
    undecided.message = summary.explanation;
    add(undecided);
  }
  set(suite, "name", prefix);
  set(suite, "time", fmt::format("{:.3f}", results.run.seconds));
  suite.append_attribute("skipped") = totals["skipped"];
  for (const auto& [name, total] : {std::pair{"tests", "tests"}, {"failures", "failure"}, {"errors", "error"}}) {
    suite.append_attribute(name) = totals[total];
    root.attribute(name) = root.attribute(name).as_ullong() + totals[total];
  }
}

}  // namespace

std::string junit_xml(const std::vector<Results>& runs) {
  pugi::xml_document document;
  auto root = document.append_child("testsuites");
  for (const auto* name : {"tests", "failures", "errors"}) root.append_attribute(name) = 0;
  for (std::size_t i = 0; i < runs.size(); ++i)
    add_suite(root, runs[i], runs.size() == 1 ? "fogcheck" : fmt::format("fogcheck.run{}", i + 1));
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace fogcheck
