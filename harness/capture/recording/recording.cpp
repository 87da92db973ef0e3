#include "harness/capture/recording/recording.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "plans/image_format.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::recording {
namespace {

void demand(bool holds, const char* what) {
  if (!holds) throw InputError(what);
}

bool is_whole(const Snapshot& snapshot, std::size_t bytes) {
  return snapshot.bytes == bytes && std::ranges::all_of(snapshot.chunks, [](const Chunk& chunk) {
           return chunk.frame != nullptr;
         });
}

void require_sound_buffer(const Buffer& buffer) {
  const auto* contents = std::get_if<Snapshot>(&buffer.contents);
  demand(buffer.bytes > 0 && contents != nullptr && is_whole(*contents, buffer.bytes),
         "a buffer's contents are missing");
  if (!buffer.image) return;
  const ImageShape& image = *buffer.image;
  const auto format = pixel_format_of(image);
  const double pixels = static_cast<double>(image.width) * static_cast<double>(image.height) *
                        static_cast<double>(image.depth);
  demand(format && image.kind >= ImageKind::two_d && image.kind <= ImageKind::one_d_buffer &&
             !buffer.svm_address &&
             pixels * static_cast<double>(format->bytes) == static_cast<double>(buffer.bytes),
         "an image's shape does not match its size");
}

void require_sound_launch(const Launch& launch, const Plan& plan) {
  const std::size_t axes = launch.global.size();
  demand(launch.program == 0 && axes >= 1 && axes <= 3 &&
             (launch.local.empty() || launch.local.size() == axes) &&
             (launch.offset.empty() || launch.offset.size() == axes) &&
             std::ranges::count(launch.global, 0) + std::ranges::count(launch.local, 0) == 0,
         "its work sizes are impossible");
  for (const Argument& argument : launch.arguments) {
    const auto id = buffer_of(argument);
    demand(!id || static_cast<std::size_t>(*id) < plan.buffers.size(),
           "an argument names no buffer");
    if (const auto* part = std::get_if<BufferPart>(&argument)) {
      const Buffer& whole = plan.buffer(part->buffer);
      demand(
          !whole.image && part->offset <= whole.bytes && part->bytes <= whole.bytes - part->offset,
          "a sub-buffer is outside its buffer");
    }
  }
}

}  // namespace

KernelCount Summary::total() const {
  KernelCount all;
  for (const auto& [name, count] : kernels) {
    all.launches += count.launches;
    all.recorded += count.recorded;
    for (const auto& [reason, launches] : count.left_out) all.left_out[reason] += launches;
  }
  return all;
}

std::string launch_name(const RecordedLaunch& launch) {
  return launch.kernel.empty() ? fmt::format("build-{}", launch.number)
                               : fmt::format("{}-{}", launch.number, printable_line(launch.kernel));
}

void require_sound(const RecordedLaunch& launch) {
  const Plan& plan = launch.plan;
  demand(plan.programs.size() == 1 && !plan.programs[0].must_fail &&
             plan.steps.size() == (launch.kernel.empty() ? 0 : 1),
         "it is not one program and one launch");
  demand(std::ranges::all_of(plan.programs[0].units,
                             [](const Program& unit) { return unit.units.empty(); }),
         "its units are nested");
  demand(plan.buffers.size() <= 1024 &&
             (launch.after.empty() || launch.after.size() == plan.buffers.size()),
         "its buffers cannot be matched");
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    require_sound_buffer(plan.buffers[i]);
    demand((bytes += plan.buffers[i].bytes) <= max_launch_bytes, "its buffers exceed 8 GiB");
    demand(launch.after.empty() || is_whole(launch.after[i], plan.buffers[i].bytes),
           "a buffer's output is missing");
  }
  for (const Step& step : plan.steps) {
    const auto* run = std::get_if<Launch>(&step);
    demand(run != nullptr && run->kernel == launch.kernel &&
               run->kernel.find('/') == std::string::npos,
           "it does not launch its kernel");
    require_sound_launch(*run, plan);
  }
}

}  // namespace clbench::recording
