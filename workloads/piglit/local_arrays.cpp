#include "workloads/piglit/local_arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>
#include "plans/tokens.hpp"

namespace clbench::workloads::piglit {
namespace {

using TokenSpan = std::span<const Token>;

struct KernelHead {
  std::vector<TokenSpan> parameters;
  const Token* body = nullptr;  ///< its opening brace
};

std::string_view source_of(TokenSpan tokens) {
  return {tokens.front().text.begin(), tokens.back().text.end()};
}

std::optional<KernelHead> head_of(TokenSpan tokens, std::string_view kernel) {
  const auto names_kernel = [&](const Token& name, const Token& next) {
    return name.text == kernel && next.text == "(";
  };
  const auto name = std::ranges::adjacent_find(tokens, names_kernel);
  if (name == tokens.end() ||
      std::adjacent_find(name + 1, tokens.end(), names_kernel) != tokens.end())
    return std::nullopt;
  KernelHead head;
  auto start = name + 2;
  int depth = 0;
  for (auto token = name + 1; token != tokens.end() && !token->in_directive; ++token) {
    if (token->text == "{") {
      head.body = &*token;
      return head;
    }
    if (token->text == "(") ++depth;
    // Attributes may stand between the parameters and the body.
    if (depth == 1 && start != tokens.end() && (token->text == "," || token->text == ")")) {
      if (start == token) return std::nullopt;
      head.parameters.emplace_back(start, token);
      start = token->text == "," ? token + 1 : tokens.end();
    }
    if (token->text == ")") --depth;
  }
  return std::nullopt;
}

/// Returns the statements that stand for a parameter such as `local uint4 *tile`. The pointer is
/// kept, since the kernel may assign to it.
std::optional<std::string> declaration_for(TokenSpan parameter, std::size_t bytes) {
  const auto star = std::ranges::find(parameter, "*", &Token::text);
  if (star == parameter.end() || parameter.back().kind != Token::Kind::word) return std::nullopt;
  std::vector<std::string_view> type;
  for (const Token& token : TokenSpan(parameter.begin(), star)) {
    if (token.kind != Token::Kind::word) return std::nullopt;
    if (token.text != "local" && token.text != "__local" && token.text != "const")
      type.push_back(token.text == "void" ? "uint16" : token.text);
  }
  return fmt::format("\n  local {0} {1}_memory[({2} - 1) / sizeof({0}) + 1];\n  {3} = {1}_memory;",
                     fmt::format("{}", fmt::join(type, " ")), parameter.back().text, bytes,
                     source_of(parameter));
}

std::size_t local_bytes_of(const Argument& argument) {
  const auto* local = std::get_if<LocalMemory>(&argument);
  return local == nullptr ? 0 : local->bytes;
}

}  // namespace

std::optional<Plan> with_local_arrays(Plan plan) {
  if (plan.steps.empty()) return plan;
  auto& launch = std::get<Launch>(plan.steps.front());
  const auto is_large = [](const Argument& argument) {
    return local_bytes_of(argument) > largest_local_argument;
  };
  if (std::ranges::none_of(launch.arguments, is_large)) return plan;

  const std::string_view source = plan.programs.at(0).source;
  const std::vector<Token> tokens = tokens_of(source);
  const auto head = head_of(tokens, launch.kernel);
  if (!head || head->parameters.size() != launch.arguments.size()) return std::nullopt;
  std::vector<std::string_view> kept;
  std::string declarations;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    if (!is_large(launch.arguments[i])) {
      kept.push_back(source_of(head->parameters[i]));
      continue;
    }
    const auto lines = declaration_for(head->parameters[i], local_bytes_of(launch.arguments[i]));
    if (!lines) return std::nullopt;
    declarations += *lines;
  }
  std::erase_if(launch.arguments, is_large);
  plan.programs[0].source = fmt::format(
      "{}{}{}{}{}", std::string_view(source.begin(), source_of(head->parameters.front()).begin()),
      fmt::join(kept, ", "),
      std::string_view(source_of(head->parameters.back()).end(), head->body->text.end()),
      declarations, std::string_view(head->body->text.end(), source.end()));
  return plan;
}

}  // namespace clbench::workloads::piglit
