// The Oclgrind plugin behind the reference. For each launch it reads a SimulationRequest from a
// folder, runs the work-groups that it names under its variation, and writes a SimulationReport.

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>

#include "harness/judge/oclgrind/corrections.hpp"
#include "harness/judge/oclgrind/global_memory.hpp"
#include "harness/judge/oclgrind/images.hpp"
#include "harness/judge/oclgrind/kernel_facts.hpp"
#include "harness/judge/oclgrind/perturbation.hpp"
#include "harness/judge/oclgrind/races.hpp"
#include "harness/judge/oclgrind/schedule.hpp"
#include "support/file.hpp"

namespace clbench::simulator {
namespace {

using oclgrind::Memory;
using oclgrind::WorkGroup;

/// Returns the place of a float3's or int3's fourth lane if the store is of such a vector, or of
/// its third lane: Clang stores four lanes, and Oclgrind splits that into a store for each of
/// three.
std::optional<std::size_t> fourth_lane_address(const Executed& store) {
  const llvm::Value* pointer = LLVMGetOperand(store.instruction, 1);
  const bool is_split = LLVMGetInstructionOpcode(pointer) == op_element_pointer;
  const llvm::Value* cast = is_split ? LLVMGetOperand(pointer, 0) : pointer;
  if (LLVMGetInstructionOpcode(cast) != op_bit_cast) return std::nullopt;
  const auto lanes = [](const llvm::Value* value) {
    const llvm::Type* pointee = LLVMGetElementType(LLVMTypeOf(value));
    return LLVMGetTypeKind(pointee) == vector_type ? LLVMGetVectorSize(pointee) : 1;
  };
  if (lanes(cast) != 4 || lanes(LLVMGetOperand(cast, 0)) != 3) return std::nullopt;
  return store.item.getOperand(cast).getPointer() + std::size_t{3} * store.operand(0).size;
}

/// All that the plugin knows during one launch.
struct Simulation {
  Simulation(oclgrind::KernelInvocation& invocation, SimulationRequest asked)
      : request(std::move(asked)),
        report{.facts = facts_of(invocation.getKernel()->getFunction())},
        schedule(invocation, request, report.facts),
        memory(*invocation.getKernel(), *invocation.getContext()->getGlobalMemory(),
               request.lists_reads),
        undefined(request.variation, [this](Diagnostic found) { add(std::move(found)); }) {
    using Kind = Variation::Kind;
    const Kind kind = request.variation.kind;
    if (kind == Kind::rounding) {
      FloatingPointRules rules = request.rules;
      rules.single_literals &= !report.facts.stores_doubles;
      perturbation.emplace(request.variation.seed, rules, report.facts);
    }
    if (kind == Kind::none || kind == Kind::stale_reads)
      races.emplace(kind == Kind::stale_reads, report.facts.has_ordered_atomics,
                    [this](Diagnostic found) { add(std::move(found)); });
  }

  /// Keeps the first diagnostic of each kind for each line.
  void add(Diagnostic found) {
    constexpr std::size_t most = 1000;
    if (report.diagnostics.size() < most &&
        seen.emplace(found.kind, found.line, found.earlier_line, found.text).second)
      report.diagnostics.push_back(std::move(found));
  }

  SimulationRequest request;
  SimulationReport report;
  Schedule schedule;
  GlobalMemory memory;
  UndefinedValues undefined;
  std::optional<Perturbation> perturbation;
  std::optional<RaceDetector> races;
  std::set<std::tuple<Diagnostic::Kind, unsigned, unsigned, std::string>> seen;
  std::uint64_t instructions = 0;
  std::uint64_t instructions_before_group = 0;
  bool touched_shared_memory = false;
};

class ReferencePlugin final : public oclgrind::Plugin {
 public:
  ReferencePlugin(const oclgrind::Context* context, std::filesystem::path folder)
      : Plugin(context), folder_(std::move(folder)) {}

  bool isThreadSafe() const override { return false; }

  void kernelBegin(const oclgrind::KernelInvocation* invocation) override {
    invocation_ = invocation;
    run_.emplace(const_cast<oclgrind::KernelInvocation&>(*invocation),
                 decoded_simulation_request(read_file(folder_ / simulation_request_file)));
  }

  void kernelEnd(const oclgrind::KernelInvocation* /*unused*/) override {
    SimulationReport& report = run_->report;
    report.group_counts = run_->schedule.group_counts();
    report.layouts = run_->memory.layouts();
    if (run_->perturbation) report.perturbed = run_->perturbation->count();
    write_file(folder_ / simulation_report_file, encoded(report));
    run_.reset();
  }

  void workGroupBegin(const WorkGroup* /*unused*/) override {
    if (run_->races) run_->races->begin_group();
    if (run_->perturbation) run_->perturbation->begin_group();
  }

  void workGroupBarrier(const WorkGroup* /*unused*/, std::uint32_t fences) override {
    if (run_->races) run_->races->note_barrier(fences);
  }

  void workGroupComplete(const WorkGroup* /*unused*/) override {
    SimulatedGroup& group = run_->report.groups.emplace_back(run_->memory.take_group());
    group.index = run_->schedule.current_group();
    group.instructions =
        run_->instructions - std::exchange(run_->instructions_before_group, run_->instructions);
    run_->schedule.queue_next_group(run_->instructions);
  }

  void workItemComplete(const WorkItem* item) override { run_->undefined.forget(*item); }

  void memoryAllocated(const Memory* memory, std::size_t address, std::size_t bytes,
                       cl_mem_flags /*flags*/, const std::uint8_t* contents) override {
    if (run_ && contents == nullptr && bytes > 0 &&
        memory->getAddressSpace() != oclgrind::AddrSpaceGlobal)
      run_->undefined.fill(static_cast<std::uint8_t*>(memory->getPointer(address)), bytes);
  }

  void memoryLoad(const Memory* memory, const WorkItem* item, std::size_t address,
                  std::size_t bytes) override {
    read({*memory, address, bytes, item, item->getCurrentInstruction()});
  }
  void memoryLoad(const Memory* memory, const WorkGroup* group, std::size_t address,
                  std::size_t bytes) override {
    read({*memory, address, bytes, nullptr, group->getCurrentBarrier()});
  }
  void memoryStore(const Memory* memory, const WorkItem* item, std::size_t address,
                   std::size_t bytes, const std::uint8_t* data) override {
    write({*memory, address, bytes, item, item->getCurrentInstruction()}, data);
  }
  void memoryStore(const Memory* memory, const WorkGroup* group, std::size_t address,
                   std::size_t bytes, const std::uint8_t* data) override {
    write({*memory, address, bytes, nullptr, group->getCurrentBarrier()}, data);
  }
  /// Every atomic loads, and one that compares may not store.
  void memoryAtomicLoad(const Memory* memory, const WorkItem* item, oclgrind::AtomicOp /*op*/,
                        std::size_t address, std::size_t bytes) override {
    write({*memory, address, bytes, item, item->getCurrentInstruction(), true}, nullptr);
  }

  void instructionExecuted(const WorkItem* item, const llvm::Instruction* instruction,
                           const TypedValue& result) override {
    const int opcode = LLVMGetInstructionOpcode(instruction);
    const Executed executed{*item, instruction, opcode,
                            opcode == op_call ? builtin_of(instruction) : Builtin{}, result};
    if (run_->races) run_->races->end_instruction();
    // A call of the program's own function has no result yet.
    if (opcode != op_call || !executed.builtin.name.empty() || result.size == 0) inspect(executed);
    run_->schedule.after_instruction(*item, std::exchange(run_->touched_shared_memory, false));
    if (++run_->instructions <= run_->schedule.limit()) return;
    run_->report.stop_reason = too_long_text;
    throw oclgrind::FatalError(run_->report.stop_reason, __FILE__, __LINE__);
  }

  /// Takes the reports of Oclgrind's own checks.
  void log(oclgrind::MessageType type, const char* message) override {
    const std::string_view text = message;
    if (!run_ || type != oclgrind::ERROR) return;
    // Oclgrind prints an instruction for each report, which takes as long as thousands do to run.
    run_->instructions += 2000;
    const auto first_line = [](std::string_view rest) {
      return std::string(rest.substr(0, rest.find('\n')));
    };
    const WorkItem* item = invocation_->getCurrentWorkItem();
    const WorkGroup* group = invocation_->getCurrentWorkGroup();
    if (text.starts_with("OCLGRIND FATAL ERROR")) {
      std::string& reason = run_->report.stop_reason;
      if (reason.empty()) reason = first_line(text.substr(text.find('\n') + 1));
    } else if (!text.starts_with("Invalid read of") && !text.starts_with("Invalid write of")) {
      const llvm::Instruction* place =
          item != nullptr ? item->getCurrentInstruction() : group->getCurrentBarrier();
      const unsigned line = place == nullptr ? 0 : LLVMGetDebugLocLine(place);
      if (text.starts_with("Index (")) {
        run_->add({Diagnostic::Kind::bad_pointer, "indexes past the end of an array", line});
      } else if (text.find("aligned") != std::string_view::npos) {
        run_->add({Diagnostic::Kind::bad_pointer, "uses a pointer that is not aligned to its type",
                   line});
      } else if (text.starts_with("Work-group divergence")) {
        run_->add({Diagnostic::Kind::fault,
                   "has a barrier or copy that the work-items of a group do not all reach alike",
                   line});
      } else {
        run_->add({Diagnostic::Kind::fault, "is at fault: " + first_line(text), line});
      }
    }
  }

 private:
  void inspect(const Executed& executed) {
    if (executed.opcode == op_store) return store_fourth_lane(executed);
    if (executed.opcode != op_load) correct(executed);
    if (executed.builtin.name.starts_with("read_image")) correct_image_read(executed);
    if (run_->perturbation && executed.opcode != op_load) run_->perturbation->apply(executed);
    run_->undefined.check(executed);
  }

  /// A driver may leave anything in the fourth lane of a vector of three.
  void store_fourth_lane(const Executed& store) {
    const auto address = fourth_lane_address(store);
    const Memory& memory = store.memory_of(1);
    const unsigned bytes = store.operand(0).size;
    if (!address || !memory.isAddressValid(*address, bytes)) return;
    if (memory.getAddressSpace() == oclgrind::AddrSpaceGlobal)
      run_->memory.note_write(*address, bytes, nullptr);
    if (run_->perturbation)
      run_->perturbation->leave_open(
          {bytes, 1, static_cast<unsigned char*>(memory.getPointer(*address))}, 0);
  }

  void read(MemoryAccess access) {
    if (!access.memory.isAddressValid(access.address, access.bytes))
      return run_->undefined.note_bad_read();
    const unsigned space = access.memory.getAddressSpace();
    if (space == oclgrind::AddrSpaceGlobal) run_->memory.note_read(access.address, access.bytes);
    if (space == oclgrind::AddrSpacePrivate ||
        (space == oclgrind::AddrSpaceGlobal && !run_->memory.may_be_written(access.address)))
      return;
    run_->touched_shared_memory = true;
    if (space == oclgrind::AddrSpaceGlobal)
      access.is_shared_by_restrict = run_->memory.is_shared_by_restrict(access.address);
    if (run_->races) run_->races->note_read(access);
  }

  void write(const MemoryAccess& access, const std::uint8_t* data) {
    if (!access.memory.isAddressValid(access.address, access.bytes)) {
      return run_->add(
          {Diagnostic::Kind::fault, "writes out of bounds",
           access.instruction == nullptr ? 0 : LLVMGetDebugLocLine(access.instruction)});
    }
    const unsigned space = access.memory.getAddressSpace();
    if (space == oclgrind::AddrSpacePrivate) return;
    run_->touched_shared_memory = true;
    if (run_->races) run_->races->note_write(access, data);
    if (space != oclgrind::AddrSpaceGlobal) return;
    access.is_atomic ? run_->memory.note_atomic(access.address, access.bytes)
                     : run_->memory.note_write(access.address, access.bytes, access.instruction);
  }

  std::filesystem::path folder_;
  const oclgrind::KernelInvocation* invocation_ = nullptr;
  std::optional<Simulation> run_;
};

}  // namespace
}  // namespace clbench::simulator

// Oclgrind never unloads a plugin before its context ends, and has no way to free one.
extern "C" [[gnu::visibility("default")]] void initializePlugins(oclgrind::Context* context) {
  const char* folder = std::getenv(clbench::simulation_folder_variable);
  if (folder == nullptr) return;
  context->registerPlugin(new clbench::simulator::ReferencePlugin(context, folder));
  // Oclgrind refuses a kernel that calls these hints, which do nothing, as its fences do.
  for (const char* hint : {"llvm.experimental.noalias.scope.decl", "llvm.assume"})
    oclgrind::workItemBuiltins[hint] = oclgrind::workItemBuiltins.at("mem_fence");
}

extern "C" [[gnu::visibility("default")]] void releasePlugins(oclgrind::Context* /*unused*/) {}
