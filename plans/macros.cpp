#include "plans/macros.hpp"

#include <algorithm>

#include "plans/build_options.hpp"
#include "plans/tokens.hpp"

namespace clbench {

/// One expansion, by the rules of C99, section 6.10.3, less variadic macros.
class Macros::Expansion {
 public:
  explicit Expansion(const Macros& macros) : macros_(macros) {}

  bool failed() const { return failed_; }

  Pieces of(const Pieces& text) {
    Pieces out;
    for (std::size_t at = 0; at < text.size() && spend(1); ++at) {
      const Piece& name = text[at];
      const auto found = macros_.macros_.find(name.text);
      const bool is_called = at + 1 < text.size() && text[at + 1].text == "(";
      if (found == macros_.macros_.end() || std::ranges::count(active_, name.text) > 0 ||
          (found->second.parameters && !is_called)) {
        out.push_back(name);
        continue;
      }
      const Macro& macro = found->second;
      failed_ |= macro.replaces_other && !macros_.is_open(macro.branch);
      const Pieces body =
          substituted(macro, macro.parameters ? arguments_at(text, at) : std::vector<Pieces>());
      active_.push_back(name.text);
      append(out, of(body), name.after_space);
      active_.pop_back();
    }
    return out;
  }

  static std::string text_of(const Pieces& pieces) {
    std::string text;
    for (const Piece& piece : pieces)
      text += (piece.after_space && !text.empty() ? " " : "") + piece.text;
    return text;
  }

 private:
  /// Bounds the work, as a few macros can expand exponentially.
  bool spend(std::size_t steps) {
    constexpr std::size_t most_steps = 4096;
    failed_ |= (steps_ += steps) > most_steps;
    return !failed_;
  }

  static void append(Pieces& out, Pieces more, bool after_space) {
    if (!more.empty()) more.front().after_space = after_space;
    out.insert(out.end(), more.begin(), more.end());
  }

  /// Reads the arguments of the call whose name is at `at`, and moves that to the call's end.
  static std::vector<Pieces> arguments_at(const Pieces& text, std::size_t& at) {
    std::vector<Pieces> arguments(1);
    int depth = 1;
    for (at += 2; at < text.size(); ++at) {
      if (text[at].text == "(") ++depth;
      if (text[at].text == ")" && --depth == 0) break;
      if (text[at].text == "," && depth == 1) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(text[at]);
      }
    }
    return arguments;
  }

  Pieces substituted(const Macro& macro, const std::vector<Pieces>& arguments) {
    const auto argument_for = [&](const Piece& piece) -> const Pieces* {
      for (std::size_t i = 0; i < arguments.size() && i < macro.parameters->size(); ++i) {
        if ((*macro.parameters)[i] == piece.text) return &arguments[i];
      }
      return nullptr;
    };
    const Pieces& body = macro.body;
    Pieces out;
    for (std::size_t at = 0; at < body.size() && spend(1); ++at) {
      if (body[at].text == "##") continue;
      const bool is_last = at + 1 == body.size();
      const bool is_pasted = at > 0 && body[at - 1].text == "##";
      const bool after_space = body[at].after_space;
      failed_ |= body[at].text == "__VA_ARGS__";
      Pieces next{body[at]};
      if (body[at].text == "#" && !is_last && argument_for(body[at + 1]) != nullptr) {
        next[0].text = '"' + text_of(*argument_for(body[++at])) + '"';
      } else if (const Pieces* argument = argument_for(body[at])) {
        next = is_pasted || (!is_last && body[at + 1].text == "##") ? *argument : of(*argument);
      }
      spend(text_of(next).size() / 64 + next.size());
      if (is_pasted && !out.empty() && !next.empty()) {
        next.front().text.insert(0, out.back().text);
        const bool first_after_space = out.back().after_space;
        out.pop_back();
        append(out, std::move(next), first_after_space);
      } else {
        append(out, std::move(next), after_space);
      }
    }
    return out;
  }

  const Macros& macros_;
  std::vector<std::string> active_;
  std::size_t steps_ = 0;
  bool failed_ = false;
};

Macros::Pieces Macros::pieces_of(std::string_view text) {
  Pieces pieces;
  const char* last_end = text.data();
  for (const Token& token : tokens_of(text)) {
    const bool after_space = token.text.data() != last_end;
    last_end = token.text.data() + token.text.size();
    pieces.push_back({std::string(token.text), after_space});
  }
  return pieces;
}

Macros::Macros(std::string_view options) {
  for (const BuildOption& option : split_options(options)) {
    if (option.name != "-D") continue;
    std::string definition = option.value;
    if (const auto equals = definition.find('='); equals != std::string::npos)
      definition[equals] = ' ';
    define(pieces_of(definition));
  }
}

bool Macros::is_open(int branch) const {
  return branch == 0 || std::ranges::count(open_, branch, &Branch::id) > 0;
}

void Macros::define(Pieces line) {
  if (line.empty()) return;
  Macro macro{.branch = open_.empty() ? 0 : open_.back().id};
  std::size_t at = 1;
  if (at < line.size() && line[at].text == "(" && !line[at].after_space) {
    macro.parameters.emplace();
    while (++at < line.size() && line[at].text != ")") {
      if (line[at].text != ",") macro.parameters->push_back(line[at].text);
    }
    at = std::min(at + 1, line.size());
  }
  macro.body.assign(line.begin() + static_cast<std::ptrdiff_t>(at), line.end());
  if (const auto old = macros_.find(line[0].text); old != macros_.end()) {
    // A default under `#ifndef` gives way to a definition that certainly holds.
    if (is_open(old->second.branch) && !open_.empty() && open_.back().unless_defined == old->first)
      return;
    macro.replaces_other = old->second.replaces_other || old->second.body != macro.body;
  }
  macros_[line[0].text] = std::move(macro);
}

void Macros::read_directive(std::string_view line) {
  Pieces pieces = pieces_of(line);
  if (pieces.empty()) return;
  const std::string directive = pieces[0].text;
  const std::string name = pieces.size() > 1 ? pieces[1].text : "";
  const bool is_alternative = directive == "else" || directive == "elif";
  if ((is_alternative || directive == "endif") && !open_.empty()) open_.pop_back();
  if (is_alternative || directive.starts_with("if"))
    open_.push_back({++branches_, directive == "ifndef" ? name : ""});
  if (directive == "define") define({pieces.begin() + 1, pieces.end()});
  if (directive == "undef" && open_.empty()) macros_.erase(name);
}

bool Macros::starts_with_macro(std::string_view text) const {
  const Pieces pieces = pieces_of(text);
  return !pieces.empty() && macros_.contains(pieces[0].text);
}

std::optional<std::string> Macros::expanded(std::string_view text) const {
  Expansion expansion(*this);
  const Pieces pieces = expansion.of(pieces_of(text));
  return expansion.failed() ? std::nullopt : std::optional(Expansion::text_of(pieces));
}

}  // namespace clbench
