#include "harness/capture/recording/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <set>
#include "harness/capture/recording/recording_json.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"

namespace clbench::recording {

CLBENCH_JSON(Choices, kernels, launches, bytes, calls_only, watches_host)

namespace {

std::string cbor_of(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

/// A write beyond the limit raises SIGXFSZ, which would kill the program.
bool is_within_size_limit(std::uint64_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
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

Spool Spool::create(const std::filesystem::path& folder, const Choices& choices) {
  write_file(folder / "choices", cbor_of(choices));
  create_directory(folder / samples_folder);
  // The zeros are really written: on a full disk, touching a hole in a mapping raises SIGBUS.
  if (!is_within_size_limit(sizeof(Tallies)) || space(folder).available < sizeof(Tallies)) {
    throw InputError(fmt::format(
        "{}: recording needs a file of {} MB there; make room, raise `ulimit -f`, or set TMPDIR to "
        "another folder",
        folder.parent_path().parent_path().string(), sizeof(Tallies) / 1'000'000 + 1));
  }
  write_file(folder / "tallies", std::string(sizeof(Tallies), '\0'));
  Spool spool(folder);
  constexpr std::uint64_t most_reserve = 256 << 20;
  spool.tallies().disk_reserve = std::min<std::uint64_t>(most_reserve, space(folder).available / 2);
  return spool;
}

Spool::Spool(std::filesystem::path folder)
    : folder_(std::move(folder)), choices_(cbor_in(folder_ / "choices")) {
  const Descriptor file(checked(open((folder_ / "tallies").c_str(), O_RDWR | O_CLOEXEC), "open"));
  void* memory = mmap(nullptr, sizeof(Tallies), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  tallies_.reset(static_cast<Tallies*>(memory),
                 [](Tallies* mapped) { munmap(mapped, sizeof(Tallies)); });
}

std::string Spool::name_of(const RecordedLaunch& launch) {
  return fmt::format("launch-{}{}", launch.kernel.empty() ? "build-" : "", launch.number);
}

bool Spool::has_disk_room(std::uint64_t bytes) const {
  std::error_code unknown;
  return is_within_size_limit(bytes) &&
         space(folder_, unknown).available >= bytes + tallies_->disk_reserve;
}

bool Spool::write(const std::string& name, std::string_view content) const {
  if (!has_disk_room(content.size())) return false;
  const auto draft = folder_ / fmt::format("draft-{}", ++tallies_->drafts);
  std::error_code failed;
  try {
    write_file(draft, content);
    rename(draft, folder_ / name);
    return true;
  } catch (const std::runtime_error&) {
    std::filesystem::remove(draft, failed);
    return false;
  }
}

bool Spool::write_launch(const std::string& name, const RecordedLaunch& launch) const {
  Blobs blobs;
  const Json fields = launch_json(launch, blobs);
  return write(name, cbor_of(Json::array({fields, blobs})));
}

bool Spool::has_chunk(const std::string& digest) const {
  return exists(folder_ / blob_name_of({digest}));
}

bool Spool::put(const RecordedLaunch& launch) const {
  return write_launch(name_of(launch), launch);
}

void Spool::remove(const RecordedLaunch& launch) const {
  std::filesystem::remove(folder_ / name_of(launch));
}

void Spool::put(FailedCall call) const {
  constexpr std::uint64_t kept = 16;
  call.number = ++tallies_->failed_calls;
  write(fmt::format("call-{}", call.number <= kept ? call.number : kept + 1 + call.number % kept),
        cbor_of(call));
}

void Spool::put_callback_text(const std::string& text) const {
  constexpr std::uint64_t kept = 32;
  if (tallies_->is_new(hash64(text)))
    write(fmt::format("text-{:02}", tallies_->callback_texts++ % kept), text);
}

void Spool::put_device(const RecordedDevice& device) const {
  if (!exists(folder_ / "device")) write("device", cbor_of(device));
}

void Spool::put_origin(std::string_view binary, const Program& program) const {
  write_launch("origin-" + content_digest(binary), RecordedLaunch{.plan = {.programs = {program}}});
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
  for (const auto& file : std::filesystem::directory_iterator(folder_ / samples_folder))
    launches.push_back(launch_in(file));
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
