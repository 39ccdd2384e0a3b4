// Calls and their memory, as C.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "runner/workers/gl/calls.hpp"

namespace fogcheck {
namespace {

struct TypeInfo {
  Type type;
  std::size_t size;
  const char* in_c;
};

const TypeInfo& type_info(Type type) {
  static constexpr TypeInfo table[] = {{Type::Float, 4, "GLfloat"},
                                       {Type::Double, 8, "double"},
                                       {Type::Int, 4, "GLint"},
                                       {Type::Uint, 4, "GLuint"},
                                       {Type::Ushort, 2, "GLushort"},
                                       {Type::Ubyte, 1, "GLubyte"},
                                       {Type::Pointer, sizeof(void*), "void *"},
                                       {Type::Text, 1, "char"}};
  return *std::ranges::find(table, type, &TypeInfo::type);
}

std::string number_text(double value, bool single) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
  return single ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::string elements(const Buffer& buffer, std::size_t per_line) {
  std::string text;
  for (std::size_t i = 0; i < buffer.count(); ++i) {
    if (i > 0) text += i % per_line == 0 ? ",\n    " : ", ";
    text += number_text(buffer.number(i), buffer.type == Type::Float);
  }
  return '{' + text + '}';
}

}  // namespace

std::size_t Buffer::element_size(Type type) { return type_info(type).size; }

std::size_t Buffer::count() const { return bytes.size() / element_size(type); }

double Buffer::number(std::size_t index) const {
  const auto read = [&](auto element) {
    std::memcpy(&element, &bytes[index * sizeof element], sizeof element);
    return static_cast<double>(element);
  };
  switch (type) {
    case Type::Float: return read(float{});
    case Type::Double: return read(double{});
    case Type::Int: return read(std::int32_t{});
    case Type::Uint: return read(std::uint32_t{});
    case Type::Ushort: return read(std::uint16_t{});
    case Type::Pointer: return read(std::uintptr_t{});
    default: return read(std::uint8_t{});
  }
}

std::string buffer_definition(const Buffer& buffer) {
  if (buffer.type == Type::Text) {
    std::string text;
    for (const char c : std::string(buffer.bytes.begin(), buffer.bytes.end() - 1))
      text += c == '\n' ? "\\n\"\n    \"" : std::string(1, c);
    return fmt::format("static const char *{} =\n    \"{}\";", buffer.name, text);
  }
  if (buffer.type == Type::Pointer)
    return fmt::format("static {}void *{}[] = {{(void *){}}};", buffer.is_answer ? "" : "const ", buffer.name,
                       buffer.number(0));

  return fmt::format("static {} {}[] = {};", type_info(buffer.type).in_c, buffer.name, elements(buffer, 16));
}

std::string call_text(const Call& call, const CallPlan& plan, bool inline_data) {
  const Overloaded arg_text{
      [](double value) { return number_text(value, false); }, [](const Named& named) { return named.name; },
      [&](const Content& content) { return plan.buffers[content.buffer].name + "[0]"; },
      [&](const TextList& list) { return '&' + plan.buffers[list.buffer].name; },
      [&](const Address& address) {
        const auto& buffer = plan.buffers[address.buffer];
        if (inline_data && buffer.is_answer) return std::string("&answer");
        if (inline_data && buffer.count() <= 16) return elements(buffer, 16);
        return address.offset == 0 ? buffer.name : fmt::format("(char *){} + {}", buffer.name, address.offset);
      }};
  std::vector<std::string> args;
  args.reserve(call.args.size());
  for (const auto& arg : call.args) args.push_back(std::visit(arg_text, arg));
  const auto result = call.result && !inline_data ? plan.buffers[*call.result].name + "[0] = " : "";
  return fmt::format("{}{}{}({});", result, call.function, call.suffix, fmt::join(args, ", "));
}

}  // namespace fogcheck
