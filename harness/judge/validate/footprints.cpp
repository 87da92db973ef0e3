#include "harness/judge/validate/footprints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "harness/judge/validate/launch_plan.hpp"
#include "plans/build_options.hpp"
#include "plans/tokens.hpp"
#include "support/hash.hpp"

namespace clbench::validate {
namespace {

using model::Footprint;
using trace::Region;
using trace::Word;

// Oclgrind runs about three million instructions a second. Counting them in place of the time gives
// the same findings on a busy machine.
constexpr std::uint64_t sample_instructions = 200'000;
constexpr std::uint64_t most_group_instructions = 2'000'000;
constexpr std::uint64_t most_launch_instructions = 8'000'000;
constexpr std::uint64_t most_instructions = 60'000'000;
constexpr std::uint64_t instructions_of_a_build = 300'000;

/// Of each way in which one argument is used, so that a launch costs the model constant time.
constexpr std::size_t most_parts = 6;

/// Whether Oclgrind's compiler may select other code than the driver's did.
bool tests_predefined_macros(Program program) {
  for (const Program* unit : sources_of(program)) {
    const std::vector<Token> tokens = tokens_of(unit->source);
    bool in_condition = false;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
      const std::string_view word = tokens[at].text;
      in_condition = tokens[at - 1].starts_directive
                         ? word.starts_with("if") || word == "elif"
                         : in_condition && tokens[at].in_directive && !tokens[at].starts_directive;
      const bool is_predefined =
          word.starts_with("__") || word.starts_with("cl_") || word.starts_with("CL_");
      if (in_condition && is_predefined && !word.ends_with("_H") && !word.ends_with("_H__"))
        return true;
    }
  }
  return false;
}

/// Joins ranges that touch, and then those that repeat at one distance.
std::vector<Region> regions_of(std::vector<Region> ranges) {
  std::ranges::sort(ranges, {}, &Region::offset);
  std::vector<Region> joined, regions;
  for (const Region& range : ranges) {
    if (joined.empty() || joined.back().end() < range.offset) {
      joined.push_back(range);
    } else {
      joined.back().width = std::max(joined.back().end(), range.end()) - joined.back().offset;
    }
  }
  for (const Region& row : joined) {
    Region* last = regions.empty() ? nullptr : &regions.back();
    if (last == nullptr || last->width != row.width ||
        (last->rows > 1 && row.offset != last->offset + last->rows * last->row_pitch)) {
      regions.push_back(row);
      continue;
    }
    if (last->rows++ == 1) last->row_pitch = row.offset - last->offset;
    last->slice_pitch = last->rows * last->row_pitch;
  }
  return regions;
}

/// The ranges count from the start of the argument's whole buffer in the plan.
void add_parts(Footprint& footprint, const Launch& launch, std::size_t argument,
               std::vector<Region> ranges, bool writes, bool certain) {
  std::vector<Region> regions = regions_of(std::move(ranges));
  const auto* part = std::get_if<BufferPart>(&launch.arguments.at(argument));
  const auto add = [&](Region region, bool is_certain) {
    region.offset -= part == nullptr ? 0 : part->offset;
    footprint.arguments.at(argument).parts.push_back({region, writes, is_certain});
  };
  if (regions.size() > most_parts) {
    add({regions.front().offset, regions.back().end() - regions.front().offset}, false);
    regions.erase(regions.begin() + most_parts / 2, regions.end() - most_parts / 2);
  }
  for (const Region& region : regions) add(region, certain);
}

Footprint footprint_in_ir(const KernelFacts& facts) {
  Footprint footprint;
  for (const ArgumentUse& use : facts.arguments)
    footprint.arguments.push_back({use.may_read, use.may_write});
  return footprint;
}

bool is_whole(const SimulationReport& report) {
  return report.groups.size() == report.group_total() &&
         std::ranges::none_of(report.diagnostics, [](const Diagnostic& one) {
           return one.kind == Diagnostic::Kind::fault || one.kind == Diagnostic::Kind::bad_read;
         });
}

Footprint simulated_footprint(const Launch& launch, const SimulationReport& report) {
  Footprint footprint = footprint_in_ir(report.facts);
  if (is_whole(report)) std::ranges::fill(footprint.arguments, Footprint::Use{false, false});
  // Launches may update the same numbers atomically without an order.
  for (const auto list :
       {&SimulatedGroup::atomics, &SimulatedGroup::reads, &SimulatedGroup::writes}) {
    std::map<std::size_t, std::vector<Region>> ranges;
    for (const SimulatedGroup& group : report.groups) {
      for (const MemoryRange& range : group.*list)
        ranges[range.argument].push_back({range.offset, range.bytes});
    }
    for (auto& [argument, found] : ranges)
      add_parts(footprint, launch, argument, std::move(found), list != &SimulatedGroup::reads,
                list != &SimulatedGroup::atomics);
  }
  return footprint;
}

/// Adds the first bytes of each chunk that differ between the recorded snapshots.
Footprint with_changes(Footprint footprint, const recording::RecordedLaunch& recorded) {
  const auto& launch = std::get<Launch>(recorded.plan.steps.at(0));
  for (std::size_t argument = 0; argument < footprint.arguments.size(); ++argument) {
    const auto buffer = buffer_of(launch.arguments.at(argument));
    if (!buffer || !footprint.arguments[argument].may_write) continue;
    const auto* before = std::get_if<Snapshot>(&recorded.plan.buffer(*buffer).contents);
    const Snapshot& after = recorded.after.at(static_cast<std::size_t>(*buffer));
    if (before == nullptr || before->bytes != after.bytes) continue;
    const auto* part = std::get_if<BufferPart>(&launch.arguments[argument]);
    const Region own = part == nullptr ? Region{0, after.bytes} : Region{part->offset, part->bytes};
    std::vector<Region> changes;
    for (std::size_t chunk = 0; chunk < after.chunks.size() && changes.size() < 4096; ++chunk) {
      if (before->chunks[chunk] == after.chunks[chunk]) continue;
      const Bytes was = memory_of(*before, chunk), is = memory_of(after, chunk);
      for (std::size_t i = 0; i < was.size(); ++i) {
        const Word at = chunk * chunk_bytes + i;
        if (was[i] == is[i] || at < own.offset || at >= own.end()) continue;
        if (changes.empty() || changes.back().end() != at) changes.push_back({at, 0});
        ++changes.back().width;
      }
    }
    add_parts(footprint, launch, argument, std::move(changes), true, true);
  }
  return footprint;
}

/// Launches of one kernel with the same shape touch the same bytes, unless memory decides that.
std::uint64_t shape_of(const model::State& state, const trace::Call& call) {
  std::string shape;
  for (const char* sizes : {"global_work_offset", "global_work_size", "local_work_size"}) {
    for (const trace::Arg& size : call[sizes].items()) shape += fmt::format("{} ", size.number);
    shape += ';';
  }
  for (const auto& [index, argument] : state.kernels.at(call["kernel"].object.key()).arguments) {
    const model::Memory* memory = state.memory(argument);
    const bool is_buffer = memory != nullptr && !memory->image;
    shape += fmt::format("{} {} {}{};", is_buffer ? memory->size : argument.object.key(),
                         argument.number, argument.data().size(), argument.data().text());
  }
  return hash64(shape);
}

bool has_own_buffers(const Launch& launch) {
  std::set<BufferId> seen;
  return std::ranges::all_of(launch.arguments, [&](const Argument& argument) {
    const auto buffer = buffer_of(argument);
    return !buffer || seen.insert(*buffer).second;
  });
}

}  // namespace

std::optional<SimulationReport> Footprints::simulate(const Plan& plan, bool has_memory) {
  SimulationRequest request{.budget = sample_instructions,
                            .limit = most_group_instructions,
                            .group_size_is_open = std::get<Launch>(plan.steps.at(0)).local.empty(),
                            .lists_reads = true};
  Simulation sample = pool_.simulate(plan, request);
  const SimulationReport& report = sample.report;
  const std::uint64_t spent = std::transform_reduce(
      report.groups.begin(), report.groups.end(), std::uint64_t{0}, std::plus(),
      [](const SimulatedGroup& group) { return group.instructions; });
  instructions_ += instructions_of_a_build + (report.stop_reason.empty() ? spent : request.limit);
  if (sample.failure) {
    obstacles_.insert(sample.failure->status == Status::skip
                          ? sample.failure->detail
                          : "Oclgrind cannot build or run " +
                                std::get<Launch>(plan.steps[0]).kernel);
    return std::nullopt;
  }
  if (report.groups.empty() || report.groups.size() == report.group_total() ||
      (report.facts.accesses_depend_on_memory && !has_memory))
    return std::move(sample.report);
  const Word whole = trace::saturated_product(spent / report.groups.size(), report.group_total());
  if (whole > most_launch_instructions) return std::move(sample.report);
  request.budget = request.limit = 2 * most_launch_instructions;
  instructions_ += whole;
  Simulation all = pool_.simulate(plan, request);
  return std::move((all.failure ? sample : all).report);
}

Footprints::Answer Footprints::learn(const Question& question, KnownKernel& kernel) {
  const auto give_up = [&](std::string_view why) {
    obstacles_.insert(fmt::format(
        "{} {}", question.state.kernels.at(question.call["kernel"].object.key()).name, why));
    return Answer{};
  };
  const recording::RecordedLaunch* recorded =
      recorded_ ? recorded_(question.launch_number) : nullptr;
  if (recorded != nullptr && !is_same_launch(question.state, question.call, recorded->plan))
    recorded = nullptr;
  if (recorded == nullptr && kernel.depends_on_memory)
    return give_up("chooses its accesses by memory that was not recorded");
  std::optional<Plan> plan =
      recorded != nullptr ? recorded->plan : plan_of_launch(question.state, question.call);
  if (!plan || has_binary(plan->programs.at(0)) || plan->programs[0].is_spirv)
    return give_up("has no source, or arguments that cannot be simulated");
  if (tests_predefined_macros(plan->programs[0])) {
    kernel.is_hopeless = true;
    return give_up("is in a source that tests the driver's own macros");
  }
  // Oclgrind has little of later versions, which most kernels that ask for one do not need.
  if (requested_c_version(sources_of(plan->programs[0]).front()->options) >= 20)
    add_options(plan->programs[0], "-cl-std=CL1.2");
  const auto& launch = std::get<Launch>(plan->steps.at(0));
  const auto report = simulate(*plan, recorded != nullptr);
  kernel.is_hopeless = !report || report->facts.arguments.size() != launch.arguments.size();
  if (kernel.is_hopeless) return {};
  const KernelFacts& facts = report->facts;
  ++revision_;
  kernel.any_launch = std::make_shared<const Footprint>(footprint_in_ir(facts));
  kernel.depends_on_memory = facts.accesses_depend_on_memory;
  if (recorded == nullptr && kernel.depends_on_memory)
    return give_up("chooses its accesses by memory that was not recorded");

  // The order of atomics and the size of the work-groups are the driver's choice.
  const bool is_open =
      facts.depends_on_group || (facts.accesses_depend_on_memory && facts.has_ordered_atomics);
  Answer answer{is_open ? kernel.any_launch
                        : std::make_shared<const Footprint>(simulated_footprint(launch, *report))};
  if (!kernel.depends_on_memory && has_own_buffers(launch))
    kernel.by_shape[shape_of(question.state, question.call)] = answer.footprint;
  if (!is_open && is_whole(*report)) return answer;
  give_up(is_open ? "chooses its accesses by what the driver decides"
                  : "could be simulated only in part");
  if (recorded != nullptr && !recorded->after.empty() && !facts.has_global_atomics)
    answer.changes = recorded;
  return answer;
}

std::shared_ptr<const Footprint> Footprints::of(const Question& question) {
  const trace::Object name = question.call["kernel"].object;
  const model::Kernel* launched = model::State::find(question.state.kernels, name);
  if (launched == nullptr) return nullptr;
  KnownKernel& kernel = kernels_[{question.state.life(name)->parent, launched->name}];
  auto answer = answers_.find(question.call.number);
  if (answer == answers_.end() && !kernel.by_shape.empty()) {
    const auto same = kernel.by_shape.find(shape_of(question.state, question.call));
    if (same != kernel.by_shape.end()) return same->second;
  }
  if (answer == answers_.end() && question.is_suspect && !kernel.is_hopeless) {
    if (instructions_ < most_instructions) {
      answer = answers_.emplace(question.call.number, learn(question, kernel)).first;
    } else {
      obstacles_.insert("there are too many launches to simulate them all");
    }
  }
  if (answer == answers_.end() || !answer->second.footprint) return kernel.any_launch;
  auto& [footprint, changes] = answer->second;
  if (changes != nullptr && question.writes_alone) {
    footprint = std::make_shared<const Footprint>(
        with_changes(*footprint, *std::exchange(changes, nullptr)));
    ++revision_;
  }
  return footprint;
}

}  // namespace clbench::validate
