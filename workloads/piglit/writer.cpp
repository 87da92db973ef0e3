#include "workloads/piglit/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <bit>
#include <cmath>
#include "plans/image_format.hpp"
#include "support/text.hpp"
#include "workloads/piglit/image_formats.hpp"

namespace clbench::workloads::piglit {
namespace {

std::string listed_numbers(Scalar type, const Bytes& memory, bool may_repeat) {
  const std::size_t width = size_of(type);
  const bool repeats =
      may_repeat && memory.size() > width &&
      std::equal(memory.data() + width, memory.data() + memory.size(), memory.data());
  std::string text = repeats ? " repeat" : "";
  for (std::size_t at = 0; at < (repeats ? width : memory.size()); at += width) {
    constexpr std::size_t in_a_line = 16;
    text += (at > 0 && at / width % in_a_line == 0 ? " \\\n  " : " ") +
            (std::isnan(number_at(type, &memory[at])) ? "nan" : number_text(type, &memory[at]));
  }
  return text;
}

/// Its bits, as a vector of the same size.
std::optional<std::string> value_words(const Bytes& bytes) {
  const Scalar type = bytes.size() == 1                        ? Scalar::u8
                      : bytes.size() == 2                      ? Scalar::u16
                      : bytes.size() == 8 || bytes.size() > 64 ? Scalar::u64
                                                               : Scalar::u32;
  const std::size_t lanes = bytes.size() / size_of(type);
  if (!std::has_single_bit(bytes.size()) || lanes > 16) return std::nullopt;
  return fmt::format("{}{}{}", c_name_of(type), lanes == 1 ? "" : std::to_string(lanes),
                     listed_numbers(type, bytes, false));
}

std::optional<std::string> memory_words(const Buffer& buffer, Scalar type, const Bytes& memory) {
  if (buffer.svm_address) return std::nullopt;
  if (!buffer.image)
    return fmt::format("buffer {}[{}]{}", c_name_of(type), memory.size() / size_of(type),
                       listed_numbers(type, memory, true));
  const std::size_t lanes =
      pixel_format_of(*buffer.image).value_or(PixelFormat{}).bytes / size_of(type);
  const auto attributes = image_words(*buffer.image);
  if (!attributes || lanes == 0) return std::nullopt;
  return fmt::format("image {}{}{} {}", c_name_of(type), lanes == 1 ? "" : std::to_string(lanes),
                     listed_numbers(type, memory, false), *attributes);
}

/// Its arg_in line, and for an output its arg_out line too.
std::optional<std::string> argument_lines(const Plan& plan, const Launch& launch,
                                          std::size_t index) {
  const Argument& argument = launch.arguments[index];
  const auto line = [&](const char* key, const std::optional<std::string>& words) {
    return words ? std::optional(fmt::format("{}: {} {}\n", key, index, *words)) : std::nullopt;
  };
  if (const auto* value = std::get_if<Value>(&argument))
    return line("arg_in", value_words(value->bytes));
  if (const auto* local = std::get_if<LocalMemory>(&argument))
    return line("arg_in", fmt::format("buffer char[{}] NULL", local->bytes));
  if (const auto* sampler = std::get_if<Sampler>(&argument))
    return line("arg_in", "sampler " + sampler_words(*sampler));
  if (std::holds_alternative<NullBuffer>(argument)) return line("arg_in", "buffer ulong[1] NULL");
  const auto* id = std::get_if<BufferId>(&argument);
  if (id == nullptr || std::ranges::count(launch.arguments, *id, buffer_of) > 1)
    return std::nullopt;
  const Buffer& buffer = plan.buffer(*id);
  const auto& outputs = plan.oracle.assertions.at(0).outputs;
  const auto output = std::ranges::find(outputs, *id, &ExpectedOutput::buffer);
  auto given =
      line("arg_in", memory_words(buffer, output == outputs.end() ? Scalar::u8 : output->type,
                                  initial_bytes(buffer)));
  if (!given || !buffer.output || output == outputs.end()) return given;
  const auto& numbers = std::get<ExpectedNumbers>(output->values);
  const auto [amount, in_ulps] = numbers.tolerance;
  const std::string allowance =
      amount == 0 ? "" : fmt::format(" tolerance {:.0f}{}", amount, in_ulps ? " ulp" : "");
  return *given +
         line("arg_out", memory_words(buffer, output->type, numbers.pattern).value() + allowance)
             .value();
}

std::string sizes_line(const char* key, std::vector<std::size_t> sizes) {
  if (sizes.empty()) return {};
  sizes.resize(3);
  return fmt::format("{}: {}\n", key, fmt::join(sizes, " "));
}

}  // namespace

std::optional<std::string> program_test_text(const Plan& plan, const std::string& name,
                                             const std::vector<std::string>& remarks) {
  const auto in_header = [](std::string text) {
    std::ranges::replace_if(
        text, [](char letter) { return letter == '*' || letter == '#' || letter == '\\'; }, ' ');
    return std::string(trimmed(printable_line(text)));
  };
  const Program& program = plan.programs.at(0);
  std::string header = "/*!\n";
  for (const std::string& remark : remarks) header += "# " + in_header(remark) + '\n';
  // piglit allows few characters in a name.
  header += fmt::format("[config]\nname: {}\n", fmt::join(identifiers_in(name), " "));
  if (in_header(program.options) != trimmed(program.options)) return std::nullopt;
  if (!trimmed(program.options).empty())
    header += fmt::format("build_options: {}\n", trimmed(program.options));
  if (program.source.find("double") != std::string::npos)
    header += "require_device_extensions: cl_khr_fp64\n";
  if (std::ranges::any_of(plan.buffers, [](const Buffer& one) { return one.image.has_value(); }))
    header += "need_image_support: true\n";
  for (const Step& step : plan.steps) {
    const auto& launch = std::get<Launch>(step);
    header += fmt::format(
        "kernel_name: {}\ndimensions: {}\n{}{}{}\n[test]\nname: result\n", launch.kernel,
        launch.global.size(), sizes_line("global_size", launch.global),
        sizes_line("local_size", launch.local), sizes_line("global_offset", launch.offset));
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
      const auto lines = argument_lines(plan, launch, index);
      if (!lines) return std::nullopt;
      header += *lines;
    }
  }
  return header + "!*/\n\n" + program.source;
}

}  // namespace clbench::workloads::piglit
