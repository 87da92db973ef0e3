#include "workloads/piglit/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <bit>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include "plans/image_format.hpp"
#include "support/text.hpp"
#include "workloads/piglit/image_formats.hpp"
#include "workloads/piglit/local_arrays.hpp"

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

/// Returns the scalar type of an unsigned vector with this many bytes.
Scalar lane_type_for(std::size_t bytes) {
  return bytes == 1                 ? Scalar::u8
         : bytes == 2               ? Scalar::u16
         : bytes == 8 || bytes > 64 ? Scalar::u64
                                    : Scalar::u32;
}

std::string vector_name(Scalar type, std::size_t bytes) {
  const std::size_t lanes = bytes / size_of(type);
  return fmt::format("{}{}", c_name_of(type), lanes == 1 ? "" : std::to_string(lanes));
}

/// Writes a value's bits as an unsigned vector of the same size, if there is one.
std::optional<std::string> value_words(const Bytes& bytes) {
  if (!std::has_single_bit(bytes.size()) || bytes.size() > 128) return std::nullopt;
  const Scalar type = lane_type_for(bytes.size());
  return vector_name(type, bytes.size()) + listed_numbers(type, bytes, false);
}

/// piglit's tester gives a NULL buffer the size of a pointer, whatever its type says. A NULL value
/// gets the size of its type.
std::string local_words(std::size_t bytes) {
  const std::size_t rounded = std::bit_ceil(bytes);
  return vector_name(lane_type_for(rounded), rounded) + " NULL";
}

/// piglit's tester gives an output image no initial pixels, so the kernel must change every one.
bool changes_every_pixel(const Buffer& image, const Bytes& after) {
  const Bytes before = initial_bytes(image);
  const std::size_t pixel = pixel_format_of(image.image.value()).value().bytes;
  for (std::size_t at = 0; at < before.size(); at += pixel) {
    if (std::equal(before.data() + at, before.data() + at + pixel, after.data() + at)) return false;
  }
  return true;
}

std::optional<std::string> memory_words(const Buffer& buffer, Scalar type, const Bytes& memory) {
  if (buffer.svm_address) return std::nullopt;
  if (!buffer.image)
    return fmt::format("buffer {}[{}]{}", c_name_of(type), memory.size() / size_of(type),
                       listed_numbers(type, memory, true));
  const std::size_t pixel = pixel_format_of(*buffer.image).value_or(PixelFormat{}).bytes;
  const auto attributes = image_words(*buffer.image);
  if (!attributes || pixel < size_of(type) || !std::has_single_bit(pixel)) return std::nullopt;
  return fmt::format("image {}{} {}", vector_name(type, pixel), listed_numbers(type, memory, false),
                     *attributes);
}

/// Returns an argument's arg_in line, its arg_out line, or both.
std::optional<std::string> argument_lines(const Plan& plan, const Launch& launch,
                                          std::size_t index) {
  const Argument& argument = launch.arguments[index];
  const auto line = [&](const char* key, const std::optional<std::string>& words) {
    return words ? std::optional(fmt::format("{}: {} {}\n", key, index, *words)) : std::nullopt;
  };
  if (const auto* value = std::get_if<Value>(&argument))
    return line("arg_in", value_words(value->bytes));
  if (const auto* local = std::get_if<LocalMemory>(&argument))
    return line("arg_in", local_words(local->bytes));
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
  if (buffer.image) {
    if (!changes_every_pixel(buffer, numbers.pattern)) return std::nullopt;
    given = "";
  }
  const auto [amount, in_ulps] = numbers.tolerance;
  const std::string allowance =
      amount == 0 ? "" : fmt::format(" tolerance {:.0f}{}", amount, in_ulps ? " ulp" : "");
  return *given +
         line("arg_out", memory_words(buffer, output->type, numbers.pattern).value() + allowance)
             .value();
}

std::string sizes_line(std::string_view key, std::vector<std::size_t> sizes) {
  // Without this line, piglit's tester would make work-groups of one item.
  if (sizes.empty()) return key == "local_size" ? "local_size: NULL\n" : "";
  sizes.resize(3);
  return fmt::format("{}: {}\n", key, fmt::join(sizes, " "));
}

std::optional<std::string> test_file_text(const Plan& plan, const std::string& name,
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
  // piglit's header runs to the last "!*/" in the file.
  return header + "!*/\n\n" + boost::replace_all_copy(program.source, "!*/", "! */");
}

}  // namespace

std::optional<std::string> program_test_text(const Plan& plan, const std::string& name,
                                             const std::vector<std::string>& remarks) {
  const auto expressible = with_local_arrays(plan);
  return expressible ? test_file_text(*expressible, name, remarks) : std::nullopt;
}

}  // namespace clbench::workloads::piglit
