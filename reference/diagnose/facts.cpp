#include "reference/diagnose/facts.hpp"

#include <algorithm>
#include <mutex>
#include <tuple>
#include <unordered_map>

#include "cases/scene/company.hpp"

namespace fogcheck {
namespace {

/// Its words come from fogcheck's own tables, so their number is bounded.
struct Vocabulary {
  std::mutex mutex;
  std::unordered_map<std::string, std::size_t> bits;
  std::vector<FactInfo> facts;
  Facts side_paths;
};

Vocabulary& vocabulary() {
  static Vocabulary instance;
  return instance;
}

std::vector<std::string> in_order(const Facts& facts) {
  std::vector<FactInfo> rows;
  for (const auto bit : bits_of(facts)) rows.push_back(fact_info(bit));
  // A feature leads, and GL's constants follow: "lighting and EXP".
  std::ranges::sort(rows, {}, [](const FactInfo& row) {
    return std::tuple(row.rank == Rank::Circumstance, row.words.front() < 'a', row.rank, row.words);
  });
  std::vector<std::string> words(rows.size());
  std::ranges::transform(rows, words.begin(), &FactInfo::words);
  return words;
}

}  // namespace

Facts fact(const std::string& words, Rank rank) {
  auto& all = vocabulary();
  const std::scoped_lock lock(all.mutex);
  const auto [entry, is_new] = all.bits.try_emplace(words, all.facts.size());
  if (is_new) all.facts.push_back({words, rank});
  return Facts().set(entry->second);
}

Facts as_side_path(const Facts& facts) {
  const std::scoped_lock lock(vocabulary().mutex);
  vocabulary().side_paths |= facts;
  return facts;
}

Facts side_paths() {
  const std::scoped_lock lock(vocabulary().mutex);
  return vocabulary().side_paths;
}

FactInfo fact_info(std::size_t bit) {
  const std::scoped_lock lock(vocabulary().mutex);
  return vocabulary().facts.at(bit);
}

std::vector<std::size_t> bits_of(const Facts& facts) {
  std::vector<std::size_t> bits;
  for (std::size_t bit = 0, count = facts.count(); bits.size() < count; ++bit)
    if (facts[bit]) bits.push_back(bit);
  return bits;
}

bool When::has_circumstance() const {
  return std::ranges::any_of(bits_of(with), [](std::size_t bit) { return fact_info(bit).rank == Rank::Circumstance; });
}

Facts When::spared() const {
  auto facts = without & side_paths();
  for (const auto bit : bits_of(without))
    if (size() > 1 && fact_info(bit).rank == Rank::Circumstance) facts.set(bit);
  return facts;
}

std::vector<std::string> When::spared_words() const { return in_order(spared()); }

std::vector<std::string> When::words() const {
  auto all = in_order(with);
  for (const auto& absent : in_order(without & ~spared()))
    all.push_back(
        (lists_word("in inside after before through", absent.substr(0, absent.find(' '))) ? "not " : "without ") +
        absent);
  return all;
}

}  // namespace fogcheck
