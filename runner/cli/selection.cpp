#include "runner/cli/selection.hpp"

#include <fmt/ranges.h>
#include <fnmatch.h>
#include <zlib.h>

#include <random>
#include <set>

#include "cases/generate/combinations.hpp"
#include "reference/judge/judge.hpp"
#include "reference/work.hpp"
#include "reports/formats/formats.hpp"
#include "runner/cli/installation.hpp"

namespace fogcheck {
namespace {

bool matches(const std::string& glob, const std::string& name) { return fnmatch(glob.c_str(), name.c_str(), 0) == 0; }

bool any_matches(const std::vector<std::string>& globs, const std::string& name) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, name); });
}

bool passes_filters(const Options& options, const std::string& name) {
  return (options.filters.empty() || any_matches(options.filters, name)) && !any_matches(options.excludes, name);
}

/// A case that was written for GL can be run under any look, which then has no use for its expected pixels.
std::vector<std::string> problems_of(const Case& one, const Options& options) {
  if (!options.look || options.paths.empty()) return validate(one);
  const auto problems = validate(one, options.look);
  return problems.empty() || (!options.validates && validate(one).empty()) ? std::vector<std::string>() : problems;
}

std::vector<Case> load_valid_cases(const Options& options) {
  auto loaded = load_cases(options.paths.empty()
                               ? std::vector{suite_path()}
                               : std::vector<std::filesystem::path>(options.paths.begin(), options.paths.end()));
  if (options.thorough && !options.paths.empty())
    throw InputError("--thorough adds to the built-in suite. Leave out the paths, or the option.");
  if (options.paths.empty())
    std::ranges::move(combination_cases(options.thorough ? 3 : 2), std::back_inserter(loaded.cases));
  std::vector<std::vector<std::string>> problems(loaded.cases.size());
  in_parallel(problems.size(), options.jobs, [&](std::size_t index, std::size_t) {
    const auto& one = loaded.cases[index];
    // Only a user's own files can hold a mistake that is worth waiting for.
    if (!options.paths.empty() || passes_filters(options, one.name)) problems[index] = problems_of(one, options);
  });
  auto& errors = loaded.errors;
  for (auto& some : problems) std::ranges::move(some, std::back_inserter(errors));
  for (auto& error : errors) error = printable(error);
  if (!errors.empty())
    throw InputError(fmt::format("{} in the cases:\n{}", counted(errors.size(), "mistake"), fmt::join(errors, "\n")));
  std::ranges::sort(loaded.cases, {}, &Case::name);
  return std::move(loaded.cases);
}

}  // namespace

Selection::Selection(const Options& options) : options_(options), all_(load_valid_cases(options)) {
  auto checksum = crc32(0, nullptr, 0);
  int count = 0;
  for (const auto& one : all_) {
    if (!passes_filters(options, one.name) ||
        (options.pictures && !is_picture(one.scene, options.depth_test ? Pictures::WithDepthTest : Pictures::Plain)))
      continue;
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(one.json.data()), one.json.size());
    // Dealing them out in turn gives each shard its share of the slow groups.
    if (count++ % options.shard_count == options.shard - 1) picked_.push_back(&one);
  }
  for (const auto& [option, globs] : {std::pair("--filter", options.filters), {"--exclude", options.excludes}})
    for (const auto& glob : globs)
      if (count > 0 && std::ranges::none_of(all_, [&](const Case& one) { return matches(glob, one.name); }))
        fmt::print(stderr, "fogcheck: no case matches {} {}. A pattern must match a whole name.\n", option,
                   printable(glob));
  digest_ = fmt::format("{}-{:08x}", count, checksum);
  if (picked_.empty())
    throw InputError(count > 0 ? fmt::format("no case is selected: shard {} is empty, as there are only {}.",
                                             options.shard, counted(static_cast<std::size_t>(count), "case"))
                               : fmt::format("no case is selected out of {}. A filter must match a whole name, as "
                                             "'eq.*' does; `fogcheck list` shows the names.",
                                             all_.size()));
  if (options.shuffle) std::ranges::shuffle(picked_, std::mt19937_64(*options.shuffle));
}

const Case* Selection::find(const std::string& name) const {
  const auto found = std::ranges::lower_bound(all_, name, {}, &Case::name);
  return found != all_.end() && found->name == name ? &*found : nullptr;
}

bool Selection::has_vanished(const std::string& name) const {
  // A baseline from a thorough run serves the others too.
  if (options_.paths.empty() && !options_.thorough && matches("with.????????", name)) return false;
  return !find(name) && !any_matches(options_.excludes, name);
}

std::vector<std::string> Selection::files() const {
  std::set<std::string> files;
  for (const auto& one : all_)
    if (!one.file.empty()) files.insert(one.file);
  if (options_.look) files.insert(options_.look_source);
  return {files.begin(), files.end()};
}

}  // namespace fogcheck
