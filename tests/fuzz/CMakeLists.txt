add_executable(fogcheck_fuzz main.cpp)
target_link_libraries(fogcheck_fuzz PRIVATE fogcheck_runner)
target_link_options(fogcheck_fuzz PRIVATE -fsanitize=fuzzer)
