#include "harness/capture/recording/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>
#include <algorithm>
#include <set>
#include "harness/capture/recording/recording_json.hpp"
#include "support/descriptor.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"

namespace clbench::recording {

CLBENCH_JSON(Choices, kernels, launches, bytes)

namespace {

constexpr std::uint64_t most_probes = 4096;

std::string spool_name(const RecordedLaunch& launch) {
  return fmt::format("launch-{}{}", launch.kernel.empty() ? "build-" : "", launch.number);
}

std::string cbor_of(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

Json cbor_in(const std::filesystem::path& file) {
  return Json::from_cbor(read_file(file, max_launch_bytes));
}

RecordedLaunch launch_in(const std::filesystem::path& file) {
  const Json in = cbor_in(file);
  return launch_from(in.at(0), in.at(1));
}

void count_kernels(const Tallies& tallies, const std::vector<RecordedLaunch>& launches,
                   Summary& summary) {
  for (const KernelTally& tally : tallies.kernels) {
    if (tally.key == 0) continue;
    KernelCount& count = summary.kernels[tally.name.data()];
    count.launches += tally.launches;
    for (std::size_t reason = 0; reason < tally.left_out.size(); ++reason) {
      if (tally.left_out[reason] > 0)
        count.left_out[std::string(reason_words(static_cast<Reason>(reason)))] +=
            tally.left_out[reason];
    }
  }
  for (const RecordedLaunch& launch : launches) {
    if (!launch.kernel.empty())
      ++summary.kernels[launch.kernel.substr(0, sizeof(KernelTally::name) - 1)].recorded;
  }
  for (auto& [name, count] : summary.kernels) {
    std::uint64_t known = count.recorded;
    for (const auto& reason : count.left_out) known += reason.second;
    if (known < count.launches)
      count.left_out["it had not started when the program ended"] = count.launches - known;
  }
  if (tallies.launches > 0)
    summary.last_kernel = tallies.kernels.at(tallies.last_kernel).name.data();
}

}  // namespace

std::string_view reason_words(Reason reason) {
  return std::array{
      "it equals a recorded launch",
      "enough of its kernel were recorded (--launches)",
      "copying its memory again would have slowed the program too much",
      "its kernel was not chosen (--kernel)",
      "there was no room (--max-size)",
      "its program came from a binary; empty the program's own kernel cache, or turn that off",
      "it uses pipes, device queues, fine-grained SVM or an extension's memory, or lacks an "
      "argument",
      "it has no work-items",
      "its memory could not be read"}
      .at(static_cast<std::size_t>(reason));
}

KernelTally& Tallies::kernel(std::uint64_t key, const std::string& name) {
  key |= 1;
  for (std::uint64_t probe = 0;; ++probe) {
    KernelTally& tally = kernels[((key >> 1) + probe) % kernels.size()];
    std::uint64_t there = 0;
    if (tally.key.compare_exchange_strong(there, key))
      name.copy(tally.name.data(), tally.name.size() - 1);
    if (there == 0 || there == key || probe == most_probes) return tally;
  }
}

bool Tallies::is_new(std::uint64_t key) {
  key |= 1;
  for (std::uint64_t probe = 0; probe < most_probes; ++probe) {
    std::uint64_t there = 0;
    if (seen[((key >> 1) + probe) % seen.size()].compare_exchange_strong(there, key)) return true;
    if (there == key) return false;
  }
  return true;
}

Spool Spool::create(const std::filesystem::path& folder, const Choices& choices) {
  write_file(folder / "choices", cbor_of(choices));
  write_file(folder / "tallies", "");
  resize_file(folder / "tallies", sizeof(Tallies));
  return Spool(folder);
}

Spool::Spool(std::filesystem::path folder)
    : folder_(std::move(folder)), choices_(cbor_in(folder_ / "choices")) {
  const Descriptor file(checked(open((folder_ / "tallies").c_str(), O_RDWR | O_CLOEXEC), "open"));
  void* memory = mmap(nullptr, sizeof(Tallies), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  tallies_.reset(static_cast<Tallies*>(memory),
                 [](Tallies* mapped) { munmap(mapped, sizeof(Tallies)); });
}

void Spool::write(const std::string& name, std::string_view content) const {
  const auto draft = folder_ / ("draft-" + unique_key());
  write_file(draft, content);
  rename(draft, folder_ / name);
}

void Spool::write(const std::string& name, const RecordedLaunch& launch) const {
  Blobs blobs;
  const Json fields = launch_json(launch, blobs);
  write(name, std::string_view(cbor_of(Json::array({fields, blobs}))));
}

bool Spool::has_chunk(const std::string& digest) const {
  return exists(folder_ / blob_name_of({digest}));
}

bool Spool::keep_frames(const std::vector<Snapshot*>& snapshots, std::size_t other_bytes) const {
  Blobs frames;
  for (const Snapshot* snapshot : snapshots) snapshot_json(*snapshot, frames);
  // With what the file's own structure takes for them.
  std::uint64_t bytes = other_bytes;
  for (const Snapshot* snapshot : snapshots) bytes += 40 * snapshot->chunks.size();
  for (const auto& frame : frames) bytes += frame.second.size() + frame.second.size() / 128 + 128;
  if ((tallies_->bytes += bytes) > choices_.bytes) {
    tallies_->bytes -= bytes;
    return false;
  }
  for (const auto& [name, frame] : frames) write(name, std::string_view(frame));
  for (Snapshot* snapshot : snapshots) {
    for (Chunk& chunk : snapshot->chunks) chunk.frame.reset();
  }
  return true;
}

void Spool::put(const RecordedLaunch& launch) const { write(spool_name(launch), launch); }

void Spool::remove(const RecordedLaunch& launch) const {
  std::filesystem::remove(folder_ / spool_name(launch));
}

void Spool::put(FailedCall call) const {
  constexpr std::uint64_t kept = 16;
  call.number = ++tallies_->failed_calls;
  write(fmt::format("call-{}", call.number <= kept ? call.number : kept + 1 + call.number % kept),
        std::string_view(cbor_of(call)));
}

void Spool::put_callback_text(const std::string& text) const {
  constexpr std::uint64_t kept = 32;
  if (tallies_->is_new(hash64(text)))
    write(fmt::format("text-{:02}", tallies_->callback_texts++ % kept), std::string_view(text));
}

void Spool::put_device(const RecordedDevice& device) const {
  if (!exists(folder_ / "device")) write("device", std::string_view(cbor_of(device)));
}

void Spool::put_origin(std::string_view binary, const Program& program) const {
  write("origin-" + content_digest(binary), RecordedLaunch{.plan = {.programs = {program}}});
}

std::optional<Program> Spool::origin_of(std::string_view binary) const {
  const auto file = folder_ / ("origin-" + content_digest(binary));
  return exists(file) ? std::optional(launch_in(file).plan.programs.at(0)) : std::nullopt;
}

std::vector<RecordedLaunch> Spool::collect(Summary& summary) const {
  std::vector<RecordedLaunch> launches;
  std::map<std::string, std::shared_ptr<const std::string>> frames;
  for (const auto& file :
       std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder_), {})) {
    const std::string name = file.filename();
    if (name.starts_with("launch-")) launches.push_back(launch_in(file));
    if (name.starts_with("chunk-"))
      frames[name] = std::make_shared<const std::string>(read_file(file));
    if (name.starts_with("call-")) summary.failed_calls.push_back(cbor_in(file));
    if (name.starts_with("text-")) summary.callback_texts.push_back(read_file(file));
    if (name == "device") summary.device = cbor_in(file);
  }
  for (RecordedLaunch& launch : launches)
    load_frames(launch, [&](const std::string& name) { return frames[name]; });
  std::ranges::sort(launches, {}, [](const RecordedLaunch& launch) {
    return std::pair(launch.kernel.empty(), launch.number);
  });
  std::ranges::sort(summary.failed_calls, {}, &FailedCall::number);
  if (!launches.empty()) summary.device = launches.front().device;
  summary.failed_call_count = tallies_->failed_calls;
  count_kernels(*tallies_, launches, summary);
  return launches;
}

}  // namespace clbench::recording
