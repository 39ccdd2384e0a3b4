#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cases/format/driver_json.hpp"
#include "cases/scene/limits.hpp"
#include "reports/results/manner.hpp"
#include "reports/results/results.hpp"

namespace fogcheck {
namespace {

struct StatusInfo {
  Status status;
  std::string_view name;
  bool breaks_gate;
};

constexpr StatusInfo statuses[] = {{Status::Pass, "Pass", false},
                                   {Status::Warn, "Warn", false},
                                   {Status::Skip, "Skip", false},
                                   {Status::ExpectedFail, "ExpectedFail", false},
                                   {Status::KnownFlake, "KnownFlake", false},
                                   {Status::Fail, "Fail", true},
                                   {Status::Crash, "Crash", true},
                                   {Status::Timeout, "Timeout", true},
                                   {Status::Flake, "Flake", true},
                                   {Status::Missing, "Missing", true},
                                   {Status::UnexpectedImprovement, "UnexpectedImprovement(Pass)", true}};

constexpr Token breadths[] = {
    word("specific", Cause::Breadth::Specific), word("curve", Cause::Breadth::Curve),
    word("symptom", Cause::Breadth::Symptom),   word("description", Cause::Breadth::Description),
    word("plain", Cause::Breadth::Plain),       word("absence", Cause::Breadth::Symptom)};
constexpr Token skippers[] = {word("feature", SkippedBy::Feature), word("function", SkippedBy::Function),
                              word("renderer", SkippedBy::Renderer), word("list", SkippedBy::List),
                              word("other", SkippedBy::Other)};
constexpr Token blames[] = {word("fog", Blame::Fog), word("other", Blame::Other)};

// One list of fields for each record serves both directions.
template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

template <Is<CaseResult> T>
void fields(auto& field, T& value) {
  field("status", value.status);
  field("outcome", value.outcome);
  field("seconds", value.seconds);
  field("description", value.description);
  field("message", value.message);
  field("warning", value.warning);
  field("outside_fog", value.outside_fog);
  field("conditions", value.conditions);
  field("baseline_note", value.baseline_note);
  field("skipped_by", value.skipped_by);
  field("manner", value.manner);
  field("bits", value.bits);
  field("signature", value.signature);
  field("diagnosis", value.diagnosis);
  field("causes", value.evidence.causes);
  field("symptoms", value.evidence.symptoms);
  field("models", value.models);
  field("notes", value.notes);
  field("undefined_as", value.undefined_as);
  field("log", value.log);
  field("tolerance", value.tolerance);
  if (!std::is_const_v<T> || value.masked_share > 0) field("masked_share", value.masked_share);
  field("bad_pixels", value.bad_pixels);
  field("worst", value.worst);
  field("tightness", value.tightness);
  field("equation", value.equation);
  field("hint", value.hint);
}

template <Is<Finding> T>
void fields(auto& field, T& value) {
  field("what", value.what);
  field("when", value.when);
  field("blame", value.blame);
  field("cases", value.cases);
  field("id", value.id);
  field("fitted", value.fitted);
  field("general", value.general);
  field("rule", value.rule);
  field("hint", value.hint);
  field("spares", value.spares);
  field("hidden", value.is_hidden);
  field("grid", value.grid);
  field("smallest", value.smallest);
  field("reproducer", value.reproducer);
}

template <Is<GridCell> T>
void fields(auto& field, T& value) {
  field("with", value.with);
  field("failing", value.failing);
  field("passing", value.passing);
}

template <Is<UsedLook> T>
void fields(auto& field, T& value) {
  field("name", value.name);
  field("source", value.source);
  field("json", value.json);
}

template <Is<SuggestedLook> T>
void fields(auto& field, T& value) {
  field("json", value.json);
  field("mended", value.mended);
  field("failures", value.failures);
}

template <Is<Cause> T>
void fields(auto& field, T& value) {
  field("id", value.id);
  field("sentence", value.sentence);
  field("fitted", value.fitted);
  field("curve", value.curve);
  field("breadth", value.breadth);
}

template <Is<std::pair<double, double>> T>
void fields(auto& field, T& value) {
  field("distance", value.first);
  field("factor", value.second);
}

template <Is<BadPixel> T>
void fields(auto& field, T& value) {
  field("x", value.x);
  field("y", value.y);
  field("channel", value.channel);
  field("value", value.value);
  field("low", value.allowed.lo);
  field("high", value.allowed.hi);
}

template <Is<Tightness> T>
void fields(auto& field, T& value) {
  field("widest_range", value.widest_range);
  field("typical_range", value.typical_range);
  field("edge_share", value.edge_share);
  field("largest_error", value.largest_error);
}

template <Is<Rule> T>
void fields(auto& field, T& value) {
  field("id", value.id);
  field("topic", value.topic);
  field("level", value.level);
  field("section", value.section);
  field("wording", value.wording);
  field("no_case", value.no_case);
}

template <Is<RunInfo> T>
void fields(auto& field, T& value) {
  field("tool_version", value.tool_version);
  field("date", value.date);
  field("command", value.command);
  field("program", value.program);
  field("directory", value.directory);
  field("out", value.out);
  if (!std::is_const_v<T> || value.thorough) field("thorough", value.thorough);
  field("paths", value.paths);
  field("driver_options", value.driver_options);
  field("environment", value.environment);
  field("filters", value.filters);
  field("excludes", value.excludes);
  field("pictures", value.pictures);
  if (!std::is_const_v<T> || value.feasible_pairs > 0) field("feasible_pairs", value.feasible_pairs);
  field("strict", value.strict);
  field("tolerance", value.tolerance);
  field("model", value.model);
  field("look", value.look);
  field("baseline", value.baseline);
  field("baseline_limits", value.baseline_limits);
  field("mended", value.mended);
  field("known_family", value.known_family);
  field("flakes", value.flakes);
  field("skips", value.skips);
  field("inputs", value.inputs);
  field("driver_remarks", value.driver_remarks);
  if (!std::is_const_v<T> || value.suite_size > 0) field("suite_size", value.suite_size);
  field("shards", value.shards);
  field("shard_count", value.shard_count);
  field("selection", value.selection);
  field("incomplete", value.incomplete);
  if (!value.incomplete.empty()) field("lacks_only_shards", value.lacks_only_shards);
  field("seconds", value.seconds);
}

template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Sequence = !std::is_same_v<T, std::string> && requires(T value) { value.begin(); };

/// Leaves out what is empty.
struct Writer {
  Json out = Json::object();

  template <class T>
  static Json to_json(const T& value) {
    if constexpr (std::is_same_v<T, Status>) {
      return status_name(value);
    } else if constexpr (std::is_same_v<T, Cause::Breadth>) {
      return find_token(breadths, static_cast<int>(value))->name;
    } else if constexpr (std::is_same_v<T, SkippedBy>) {
      return find_token(skippers, static_cast<int>(value))->name;
    } else if constexpr (std::is_same_v<T, Blame>) {
      return find_token(blames, static_cast<int>(value))->name;
    } else if constexpr (std::is_same_v<T, double>) {
      return json_number(std::isfinite(value) ? std::strtod(fmt::format("{:.6g}", value).c_str(), nullptr) : value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else if constexpr (Sequence<T>) {
      auto list = Json::array();
      for (const auto& item : value) list.push_back(to_json(item));
      return list;
    } else {
      Writer writer;
      fields(writer, value);
      return std::move(writer.out);
    }
  }

  template <class T>
  void operator()(const char* key, const T& value) {
    if constexpr (Optional<T>) {
      if (value) out[key] = to_json(*value);
    } else if constexpr (requires { value.empty(); }) {
      if (!value.empty() || key == std::string_view("when")) out[key] = to_json(value);
    } else {
      out[key] = to_json(value);
    }
  }
};

struct Reader {
  const Node& object;

  template <class T>
  static void read(const Node& node, T& value) {
    if constexpr (std::is_same_v<T, Status>) {
      const auto status = find_status(node.text());
      if (!status) node.expected("a status such as Pass or Fail");
      value = *status;
    } else if constexpr (std::is_same_v<T, Cause::Breadth>) {
      value = static_cast<T>(node.token(breadths));
    } else if constexpr (std::is_same_v<T, SkippedBy>) {
      value = static_cast<T>(node.token(skippers));
    } else if constexpr (std::is_same_v<T, ChannelBits>) {
      value = read_bits(node);
    } else if constexpr (std::is_same_v<T, Blame>) {
      value = static_cast<T>(node.token(blames));
    } else if constexpr (std::is_same_v<T, bool>) {
      value = node.boolean();
    } else if constexpr (std::is_same_v<T, double>) {
      value = node.number();
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(node.integer(0, std::numeric_limits<int>::max()));
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = node.text();
    } else if constexpr (Optional<T>) {
      read(node, value.emplace());
    } else if constexpr (Sequence<T>) {
      if (!std::is_same_v<typename T::value_type, std::string>) node.limit_items(100'000, "items");
      value.clear();
      for (const auto& item : node.items()) read(item, value.emplace_back());
    } else {
      const Reader reader{node};
      fields(reader, value);
    }
  }

  template <class T>
  void operator()(const char* key, T& value) const {
    if (const auto node = object.find(key)) read(*node, value);
  }
};

Json head_to_json(const Results& results) {
  Writer writer{{{"format", results_format},
                 {"complete", results.run.incomplete.empty()},
                 {"driver", write_driver(results.driver)},
                 {"run", Writer::to_json(results.run)},
                 {"findings", Writer::to_json(results.findings)},
                 {"rules", Writer::to_json(results.rules)}}};
  writer("suggested_look", results.suggested_look);
  return std::move(writer.out);
}

/// 0.1.0 kept two facts in its sentences only.
void recover_from_sentences(Results& results) {
  constexpr std::string_view drew = "undefined; the driver drew ";
  results.run.lacks_only_shards |= results.run.incomplete.starts_with("missing shard ");
  for (auto& result : results.cases)
    for (const auto& note : result.notes)
      if (note.starts_with(drew)) result.undefined_as = note.substr(drew.size());
}

/// The detail is JSON text already, and is spliced in as it is.
std::string case_text(const CaseResult& result, bool with_detail) {
  Writer writer{{{"name", result.name}, {"rule", result.rule}}};
  fields(writer, result);
  auto text = dump(writer.out);
  if (with_detail && !result.detail.empty()) text.insert(text.size() - 1, R"(,"detail":)" + result.detail);
  return text;
}

}  // namespace

std::string_view status_name(Status status) { return std::ranges::find(statuses, status, &StatusInfo::status)->name; }

bool breaks_gate(Status status) { return std::ranges::find(statuses, status, &StatusInfo::status)->breaks_gate; }

std::optional<Status> find_status(std::string_view name) {
  const auto* found = std::ranges::find(statuses, folded(name), [](const StatusInfo& row) { return folded(row.name); });
  return found == std::end(statuses) ? std::nullopt : std::optional(found->status);
}

std::string write_results_json(const Results& results, const std::function<bool(const CaseResult&)>& with_detail) {
  auto text = dump(head_to_json(results));
  text.pop_back();
  text += ",\n\"cases\":[";
  for (const auto& result : results.cases)
    text += (&result == results.cases.data() ? "\n" : ",\n") + case_text(result, !with_detail || with_detail(result));
  return text + "\n]}\n";
}

Results read_results_json(std::string_view text) {
  const auto json = parse_json(text, limits::values_per_results);
  const Node root(json);
  if (!root.is_object() || !root.find("driver") || !root.find("format"))
    root.fail("this is not a results.json of fogcheck's: it names no format and driver.");
  check_format(root);
  Results results;
  results.driver = read_driver(root.at("driver"));
  Reader::read(root.at("run"), results.run);
  Reader{root}("rules", results.rules);
  Reader{root}("suggested_look", results.suggested_look);
  const auto& run = results.run;
  if (run.shard_count < 1 || run.shard_count > limits::shards || run.shards.empty() ||
      std::ranges::any_of(run.shards, [&](int shard) { return shard < 1 || shard > run.shard_count; }))
    root.at("run").fail("the shards are not numbered from 1 to shard_count.");
  for (const auto& node : root.at("cases").items()) {
    auto& result = results.cases.emplace_back();
    result.name = read_name(node.at("name"));
    Reader{node}("rule", result.rule);
    Reader::read(node.at("status"), result.status);
    Reader::read(node, result);
    if (!result.manner.empty()) parse_manner(result.manner);
    if (const auto detail = node.find("detail")) result.detail = dump(detail->json());
  }
  if (run.tool_version == "0.1.0") recover_from_sentences(results);
  std::ranges::sort(results.cases, {}, &CaseResult::name);
  if (const auto twice = std::ranges::adjacent_find(results.cases, {}, &CaseResult::name); twice != results.cases.end())
    root.at("cases").fail(fmt::format("{} is listed twice.", twice->name));
  if (root.find("findings"))
    Reader{root}("findings", results.findings);
  else
    results.findings = group_by_diagnosis(results.cases);
  for (auto& finding : results.findings)
    std::erase_if(finding.cases, [&](const std::string& name) {
      return !std::ranges::binary_search(results.cases, name, {}, &CaseResult::name);
    });
  std::erase_if(results.findings, [](const Finding& finding) { return finding.cases.empty(); });
  return results;
}

}  // namespace fogcheck
