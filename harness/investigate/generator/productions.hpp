#pragma once

// The grammar: what each file of the generator makes.

#include "harness/investigate/generator/draft.hpp"

namespace clbench::generator {

// expressions.cpp
Expression expression(Draft& draft, const Scope& scope, Type type, int depth);
/// At the depth that this kernel likes.
Expression expression(Draft& draft, const Scope& scope, Type type);
/// An `int` that is 0 or 1.
Expression condition(Draft& draft, const Scope& scope);
/// Some lanes of a vector, or a scalar in each lane.
Expression swizzled(Draft& draft, const Expression& from, unsigned lanes);

// operations.cpp, reals.cpp
std::optional<Expression> operator_call(Draft& draft, const Scope& scope, Type type, int depth);
std::optional<Expression> built_in_call(Draft& draft, const Scope& scope, Type type, int depth);
std::optional<Expression> through_reals(Draft& draft, const Scope& scope, Type type, int depth);

// variables.cpp
/// Declares a function's variables, and adds them to `scope`.
Statement declarations(Draft& draft, Scope& scope, std::size_t count);
Statement declaration(const Variable& variable, const Expression& value);
/// The variable, or some element of it.
Place place_in(Draft& draft, const Scope& scope, const Variable& variable);
/// One that may differ between work-items.
Variable any_writable(Draft& draft, const Scope& scope);
/// Mixes a value of any type into some variable.
Statement absorbed(Draft& draft, const Scope& scope, const Expression& value);
/// For a value whose user is left out: a bug in it must still show. It rolls no dice.
Statement kept_alive(const Scope& scope, const Expression& value);
/// All that the scope's variables of so many lanes hold, as a `uint` in each lane.
Expression digest_of(const Scope& scope, unsigned lanes);

// statements.cpp
/// Up to `most` statements.
Statement block(Draft& draft, const Scope& scope, std::size_t most);

// control.cpp
std::optional<Statement> branch(Draft& draft, const Scope& scope);
std::optional<Statement> loop(Draft& draft, const Scope& scope);
std::optional<Statement> switch_statement(Draft& draft, const Scope& scope);
std::optional<Statement> labelled_block(Draft& draft, const Scope& scope);
std::optional<Statement> jump(Draft& draft, const Scope& scope);

// helpers.cpp
std::optional<Statement> helper_call(Draft& draft, const Scope& scope);
/// Whether `text` has `name` as a word.
bool mentions(const std::string& text, const std::string& name);

// sharing.cpp
std::optional<Statement> lone_barrier(Draft& draft, const Scope& scope);
std::optional<Statement> local_exchange(Draft& draft, const Scope& scope);
std::optional<Statement> global_exchange(Draft& draft, const Scope& scope);
std::optional<Statement> tile_update(Draft& draft, const Scope& scope);
std::optional<Statement> local_atomic(Draft& draft, const Scope& scope);
std::optional<Statement> global_atomic(Draft& draft, const Scope& scope);
std::optional<Statement> atomic_swap(Draft& draft, const Scope& scope);
/// Sets the local memory that `body` reads.
Statement local_setup(Draft& draft, const std::string& body);
inline constexpr std::size_t atomic_function_count = 7;

}  // namespace clbench::generator
