#include "runner/cli/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <fstream>

#include "cases/format/load.hpp"
#include "cases/scene/limits.hpp"
#include "reports/formats/formats.hpp"

namespace fs = std::filesystem;

namespace fogcheck {
namespace {

constexpr const char* record_name = ".fogcheck-written";
/// In place of a digest.
constexpr std::string_view baseline_mark = "baseline";
constexpr const char* withdrawn = ".withdrawn";
constexpr const char* reports[] = {"results.json", "results.csv", "failures.csv",
                                   "junit.xml",    "summary.md",  "report.html"};

[[noreturn]] void refuse(const fs::path& path, const std::string& reason) {
  throw InputError(fmt::format("cannot write to {}: {}. Make room or give another --out.", path.string(), reason));
}

void move(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error) refuse(to, error.message());
}

std::string with_infix(fs::path name, const std::string& infix) {
  return name.replace_extension(infix + name.extension().string());
}

}  // namespace

std::string digest_of(std::string_view content) {
  return fmt::format("{:08x}-{}", crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()),
                     content.size());
}

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
  std::ifstream record(folder_ / record_name);
  for (std::string digest, name; record >> digest >> name;)
    if (fs::path(name).is_relative() && name.find("../") == std::string::npos && fs::exists(folder_ / name))
      record_[name] = digest;
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  for (const auto& file : staged_) fs::remove(file.temporary, ignored);
}

void OutputFolder::add_input(const fs::path& file) {
  std::error_code ignored;
  inputs_.insert(fs::weakly_canonical(file, ignored));
}

void OutputFolder::add_baseline(const fs::path& file) {
  add_input(file);
  std::error_code absent;
  const auto name = file.filename().string();
  if (!fs::equivalent(file, folder_ / name, absent)) return;
  if (name == "failures.csv")
    record_[name] = baseline_mark;
  else
    record_.erase(name);
}

bool OutputFolder::is_input(const std::string& name) const {
  const auto entry = record_.find(name);
  std::error_code ignored;
  return (entry != record_.end() && entry->second == baseline_mark) ||
         inputs_.contains(fs::weakly_canonical(folder_ / name, ignored));
}

bool OutputFolder::is_ours(const std::string& name) const {
  const auto entry = record_.find(name);
  const auto path = folder_ / name;
  return entry != record_.end() && fs::is_regular_file(fs::symlink_status(path)) &&
         fs::file_size(path) <= limits::results_file_bytes &&
         digest_of(read_file(path, limits::results_file_bytes)) == entry->second;
}

void OutputFolder::clear_the_way(const std::string& name) {
  const auto exists = [&](const std::string& one) { return fs::exists(fs::symlink_status(folder_ / one)); };
  if (!exists(name) || is_ours(name)) return;
  auto aside = with_infix(name, ".old");
  for (int number = 2; exists(aside); ++number) aside = with_infix(name, fmt::format(".old{}", number));
  move(folder_ / name, folder_ / aside);
  record_.erase(name);
  std::printf("%s is not as fogcheck wrote it, and is now %s\n", printable((folder_ / name).string()).c_str(),
              printable(aside).c_str());
}

void OutputFolder::withdraw_reports() {
  has_withdrawn_ = true;
  std::error_code absent;
  if (!fs::is_directory(folder_, absent)) return;
  std::set<std::string> names(std::begin(reports), std::end(reports));
  for (const auto* name : reports) names.insert(with_infix(name, ".new"));
  for (const auto& [name, digest] : record_)
    if ((name.starts_with("findings/") || name == "look.json") && !name.ends_with(withdrawn)) names.insert(name);
  for (const auto& name : names) {
    const bool is_report = std::ranges::count(reports, name) > 0;
    if (is_input(name) || fs::is_directory(folder_ / name) || (!is_report && !is_ours(name))) continue;
    clear_the_way(name);
    if (!record_.contains(name)) continue;
    clear_the_way(name + withdrawn);
    move(folder_ / name, folder_ / (name + withdrawn));
    record_[name + withdrawn] = record_.extract(name).mapped();
  }
  if (!record_.empty()) save_record();
}

void OutputFolder::prepare() {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) refuse(folder_, error.message());
  fs::remove(write_temporary("trial"));
}

fs::path OutputFolder::write_temporary(std::string_view content) const {
  fs::path path;
  int file = -1;
  for (auto number = staged_.size(); file < 0; ++number) {
    path = folder_ / fmt::format(".fogcheck-{}-{}.tmp", getpid(), number);
    file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno != EEXIST) refuse(folder_, std::strerror(errno));
  }
  int error = 0;
  while (!content.empty() && error == 0) {
    const auto count = write(file, content.data(), content.size());
    if (count >= 0)
      content.remove_prefix(static_cast<std::size_t>(count));
    else if (errno != EINTR)
      error = errno;
  }
  if (close(file) != 0 && error == 0) error = errno;
  if (error == 0) return path;
  unlink(path.c_str());
  refuse(folder_, std::strerror(error));
}

fs::path OutputFolder::stage(const std::string& name, std::string_view content) {
  auto own = name;
  while (is_input(own)) own = with_infix(own, ".new");
  if (own != name)
    std::printf("%s is an input, and is left as it is; the new one is %s\n",
                printable((folder_ / name).string()).c_str(), printable(own).c_str());
  if (fs::is_directory(folder_ / own)) refuse(folder_ / own, "a folder has this name");
  staged_.push_back({write_temporary(content), own, digest_of(content)});
  return folder_ / own;
}

void OutputFolder::save_record() {
  std::string text;
  for (const auto& [name, digest] : record_) text += fmt::format("{} {}\n", digest, name);
  move(write_temporary(text), folder_ / record_name);
}

void OutputFolder::commit() {
  for (const auto& [temporary, name, digest] : staged_) {
    clear_the_way(name);
    std::error_code told_by_move;
    fs::create_directories((folder_ / name).parent_path(), told_by_move);
    move(temporary, folder_ / name);
    record_[name] = digest;
  }
  staged_.clear();
  std::erase_if(record_, [&](const auto& entry) {
    const auto& name = entry.first;
    return has_withdrawn_ && name.ends_with(withdrawn) && !is_input(name) && is_ours(name) &&
           fs::remove(folder_ / name);
  });
  save_record();
}

}  // namespace fogcheck
