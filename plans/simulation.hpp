// What the reference asks of its Oclgrind plugin for one launch, and what the plugin reports.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "plans/layout.hpp"

namespace clbench {

/// The variable that names the folder in which the plugin finds a request and leaves its report.
inline constexpr const char* simulation_folder_variable = "CLBENCH_SIMULATION_FOLDER";
inline constexpr const char* simulation_request_file = "request";
inline constexpr const char* simulation_report_file = "report";

/// One way in which a simulation makes other choices than the first one did, where the
/// specification leaves the choice to the driver.
struct Variation {
  enum class Kind {
    none,
    rounding,          ///< Inexact results move. Seeds 2n and 2n + 1 move them in opposite ways.
    undefined_values,  ///< Unset memory and undefined results hold other bits.
    order,             ///< Work-items run backwards for seed 0, and otherwise interleaved.
    stale_reads,       ///< A read that races with a write sees the value before that write.
    group_size,        ///< The launch gets work-groups of another size.
  };
  /// From this seed on, `rounding` moves only what is about to be compared or made whole, all one
  /// way.
  static constexpr unsigned first_threshold_seed = 14;

  Kind kind = Kind::none;
  unsigned seed = 0;
  unsigned line = 0;  ///< Unless it is 0, only this line's undefined values change.

  bool operator==(const Variation&) const = default;
};

/// What the build options and the devices allow beyond IEEE 754.
struct FloatingPointRules {
  bool relaxed = false;  ///< -cl-unsafe-math-optimizations
  bool finite_only = false;
  bool no_signed_zeros = false;
  bool flushes_floats = false;
  bool flushes_doubles = false;
  bool exact_division = false;  ///< Division and sqrt of floats are correctly rounded.
  bool single_literals =
      false;  ///< A device has no doubles, so a literal such as 0.1 may be a float.
};

struct SimulationRequest {
  Variation variation;
  FloatingPointRules rules;
  /// The work-groups to run, by their linear index. If it is empty, the plugin takes a sample.
  std::vector<std::uint64_t> groups;
  std::uint64_t budget = UINT64_MAX;  ///< A sample grows until it has run this many instructions.
  std::uint64_t limit = UINT64_MAX;   ///< The simulation stops here, even within a work-group.
  bool group_size_is_open = false;    ///< The launch gives no local size.
  /// Each work-item is a group of its own, so that a sample can be smaller than one work-group.
  bool splits_groups = false;
  bool lists_reads = false;
};

/// What a kernel can do with the global memory that one of its arguments points into.
struct ArgumentUse {
  bool may_read = true;
  bool may_write = true;
};

/// What the compiler's IR shows of the code that a kernel can reach.
struct KernelFacts {
  bool is_inexact = false;        ///< Some floating-point result may differ between right drivers.
  bool stores_doubles = false;    ///< It keeps doubles in variables or in memory.
  bool depends_on_group = false;  ///< It asks about work-groups whose size the driver may choose.
  bool needs_groups = false;      ///< It has barriers or local memory, or asks about work-groups.
  bool has_global_atomics = false;
  bool has_ordered_atomics = false;  ///< It exchanges atomically, or uses an atomic's result.
  bool has_exchanges = false;        ///< It may sum reals through atomics, in any order.
  bool uses_addresses = false;       ///< Its results may depend on where its memory lies.
  bool has_program_variables = false;
  bool accesses_depend_on_memory = false;  ///< What it reads may decide which bytes it touches.
  std::vector<ArgumentUse> arguments;
};

/// Something that a kernel did and should not have. It is evidence, and not yet a verdict.
struct Diagnostic {
  enum class Kind {
    fault,              ///< a write out of bounds or a divergent barrier, which nothing excuses
    bad_pointer,        ///< misalignment, forbidden aliasing, or an index that leaves its array
    bad_read,           ///< a read out of bounds
    undefined_value,    ///< an unset value or an overflow, of which a compiler may assume anything
    unspecified_value,  ///< a division by zero, or an argument out of range
    race,
    unfenced_race,  ///< a race across a barrier that does not fence the memory in question
  };
  Kind kind = Kind::fault;
  std::string text;  ///< For a race, it describes the later access.
  unsigned line = 0;
  std::string earlier_text;  ///< For a race, it describes the earlier access.
  unsigned earlier_line = 0;

  bool leaves_a_value_open() const {
    return kind == Kind::undefined_value || kind == Kind::unspecified_value ||
           kind == Kind::bad_read;
  }
};

inline constexpr const char* unset_read_text = "reads a value that was never set";

/// Bytes of the global memory that a kernel's argument points into.
struct MemoryRange {
  std::size_t argument = 0;
  std::size_t offset = 0;  ///< from the start of the whole buffer
  std::size_t bytes = 0;
};

inline constexpr const char* too_long_text = "one work-group takes it too long";

/// What one work-group did. Its ranges are sorted, and those of one list do not touch.
struct SimulatedGroup {
  std::uint64_t index = 0;
  std::uint64_t instructions = 0;
  std::vector<MemoryRange> writes;
  std::vector<MemoryRange> atomics;
  std::vector<MemoryRange> reads;  ///< only if they were asked for
};

struct SimulationReport {
  KernelFacts facts;
  std::array<std::uint64_t, 3> group_counts{};  ///< along each of the three axes
  std::vector<SimulatedGroup> groups;           ///< those that ran to their end, in that order
  std::vector<Diagnostic> diagnostics;
  /// For each argument, the layout of the global memory that it is the first to point into. Any
  /// other argument has a stride of 0.
  std::vector<Layout> layouts;
  std::uint64_t perturbed = 0;  ///< how many results the variation changed
  std::string stop_reason;      ///< why a work-group did not run to its end; empty if all did

  std::uint64_t group_total() const { return group_counts[0] * group_counts[1] * group_counts[2]; }
};

std::string encoded(const SimulationRequest& request);
std::string encoded(const SimulationReport& report);
SimulationRequest decoded_simulation_request(const std::string& bytes);
SimulationReport decoded_simulation_report(const std::string& bytes);

}  // namespace clbench
