add_library(fogcheck_reference STATIC canvas.cpp check_steps.cpp clip.cpp curve_fit.cpp diagnose.cpp fast_accept.cpp
  faults.cpp fog_math.cpp framebuffer.cpp judge.cpp library.cpp measure.cpp model.cpp model_search.cpp primitive.cpp queries.cpp
  region.cpp shading.cpp surface.cpp trace.cpp validate.cpp vertex.cpp)
add_library(fogcheck::reference ALIAS fogcheck_reference)
fogcheck_target(fogcheck_reference)
set_target_properties(fogcheck_reference PROPERTIES EXPORT_NAME reference)
target_include_directories(fogcheck_reference INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_link_libraries(fogcheck_reference PUBLIC fogcheck_cases PRIVATE fmt::fmt "$<BUILD_INTERFACE:glm::glm>")

# Neither flag changes a result; they let the compiler vectorise square roots and comparisons.
set_source_files_properties(fast_accept.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
