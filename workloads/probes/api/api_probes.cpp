#include "workloads/probes/api/api_probes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "workloads/probes/api/probes.hpp"

namespace clbench::workloads {
namespace {

struct ApiProbeEntry {
  std::string_view name;
  std::string_view section;  ///< of the OpenCL 1.2 specification; empty for an extension
  std::string (*run)(const ProbeContext&);
};

constexpr ApiProbeEntry api_probe_entries[] = {
    {"versions", "4.2", probes::versions},
    {"profiling-clock", "5.12", probes::profiling_clock},
    {"work-groups", "5.7.3", probes::work_groups},
    {"out-of-order", "5.1", probes::out_of_order},
    {"include/plain", "5.6.4.1", probes::include_plain},
    {"include/quoted", "5.6.4.1", probes::include_quoted},
    {"include/space", "5.6.4.1", probes::include_with_space},
    {"include/non-ascii", "5.6.4.1", probes::include_non_ascii},
    {"binary/reload", "5.6.1", probes::binary_reload},
    {"binary/several-devices", "5.6.1", probes::binary_on_several_devices},
    {"binary/from-binary", "5.6.7", probes::binary_from_binary},
    {"callback/context", "4.4", probes::context_callback},
    {"callback/build", "5.6.2", probes::build_callback},
    {"callback/build-warning", "4.4", probes::build_warning},
    {"callback/event", "5.9", probes::event_callback},
    {"callback/destructor", "5.4.1", probes::destructor_callback},
    {"command-buffers", "", probes::command_buffers}};

}  // namespace

std::string run_api_probe(const std::string& name, const ProbeContext& context) {
  const auto* entry = std::ranges::find(api_probe_entries, name, &ApiProbeEntry::name);
  if (entry == std::end(api_probe_entries)) {
    throw context.session.ending(Status::error, "no probe is called " + name);
  }
  try {
    return entry->run(context);
  } catch (opencl::CaseEnded& ended) {
    if (ended.failure.status != Status::skip && !entry->section.empty()) {
      ended.failure.detail += fmt::format(" (OpenCL 1.2, section {})", entry->section);
    }
    throw;
  }
}

}  // namespace clbench::workloads
