#pragma once

// The generator's grammar, listed by the file that defines each production.

#include "harness/investigate/generator/state.hpp"

namespace clbench::generator {

// expressions.cpp
Expression expression(GeneratorState& state, const Scope& scope, Type type, int depth);
/// Makes an expression of this kernel's usual depth.
Expression expression(GeneratorState& state, const Scope& scope, Type type);
/// Makes an `int` that is 0 or 1.
Expression condition(GeneratorState& state, const Scope& scope);
/// Picks some lanes of a vector, or repeats a scalar in each lane.
Expression swizzled(GeneratorState& state, const Expression& from, unsigned lanes);

// operations.cpp, reals.cpp
std::optional<Expression> operator_call(GeneratorState& state, const Scope& scope, Type type,
                                        int depth);
std::optional<Expression> built_in_call(GeneratorState& state, const Scope& scope, Type type,
                                        int depth);
std::optional<Expression> through_float(GeneratorState& state, const Scope& scope, Type type,
                                        int depth);

// variables.cpp
/// Declares a function's variables, and adds them to `scope`.
Statement declarations(GeneratorState& state, Scope& scope, std::size_t count);
Statement declaration(const Variable& variable, const Expression& value);
/// Picks the variable, or some element of it.
Lvalue lvalue_in(GeneratorState& state, const Scope& scope, const Variable& variable);
/// Picks a writable variable whose value may differ between work-items.
Variable any_writable(GeneratorState& state, const Scope& scope);
/// Mixes a value of any type into some variable.
Statement mixed_into_variable(GeneratorState& state, const Scope& scope, const Expression& value);
/// Uses a value whose consumer is left out, so that a bug in it still shows. It draws no number.
Statement kept_alive(const Scope& scope, const Expression& value);
/// Mixes the scope's variables that have this many lanes into a `uint` for each lane.
Expression checksum_of(const Scope& scope, unsigned lanes);

// statements.cpp
/// Makes up to `most` statements.
Statement block(GeneratorState& state, const Scope& scope, std::size_t most);

// control.cpp
std::optional<Statement> branch(GeneratorState& state, const Scope& scope);
std::optional<Statement> loop(GeneratorState& state, const Scope& scope);
std::optional<Statement> switch_statement(GeneratorState& state, const Scope& scope);
std::optional<Statement> labelled_block(GeneratorState& state, const Scope& scope);
std::optional<Statement> jump(GeneratorState& state, const Scope& scope);

// helpers.cpp
std::optional<Statement> helper_call(GeneratorState& state, const Scope& scope);
/// Returns whether `text` has `name` as a word.
bool mentions(const std::string& text, const std::string& name);

// sharing.cpp
std::optional<Statement> lone_barrier(GeneratorState& state, const Scope& scope);
std::optional<Statement> local_exchange(GeneratorState& state, const Scope& scope);
std::optional<Statement> global_exchange(GeneratorState& state, const Scope& scope);
std::optional<Statement> tile_update(GeneratorState& state, const Scope& scope);
std::optional<Statement> local_atomic(GeneratorState& state, const Scope& scope);
std::optional<Statement> global_atomic(GeneratorState& state, const Scope& scope);
std::optional<Statement> atomic_swap(GeneratorState& state, const Scope& scope);
/// Sets the local memory that `body` reads.
Statement local_setup(GeneratorState& state, const std::string& body);
inline constexpr std::size_t atomic_function_count = 7;

}  // namespace clbench::generator
