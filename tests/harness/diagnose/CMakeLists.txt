add_executable(reports-app reports_app.c)
target_link_libraries(reports-app PRIVATE OpenCL::OpenCL)

clbench_test(diagnose SOURCES conclusion_test.cpp diagnose_test.cpp reports_test.cpp USES clbench::diagnose)
add_dependencies(diagnose_test bench bench-worker clbench-layer clbench-oclgrind choosing-app reports-app)
