// The output folder keeps a record of what fogcheck wrote there. One rule follows from it: a file is replaced only if
// it is just as fogcheck wrote it, and any other that is in the way is moved aside. An input is never in the way.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace fogcheck {

/// A checksum and the size.
std::string digest_of(std::string_view content);

/// All of it throws InputError.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path folder);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  void add_input(const std::filesystem::path& file);
  /// It is the user's from now on. A failures.csv stays an input to every later run.
  void add_baseline(const std::filesystem::path& file);

  /// Takes the reports of an earlier run off their names, so that none is taken for this one's if it does not finish.
  void withdraw_reports();

  /// Creates the folder and tries it, so that a run is not made in vain.
  void prepare();

  /// Returns where the file will be: under a name such as failures.new.csv if an input has its own.
  std::filesystem::path stage(const std::string& name, std::string_view content);

  /// Puts the staged files in place.
  void commit();

 private:
  struct Staged {
    std::filesystem::path temporary;
    std::string name, digest;
  };

  [[nodiscard]] bool is_input(const std::string& name) const;
  [[nodiscard]] bool is_ours(const std::string& name) const;
  void clear_the_way(const std::string& name);
  void save_record();
  [[nodiscard]] std::filesystem::path write_temporary(std::string_view content) const;

  std::filesystem::path folder_;
  std::map<std::string, std::string> record_;  ///< The digest of each file.
  std::set<std::filesystem::path> inputs_;
  std::vector<Staged> staged_;
  bool has_withdrawn_ = false;
};

}  // namespace fogcheck
