// A scene's GL calls as data: the worker makes them, and `fogcheck repro` and the report print them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cases/scene/driver.hpp"

namespace fogcheck {

/// Memory that calls read or write.
struct Buffer {
  enum class Type : std::uint8_t { Float, Double, Int, Uint, Ushort, Ubyte, Pointer, Text };

  std::string name;
  Type type = Type::Float;
  std::vector<std::uint8_t> bytes;
  bool is_answer = false;  ///< A query writes to it.

  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] double number(std::size_t index) const;
  static std::size_t element_size(Type type);
};
using Type = Buffer::Type;

/// A constant with its name in C.
struct Named {
  std::int64_t value = 0;
  std::string name;
};
struct Address {
  std::size_t buffer = 0;
  std::size_t offset = 0;  ///< In bytes.
};
/// The object name that an earlier call left in a buffer.
struct Content {
  std::size_t buffer = 0;
};
/// A pointer to a pointer to a text buffer, as glShaderSource wants.
struct TextList {
  std::size_t buffer = 0;
};
using Arg = std::variant<double, Named, Address, Content, TextList>;

struct Call {
  std::string function;
  std::vector<Arg> args;
  std::string suffix = {};  ///< "EXT" or "ARB" where the driver has the function only through an extension.
  std::optional<std::size_t> result = {};
};

struct StepCalls {
  std::vector<Call> calls;
  std::vector<Call> log_calls;  ///< For a program that does not load. The last argument of each gets text.
  std::size_t error = 0;        ///< The buffer that gets glGetError.
  std::optional<std::size_t> answer;
  std::size_t answer_size = 0;  ///< The buffer may have room for more.
};

inline constexpr int samples_per_pixel = 4;

/// No GL function: it makes a second context current (1), or the first again (0).
inline constexpr const char* switch_context = "switch_context";

struct CallPlan {
  std::vector<Buffer> buffers;
  std::vector<Call> setup;
  std::vector<StepCalls> steps;
  std::vector<Call> before_reading;
  std::vector<Call> reset;  ///< Undoes the scene, one call at a time: glPopAttrib is under test.
  Image::Sample sample = Image::Sample::U8;
  ChannelBits bits = {};
  Named read_type;
  bool spoils_context = false;
};

CallPlan plan_calls(const Scene& scene, const Driver& driver);

/// A call as a C statement. With `inline_data`, short arrays are shown in place, which is for reading only.
std::string call_text(const Call& call, const CallPlan& plan, bool inline_data);
std::string buffer_definition(const Buffer& buffer);

}  // namespace fogcheck
