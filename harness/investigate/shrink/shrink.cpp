#include "harness/investigate/shrink/shrink.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <deque>
#include "harness/capture/recording/file.hpp"
#include "harness/investigate/shrink/cvise.hpp"
#include "harness/investigate/shrink/passes.hpp"
#include "harness/investigate/shrink/tools.hpp"
#include "harness/run/drivers/host.hpp"
#include "plans/build_options.hpp"
#include "support/error.hpp"
#include "support/output.hpp"

namespace clbench::shrink {
namespace {

constexpr const char* state_file = "shrinking.clrec";

/// One source, and buffers that can be cut.
Plan simplified(Plan plan, std::size_t program) {
  Program one = plan.programs.at(program);
  Program whole;
  for (const Program* source : sources_of(one)) {
    if (source->is_spirv)
      throw InputError(
          "the failing program is SPIR-V, which has no source to shrink and which Oclgrind cannot "
          "check");
    whole.source += source->source + '\n';
    whole.options = source->options;
  }
  for (Buffer& buffer : plan.buffers) buffer.contents = snapshot_of(initial_bytes(buffer));
  for (Step& step : plan.steps) std::get<Launch>(step).program = 0;
  return {.programs = {std::move(whole)},
          .buffers = std::move(plan.buffers),
          .steps = std::move(plan.steps),
          .timed = false};
}

/// Calls `take` with each launch alone, on the memory that the steps before it leave, until that
/// returns true. A failure in a build gets each program alone.
template <class Take>
void for_each_start(const Plan& plan, const Failure& failure, Interestingness& judge, Take take) {
  for (std::size_t i = 0; failure.activity.phase <= Phase::build &&
                          failure.activity.kernel.empty() && i < plan.programs.size();
       ++i) {
    if (take(simplified({.programs = plan.programs}, i))) return;
  }
  for (std::size_t step = 0; step < plan.steps.size(); ++step) {
    const auto* launch = std::get_if<Launch>(&plan.steps[step]);
    if (launch == nullptr) continue;
    Plan alone = plan;
    alone.steps.resize(step);
    if (const auto memory = step == 0 ? std::nullopt : judge.outputs_of(alone)) {
      for (std::size_t i = 0; i < memory->size(); ++i) alone.buffers[i].contents = (*memory)[i];
    }
    alone.steps = {*launch};
    remove_idle_buffers(alone);
    if (take(simplified(std::move(alone), launch->program))) return;
  }
}

/// A few work-groups of a launch that is too large for the simulator. Nothing if it is small.
std::optional<Plan> first_groups_of(Plan plan) {
  constexpr std::size_t most_items = 4096;
  std::size_t items = 1;
  Launch* launch = plan.steps.empty() ? nullptr : &std::get<Launch>(plan.steps[0]);
  for (std::size_t axis = 0; launch != nullptr && axis < launch->global.size(); ++axis) {
    items *= launch->global[axis];
    launch->global[axis] =
        std::min(launch->global[axis], launch->local.empty() ? 16 : 2 * launch->local[axis]);
  }
  return items > most_items ? std::optional(std::move(plan)) : std::nullopt;
}

bool is_saved_state(const std::filesystem::path& file) {
  if (!recording::is_recording(file)) return false;
  const std::vector<std::string> command = recording::RecordingFile(file).summary().command;
  return command.size() == 3 && command[0] == "bench" && command[1] == "shrink";
}

std::optional<Plan> saved_plan(const ShrinkRequest& request) {
  if (!recording::is_recording(request.folder / state_file)) return std::nullopt;
  recording::RecordingFile saved(request.folder / state_file);
  if (saved.summary().command != std::vector<std::string>{"bench", "shrink", request.signature} ||
      saved.launches().size() != 1)
    return std::nullopt;
  return simplified(saved.launches()[0].plan, 0);
}

void save(const ShrinkRequest& request, const Plan& plan) {
  create_directories(request.folder);
  recording::write_recording(
      request.folder / state_file,
      {.command = {"bench", "shrink", request.signature}, .clbench_version = CLBENCH_VERSION},
      {{.number = 1,
        .kernel = kernel_in(plan),
        .plan = plan,
        .end = recording::LaunchEnd::unfinished}});
}

/// The plan to start from. It calibrates the judge.
Plan first_plan(supervisor::Supervisor& supervisor, const ShrinkRequest& request,
                Interestingness& judge, std::ostream& log) {
  const Method untried = judge.method();
  std::optional<Plan> found;
  std::optional<Assessment> refusal;
  const auto recurs = [&](const Plan& plan) {
    judge.use(untried);
    const Assessment assessment = judge.calibrate(plan);
    if (assessment.objection.empty()) found = plan;
    if (!refusal || !refusal->is_invalid) refusal = assessment;
    return found.has_value();
  };
  if (const auto saved = saved_plan(request); saved && recurs(*saved)) {
    log << "Going on from " << (request.folder / state_file).string() << '\n';
    return *saved;
  }
  const auto recurs_at_some_size = [&](const Plan& plan) {
    const auto smaller = first_groups_of(plan);
    return (smaller && recurs(*smaller)) || recurs(plan);
  };
  for_each_start(request.plan, request.bug.failure, judge, [&](const Plan& plan) {
    if (recurs_at_some_size(judge.repaired(plan))) return true;
    // A conversion inside a macro can be given its cast only after preprocessing.
    const auto expanded = refusal->is_invalid
                              ? preprocessed(supervisor, plan.programs[0], judge.device())
                              : std::nullopt;
    if (!expanded) return false;
    Plan plain = plan;
    plain.programs[0].source = *expanded;
    return recurs_at_some_size(judge.repaired(plain));
  });
  if (found) return *found;
  if (!refusal)
    throw InputError(
        "the failure is in no kernel's build or launch, so there is nothing to shrink");
  throw InputError(
      refusal->is_invalid
          ? "the kernel is invalid from the start, so its failure shows no driver's bug. " +
                refusal->objection
          : "the failure does not recur in one checked launch: " + refusal->objection);
}

std::size_t lines_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

void reduce(supervisor::Supervisor& supervisor, Reducer<Plan>& reducer, const DeviceFacts& device,
            const std::function<Seconds()>& time_left, std::ostream& log) {
  const Stopwatch own;
  Plan plain = reducer.history().back();
  Program& program = plain.programs[0];
  const std::string bare = text_of(code_of(program.source));
  const auto try_source = [&](const std::string& source) {
    return program.source = source, reducer.try_value(plain, "comments and macros");
  };
  const auto expanded = bare.find('#') == std::string::npos && !has_option(program.options, "-D")
                            ? std::nullopt
                            : preprocessed(supervisor, program, device);
  if (!expanded || !try_source(text_of(code_of(*expanded)))) try_source(bare);
  reducer.run(plan_passes());

  // C-Vise knows nothing of OpenCL C, and so is slow. It gets time in proportion to what is left to
  // gain.
  constexpr std::size_t few_statements = 12;
  for (const Seconds spent = own.elapsed();;) {
    const std::size_t accepted = reducer.history().size();
    const std::size_t statements =
        statements_in(code_of(reducer.history().back().programs[0].source));
    const bool brief = statements <= few_statements;
    try {
      run_cvise(supervisor, reducer,
                std::min(time_left(), std::max(Seconds(3), brief ? spent / 6 : spent)), brief);
    } catch (const CviseFailed& failure) {
      log << "bench: C-Vise failed, so only the built-in passes were used: " << failure.what()
          << '\n';
    }
    if (time_left() <= Seconds{}) throw OutOfTime();
    if (reducer.history().size() == accepted) return;
    reducer.run(plan_passes());
    if (statements_in(code_of(reducer.history().back().programs[0].source)) >= statements) return;
  }
}

}  // namespace

Shrunk shrink(jobs::RunContext& context, const std::vector<drivers::Driver>& drivers,
              const ShrinkRequest& request, std::ostream& log) {
  require_tools();
  require_replaceable(request.folder / state_file, "the state of `bench shrink`", is_saved_state);
  const Stopwatch clock;
  const Failure& failure = request.bug.failure;
  const bool hangs = failure.status == Status::timeout;
  // Each step that keeps a hang costs a whole timeout. The result must outlast a longer one.
  Method careful{.limits = {Seconds(hangs ? std::min(failure.timeout_s.value_or(60), 15.0) : 60),
                            drivers::available_memory() / 4}};
  Method quick = careful;
  if (hangs) quick.limits.timeout = std::min(careful.limits.timeout, Seconds(4));

  std::deque<Interestingness> judges;
  judges.emplace_back(context, drivers, request.bug, request.device, quick);
  const Plan first = first_plan(context.supervisor, request, judges.front(), log);
  const Method method = judges.front().method();
  if (method.control.empty())
    log << "bench: there is no second driver that gets it right, so Oclgrind alone says what is "
           "right\n";
  if (method.repetition.attempts > 1)
    log << fmt::format("It does not fail every time, so each step gets up to {} tries.\n",
                       method.repetition.attempts);
  while (judges.size() < request.threads)
    judges.emplace_back(context, drivers, request.bug, request.device, method);

  Shrunk shrunk{.control = method.control, .limits = careful.limits};
  for (Program program : request.plan.programs) {
    for (const Program* source : sources_of(program))
      shrunk.extent.size_before += lines_in(formatted(context.supervisor, source->source));
  }
  const auto time_left = [&] { return request.time.value_or(Seconds(1e7)) - clock.elapsed(); };
  std::size_t shown = 0;
  std::atomic<unsigned> clarity = 0;
  const auto is_interesting = [&](const Plan& plan, std::size_t thread) {
    if (time_left() <= Seconds{}) throw OutOfTime();
    const Assessment assessment = judges[thread].judge(plan);
    if (!assessment.objection.empty()) return false;
    if ((clarity & ~assessment.clarity) != 0) return false;
    clarity |= assessment.clarity;
    return true;
  };
  const auto accepted = [&](const Plan& plan, const char* pass, std::size_t tries) {
    save(request, plan);
    const std::size_t statements = statements_in(code_of(plan.programs[0].source));
    if (std::exchange(shown, statements) != statements)
      log << fmt::format("[{:4.0f} s] about {} lines, after {} tries ({})\n",
                         clock.elapsed().count(), statements, tries, pass)
          << std::flush;
  };
  clarity = judges.front().judge(first).clarity;
  Reducer<Plan> reducer(first, judges.size(), {is_interesting, fingerprint_of, accepted});
  try {
    reduce(context.supervisor, reducer, judges.front().device(), time_left, log);
  } catch (const OutOfTime&) {
    shrunk.extent.stopped = true;
  } catch (const supervisor::Interrupted&) {
    shrunk.extent.stopped = shrunk.extent.interrupted = true;
    judges.clear();
    context.supervisor.forget_interruption();
    log << "\nChecking the best so far; Ctrl-C again gives up.\n";
  }
  judges.clear();

  // In new processes, with the patience of an ordinary run, and as it will be written.
  Method last = method;
  last.fresh = true;
  last.limits = careful.limits;
  last.repetition.attempts *= 2;

  Interestingness judge(context, drivers, request.bug, request.device, last);
  std::string objection;
  const std::vector<Plan>& history = reducer.history();
  for (std::size_t back = 1; back < 2 * history.size(); back *= 2) {
    Plan plan = history[history.size() - std::min(back, history.size())];
    plan.programs[0].source = formatted(context.supervisor, plan.programs[0].source);
    Assessment assessment = judge.judge(plan, true);
    objection = assessment.objection;
    if (!objection.empty()) continue;
    save(request, plan);
    shrunk.extent.size_after = lines_in(plan.programs[0].source);
    shrunk.plan = std::move(assessment.test);
    return shrunk;
  }
  throw InputError("the failure no longer recurs in a new process: " + objection);
}

}  // namespace clbench::shrink
