#include "harness/run/protocol/protocol.hpp"

#include "results/record_json.hpp"

template <class... Kinds>
struct nlohmann::adl_serializer<std::variant<Kinds...>> {
  static void to_json(json& out, const std::variant<Kinds...>& value) {
    out = json::array(
        {value.index(), std::visit([](const auto& held) { return json(held); }, value)});
  }
  static void from_json(const json& in, std::variant<Kinds...>& value) {
    std::size_t index = 0;
    ((in.at(0) == index++ ? void(value = in.at(1).get<Kinds>()) : void()), ...);
  }
};

namespace clbench {

// Both ends are of one build, so no field is ever missing.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedPlan, json, blobs)

void to_json(Json& out, const Chunk& chunk) {
  out = Json::array({chunk.digest, chunk.frame ? Json(*chunk.frame) : Json()});
}
void from_json(const Json& in, Chunk& chunk) {
  chunk = {in.at(0), in.at(1).is_null() ? nullptr : std::make_shared<const std::string>(in.at(1))};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Snapshot, bytes, chunks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceFacts, name, type, platform, profile, opencl_version,
                                   c_version, extensions, platform_extensions, compute_units,
                                   native_float_width, max_work_group_size, max_work_item_sizes,
                                   global_memory, max_allocation, local_memory, images,
                                   denormal_floats, simulator, compiler, int64, uneven_groups,
                                   c_versions, c_features, base_alignment, max_constant_buffer,
                                   max_image_size, max_image3d_size, max_image_layers,
                                   max_image_buffer, spirv_version, svm, linker, address_bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProfileEntry, kind, name, count, time_ns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ApiProbe, name, sampling, work)

}  // namespace clbench

namespace clbench::protocol {

void to_json(Json& out, const Finish& /*unused*/) { out = nullptr; }
void from_json(const Json& /*unused*/, Finish& /*unused*/) {}

void to_json(Json& out, const Passed& /*unused*/) { out = nullptr; }
void from_json(const Json& /*unused*/, Passed& /*unused*/) {}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListJob, library)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceTiming, is_serial, checks_data, timeline_file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profiled, entries, events_are_true, finding)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunJob, plan, probe, device, facts, reference_file, dump_folder,
                                   timed, pictures, in_batch, audit, observe, trace_timing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observed, buffers, parameter_types, refusal, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NewPlan, plan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TakeTurn, passes, lead_in)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listing, load_error, platform, platform_version, driver_version,
                                   devices, limits, library_file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GroupLimit, max_work_group_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pictures, pictures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checked, build_ns, transfer_ns, pass_ns, finding)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PassTime, event_ns, host_ns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ended, failure)

namespace {

// CBOR, because it carries NaN and text that is not UTF-8 unchanged.
std::string as_cbor(const Json& message) {
  std::string bytes;
  Json::to_cbor(message, bytes);
  return bytes;
}

template <class Message>
std::optional<Message> from_cbor(const std::string& bytes) {
  try {
    return Json::from_cbor(bytes).get<Message>();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string encoded(const ToWorker& message) { return as_cbor(message); }
std::string encoded(const FromWorker& message) { return as_cbor(message); }
std::optional<ToWorker> decoded_to_worker(const std::string& bytes) {
  return from_cbor<ToWorker>(bytes);
}
std::optional<FromWorker> decoded_from_worker(const std::string& bytes) {
  return from_cbor<FromWorker>(bytes);
}

}  // namespace clbench::protocol
