clbench_library(diagnose
  SOURCES
    conclusion.cpp diagnose.cpp document.cpp driver_list.cpp remedies.cpp replay.cpp time_limit.cpp
  USES clbench::matrix clbench::record clbench::setup clbench::shrink clbench::validate clbench::workaround
  PRIVATELY clbench::stand_in tomlplusplus::tomlplusplus)

clbench_module(trial SOURCES trial_layer.c)
target_include_directories(clbench-trial SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_options(clbench-trial PRIVATE -fno-sanitize=all)
target_link_options(clbench-trial PRIVATE -fno-sanitize=all)
add_dependencies(clbench_diagnose clbench-trial)
