#pragma once

// The state that the parts of the generator share. A seed must give one kernel under every C++
// compiler, so no call takes two arguments that each draw a random number.

#include <memory>
#include <optional>
#include <set>
#include <span>

#include "harness/investigate/generator/generator.hpp"
#include "harness/investigate/generator/values.hpp"

namespace clbench::generator {

struct Variable {
  Type type;
  std::string text;
  Slot slot = 0;
  std::size_t count = 0;  ///< the number of elements, or 0 if it is no array
  bool uniform = false;   ///< equal in all work-items of a group
  bool writable = false;

  Lvalue lvalue(std::size_t element = 0) const;
};

/// An array in local, global or constant memory.
struct SharedArray {
  Type type;
  std::string name;
  Slot slot = 0;
  std::size_t count = 0;

  Lvalue at(const Expression& index) const;
};

/// Where a `break`, `continue`, `goto` or `return` leads.
struct JumpTarget {
  std::string_view construct;
  std::string text;      ///< with {} for the result, if there is one
  bool uniform = false;  ///< it may skip a barrier, so all work-items take it or none
  bool exists = true;    ///< false if the construct that it leaves was left out
  std::optional<Lvalue> result;
  std::shared_ptr<ActiveItems> waiting = std::make_shared<ActiveItems>();

  /// Makes the work-items that jumped here active again.
  void resume(ActiveItems& active) const;
};

struct Scope {
  std::vector<Variable> variables;
  std::vector<JumpTarget> jump_targets;
  bool uniform = true;  ///< all work-items of a group come here together, or none does
  bool reads_tile = true;
  int depth = 0;
  std::size_t trips = 1;  ///< the most iterations of the loops around it

  /// Returns the scope for expressions that must be equal throughout a group.
  Scope only_uniform() const;
  /// Returns the scope of a block within this one.
  Scope inner(bool stays_uniform) const;
};

/// The random numbers, names and memory of the kernel that is being generated.
class GeneratorState {
 public:
  GeneratorState(std::uint64_t seed, Constructs without);

  /// Draws a number from 0 to `count` - 1.
  std::size_t draw(std::size_t count);
  bool one_in(std::size_t count) { return draw(count) == 0; }
  template <class Range>
  auto one_of(const Range& choices) {
    return choices[draw(std::size(choices))];
  }

  /// Returns a feature's weight in this kernel, from 0 to 4. Half of all features get 0, since a
  /// bug that one feature hides shows only in kernels without it (Groce and others, "Swarm
  /// testing").
  std::size_t feature_weight(std::string_view feature) const;

  /// Draws one of `choices`, each by its `weight` times the feature weight of its `name`. The first
  /// choice can always be drawn.
  template <class Range>
  const auto& weighted_choice(const Range& choices) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < std::size(choices); ++i)
      indices.insert(indices.end(),
                     choices[i].weight * (i == 0 ? 2 : feature_weight(choices[i].name)), i);
    return choices[one_of(indices)];
  }

  /// Notes that the kernel uses the construct, or returns false if that is to be left out. The
  /// caller must then draw the same random numbers all the same, so that the rest of the kernel
  /// stays as it is.
  bool uses(std::string_view construct);
  const Constructs& constructs() const { return constructs_; }

  /// Draws one of the few types that this kernel uses.
  Type any_type() { return one_of(types_); }
  Wide any_number(Type type);

  std::string new_name(std::string_view prefix);
  Variable new_variable(Type type, std::string_view prefix, std::size_t count = 0);
  SharedArray new_array(Type type, std::string name, std::size_t count);
  std::size_t private_slots() const { return private_slots_; }
  std::size_t shared_slots() const { return shared_slots_; }

  int statements_left = 0;
  std::string preamble;  ///< structs and helpers

  // Every function of the kernel can see these.
  std::size_t group_size = 1;
  std::vector<Variable> ids_and_arguments;
  Variable id, global_id, group_id;  ///< linear ids, over all the dimensions
  SharedArray inputs, table;         ///< never written
  SharedArray tile;                  ///< local; written only between two barriers
  SharedArray local_exchange_array,
      global_exchange_array;  ///< local and global; read only between two barriers
  SharedArray counter;        ///< local
  SharedArray totals;         ///< global; a word for each atomic function
  SharedArray cells;          ///< global; a word for each work-item

 private:
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  Constructs without_;
  Constructs constructs_;
  std::vector<Type> types_;
  std::size_t names_ = 0;
  std::size_t private_slots_ = 0;
  std::size_t shared_slots_ = 0;
};

/// A way to make a piece of a kernel. It returns nothing where it does not apply.
template <class Made, class... Given>
struct Production {
  std::string_view name;
  std::size_t weight = 1;
  std::optional<Made> (*make)(GeneratorState&, const Scope&, Given...);
};

}  // namespace clbench::generator
