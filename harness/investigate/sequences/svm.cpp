// Shared virtual memory, and its commands.

#include <algorithm>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {

Object create_svm(Generator& generator) {
  Chooser& choose = generator.choose;
  const Word capabilities = generator.limit(CL_DEVICE_SVM_CAPABILITIES);
  choose.note("SVM");
  constexpr std::array<Word, 3> grains{0, CL_MEM_SVM_FINE_GRAIN_BUFFER,
                                       CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS};
  const Word flags = choose.constant("cl_mem_flags", grains, 1, "SVM with ", [&](Word grain) {
    const Word needed =
        (grain & CL_MEM_SVM_ATOMICS) != 0 ? CL_DEVICE_SVM_ATOMICS : CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
    return grain == 0 || (capabilities & needed) != 0;
  });
  const Word size = choose.number("bytes", 512, 1);
  const Word alignment = choose.flag("SVM with an alignment", 3) ? 128 : 0;
  const Object svm = generator.add_or_spoil(clSVMAlloc, {{"context", generator.context},
                                                         {"flags", flags | CL_MEM_READ_WRITE},
                                                         {"size", size},
                                                         {"alignment", alignment}});
  const Chooser::Plainly plainly(choose);
  enqueue(generator, clEnqueueSVMMemcpy,
          {{"dst_ptr", svm}, {"src_ptr", generator.host(size)}, {"size", size}});
  return svm;
}

Object some_svm(Generator& generator, std::string_view name) {
  return generator.some(name, Kind::svm, {}, create_svm);
}

void copy_svm(Generator& generator) {
  generator.about(clEnqueueSVMMemcpy);
  Chooser& choose = generator.choose;
  const Object svm = some_svm(generator, "svm"), other = some_svm(generator, "target");
  const bool is_between = choose.flag(" between SVM", 2);
  const Word room = generator.memory(is_between ? other : svm).size;
  const auto [offset, size] = part_of(generator, std::min(generator.memory(svm).size, room));
  const bool reads = choose.number("backwards", 0, 1) != 0;
  const Arg own(svm, offset);
  const Arg far = is_between
                      ? Arg(other, choose.number("target offset", 0, room - size, " of a part"))
                      : generator.host(reads ? 0 : size);
  enqueue(generator, clEnqueueSVMMemcpy,
          {{"dst_ptr", reads ? far : own}, {"src_ptr", reads ? own : far}, {"size", size}});
}

void fill_svm(Generator& generator) {
  generator.about(clEnqueueSVMMemFill);
  const Object svm = some_svm(generator, "svm");
  const Arg pattern = fill_pattern(generator);
  const auto [offset, size] = part_of(generator, generator.memory(svm).size, pattern.data().size());
  enqueue(generator, clEnqueueSVMMemFill,
          {{"svm_ptr", Arg(svm, offset)}, {"pattern", pattern}, {"size", size}});
}

void migrate_svm(Generator& generator) {
  generator.about(clEnqueueSVMMigrateMem);
  constexpr std::array<Word, 4> all_flags{0, 1, 2, 3};
  const Object svm = some_svm(generator, "svm");
  const auto [offset, size] = part_of(generator, generator.memory(svm).size);
  Args args{{"svm_pointers", Arg::list({Arg(svm, offset)})},
            {"flags", generator.choose.constant("cl_mem_migration_flags", all_flags, 1, " with ")}};
  if (size != generator.memory(svm).size) args.emplace_back("sizes", Arg::list({size}));
  enqueue(generator, clEnqueueSVMMigrateMem, args);
}

void write_svm_from_host(Generator& generator) {
  generator.choose.note("a write to SVM by the host");
  generator.choose.set_subject("a write to SVM by the host");
  const Object svm = generator.some("svm", Kind::svm, [&](Object object) {
    const model::Memory& memory = generator.memory(object);
    return (memory.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 && memory.storage->views == 1 &&
           memory.open_maps.empty();
  });
  const auto [offset, size] = part_of(generator, generator.memory(svm).size);
  generator.add(host_write, {{"ptr", Arg(svm, offset)},
                             {"data", Arg::of(trace::Data(generator.pixel_safe_bytes(size)))},
                             {"size", size}});
}

void free_svm(Generator& generator) {
  const Object svm = generator.some("svm", Kind::svm, [&](Object object) {
    const model::Memory& memory = generator.memory(object);
    return !generator.kept.contains(object) && memory.storage->views == 1 &&
           memory.open_maps.empty();
  });
  if (generator.choose.flag("clEnqueueSVMFree", 1)) {
    generator.choose.set_subject("clEnqueueSVMFree");
    enqueue(generator, clEnqueueSVMFree, {{"svm_pointers", Arg::list({svm})}});
  } else {
    generator.about(clSVMFree);
    generator.add(clSVMFree, {{"context", generator.context}, {"svm_pointer", svm}});
  }
}

void create_buffer_on_svm(Generator& generator) {
  generator.choose.note("a buffer that uses SVM");
  const Object svm = some_svm(generator, "svm");
  // A driver may read the memory when it makes the buffer.
  require(!is_busy(generator.state(), *generator.memory(svm).storage) &&
          generator.memory(svm).open_maps.empty());
  generator.add(clCreateBuffer, {{"context", generator.context},
                                 {"flags", CL_MEM_USE_HOST_PTR},
                                 {"size", generator.memory(svm).size},
                                 {"host_ptr", svm}});
}

}  // namespace clbench::sequences
