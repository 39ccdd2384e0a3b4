cmake_minimum_required(VERSION 3.22)
project(glsl_fog_renderer LANGUAGES CXX)

find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(glsl-fog-renderer renderer.cpp)
target_compile_features(glsl-fog-renderer PRIVATE cxx_std_20)
target_link_libraries(glsl-fog-renderer PRIVATE nlohmann_json::nlohmann_json OpenGL::OpenGL OpenGL::EGL)
