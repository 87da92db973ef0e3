clbench_library(support
  SOURCES compress.cpp embedded.cpp file.cpp hash.cpp output.cpp text.cpp
  USES fmt::fmt
  PRIVATELY PkgConfig::XXHASH PkgConfig::ZSTD)
target_include_directories(clbench_support SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_compile_definitions(clbench_support PUBLIC CLBENCH_VERSION="${PROJECT_VERSION}")
