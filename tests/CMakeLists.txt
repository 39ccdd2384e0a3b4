find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
# The system's own comes first, as that is the one with the distribution's jsonschema.
find_program(FOGCHECK_PYTHON python3 HINTS /usr/bin REQUIRED)

add_library(fogcheck_proxy MODULE proxy/conditional_faults.cpp proxy/fog_shader.cpp proxy/other_behaviours.cpp
  proxy/picture_faults.cpp proxy/proxy.cpp proxy/state_faults.cpp)
target_include_directories(fogcheck_proxy PRIVATE "${PROJECT_SOURCE_DIR}")
# Reproducers load it, and they have no sanitizer runtime.
target_compile_options(fogcheck_proxy PRIVATE -O1 -fno-sanitize=all)
target_link_options(fogcheck_proxy PRIVATE -fno-sanitize=all LINKER:--no-as-needed)
target_link_libraries(fogcheck_proxy PRIVATE OpenGL::EGL ${CMAKE_DL_LIBS})

add_executable(fogcheck_tests unit/capture_test.cpp unit/khronos_test.cpp unit/look_test.cpp
  unit/combinations_test.cpp unit/coverage_test.cpp unit/findings_test.cpp unit/judge_test.cpp unit/loader_test.cpp
  unit/oracle_test.cpp unit/reference_test.cpp unit/reports_test.cpp unit/short_cut_test.cpp unit/suite_test.cpp)
target_compile_definitions(fogcheck_tests PRIVATE FOGCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FOGCHECK_GL_INCLUDE_DIR="${FOGCHECK_GL_INCLUDE_DIR}")
target_compile_options(fogcheck_tests PRIVATE -O0)
target_link_libraries(fogcheck_tests PRIVATE fogcheck_runner GTest::gmock_main rapidcheck glm::glm hwy::hwy)
include(GoogleTest)
gtest_discover_tests(fogcheck_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

add_subdirectory(../examples/renderer renderer)
target_compile_options(glsl-fog-renderer PRIVATE -O1)
# Built here so that the linters see it; the package test builds it as a user would.
add_executable(library_example EXCLUDE_FROM_ALL ../examples/library/fog_test.cpp)
target_link_libraries(library_example PRIVATE fogcheck::reference GTest::gmock_main)
target_compile_definitions(library_example PRIVATE SUITE_DIR="${fogcheck_SUITE_DIR}")

# `name` is a file of cli/, and may go on to one of its tests.
function(add_cli_test name)
  add_test(NAME cli.${name} COMMAND "${FOGCHECK_PYTHON}" -B -m unittest -v test_${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/cli")
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT "FOGCHECK_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 1800 LABELS "${ARGN}")
endfunction()
foreach(name run company findings bad_drivers gate false_verdicts images looks protocol repro.Drivers schema limits docs)
  add_cli_test(${name})
endforeach()

foreach(driver llvmpipe softpipe egl egl_device glx glx_window es1 es1_softpipe rgb565 lesser zink
    mesa_7_6_1 mesa_25_0_5 mesa_26_2_3)
  add_cli_test(drivers.Drivers.test_${driver} drivers)
  set_tests_properties(cli.drivers.Drivers.test_${driver} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped=1\\)")
endforeach()

add_cli_test(reach slow)
add_cli_test(explore slow)
add_cli_test(repro.Kinds slow)
add_cli_test(engines slow)
foreach(driver angle mesa_17_3_9 mesa_18_3_1 mesa_21_2_5)
  add_cli_test(drivers.Drivers.test_${driver} slow)
endforeach()
add_cli_test(distributions slow)
add_cli_test(packages slow)
add_cli_test(ci_examples slow)
if(FOGCHECK_WINDOWS_WORKERS)
  add_cli_test(windows slow)
endif()
set(score "${FOGCHECK_PYTHON}" -B)
add_test(NAME proxy_scores COMMAND ${score} "${CMAKE_CURRENT_SOURCE_DIR}/proxy/score.py" "${PROJECT_BINARY_DIR}" --every 3)
add_test(NAME proxy_combinations COMMAND ${score} "${CMAKE_CURRENT_SOURCE_DIR}/proxy/score_random.py" "${PROJECT_BINARY_DIR}"
  black:sprites:exp2+no-fog:lighting:exp)
add_test(NAME browser COMMAND node --test report.test.js WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/browser")
set_tests_properties(proxy_scores proxy_combinations browser PROPERTIES
  ENVIRONMENT "FOGCHECK_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 1500 LABELS slow)
