include(GNUInstallDirs)

# bench looks for bench-worker beside itself.
set_target_properties(bench bench-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS bench bench-worker)

set(manual ${PROJECT_BINARY_DIR}/manual)
file(MAKE_DIRECTORY ${manual})
add_custom_command(OUTPUT ${manual}/bench.1 ${manual}/bench.bash
  COMMAND bench manual > bench.1
  COMMAND bench manual --format bash > bench.bash
  DEPENDS bench WORKING_DIRECTORY ${manual} VERBATIM)
add_custom_target(manual-pages ALL DEPENDS ${manual}/bench.1 ${manual}/bench.bash)
install(FILES ${manual}/bench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/bench.bash RENAME bench
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY scripts DESTINATION ${CMAKE_INSTALL_DATADIR}/clbench USE_SOURCE_PERMISSIONS
        REGEX "/(check-[a-z]+|cross-macos|libraries.sh|lint|package|packages|packages-macos|quickstart|test|version)$" EXCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR TGZ)
if(NOT APPLE)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The clbench project")
set(CPACK_PACKAGE_DESCRIPTION
    "bench runs checked, timed workloads on OpenCL drivers, each in a process of its own.
It compares runs, groups crashes, and writes bug reports that stand alone.")
set(CPACK_PACKAGE_FILE_NAME
    ${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
# Signatures drop clbench's own frames, so they do not need its symbols.
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
# The peer libraries, what `bench repro` and `bench shrink` need, and what the scripts use.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libclblast1, libclfft2, gcc, ocl-icd-opencl-dev, jq, oclgrind, cvise, clang-format")
include(CPack)
