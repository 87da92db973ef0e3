clbench_library(views
  SOURCES evidence.cpp json.cpp portability.cpp run_document.cpp run_summary.cpp
          signature_documents.cpp wording.cpp workarounds.cpp
  USES clbench::report clbench::signature
  PRIVATELY tomlplusplus::tomlplusplus)
