// Baselines as files: deqp-runner's lists, with what else fogcheck knows in their comments.
#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "reports/results/baseline.hpp"

namespace fogcheck {
namespace {

// Each such comment stands alone, so that a list can be sorted, cut or joined to another.
constexpr std::string_view tag = "fogcheck:";

std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\"") {
  const auto first = text.find_first_not_of(unwanted);
  return first == std::string_view::npos ? std::string_view()
                                         : text.substr(first, text.find_last_not_of(unwanted) - first + 1);
}

/// What the case itself did, as a status may be one that an earlier baseline had a hand in.
std::optional<Status> own_status(std::string_view word) {
  const auto text = folded(word), improved = folded("UnexpectedImprovement(");
  if (text.starts_with(improved) && text.ends_with(')'))
    return find_status(text.substr(improved.size(), text.size() - improved.size() - 1));
  if (text == folded("UnexpectedPass")) return Status::Pass;
  const auto status = find_status(word);
  return status == Status::ExpectedFail ? Status::Fail : status == Status::KnownFlake ? Status::Flake : status;
}

/// Such as piglit's spec@!opengl 1.1@fog, or dEQP-GLES2.info.version.
bool is_foreign(std::string_view name) {
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  return !is_case_name(name) || std::ranges::any_of(std::array{"dEQP-", "KHR-", "GTF-", "CTS-"}, starts);
}

class ListReader {
 public:
  Baseline read(std::string_view text) {
    for (std::size_t number = 1; !text.empty(); ++number) {
      const auto end = std::min(text.find_first_of("\r\n"), text.size());
      try {
        take(trimmed(text.substr(0, end), " \t\",;"));
      } catch (const InputError& error) {
        throw InputError(fmt::format("line {}: {}", number, error.what()));
      }
      text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    for (auto& [name, entry] : baseline_.entries)
      if (const auto manner = manners_.find(name); manner != manners_.end()) entry.manner = manner->second;

    return std::move(baseline_);
  }

 private:
  void take(std::string_view line) {
    const auto comment = trimmed(line.substr(line.empty() ? 0 : 1));
    if (line.starts_with('#') && comment.starts_with(tag)) {
      reason_.clear();
      return take_tagged(comment.substr(tag.size()));
    }
    const bool was_in_comment = std::exchange(in_comment_, line.starts_with('#'));
    if (in_comment_)
      reason_ = was_in_comment ? fmt::format("{:.1000} {}", reason_, comment) : comment;
    else if (line.empty())
      reason_.clear();
    else if (!line.starts_with("sep="))
      take_row(line);
  }

  void take_tagged(std::string_view text) {
    std::istringstream words{std::string(text)};
    std::string kind, word;
    words >> kind;
    if (kind == "fails" && words >> word) {
      std::string rest;
      std::getline(words, rest);
      manners_[word] = parse_manner(rest);
    }
    if (kind == "has" && !baseline_.features) baseline_.features.emplace();
    while (words >> word) {
      if (kind == "has") baseline_.features->insert(word);
      if (kind == "skips") baseline_.skipped.insert(word);
    }
  }

  /// The status is the first field that is one, as another suite's name may hold any separator.
  void take_row(std::string_view line) {
    constexpr std::string_view separators = ",;\t";
    const bool is_first = !std::exchange(has_rows_, true);
    for (auto end = line.find_first_of(separators); end != std::string_view::npos;
         end = line.find_first_of(separators, end + 1)) {
      const auto rest = line.substr(end + 1), word = trimmed(rest.substr(0, rest.find_first_of(",;\t#")));
      if (const auto status = own_status(word))
        return add(trimmed(line.substr(0, end)), *status, find_status(word) == Status::ExpectedFail);
    }
    const auto name = line.substr(0, line.find_first_of(separators));
    if (is_first && name != line && name.find('.') == std::string_view::npos) return;
    throw InputError(fmt::format(
        R"(expected "name,Status" with a status such as Fail, Crash or Timeout, but found "{:.120}". Start a comment with #.)",
        line));
  }

  void add(std::string_view name, Status status, bool is_vague) {
    if (name.find_first_of("*?") != std::string_view::npos && name.find_first_of("@ ") == std::string_view::npos)
      throw InputError(
          fmt::format("\"{:.60}\" is not a case's name. A baseline lists names in full, with no patterns.", name));
    if (is_foreign(name)) {
      ++baseline_.foreign_entries;
      return;
    }
    const auto earlier = baseline_.entries.find(std::string(name));
    if (earlier == baseline_.entries.end())
      baseline_.entries.emplace(name, BaselineEntry{.status = status, .reason = reason_, .is_vague = is_vague});
    else if (earlier->second.status != status)
      throw InputError(fmt::format("{} is listed as both {} and {}. Keep one.", name,
                                   status_name(earlier->second.status), status_name(status)));
  }

  Baseline baseline_;
  std::map<std::string, Manner> manners_;

  std::string reason_;
  bool in_comment_ = false, has_rows_ = false;
};

/// Lines of about 120 characters.
template <class Words>
std::string tagged_lines(std::string_view kind, const Words& words) {
  constexpr std::size_t width = 100;
  std::string text, line;
  for (const auto& word : words) {
    line += ' ' + word;
    if (line.size() > width) text += fmt::format("# {} {}{}\n", tag, kind, std::exchange(line, {}));
  }
  return line.empty() && (!text.empty() || kind != "has") ? text : text + fmt::format("# {} {}{}\n", tag, kind, line);
}

}  // namespace

Baseline read_baseline(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw InputError("the file is not UTF-8: it holds zero bytes, as UTF-16 does. Save it as UTF-8.");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (!trimmed(text, " \t\r\n").starts_with('{')) return ListReader().read(text);
  Baseline baseline{.lists_all_cases = true};
  for (const auto& result : read_results_json(text).cases) {
    if (!result.outcome) continue;
    auto manner = manner_of(result);
    if (manner) manner->causes = result.manner.empty() ? manner->causes : brief_manner_of(result).causes;
    baseline.entries.emplace(
        result.name,
        BaselineEntry{result.status == Status::KnownFlake ? Status::Flake : *result.outcome,
                      result.status == Status::ExpectedFail && !result.baseline_note.empty() ? result.baseline_note
                      : result.diagnosis ? result.diagnosis->sentence
                                         : "",
                      std::move(manner)});
  }
  return baseline;
}

std::string baseline_comments(const Results& results) {
  std::string text;
  std::vector<std::string> skipped;
  bool knows_skips = true;
  for (const auto& result : results.cases) {
    if (const auto manner =
            result.outcome == Status::Fail && !result.manner.empty() ? brief_manner_of(result).text() : "";
        !manner.empty())
      text += fmt::format("# {} fails {} {}\n", tag, result.name, manner);
    if (result.outcome != Status::Skip) continue;
    knows_skips &= result.skipped_by.has_value();
    if (result.skipped_by != SkippedBy::Feature) skipped.push_back(result.name);
  }
  return knows_skips ? text + tagged_lines("has", results.driver.features) + tagged_lines("skips", skipped) : text;
}

}  // namespace fogcheck
