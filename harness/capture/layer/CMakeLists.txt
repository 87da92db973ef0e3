clbench_module(layer
  SOURCES
    builds.cpp capture.cpp entry.cpp extensions.cpp failed_calls.cpp host_pointers.cpp kernels.cpp
    launch_plan.cpp launches.cpp reading.cpp selection.cpp spare_memory.cpp
    waiting.cpp ${PROJECT_SOURCE_DIR}/opencl/error_name.cpp
  USES $<TARGET_NAME_IF_EXISTS:clbench_calls> clbench::spool Threads::Threads)
target_include_directories(clbench-layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clbench-layer PRIVATE CL_TARGET_OPENCL_VERSION=120)
