# What the native and the Windows workers share. They link no reference code.
set(here "${CMAKE_CURRENT_LIST_DIR}")

add_library(fogcheck_serve STATIC "${here}/serve/serve.cpp")
add_library(fogcheck_gl_calls STATIC "${here}/gl/call_text.cpp" "${here}/gl/plan_draw.cpp" "${here}/gl/plan_neutral.cpp"
  "${here}/gl/plan_program.cpp" "${here}/gl/plan_scene.cpp" "${here}/gl/plan_state.cpp")
add_executable(fogcheck-gl-worker "${here}/gl/gl_api.cpp" "${here}/gl/main.cpp")
foreach(target fogcheck_serve fogcheck_gl_calls fogcheck-gl-worker)
  fogcheck_target(${target})
  target_link_libraries(${target} PUBLIC fogcheck_scene fmt::fmt)
endforeach()
target_link_libraries(fogcheck-gl-worker PRIVATE fogcheck_serve fogcheck_gl_calls)
