set(CLBENCH_DEFAULT_QUIRKS "" CACHE STRING "What the quirk driver does when QUIRKS is not set")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(quirk-driver MODULE ${sources})
target_include_directories(quirk-driver PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(quirk-driver PRIVATE DEFAULT_QUIRKS="${CLBENCH_DEFAULT_QUIRKS}")
target_link_libraries(quirk-driver PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
# Its faults must be real signals, in a process that may have no sanitizer's runtime.
target_compile_options(quirk-driver PRIVATE -fno-sanitize=all)
target_link_options(quirk-driver PRIVATE -fno-sanitize=all)
set_target_properties(quirk-driver PROPERTIES CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
