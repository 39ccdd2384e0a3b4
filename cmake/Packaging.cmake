include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/fogcheck")
install(TARGETS fogcheck_reference fogcheck_cases fogcheck_scene EXPORT fogcheck)
install(EXPORT fogcheck NAMESPACE fogcheck:: FILE fogcheckTargets.cmake DESTINATION "${package_dir}")
install(DIRECTORY reference/include/fogcheck DESTINATION include)
# The types that the public functions name.
foreach(header cases/scene/case.hpp cases/scene/company.hpp cases/scene/company_table.inc
    cases/scene/driver.hpp cases/scene/image.hpp cases/scene/input_error.hpp
    cases/scene/params.hpp cases/scene/routes.hpp cases/scene/scene.hpp cases/scene/state_table.inc cases/scene/tokens.hpp
    reference/judge/verdict.hpp reference/math/interval.hpp)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/fogcheck/${folder})
endforeach()
install(DIRECTORY cases/suite cases/known DESTINATION ${FOGCHECK_DATA_DIR})
install(FILES cases/case.schema.json cases/looks.json cases/rules.json DESTINATION ${FOGCHECK_DATA_DIR})
configure_package_config_file(cmake/fogcheckConfig.cmake.in fogcheckConfig.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS FOGCHECK_DATA_DIR)
write_basic_package_version_file(fogcheckConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/fogcheckConfig.cmake" "${PROJECT_BINARY_DIR}/fogcheckConfigVersion.cmake"
  DESTINATION "${package_dir}")

if(FOGCHECK_BUILD_TOOL)
  install(TARGETS fogcheck DESTINATION bin)
  install(TARGETS fogcheck-gl-worker DESTINATION ${FOGCHECK_WORKER_DIR})
  install(FILES docs/fogcheck.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
  install(FILES LICENSE TYPE DOC RENAME copyright)
  install(DIRECTORY docs examples TYPE DOC PATTERN "*.1" EXCLUDE PATTERN node_modules EXCLUDE)
  # The manual links to the cases.
  file(RELATIVE_PATH to_cases "/${CMAKE_INSTALL_DOCDIR}" "/${FOGCHECK_DATA_DIR}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/doc")
  file(CREATE_LINK "${to_cases}" "${PROJECT_BINARY_DIR}/doc/cases" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/doc/cases" TYPE DOC)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The fogcheck authors <maintainers@users.noreply.fogcheck.example>")
string(TIMESTAMP CPACK_FOGCHECK_DATE "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/Compressed.cmake")
set(CPACK_PACKAGE_DESCRIPTION "Renders fog cases through any GL driver or renderer, judges them against what the
specification allows, and writes HTML, JSON, CSV and JUnit reports.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Drivers are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libosmesa6 | libegl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgl1, xvfb, libfmt-dev, libhwy-dev, nlohmann-json3-dev")
include(CPack)
