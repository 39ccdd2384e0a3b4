# What the native and the Windows workers share. They link no reference code.
set(here "${CMAKE_CURRENT_LIST_DIR}")
set(planner plan_color.cpp plan_company.cpp plan_draw.cpp plan_framebuffer.cpp plan_neutral.cpp plan_program.cpp
  plan_scene.cpp plan_state.cpp)
list(TRANSFORM planner PREPEND "${here}/gl/")

set(callers ${planner} "${FOGCHECK_ROOT}/cases/scene/state_table.inc" "${FOGCHECK_ROOT}/cases/scene/routes.cpp"
  "${FOGCHECK_ROOT}/cases/scene/company_table.inc")
set(entry_points "${CMAKE_CURRENT_BINARY_DIR}/entry_points.inc")
add_custom_command(OUTPUT "${entry_points}" DEPENDS ${callers} "${FOGCHECK_ROOT}/cmake/EntryPoints.cmake" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${callers}" "-DOUTPUT=${entry_points}" -P "${FOGCHECK_ROOT}/cmake/EntryPoints.cmake")

add_library(fogcheck_serve STATIC "${here}/serve/serve.cpp")
add_library(fogcheck_gl_calls STATIC "${here}/gl/call_text.cpp" ${planner})
add_executable(fogcheck-gl-worker "${here}/gl/gl_api.cpp" "${here}/gl/main.cpp" "${here}/gl/platform.cpp" "${entry_points}")
foreach(target fogcheck_serve fogcheck_gl_calls fogcheck-gl-worker)
  fogcheck_target(${target})
  target_link_libraries(${target} PUBLIC fogcheck_scene fmt::fmt)
endforeach()
target_include_directories(fogcheck-gl-worker PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(fogcheck-gl-worker PRIVATE fogcheck_serve fogcheck_gl_calls)
