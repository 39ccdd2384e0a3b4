find_package(benchmark REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(judge_benchmark judge.cpp)
fogcheck_target(judge_benchmark)
target_link_libraries(judge_benchmark PRIVATE fogcheck::reference benchmark::benchmark fmt::fmt OpenGL::OpenGL OpenGL::EGL)
