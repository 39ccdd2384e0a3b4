set(FOGCHECK_ROOT "${CMAKE_CURRENT_LIST_DIR}/..")
cmake_path(NORMAL_PATH FOGCHECK_ROOT)

# The build tree is laid out as an installation is, so that one relative path serves both.
set(FOGCHECK_WORKER_DIR libexec/fogcheck)
set(FOGCHECK_DATA_DIR share/fogcheck)

# Gives a target of the product its include root and its warnings.
function(fogcheck_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${FOGCHECK_ROOT}>" "$<INSTALL_INTERFACE:include/fogcheck>")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    "$<$<BOOL:${FOGCHECK_WERROR}>:-Werror>" "$<$<CONFIG:Release>:-O2>")
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# Builds the files, one after another, into the target as `const std::string_view fogcheck::<name>`.
function(fogcheck_embed target name)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE inputs)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  add_custom_command(OUTPUT "${output}" DEPENDS ${inputs} "${FOGCHECK_ROOT}/cmake/Embed.cmake" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DINPUTS=${inputs}" "-DOUTPUT=${output}" -P "${FOGCHECK_ROOT}/cmake/Embed.cmake")
  target_sources(${target} PRIVATE "${output}")
endfunction()
