clbench_library(validate
  SOURCES
    advice.cpp failed_calls.cpp footprints.cpp launch_plan.cpp output.cpp places.cpp portability.cpp
    program.cpp validate.cpp
  USES clbench::model clbench::record
  PRIVATELY clbench::signature)
if(NOT APPLE)
  target_link_libraries(clbench_validate PRIVATE PkgConfig::LIBDW)
endif()
