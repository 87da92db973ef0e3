#pragma once

// The commands that a page of the manual shows, with their output.
//
// In a `console` block, a line that starts with "$ " is a command, and the lines after it are its
// output. "..." stands for any output that the page leaves out. Two comments may precede a block:
//   <!-- slow -->            leaves the block to the Full suite;
//   <!-- append to FILE -->  makes a block of any language a command that appends it to FILE.

#include <string>
#include <string_view>
#include <vector>

namespace clbench::testing {

struct ShownCommand {
  std::string command;
  std::string output;
  bool is_slow = false;
};

std::vector<ShownCommand> commands_on(const std::string& page);

/// Whether `output` is what the page shows, apart from spacing and from measured numbers.
bool is_as_shown(std::string_view shown, std::string_view output);

}  // namespace clbench::testing
