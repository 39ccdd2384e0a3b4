#include "runner/cli/output_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <utility>

#include "cases/format/load.hpp"
#include "cases/scene/limits.hpp"
#include "reports/formats/formats.hpp"

namespace fs = std::filesystem;

namespace fogcheck {
namespace {

[[noreturn]] void refuse(const fs::path& path, const std::string& reason) {
  throw InputError(fmt::format("cannot write to {}: {}. Make room or give another --out.", path.string(), reason));
}

bool is_foreign(const fs::path& path, const IsOurs& is_ours) {
  return fs::is_regular_file(path) &&
         (fs::file_size(path) > limits::results_file_bytes || !is_ours(read_file(path, limits::results_file_bytes)));
}

constexpr std::size_t seal_digits = 8;
constexpr auto seal_words = blank_seal.substr(0, blank_seal.size() - seal_digits);

}  // namespace

IsOurs holds(std::string_view mark) {
  return [mark](std::string_view text) { return text.find(mark) != std::string_view::npos; };
}

std::string sealed(std::string text) {
  const auto at = text.find(seal_words);
  if (at == std::string::npos) return text;
  text.replace(at, blank_seal.size(), blank_seal);
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return text.replace(at + seal_words.size(), seal_digits, fmt::format("{:08x}", checksum));
}

bool is_sealed(std::string_view text) { return holds(seal_words)(text) && sealed(std::string(text)) == text; }

OutputFolder::OutputFolder(fs::path folder, const std::vector<std::string>& inputs) : folder_(std::move(folder)) {
  std::error_code error;
  for (const auto& input : inputs) inputs_.insert(fs::weakly_canonical(input, error));
  fs::create_directories(folder_, error);
  if (error) refuse(folder_, error.message());
  fs::remove(write_temporary("trial"));
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  for (const auto& file : staged_) fs::remove(file.temporary, ignored);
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

fs::path OutputFolder::replace(const std::string& name, std::string_view content, const IsOurs& is_ours) {
  auto path = place_for(name, [](const fs::path&) { return false; });
  const bool displaces = is_foreign(path, is_ours);
  staged_.push_back({write_temporary(content), path, displaces});
  return path;
}

fs::path OutputFolder::stage(const std::string& name, std::string_view content, const IsOurs& is_ours) {
  auto path = place_for(name, [&](const fs::path& file) { return is_foreign(file, is_ours); });
  staged_.push_back({write_temporary(content), path});
  return path;
}

fs::path OutputFolder::place_for(const std::string& name, const std::function<bool(const fs::path&)>& must_stay) const {
  auto path = folder_ / name;
  while (inputs_.contains(fs::weakly_canonical(path)) || must_stay(path))
    path.replace_extension(".new" + path.extension().string());
  if (path != folder_ / name)
    fmt::print("{} is an input or your own, and is left as it is; the new one is {}\n",
               printable((folder_ / name).string()), printable(path.filename().string()));
  if (fs::is_directory(path)) refuse(path, "a folder has this name");
  return path;
}

std::string OutputFolder::content(const std::string& name) const {
  const auto path = folder_ / name;
  const bool readable = fs::is_regular_file(path) && fs::file_size(path) <= limits::results_file_bytes;
  return readable ? read_file(path, limits::results_file_bytes) : "";
}

void OutputFolder::renew(const std::string& subfolder, const IsOurs& is_ours) {
  std::error_code absent;
  for (const auto& file : fs::directory_iterator(folder_ / subfolder, absent))
    if (file.is_regular_file() && !is_foreign(file, is_ours) && !inputs_.contains(fs::weakly_canonical(file)))
      outdated_.insert(file);
}

void OutputFolder::commit() {
  for (const auto& file : std::exchange(outdated_, {})) fs::remove(file);
  for (const auto& [temporary, final, displaces] : staged_) {
    std::error_code error;
    if (displaces) {
      auto aside = final;
      for (int number = 1; fs::exists(fs::symlink_status(aside)); ++number)
        aside = fs::path(final).replace_extension(
            fmt::format(".old{}{}", number > 1 ? std::to_string(number) : "", final.extension().string()));
      fs::rename(final, aside, error);
      if (error) refuse(aside, error.message());
      fmt::print("{} was your own, and is now {}\n", printable(final.string()), printable(aside.filename().string()));
    }
    fs::create_directories(final.parent_path(), error);
    fs::rename(temporary, final, error);
    if (error) refuse(final, error.message());
  }
  staged_.clear();
}

}  // namespace fogcheck
