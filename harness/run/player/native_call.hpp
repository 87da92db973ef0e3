#pragma once

#include <deque>

#include "harness/judge/model/state.hpp"
#include "harness/run/player/callbacks.hpp"
#include "harness/run/player/target.hpp"

namespace clbench::player {

/// The call with the target's platform, device and limits in place of the recording's, and with no
/// include folders. `sub_devices` are the devices that earlier calls of the trace made.
Call adapted(Call call, Target& target, const std::set<Object>& sub_devices);

/// The words of one call on the target, and the memory that they point at.
class NativeCall {
 public:
  /// Host memory goes to the target, as a command may outlive its call. Throws std::bad_alloc.
  NativeCall(const Call& call, Target& target, Callbacks& callbacks, const model::State& state,
             bool is_valid);
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;

  /// As the driver's own function takes them.
  trace::Words words() const;

  /// The call with the status and the outputs that the target gave. It binds the objects that were
  /// made, and drops the names of those that were not. Kernels are matched by `recorded` names.
  Call result(Word returned, const std::map<Object, trace::KernelInfo>& recorded);

 private:
  std::uint8_t* room(Word bytes);
  Word word(const trace::Type& type, const Arg& arg);
  void store(const trace::Type& type, const Arg& arg, std::uint8_t* into);
  Word list(const trace::Type& type, std::span<const Arg> items);
  Word output(std::size_t position);
  Word memory(std::size_t position);
  Word argument(std::size_t position);
  void bind_array(Call& made, std::size_t position,
                  const std::map<Object, trace::KernelInfo>& recorded);
  void bind_result(Call& made, Word returned);

  const Call call_;
  Target& target_;
  const model::State& state_;
  bool is_valid_;
  trace::Words words_{};
  trace::Extras extras_;
  std::deque<Bytes> rooms_;
  std::vector<std::span<const std::uint8_t>> binaries_;  ///< that a query is given room for
};

}  // namespace clbench::player
