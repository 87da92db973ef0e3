#include "results/report/web/local_paths.hpp"

#include <algorithm>
#include <iterator>

namespace clbench::report {
namespace {

constexpr std::string_view path_ends = " \t\r\n\"'`:;,()<>[]|";

bool starts_path(std::string_view text, std::size_t slash) {
  const std::string_view before = text.substr(0, slash);
  const std::string_view rest = text.substr(slash);
  if (rest.size() < 2 || rest[1] == '/' || rest[1] == '*' ||
      path_ends.find(rest[1]) != std::string_view::npos)
    return false;
  // These are the same on every machine.
  if (rest.starts_with("/dev/") || rest.starts_with("/proc/") || rest.starts_with("/sys/"))
    return false;
  if (before.empty() || before.ends_with("-I") || before.ends_with("-L") ||
      before.ends_with("file://"))
    return true;
  return std::string_view(" \t\r\n\"'`:;,([={@").find(before.back()) != std::string_view::npos;
}

std::size_t end_of_path(std::string_view text, std::size_t start) {
  const auto word_end = [&](std::size_t from) {
    return std::min(text.find_first_of(path_ends, from), text.size());
  };
  const char opening = start > 0 ? text[start - 1] : ' ';
  if (opening == '\'' || opening == '"') {
    const std::size_t closing = text.find_first_of("'\":\n", start);
    if (closing != std::string_view::npos && text[closing] == opening &&
        text.substr(start, closing - start).find(" /") == std::string_view::npos)
      return closing;
  }
  // A folder's name may hold a space. The path goes on if the next word has more of its parts.
  std::size_t end = word_end(start);
  while (end < text.size() && text[end] == ' ') {
    const std::string_view name = text.substr(0, end).substr(text.rfind('/', end));
    const std::string_view next = text.substr(end + 1, word_end(end + 1) - end - 1);
    if (name.find('.') != std::string_view::npos || next.find('/') == std::string_view::npos ||
        std::string_view("/-.").find(next.front()) != std::string_view::npos ||
        next.find('=') != std::string_view::npos)
      break;
    end += 1 + next.size();
  }
  return end;
}

}  // namespace

std::string without_local_paths(std::string_view text) {
  std::string shown;
  std::size_t copied = 0;
  for (std::size_t at = text.find('/'); at != std::string_view::npos; at = text.find('/', at + 1)) {
    if (!starts_path(text, at)) continue;
    const std::size_t end = end_of_path(text, at);
    const std::size_t last_slash = text.rfind('/', end - 1);
    if (last_slash > at) {
      shown.append(text.substr(copied, at - copied)).append("…");
      copied = last_slash;
    }
    at = end - 1;
  }
  return shown.append(text.substr(copied));
}

std::string with_relative_paths(std::string command, const std::filesystem::path& folder) {
  std::string up;
  // A path from as high as /home would name the user.
  constexpr std::ptrdiff_t least_parts = 3;
  for (std::filesystem::path base = folder;
       base.has_relative_path() &&
       (up.empty() || std::distance(base.begin(), base.end()) >= least_parts);
       base = base.parent_path(), up += "../") {
    for (const char* opening : {" ", " '"}) {
      const std::string absolute = opening + base.string() + '/';
      for (std::size_t at = 0; (at = command.find(absolute, at)) != std::string::npos; ++at)
        command.replace(at, absolute.size(), opening + up);
    }
  }
  return command;
}

}  // namespace clbench::report
