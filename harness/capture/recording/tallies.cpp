#include "harness/capture/recording/tallies.hpp"

namespace clbench::recording {
namespace {

constexpr std::uint64_t most_probes = 4096;

}  // namespace

std::string_view reason_words(Reason reason) {
  constexpr std::array<std::string_view, static_cast<std::size_t>(Reason::count)> words{
      "enough of its kernel were recorded (--launches)",
      "it equals a recorded launch",
      "copying its memory again would have slowed the program too much",
      "its kernel was not chosen (--kernel)",
      "only the calls were asked for (--calls-only)",
      "there was no room (--max-size)",
      "there was no room in TMPDIR, or within the limit on a file's size (ulimit -f)",
      "its program is built into the driver, or is a binary of over 64 MiB",
      "a macro names one of its headers, and only the compiler can tell which",
      "it may read program-scope variables, whose values cannot be recorded",
      "it uses an extension's memory, such as USM",
      "it reaches memory that it was not given, through system SVM or an undeclared pointer",
      "it ran from a command buffer (cl_khr_command_buffer)",
      "it uses pipes, device queues, SVM atomics or an unusual image, or lacks an argument",
      "it has no work-items",
      "its memory could not be read"};
  return words.at(static_cast<std::size_t>(reason));
}

KernelTally& Tallies::kernel(std::uint64_t key, const std::string& name) {
  key |= 1;
  for (std::uint64_t probe = 0;; ++probe) {
    KernelTally& tally = kernels[((key >> 1) + probe) % kernels.size()];
    std::uint64_t there = 0;
    if (tally.key.compare_exchange_strong(there, key))
      name.copy(tally.name.data(), tally.name.size() - 1);
    if (there == 0 || there == key || probe == most_probes) return tally;
  }
}

bool Tallies::is_new(std::uint64_t key) {
  key |= 1;
  for (std::uint64_t probe = 0; probe < most_probes; ++probe) {
    std::uint64_t there = 0;
    if (seen[((key >> 1) + probe) % seen.size()].compare_exchange_strong(there, key)) return true;
    if (there == key) return false;
  }
  return true;
}

}  // namespace clbench::recording
