#pragma once

// Calls as the machine makes them, for the recorder and the player.

#include <array>
#include <functional>

#include "plans/trace/trace.hpp"

namespace clbench::trace {

/// Every parameter of OpenCL is an integer or a pointer, which each 64-bit ABI that clbench runs on
/// passes in a word of its own. So one type of function stands for all of them.
using Words = std::array<Word, max_parameters>;
Word invoke(void* function, const Words& words);

inline Word word_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
template <class T = std::uint8_t>
T* pointer_of(Word word) {
  return reinterpret_cast<T*>(word);  // NOLINT(performance-no-int-to-ptr)
}

/// The word without the bits that a narrower type leaves undefined.
Word narrowed(const Type& type, Word word);

/// Names a handle or a pointer of that type. One that has no name is returned as a number.
using Namer = std::function<Arg(const Type& type, Word value)>;

/// A number, a handle, a pointer or a structure in memory.
Arg loaded(const Type& type, const std::uint8_t* memory, const Namer& namer);

/// Lets a call tell its error code and how many results it gave, even where its caller did not ask.
class Extras {
 public:
  /// Points those of `words` that are null at itself.
  void attach(const Call& call, Words& words);

 private:
  std::array<Word, max_parameters> room_{};
};

/// The error code of a call that has returned `result`, and whose words had Extras attached.
std::int32_t status_of(const Call& call, const Words& words, Word result);

/// Fills in the arrays and the answer that a call has written, but not the objects that it made.
void load_outputs(Call& call, const Words& words, const Namer& namer);

/// The handles that a call has written to its array of new objects at `position`.
std::vector<Word> made_handles(const Call& call, const Words& words, std::size_t position);

/// Makes a query of a driver, and returns its error code.
using Asker = std::function<std::int32_t(Function function, const Words& words)>;

/// The whole answer to a clGet...Info whose first arguments are `subject`; empty if it is refused.
Bytes answer_to(const Asker& ask, Function function, std::initializer_list<Word> subject);

DeviceInfo ask_device(const Asker& ask, Word device);
/// Adds the formats that a context of the device has.
void ask_image_formats(const Asker& ask, Word context, DeviceInfo& info);
KernelInfo ask_kernel(const Asker& ask, Word kernel);

/// Whether the driver's own function lacks the table's third parameter, `properties`.
bool lacks_properties(Function function, const DeviceInfo& device);

}  // namespace clbench::trace
