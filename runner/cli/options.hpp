// What the command line asked for, and the commands that act on it. Each returns the exit code or throws.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace fogcheck {

struct Look;

struct DriverOptions {
  std::string driver;
  std::string library;
  std::string api;
  std::string color;
  std::optional<int> device;
  std::string renderer;
  double timeout = 30;

  /// The arguments that choose this driver, for fogcheck and for the GL worker alike.
  [[nodiscard]] std::vector<std::string> arguments() const;
};

struct Options {
  std::string program;  ///< What starts this fogcheck from any folder.
  std::vector<std::string> paths;
  std::vector<std::string> filters;
  std::vector<std::string> excludes;
  bool pictures = false;
  bool depth_test = false;
  bool validates = false;  ///< The command is about the cases themselves.
  bool thorough = false;
  int shard = 1;
  int shard_count = 1;
  std::optional<std::uint64_t> shuffle;

  DriverOptions driver;
  int jobs = 1;
  bool retry = true;

  std::string baseline, flakes, skips;
  bool strict = false;
  double tolerance = 0;
  std::string model;
  std::string look_source;
  std::shared_ptr<const Look> look;
  bool all_details = false;
  std::string out = "fogcheck-results";

  std::string images;
  std::string name;
  std::uint64_t seed = 1;
  std::size_t count = 1000;
};

inline constexpr int exit_holds = 0, exit_broken = 1, exit_cannot = 2;

/// Before anything can go wrong, so that an earlier verdict is not taken for this one.
void withdraw_reports(const Options& options);

int run_command(const Options& options);
int check_command(const Options& options);
int list_command(const Options& options);
int validate_command(const Options& options);
int schema_command(const Options& options);
int reference_command(const Options& options);
int report_command(const Options& options);
int drivers_command(const Options& options);
int explore_command(const Options& options);
int repro_command(const Options& options);

}  // namespace fogcheck
