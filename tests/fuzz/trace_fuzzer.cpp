#include <cstdint>
#include <cstdlib>

#include "harness/judge/model/model.hpp"
#include "harness/judge/model/probes.hpp"
#include "plans/trace/stream.hpp"
#include "plans/trace/text.hpp"
#include "support/error.hpp"

// Whatever the reader accepts, `bench` prints, analyses and sends to a worker.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clbench;
  try {
    const trace::Trace read = trace::trace_from({reinterpret_cast<const char*>(data), size});
    trace::trace_text(read);
    model::analyse(read, [](const auto&, const auto&, const auto&) {});
    const trace::Trace probed = model::with_probes(read);
    if (trace::trace_from(stream_of(probed)).calls.size() != probed.calls.size()) std::abort();
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
