#include "harness/investigate/sequences/refusals.hpp"

#include <cctype>

#include "plans/trace/constants.hpp"
#include "support/error.hpp"

namespace clbench::sequences {
namespace {

/// It is past the end of every object that a sequence makes.
constexpr Word too_far = 1 << 17;

/// One argument in another form.
struct Spoiling {
  std::size_t position = 0;
  Arg arg;
};

/// Each has a number that depends only on its parameter's name and its kind, so that a choice of
/// one still holds when the step's other choices change.
using Spoilings = std::map<std::size_t, Spoiling>;
constexpr std::size_t spoiling_numbers = 199;

/// Returns other values for an argument, with no regard to whether they make the call invalid.
std::vector<Arg> other_values(const trace::Parameter& parameter, const Arg& arg) {
  using trace::Form;
  const std::string_view type = parameter.type.name;
  std::vector<Arg> values{Arg()};
  if (parameter.direction == trace::Direction::out) return values;
  if (parameter.form == Form::array && parameter.type.kind != Kind::none) {
    values.push_back(Arg::list({Arg()}));
  } else if (parameter.form == Form::array || parameter.type.is == trace::Type::Class::structure) {
    for (std::size_t i = 0; i < 2 * arg.items().size(); ++i) {
      std::vector<Arg> items(arg.items().begin(), arg.items().end());
      items[i / 2] = i % 2 == 0 || items[i / 2].object ? 0 : too_far;
      values.push_back(Arg::list(std::move(items)));
    }
  } else if (parameter.form == Form::scalar && type.ends_with("_flags")) {
    for (const trace::Constant& flag : trace::constants_of(type))
      values.emplace_back(arg.number | flag.value);
  } else if (parameter.form == Form::scalar && parameter.type.is == trace::Type::Class::number) {
    for (const Word value : {arg.number + 1, std::max<Word>(arg.number, 1) - 1, too_far})
      values.emplace_back(value);
  }
  return values;
}

/// Whether every recent version of the specification lists an error for the invalid call.
bool is_refusal_demanded(const Call& call, const model::Expectation& expected) {
  // A driver must check a handle for NULL. The glossary leaves any other wrong one to it.
  if (expected.error == CL_INVALID_MEM_OBJECT) return expected.reason.ends_with(" is NULL");
  if (expected.error == CL_INVALID_EVENT) return call.function != clEnqueueWaitForEvents;
  // Version 3.0.19 dropped the error for a description whose values are not valid.
  return expected.error != CL_INVALID_IMAGE_DESCRIPTOR ||
         expected.reason == "it has no description";
}

Spoilings spoilings_of(const Call& call) {
  Spoilings spoilings;
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const trace::Parameter& parameter = call.prototype().parameters[i];
    Word kind = 0;
    for (Arg& value : other_values(parameter, call.args[i]))
      spoilings.try_emplace(2 + mixed(kind++, parameter.name) % (spoiling_numbers - 2),
                            Spoiling{i, std::move(value)});
  }
  return spoilings;
}

}  // namespace

std::optional<Call> refused_form(Generator& generator, const model::Model& model,
                                 const Call& call) {
  std::optional<Spoilings> spoilings;
  // Option 0 spoils nothing. Option 1 takes the call as it is, for it may be invalid already.
  const auto form = [&](std::size_t option) -> std::optional<Call> {
    if (!spoilings) spoilings = spoilings_of(call);
    if (option == 1) return call;
    const auto spoiling = spoilings->find(option);
    if (spoiling == spoilings->end()) return std::nullopt;
    const auto& [position, arg] = spoiling->second;
    Call changed = call;
    changed.args[position] = arg;
    const auto length = call.prototype().parameters[position].length;
    if (length && !arg.items().empty()) changed.args[*length] = arg.items().size();
    try {
      require_well_formed(changed);
    } catch (const InputError&) {
      return std::nullopt;
    }
    return changed;
  };

  const std::size_t option = generator.choose.alternative(
      "refusal", spoiling_numbers, 16, [&](std::size_t index) -> std::optional<std::string> {
        if (index == 0) return "";
        const std::optional<Call> changed = form(index);
        if (!changed) return std::nullopt;
        model::Expectation expected = model.expect(*changed);
        if (expected.result != model::Result::refused) return std::nullopt;
        if (!is_refusal_demanded(*changed, expected)) return std::nullopt;
        // One check covers all that can be wrong with a wait list.
        if (expected.error == CL_INVALID_EVENT_WAIT_LIST)
          expected.reason = "its wait list is invalid";
        // The numbers in a reason are those of this one call.
        if (!expected.reason.ends_with(" is 0"))
          std::erase_if(expected.reason, [](unsigned char letter) { return std::isdigit(letter); });
        return refusal_words + expected.reason;
      });
  return option == 0 ? std::nullopt : form(option);
}

}  // namespace clbench::sequences
