#include "results/signature/messages.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "support/text.hpp"

namespace clbench::signatures {
namespace {

constexpr std::size_t longest_message = 240;
/// What ends a process is among the last things that it prints, before a backtrace at most.
constexpr std::size_t last_words_bytes = 4096;

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view after(std::string_view text, std::string_view marker) {
  return text.substr(text.find(marker) + marker.size());
}

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_path(std::string_view word) {
  return (word.size() > 1 && holds(word, "/")) || holds(word, ".cl:") || word.ends_with(".cl");
}

std::string without_numbers(std::string_view word) {
  std::string plain;
  while (!word.empty()) {
    const auto length = std::ranges::find_if_not(word, is_name_letter) - word.begin();
    const auto token =
        word.substr(0, static_cast<std::size_t>(std::max<std::ptrdiff_t>(length, 1)));
    plain += std::isdigit(static_cast<unsigned char>(token.front())) != 0 ? "N" : token;
    word.remove_prefix(token.size());
  }
  return plain;
}

std::vector<std::string_view> last_lines(std::string_view output) {
  output.remove_prefix(output.size() - std::min(output.size(), last_words_bytes));
  return split(output, "\r\n");
}

/// `next` is the line after: Rust since 1.73 puts a panic's text there.
std::string fatal_message_in(std::string_view line, std::string_view next) {
  if (holds(line, "Assertion `")) {
    // Source text, so its numbers are the same on every run.
    return "Assertion `" + std::string(after(line, "Assertion `").substr(0, longest_message));
  }
  if (holds(line, "panicked at ")) {
    return "panic: " + scrubbed(line.ends_with(':') ? next : after(line, "panicked at "));
  }
  if (holds(line, "terminate called after throwing an instance of ")) {
    return "uncaught " + scrubbed(after(line, "an instance of "));
  }
  for (const std::string_view marker : {"Assertion failed", "LLVM ERROR: ", "UNREACHABLE executed",
                                        "*** stack smashing", "*** buffer overflow"}) {
    if (holds(line, marker)) return scrubbed(line.substr(line.find(marker)));
  }
  return "";
}

}  // namespace

std::string scrubbed(std::string_view line) {
  std::string text;
  bool after_path = false;
  for (const std::string_view word : split(line, " \t")) {
    if (text.size() > longest_message) break;
    const bool path = is_path(word);
    if (path && after_path) continue;  // One path with a space in it.
    if (!text.empty()) text += ' ';
    text += path ? "<file>" : without_numbers(word.substr(0, longest_message));
    after_path = path;
  }
  return text;
}

std::string first_diagnostic(std::string_view build_log) {
  const std::vector<std::string_view> lines = split(build_log, "\r\n");
  for (std::string_view line : lines) {
    const auto markers = std::to_array<std::string_view>({"error: ", "Error: ", "ERROR: "});
    const auto* marker = std::ranges::find_if(markers, [&](auto one) { return holds(line, one); });
    if (marker == markers.end()) continue;
    line = after(line, *marker);
    // PoCL puts the place after the marker, and may add that of a macro: "a.cl:3:5 <...>: text".
    const auto place_end = line.find(": ");
    if (place_end != std::string_view::npos && holds(line.substr(0, place_end), ".cl:")) {
      line.remove_prefix(place_end + 2);
    }
    return scrubbed(line);
  }
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (!holds(*line, "rror") && !holds(*line, "Cannot ")) continue;
    // "Error(s) while linking:" only introduces the cause.
    return scrubbed(trimmed(*line).ends_with(':') && line + 1 != lines.end() ? line[1] : *line);
  }
  return "";
}

std::string fatal_message(std::string_view output) {
  const std::vector<std::string_view> lines = last_lines(output);
  for (std::size_t i = lines.size(); i-- > 0;) {
    std::string message = fatal_message_in(lines[i], i + 1 < lines.size() ? lines[i + 1] : "");
    if (!message.empty()) return message;
  }
  return "";
}

bool tells_of_dead_compiler(std::string_view text) {
  return holds(text, "CVMS_ERROR_") || holds(text, "Compile Server Error") ||
         holds(text, "Compiler encountered an internal error");
}

bool tells_of_bad_heap(std::string_view output) {
  constexpr auto complaints = std::to_array<std::string_view>(
      {"malloc(): ", "free(): ", "realloc(): ", "munmap_chunk(): ", "malloc_consolidate(): ",
       "double free or corruption", "corrupted size vs. prev_size", "corrupted double-linked list",
       "Fatal glibc error: malloc"});
  return std::ranges::any_of(last_lines(output), [&](std::string_view line) {
    // macOS writes "program(pid,thread) malloc: ...", and also when memory only runs out.
    if (holds(line, ") malloc: ") && !holds(line, "can't allocate") && !holds(line, "nano zone"))
      return true;
    return std::ranges::any_of(complaints, [&](auto start) { return line.starts_with(start); });
  });
}

}  // namespace clbench::signatures
