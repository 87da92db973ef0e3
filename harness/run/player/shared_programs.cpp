#include "plans/trace/opencl.hpp"

#include "harness/run/player/shared_programs.hpp"

#include <algorithm>

#include "harness/judge/model/known_kernels.hpp"

namespace clbench::player {
namespace {

std::string source_of(const Call& call) { return call["strings"].item(0).data().text(); }

/// Whether the call makes the trace's first program of a known kernel, in its first context, and
/// whether the next call is that program's only build and has no options.
bool makes_shared_program(const trace::Trace& trace, std::size_t position) {
  const std::vector<Call>& calls = trace.calls;
  const Call& creation = calls[position];
  if (creation.function != Function::clCreateProgramWithSource || position + 1 == calls.size() ||
      !model::is_plain_context(calls[0]) || creation["context"].object != calls[0].result.object ||
      creation["strings"].items().size() != 1 || !model::is_known_source(source_of(creation)))
    return false;
  const Object program = creation.result.object;
  const Call& build = calls[position + 1];
  const auto builds_program = [&](const Call& call) {
    return (call.function == Function::clBuildProgram ||
            call.function == Function::clCompileProgram) &&
           call.args[0].object == program;
  };
  const auto has_same_source = [&](const Call& call) {
    return call.function == creation.function && source_of(call) == source_of(creation);
  };
  return build.function == Function::clBuildProgram && builds_program(build) &&
         std::all_of(build.args.begin() + 1, build.args.end(), std::mem_fn(&Arg::is_null)) &&
         std::ranges::count_if(calls, builds_program) == 1 &&
         &*std::ranges::find_if(calls, has_same_source) == &creation;
}

bool has_shared_program(const trace::Trace& trace) {
  for (std::size_t position = 0; position < trace.calls.size(); ++position) {
    if (makes_shared_program(trace, position)) return true;
  }
  return false;
}

}  // namespace

Word SharedPrograms::result_of(const trace::Trace& trace, std::size_t position, Target& target,
                               const std::function<Word()>& invoke) {
  const auto shared = [&](Word& handle, Function retain) {
    if (handle == 0) handle = invoke();
    if (handle != 0) target.ask(retain, {handle});
    return handle;
  };
  const Call& call = trace.calls[position];
  // A GPU takes as long to make a context as to run a hundred short traces.
  const bool is_gpu = (target.info.number(CL_DEVICE_TYPE).value_or(0) & CL_DEVICE_TYPE_GPU) != 0;
  if (position == 0 && model::is_plain_context(call) && (is_gpu || has_shared_program(trace)))
    return shared(context_, Function::clRetainContext);
  if (makes_shared_program(trace, position))
    return shared(programs_[source_of(call)], Function::clRetainProgram);
  if (position == 0 || !makes_shared_program(trace, position - 1)) return invoke();
  const Word program = target.handle(call.args[0].object);
  const Word status = built_.contains(program) ? 0 : invoke();
  if (static_cast<std::int32_t>(status) == 0) built_.insert(program);
  return status;
}

}  // namespace clbench::player
