// The part of Spool that shares --max-size among early launches and samples.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "harness/capture/recording/sampling.hpp"
#include "harness/capture/recording/spool.hpp"
#include "plans/packed_bytes.hpp"

namespace clbench::recording {
namespace {

/// A sample's file is named by its kernel's index, its position among that kernel's launches, and
/// its bytes. Any process can so displace it, and the one that removes the file gives the bytes
/// back.
struct SampleFile {
  std::filesystem::path path;
  std::size_t kernel = 0;
  std::uint64_t position = 0;
  std::uint64_t bytes = 0;
};

/// Returns each kernel's samples, in the order of their positions.
std::map<std::size_t, std::vector<SampleFile>> samples_in(const std::filesystem::path& folder) {
  std::map<std::size_t, std::vector<SampleFile>> samples;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    SampleFile file{entry.path()};
    std::istringstream(file.path.filename().string()) >> file.kernel >> file.position >> file.bytes;
    samples[file.kernel].push_back(file);
  }
  for (auto& kernel : samples) std::ranges::sort(kernel.second, {}, &SampleFile::position);
  return samples;
}

void displace_one(std::vector<SampleFile>& samples, Tallies& tallies, Reason reason) {
  std::vector<std::uint64_t> positions(samples.size());
  std::ranges::transform(samples, positions.begin(), &SampleFile::position);
  const auto sample = samples.begin() + static_cast<std::ptrdiff_t>(most_redundant(positions));
  if (std::filesystem::remove(sample->path)) {
    tallies.sample_bytes -= sample->bytes;
    tallies.bytes -= sample->bytes;
    tallies.kernels.at(sample->kernel).leave_out(reason);
  }
  samples.erase(sample);
}

}  // namespace

std::uint64_t stored_bytes(const std::vector<Snapshot>& snapshots) {
  std::map<std::string_view, std::size_t> frames;
  std::uint64_t bytes = 0;
  for (const Snapshot& snapshot : snapshots) {
    bytes += 40 * snapshot.chunks.size();
    for (const Chunk& chunk : snapshot.chunks) {
      if (chunk.frame) frames[chunk.digest] = chunk.frame->size();
    }
  }
  for (const auto& frame : frames) bytes += frame.second + frame.second / 128 + 128;
  return bytes;
}

std::uint64_t Spool::room() const {
  const std::uint64_t samples = tallies_->sample_bytes;
  const std::uint64_t all = std::max<std::uint64_t>(tallies_->bytes, samples);
  return choices_.bytes - std::min(choices_.bytes, all - samples);
}

bool Spool::reserve(std::uint64_t bytes, const KernelTally& kernel) const {
  if (bytes > room()) return false;
  if ((tallies_->bytes += bytes) <= choices_.bytes) return true;
  auto samples = samples_in(folder_ / samples_folder);
  while (tallies_->bytes > choices_.bytes) {
    std::vector<SampleFile>* most = &samples[tallies_->index_of(kernel)];
    for (auto& other : samples) {
      if (other.second.size() > most->size()) most = &other.second;
    }
    if (most->empty()) {
      release(bytes);
      return false;
    }
    displace_one(*most, *tallies_, Reason::no_room);
  }
  return true;
}

void Spool::release(std::uint64_t bytes) const { tallies_->bytes -= bytes; }

bool Spool::keep_frames(std::vector<Snapshot>& snapshots) const {
  for (const Snapshot& snapshot : snapshots) {
    for (const Chunk& chunk : snapshot.chunks) {
      if (chunk.frame && !has_chunk(chunk.digest) && !write(blob_name_of(chunk), *chunk.frame))
        return false;
    }
  }
  for (Snapshot& snapshot : snapshots) {
    for (Chunk& chunk : snapshot.chunks) chunk.frame.reset();
  }
  return true;
}

void Spool::make_sample(const RecordedLaunch& launch, const KernelTally& kernel,
                        std::uint64_t position, std::uint64_t bytes) const {
  const std::size_t index = tallies_->index_of(kernel);
  tallies_->sample_bytes += bytes;
  rename(folder_ / name_of(launch),
         folder_ / samples_folder / fmt::format("{} {} {}", index, position, bytes));
  // Launches with new work sizes take the places of samples, but for one.
  const std::uint64_t most = 2 * choices_.launches;
  const std::uint64_t places = std::clamp<std::uint64_t>(
      most - std::min<std::uint64_t>(most, kernel.kept), 1, choices_.launches);
  std::vector<SampleFile> samples = samples_in(folder_ / samples_folder)[index];
  while (samples.size() > places) displace_one(samples, *tallies_, Reason::enough);
}

}  // namespace clbench::recording
