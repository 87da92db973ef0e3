#pragma once

#include <cstddef>
#include <span>

namespace clbench::analysis {

/// How a case fared on an earlier night that a gate judged, beside its failure of tonight.
enum class EarlierNight { passed, failed_alike, failed_otherwise };

/// How tonight's failure stands to those that gates have reported.
enum class Recurrence {
  first,       ///< No gate has reported it lately.
  continuing,  ///< A gate has reported it, and the case has not passed since.
  again,       ///< It was mended, and is back.
  flaky,       ///< It keeps coming and going.
  persistent,  ///< It used to come and go, and has now stayed for longer than a flake would.
};

/// How many earlier nights can show that a failure is flaky.
inline constexpr std::size_t flake_memory = 30;

/// `nights` are oldest first, and a failure is forgotten unless it is among the last `recent`.
/// `passed_an_attempt` says that tonight's case did not fail every time that it was tried.
Recurrence recurrence_of(std::span<const EarlierNight> nights, std::size_t recent,
                         bool passed_an_attempt);

/// Whether the gate has nothing new to say of such a failure.
inline bool is_known(Recurrence recurrence) {
  return recurrence == Recurrence::continuing || recurrence == Recurrence::flaky;
}

}  // namespace clbench::analysis
