#include "harness/investigate/fuzz/bug_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/names.hpp"

namespace clbench::fuzz {

BugKeys keys_of_features(const sequences::Features& needed, const Failure& failure) {
  BugKeys keys{sequences::features_text(needed)};
  // A driver that mishandles an unusual object mostly does so in several commands.
  if (const sequences::Features objects = sequences::unusual_objects(needed); !objects.empty())
    keys.push_back(
        fmt::format("{} {}", name_of(failure.status), sequences::features_text(objects)));
  // Whatever held a command back, it is one bug if that command breaks the same rule.
  for (const std::string& feature : needed) {
    if (!failure.rule.empty() && trace::function_named(feature))
      keys.push_back(feature + ' ' + failure.rule);
  }
  return keys;
}

BugKeys keys_of_symptom(const trace::Trace& calls, Failure failure, const std::string& case_id,
                        const Policy& policy) {
  BugKeys keys;
  // A stack, or an error from one call, tells a bug whatever features led to it.
  if (!failure.threads.empty() || failure.status == Status::api_error) {
    failure.cure.reset();
    keys.push_back("symptom " + signatures::signature_of(failure, case_id, policy).id);
  }
  // Different features can lead to the same calls, as each that needs a flush does.
  std::set<std::string_view> names;
  for (const trace::Call& call : calls.calls) names.insert(call.prototype().name);
  keys.push_back(fmt::format("{} {} {} {} {}", name_of(failure.status), failure.activity.call,
                             failure.rule, failure.api_error, fmt::join(names, " ")));
  return keys;
}

}  // namespace clbench::fuzz
