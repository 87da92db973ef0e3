#include "plans/simulation.hpp"

#include <nlohmann/json.hpp>

namespace clbench {

// A report can list a million ranges, so each is a bare array.
void to_json(nlohmann::json& out, const MemoryRange& range) {
  out = {range.argument, range.offset, range.bytes};
}
void from_json(const nlohmann::json& in, MemoryRange& range) {
  range = {in.at(0), in.at(1), in.at(2)};
}

// The plugin and `bench` are built together, so no field is ever missing.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, offset, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, fields, stride)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variation, kind, seed, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FloatingPointRules, relaxed, finite_only, no_signed_zeros,
                                   flushes_floats, flushes_doubles, exact_division, single_literals)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SimulationRequest, variation, rules, groups, budget, limit,
                                   group_size_is_open, splits_groups, lists_reads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentUse, may_read, may_write)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelFacts, is_inexact, stores_doubles, depends_on_group,
                                   needs_groups, has_global_atomics, has_ordered_atomics,
                                   has_exchanges, uses_addresses, has_program_variables,
                                   accesses_depend_on_memory, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, kind, text, line, earlier_text, earlier_line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SimulatedGroup, index, instructions, writes, atomics, reads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SimulationReport, facts, group_counts, groups, diagnostics,
                                   layouts, perturbed, stop_reason)

namespace {

std::string cbor_of(const nlohmann::json& message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  return bytes;
}

}  // namespace

std::string encoded(const SimulationRequest& request) { return cbor_of(request); }
std::string encoded(const SimulationReport& report) { return cbor_of(report); }

SimulationRequest decoded_simulation_request(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes);
}

SimulationReport decoded_simulation_report(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes);
}

}  // namespace clbench
