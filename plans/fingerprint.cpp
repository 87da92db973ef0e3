// Timings are compared only between equal fingerprints, so a change here cuts every history.

#include "plans/plan.hpp"
#include "support/hash.hpp"

namespace clbench {
namespace {

// A new kind takes the next free number of its variant, wherever it is declared.
std::uint64_t tag_of(Poison) { return 0; }
std::uint64_t tag_of(const Literal&) { return 1; }
std::uint64_t tag_of(const Random&) { return 2; }
std::uint64_t tag_of(const Snapshot&) { return 3; }

std::uint64_t tag_of(BufferId) { return 0; }
std::uint64_t tag_of(const Value&) { return 1; }
std::uint64_t tag_of(LocalMemory) { return 2; }
std::uint64_t tag_of(const Sampler&) { return 3; }
std::uint64_t tag_of(NullBuffer) { return 4; }
std::uint64_t tag_of(const BufferPart&) { return 5; }

std::uint64_t tag_of(const Launch&) { return 0; }
std::uint64_t tag_of(const FillBuffer&) { return 1; }
std::uint64_t tag_of(const LibraryCall&) { return 2; }

/// Lays values out so that no two plans give the same bytes: each list has its length, each
/// variant its tag.
class PlanDigest {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (put(values), ...);
  }
  std::string text() const { return hash_text(bytes_); }

 private:
  template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  void put(T value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof value); }

  void put(std::string_view text) { add(text.size(), hash64(text)); }
  void put(const Bytes& bytes) { put(chars_of(bytes)); }
  template <class T>
  void put(const std::vector<T>& list) {
    put(list.size());
    for (const T& item : list) put(item);
  }
  template <class... T>
  void put(const std::variant<T...>& choice) {
    std::visit([this](const auto& chosen) { this->add(tag_of(chosen), chosen); }, choice);
  }

  void put(Poison) {}
  void put(NullBuffer) {}
  void put(const Literal& literal) { add(literal.bytes); }
  void put(const Random& random) { add(random.type, random.seed, random.low, random.high); }
  void put(const Value& value) { add(value.bytes); }
  void put(LocalMemory local) { add(local.bytes); }
  void put(const Sampler& sampler) { add(sampler.normalized, sampler.addressing, sampler.filter); }
  void put(const Chunk& chunk) { add(chunk.digest); }
  void put(const Snapshot& snapshot) { add(snapshot.chunks); }
  void put(const BufferPart& part) { add(part.buffer, part.offset, part.bytes); }

  // A field that release 1.0.0 lacked counts only where it is used.
  void put(const Program& program) {
    add(program.source, program.options, program.must_fail);
    for (const auto& [id, value] : program.constants) add(id, value);
    if (!program.units.empty()) add(program.units);
    if (program.binary) add(program.binary->platform, program.binary->bytes);
  }

  void put(const FillBuffer& fill) { add(fill.buffer, fill.pattern); }
  void put(const Buffer& buffer) {
    const ImageShape image = buffer.image.value_or(ImageShape{});
    add(buffer.bytes, buffer.contents, buffer.reset, image.channel_order, image.channel_type,
        image.width, image.height);
    if (image.kind != ImageKind::two_d) add(image.kind, image.depth);
    if (buffer.svm_address) add(*buffer.svm_address);
  }
  void put(const Launch& launch) {
    add(launch.program, launch.kernel, launch.arguments, launch.global, launch.local,
        launch.offset);
  }
  void put(const LibraryCall& call) {
    add(call.function, call.buffers, call.sizes.size());
    for (const auto& [name, size] : call.sizes) add(name, size);
  }

  std::string bytes_;
};

}  // namespace

std::string fingerprint_of(const Plan& plan) {
  PlanDigest digest;
  digest.add(plan.programs, plan.buffers, plan.steps);
  return digest.text();
}

}  // namespace clbench
