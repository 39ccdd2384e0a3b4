// A counter that rewrites itself on a terminal, and plain lines in a log.
#pragma once

#include <cstddef>

#include "reports/results/results.hpp"
#include "runner/execute/process.hpp"

namespace fogcheck {

class Progress {
 public:
  explicit Progress(std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void add(const CaseResult& result);

 private:
  void erase_counter() const;

  std::size_t total_;
  std::size_t done_ = 0;
  std::size_t failing_ = 0;
  std::size_t announced_ = 0;
  bool terminal_;
  Clock::time_point shown_ = Clock::now();
};

}  // namespace fogcheck
