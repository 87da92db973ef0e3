#pragma once

// Valid sequences of OpenCL calls, from a seed. docs/methods/call-fuzzing.md explains the method.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "plans/trace/trace.hpp"

namespace clbench::sequences {

/// The ways in which a sequence is not plain, as in "an out-of-order queue". Signatures are made of
/// these words, so rewording one gives its bugs new ids.
using Features = std::set<std::string>;

struct Choice {
  trace::Word value = 0;
  bool is_alternative = false;  ///< it picks from a list whose plainer items come first
};

/// One thing that a sequence does, which may take several calls.
struct Step {
  std::uint32_t id = 0;  ///< stays the same when other steps are removed
  std::size_t action = 0;
  std::map<std::string, Choice> choices;  ///< by name; one that is missing is made the plain way
};

/// All the choices that led to a sequence. Whatever is removed from it, it still gives a valid one.
/// Its first step makes the context, and its last one reads all memory and releases everything.
using Script = std::vector<Step>;

struct Sequence {
  Script script;
  trace::Trace calls;  ///< with their kernels described, but not their device
  Features features;
};

/// Returns the seed's sequence for this device, which has no set of `avoided` whole. Unless the
/// device is a CPU, it has no call that must be refused, that fails a command, or that blocks until
/// another thread acts.
Sequence generate(std::uint64_t seed, const trace::DeviceInfo& device,
                  const std::vector<Features>& avoided = {});

/// Returns the script's sequence. It is the one that the script came from if `avoided` is the same.
Sequence sequence_of(const Script& script, const trace::DeviceInfo& device,
                     const std::vector<Features>& avoided = {});

/// Returns the actions that may stand in for a command's: the plain command, which writes a buffer,
/// the creation of the object that it works on, and the first command of its subject.
std::vector<std::size_t> plainer_actions(std::size_t action);

/// Returns those features of a shrunk sequence that tell its bug. If it still has a call that must
/// be refused, its other features only made that call possible.
Features telling_features(const Features& features);

/// Returns the features that are a type or format of image, or a part of a buffer or a device.
Features unusual_objects(Features features);

/// Returns the features as one phrase, without those that another one spells out.
std::string features_text(const Features& features);

}  // namespace clbench::sequences
