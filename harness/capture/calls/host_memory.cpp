#include "plans/trace/opencl.hpp"

#include "harness/capture/calls/host_memory.hpp"

#include <algorithm>

namespace clbench::calls {
namespace {

using enum trace::Function;
using trace::Kind;

/// Larger memory is not searched for writes that the program should not have made.
constexpr Word most_watched_bytes = 16 << 20;
constexpr std::size_t most_transfers = 256;

std::optional<Word> hash_at(Word address, const Region& region) {
  const auto data = read_memory(address, region, false, nullptr);
  return data ? std::optional(hash_of(*data)) : std::nullopt;
}

}  // namespace

bool makes_unordered_queue(const Call& call) {
  const Arg& properties = call["properties"];
  Word bits = properties.number;
  for (std::size_t name = 0; name < properties.items().size(); name += 2) {
    if (properties.item(name).number == CL_QUEUE_PROPERTIES)
      bits = properties.item(name + 1).number;
  }
  return (bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

HostMemory::Blocks::iterator HostMemory::block_at(Word address) {
  auto block = blocks_.upper_bound(address);
  if (block == blocks_.begin()) return blocks_.end();
  --block;
  return address - block->first < block->second.size ? block : blocks_.end();
}

Arg HostMemory::pointer(Word address) const {
  auto block = blocks_.upper_bound(address);
  if (block == blocks_.begin() || address - (--block)->first >= block->second.size) return address;
  return {block->second.name, address - block->first};
}

Arg HostMemory::mapping(Object memory, Word address) const {
  if (const auto open = mappings_.lower_bound({memory, address});
      open != mappings_.end() && open->first == std::pair(memory, address))
    return open->second.name;
  const auto old = old_mappings_.find({memory, address});
  return old == old_mappings_.end() ? Arg(address) : old->second;
}

Region HostMemory::region_of(const Call& call, std::size_t parameter) const {
  const auto image = images_.find(call.args[1].object);
  return host_region(call, parameter, image == images_.end() ? nullptr : &image->second);
}

std::optional<Word> HostMemory::address_of(const Arg& arg) const {
  const auto found = arg.object ? block_addresses_.find(arg.object) : block_addresses_.end();
  return found == block_addresses_.end() ? std::nullopt : std::optional(found->second);
}

void HostMemory::write(const Arg& to, Word address, const Region& region) {
  if (const auto data = read_memory(address, region, false, &destination_))
    output_.host_call(host_write, {to, Arg::of(*data), data->size()});
}

void HostMemory::use(const Arg& arg, Object queue, bool looks) {
  const auto address = address_of(arg);
  const auto found = address ? block_at(*address) : blocks_.end();
  if (found == blocks_.end()) return;
  auto& [start, block] = *found;
  const Region whole{0, block.size};
  if (looks && (block.hash ? hash_at(start, whole) != block.hash : block.fine_grained))
    write(block.name, start, whole);
  block.hash.reset();
  block.queues.insert(queue);
  busy_blocks_.insert(start);
}

void HostMemory::check_sources() {
  std::erase_if(sources_, [&](const Transfer& source) {
    const auto hash = hash_at(source.address, source.region);
    if (hash == hash_of(source.arg.data())) return false;
    output_.host_call(host_changed, {source.arg.object, !hash});
    return true;
  });
  // A source that outlives two waits on other queues is given up, so that the cost stays linear.
  for (Transfer& source : sources_) ++source.checks;
  std::erase_if(sources_, [](const Transfer& source) { return source.checks == 2; });
}

void HostMemory::before(const Call& call, const trace::Words& words) {
  if (call.blocks()) check_sources();
  if (call.prototype().action != trace::Action::enqueue) return;
  const Object queue = call.args[0].object;
  if (call.function == clEnqueueUnmapMemObject || call.function == clEnqueueSVMUnmap) {
    const std::pair key(call.args[1].object, words[call.function == clEnqueueSVMUnmap ? 1 : 2]);
    const auto open = mappings_.lower_bound(key);
    if (open != mappings_.end() && open->first == key && open->second.writes)
      write(open->second.name, key.second, open->second.region);
  }
  bool looks = true;
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    if (call.args[i].object.kind != Kind::host) continue;
    const Word end = trace::saturated_sum(words.at(i), region_of(call, i).end());
    // A transfer from or to an object's own host memory is how a program may bring it up to date.
    for (auto block = blocks_.lower_bound(end); block != blocks_.begin();) {
      if (--block; block->first + block->second.size <= words.at(i)) break;
      use(block->second.name, queue, looks = false);
    }
    if (call.prototype().parameters[i].direction == trace::Direction::out)
      std::erase_if(sources_,
                    [&](const Transfer& source) { return source.meets(words.at(i), end); });
  }
  if (blocks_.empty()) return;
  for (const Arg& arg : call.args) {
    use(arg, queue, looks);
    for (const Arg& item : arg.items()) use(item, queue, looks);
  }
  for (const auto& [index, argument] : arguments_[call["kernel"].object])
    use(argument, queue, true);
  if (call.function != clEnqueueCommandBufferKHR) return;
  for (const auto& [address, block] : blocks_) use(block.name, call["queues"].item(0).object, true);
}

void HostMemory::note_creation(const Call& call, const trace::Words& words, Word result) {
  const Object made = call.result.object;
  const auto image = trace::image_made_by(call);
  if (image) images_[made] = *image;
  const Arg& host = call["host_ptr"];
  const bool uses_host =
      made.kind == Kind::mem && (call["flags"].number & CL_MEM_USE_HOST_PTR) != 0;
  const Arg parent = uses_host ? host : image ? Arg(image->parent) : call["buffer"];
  if (const auto address = address_of(parent)) block_addresses_[made] = *address;
  if (made.kind != Kind::svm && !(uses_host && host.object.kind == Kind::host)) return;
  const Word address = uses_host ? words.at(call.prototype().find("host_ptr").value()) : result;
  Block block{uses_host ? host.object : made, image ? image->whole().end() : call["size"].number,
              !uses_host && (call["flags"].number & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0};
  if (block.size <= most_watched_bytes) block.hash = hash_at(address, {0, block.size});
  block_addresses_[made] = block_addresses_[block.name] = address;
  if (uses_host) owners_.insert(made);
  // Two objects on the same memory change each other, so neither can be watched.
  if (const auto other = block_at(address); uses_host && other != blocks_.end()) {
    blocks_.erase(other);
    return;
  }
  blocks_[address] = std::move(block);
}

void HostMemory::note_map(const Call& call, const trace::Words& words, Word result) {
  const bool is_svm = call.function == clEnqueueSVMMap || call.function == clEnqueueSVMUnmap;
  const bool maps = call.prototype().blocking.has_value();
  const Arg& memory = is_svm ? call["svm_ptr"] : call.args[1];
  const std::pair key(memory.object, !maps ? words.at(is_svm ? 1 : 2) : is_svm ? words[3] : result);
  if (const auto block = block_at(address_of(memory).value_or(0)); block != blocks_.end())
    block->second.maps += maps ? 1 : -1;
  if (!maps) {
    const auto open = mappings_.lower_bound(key);
    if (open == mappings_.end() || open->first != key) return;
    old_mappings_[key] = open->second.name;
    mappings_.erase(open);
    return;
  }
  Mapping mapping{
      is_svm ? memory : Arg(call.result.object),
      {0, call["size"].number},
      (call["map_flags"].number & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0};
  if (const auto image = images_.find(memory.object); image != images_.end())
    mapping.region =
        image->second.region({}, call["region"], call["image_row_pitch"].item(0).number,
                             call["image_slice_pitch"].item(0).number);
  mappings_.emplace(key, std::move(mapping));
}

void HostMemory::note_transfer(const Call& call, const trace::Words& words, std::size_t position) {
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    if (call.args[i].object.kind != Kind::host) continue;
    const Transfer transfer{call.args[0].object,
                            call.event(),
                            call.args[i],
                            words.at(i),
                            region_of(call, i),
                            position,
                            i};
    const bool is_target = call.prototype().parameters[i].direction == trace::Direction::out;
    if (call.blocks()) {
      if (is_target) output_.received(position, i, transfer.arg, transfer.address, transfer.region);
      continue;
    }
    // A command may change a source that it shares, which is no mistake of the program's.
    const Word end = transfer.address + transfer.region.end();
    const bool is_shared =
        block_at(transfer.address) != blocks_.end() ||
        blocks_.lower_bound(transfer.address) != blocks_.lower_bound(end) ||
        std::any_of(targets_.begin(), targets_.end(),
                    [&](const Transfer& target) { return target.meets(transfer.address, end); });
    const auto is_source = [&](const auto& mapping) {
      return transfer.meets(mapping.first.second,
                            mapping.first.second + mapping.second.region.end());
    };
    if (!is_target && (is_shared || std::any_of(mappings_.begin(), mappings_.end(), is_source) ||
                       transfer.arg.data().empty()))
      continue;
    auto& transfers = is_target ? targets_ : sources_;
    if (transfers.size() == most_transfers) transfers.pop_front();
    transfers.push_back(transfer);
  }
}

void HostMemory::note_wait(const Call& call) {
  const Object queue = call.args[0].object;
  const bool covers_queue =
      queue && (call.function == clFinish || !unordered_queues_.contains(queue));
  const auto is_covered = [&](const Transfer& transfer) {
    const auto events = call.wait_list();
    return (covers_queue && transfer.queue == queue) ||
           (transfer.event && std::any_of(events.begin(), events.end(), [&](const Arg& event) {
              return event.object == transfer.event;
            }));
  };
  std::erase_if(sources_, is_covered);
  for (const Transfer& target : targets_) {
    if (is_covered(target))
      output_.received(target.position, target.parameter, target.arg, target.address,
                       target.region);
  }
  std::erase_if(targets_, is_covered);
  // In OpenCL 1.2, and on Intel's CPU runtime, a blocking write may return once it has copied
  // its source. What it writes later would pass for a change by the host.
  const bool may_run_on = call.function == clEnqueueWriteBuffer ||
                          call.function == clEnqueueWriteBufferRect ||
                          call.function == clEnqueueWriteImage;
  if (!covers_queue || may_run_on) return;
  std::erase_if(busy_blocks_, [&](Word address) {
    const auto block = blocks_.find(address);
    if (block == blocks_.end()) return true;
    Block& idle = block->second;
    idle.queues.erase(queue);
    if (idle.queues.empty() && idle.maps == 0 && idle.size <= most_watched_bytes)
      idle.hash = hash_at(address, {0, idle.size});
    return idle.queues.empty();
  });
}

void HostMemory::after(const Call& call, const trace::Words& words, Word result,
                       std::size_t position) {
  const Object first = call.args.empty() ? Object() : call.args[0].object;
  const Kind made = call.result.object.kind;
  if (made == Kind::mem || made == Kind::svm) return note_creation(call, words, result);
  const auto forget = [&](const Arg& arg) { blocks_.erase(address_of(arg).value_or(0)); };
  switch (call.function) {
    case clCreateCommandQueue:
    case clCreateCommandQueueWithProperties:
      if (makes_unordered_queue(call)) unordered_queues_.insert(call.result.object);
      return;
    case clSetKernelArg:
    case clSetKernelArgSVMPointer:
      if (!blocks_.empty()) arguments_[first][call.args[1].number] = call.args.back().object;
      return;
    case clCloneKernel:
      arguments_[call.result.object] = arguments_[first];
      return;
    case clRetainMemObject:
    case clReleaseMemObject: {
      const auto block =
          owners_.contains(first) ? blocks_.find(block_addresses_.at(first)) : blocks_.end();
      if (block != blocks_.end() &&
          (block->second.references += call.function == clRetainMemObject ? 1 : -1) == 0)
        blocks_.erase(block);
      return;
    }
    case clSVMFree:
      return forget(call.args[1]);
    case clEnqueueSVMFree:
      // With a function of its own, the program calls clSVMFree later.
      if (call["pfn_free_func"].is_null())
        std::for_each(call.args[2].items().begin(), call.args[2].items().end(), forget);
      return;
    case clEnqueueMapBuffer:
    case clEnqueueMapImage:
    case clEnqueueSVMMap:
    case clEnqueueUnmapMemObject:
    case clEnqueueSVMUnmap:
      note_map(call, words, result);
      break;
    default:
      if (call.prototype().blocking) note_transfer(call, words, position);
  }
  if (call.blocks()) note_wait(call);
}

}  // namespace clbench::calls
