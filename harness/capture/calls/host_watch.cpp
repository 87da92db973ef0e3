#include "plans/trace/opencl.hpp"

#include "harness/capture/calls/host_watch.hpp"

#include <malloc.h>
#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

namespace clbench::calls {
namespace {

using enum trace::Function;
using trace::Call;
using trace::Word;

/// It is never destroyed, because programs call OpenCL from their exit handlers.
Watchpoints& own_watchpoints() {
  thread_local Watchpoints& watchpoints = *new Watchpoints;
  return watchpoints;
}

/// Does the work when the event completes or fails, or at once if the driver takes no callback.
void when_complete(const trace::Asker& ask, Word event, std::function<void()> work) {
  using Work = std::function<void()>;
  void (*const run)(Word, cl_int, Work*) = [](Word /*event*/, cl_int /*status*/, Work* given) {
    (*std::unique_ptr<Work>(given))();
  };
  auto* kept = new Work(std::move(work));
  if (ask(clSetEventCallback,
          {event, CL_COMPLETE, reinterpret_cast<Word>(run), trace::word_of(kept)}) != CL_SUCCESS)
    run(event, CL_COMPLETE, kept);
}

}  // namespace

Word HostWatch::number(trace::Function query, Word memory, Word name) const {
  const Bytes answer = answer_to(ask_, query, {memory, name});
  Word value = 0;
  std::copy_n(answer.begin(), std::min(answer.size(), sizeof value),
              reinterpret_cast<std::uint8_t*>(&value));
  return value;
}

trace::Image HostWatch::image_at(Word memory) const {
  return {.type = number(clGetMemObjectInfo, memory, CL_MEM_TYPE),
          .pixel_bytes = number(clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE)};
}

void HostWatch::watch(const Call& call, trace::Object memory, Word address,
                      const trace::Region& region) {
  // A watchpoint takes several system calls, and a mistake at one place shows in its first few
  // turns.
  constexpr int most_of_one_site = 16;
  const std::lock_guard lock(mutex_);
  int& count = watched_[call.site];
  if (count == most_of_one_site) return;
  ++count;
  if (!own_watchpoints().watch(memory, address, region)) lacks_watchpoints_ = true;
}

std::vector<HostAccess> HostWatch::take(bool is_in_callback) {
  if (is_in_callback) own_watchpoints().discard();
  std::vector<HostAccess> accesses = own_watchpoints().take();
  std::ranges::copy(maps_.take(), std::back_inserter(accesses));
  if (lacks_watchpoints_.exchange(false)) accesses.emplace_back();
  return accesses;
}

Word HostWatch::invoke(const Call& call, void* function, const trace::Words& words) {
  if (call.function == clEnqueueUnmapMemObject)
    return maps_.is_lent(words[2]) ? unmap_after_commands(function, words) : unmap(function, words);
  if (call.function == clSetUserEventStatus) maps_.write_back_late_changes();
  for (std::size_t i = 0; i < call.prototype().parameters.size(); ++i) {
    if (i >= call.args.size() || call.args[i].object.kind == trace::Kind::host)
      maps_.lend(words.at(i));
  }
  return trace::invoke(function, words);
}

Word HostWatch::unmap(void* function, trace::Words words) {
  const Word copy = words[2];
  maps_.write_back(copy);
  words[2] = maps_.original_of(copy);
  const Word result = trace::invoke(function, words);
  if (static_cast<cl_int>(result) == CL_SUCCESS) maps_.close(copy);
  return result;
}

/// The commands that an unmap follows may still use the copy, and the host cannot wait for them,
/// since they may need a user event that the program sets later. So a marker waits for what the
/// unmap does, and its callback writes the copy back and then lets the unmap start.
Word HostWatch::unmap_after_commands(void* function, trace::Words words) {
  const Word queue = words[0];
  const auto count = static_cast<cl_uint>(words[3]);
  const bool has_valid_list = (count == 0) == (words[4] == 0);
  const Word context = number(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  const Word written_back = has_valid_list && context != 0 ? make_user_event_(context) : 0;
  if (written_back == 0) return unmap(function, words);
  const auto complete = [this](Word user_event) {
    ask_(clSetUserEventStatus, {user_event, CL_COMPLETE});
    ask_(clReleaseEvent, {user_event});
  };

  // With an empty list, a marker would wait for every command of an out-of-order queue.
  std::vector<Word> events(trace::pointer_of<Word>(words[4]),
                           trace::pointer_of<Word>(words[4]) + count);
  events.push_back(make_user_event_(context));
  Word marker = 0;
  ask_(clEnqueueMarkerWithWaitList,
       {queue, events.size(), trace::word_of(events.data()), trace::word_of(&marker)});
  if (events.back() != 0) complete(events.back());
  if (marker == 0) {
    complete(written_back);
    return unmap(function, words);
  }

  const Word copy = std::exchange(words[2], maps_.original_of(words[2]));
  events.back() = written_back;
  words[3] = events.size();
  words[4] = trace::word_of(events.data());
  const Word result = trace::invoke(function, words);
  const bool is_enqueued = static_cast<cl_int>(result) == CL_SUCCESS;
  when_complete(ask_, marker, [this, complete, copy, written_back, is_enqueued] {
    if (is_enqueued) {
      maps_.write_back(copy);
      maps_.close(copy);
    }
    complete(written_back);
  });
  ask_(clReleaseEvent, {marker});
  return result;
}

Word HostWatch::note_map(const Call& call, const trace::Words& words, Word pointer) {
  trace::Region region{0, call["size"].number};
  if (call.function == clEnqueueMapImage) {
    const auto pitch = [&](std::string_view name) {
      const Word address = words.at(call.prototype().find(name).value());
      return address == 0 ? 0 : *trace::pointer_of<Word>(address);
    };
    region = image_at(words[1]).region({}, call["region"], pitch("image_row_pitch"),
                                       pitch("image_slice_pitch"));
  }
  // An object on the program's own memory must be mapped there.
  for (Word memory = words[1]; memory != 0;
       memory = number(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    if ((number(clGetMemObjectInfo, memory, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0)
      return pointer;
  }
  if (call.blocks())
    return maps_.open(call.result.object, pointer, region, call["map_flags"].number != CL_MAP_READ);
  watch(call, call.result.object, pointer, region);
  return pointer;
}

/// A source that is freed may keep its bytes, and then nothing shows the mistake. So the C library
/// is asked to overwrite what is freed, but only until the next wait, as that takes time.
void HostWatch::mark_freed_memory(bool marks) {
#ifdef M_PERTURB
  // With this byte, new memory is all zeros.
  if (marks_freed_memory_.exchange(marks) != marks && std::getenv("MALLOC_PERTURB_") == nullptr)
    mallopt(M_PERTURB, marks ? 0xff : 0);
#endif
}

void HostWatch::note_transfer(const Call& call, const trace::Words& words) {
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (call.args[i].object.kind != trace::Kind::host) continue;
    if (parameters[i].direction == trace::Direction::in) {
      mark_freed_memory(true);
      continue;
    }
    const auto image =
        call.function == clEnqueueReadImage ? std::optional(image_at(words[1])) : std::nullopt;
    watch(call, call.args[i].object, words.at(i), host_region(call, i, image ? &*image : nullptr));
  }
}

Word HostWatch::after(const Call& call, const trace::Words& words, Word result) {
  own_watchpoints().discard();
  if (status_of(call, words, result) != CL_SUCCESS) return result;
  if (call.blocks()) mark_freed_memory(false);
  if (call.result.object.kind == trace::Kind::mapping) return note_map(call, words, result);
  if (call.prototype().blocking && !call.blocks()) note_transfer(call, words);
  return result;
}

}  // namespace clbench::calls
