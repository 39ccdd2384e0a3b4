#include "reports/results/known.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

using Release = std::vector<long>;

Release release_of(const std::string& text) {
  Release numbers;
  std::istringstream parts(text);
  for (long number = 0; parts >> number; parts.ignore()) numbers.push_back(number);
  return numbers;
}

std::vector<std::string> texts_of(const std::optional<Node>& node) {
  std::vector<std::string> texts;
  for (const auto& item : !node ? std::vector<Node>() : node->is_array() ? node->items() : std::vector{*node})
    texts.push_back(item.text());
  return texts;
}

/// A driver as it was measured. Its name is its release, its kind and its version of GL.
struct SetUp {
  std::string name;
  Release release;
  Features features;
};

std::string api_of(const Driver& driver) {
  return driver.api == Api::Gl ? "gl" : driver.api == Api::Es1 ? "es1" : "other";
}

/// Such as "llvmpipe gl 8888".
std::string kind_of(const Driver& driver) {
  return fmt::format("{} {} {}", driver.renderer.substr(0, driver.renderer.find(' ')), api_of(driver),
                     fmt::join(driver.bits, ""));
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Of the set-ups whose names have these words, those of the last release up to this one and the first from it on.
std::vector<SetUp> neighbours(const std::vector<SetUp>& measured, const std::string& words, const Release& release) {
  std::set<Release> releases;
  for (const auto& one : measured)
    if (contains(one.name, words)) releases.insert(one.release);
  const auto above = releases.lower_bound(release), beyond = releases.upper_bound(release);
  std::vector<SetUp> near;
  for (const auto& one : measured)
    if (contains(one.name, words) && ((above != releases.end() && one.release == *above) ||
                                      (beyond != releases.begin() && one.release == *std::prev(beyond))))
      near.push_back(one);
  return near;
}

class Family {
 public:
  Family(const Node& file, const Driver& driver, const std::string& release) : file_(file) {
    const auto kind = kind_of(driver), name = fmt::format("{} {} {}", release, kind, driver.version);
    std::vector<SetUp> measured;
    for (const auto& [key, lacks] : file.at("measured").members()) {
      auto& one = measured.emplace_back(SetUp{key, release_of(key.substr(0, key.find(' ')))});
      for (const auto feature : feature_names()) one.features.emplace(feature);
      for (const auto& feature : texts_of(lacks)) one.features.erase(feature);
      if (key == name) own_ = one;
      const bool is_kin = one.release.at(0) == release_of(release).at(0) && contains(key, ' ' + kind + ' ');
      if (is_kin && (!nearest_ || one.features.size() > nearest_->features.size())) nearest_ = one;
    }
    for (const auto& words : {kind, api_of(driver)})
      std::ranges::copy(neighbours(measured, ' ' + words + ' ', release_of(release)), std::back_inserter(neighbours_));
  }

  [[nodiscard]] Baseline baseline() const {
    Baseline baseline{.is_shipped = true, .is_measured = own_.has_value()};
    if (own_ || nearest_) baseline.features = (own_ ? own_ : nearest_)->features;
    for (auto& name : texts_of(file_.find("skips"))) baseline.skipped.insert(std::move(name));
    for (const auto& fault : file_.at("faults").items())
      if (may_have(fault)) add(fault, baseline);
    return baseline;
  }

 private:
  /// It came, and went, somewhere between two releases that were measured.
  [[nodiscard]] bool may_have(const Node& fault) const {
    const auto has = [&](const SetUp& one) {
      return release_of(fault.at("from").text()) <= one.release && one.release <= release_of(fault.at("to").text()) &&
             std::ranges::count(texts_of(fault.find("not_on")), one.name) == 0;
    };
    return own_ ? has(*own_) : std::ranges::any_of(neighbours_, has);
  }

  void add(const Node& fault, Baseline& baseline) const {
    const auto reason = fault.at("reason").text();
    if (fault.find("spills")) baseline.spill = reason;
    if (const auto cause = fault.find("cause"))
      baseline.bugs.push_back({cause->text(), texts_of(fault.find("when")), reason});
    for (const auto& name : texts_of(fault.find("flaky")))
      baseline.entries.emplace(name, BaselineEntry{Status::Flake, reason});
    for (const auto* key : {"cases", "on_some"}) {
      if (!fault.find(key)) continue;
      for (const auto& [name, ways] : fault.at(key).members()) {
        for (const auto& way : texts_of(ways)) {
          const auto status = find_status(way);
          baseline.entries.emplace(name,
                                   BaselineEntry{.status = status.value_or(Status::Fail),
                                                 .reason = reason,
                                                 .manner = status ? std::nullopt : std::optional(parse_manner(way)),
                                                 .may_pass = !own_ || key == std::string_view("on_some")});
        }
      }
    }
  }

  const Node& file_;
  std::vector<SetUp> neighbours_;
  std::optional<SetUp> own_, nearest_;
};

}  // namespace

std::optional<KnownFaults> known_faults(const std::filesystem::path& folder, const Driver& driver) {
  const auto read = [&](const std::string& name) {
    return parse_json(read_file(folder / name, limits::case_file_bytes), limits::values_per_file);
  };
  const auto index = read("index.json");
  for (const auto& entry : Node(index).items()) {
    std::string release;
    if (!RE2::PartialMatch(driver.version_text, entry.at("version").text(), &release) || release_of(release).empty())
      continue;
    const auto json = read(entry.at("file").text());
    const Node file(json);
    return KnownFaults{fmt::format("{} {}", entry.at("family").text(), release),
                       Family(file, driver, release).baseline()};
  }
  return std::nullopt;
}

}  // namespace fogcheck
