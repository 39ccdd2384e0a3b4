// Writes files whole or not at all, and never over one that is being read or that fogcheck did not write.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace fogcheck {

/// Tells from its content whether fogcheck wrote a file.
using IsOurs = std::function<bool(std::string_view)>;
IsOurs holds(std::string_view mark);

/// Text with a checksum in place of its `blank_seal`, so that a user's edit shows.
inline constexpr std::string_view blank_seal = "Written by fogcheck; seal 00000000";
std::string sealed(std::string text);
bool is_sealed(std::string_view text);

class OutputFolder {
 public:
  /// Creates the folder and tries it, so that a run is not made in vain. Throws InputError, as all here do.
  OutputFolder(std::filesystem::path folder, const std::vector<std::string>& inputs);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Returns where the file will be: under a name such as a.new.json if an input, or a file not ours, has its own.
  std::filesystem::path stage(const std::string& name, std::string_view content, const IsOurs& is_ours);

  /// For the names that scripts rely on: a file not ours moves aside, to a name such as junit.old.xml.
  std::filesystem::path replace(const std::string& name, std::string_view content, const IsOurs& is_ours);

  /// At the commit, removes the files of ours in the subfolder that were not staged anew.
  void renew(const std::string& subfolder, const IsOurs& is_ours);

  /// What a file holds now; empty if there is none.
  [[nodiscard]] std::string content(const std::string& name) const;

  /// Puts the staged files in place.
  void commit();

 private:
  struct Staged {
    std::filesystem::path temporary;
    std::filesystem::path final;
    bool displaces = false;
  };

  std::filesystem::path place_for(const std::string& name,
                                  const std::function<bool(const std::filesystem::path&)>& must_stay) const;
  std::filesystem::path write_temporary(std::string_view content) const;

  std::filesystem::path folder_;
  std::set<std::filesystem::path> inputs_;
  std::vector<Staged> staged_;
  std::set<std::filesystem::path> outdated_;
};

}  // namespace fogcheck
