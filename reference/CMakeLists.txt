add_library(fogcheck_reference STATIC raster/canvas.cpp judge/check_steps.cpp raster/clip.cpp diagnose/curve_fit.cpp diagnose/diagnose.cpp judge/fast_accept.cpp
  diagnose/faults.cpp math/fog_math.cpp fog/framebuffer.cpp judge/judge.cpp library.cpp judge/measure.cpp fog/model.cpp judge/model_search.cpp raster/primitive.cpp state/queries.cpp
  raster/region.cpp fog/shading.cpp fog/surface.cpp state/trace.cpp judge/validate.cpp raster/vertex.cpp)
add_library(fogcheck::reference ALIAS fogcheck_reference)
fogcheck_target(fogcheck_reference)
set_target_properties(fogcheck_reference PROPERTIES EXPORT_NAME reference)
target_include_directories(fogcheck_reference INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_link_libraries(fogcheck_reference PUBLIC fogcheck_cases PRIVATE fmt::fmt "$<BUILD_INTERFACE:glm::glm>")

# Neither flag changes a result; they let the compiler vectorise square roots and comparisons.
set_source_files_properties(judge/fast_accept.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
