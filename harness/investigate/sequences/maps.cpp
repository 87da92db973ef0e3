// Mapping memory, writing to it from the host, and unmapping it.

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {
namespace {

void enqueue_map(Generator& generator, Function function, Args args) {
  constexpr std::array<Word, 4> all_flags{CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                          CL_MAP_WRITE_INVALIDATE_REGION};
  const auto is_available = [&](Word flags) {
    return flags != CL_MAP_WRITE_INVALIDATE_REGION || generator.device.version >= 12;
  };
  args.emplace_back(
      "map_flags", generator.choose.constant("cl_map_flags", all_flags, 1, " with ", is_available));
  enqueue(generator, function, args);
}

/// Returns the pointer of each mapping that no command unmaps yet, with its index in the model.
std::map<Object, std::uint32_t> open_mappings(const Generator& generator) {
  const model::State& state = generator.state();
  std::map<Object, std::uint32_t> open;
  for (const Object mapping : generator.live(Kind::mapping)) {
    const std::uint32_t index = state.mapping_indices.at(mapping.key());
    if (state.mappings[index].unmapped_by == 0) open[mapping] = index;
  }
  for (const Object svm : generator.live(Kind::svm)) {
    for (const std::uint32_t index : generator.memory(svm).open_maps) open[svm] = index;
  }
  return open;
}

/// The host first waits for the map, so that its bytes are checked, and writes if it may.
void unmap(Generator& generator, Object name, std::uint32_t index, bool waits) {
  const model::Mapping mapping = generator.state().mappings[index];
  const bool is_svm = name.kind == Kind::svm;
  const Arg pointer(name, is_svm ? mapping.place.region.offset : 0);
  if (waits && wait_for(generator, mapping.command) && mapping.flags != CL_MAP_READ) {
    const Bytes bytes = generator.pixel_safe_bytes(mapping.place.region.packed_size());
    generator.add(
        host_write,
        {{"ptr", pointer}, {"data", Arg::of(trace::Data(bytes))}, {"size", bytes.size()}});
  }
  if (is_svm) {
    enqueue(generator, clEnqueueSVMUnmap, {{"svm_ptr", pointer}});
  } else {
    enqueue(generator, clEnqueueUnmapMemObject,
            {{"memobj", mapping.place.object}, {"mapped_ptr", pointer}});
  }
}

}  // namespace

void map_buffer(Generator& generator) {
  generator.about(clEnqueueMapBuffer);
  const Object buffer = some_buffer(generator, "buffer");
  const auto [offset, size] = part_of(generator, generator.memory(buffer).size);
  enqueue_map(generator, clEnqueueMapBuffer,
              {{"buffer", buffer}, {"offset", offset}, {"size", size}});
}

void map_image(Generator& generator) {
  generator.about(clEnqueueMapImage);
  const Object image = some_image(generator);
  Args args{{"image", image}, {"image_row_pitch", Builder::wanted()}};
  if (!generator.choose.flag(" with no place for a slice pitch", 4))
    args.emplace_back("image_slice_pitch", Builder::wanted());
  add_box(generator, image, "origin", args);
  enqueue_map(generator, clEnqueueMapImage, args);
}

void map_svm(Generator& generator) {
  generator.about(clEnqueueSVMMap);
  const Object svm = some_svm(generator, "svm");
  const auto [offset, size] = part_of(generator, generator.memory(svm).size);
  enqueue_map(generator, clEnqueueSVMMap, {{"svm_ptr", Arg(svm, offset)}, {"size", size}});
}

void unmap_memory(Generator& generator) {
  const std::map<Object, std::uint32_t> open = open_mappings(generator);
  std::vector<Object> names;
  names.reserve(open.size());
  for (const auto& [name, index] : open) names.push_back(name);
  const Object name = generator.one_of("mapping", names);
  generator.about(name.kind == Kind::svm ? clEnqueueSVMUnmap : clEnqueueUnmapMemObject);
  unmap(generator, name, open.at(name), !generator.choose.flag(" before the map is complete", 4));
}

void unmap_all(Generator& generator) {
  for (const auto& [name, index] : open_mappings(generator)) unmap(generator, name, index, true);
}

}  // namespace clbench::sequences
