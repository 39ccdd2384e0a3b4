// The library needs no GL headers, so it has its own copies of the values that it names. They must be Khronos's.
#include <re2/re2.h>

#include <map>

#include "cases/scene/limits.hpp"
#include "tests/unit/support.hpp"

namespace fogcheck::test {
namespace {

TEST(Tokens, HaveTheValuesOfKhronosHeaders) {
  std::map<std::string, long> defined;
  for (const auto* header : {"/GL/gl.h", "/GL/glext.h"}) {
    const auto text = read_file(FOGCHECK_GL_INCLUDE_DIR + std::string(header), limits::case_file_bytes);
    re2::StringPiece rest = text;
    const RE2 definition(R"(#define\s+(GL_\w+)\s+(0x[0-9A-Fa-f]+|\d+)\b)");
    for (std::string name, value; RE2::FindAndConsume(&rest, definition, &name, &value);)
      defined[name] = std::stol(value, nullptr, 0);
  }
  int checked = 0;
  const auto check = [&](std::string_view name, long value) {
    // Headers differ in how many spare bits the "all" masks have.
    if (!name.starts_with("GL_") || name.ends_with("ALL_ATTRIB_BITS")) return;
    EXPECT_EQ(value, defined.at(std::string(name))) << name;
    ++checked;
  };
  for (const auto& row : all_params()) {
    check(row.gl_name, row.gl_value);
    for (const auto& choice : row.choices) check(choice.gl_name, choice.value);
  }
  for (const auto list : {tokens::errors, tokens::groups, tokens::client_groups, tokens::primitives()})
    for (const auto& token : list) check(token.gl_name, token.value);
  EXPECT_GT(checked, 70);
}

}  // namespace
}  // namespace fogcheck::test
