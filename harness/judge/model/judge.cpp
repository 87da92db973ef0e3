// Holds what a driver did against what the model expected.

#include "plans/trace/opencl.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/judge/model/expectation.hpp"
#include "plans/trace/text.hpp"
#include "support/text.hpp"

namespace clbench::model {
namespace {

bool is_same(const Arg& a, const Arg& b) {
  const auto x = a.items(), y = b.items();
  return a.number == b.number && a.object == b.object &&
         std::equal(x.begin(), x.end(), y.begin(), y.end(), is_same) &&
         trimmed(a.data().text()) == trimmed(b.data().text());
}

bool matches(const Answer& answer, std::span<const Arg> found) {
  const auto& items = answer.items;
  const auto each = [&](auto holds) {
    return std::equal(items.begin(), items.end(), found.begin(), found.end(),
                      [&](const Arg& wanted, const Arg& got) {
                        return holds(static_cast<std::int64_t>(wanted.number),
                                     static_cast<std::int64_t>(got.number));
                      });
  };
  switch (answer.match) {
    case Answer::Match::exactly:
      return std::equal(items.begin(), items.end(), found.begin(), found.end(), is_same);
    case Answer::Match::any_order:
      return std::is_permutation(items.begin(), items.end(), found.begin(), found.end(), is_same);
    case Answer::Match::at_least:
      return each([](auto wanted, auto got) { return got >= wanted; });
    case Answer::Match::has_bits:
      return each([](auto wanted, auto got) { return (got & wanted) == wanted; });
    case Answer::Match::other_than:
      return each([](auto wanted, auto got) { return got != wanted; });
  }
  return false;
}

std::string values_text(const trace::Type& type, std::span<const Arg> values) {
  std::vector<std::string> texts;
  for (const Arg& value : values) texts.push_back(trace::value_text(type, value));
  return texts.empty() ? "nothing" : fmt::format("{}", fmt::join(texts, ", "));
}

std::optional<Deviation> judge_answer(const Call& made, const Answer& answer) {
  const bool is_callback = made.function == Function::callback;
  const auto type = trace::answer_type(made);
  if (!is_callback && (!type || made["param_value"].is_null())) {
    // With no room for the answer, only its size can be judged.
    const Arg& size = made["param_value_size_ret"];
    if (!type || size.items().empty() || type->type.is == trace::Type::Class::text ||
        size.item(0).number == answer.items.size() * type->type.bytes)
      return std::nullopt;
  }
  const auto found = is_callback ? std::span(made.args).subspan(1) : made["param_value"].items();
  const bool has_value = is_callback || !made["param_value"].is_null();
  if (has_value && matches(answer, found)) return std::nullopt;
  const trace::Type element = is_callback ? trace::type_named("execution_status") : type->type;
  const auto name = made.prototype().find("param_name");
  const std::string query =
      name ? trace::constant_text(made.prototype().parameters[*name].type, made.args[*name].number)
           : "the status";
  constexpr std::array<std::string_view, 5> relations{"", "", "at least ", "at least the bits ",
                                                      "other than "};
  return Deviation{
      made.number, made.function,
      answer.rule.empty() ? query + " gives what the object was made with"
                          : std::string(answer.rule),
      answer.section.empty() ? made.prototype().section : answer.section,
      has_value ? fmt::format("{} is {}, and should be {}{}", query, values_text(element, found),
                              relations.at(static_cast<std::size_t>(answer.match)),
                              values_text(element, answer.items))
                : fmt::format("{} has {} bytes, and should have {}", query,
                              made["param_value_size_ret"].item(0).number,
                              answer.items.size() * element.bytes)};
}

}  // namespace

std::string_view name_of(Mistake mistake) {
  constexpr std::array<std::string_view, static_cast<std::size_t>(Mistake::portability) + 1> names{
      "invalid_call",
      "unknown_handle",
      "use_after_release",
      "released_too_often",
      "released_while_held",
      "leak",
      "hazard",
      "source_changed",
      "host_memory_changed",
      "used_while_mapped",
      "not_mapped",
      "out_of_bounds",
      "never_set",
      "unflushed",
      "blocking_in_callback",
      "used_too_early",
      "shared_kernel",
      "failed_call",
      "portability"};
  return names.at(static_cast<std::size_t>(mistake));
}

bool is_shortage(std::int32_t error) {
  return error == CL_OUT_OF_RESOURCES || error == CL_OUT_OF_HOST_MEMORY ||
         error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_MAP_FAILURE ||
         error == CL_DEVICE_NOT_AVAILABLE;
}

std::optional<Deviation> judge(const Call& made, const Expectation& expected) {
  const std::string_view section = made.prototype().section;
  const std::int32_t status = made.status.value_or(CL_SUCCESS);
  if (expected.result == Result::refused && made.status == CL_SUCCESS)
    return Deviation{made.number, made.function,
                     "an invalid call is refused with " + trace::status_text(expected.error),
                     section, "it succeeded, although " + expected.reason};
  if (expected.result > Result::open) return std::nullopt;
  if (status != CL_SUCCESS) {
    if (expected.result == Result::open || is_shortage(status)) return std::nullopt;
    return Deviation{made.number,
                     made.function,
                     "a valid call succeeds",
                     section,
                     "it returned " + trace::status_text(status),
                     status};
  }
  if (expected.pointer && !is_same(made.result.item(0), *expected.pointer)) {
    const trace::Type pointer = trace::type_named("void*");
    return Deviation{made.number, made.function,
                     "a map of host memory gives the matching part of that memory", section,
                     fmt::format("it returned {}, and should return {}",
                                 trace::value_text(pointer, made.result.item(0)),
                                 trace::value_text(pointer, *expected.pointer))};
  }
  return expected.answer ? judge_answer(made, *expected.answer) : std::nullopt;
}

std::optional<Deviation> judge(const Arrival& arrival, std::span<const std::uint8_t> found) {
  const Prediction prediction = prediction_of(arrival.bytes);
  const std::size_t size = std::min(found.size(), prediction.bytes.size());
  if (std::equal(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(size),
                 prediction.bytes.begin()))
    return std::nullopt;
  std::size_t count = 0, first = 0;
  const std::uint8_t *bytes = prediction.bytes.data(), *known = prediction.known.data(),
                     *got = found.data();
  for (std::size_t i = size; i-- > 0;) {
    if (known[i] == 0 || bytes[i] == got[i]) continue;
    ++count;
    first = i;
  }
  if (count == 0) return std::nullopt;
  auto piece = arrival.bytes.begin();
  for (Word end = piece->size; end <= first; end += piece->size) ++piece;
  const trace::Prototype& writer = trace::prototype_of(piece->function);
  const bool is_launch = writer.command_type == CL_COMMAND_NDRANGE_KERNEL;
  // The command that wrote the bytes is the likelier culprit, unless it only passed them on.
  const bool blames_writer = writer.command_type != 0;
  return Deviation{
      arrival.call, arrival.function,
      is_launch ? "a kernel runs on the memory and in the work-groups that it is given"
                : fmt::format("the host reads what {} wrote",
                              piece->function == Function::host_write ? "it" : writer.name),
      blames_writer ? writer.section : trace::prototype_of(arrival.function).section,
      fmt::format("{} of {} bytes are wrong; byte {} is {:#04x}, and call {} made it {:#04x}",
                  count, size, first, got[first], piece->call, bytes[first])};
}

}  // namespace clbench::model
