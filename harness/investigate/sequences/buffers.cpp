// Buffers, sub-buffers, and the commands that take a run of their bytes.

#include <algorithm>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {
namespace {

void transfer_buffer(Generator& generator, Function function) {
  const Object buffer = some_buffer(generator, "buffer");
  const auto [offset, size] = part_of(generator, generator.memory(buffer).size);
  enqueue(generator, function,
          {{"buffer", buffer},
           {"offset", offset},
           {"size", size},
           {"ptr", generator.host(function == clEnqueueWriteBuffer ? size : 0)}});
}

}  // namespace

Word memory_flags(Generator& generator, const std::string& noun, bool has_parent) {
  constexpr std::array<Word, 5> host_memory{CL_MEM_COPY_HOST_PTR, 0, CL_MEM_USE_HOST_PTR,
                                            CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
                                            CL_MEM_ALLOC_HOST_PTR};
  constexpr std::array<Word, 4> kernel_access{0, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY,
                                              CL_MEM_READ_ONLY};
  constexpr std::array<Word, 4> host_access{0, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY,
                                            CL_MEM_HOST_NO_ACCESS};
  Chooser& choose = generator.choose;
  const std::string prefix = noun + " with the flags ";
  Word flags = choose.constant("cl_mem_flags", kernel_access, 3, prefix);
  if (!has_parent) flags |= choose.constant("cl_mem_flags", host_memory, 1, prefix);
  if (generator.device.version >= 12)
    flags |= choose.constant("cl_mem_flags", host_access, 6, prefix);
  return flags;
}

Object create_buffer(Generator& generator) {
  Chooser& choose = generator.choose;
  // Large buffers are rare, since checking their bytes takes longer than a whole sequence.
  const Word size = choose.flag("a buffer of several pages", 8)
                        ? choose.number("pages", 4096, 20000)
                        : choose.number("bytes", 512, 1);
  const Word flags = memory_flags(generator, "a buffer", false);
  Args args{{"context", generator.context}, {"flags", flags}, {"size", size}};
  if ((flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0)
    args.emplace_back("host_ptr", generator.host(size));
  if (generator.device.version < 30 || !choose.flag("clCreateBufferWithProperties", 4))
    return generator.add_or_spoil(clCreateBuffer, args);
  if (choose.number("empty list", 0, 1) != 0) args.emplace_back("properties", Arg::list({0}));
  return generator.add_or_spoil(clCreateBufferWithProperties, args);
}

Object plain_buffer(Generator& generator, Word size) {
  const Chooser::Plainly plainly(generator.choose);
  return generator.add(clCreateBuffer, {{"context", generator.context},
                                        {"flags", CL_MEM_COPY_HOST_PTR},
                                        {"size", size},
                                        {"host_ptr", generator.host(size)}});
}

Object some_buffer(Generator& generator, std::string_view name) {
  return generator.some(
      name, Kind::mem,
      [&](Object object) { return generator.memory(object).type == CL_MEM_OBJECT_BUFFER; },
      create_buffer);
}

std::pair<Word, Word> part_of(Generator& generator, Word total, Word unit) {
  const Word units = total / unit;
  require(units > 0);
  const Word offset = generator.choose.number("offset", 0, units - 1, " of a part");
  return {offset * unit, generator.choose.number("size", units - offset, 1, " of a part") * unit};
}

Arg fill_pattern(Generator& generator) {
  const Word size = Word{1} << generator.choose.number("pattern", 0, 7, " with a long pattern");
  Bytes pattern = generator.pixel_safe_bytes(size);
  // A byte with its top bit set shows a wrong sign extension.
  if (generator.may_provoke()) pattern[0] |= generator.noise("sign") & 0x80;
  return Arg::of(trace::Data(pattern));
}

void create_sub_buffer(Generator& generator) {
  Chooser& choose = generator.choose;
  choose.note("a sub-buffer");
  choose.set_subject("a sub-buffer");
  const Object parent = some_buffer(generator, "buffer");
  const Word total = generator.memory(parent).size;
  const Word alignment = std::max<Word>(generator.limit(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1);
  const Word origin =
      alignment * choose.number("origin", 0, (total - 1) / alignment, " at an offset");
  generator.add_or_spoil(
      clCreateSubBuffer,
      {{"buffer", parent},
       {"flags", memory_flags(generator, "a sub-buffer", true)},
       {"buffer_create_type", CL_BUFFER_CREATE_TYPE_REGION},
       {"buffer_create_info", Arg::list({origin, choose.number("bytes", total - origin, 1)})}});
}

void write_buffer(Generator& generator) {
  generator.choose.set_subject(any_command);
  transfer_buffer(generator, clEnqueueWriteBuffer);
}

void read_buffer(Generator& generator) {
  generator.about(clEnqueueReadBuffer);
  transfer_buffer(generator, clEnqueueReadBuffer);
}

void copy_buffer(Generator& generator) {
  generator.about(clEnqueueCopyBuffer);
  Chooser& choose = generator.choose;
  const Object source = some_buffer(generator, "buffer");
  const Word total = generator.memory(source).size;
  Object target = some_buffer(generator, "target");
  const bool is_within = target == source && choose.flag(" within one object", 1);
  if (target == source && !is_within) target = plain_buffer(generator, total);
  const Word room = generator.memory(target).size;
  const auto [offset, size] = part_of(generator, is_within ? total / 2 : std::min(total, room));
  const Word least = is_within ? offset + size : 0;
  std::pair offsets{offset, choose.number("target offset", least, room - size, " of a part")};
  if (is_within && choose.number("backwards", 0, 1) != 0) std::swap(offsets.first, offsets.second);
  enqueue(generator, clEnqueueCopyBuffer,
          {{"src_buffer", source},
           {"dst_buffer", target},
           {"src_offset", offsets.first},
           {"dst_offset", offsets.second},
           {"size", size}});
}

void fill_buffer(Generator& generator) {
  generator.about(clEnqueueFillBuffer);
  const Object buffer = some_buffer(generator, "buffer");
  const Arg pattern = fill_pattern(generator);
  const auto [offset, size] =
      part_of(generator, generator.memory(buffer).size, pattern.data().size());
  enqueue(generator, clEnqueueFillBuffer,
          {{"buffer", buffer}, {"pattern", pattern}, {"offset", offset}, {"size", size}});
}

void migrate_memory(Generator& generator) {
  generator.about(clEnqueueMigrateMemObjects);
  constexpr std::array<Word, 4> all_flags{0, 1, 2, 3};
  const auto has_bytes = [&](Object object) {
    return generator.memory(object).type != CL_MEM_OBJECT_PIPE;
  };
  std::vector<Arg> objects{generator.some("buffer", Kind::mem, has_bytes, create_buffer)};
  const Object second = generator.some("second object", Kind::mem, has_bytes);
  if (second != objects[0].object && generator.choose.flag(" of several objects", 2))
    objects.emplace_back(second);
  const Word flags = generator.choose.constant("cl_mem_migration_flags", all_flags, 1, " with ");
  enqueue(generator, clEnqueueMigrateMemObjects,
          {{"mem_objects", Arg::list(objects)}, {"flags", flags}});
}

}  // namespace clbench::sequences
