// Cases from JSON.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cases/format/json.hpp"
#include "cases/scene/case.hpp"

namespace fogcheck {

struct LoadedCases {
  std::vector<Case> cases;
  std::vector<std::string> errors;  ///< One message for each bad file or case.
};

/// Loads files, and every *.json under folders, in name order.
LoadedCases load_cases(const std::vector<std::filesystem::path>& paths);

/// Loads the text of one case file; `file` is its name in messages.
LoadedCases parse_cases(std::string_view text, const std::string& file);

/// Reads one case with no defaults, variables or sweep left in it. Throws InputError.
Case read_case(const Json& json);

/// Puts the positions and indices of each "mesh" file in its place, so that the case stands alone. Throws InputError.
Json with_meshes(Json one_case, const std::filesystem::path& folder);

bool is_case_name(std::string_view name);
std::string read_name(const Node& node);

/// Refuses a "format" that this version does not read.
void check_format(const Node& node);

/// The whole file, refused unread if it is over `most_bytes`. Throws InputError.
std::string read_file(const std::filesystem::path& path, std::size_t most_bytes);

}  // namespace fogcheck
