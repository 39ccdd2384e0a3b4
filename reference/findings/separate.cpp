// A hitting set by branch and bound: take a refuter that is left, and try each condition that shuts it out.
#include "reference/findings/separate.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace fogcheck {
namespace {

constexpr std::size_t most_conditions = 5, most_exceptions = 5;
constexpr int most_branches = 4000;
/// A score is the logarithm of the failures, so one more condition must bring in about 40% more of them.
constexpr double cost_of_rank[] = {0.33, 0.34, 0.37, 0.42, 0.5};
constexpr double cost_of_absence = 0.15;
/// One exception is likelier than a condition, and two are not.
constexpr double cost_of_sparing = 0.19;

/// Failures that are left out need a finding of their own, which is a poor price for a shorter list of conditions.
constexpr double cost_of_leaving = 0.2;

struct Literal {
  std::size_t bit = 0;
  bool is_present = true;
  double cost = 0;
  std::string words;

  [[nodiscard]] bool holds(const Facts& facts) const { return facts[bit] == is_present; }
};

using Some = std::vector<const Facts*>;

Some addresses(std::span<const Facts> all) {
  Some some;
  some.reserve(all.size());
  for (const auto& facts : all) some.push_back(&facts);
  return some;
}

Some where(const Literal& literal, Some some) {
  std::erase_if(some, [&](const Facts* facts) { return !literal.holds(*facts); });
  return some;
}

class Separator {
 public:
  Separator(const Facts& seed, std::size_t failures, std::span<const Facts> refuters, const Facts& disproved)
      : failures_(static_cast<double>(failures)), side_paths_(side_paths()) {
    Facts differing;
    for (const auto& facts : refuters) differing |= facts ^ seed;
    for (const auto bit : bits_of(differing & ~disproved)) {
      auto [words, rank] = fact_info(bit);
      if (rank == Rank::Hidden) continue;
      const double cost = cost_of_rank[static_cast<std::size_t>(rank)];
      // Of two side paths that are spared alike, the rank still decides.
      literals_.push_back({bit, seed[bit],
                           seed[bit]          ? cost
                           : side_paths_[bit] ? cost_of_sparing + cost / 100
                                              : cost + cost_of_absence,
                           std::move(words)});
    }
    // Bits are given out as threads come to them, so words decide the order.
    std::ranges::sort(literals_, {}, [](const Literal& one) { return std::tie(one.cost, one.words); });
  }

  void search(const When& when, double cost, const Some& failures, const Some& refuters) {
    const double score = worth(static_cast<double>(failures.size())) - cost;
    if (refuters.empty()) {
      if (beats_best(score)) best = {when, score};
      return;
    }
    if (!beats_best(score - cost_of_sparing) || branches_++ > most_branches) return;
    const auto exceptions = (when.without & side_paths_).count();
    const auto conditions = (when.with | when.without).count() - exceptions;
    struct Branch {
      const Literal* literal;
      double bound, promise;
    };
    std::vector<Branch> branches;
    for (const auto& literal : literals_) {
      const bool is_exception = !literal.is_present && side_paths_[literal.bit];
      if (literal.holds(*refuters.back()) ||
          (is_exception ? exceptions == most_exceptions : conditions == most_conditions))
        continue;
      const auto count = [&](const Some& some) {
        return static_cast<double>(
            std::ranges::count_if(some, [&](const Facts* facts) { return literal.holds(*facts); }));
      };
      const double left = count(refuters) / static_cast<double>(refuters.size());
      const double bound = worth(count(failures)) - cost - literal.cost - (left > 0 ? cost_of_sparing : 0);
      branches.push_back({&literal, bound, bound - left});
    }
    std::ranges::stable_sort(branches, std::greater(), &Branch::promise);
    for (const auto& [literal, bound, promise] : branches) {
      if (!beats_best(bound)) continue;
      auto next = when;
      (literal->is_present ? next.with : next.without).set(literal->bit);
      search(next, cost + literal->cost, where(*literal, failures), where(*literal, refuters));
    }
  }

  std::optional<Separation> best;

 private:
  [[nodiscard]] double worth(double count) const {
    return std::log(count) - cost_of_leaving * std::log1p(failures_ - count);
  }
  [[nodiscard]] bool beats_best(double score) const {
    return std::isfinite(score) && (!best || score > best->score + 1e-9);
  }

  double failures_;
  Facts side_paths_;
  std::vector<Literal> literals_;
  int branches_ = 0;
};

}  // namespace

std::optional<Separation> separate(const Facts& seed, std::span<const Facts> failures, std::span<const Facts> refuters,
                                   const Facts& disproved) {
  Separator separator(seed, failures.size(), refuters, disproved);
  // The refuter that is most like the seed leaves the fewest branches.
  auto left = addresses(refuters);
  std::ranges::stable_sort(left, std::greater(), [&](const Facts* facts) { return (*facts ^ seed).count(); });
  separator.search({}, 0, addresses(failures), left);
  return separator.best;
}

}  // namespace fogcheck
