add_executable(bench
  command_line.cpp
  main.cpp
  manual.cpp
  subcommands.cpp
)
target_link_libraries(bench PRIVATE
  clbench::config
  CLI11::CLI11
)
