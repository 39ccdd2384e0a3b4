// Writes files whole or not at all, and never over one that is being read.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace fogcheck {

class OutputFolder {
 public:
  /// Creates the folder and tries it, so that a run is not made in vain. Throws InputError, as all here do.
  OutputFolder(std::filesystem::path folder, const std::vector<std::string>& inputs);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Returns where the file will be: under a name such as failures.new.csv if its own belongs to an input.
  /// Where users may well have a file of this name, `mark` is some text that only fogcheck's own holds.
  std::filesystem::path stage(const std::string& name, std::string_view content, std::string_view mark = {});

  /// Puts the staged files in place.
  void commit();

 private:
  struct Staged {
    std::filesystem::path temporary;
    std::filesystem::path final;
  };

  std::filesystem::path write_temporary(std::string_view content) const;

  std::filesystem::path folder_;
  std::set<std::filesystem::path> inputs_;
  std::vector<Staged> staged_;
};

}  // namespace fogcheck
