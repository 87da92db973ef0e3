#include "harness/investigate/sequences/sequence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {
namespace {

enum class Role { frame, creation, command, other };

struct ActionEntry {
  void (*write)(Generator&);
  Role role;
  /// A sequence has all the actions of a subject, or none. It always has those with no subject.
  std::string_view subject;
  Word weight = 2;
};

template <Object (*create)(Generator&)>
void creating(Generator& generator) {
  create(generator);
}

template <Object (*create)(Generator&), Function function>
void creating_with(Generator& generator) {
  generator.choose.set_subject(std::string(prototype_of(function).name));
  create(generator);
}

constexpr std::size_t first_action = 0, last_action = 1, plain_command = 2;
constexpr std::string_view builds = "builds";

constexpr auto action_table = std::to_array<ActionEntry>({
    {create_context, Role::frame, {}, 0},
    {end_sequence, Role::frame, {}, 0},
    {write_buffer, Role::command},
    {read_buffer, Role::command},
    {creating<create_queue>, Role::creation},
    {creating_with<create_buffer, clCreateBuffer>, Role::creation, {}, 3},
    {create_sub_buffer, Role::creation, "sub-buffers", 3},
    {copy_buffer, Role::command, "copies"},
    {fill_buffer, Role::command, "copies"},
    {migrate_memory, Role::command, "migration"},
    {write_rectangle, Role::command, "rectangles"},
    {read_rectangle, Role::command, "rectangles"},
    {copy_rectangle, Role::command, "rectangles", 3},
    {creating_with<create_image, clCreateImage>, Role::creation, "images", 5},
    {write_image, Role::command, "images"},
    {read_image, Role::command, "images"},
    {copy_image, Role::command, "images"},
    {fill_image, Role::command, "images"},
    {copy_image_to_buffer, Role::command, "images"},
    {copy_buffer_to_image, Role::command, "images"},
    {map_image, Role::command, "images"},
    {map_buffer, Role::command, "maps", 3},
    {unmap_memory, Role::other, {}, 4},
    {creating_with<create_svm, clSVMAlloc>, Role::creation, "SVM"},
    {create_buffer_on_svm, Role::other, "SVM", 1},
    {copy_svm, Role::command, "SVM"},
    {fill_svm, Role::command, "SVM"},
    {map_svm, Role::command, "SVM"},
    {migrate_svm, Role::command, "SVM", 1},
    {write_svm_from_host, Role::other, "SVM", 1},
    {free_svm, Role::other, "SVM", 1},
    {enqueue_marker_or_barrier, Role::command, "markers", 5},
    {set_user_event, Role::other},
    {wait_on_host, Role::other, "waits", 3},
    {wait_on_another_thread, Role::other, "waits", 1},
    {set_callback, Role::other, "callbacks", 4},
    {launch_kernel, Role::command, "kernels", 5},
    {build_and_launch, Role::command, builds, 2},
    {run_command_buffer, Role::other, "command buffers"},
    {query_object, Role::other, "queries", 10},
    {query_platform, Role::other, "queries", 1},
    {create_sampler_or_pipe, Role::other, "samplers", 1},
    {retain_object, Role::other, "references"},
    {release_object, Role::other, "references", 6},
});

bool has_subject(Word seed, std::string_view subject) {
  // One build takes as long as a hundred sequences.
  return subject.empty() || mixed(seed, subject) % (subject == builds ? 400 : 2) == 0;
}

/// Draws the actions of a seed. The first few make objects, so that the others have a choice.
Script drawn_steps(Word seed) {
  constexpr std::uint32_t creations = 5, least_steps = 16;
  // Some bugs need several commands of one kind, so half of all sequences stress one subject.
  std::vector<std::string_view> subjects;
  for (const ActionEntry& entry : action_table) {
    if (has_subject(seed, entry.subject) && std::ranges::count(subjects, entry.subject) == 0)
      subjects.push_back(entry.subject);
  }
  const Word choice = mixed(seed, "stress") % (2 * subjects.size());
  const auto stressed = choice < subjects.size() ? std::optional(subjects[choice]) : std::nullopt;
  std::vector<std::size_t> all, creating_actions;
  for (std::size_t action = 0; action < action_table.size(); ++action) {
    const ActionEntry& entry = action_table.at(action);
    if (!has_subject(seed, entry.subject)) continue;
    all.insert(all.end(), entry.weight * (entry.subject == stressed ? 8 : 1), action);
    if (entry.role == Role::creation)
      creating_actions.insert(creating_actions.end(), entry.weight, action);
  }
  Script script{{.id = 1, .action = first_action}};
  const Word count = least_steps + mixed(seed, "steps") % least_steps;
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto& choices = index < creations ? creating_actions : all;
    script.push_back({index + 3, choices[mixed(seed, std::to_string(index)) % choices.size()]});
  }
  script.push_back({.id = 2, .action = last_action});
  return script;
}

Sequence written(Script script, const trace::DeviceInfo& device, Chooser chooser) {
  Generator generator(device, chooser);
  const auto is_build = [](const Step& step) {
    return action_table.at(step.action).subject == builds;
  };
  generator.may_compile = std::ranges::any_of(script, is_build);
  Script kept;
  for (Step& step : script) {
    generator.begin_step(step);
    try {
      action_table.at(step.action).write(generator);
    } catch (const StepAbandoned&) {
      // The next step goes on from the calls that this one has made.
    }
    if (generator.calls_in_step() > 0 || step.action <= last_action || is_build(step))
      kept.push_back(step);
    generator.end_step();
    if (!generator.context) break;
  }
  return {std::move(kept), generator.take(), chooser.features()};
}

}  // namespace

Sequence generate(std::uint64_t seed, const trace::DeviceInfo& device,
                  const std::vector<Features>& avoided) {
  return written(drawn_steps(seed), device, Chooser(seed, avoided));
}

Sequence sequence_of(const Script& script, const trace::DeviceInfo& device,
                     const std::vector<Features>& avoided) {
  return written(script, device, Chooser(std::nullopt, avoided));
}

std::vector<std::size_t> plainer_actions(std::size_t action) {
  const ActionEntry& own = action_table.at(action);
  if (own.role != Role::command || action == plain_command) return {};
  std::vector<std::size_t> actions{plain_command};
  bool has_command = false;
  for (std::size_t other = 0; other < action; ++other) {
    const ActionEntry& entry = action_table.at(other);
    const bool is_related = entry.subject == own.subject
                                ? !own.subject.empty()
                                : own.subject == builds && entry.write == launch_kernel;
    if (is_related && (entry.role == Role::creation ||
                       (entry.role == Role::command && !std::exchange(has_command, true))))
      actions.push_back(other);
  }
  return actions;
}

Features telling_features(const Features& features) {
  Features refusals = features;
  std::erase_if(refusals, [](const std::string& one) {
    return one.find(refusal_words) == std::string::npos;
  });
  return refusals.empty() ? features : refusals;
}

Features unusual_objects(Features features) {
  std::erase_if(features, [](const std::string& one) {
    return !one.starts_with("an image of ") && one != "a sub-buffer" && one != "sub-devices";
  });
  return features;
}

std::string features_text(const Features& features) {
  std::vector<std::string> shown;
  for (std::string feature : features) {
    // A driver's calls share their checks, so the call that lacks one is left out.
    if (const std::size_t at = feature.find(refusal_words); at != std::string::npos)
      feature.replace(0, at, "a call");
    if (!shown.empty() && feature.starts_with(shown.back() + ' ')) shown.pop_back();
    shown.push_back(feature);
  }
  return fmt::to_string(fmt::join(shown, "; "));
}

}  // namespace clbench::sequences
