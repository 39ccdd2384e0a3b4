#pragma once

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <optional>

/// Also gives each time as a multiple of the first.
class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const auto& run : runs) {
      if (first_) GetOutputStream() << fmt::format("    {:.2f} times the first\n", run.GetAdjustedRealTime() / *first_);
      first_ = first_.value_or(run.GetAdjustedRealTime());
    }
  }

 private:
  std::optional<double> first_;
};
