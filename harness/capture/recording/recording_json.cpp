#include "harness/capture/recording/recording_json.hpp"

#include <algorithm>
#include "support/error.hpp"

namespace clbench::recording {

Json launch_json(const RecordedLaunch& launch, Blobs& blobs) {
  PackedPlan plan = packed(launch.plan);
  blobs.merge(plan.blobs);
  Json after = Json::array();
  for (const Snapshot& snapshot : launch.after) after.push_back(snapshot_json(snapshot, blobs));
  return {{"number", launch.number},
          {"kernel", launch.kernel},
          {"device", launch.device},
          {"plan", Json::parse(plan.json)},
          {"after", std::move(after)},
          {"end", launch_end_names.at(static_cast<std::size_t>(launch.end))}};
}

RecordedLaunch launch_from(const Json& in, const Blobs& blobs) {
  Json plan = in.at("plan");
  plan.erase("oracle");
  const auto* end = std::ranges::find(launch_end_names, in.at("end").get<std::string>());
  if (end == launch_end_names.end()) throw InputError("how it ended is unknown");
  RecordedLaunch launch{.number = in.at("number"),
                        .kernel = in.at("kernel"),
                        .device = in.at("device"),
                        .plan = unpacked({json_text(plan), blobs}),
                        .end = static_cast<LaunchEnd>(end - launch_end_names.begin())};
  for (const Json& snapshot : in.at("after"))
    launch.after.push_back(snapshot_from(snapshot, blobs));
  return launch;
}

void load_frames(
    RecordedLaunch& launch,
    const std::function<std::shared_ptr<const std::string>(const std::string&)>& blob) {
  std::vector<Snapshot*> snapshots = snapshots_in(launch.plan);
  for (Snapshot& snapshot : launch.after) snapshots.push_back(&snapshot);
  for (Snapshot* snapshot : snapshots) {
    for (Chunk& chunk : snapshot->chunks) {
      if (!chunk.frame) chunk.frame = blob(blob_name_of(chunk));
    }
  }
}

}  // namespace clbench::recording
