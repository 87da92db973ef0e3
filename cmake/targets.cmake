# Designated initialisers leave fields at their defaults on purpose, hence the one -Wno.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CLBENCH_WERROR)
  add_compile_options(-Werror)
endif()
if(CLBENCH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
                      -gline-tables-only)
  add_link_options(-fsanitize=address,undefined)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports both inside std::string and std::optional on correct code.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict> -Wno-maybe-uninitialized)
endif()

# The folders added after this mostly wait on drivers and files. At -Os they compile in half the time.
macro(clbench_optimise_for_size)
  add_compile_options($<$<CONFIG:Release>:-Os>)
endmacro()

# clbench_library(NAME SOURCES files... USES libraries... PRIVATELY libraries...)
# One folder, one target: a folder can call only what it names here.
function(clbench_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;PRIVATELY" ${ARGN})
  add_library(clbench_${name} STATIC ${ARG_SOURCES})
  add_library(clbench::${name} ALIAS clbench_${name})
  target_include_directories(clbench_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(clbench_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_PRIVATELY})
endfunction()

# clbench_module(NAME SOURCES files... USES libraries...)
# libclbench-NAME.so, which other programs load. bench looks beside itself, and in ../lib/clbench.
function(clbench_module name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  if(APPLE)
    # dyld inserts only a dylib into a program, and CMake's modules are bundles.
    add_library(clbench-${name} SHARED ${ARG_SOURCES})
  else()
    add_library(clbench-${name} MODULE ${ARG_SOURCES})
    # Nothing of ours but its entry points may stand in for a name of the program's.
    target_link_options(clbench-${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
  endif()
  target_include_directories(clbench-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(clbench-${name} PRIVATE ${ARG_USES})
  set_target_properties(clbench-${name} PROPERTIES CXX_VISIBILITY_PRESET hidden SUFFIX .so
                        INSTALL_RPATH_USE_LINK_PATH ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS clbench-${name} LIBRARY DESTINATION lib/clbench)
endfunction()

# clbench_embed(TARGET PART FUNCTION FOLDER)
# Compiles every file under FOLDER into TARGET. `std::span<const EmbeddedFile> clbench::PART::FUNCTION()`
# lists them, named by their paths below FOLDER.
function(clbench_embed target part function folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(OUTPUT ${source} DEPENDS ${files} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DFUNCTION=${function} -DOUTPUT=${source}
            -DPART=${part} -P ${script})
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
