find_package(benchmark REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(judge_benchmark judge.cpp)
fogcheck_target(judge_benchmark)
target_link_libraries(judge_benchmark PRIVATE fogcheck::reference benchmark::benchmark fmt::fmt OpenGL::OpenGL OpenGL::EGL)

add_executable(engine_benchmark engine.cpp)
fogcheck_target(engine_benchmark)
target_link_libraries(engine_benchmark PRIVATE fogcheck::reference fmt::fmt benchmark::benchmark)
