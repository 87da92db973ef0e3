#pragma once

// What the parts of the generator share. A seed must give one kernel under every C++ compiler, so
// no call takes two arguments that each roll the dice.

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
  std::size_t count = 0;  ///< of an array's elements; 0 for no array
  bool uniform = false;   ///< equal in all work-items of a group
  bool writable = false;

  Place place(std::size_t element = 0) const;
};

/// An array in local, global or constant memory.
struct SharedArray {
  Type type;
  std::string name;
  Slot slot = 0;
  std::size_t count = 0;

  Place at(const Expression& index) const;
};

/// Where a `break`, `continue`, `goto` or `return` leads.
struct Exit {
  std::string_view construct;
  std::string text;      ///< with {} for the result, if there is one
  bool uniform = false;  ///< it may skip a barrier, so all work-items take it or none
  bool exists = true;    ///< false if what it leaves was left out
  std::optional<Place> result;
  std::shared_ptr<Active> waiting = std::make_shared<Active>();

  /// Lets those that took it go on.
  void release(Active& active) const;
};

struct Scope {
  std::vector<Variable> variables;
  std::vector<Exit> exits;
  bool uniform = true;  ///< all work-items of a group come here together, or none does
  bool reads_tile = true;
  int depth = 0;
  std::size_t trips = 1;  ///< at most, of the loops around it

  /// For expressions that must be equal throughout a group.
  Scope only_uniform() const;
  /// A block within it.
  Scope inner(bool stays_uniform) const;
};

/// A kernel in the making.
class Draft {
 public:
  Draft(std::uint64_t seed, Constructs without);

  /// From 0 to `count` - 1.
  std::size_t roll(std::size_t count);
  bool one_in(std::size_t count) { return roll(count) == 0; }
  template <class Range>
  auto one_of(const Range& choices) {
    return choices[roll(std::size(choices))];
  }

  /// How much this kernel likes a feature, from 0 to 4. Half of all features get 0, since a bug
  /// that one feature hides shows only in kernels without it (Groce and others, "Swarm testing").
  std::size_t taste(std::string_view feature) const;

  /// One of `choices`, each by its `weight` and this kernel's taste for its `name`. The first is
  /// always to its taste.
  template <class Range>
  const auto& favourite_of(const Range& choices) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < std::size(choices); ++i)
      indices.insert(indices.end(), choices[i].weight * (i == 0 ? 2 : taste(choices[i].name)), i);
    return choices[one_of(indices)];
  }

  /// False if the construct is to be left out. The dice must then be rolled all the same, so that
  /// the rest of the kernel stays as it is.
  bool keeps(std::string_view construct);
  const Constructs& constructs() const { return constructs_; }

  /// One of the few types that this kernel uses.
  Type any_type() { return one_of(types_); }
  Wide any_number(Type type);

  std::string new_name(std::string_view prefix);
  Variable new_variable(Type type, std::string_view prefix, std::size_t count = 0);
  SharedArray new_array(Type type, std::string name, std::size_t count);
  std::size_t own_slots() const { return own_slots_; }
  std::size_t shared_slots() const { return shared_slots_; }

  int statements_left = 0;
  std::string preamble;  ///< structs and helpers

  // What every function of the kernel can see.
  std::size_t group_size = 1;
  std::vector<Variable> given;
  Variable id, global_id, group_id;  ///< all three count through the dimensions
  SharedArray inputs, table;         ///< never written
  SharedArray tile;                  ///< local; written only between two barriers
  SharedArray mailbox, far_mailbox;  ///< local and global; read only between two barriers
  SharedArray counter;               ///< local
  SharedArray totals;                ///< global; a word for each atomic function
  SharedArray cells;                 ///< global; a word for each work-item

 private:
  std::uint64_t seed_;
  std::uint64_t rolls_ = 0;
  Constructs without_;
  Constructs constructs_;
  std::vector<Type> types_;
  std::size_t names_ = 0;
  std::size_t own_slots_ = 0;
  std::size_t shared_slots_ = 0;
};

/// A way to make a piece of a kernel. It gives nothing where it does not apply.
template <class Made, class... Given>
struct Production {
  std::string_view name;
  std::size_t weight = 1;
  std::optional<Made> (*make)(Draft&, const Scope&, Given...);
};

}  // namespace clbench::generator
