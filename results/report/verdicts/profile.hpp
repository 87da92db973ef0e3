#pragma once

// What `bench profile` prints, and the web report shares with it.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/analysis/profile.hpp"
#include "results/report/document.hpp"

namespace clbench::report {

/// Returns "kernels", "builds", "transfers", "other calls" or "idle waits".
std::string_view kind_in_words(EntryKind kind);

/// Returns the driver's name, with the device for any but its first.
std::string device_label(const analysis::DeviceProfile& device);

std::vector<const analysis::DeviceProfile*> timed_devices(const analysis::ProgramProfile& profile);

/// One entry, or a sum of several, on each of some devices.
struct ProfileRow {
  std::string name;
  std::optional<EntryKind> kind;  ///< empty for a sum
  std::uint64_t count = 0;
  std::vector<double> times_ns;
};

/// Returns a row for each entry, in the order of their largest shares on any of the timed devices.
std::vector<ProfileRow> entry_rows(const std::vector<const analysis::DeviceProfile*>& devices);

/// Says which devices have no time, what limits the others', and how they compare.
Document profile_answer(const analysis::ProgramProfile& profile);

/// What is known of a profile beyond its results.
struct ProfileContext {
  Run run;
  std::optional<double> recorded_ns;  ///< the recorded program's own time in its calls
  std::string recorded_on;            ///< the platform and the version of that driver
};

/// The answer, and then the kinds and the entries. Unless `all`, only the longest entries are
/// shown.
Document profile_document(const analysis::ProgramProfile& profile, const ProfileContext& context,
                          bool all);

std::string profile_json(const analysis::ProgramProfile& profile, const ProfileContext& context);

}  // namespace clbench::report
