clbench_library(stand_in SOURCES environment.cpp USES clbench::supervisor)

# Writes one FUNCTION(name, number of parameters) for each core call in the table of calls.
set(table ${PROJECT_SOURCE_DIR}/plans/trace/calls.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/expand.c
     "#define CALL(name, version, section, action, type, result, parameters) @name version parameters\n"
     "#include \"${table}\"\n")
execute_process(COMMAND ${CMAKE_C_COMPILER} -E ${CMAKE_CURRENT_BINARY_DIR}/expand.c
                OUTPUT_VARIABLE calls COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "\n#[^\n]*|[][;]" "" calls "${calls}")
string(REGEX MATCHALL "@ *cl[^@]*" calls "${calls}")
set(functions "")
foreach(call IN LISTS calls)
  string(REGEX MATCH "(cl[A-Za-z0-9]+)[ \n]+([0-9]+)" head "${call}")
  set(name ${CMAKE_MATCH_1})
  set(version ${CMAKE_MATCH_2})
  # Programs get extensions from the driver. Apple's framework ends at OpenCL 1.2.
  if(name MATCHES "(KHR|EXT|INTEL|ARM)$" OR
     (APPLE AND (version GREATER 12 OR name MATCHES "GL|clSetCommandQueueProperty")))
    continue()
  endif()
  string(REGEX MATCHALL ",|\"[a-z]" separators "${call}")
  string(REGEX MATCHALL "," commas "${call}")
  list(LENGTH commas count)
  if(separators)
    math(EXPR count "${count} + 1")
  endif()
  string(APPEND functions "FUNCTION(${name}, ${count})\n")
endforeach()
file(CONFIGURE OUTPUT functions.def CONTENT "${functions}")

clbench_module(stand-in SOURCES forward.cpp ${CLBENCH_SYSTEM}.cpp USES Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(clbench-stand-in PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(clbench-stand-in SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
# The library is loaded into every process of the user's program, so it must bring neither a C++
# runtime nor a sanitiser's. Its dlsym relies on a tail call, which needs optimisation.
target_compile_options(clbench-stand-in PRIVATE -O2 -fno-exceptions -fno-sanitize=all)
target_link_options(clbench-stand-in PRIVATE -fno-sanitize=all)
if(APPLE)
  target_link_libraries(clbench-stand-in PRIVATE ${OPENCL_FRAMEWORK})
else()
  target_link_options(clbench-stand-in PRIVATE LINKER:--as-needed)
endif()
