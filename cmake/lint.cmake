# Writes the flags with which scripts/lint reads any source: those of all targets together.
function(clbench_targets_under folder result)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    clbench_targets_under(${subfolder} more)
    list(APPEND targets ${more})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

clbench_targets_under(${PROJECT_SOURCE_DIR} targets)
list(TRANSFORM targets REPLACE ".+" "$<TARGET_PROPERTY:\\0,COMPILE_DEFINITIONS>"
     OUTPUT_VARIABLE definitions)
list(TRANSFORM targets REPLACE ".+" "$<TARGET_PROPERTY:\\0,INCLUDE_DIRECTORIES>"
     OUTPUT_VARIABLE folders)
# The plugin reads private members of Oclgrind. The build still checks access everywhere else.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/lint/compile_flags.txt CONTENT "-std=c++20
-Wall
-Wextra
-Wshadow
-Wno-missing-field-initializers
-fno-access-control
-D$<JOIN:$<FILTER:$<REMOVE_DUPLICATES:${definitions}>,INCLUDE,.>,\n-D>
-I$<JOIN:$<FILTER:$<REMOVE_DUPLICATES:${folders}>,INCLUDE,.>,\n-I>
")
