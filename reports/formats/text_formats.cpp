// CSV, Markdown and the terminal.
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "reports/formats/formats.hpp"
#include "reports/results/baseline.hpp"

namespace fogcheck {
namespace {

std::string_view wording_of(const Results& results, const std::string& id) {
  const auto rule = std::ranges::find(results.rules, id, &Rule::id);
  return rule == results.rules.end() ? std::string_view() : rule->wording;
}

std::string markdown(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~#@!$:").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

constexpr std::size_t most_findings = 40;

std::string rule_list(const std::vector<std::string>& rules) {
  constexpr std::size_t most = 4;
  const auto text = fmt::format("{}", fmt::join(std::span(rules).first(std::min(rules.size(), most)), ", "));
  return rules.size() > most ? fmt::format("{} and {} more", text, rules.size() - most) : text;
}

/// A known one takes a line, and a new one all that is needed to start on it.
std::vector<std::string> terminal_lines(const Results& results, const Listing& listing) {
  const auto& first = *listing.cases.front();
  std::vector lines = {fmt::format("  * {} ({})", listing.sentence, listing.size_text())};
  const auto add = [&](const std::string& text) { lines.push_back("      " + text); };
  if (!listing.is_new() && listing.finding && !listing.finding->is_hidden) return lines;
  if (!listing.rules.empty() && listing.is_new())
    add(fmt::format("{}: {}", listing.rules.front(), wording_of(results, listing.rules.front())));
  add(listing.is_new() ? result_line(first) : "such as " + first.name);
  if (!listing.finding) return lines;
  std::ranges::for_each(listing.finding->remarks(), add);
  for (const auto& line : last_lines(first.log)) add("| " + line);
  if (!listing.finding->files.empty()) add(fmt::format("smallest: {}", fmt::join(listing.finding->files, " and ")));
  return lines;
}

}  // namespace

std::string printable(std::string_view text, bool keep_lines) {
  const auto valid = Json::parse(dump(std::string(text))).get<std::string>();
  std::string out;
  for (std::size_t i = 0; i < valid.size(); ++i) {
    const auto byte = [&](std::size_t ahead) {
      return i + ahead < valid.size() ? static_cast<unsigned char>(valid[i + ahead]) : 0U;
    };
    const bool is_layout = keep_lines && (valid[i] == '\n' || valid[i] == '\t');
    if ((byte(0) < 0x20 && !is_layout) || byte(0) == 0x7F) {
      out += fmt::format("\\x{:02x}", byte(0));
    } else if (byte(0) == 0xC2 && byte(1) < 0xA0) {
      out += fmt::format("\\u{:04x}", byte(1));
      i += 1;
    } else if (byte(0) == 0xEF && byte(1) == 0xBF && byte(2) >= 0xBE) {
      out += byte(2) == 0xBE ? "\\ufffe" : "\\uffff";
      i += 2;
    } else {
      out += valid[i];
    }
  }
  return out;
}

std::vector<std::string> last_lines(const std::string& log) {
  constexpr std::size_t most = 8, longest = 200;
  std::vector<std::string> lines;
  std::istringstream text(log);
  for (std::string line; std::getline(text, line);)
    if (!line.empty()) lines.push_back(line.substr(0, longest));
  if (lines.size() > most) lines.erase(lines.begin(), lines.end() - most);
  return lines;
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return c < 128 &&
           (std::isalnum(c) || std::string_view("_-./,:+").find(static_cast<char>(c)) != std::string_view::npos);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

std::string results_csv(const Results& results) {
  std::string text;
  for (const auto& result : results.cases)
    text += fmt::format("{},{},{:.6f}\n", result.name, status_name(result.status), result.seconds);
  return text + baseline_comments(results);
}

std::string failures_csv(const Results& results) {
  // A reason that was typed into a baseline outlives its renewal.
  std::map<std::string, std::string> reason_of, groups;
  for (const auto& finding : results.findings)
    for (const auto& name : finding.cases) reason_of.emplace(name, finding.headline());
  for (const auto& result : results.cases) {
    if (!result.failed()) continue;
    const auto& reason =
        !breaks_gate(result.status) && !result.baseline_note.empty() ? result.baseline_note : reason_of[result.name];
    groups[printable(reason)] += fmt::format(
        "{},{}\n", result.name, status_name(result.status == Status::KnownFlake ? Status::Flake : *result.outcome));
  }
  std::string text;
  for (const auto& [reason, rows] : groups) text += fmt::format("#{}{}\n{}", reason.empty() ? "" : " ", reason, rows);
  return text + baseline_comments(results);
}

std::string result_line(const CaseResult& result) {
  auto line = fmt::format("{} {}", status_name(result.status), result.name);
  for (const auto& part : {result.message, result.baseline_note})
    if (!part.empty()) line += ": " + part;
  return printable(line);
}

std::string terminal_summary(const Results& results, const Summary& summary) {
  std::string text;
  const auto line = [&](const std::string& content) { text += printable(content) + '\n'; };
  std::optional<Listing::Kind> kind;
  std::size_t shown = 0;
  for (const auto& listing : summary.listings) {
    if (std::exchange(kind, listing.kind) != listing.kind) {
      text += fmt::format("\n{}\n", heading_of(listing.kind, results));
      shown = 0;
    }
    if (++shown == most_findings + 1) line("  ... and more in the report");
    if (shown <= most_findings) std::ranges::for_each(terminal_lines(results, listing), line);
  }
  for (const auto& advice : summary.advice) text += '\n' + printable(advice) + '\n';
  if (!summary.fingerprint.empty()) text += "\nFingerprint\n";
  for (const auto& [label, value] : summary.fingerprint) line(fmt::format("  {:<22} {}", label, value));
  text += '\n';
  line(summary.counts_text());
  line(fmt::format("{}: {}{}", summary.verdict, summary.explanation,
                   summary.stamps.empty() ? "" : fmt::format(" [{}]", fmt::join(summary.stamps, "] ["))));
  return text;
}

std::string markdown_summary(const Results& results) {
  const auto summary = summarise(results);
  auto text = fmt::format("## fogcheck: {}{}\n\n{}\n\n{} {}.\n", summary.verdict,
                          summary.is_partial ? " in " + summary.share + " cases" : "",
                          markdown((results.name.empty() ? "" : results.name + ": ") + driver_title(results.driver)),
                          markdown(summary.explanation), summary.counts_text());
  for (const auto& stamp : summary.stamps) text += fmt::format("\n**{}**\n", markdown(stamp));
  for (const auto& advice : summary.advice) text += fmt::format("\n{}\n", markdown(advice));
  if (!summary.listings.empty()) text += "\n| | What happened | Cases | Rules |\n|---|---|--:|---|\n";

  for (const auto& finding : std::span(summary.listings).first(std::min(summary.listings.size(), most_findings)))
    text +=
        fmt::format("| {} | {} | {} | {} |\n",
                    fmt::format(fmt::runtime(finding.is_new() ? "**{}**" : "{}"), heading_of(finding.kind, results)),
                    markdown(finding.sentence), finding.cases.size(), markdown(rule_list(finding.rules)));
  if (summary.listings.size() > most_findings)
    text += fmt::format("\n{} more are in report.html.\n", summary.listings.size() - most_findings);
  return text;
}

}  // namespace fogcheck
