#include <cstdlib>

#include "results/signature/signature.hpp"
#include "support/text.hpp"

/// A driver's words wherever the rules read them: in a log, in a symbol and in a module's path.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clbench;
  const std::string text(data, data + size);
  const auto lines = split(text, "\n");
  ThreadStack thread{.running = true};
  for (std::size_t i = 0; i + 1 < lines.size(); i += 2) {
    thread.frames.push_back({.module = std::string(lines[i]), .symbol = std::string(lines[i + 1])});
  }
  for (const Status status : {Status::crash, Status::timeout, Status::build_error}) {
    const Failure failure{.status = status,
                          .signal = "SIGABRT",
                          .threads = {thread},
                          .build_log = text,
                          .output = text};
    if (printable(signatures::signature_of(failure, "kernel/k", {}).title).empty()) std::abort();
  }
  return 0;
}
