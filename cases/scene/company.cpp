#include "cases/scene/company.hpp"

#include <algorithm>

namespace fogcheck {
namespace {

using enum Spread;

#define MEMBERS(...) __VA_ARGS__
// NOLINTBEGIN(bugprone-macro-parentheses, readability-duplicate-include)
constexpr CompanyInfo company_table[] = {
#define COMPANY(id, members, ...) {Company::id, MEMBERS members},
#define OPERATION(...)
#include "cases/scene/company_table.inc"
};

constexpr OperationInfo operation_table[] = {
#define COMPANY(...)
#define OPERATION(id, members, ...) {Operation::id, MEMBERS members},
#include "cases/scene/company_table.inc"
};
// NOLINTEND(bugprone-macro-parentheses, readability-duplicate-include)

template <const auto& table>
Tokens words_of() {
  static constexpr auto list = [] {
    std::array<Token, std::size(table)> words;
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = {table[i].name, static_cast<int>(i)};
    return words;
  }();
  return list;
}

template <const auto& table>
std::string_view feature_at(std::size_t index) {
  static const auto names = [] {
    std::vector<std::string> all;
    for (const auto& row : table) all.push_back(std::string(company_prefix) + std::string(row.name));
    return all;
  }();
  return names[index];
}

}  // namespace

std::span<const CompanyInfo> all_company() { return company_table; }
std::span<const OperationInfo> all_operations() { return operation_table; }
const CompanyInfo& info(Company company) { return company_table[static_cast<std::size_t>(company)]; }
const OperationInfo& info(Operation operation) { return operation_table[static_cast<std::size_t>(operation)]; }
std::string_view feature_of(Company company) { return feature_at<company_table>(static_cast<std::size_t>(company)); }
std::string_view feature_of(Operation operation) {
  return feature_at<operation_table>(static_cast<std::size_t>(operation));
}
Tokens tokens::company() { return words_of<company_table>(); }
Tokens tokens::operations() { return words_of<operation_table>(); }

bool lists_word(std::string_view words, std::string_view word) {
  for (auto at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const auto end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

bool go_together(const CompanyInfo& a, const CompanyInfo& b) {
  const auto bars = [](const CompanyInfo& p, const CompanyInfo& q) {
    return lists_word(p.excludes, q.name) || lists_word(p.excludes, q.family);
  };
  return a.family != b.family && !bars(a, b) && !bars(b, a);
}

}  // namespace fogcheck
