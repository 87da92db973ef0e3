file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(quirk-driver MODULE ${sources})
target_include_directories(quirk-driver PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_link_libraries(quirk-driver PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
# Its faults must be real signals, in a process that may have no sanitizer's runtime.
target_compile_options(quirk-driver PRIVATE -fno-sanitize=all)
target_link_options(quirk-driver PRIVATE -fno-sanitize=all)
set_target_properties(quirk-driver PROPERTIES CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
