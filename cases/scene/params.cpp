#include "cases/scene/params.hpp"

#include <algorithm>
#include <string>

namespace fogcheck {
namespace {

std::vector<ParamInfo> make_table() {
  using enum ValueKind;
  using namespace gl;
  constexpr ShortCuts all = {.hiding = true, .lanes = true};
  const auto listed = [](Tokens choices) { return std::vector(choices.begin(), choices.end()); };
  return {
#define MEMBERS(...) __VA_ARGS__
#define STATE(id, members, ...) {.param = Param::id, MEMBERS members},  // NOLINT(bugprone-macro-parentheses)
#define BEFORE_USE(...)
#include "cases/scene/state_table.inc"
  };
}

}  // namespace

std::span<const ParamInfo> all_params() {
  static const auto table = make_table();
  return table;
}

const ParamInfo& info(Param param) { return all_params()[static_cast<std::size_t>(param)]; }

std::optional<Param> find_param(std::string_view word) {
  const auto wanted = folded(word);
  for (const auto& row : all_params())
    if (row.name == wanted) return row.param;
  for (const auto& row : all_params())
    for (const auto name : {row.gl_name, row.old_gl_name})
      if (name.starts_with("GL_") && folded(name) == wanted) return row.param;
  return std::nullopt;
}

ParamValues::ParamValues() { std::ranges::transform(all_params(), values_.begin(), &ParamInfo::initial); }

ShortCuts ParamValues::short_cuts() const {
  ShortCuts allowed{.hiding = true, .lanes = true};
  for (const auto& row : all_params()) {
    if ((*this)[row.param] == row.initial) continue;
    allowed.hiding &= row.short_cuts.hiding;
    allowed.lanes &= row.short_cuts.lanes;
  }
  return allowed;
}

}  // namespace fogcheck
