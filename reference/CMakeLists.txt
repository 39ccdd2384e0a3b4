find_package(hwy 1.0 REQUIRED)
find_package(Threads REQUIRED)

add_library(fogcheck_reference STATIC bare_function.cpp library.cpp work.cpp
  math/fog_math.cpp
  state/queries.cpp state/trace.cpp
  raster/assemble.cpp raster/clip.cpp raster/cover.cpp raster/coverage.cpp raster/depth.cpp raster/figures.cpp
  raster/geometry.cpp raster/hiding.cpp raster/screen.cpp raster/sheets.cpp raster/vertex.cpp
  fog/allowed.cpp fog/color_buffer.cpp fog/color_index.cpp fog/control.cpp fog/depth_view.cpp fog/fragments.cpp fog/lane_kernels.cpp
  fog/lanes.cpp fog/law.cpp fog/legal.cpp fog/look_law.cpp fog/solver.cpp fog/stages.cpp fog/surface.cpp
  judge/blame.cpp judge/capture.cpp judge/check_steps.cpp judge/compare.cpp judge/inspector.cpp judge/judge.cpp judge/measure.cpp
  judge/nominal.cpp judge/search.cpp judge/sureness.cpp judge/validate.cpp
  diagnose/answers.cpp diagnose/capture_mistakes.cpp diagnose/cause.cpp diagnose/changed_values.cpp
  diagnose/color_faults.cpp diagnose/color_fit.cpp diagnose/curve_fit.cpp diagnose/detective.cpp
  diagnose/diagnose.cpp diagnose/distance_faults.cpp diagnose/draw_facts.cpp diagnose/events.cpp diagnose/facts.cpp diagnose/faults.cpp
  diagnose/image_mistakes.cpp diagnose/lost_state.cpp
  findings/candidates.cpp findings/docket.cpp findings/findings.cpp findings/hidden.cpp findings/inquiry.cpp findings/join.cpp
  findings/neighbours.cpp findings/recognise.cpp findings/review.cpp findings/rivals.cpp findings/separate.cpp
  findings/simplify.cpp findings/trial.cpp findings/wrong_state.cpp)
add_library(fogcheck::reference ALIAS fogcheck_reference)
fogcheck_target(fogcheck_reference)
set_target_properties(fogcheck_reference PROPERTIES EXPORT_NAME reference)
target_include_directories(fogcheck_reference INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_link_libraries(fogcheck_reference PUBLIC fogcheck_cases
  PRIVATE fmt::fmt hwy::hwy Threads::Threads "$<BUILD_INTERFACE:glm::glm>")
# Neither flag changes a result; they let the compiler inline square roots and roundings.
target_compile_options(fogcheck_reference PRIVATE -fno-math-errno -fno-trapping-math)
# Highway includes this file again for each instruction set.
set_source_files_properties(fog/lane_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
