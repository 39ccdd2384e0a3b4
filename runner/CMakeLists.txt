find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_path(FOGCHECK_GL_INCLUDE_DIR GL/glext.h REQUIRED)
include_directories(SYSTEM "${FOGCHECK_GL_INCLUDE_DIR}")

include(workers/Workers.cmake)
foreach(interface IN ITEMS "OSMESA;GL/osmesa.h" "GLX;GL/glx.h" "EGL;EGL/egl.h")
  list(POP_FRONT interface name header)
  option(FOGCHECK_WITH_${name} "Reach drivers through ${name}, if ${header} is there" ON)
  find_path(FOGCHECK_${name}_INCLUDE_DIR ${header})
  if(FOGCHECK_WITH_${name} AND FOGCHECK_${name}_INCLUDE_DIR)
    target_include_directories(fogcheck-gl-worker SYSTEM PRIVATE "${FOGCHECK_${name}_INCLUDE_DIR}")
    target_compile_definitions(fogcheck-gl-worker PRIVATE FOGCHECK_HAS_${name})
  else()
    message(STATUS "fogcheck is built without ${name}")
  endif()
endforeach()
target_link_libraries(fogcheck-gl-worker PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(fogcheck-gl-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FOGCHECK_WORKER_DIR}")

add_library(fogcheck_runner STATIC
  cli/command_cases.cpp cli/command_drivers.cpp cli/command_explore.cpp cli/command_repro.cpp cli/command_run.cpp
  cli/installation.cpp cli/name_patterns.cpp cli/output_folder.cpp cli/progress.cpp cli/publish.cpp cli/selection.cpp
  execute/adapt_scene.cpp execute/conclude.cpp execute/environment.cpp execute/evaluate.cpp execute/hardware.cpp execute/image_folder.cpp
  execute/process.cpp
  execute/protocol.cpp execute/scheduler.cpp execute/worker_client.cpp repro/reproducer.cpp)
fogcheck_target(fogcheck_runner)
fogcheck_embed(fogcheck_runner repro_template repro/repro.c.in)
foreach(part quirks context egl glx hook osmesa wgl)
  fogcheck_embed(fogcheck_runner ${part}_source workers/gl/context/${part}.h)
endforeach()
target_link_libraries(fogcheck_runner PUBLIC fogcheck_reports fogcheck_gl_calls Threads::Threads PRIVATE glm::glm)
target_compile_definitions(fogcheck_runner PUBLIC FOGCHECK_VERSION="${PROJECT_VERSION}"
  PRIVATE FOGCHECK_WORKER_DIR="../${FOGCHECK_WORKER_DIR}" FOGCHECK_DATA_DIR="../${FOGCHECK_DATA_DIR}")

add_executable(fogcheck cli/main.cpp)
fogcheck_target(fogcheck)
target_link_libraries(fogcheck PRIVATE fogcheck_runner CLI11::CLI11)
set_target_properties(fogcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(fogcheck fogcheck-gl-worker)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${FOGCHECK_DATA_DIR}")
foreach(folder suite known)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/cases/${folder}" "${PROJECT_BINARY_DIR}/${FOGCHECK_DATA_DIR}/${folder}" SYMBOLIC)
endforeach()

if(FOGCHECK_WINDOWS_WORKERS)
  include(ExternalProject)
  ExternalProject_Add(windows_workers SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/workers/windows" BUILD_ALWAYS ON INSTALL_COMMAND ""
    CMAKE_ARGS "-DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/cmake/MinGW.cmake" -DCMAKE_BUILD_TYPE=MinSizeRel "-DCMAKE_UNITY_BUILD=${CMAKE_UNITY_BUILD}"
      "-DFOGCHECK_WERROR=${FOGCHECK_WERROR}" "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
      "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=${PROJECT_BINARY_DIR}/${FOGCHECK_WORKER_DIR}")
  install(PROGRAMS "${PROJECT_BINARY_DIR}/${FOGCHECK_WORKER_DIR}/fogcheck-gl-worker.exe"
    "${PROJECT_BINARY_DIR}/${FOGCHECK_WORKER_DIR}/fogcheck-d3d9-worker.exe" DESTINATION ${FOGCHECK_WORKER_DIR})
endif()
