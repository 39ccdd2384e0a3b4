#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "cases/format/forms.hpp"
#include "cases/format/load.hpp"
#include "cases/generate/expand.hpp"
#include "cases/scene/limits.hpp"

namespace fs = std::filesystem;

namespace fogcheck {
namespace {

class FileLoader {
 public:
  FileLoader(std::string_view text, std::string file) : text_(text), file_(std::move(file)) {}

  LoadedCases load() {
    try {
      const auto json = parse_json(text_, limits::values_per_file);
      const Node root(json);
      check_format(root);
      if (root.find("cases") || root.find("defaults") || root.find("define")) {
        root.only(form::file().key_names());
        for (const auto* key : {"define", "defaults"})
          if (const auto node = root.find(key); node && !node->is_object()) node->expected("an object");
        root.at("cases").limit_items(limits::cases_per_file, "cases");
        load_entries(json, root.at("cases").items(), true);
      } else {
        load_entries(Json::object(), {root}, false);
      }
    } catch (const InputError& error) {
      report(error, {}, {});
    }
    return std::move(loaded_);
  }

 private:
  void load_entries(const Json& file, const std::vector<Node>& entries, bool listed) {
    const auto guarded = [&](std::size_t index, const Json& named, const auto& work) {
      try {
        work();
        return true;
      } catch (const FileLimitError&) {
        throw;
      } catch (const InputError& error) {
        const bool has_name = named.is_object() && named.contains("name") && named["name"].is_string();
        report(error, listed ? fmt::format("cases[{}]", index) : "", has_name ? named["name"].get<std::string>() : "");
        return false;
      }
    };
    Expander expander(file);
    std::size_t total = 0;
    std::vector<std::size_t> sound;
    for (std::size_t i = 0; i < entries.size(); ++i)
      if (guarded(i, entries[i].json(), [&] { total += expander.count(entries[i].json()); })) sound.push_back(i);
    if (total > limits::cases_per_file)
      throw InputError(fmt::format("sweeps make more cases than the limit of {} a file.", limits::cases_per_file));
    std::size_t vertices = 0;
    for (const auto i : sound) {
      const auto take = [&](const Json& json) {
        loaded_.cases.push_back(names_a_mesh_ ? read_case(with_meshes(json, fs::path(file_).parent_path()))
                                              : read_case(json));
        loaded_.cases.back().file = file_;
        vertices += count_vertices(loaded_.cases.back().scene.steps);
        if (vertices > limits::vertices_per_file)
          throw FileLimitError(
              fmt::format("the cases have more vertices than the limit of {} a file.", limits::vertices_per_file));
      };
      guarded(i, entries[i].json(), [&] {
        expander.expand(entries[i].json(), [&](const Json& json) { guarded(i, json, [&] { take(json); }); });
      });
    }
  }

  void report(const InputError& error, const std::string& entry, const std::string& name) {
    const auto place = entry + (entry.empty() || error.place.empty() ? "" : ".") + error.place;
    // One mistake in a sweep is one message.
    if (!reported_.insert(place + error.what()).second) return;
    auto message = file_;
    if (!place.empty()) message += line_of(place, entry, error.place);
    if (!name.empty()) message += fmt::format(": case \"{:.200}\"", name);
    if (!place.empty()) message += fmt::format(": {:.200}", place);
    loaded_.errors.push_back(fmt::format("{}: {}", message, error.what()));
  }

  std::string line_of(const std::string& place, const std::string& entry, const std::string& inner) {
    // Each look-up reads the file again, so a huge file full of mistakes gets lines for its first few only.
    bytes_searched_ += text_.size();
    if (bytes_searched_ > limits::case_file_bytes) return {};
    auto found = locate(text_, place);
    if (!entry.empty() && found.matched < place.size()) {
      constexpr std::string_view defaults = "defaults";
      const auto inherited = locate(text_, fmt::format("{}.{}", defaults, inner));
      if (inherited.matched + entry.size() > found.matched + defaults.size()) found = inherited;
    }
    return fmt::format(":{}", found.line);
  }

  std::string_view text_;
  std::string file_;
  bool names_a_mesh_ = text_.find("\"mesh\"") != std::string_view::npos;  ///< Otherwise no case needs copying.
  LoadedCases loaded_;
  std::set<std::string> reported_;
  std::size_t bytes_searched_ = 0;
};

std::vector<fs::path> case_files(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(path); entry != fs::recursive_directory_iterator(); ++entry) {
    // Hidden files are editors' and archivers' leavings, and a folder with a report in it is fogcheck's own output.
    const bool output = entry->is_directory() && fs::exists(entry->path() / "results.json") &&
                        fs::exists(entry->path() / "report.html");
    if (output || entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    else if (!entry->is_directory() && folded(entry->path().extension().string()) == ".json")
      files.push_back(*entry);
  }
  if (files.empty()) throw InputError("this folder holds no .json files.");
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t most_bytes) {
  std::error_code error;
  const auto status = fs::status(path, error);
  if (error) throw InputError(error.message() + '.');
  if (fs::is_directory(status)) throw InputError("this is a folder, and a file is needed.");
  const auto too_large = [&] {
    return InputError(fmt::format("the file is larger than the limit of {} MiB.", most_bytes >> 20));
  };
  if (fs::is_regular_file(status) && fs::file_size(path) > most_bytes) throw too_large();
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError("the file cannot be read.");
  std::string text;
  std::vector<char> block(1U << 16);
  while (stream.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (text.size() > most_bytes) throw too_large();
  }
  return text;
}

LoadedCases parse_cases(std::string_view text, const std::string& file) { return FileLoader(text, file).load(); }

LoadedCases load_cases(const std::vector<fs::path>& paths) {
  LoadedCases all;
  const auto guarded = [&](const fs::path& path, const auto& work) {
    try {
      work();
    } catch (const std::runtime_error& error) {
      all.errors.push_back(fmt::format("{}: {}", path.string(), error.what()));
    }
  };
  std::vector<fs::path> files;
  for (const auto& path : paths) guarded(path, [&] { std::ranges::move(case_files(path), std::back_inserter(files)); });
  std::set<fs::path> seen;
  std::map<std::string, std::string> file_of;
  for (const auto& file : files) {
    guarded(file, [&] {
      if (!seen.insert(fs::absolute(file).lexically_normal()).second) return;
      auto loaded = parse_cases(read_file(file, limits::case_file_bytes), file.string());
      std::ranges::move(loaded.errors, std::back_inserter(all.errors));
      for (auto& one : loaded.cases) {
        const auto [earlier, is_new] = file_of.emplace(one.name, one.file);
        if (is_new)
          all.cases.push_back(std::move(one));
        else
          all.errors.push_back(fmt::format("{}: case \"{}\": name: a case in {} has this name already. Rename one.",
                                           one.file, one.name, earlier->second));
      }
    });
  }
  return all;
}

}  // namespace fogcheck
