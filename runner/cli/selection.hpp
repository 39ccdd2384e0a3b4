// Which cases a command works on.
#pragma once

#include <string>
#include <vector>

#include "cases/format/load.hpp"
#include "runner/cli/options.hpp"

namespace fogcheck {

class Selection {
 public:
  /// Loads and validates every case, then picks. Throws InputError that lists all bad cases, or if none is picked.
  explicit Selection(const Options& options);
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;

  /// In the order in which to run them.
  [[nodiscard]] const std::vector<const Case*>& cases() const { return picked_; }

  /// Among all that were loaded. Null if there is none.
  [[nodiscard]] const Case* find(const std::string& name) const;
  [[nodiscard]] std::size_t size_before_selecting() const { return all_.size(); }

  /// Whether no case has the name, and it is not excluded.
  [[nodiscard]] bool has_vanished(const std::string& name) const;

  /// The same for every shard of one selection.
  [[nodiscard]] const std::string& digest() const { return digest_; }
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  const Options& options_;
  std::vector<Case> all_;  ///< Sorted by name.
  std::vector<const Case*> picked_;
  std::string digest_;
};

}  // namespace fogcheck
