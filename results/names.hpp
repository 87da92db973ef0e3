#pragma once

#include <optional>
#include <string_view>

#include "results/result.hpp"

namespace clbench {

// The spellings in JSON and in the database. They never change.
std::string_view name_of(Status status);
std::string_view name_of(Phase phase);
std::string_view name_of(WrongKind kind);
std::string_view name_of(Clock clock);
std::string_view name_of(Pairing pairing);

/// A cure's name, such as "passes without shifts". Signature ids are made from it.
std::string cure_name(const Cure& cure);

/// The inverse of cure_name. It returns nothing for an empty name.
std::optional<Cure> cure_named(std::string_view name);

/// The inverse of name_of. Throws std::invalid_argument for any other name.
template <class Enum>
Enum named(std::string_view name);

/// Whether the status is none of `pass`, `skip` and `unchecked`.
bool is_failure(Status status);

/// A case id's first part: "matmul" for "matmul/tuned/f32/n:1000".
std::string_view family_of(std::string_view case_id);

/// How the reason for a skip starts if the device does not claim what the case is about.
inline constexpr const char* unclaimed_feature = "the device does not claim ";

}  // namespace clbench
