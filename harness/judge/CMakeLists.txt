add_subdirectory(reference)
if(NOT APPLE)
  add_subdirectory(oclgrind)
endif()
