// Times the validation of recordings with 1,000 buffers, from reading the file to the findings.
// Usage: validate-benchmark [CALLS...]   (default: 100000 1000000)

#include "plans/trace/opencl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "harness/capture/recording/file.hpp"
#include "harness/judge/validate/program.hpp"
#include "plans/plan.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/stream.hpp"

namespace clbench {
namespace {

using trace::Arg;
using trace::Builder;
using trace::Object;
using enum trace::Function;

/// Launches, copies and fills on four queues, one of them out of order. The host never waits, so no
/// command can be forgotten. Events order the commands, but for one wait in a thousand.
std::string stream_with(std::size_t count) {
  Builder calls;
  const Object context = calls.context();
  const std::array queues{calls.queue(context), calls.queue(context), calls.queue(context),
                          calls.queue(context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  const Object kernel =
      calls.kernel(context, "kernel void k(global int* a) { a[get_global_id(0)] += 1; }", "k");
  std::vector<Object> buffers(1000), last_events(buffers.size());
  for (Object& buffer : buffers) buffer = calls.buffer(context, 256);
  for (std::uint64_t step = 0; calls.trace().calls.size() < count; ++step) {
    const std::size_t at = random_bits(1, step) % buffers.size();
    Builder::Args args{{"command_queue", queues.at(random_bits(2, step) % queues.size())},
                       {"event", Builder::wanted()}};
    if (last_events[at] && step % 1000 != 0)
      args.emplace_back("event_wait_list", Arg::list({last_events[at]}));
    const std::array functions{clEnqueueNDRangeKernel, clEnqueueCopyBuffer, clEnqueueFillBuffer};
    const std::array<Builder::Args, 3> own{
        {{{"kernel", kernel}, {"global_work_size", Arg::list({64})}},
         {{"src_buffer", buffers[at]},
          {"dst_buffer", buffers[at]},
          {"dst_offset", 128},
          {"size", 128}},
         {{"buffer", buffers[at]}, {"pattern", Arg::text("fill")}, {"size", 256}}}};
    if (step % 3 == 0)
      calls.add(clSetKernelArg, {{"kernel", kernel}, {"arg_size", 8}, {"arg_value", buffers[at]}});
    std::ranges::copy(own.at(step % 3), std::back_inserter(args));
    const Object earlier = std::exchange(last_events[at], calls.add(functions.at(step % 3), args));
    if (earlier) calls.add(clReleaseEvent, {{"event", earlier}});
  }
  return stream_of(calls.trace());
}

void measure(std::size_t count) {
  const TemporaryFolder folder;
  const auto file = folder.path() / "calls.clrec";
  recording::write_recording(file, {}, {}, {stream_with(count)});
  const std::clock_t start = std::clock();
  const Stopwatch wall;
  const validate::Validation validation = validate::validate_recording(file, {});
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::uint64_t hazards = 0;
  for (const validate::Finding& finding : validation.findings)
    hazards += finding.kind == "hazard" ? finding.count : 0;
  fmt::print(
      "{} calls, {} hazards: {:.2f} s, of which {:.2f} s of its own CPU time, or {:.1f} us a "
      "call\n",
      validation.calls, hazards, wall.elapsed().count(), seconds,
      1e6 * seconds / static_cast<double>(validation.calls));
  for (const std::string& note : validation.notes) fmt::print("  {}\n", note);
}

}  // namespace
}  // namespace clbench

int main(int argc, char** argv) {
  std::vector<std::string> counts(argv + 1, argv + argc);
  if (counts.empty()) counts = {"100000", "1000000"};
  for (const std::string& count : counts) clbench::measure(std::stoul(count));
  return 0;
}
