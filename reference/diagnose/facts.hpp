// What is true of a draw, a call or a query, in GL's words. A finding's conditions are a few of these.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

namespace fogcheck {

/// Of two facts that separate failures from passes equally well, the earlier rank is told.
enum class Rank : std::uint8_t {
  Broad,         ///< Lines.
  Narrow,        ///< Line strips.
  Wide,          ///< A class that is seldom what a bug hangs on: any shader or program.
  Circumstance,  ///< What came before, or the size of a value.
  Plain,         ///< What nearly every scene has: polygons.
  Hidden         ///< Says where a fault could show, and is never told.
};

/// A bit for each fact.
using Facts = std::bitset<768>;

struct FactInfo {
  std::string words;
  Rank rank = Rank::Narrow;
};

/// The same words always give the same fact.
Facts fact(const std::string& words, Rank rank = Rank::Narrow);
/// Marks facts that take fog down a path of its own in most drivers, such as a shader or a bitmap. Returns them.
Facts as_side_path(const Facts& facts);
Facts side_paths();
FactInfo fact_info(std::size_t bit);
std::vector<std::size_t> bits_of(const Facts& facts);

inline bool includes(const Facts& all, const Facts& some) { return (some & ~all).none(); }

/// The conditions of a bug.
struct When {
  Facts with = {};
  Facts without = {};

  [[nodiscard]] bool holds(const Facts& facts) const { return includes(facts, with) && (facts & without).none(); }
  /// It says little of a bug that it spares a side path, so that is not counted.
  [[nodiscard]] std::size_t size() const { return with.count() + (without & ~side_paths()).count(); }
  [[nodiscard]] bool has_circumstance() const;
  /// Those of `without` that are told as exceptions, and not as conditions.
  [[nodiscard]] Facts spared() const;
  [[nodiscard]] std::vector<std::string> words() const;
  [[nodiscard]] std::vector<std::string> spared_words() const;
};

}  // namespace fogcheck
