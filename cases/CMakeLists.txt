# All that a worker needs.
add_library(fogcheck_scene STATIC
  scene/company.cpp scene/driver.cpp scene/image.cpp scene/model_name.cpp scene/params.cpp scene/routes.cpp
  scene/scene.cpp scene/tokens.cpp
  format/driver_json.cpp format/forms.cpp format/json_node.cpp format/json_text.cpp format/read_draw.cpp
  format/read_matrix.cpp format/read_scene.cpp format/read_steps.cpp format/write_scene.cpp)
fogcheck_target(fogcheck_scene)
target_link_libraries(fogcheck_scene PUBLIC nlohmann_json::nlohmann_json PRIVATE fmt::fmt "$<BUILD_INTERFACE:glm::glm>")

# Both are used as headers alone.
find_package(pegtl 3 REQUIRED)
find_path(FOGCHECK_TINYOBJLOADER_DIR tiny_obj_loader.h REQUIRED)

add_library(fogcheck_cases STATIC scene/rules.cpp format/load.cpp format/read_case.cpp format/read_formula.cpp
  format/read_look.cpp format/read_mesh.cpp format/schema.cpp
  generate/combinations.cpp generate/conditions.cpp generate/control.cpp generate/expand.cpp
  generate/random_scene.cpp generate/shrink.cpp)
fogcheck_target(fogcheck_cases)
fogcheck_embed(fogcheck_cases rules_json rules.json)
fogcheck_embed(fogcheck_cases looks_json looks.json)
target_include_directories(fogcheck_cases SYSTEM PRIVATE "${FOGCHECK_TINYOBJLOADER_DIR}")
target_link_libraries(fogcheck_cases PUBLIC fogcheck_scene
  PRIVATE fmt::fmt "$<BUILD_INTERFACE:glm::glm>" "$<BUILD_INTERFACE:taocpp::pegtl>")

set(fogcheck_SUITE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/suite" CACHE INTERNAL "The built-in suite")
