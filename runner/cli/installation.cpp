#include "runner/cli/installation.hpp"

#include <nlohmann/json.hpp>

#include <regex>

#include "cases/format/driver_json.hpp"
#include "cases/format/load.hpp"
#include "cases/scene/limits.hpp"

namespace fs = std::filesystem;

namespace fogcheck {
namespace {

fs::path beside_program(const char* relative) {
  return (fs::canonical("/proc/self/exe").parent_path() / relative).lexically_normal();
}

}  // namespace

fs::path gl_worker_path() { return beside_program(FOGCHECK_WORKER_DIR) / "fogcheck-gl-worker"; }

fs::path suite_path() { return beside_program(FOGCHECK_DATA_DIR) / "suite"; }

std::optional<fs::path> known_baseline_path(const Driver& driver) {
  const auto folder = beside_program(FOGCHECK_DATA_DIR) / "known";
  const auto index = parse_json(read_file(folder / "index.json", limits::case_file_bytes), limits::values_per_file);
  const auto facts = write_driver(driver);
  for (const auto& entry : Node(index).items()) {
    const auto matches = [&](const auto& member) {
      const auto& value = facts.at(member.first);
      return std::regex_search((value.is_string() ? value.template get<std::string>() : dump(value)).substr(0, 1000),
                               std::regex(member.second.text()));
    };
    if (std::ranges::all_of(entry.at("match").members(), matches)) return folder / entry.at("file").text();
  }
  return std::nullopt;
}

}  // namespace fogcheck
