// Input past these is refused before it is allocated. docs/cases.md lists them for users.
#pragma once

#include <cstddef>

namespace fogcheck::limits {

inline constexpr std::size_t case_file_bytes = 16U << 20;
inline constexpr std::size_t results_file_bytes = 256U << 20;
inline constexpr std::size_t nesting = 32;
inline constexpr std::size_t keys_per_object = 1000;
inline constexpr std::size_t values_per_file = 4'000'000;  ///< As written, and again after sweeps and variables.
inline constexpr std::size_t values_per_results = 16'000'000;
inline constexpr std::size_t cases_per_file = 50'000;
inline constexpr std::size_t name_length = 200;
inline constexpr int picture_side = 4096;
inline constexpr std::size_t vertices_per_case = 100'000;
inline constexpr std::size_t vertices_per_file = 2'000'000;
inline constexpr std::size_t polygon_vertices = 16;
inline constexpr std::size_t primitives_per_case = 300'000;
inline constexpr std::size_t fragments_per_case = 1U
                                                  << 27;  ///< Less those that a whole tile hides. It bounds the time.
inline constexpr std::size_t layers_per_case =
    1U << 24;  ///< Primitives at each run of alike pixels. It bounds the memory.
inline constexpr int grid_side = 128;
inline constexpr int display_lists = 64;
inline constexpr std::size_t steps_per_case = 4096;  ///< Counting each call of a display list in full.
inline constexpr std::size_t copies_per_case = 8;
inline constexpr std::size_t attribute_stack = 16;  ///< The least that GL promises.
inline constexpr std::size_t look_file_bytes = 1U << 20;
inline constexpr std::size_t formula_length = 1000;
inline constexpr int shards = 10'000;
inline constexpr std::size_t reply_line_bytes = 1U << 20;

}  // namespace fogcheck::limits
