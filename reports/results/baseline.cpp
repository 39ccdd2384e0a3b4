#include "reports/results/baseline.hpp"

#include <fmt/core.h>

#include <utility>

namespace fogcheck {
namespace {

constexpr std::string_view padding = " \t\r\"";

std::string_view trimmed(std::string_view text, std::string_view unwanted = padding) {
  const auto first = text.find_first_not_of(unwanted);
  return first == std::string_view::npos ? std::string_view()
                                         : text.substr(first, text.find_last_not_of(unwanted) - first + 1);
}

/// No name or status holds a separator or a quote, so whichever a spreadsheet chose can be taken as it comes.
std::string_view take_field(std::string_view& line) {
  const auto end = std::min(line.find_first_of(",;\t"), line.size());
  const auto field = trimmed(line.substr(0, end));
  line.remove_prefix(std::min(end + 1, line.size()));
  return field;
}

/// A full results.csv holds statuses that an earlier baseline had a hand in.
Status own_status(Status status) {
  return status == Status::ExpectedFail            ? Status::Fail
         : status == Status::UnexpectedImprovement ? Status::Pass
                                                   : status;
}

Baseline read_csv(std::string_view text) {
  Baseline baseline;
  std::string reason;
  bool in_comment = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto end = std::min(text.find_first_of("\r\n"), text.size());
    auto line = trimmed(text.substr(0, end), " \t\",;");
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    const bool was_in_comment = std::exchange(in_comment, line.starts_with('#'));
    if (in_comment) {
      reason = was_in_comment ? fmt::format("{:.1000} {}", reason, trimmed(line.substr(1))) : trimmed(line.substr(1));
      continue;
    }
    if (line.empty()) reason.clear();
    if (line.empty() || line.starts_with("sep=")) continue;
    const auto fail = [&](const std::string& message) {
      throw InputError(fmt::format("line {}: {}", number, message));
    };
    line = line.substr(0, line.find('#'));
    const auto name = take_field(line), word = take_field(line);
    if (baseline.empty() && folded(word) == "status") continue;
    const auto status = find_status(word);
    if (!status)
      fail(fmt::format(
          R"(expected "name,Status" with a status such as Fail, Crash or Timeout, but found "{:.60}" and "{:.60}". Start a comment with #.)",
          name, word));
    if (!is_case_name(name))
      fail(fmt::format("\"{:.60}\" is not a case's name. A baseline lists names in full, with no patterns.", name));
    const auto [entry, is_new] =
        baseline.emplace(name, BaselineEntry{own_status(*status), reason, {}, {}, {}, *status == Status::ExpectedFail});
    if (!is_new && entry->second.status != own_status(*status))
      fail(fmt::format("{} is listed as both {} and {}. Keep one.", name, status_name(entry->second.status), word));
  }
  return baseline;
}

bool diagnosis_changed(const BaselineEntry& entry, const CaseResult& result) {
  if (!entry.causes || entry.status != Status::Fail) return false;
  const auto& now = result.evidence.causes;
  // A cause may be known today that was not then.
  if (!entry.signature.empty() && result.signature.empty())
    return !entry.worst || !result.worst || entry.worst->value != result.worst->value ||
           entry.worst->x != result.worst->x || entry.worst->y != result.worst->y;
  if (!entry.signature.empty() || !result.signature.empty()) return entry.signature != result.signature;
  return !entry.causes->empty() && !now.empty() &&
         std::ranges::find_first_of(*entry.causes, now, same_cause) == entry.causes->end();
}

/// 0.1.0 had a cause for each thing that a mistake could hit, where there are conditions now.
std::vector<Cause> migrated(std::vector<Cause> causes) {
  constexpr std::pair<std::string_view, const char*> renamed[] = {{"not-applied-to-", "not-applied"},
                                                                  {"inverted-off", "not-applied"},
                                                                  {"ignored-", "ignored"},
                                                                  {"not-restored-", "not-restored"}};
  for (auto& cause : causes)
    for (const auto& [start, id] : renamed)
      if (cause.id.starts_with(start)) cause.id = id;
  return causes;
}

void hold_against(const BaselineEntry& entry, CaseResult& result) {
  const auto outcome = result.outcome.value_or(Status::Missing);
  const auto listed = status_name(entry.status);
  if (outcome == Status::Skip && entry.status != Status::Skip && entry.status != Status::Missing) {
    result.status = Status::Missing;
    result.baseline_note = fmt::format("the baseline has it as {}, and now it is skipped", listed);
  } else if (!breaks_gate(entry.status) || outcome == Status::Skip) {
    return;
  } else if (entry.status == Status::Flake && outcome != Status::Missing) {
    if (!breaks_gate(outcome)) return;
    result.status = Status::ExpectedFail;
    result.baseline_note = entry.reason;
  } else if (!breaks_gate(outcome)) {
    result.status = Status::UnexpectedImprovement;
    result.baseline_note = fmt::format("the baseline has it as {}; remove it from there", listed);
  } else if (outcome != entry.status) {
    result.baseline_note = entry.is_vague ? "the baseline has it as ExpectedFail, which stands for Fail; a "
                                            "failures.csv or results.json keeps the real status"
                                          : fmt::format("the baseline has it as {}", listed);
  } else if (diagnosis_changed(entry, result)) {
    result.baseline_note = "it fails differently now; in the baseline: " +
                           (entry.causes->empty() ? "no known cause" : entry.causes->front().sentence);
    if (!entry.signature.empty()) result.baseline_note += " (" + entry.signature + ")";
  } else {
    result.status = Status::ExpectedFail;
    result.baseline_note = entry.reason;
  }
}

}  // namespace

Baseline read_baseline(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw InputError("the file is not UTF-8: it holds zero bytes, as UTF-16 does. Save it as UTF-8.");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (!trimmed(text, " \t\r\n").starts_with('{')) return read_csv(text);
  Baseline baseline;
  for (auto& result : read_results_json(text).cases) {
    if (!result.outcome) continue;
    // The claimed cause if there is one: the others that fit may do so by chance.
    baseline[result.name] = {
        *result.outcome, result.status == Status::ExpectedFail ? result.baseline_note : "",
        migrated(result.diagnosis ? std::vector{*result.diagnosis} : std::move(result.evidence.causes)),
        result.signature, result.worst};
  }
  return baseline;
}

void apply_baseline(const Baseline& baseline, std::vector<CaseResult>& cases,
                    const std::function<bool(const std::string&)>& has_vanished) {
  for (auto& result : cases) {
    result.status = result.outcome.value_or(Status::Missing);
    if (const auto entry = baseline.find(result.name); entry != baseline.end() && result.outcome)
      hold_against(entry->second, result);
  }
  for (const auto& [name, entry] : baseline) {
    if (!breaks_gate(entry.status) || !has_vanished(name)) continue;
    auto& vanished = cases.emplace_back();
    vanished.name = name;
    vanished.baseline_note = "the baseline lists it, and there is no such case; remove it from there";
  }
  std::ranges::sort(cases, {}, &CaseResult::name);
}

}  // namespace fogcheck
