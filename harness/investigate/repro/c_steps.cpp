#include "harness/investigate/repro/c_steps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "harness/investigate/repro/c_literals.hpp"
#include "support/overloaded.hpp"

namespace clbench::repro {
namespace {

std::string c_memory(BufferId id) { return fmt::format("m{}", static_cast<std::size_t>(id)); }

std::string c_sizes(const std::vector<std::size_t>& sizes) {
  return sizes.empty() ? "NULL" : fmt::format("SIZES({})", fmt::join(sizes, ", "));
}

std::string c_expectation(BufferId buffer, Scalar type, const BadValue& bad) {
  const std::string output = fmt::format("{}, cl_{}", c_memory(buffer), c_name_of(type));
  const std::string value = fmt::format("{}, {}", bad.index, c_number(type, bad.expected));
  if (is_floating(type)) {
    return fmt::format("EXPECT_REAL({}, {}, {}, {})", output,
                       type == Scalar::f16 ? "cl_half_to_float" : "+", value,
                       c_double(bad.tolerance));
  }
  return fmt::format(
      "EXPECT_INTEGER({}, {}, {}, {}ULL)", output,
      c_name_of(type).starts_with('u') ? R"(unsigned long long, "%llu")" : R"(long long, "%lld")",
      value, bad.tolerance < 0x1p64 ? static_cast<std::uint64_t>(bad.tolerance) : UINT64_MAX);
}

/// A timed case can fail in its repetitions alone.
int passes_for(const Plan& plan, const Failure& failure) {
  if (failure.activity.phase == Phase::timing) return 100;
  return plan.timed && failure.status == Status::wrong ? 3 : 1;
}

class StepWriter {
 public:
  void add_program(std::size_t index, const Program& program) {
    const std::string name = fmt::format("program{}", index);
    if (program.units.empty()) {
      set_up_ += fmt::format("  cl_program {} = build({}, {}, {:d});\n", name,
                             unbuilt(std::to_string(index), program), c_text(program.options),
                             program.must_fail);
    } else {
      needs_.insert("link");
      std::string units;
      for (std::size_t i = 0; i < program.units.size(); ++i) {
        units += fmt::format("      compile({}, {}),\n",
                             unbuilt(fmt::format("{}_{}", index, i), program.units[i]),
                             c_text(program.units[i].options));
      }
      set_up_ += fmt::format(
          "  cl_program units{0}[] = {{\n{1}  }};\n  cl_program {2} = link_units(units{0}, {3}, "
          "{4});\n",
          index, units, name, program.units.size(), c_text(program.options));
    }
    release_at_end("clReleaseProgram", name);
  }

  void add_buffer(BufferId id, const Buffer& buffer) {
    const std::string memory = c_memory(id);
    const std::string kind = buffer.image ? "image" : buffer.svm_address ? "svm" : "buffer";
    needs_.insert({"memory", kind});
    set_up_ += fmt::format("  struct memory {} = make_{}({}, {}", memory, kind, c_text(buffer.name),
                           buffer.bytes);
    if (const auto& image = buffer.image) {
      set_up_ += fmt::format(", {:#x}, {:#x}, {:#x}, {}, {}, {}",
                             static_cast<unsigned>(image->kind), image->channel_order,
                             image->channel_type, image->width, image->height, image->depth);
    }
    if (buffer.svm_address) {
      set_up_ += fmt::format(", {:#x}ULL", *buffer.svm_address);
      svm_.insert(id);
    }
    set_up_ += ");\n";
    if (needs_input_file(buffer)) {
      needs_.insert("input");
      pass_ += fmt::format("    load_bytes(&{}, \"input{}.bin\");\n", memory,
                           static_cast<std::size_t>(id));
    } else {
      add_contents(memory, std::holds_alternative<Snapshot>(buffer.contents)
                               ? Literal{initial_bytes(buffer)}
                               : buffer.contents);
    }
    const char* suffix = buffer.svm_address ? "_svm" : "";
    pass_ += fmt::format("    upload{}(&{});\n", suffix, memory);
    checks_ += fmt::format("    download{}(&{});\n", suffix, memory);
    tear_down_.insert(0, fmt::format("  release{}(&{});\n", suffix, memory));
  }

  void add_launch(std::size_t step, const Launch& launch) {
    needs_.insert({"finish", "launch"});
    const std::string kernel = fmt::format("kernel{}", step);
    set_up_ += fmt::format("\n  cl_kernel {} = make_kernel(program{}, {});\n", kernel,
                           launch.program, c_text(launch.kernel));
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
      const Argument& argument = launch.arguments[index];
      if (const auto id = buffer_of(argument); id && svm_.contains(*id)) {
        const auto* part = std::get_if<BufferPart>(&argument);
        set_up_ += fmt::format("  svm_argument({}, {}, &{}, {});\n", kernel, index, c_memory(*id),
                               part == nullptr ? 0 : part->offset);
        continue;
      }
      const std::string value = size_and_value(argument);
      set_up_ +=
          fmt::format("  {}argument({}, {}, {});\n",
                      !svm_.empty() && std::holds_alternative<Value>(argument) ? "moved_" : "",
                      kernel, index, value);
    }
    if (!svm_.empty()) set_up_ += fmt::format("  allow_all_svm({});\n", kernel);
    pass_ += fmt::format("    launch({}, {}, {}, {}, {});\n    finish();\n", kernel,
                         launch.global.size(), c_sizes(launch.offset), c_sizes(launch.global),
                         c_sizes(launch.local));
    release_at_end("clReleaseKernel", kernel);
  }

  void add_fill(const FillBuffer& fill) {
    needs_.insert("finish");
    pass_ += fmt::format(
        "    check(clEnqueueFillBuffer(queue, {0}.object, {1}, {2}, 0, {0}.size,\n"
        "                              0, NULL, next_event()), \"clEnqueueFillBuffer\");\n"
        "    finish();\n",
        c_memory(fill.buffer), c_bytes(fill.pattern), fill.pattern.size());
  }

  void add_expectations(const Mismatch& mismatch) {
    // download() checks the guard zones.
    if (mismatch.kind == WrongKind::guard_before || mismatch.kind == WrongKind::guard_after) return;
    for (const BadValue& bad : mismatch.first) {
      const Scalar type = scalar_with_c_name(mismatch.type).value();
      needs_.insert("expect");
      if (type == Scalar::f16) needs_.insert("half");
      checks_ +=
          fmt::format("    {}; /* got {} */\n", c_expectation(BufferId{mismatch.buffer}, type, bad),
                      number_text(type, bad.got.data()));
    }
  }

  void start_capture() {
    needs_.insert("prints");
    pass_ += "    start_capture();\n";
  }

  void expect_lines(const std::vector<std::string>& lines) {
    pass_ += "    end_capture();\n";
    for (const std::string& line : std::set(lines.begin(), lines.end())) {
      checks_ +=
          fmt::format("    expect_line({}, {});\n", c_text(line), std::ranges::count(lines, line));
    }
  }

  CSteps steps(int passes) const {
    return {fmt::format("{}\nstatic void reproduce(void) {{\n{}\n"
                        "  for (int pass = 0; pass < {} && !wrong; ++pass) {{\n{}{}  }}\n\n{}}}\n",
                        sources_, set_up_, passes, pass_, checks_, tear_down_),
            needs_};
  }

 private:
  void add_contents(const std::string& memory, const Contents& contents) {
    const auto* literal = std::get_if<Literal>(&contents);
    const Bytes pattern = literal != nullptr ? literal->bytes : Bytes{};
    pass_ += fmt::format("    set_bytes(&{}, {}, {});\n", memory, c_bytes(pattern), pattern.size());
    const auto* random = std::get_if<Random>(&contents);
    if (random == nullptr) return;
    needs_.insert("random");
    if (random->type == Scalar::f16) needs_.insert("half");
    const char* convert = is_floating(random->type) ? "+" : "rounded_down";
    pass_ += fmt::format("    SET_RANDOM({}, cl_{}, {}, {}U, {}, {});\n", memory,
                         c_name_of(random->type), random->type == Scalar::f16 ? "to_half" : convert,
                         random->seed, c_double(random->low), c_double(random->high));
    if (!is_floating(random->type) && random->high - random->low == 0x1p64) {
      pass_ += fmt::format("    SET_LOW_BITS({}, {}U);\n", memory, random->seed);
    }
  }

  std::string size_and_value(const Argument& argument) {
    return std::visit(
        Overloaded{
            [](BufferId id) { return "sizeof(cl_mem), &" + c_memory(id) + ".object"; },
            [&](const BufferPart& part) { return "sizeof(cl_mem), &" + add_sub_buffer(part); },
            [](NullBuffer) { return std::string("sizeof(cl_mem), NULL"); },
            [](LocalMemory local) { return fmt::format("{}, NULL", local.bytes); },
            [](const Value& value) {
              return fmt::format("{}, {}", value.bytes.size(), c_bytes(value.bytes));
            },
            [&](const Sampler& sampler) { return "sizeof(cl_sampler), &" + add_sampler(sampler); }},
        argument);
  }

  /// An expression for the program as it is before it is built.
  std::string unbuilt(const std::string& number, const Program& program) {
    needs_.insert({"build", program.is_spirv ? "spirv" : "source"});
    sources_ += fmt::format(
        "\nstatic const char source{}[] =\n    {};\n", number,
        program.is_spirv ? c_bytes(bytes_of_each(program.source)) : c_text(program.source));
    if (!program.is_spirv) return fmt::format("from_source(source{})", number);
    std::string made = fmt::format("from_spirv(source{0}, sizeof source{0} - 1)", number);
    for (const auto& [id, value] : program.constants)
      made = fmt::format("specialised({}, {}, {}, {})", made, id, value.size(), c_bytes(value));
    return made;
  }

  std::string add_sub_buffer(const BufferPart& part) {
    std::string name = fmt::format("part{}", objects_++);
    set_up_ += fmt::format("  cl_mem {} = sub_buffer(&{}, {}, {});\n", name, c_memory(part.buffer),
                           part.offset, part.bytes);
    release_at_end("clReleaseMemObject", name);
    return name;
  }

  std::string add_sampler(const Sampler& sampler) {
    needs_.insert("sampler");
    std::string name = fmt::format("sampler{}", objects_++);
    set_up_ += fmt::format("  cl_sampler {} = make_sampler({:d}, {:#x}, {:#x});\n", name,
                           sampler.normalized, sampler.addressing, sampler.filter);
    release_at_end("clReleaseSampler", name);
    return name;
  }

  void release_at_end(const char* function, const std::string& object) {
    tear_down_.insert(0, fmt::format("  check({0}({1}), \"{0}\");\n", function, object));
  }

  std::string sources_, set_up_, pass_, checks_, tear_down_;
  std::set<std::string> needs_;
  std::set<BufferId> svm_;
  std::size_t objects_ = 0;
};

}  // namespace

bool needs_input_file(const Buffer& buffer) {
  constexpr std::size_t most_inline = 64 << 10;
  return std::holds_alternative<Snapshot>(buffer.contents) && buffer.bytes > most_inline;
}

CSteps c_steps(const Plan& plan, const Failure& failure) {
  StepWriter writer;
  for (std::size_t i = 0; i < plan.programs.size(); ++i) writer.add_program(i, plan.programs[i]);
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    writer.add_buffer(BufferId{i}, plan.buffers[i]);
  }
  // Capturing would lose the last words of a crash.
  const bool prints = !plan.oracle.prints.empty() && failure.status == Status::wrong;
  if (prints) writer.start_capture();
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    if (const auto* launch = std::get_if<Launch>(&plan.steps[i])) {
      writer.add_launch(i, *launch);
    } else {
      writer.add_fill(std::get<FillBuffer>(plan.steps[i]));
    }
  }
  if (prints) writer.expect_lines(plan.oracle.prints);
  if (failure.mismatch) writer.add_expectations(*failure.mismatch);
  return writer.steps(passes_for(plan, failure));
}

}  // namespace clbench::repro
