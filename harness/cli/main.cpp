#include <iostream>

#include "harness/cli/command_line.hpp"
#include "support/text.hpp"

int main(int argc, char** argv) {
  try {
    return static_cast<int>(clbench::cli::run_command_line(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "bench: " << clbench::printable(error.what()) << '\n';
    return static_cast<int>(clbench::cli::ExitStatus::unable);
  }
}
