#pragma once

// Where a program's time went in each round, and how a result keeps that.

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "results/profile.hpp"
#include "results/result.hpp"

namespace clbench {

inline constexpr std::array entry_kinds{EntryKind::kernel, EntryKind::build, EntryKind::transfer,
                                        EntryKind::call, EntryKind::wait};

/// Returns "kernel", "build", "transfer", "call" or "wait".
std::string_view kind_name(EntryKind kind);

/// The id of a case that times a recording's calls ends in one of these.
inline constexpr std::string_view cold_time_suffix = "/time";
inline constexpr std::string_view warm_time_suffix = "/time-warm";
bool is_profile_case(std::string_view case_id);

/// One entry, with its time in every round.
struct EntryRounds {
  EntryKind kind = EntryKind::call;
  std::string name;
  std::uint64_t count = 0;
  std::vector<double> rounds_ns;
};

/// Joins the entries of each round by their kinds and names. A round may list an entry several
/// times, once for each of the program's processes.
std::vector<EntryRounds> joined_rounds(std::span<const std::vector<ProfileEntry>> rounds);

/// Returns the file in which a result keeps its entries.
KeptFile profile_file(std::span<const EntryRounds> entries);

/// Returns the entries of a timed result that was read with its files. There are none if it has no
/// such file, or if that does not hold a time for each of the result's rounds.
std::vector<EntryRounds> profile_of(const Result& result);

}  // namespace clbench
