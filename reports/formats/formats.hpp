// The reports, each as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/results/summary.hpp"

namespace fogcheck {

std::string results_csv(const Results& results);
std::string failures_csv(const Results& results);
std::string junit_xml(const std::vector<Results>& runs);
std::string markdown_summary(const Results& results);
std::string terminal_summary(const Results& results, const Summary& summary);
std::string html_report(const std::vector<Results>& runs);

/// A case's status and the reason for it, on one line.
std::string result_line(const CaseResult& result);

/// The end of what a driver printed, such as a compile log.
std::vector<std::string> last_lines(const std::string& log);

/// Valid UTF-8 in which control characters, which a terminal would obey and XML refuses, are spelled out.
std::string printable(std::string_view text, bool keep_lines = false);

/// The word as one argument for a POSIX shell.
std::string shell_quoted(std::string_view word);

}  // namespace fogcheck
