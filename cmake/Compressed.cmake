# Compresses what Debian wants compressed, in the tree that CPack has staged.
if(CPACK_GENERATOR STREQUAL "DEB")
  file(GLOB_RECURSE pages "${CPACK_TEMPORARY_DIRECTORY}/*/fogcheck.1")
  file(GLOB_RECURSE changelogs "${CPACK_TEMPORARY_DIRECTORY}/*/CHANGELOG.md")
  cmake_path(GET changelogs PARENT_PATH folder)
  file(WRITE "${folder}/changelog" "fogcheck (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n"
    " -- ${CPACK_PACKAGE_CONTACT}  ${CPACK_FOGCHECK_DATE}\n")
  execute_process(COMMAND gzip -9n ${pages} "${folder}/changelog" COMMAND_ERROR_IS_FATAL ANY)
  file(CHMOD "${folder}/changelog.gz" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
endif()
