# The Windows workers, as a project of their own because they need another compiler.
cmake_minimum_required(VERSION 3.22)
project(fogcheck_windows_workers LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(../../../cmake/Targets.cmake)

# These three are used as headers only, so the host's copies serve. Links keep the host's other headers out of sight.
function(host_headers target header)
  find_path(${header}_DIR ${header} PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  cmake_path(GET header PARENT_PATH folder)
  file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/include")
  file(CREATE_LINK "${${header}_DIR}/${folder}" "${CMAKE_BINARY_DIR}/include/${folder}" SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE "${CMAKE_BINARY_DIR}/include")
endfunction()
host_headers(nlohmann_json::nlohmann_json nlohmann/json.hpp)
host_headers(fmt::fmt fmt/core.h)
host_headers(glm::glm glm/glm.hpp)
add_compile_definitions(FMT_HEADER_ONLY NOMINMAX WIN32_LEAN_AND_MEAN)
add_link_options(-static -s)

add_subdirectory(../../../cases cases EXCLUDE_FROM_ALL)
include(../Workers.cmake)

add_executable(fogcheck-d3d9-worker ../d3d9/main.cpp)
fogcheck_target(fogcheck-d3d9-worker)
target_link_libraries(fogcheck-d3d9-worker PRIVATE fogcheck_serve glm::glm d3d9)
