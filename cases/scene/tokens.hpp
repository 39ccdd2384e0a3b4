// The GL constants that a scene can mention, so that nothing but a GL worker needs GL's headers.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace fogcheck {

namespace gl {
inline constexpr int no_error = 0, invalid_enum = 0x0500, invalid_value = 0x0501, invalid_operation = 0x0502;
inline constexpr int linear = 0x2601, exp = 0x0800, exp2 = 0x0801;
inline constexpr int fog_coord = 0x8451, fragment_depth = 0x8452;
inline constexpr int eye_radial = 0x855B, eye_plane_absolute = 0x855C, eye_plane = 0x2502;
inline constexpr int dont_care = 0x1100, fastest = 0x1101, nicest = 0x1102;
inline constexpr int type_float = 0x1406, type_double = 0x140A, type_half = 0x140B;
inline constexpr int points = 0, lines = 1, line_loop = 2, line_strip = 3, triangles = 4, triangle_strip = 5,
                     triangle_fan = 6, quads = 7, quad_strip = 8, polygon = 9;
inline constexpr int point = 0x1B00, line = 0x1B01, fill = 0x1B02;
inline constexpr int modulate = 0x2100, replace = 0x1E01, combine = 0x8570;
inline constexpr int one = 1, one_minus_src_alpha = 0x0303;
inline constexpr int fixed_only = 0x891D;
inline constexpr int current_bit = 0x1, point_bit = 0x2, line_bit = 0x4, polygon_bit = 0x8, lighting_bit = 0x40,
                     fog_bit = 0x80, depth_buffer_bit = 0x100, viewport_bit = 0x800, transform_bit = 0x1000,
                     enable_bit = 0x2000, color_buffer_bit = 0x4000, hint_bit = 0x8000, texture_bit = 0x40000,
                     all_bits = 0xFFFFF;
inline constexpr int client_pixel_store_bit = 0x1, client_vertex_array_bit = 0x2;
}  // namespace gl

/// Stands for the distance mode of a driver that has not been given one.
inline constexpr int any_distance = 0;

/// The features that a driver needs for something, beyond GL 1.1 or ES 1.1.
using Needs = std::array<std::string_view, 3>;

/// One word that a case may use. Where several share a value, the first is the one that fogcheck writes.
struct Token {
  std::string_view name;
  int value = 0;
  std::string_view gl_name = {};
  Needs needs = {};
};
using Tokens = std::span<const Token>;

/// A word for one of fogcheck's own enumerations.
template <class Enum>
constexpr Token word(std::string_view name, Enum value, Needs needs = {}) {
  return {name, static_cast<int>(value), {}, needs};
}

namespace tokens {
extern const Tokens modes, distances, hints, array_types, clamps, errors, groups, client_groups, query_types, layouts,
    languages, passages, vertex_stages, fragment_stages, neutrals, depth_kinds;
}

/// Lower case without GL's prefix: the form in which typed words are compared.
std::string folded(std::string_view word);

const Token* find_token(Tokens choices, std::string_view word);
const Token* find_token(Tokens choices, int value);

/// GL's name for the value, or the value in hexadecimal when it is none of the choices.
std::string gl_spelling(Tokens choices, int value);

}  // namespace fogcheck
