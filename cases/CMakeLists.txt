# All that a worker needs.
add_library(fogcheck_scene STATIC driver.cpp driver_json.cpp image.cpp json_node.cpp json_text.cpp params.cpp
  read_draw.cpp read_matrix.cpp read_scene.cpp read_steps.cpp scene.cpp tokens.cpp write_scene.cpp)
fogcheck_target(fogcheck_scene)
target_link_libraries(fogcheck_scene PUBLIC nlohmann_json::nlohmann_json PRIVATE fmt::fmt "$<BUILD_INTERFACE:glm::glm>")

add_library(fogcheck_cases STATIC expand.cpp load.cpp read_case.cpp rules.cpp)
fogcheck_target(fogcheck_cases)
fogcheck_embed(fogcheck_cases rules_json rules.json)
target_link_libraries(fogcheck_cases PUBLIC fogcheck_scene PRIVATE fmt::fmt)

set(fogcheck_SUITE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/suite" CACHE INTERNAL "The built-in suite")
