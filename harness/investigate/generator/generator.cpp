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

Launch any_launch(GeneratorState& state) {
  Launch launch{.kernel = "k"};
  const std::size_t dimensions = state.one_of(std::array{1, 1, 1, 2, 2, 3});
  const bool has_offset = state.one_in(6);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const std::size_t size =
        dimensions == 1 ? state.one_of(std::array{1, 2, 3, 4, 5, 7, 8, 8, 13, 16, 17, 32, 35, 64})
                        : 1 + state.draw(dimensions == 2 ? 5 : 3);
    launch.local.push_back(size);
    launch.global.push_back(size * (1 + state.draw(axis == 0 && size < 32 ? 3 : 2)));
    if (has_offset) launch.offset.push_back(state.draw(9));
  }
  return launch;
}

/// Returns a linear id over the dimensions: `call`(0) + sizes[0] * (`call`(1) + ...).
std::string flattened(const char* call, const Sizes& sizes, std::size_t axis = 0) {
  std::string here = fmt::format("{}({})", call, axis);
  if (axis + 1 == sizes.size()) return here;
  return fmt::format("{} + {} * ({})", here, sizes[axis], flattened(call, sizes, axis + 1));
}

class KernelWriter {
 public:
  KernelWriter(std::uint64_t seed, const Constructs& without)
      : state_(seed, without), launch_(any_launch(state_)) {
    for (std::size_t axis = 0; axis < launch_.local.size(); ++axis)
      groups_.push_back(launch_.global[axis] / launch_.local[axis]);
    state_.group_size = product_of(launch_.local);
    lay_out_memory();
    write_body();
  }

  const Constructs& constructs() const { return state_.constructs(); }

  Plan plan() {
    const std::vector<Lanes> before = first_memory();
    const std::vector<Lanes> after = evaluated(before);
    Plan plan{.timed = false, .oracle = {.assertions = {{launch_.kernel}}}};
    std::vector<std::string> parameters;
    for (const SharedArray* array :
         {&out_, &state_.inputs, &state_.global_exchange_array, &state_.totals, &state_.cells}) {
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
        {constants(before) + state_.preamble +
             fmt::format("kernel {}void {}({}) {}\n", attribute(), launch_.kernel,
                         fmt::join(parameters, ", "), braced(locals + ids() + body_.text)),
         options()}};
    plan.steps = {launch_};
    return plan;
  }

 private:
  Variable add_id_or_argument(std::string text, bool uniform) {
    Variable variable = state_.new_variable(uint_type, "");
    variable.text = std::move(text);
    variable.uniform = uniform;
    return state_.ids_and_arguments.emplace_back(variable);
  }

  void lay_out_memory() {
    const std::size_t items = product_of(launch_.global);
    state_.id = add_id_or_argument("id", false);
    state_.global_id = add_id_or_argument("gid", false);
    state_.group_id = add_id_or_argument("group", true);
    for (const char* name : {"p", "q"}) {
      const Wide number = state_.one_in(2) ? state_.draw(8) : state_.any_number(uint_type);
      numbers_.emplace_back(add_id_or_argument(name, true), static_cast<std::uint32_t>(number));
    }
    local_x_ = add_id_or_argument("((uint)get_local_id(0))", false);
    global_x_ = add_id_or_argument("((uint)get_global_id(0))", false);
    size_x_ = add_id_or_argument("((uint)get_local_size(0))", true);
    state_.inputs = state_.new_array(uint_type, "in", 7);
    state_.table = state_.new_array(uint_type, "table", 5);
    state_.tile = state_.new_array(state_.any_type(), "tile", state_.group_size);
    state_.local_exchange_array = state_.new_array(state_.any_type(), "box", state_.group_size);
    state_.global_exchange_array = state_.new_array(uint_type, "far_box", items);
    state_.counter = state_.new_array(uint_type, "counter", 1);
    state_.totals = state_.new_array(uint_type, "totals", atomic_function_count);
    state_.cells = state_.new_array(uint_type, "cells", items);
  }

  /// Returns the index of word `word` in the work-item's own part of the output.
  Expression output_index(std::size_t word) const {
    const std::size_t words = out_.count / product_of(launch_.global);
    return lanewise(uint_type, words == 1 ? "gid" : fmt::format("gid * {}u + {}u", words, word),
                    {state_.global_id.lvalue().read()},
                    [=](Wide item, Wide, Wide) { return item * words + word; });
  }

  Statement output(const Expression& digest, std::size_t word) const {
    const Expression index = output_index(word);
    if (digest.type.lanes == 1) return assignment(out_.at(index), digest);
    return {fmt::format("vstore{}({}, 0, out + {});\n", digest.type.lanes, digest.text, index.text),
            [=, first = out_.at(index)](ActiveItems& active) {
              for (WorkItem* item : active) {
                const Lanes lanes = digest.value(*item);
                for (unsigned i = 0; i < digest.type.lanes; ++i)
                  (&first.lanes(*item))[i] = {lanes[i]};
              }
            }};
  }

  void write_body() {
    Scope scope{state_.ids_and_arguments};
    std::vector<Statement> parts{declarations(state_, scope, 2 + state_.draw(4))};
    std::set<unsigned> widths;
    for (const Variable& variable : scope.variables) widths.insert(variable.type.lanes);
    out_ = state_.new_array(
        uint_type, "out",
        product_of(launch_.global) * std::accumulate(widths.begin(), widths.end(), std::size_t{}));

    const JumpTarget leave{"early returns", out_.at(output_index(0)).text + " = {};\nreturn;", true,
                           true, out_.at(output_index(0))};
    if (state_.feature_weight("uniform returns") > 2) scope.jump_targets = {leave};
    state_.statements_left = 4 + static_cast<int>(state_.draw(20));
    parts.push_back(block(state_, scope, state_.statements_left));
    if (state_.feature_weight("divergent returns") > 1) {
      // No barrier follows, so work-items may now leave one by one.
      Scope tail = scope.inner(false);
      tail.jump_targets = {leave};
      tail.jump_targets[0].uniform = false;
      state_.statements_left = 3;
      parts.insert(parts.end(), {jump(state_, tail).value(), block(state_, tail, 2)});
    }
    std::size_t word = 0;
    for (const unsigned lanes : widths)
      parts.push_back(output(checksum_of(scope, lanes), std::exchange(word, word + lanes)));
    const Statement rest = sequence(std::move(parts));
    body_ = sequence({local_setup(state_, rest.text), rest});
  }

  std::vector<Lanes> first_memory() {
    std::vector<Lanes> memory(state_.shared_slots());
    for (const SharedArray* array : {&state_.inputs, &state_.table, &state_.totals}) {
      for (std::size_t i = 0; i < array->count; ++i)
        memory[array->slot + i] = {state_.any_number(uint_type)};
    }
    std::fill_n(&memory[out_.slot], out_.count, Lanes{uint_type.most()});
    return memory;
  }

  std::vector<Lanes> evaluated(std::vector<Lanes> memory) const {
    const std::size_t width = launch_.local[0];
    for (std::size_t group = 0; group < product_of(groups_); ++group) {
      std::vector<WorkItem> items(state_.group_size,
                                  {std::vector<Lanes>(state_.private_slots()), &memory});
      ActiveItems active;
      for (WorkItem& item : items) {
        const std::size_t id = active.size();
        const auto set = [&](const Variable& to, Wide number) {
          item.private_memory[to.slot] = {number};
        };
        set(state_.id, id);
        set(state_.group_id, group);
        set(state_.global_id, group * state_.group_size + id);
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
    if (!mentions(state_.preamble + body_.text, state_.table.name)) return {};
    const Bytes words = words_of(state_.table, memory);
    return fmt::format("constant uint table[] = {{{}u}};\n\n",
                       fmt::join(view_as<std::uint32_t>(words), "u, "));
  }

  /// Returns the declarations of some local arrays, and adds the others to the parameters.
  std::string local_arrays(std::vector<std::string>& parameters) {
    std::string text;
    for (const SharedArray* array : {&state_.tile, &state_.local_exchange_array, &state_.counter}) {
      const Type type = array->type;
      if (!mentions(body_.text, array->name)) continue;
      if (state_.feature_weight(array->name + " as an argument") < 3) {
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
                       state_.group_size);
  }

  std::string attribute() const {
    if (state_.feature_weight("a required size") < 4) return {};
    Sizes sizes = launch_.local;
    sizes.resize(3, 1);
    return fmt::format("__attribute__((reqd_work_group_size({}))) ", fmt::join(sizes, ", "));
  }

  std::string options() {
    std::string chosen =
        state_.one_of(std::array{"", "", "", "", "", "", "", "", "-cl-opt-disable", "-cl-std=CL1.2",
                                 "-cl-denorms-are-zero", "-cl-fast-relaxed-math"});
    const bool unfixes_bits =
        chosen == "-cl-fast-relaxed-math" && state_.feature_weight("reals") > 0;
    return unfixes_bits ? "" : chosen;
  }

  GeneratorState state_;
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
  // That is room for a tile and an exchange array of the widest vectors.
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
