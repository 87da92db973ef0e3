#include "harness/investigate/shrink/code.hpp"

#include <algorithm>
#include "plans/tokens.hpp"

namespace clbench::shrink {

Code code_of(std::string_view source) {
  Code code;
  const char* previous_end = nullptr;
  for (const Token& token : tokens_of(source)) {
    if (!token.in_directive) {
      code.emplace_back(token.text);
    } else if (token.starts_directive) {
      code.emplace_back("#\n");
    } else {
      // A space before a bracket would change a macro.
      code.back().insert(code.back().size() - 1,
                         (token.text.data() == previous_end ? "" : " ") + std::string(token.text));
    }
    previous_end = token.text.data() + token.text.size();
  }
  return code;
}

std::string text_of(const Code& code) {
  std::string text;
  int depth = 0;
  for (const std::string& token : code) {
    const bool is_directive = token.ends_with('\n');
    if (!text.empty() && text.back() != '\n') text += is_directive ? '\n' : ' ';
    text += token;
    depth += int{token == "("} - int{token == ")"};
    if (depth == 0 && (token == ";" || token == "{" || token == "}")) text += '\n';
  }
  return text;
}

Code part_of(const Code& code, Range range) {
  return range.empty() ? Code() : Code(code.data() + range.begin, code.data() + range.end);
}

Code joined(std::initializer_list<Code> parts) {
  Code all;
  for (const Code& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Code edited(const Code& code, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, [](const Edit& a, const Edit& b) {
    return a.range.begin != b.range.begin ? a.range.begin < b.range.begin
                                          : a.range.end > b.range.end;
  });
  Code result;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.range.begin < copied) continue;
    result.insert(result.end(), code.data() + copied, code.data() + edit.range.begin);
    result.insert(result.end(), edit.replacement.begin(), edit.replacement.end());
    copied = edit.range.end;
  }
  result.insert(result.end(), code.data() + copied, code.data() + code.size());
  return result;
}

std::size_t statements_in(const Code& code) {
  std::size_t count = 0;
  int depth = 0;
  for (const std::string& token : code) {
    depth += int{token == "("} - int{token == ")"};
    for (const char* start :
         {";", "}", "if", "else", "for", "while", "do", "switch", "case", "kernel", "__kernel"})
      count += depth == 0 && token == start ? 1 : 0;
    count += token.ends_with('\n') ? 1 : 0;
  }
  return count;
}

std::size_t cost_of(const Code& code) {
  std::size_t letters = 0;
  for (const std::string& token : code) letters += token.size();
  return 1000 * (12 * statements_in(code) + code.size()) + letters;
}

}  // namespace clbench::shrink
