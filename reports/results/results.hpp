// What a run found: all that any report needs, so that stored results outlive the cases that made them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/format/load.hpp"
#include "cases/scene/driver.hpp"
#include "cases/scene/rules.hpp"
#include "reference/diagnose/cause.hpp"
#include "reference/judge/measure.hpp"
#include "reference/judge/verdict.hpp"

namespace fogcheck {

enum class Status : std::uint8_t {
  Pass,
  Warn,
  Skip,
  ExpectedFail,
  KnownFlake,
  Fail,
  Crash,
  Timeout,
  Flake,
  Missing,
  UnexpectedImprovement
};

std::string_view status_name(Status status);
std::optional<Status> find_status(std::string_view name);
bool breaks_gate(Status status);

/// List is --skips, and Other a limit of the driver, the look or an image.
enum class SkippedBy : std::uint8_t { Feature, Function, Renderer, List, Other };

class Trial;

struct CaseResult {
  std::string name;
  std::string rule;
  std::string description;
  Status status = Status::Missing;  ///< After the baseline has had its say.
  std::optional<Status> outcome;    ///< What the case itself did; none if it was not run or does not exist.
  double seconds = 0;
  std::string message;
  std::string warning;                  ///< The kind of a Warn.
  std::string outside_fog;              ///< What is wrong with fog off too, if fog is not to blame.
  std::vector<std::string> conditions;  ///< Of a combination.
  std::string baseline_note;            ///< The baseline's reason, or how the case departs from the baseline.
  std::optional<SkippedBy> skipped_by;
  bool holds_alone = false;         ///< It is a flake that passed in a new process. This is not stored.
  std::string manner;               ///< How it fails, for a baseline to compare.
  std::string signature;            ///< What 0.1.0 had in its place.
  std::vector<std::string> facts;   ///< Of a failure's scene, in a finding's words. They are not stored.
  std::optional<ChannelBits> bits;  ///< Of its picture, if a colour has fewer than 8 or alpha has none.
  Diagnosis evidence;
  std::optional<Cause> diagnosis;  ///< As this case shows the first of its findings.
  std::shared_ptr<Trial> trial;    ///< Until the findings are made.
  std::vector<std::string> models;
  std::vector<std::string> notes;
  std::string undefined_as;  ///< What was drawn where the specification defines nothing.
  std::string log;           ///< The driver's last output.
  double tolerance = 0;
  double masked_share = 0;
  std::size_t bad_pixels = 0;
  std::optional<BadPixel> worst;
  std::optional<Tightness> tightness;
  std::string equation;  ///< If the case fogs with just one.
  std::string hint;      ///< If the case leaves the model to the driver, under just one hint.
  std::string detail;    ///< JSON for the report's page of this case; empty for most passes.

  [[nodiscard]] bool failed() const { return outcome && breaks_gate(*outcome); }
};

/// The cases in which some of a finding's conditions hold, and the others do not.
struct GridCell {
  std::vector<std::string> with;
  std::size_t failing = 0, passing = 0;
};

/// One bug.
struct Finding {
  std::string what;
  std::vector<std::string> when = {};  ///< None if it always happens.
  Blame blame = Blame::Fog;
  std::vector<std::string> cases = {};  ///< The most telling first.
  // As in Cause. With `when`, the first two are its identity.
  std::string id = {};
  std::optional<double> fitted = {};
  std::string general = {};
  std::string rule = {};
  std::string hint = {};                 ///< Causes that fit, and are not claimed.
  std::vector<std::string> spares = {};  ///< Where its conditions hold, and it was seen not to happen.
  bool is_hidden = false;                ///< Another bug hides it in its cases, and further scenes have shown it.
  std::string smallest = {};             ///< The JSON of the smallest case that shows it.
  std::string reproducer = {};           ///< That case as a C program.
  std::vector<GridCell> grid = {};       ///< For two or three conditions. The last cell has them all.
  std::vector<std::string> files = {};   ///< Where those two have been saved. This is not stored.

  /// What happens and when, as one sentence.
  [[nodiscard]] std::string headline() const;
  /// What else is to be said of it, a line each.
  [[nodiscard]] std::vector<std::string> remarks() const;
};

struct UsedLook {
  std::string name;
  std::string source;  ///< As --look had it.
  std::string json;
};

/// The fog that a renderer which fails steadily follows.
struct SuggestedLook {
  std::string json;
  std::size_t mended = 0;    ///< Of the failing pictures that were held against it, those that it explains,
  std::size_t failures = 0;  ///< and all.
  std::string file = {};     ///< Where it has been saved. This is not stored.
};

struct RunInfo {
  std::string tool_version;
  std::string date;
  std::string command = "run";
  std::string program;    ///< How fogcheck was started.
  std::string directory;  ///< Where, if any path that was given is relative to it.
  std::string out;
  bool thorough = false;
  std::vector<std::string> paths;           ///< None for the built-in suite.
  std::vector<std::string> driver_options;  ///< The arguments that reach this driver again.
  std::vector<std::string> environment;     ///< NAME=value, for the variables that choose a driver.
  std::vector<std::string> filters;
  std::vector<std::string> excludes;
  bool pictures = false;
  std::size_t feasible_pairs = 0;  ///< Of conditions, for the built-in suite.
  bool strict = false;
  double tolerance = 0;
  std::string model;
  std::optional<UsedLook> look;
  std::string baseline;
  std::vector<std::string> baseline_limits;  ///< What it could not check.
  std::vector<std::string> mended;           ///< Known faults that this release does not have.
  std::string known_family;                  ///< Whose shipped baseline would fit, if none was asked for.
  std::string flakes, skips;                 ///< The files.
  std::string inputs;  ///< A digest of those, of the baseline and of the library, the same in all shards of a run.
  std::vector<std::string> driver_remarks;
  std::size_t suite_size = 0;     ///< Before any selection.
  std::vector<int> shards = {1};  ///< Those that these results hold.
  int shard_count = 1;
  std::string selection;           ///< A digest of the selected cases before sharding, the same in all shards of a run.
  std::string incomplete;          ///< Why, if the run did not finish.
  bool lacks_only_shards = false;  ///< Each of the shards that it holds did finish.
  double seconds = 0;
};

struct Results {
  Driver driver;
  RunInfo run;
  std::vector<Rule> rules;
  std::vector<CaseResult> cases;  ///< Sorted by name.
  std::vector<Finding> findings;
  std::optional<SuggestedLook> suggested_look;
  std::string name;  ///< What tells it from other runs in one report. This is not stored.
};

inline constexpr int results_format = 1;

/// `with_detail` says which cases keep their page; all do by default.
std::string write_results_json(const Results& results, const std::function<bool(const CaseResult&)>& with_detail = {});

/// Throws InputError.
Results read_results_json(std::string_view text);

/// Fog's first, and the largest first.
void sort_findings(std::vector<Finding>& findings);

/// Joins it to one of the same identity, if there is one.
void add_finding(std::vector<Finding>& findings, Finding finding);

/// For results that have no findings of their own: a finding for each diagnosis or kind of failure.
std::vector<Finding> group_by_diagnosis(const std::vector<CaseResult>& cases);

/// Joins shards of the same run. A run that lacks a shard is marked incomplete.
std::vector<Results> merge_shards(std::vector<Results> parts);

}  // namespace fogcheck
