#include "plans/trace/opencl.hpp"

#include "harness/run/player/breakdown.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "plans/trace/text.hpp"

namespace clbench::player {
namespace {

using trace::Call;
using trace::Function;
using trace::Object;

bool launches_kernel(const Call& call) {
  return call.function == Function::clEnqueueNDRangeKernel ||
         call.function == Function::clEnqueueTask;
}

/// Returns the positions of the launches for which a driver may have to generate code. PoCL does so
/// for each kernel and work-group size, and chooses a size that is left open by the global one.
std::set<std::size_t> first_launches_in(const trace::Trace& trace) {
  std::map<Object, Object> programs;
  std::set<std::tuple<Object, std::string, std::vector<trace::Word>>> seen;
  std::set<std::size_t> positions;
  for (std::size_t position = 0; position < trace.calls.size(); ++position) {
    const Call& call = trace.calls[position];
    if (call.failed()) continue;
    if (call.function == Function::clCreateKernel ||
        call.function == Function::clCreateKernelsInProgram)
      for_each_made(call, [&](Object kernel) { programs[kernel] = call.args[0].object; });
    if (call.function == Function::clCloneKernel)
      programs[call.result.object] = programs[call.args[0].object];
    if (!launches_kernel(call)) continue;
    const trace::Arg& local = call["local_work_size"];
    std::vector<trace::Word> sizes;
    for (const trace::Arg& size : (local.is_null() ? call["global_work_size"] : local).items())
      sizes.push_back(size.number);
    if (seen.emplace(programs[call["kernel"].object], command_entry(trace, call).name, sizes)
            .second)
      positions.insert(position);
  }
  return positions;
}

class Attribution {
 public:
  Attribution(const trace::Trace& trace, const Timeline& timeline)
      : trace_(trace), firsts_(first_launches_in(trace)) {
    share_device_time(timeline.commands);
    for (const HostSpan& span : timeline.host) add_host_time(span);
  }

  std::vector<ProfileEntry> entries() const {
    std::vector<ProfileEntry> all;
    all.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) all.push_back(entry);
    return all;
  }

 private:
  /// A time in which the device ran commands without a pause.
  struct Busy {
    Interval time;
    std::size_t opened_by = 0;  ///< the position of the first of them
  };

  ProfileEntry& entry(const ProfileEntry& named) {
    return entries_.try_emplace({named.kind, named.name}, named).first->second;
  }
  ProfileEntry& first_launch_entry() { return entry({EntryKind::build, first_launches}); }

  void share_device_time(const std::vector<CommandSpan>& commands) {
    std::vector<std::tuple<double, bool, std::size_t>> edges;
    for (const CommandSpan& command : commands) {
      edges.emplace_back(command.time.begin_ns, false, command.position);
      edges.emplace_back(command.time.end_ns, true, command.position);
    }
    std::ranges::sort(edges);
    double share_ns = 0;  // what a command would have been given by now, had it always run
    double last_ns = 0;
    int running = 0;
    for (const auto& [now_ns, ends, position] : edges) {
      if (running > 0) share_ns += (now_ns - last_ns) / running;
      if (running == 0) busy_.push_back({{now_ns, now_ns}, position});
      busy_.back().time.end_ns = last_ns = now_ns;
      running += ends ? -1 : 1;
      entry(command_entry(trace_, trace_.calls[position])).time_ns += ends ? share_ns : -share_ns;
    }
  }

  void add_host_time(const HostSpan& span) {
    const Call& call = trace_.calls[span.position];
    const bool is_first = firsts_.contains(span.position) && span.role == HostSpan::Role::call;
    ProfileEntry& own = entry(host_entry(call, span.role));
    if (span.role != HostSpan::Role::continuation) ++own.count;
    if (is_first) ++first_launch_entry().count;
    if (span.role == HostSpan::Role::call && enqueues_work(call) && own.kind != EntryKind::transfer)
      ++entry(command_entry(trace_, call)).count;
    // A blocking transfer first waits for the commands before it.
    const bool is_blocking_transfer = own.kind == EntryKind::transfer && call.blocks();
    if (is_blocking_transfer) ++entry(host_entry(call, HostSpan::Role::wait)).count;

    double now_ns = span.time.begin_ns;
    while (next_busy_ < busy_.size() && busy_[next_busy_].time.end_ns <= now_ns) ++next_busy_;
    for (std::size_t i = next_busy_; i < busy_.size() && busy_[i].time.begin_ns < span.time.end_ns;
         ++i) {
      const auto& [time, opened_by] = busy_[i];
      ProfileEntry* idle = &own;
      if (is_blocking_transfer && opened_by != span.position)
        idle = &entry(host_entry(call, HostSpan::Role::wait));
      if (is_first || (idle->kind == EntryKind::wait && firsts_.contains(opened_by)))
        idle = &first_launch_entry();
      idle->time_ns += std::max(0.0, time.begin_ns - now_ns);
      now_ns = time.end_ns;
    }
    (is_first ? first_launch_entry() : own).time_ns += std::max(0.0, span.time.end_ns - now_ns);
  }

  const trace::Trace& trace_;
  std::set<std::size_t> firsts_;
  std::vector<Busy> busy_;
  std::size_t next_busy_ = 0;  ///< Those before this one ended before the last host span began.
  std::map<std::pair<EntryKind, std::string>, ProfileEntry> entries_;
};

}  // namespace

bool enqueues_work(const Call& call) {
  const trace::Prototype& prototype = call.prototype();
  return prototype.action == trace::Action::enqueue &&
         prototype.command_type != CL_COMMAND_MARKER &&
         prototype.command_type != CL_COMMAND_BARRIER &&
         prototype.command_type != CL_COMMAND_SVM_FREE;
}

ProfileEntry command_entry(const trace::Trace& trace, const Call& call) {
  if (launches_kernel(call)) {
    const Object kernel = call["kernel"].object;
    const auto described = trace.kernels.find(kernel);
    return {EntryKind::kernel,
            described == trace.kernels.end() ? trace::name_of(kernel) : described->second.name};
  }
  const bool runs_code = call.function == Function::clEnqueueCommandBufferKHR ||
                         call.function == Function::clEnqueueNativeKernel;
  return {runs_code ? EntryKind::kernel : EntryKind::transfer, std::string(call.prototype().name)};
}

ProfileEntry host_entry(const Call& call, HostSpan::Role role) {
  std::string name(call.prototype().name);
  if (role == HostSpan::Role::ending) return {EntryKind::wait, "idle at the end"};
  if (call.prototype().action == trace::Action::wait) return {EntryKind::wait, std::move(name)};
  if (role == HostSpan::Role::wait || call.prototype().action == trace::Action::host)
    return {EntryKind::wait, "idle in " + name};
  if (call.function == Function::clBuildProgram || call.function == Function::clCompileProgram ||
      call.function == Function::clLinkProgram)
    return {EntryKind::build, std::move(name)};
  const bool transfers = enqueues_work(call) && command_entry({}, call).kind == EntryKind::transfer;
  return {transfers ? EntryKind::transfer : EntryKind::call, std::move(name)};
}

std::vector<ProfileEntry> breakdown(const trace::Trace& trace, const Timeline& timeline) {
  return Attribution(trace, timeline).entries();
}

}  // namespace clbench::player
