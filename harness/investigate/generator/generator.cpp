// The kernel around the statements: its launch, arguments and outputs, and its evaluation.

#include "harness/investigate/generator/generator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <numeric>

#include "harness/investigate/generator/productions.hpp"

namespace clbench::generator {
namespace {

using Sizes = std::vector<std::size_t>;

std::size_t product_of(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

Launch any_launch(Draft& draft) {
  Launch launch{.kernel = "k"};
  const std::size_t dimensions = draft.one_of(std::array{1, 1, 1, 2, 2, 3});
  const bool has_offset = draft.one_in(6);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const std::size_t size =
        dimensions == 1 ? draft.one_of(std::array{1, 2, 3, 4, 5, 7, 8, 8, 13, 16, 17, 32, 35, 64})
                        : 1 + draft.roll(dimensions == 2 ? 5 : 3);
    launch.local.push_back(size);
    launch.global.push_back(size * (1 + draft.roll(axis == 0 && size < 32 ? 3 : 2)));
    if (has_offset) launch.offset.push_back(draft.roll(9));
  }
  return launch;
}

/// Counts through the dimensions: `call`(0) + sizes[0] * (`call`(1) + ...).
std::string flattened(const char* call, const Sizes& sizes, std::size_t axis = 0) {
  std::string here = fmt::format("{}({})", call, axis);
  if (axis + 1 == sizes.size()) return here;
  return fmt::format("{} + {} * ({})", here, sizes[axis], flattened(call, sizes, axis + 1));
}

class KernelWriter {
 public:
  KernelWriter(std::uint64_t seed, const Constructs& without)
      : draft_(seed, without), launch_(any_launch(draft_)) {
    for (std::size_t axis = 0; axis < launch_.local.size(); ++axis)
      groups_.push_back(launch_.global[axis] / launch_.local[axis]);
    draft_.group_size = product_of(launch_.local);
    lay_out_memory();
    write_body();
  }

  const Constructs& constructs() const { return draft_.constructs(); }

  Plan plan() {
    const std::vector<Lanes> before = first_memory();
    const std::vector<Lanes> after = evaluated(before);
    Plan plan{.timed = false, .oracle = {.assertions = {{launch_.kernel}}}};
    std::vector<std::string> parameters;
    for (const SharedArray* array :
         {&out_, &draft_.inputs, &draft_.far_mailbox, &draft_.totals, &draft_.cells}) {
      if (!mentions(body_.text, array->name)) continue;
      const Bytes given = words_of(*array, before);
      const BufferId id = plan.add({array->name, given.size(), Literal{given}, true});
      plan.oracle.assertions[0].outputs.push_back(
          {id, Scalar::u32, array->name, ExpectedNumbers{words_of(*array, after)}});
      launch_.arguments.emplace_back(id);
      parameters.push_back("global uint *" + array->name);
    }
    for (const auto& [variable, number] : numbers_) {
      launch_.arguments.emplace_back(Value{bytes_of(number)});
      parameters.push_back("uint " + variable.text);
    }
    const std::string locals = local_arrays(parameters);
    plan.programs = {
        {constants(before) + draft_.preamble +
             fmt::format("kernel {}void {}({}) {}\n", attribute(), launch_.kernel,
                         fmt::join(parameters, ", "), braced(locals + ids() + body_.text)),
         options()}};
    plan.steps = {launch_};
    return plan;
  }

 private:
  Variable given(std::string text, bool uniform) {
    Variable variable = draft_.new_variable(uint_type, "");
    variable.text = std::move(text);
    variable.uniform = uniform;
    return draft_.given.emplace_back(variable);
  }

  void lay_out_memory() {
    const std::size_t items = product_of(launch_.global);
    draft_.id = given("id", false);
    draft_.global_id = given("gid", false);
    draft_.group_id = given("group", true);
    for (const char* name : {"p", "q"}) {
      const Wide number = draft_.one_in(2) ? draft_.roll(8) : draft_.any_number(uint_type);
      numbers_.emplace_back(given(name, true), static_cast<std::uint32_t>(number));
    }
    local_x_ = given("((uint)get_local_id(0))", false);
    global_x_ = given("((uint)get_global_id(0))", false);
    size_x_ = given("((uint)get_local_size(0))", true);
    draft_.inputs = draft_.new_array(uint_type, "in", 7);
    draft_.table = draft_.new_array(uint_type, "table", 5);
    draft_.tile = draft_.new_array(draft_.any_type(), "tile", draft_.group_size);
    draft_.mailbox = draft_.new_array(draft_.any_type(), "box", draft_.group_size);
    draft_.far_mailbox = draft_.new_array(uint_type, "far_box", items);
    draft_.counter = draft_.new_array(uint_type, "counter", 1);
    draft_.totals = draft_.new_array(uint_type, "totals", atomic_function_count);
    draft_.cells = draft_.new_array(uint_type, "cells", items);
  }

  /// Word `word` of the work-item's own part of the output.
  Expression output_index(std::size_t word) const {
    const std::size_t words = out_.count / product_of(launch_.global);
    return lanewise(uint_type, words == 1 ? "gid" : fmt::format("gid * {}u + {}u", words, word),
                    {draft_.global_id.place().read()},
                    [=](Wide item, Wide, Wide) { return item * words + word; });
  }

  Statement output(const Expression& digest, std::size_t word) const {
    const Expression index = output_index(word);
    if (digest.type.lanes == 1) return assignment(out_.at(index), digest);
    return {fmt::format("vstore{}({}, 0, out + {});\n", digest.type.lanes, digest.text, index.text),
            [=, first = out_.at(index)](Active& active) {
              for (WorkItem* item : active) {
                const Lanes lanes = digest.value(*item);
                for (unsigned i = 0; i < digest.type.lanes; ++i)
                  (&first.lanes(*item))[i] = {lanes[i]};
              }
            }};
  }

  void write_body() {
    Scope scope{draft_.given};
    std::vector<Statement> parts{declarations(draft_, scope, 2 + draft_.roll(4))};
    std::set<unsigned> widths;
    for (const Variable& variable : scope.variables) widths.insert(variable.type.lanes);
    out_ = draft_.new_array(
        uint_type, "out",
        product_of(launch_.global) * std::accumulate(widths.begin(), widths.end(), std::size_t{}));

    const Exit leave{"early returns", out_.at(output_index(0)).text + " = {};\nreturn;", true, true,
                     out_.at(output_index(0))};
    if (draft_.taste("uniform returns") > 2) scope.exits = {leave};
    draft_.statements_left = 4 + static_cast<int>(draft_.roll(20));
    parts.push_back(block(draft_, scope, draft_.statements_left));
    if (draft_.taste("divergent returns") > 1) {
      // No barrier follows, so work-items may now leave one by one.
      Scope tail = scope.inner(false);
      tail.exits = {leave};
      tail.exits[0].uniform = false;
      draft_.statements_left = 3;
      parts.insert(parts.end(), {jump(draft_, tail).value(), block(draft_, tail, 2)});
    }
    std::size_t word = 0;
    for (const unsigned lanes : widths)
      parts.push_back(output(digest_of(scope, lanes), std::exchange(word, word + lanes)));
    const Statement rest = sequence(std::move(parts));
    body_ = sequence({local_setup(draft_, rest.text), rest});
  }

  std::vector<Lanes> first_memory() {
    std::vector<Lanes> memory(draft_.shared_slots());
    for (const SharedArray* array : {&draft_.inputs, &draft_.table, &draft_.totals}) {
      for (std::size_t i = 0; i < array->count; ++i)
        memory[array->slot + i] = {draft_.any_number(uint_type)};
    }
    std::fill_n(&memory[out_.slot], out_.count, Lanes{uint_type.most()});
    return memory;
  }

  std::vector<Lanes> evaluated(std::vector<Lanes> memory) const {
    const std::size_t width = launch_.local[0];
    for (std::size_t group = 0; group < product_of(groups_); ++group) {
      std::vector<WorkItem> items(draft_.group_size,
                                  {std::vector<Lanes>(draft_.own_slots()), &memory});
      Active active;
      for (WorkItem& item : items) {
        const std::size_t id = active.size();
        const auto set = [&](const Variable& to, Wide number) { item.own[to.slot] = {number}; };
        set(draft_.id, id);
        set(draft_.group_id, group);
        set(draft_.global_id, group * draft_.group_size + id);
        set(local_x_, id % width);
        set(global_x_, (launch_.offset.empty() ? 0 : launch_.offset[0]) +
                           group % groups_[0] * width + id % width);
        set(size_x_, width);
        for (const auto& [variable, number] : numbers_) set(variable, number);
        active.push_back(&item);
      }
      body_.run(active);
    }
    return memory;
  }

  static Bytes words_of(const SharedArray& array, const std::vector<Lanes>& memory) {
    std::vector<std::uint32_t> words(array.count);
    for (std::size_t i = 0; i < words.size(); ++i)
      words[i] = static_cast<std::uint32_t>(memory[array.slot + i][0]);
    return bytes_of_each(words);
  }

  std::string constants(const std::vector<Lanes>& memory) const {
    if (!mentions(draft_.preamble + body_.text, draft_.table.name)) return {};
    const Bytes words = words_of(draft_.table, memory);
    return fmt::format("constant uint table[] = {{{}u}};\n\n",
                       fmt::join(view_as<std::uint32_t>(words), "u, "));
  }

  /// Declares them, or adds them to the arguments.
  std::string local_arrays(std::vector<std::string>& parameters) {
    std::string text;
    for (const SharedArray* array : {&draft_.tile, &draft_.mailbox, &draft_.counter}) {
      const Type type = array->type;
      if (!mentions(body_.text, array->name)) continue;
      if (draft_.taste(array->name + " as an argument") < 3) {
        text += fmt::format("local {} {}[{}];\n", type.name(), array->name, array->count);
        continue;
      }
      parameters.push_back(fmt::format("local {} *{}", type.name(), array->name));
      launch_.arguments.emplace_back(
          LocalMemory{array->count * size_of(type.scalar) * (type.lanes == 3 ? 4 : type.lanes)});
    }
    return text;
  }

  std::string ids() const {
    return fmt::format("uint id = {}, group = {};\nuint gid = group * {}u + id;\n",
                       flattened("get_local_id", launch_.local), flattened("get_group_id", groups_),
                       draft_.group_size);
  }

  std::string attribute() const {
    if (draft_.taste("a required size") < 4) return {};
    Sizes sizes = launch_.local;
    sizes.resize(3, 1);
    return fmt::format("__attribute__((reqd_work_group_size({}))) ", fmt::join(sizes, ", "));
  }

  std::string options() {
    std::string chosen =
        draft_.one_of(std::array{"", "", "", "", "", "", "", "", "-cl-opt-disable", "-cl-std=CL1.2",
                                 "-cl-denorms-are-zero", "-cl-fast-relaxed-math"});
    const bool unfixes_bits = chosen == "-cl-fast-relaxed-math" && draft_.taste("reals") > 0;
    return unfixes_bits ? "" : chosen;
  }

  Draft draft_;
  Launch launch_;
  Sizes groups_;
  std::vector<std::pair<Variable, std::uint32_t>> numbers_;  ///< the kernel's scalar arguments
  Variable local_x_, global_x_, size_x_;
  SharedArray out_;
  Statement body_;
};

}  // namespace

Kernel generate(std::uint64_t seed, const Constructs& without) {
  KernelWriter writer(seed, without);
  return {seed, writer.constructs(), without, writer.plan()};
}

Recipe recipe_on(const Kernel& kernel, const DeviceFacts& device) {
  const Program& program = kernel.plan.programs.at(0);
  const auto has = [&](const char* text) { return program.source.find(text) != std::string::npos; };
  const std::size_t items = product_of(std::get<Launch>(kernel.plan.steps.at(0)).local);
  if (items > device.max_work_group_size) return Skip{"needs larger work-groups"};
  // A tile and a mailbox of the widest vectors.
  if (has("local ") && items * 256 + 128 > device.local_memory)
    return Skip{"needs more local memory"};
  if (has("long") && !device.int64) return Skip{"needs 64-bit integers"};
  if ((has("float") || has("atomic_")) && device.profile != "FULL_PROFILE")
    return Skip{"needs the full profile"};
  const int version =
      program.options == "-cl-std=CL1.2" || has("popcount") || has("static ") ? 12 : 11;
  if (!device.has_c_version(version)) return Skip{"needs a newer OpenCL C"};
  return kernel.plan;
}

}  // namespace clbench::generator
