add_executable(bench
  command_line.cpp
  crashes.cpp
  export.cpp
  main.cpp
  manual.cpp
  merge.cpp
  runs.cpp
  show.cpp
  stored_names.cpp
  subcommands.cpp
)
target_link_libraries(bench PRIVATE
  clbench::config
  clbench::export
  clbench::views
  CLI11::CLI11
)
