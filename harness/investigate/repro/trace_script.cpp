#include "plans/trace/opencl.hpp"

#include "harness/investigate/repro/trace_script.hpp"

#include "harness/investigate/repro/c_arguments.hpp"
#include "harness/investigate/repro/c_literals.hpp"
#include "harness/judge/model/model.hpp"
#include "plans/trace/text.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

namespace clbench::repro {
namespace {

std::string c_expect(const std::string& condition, const std::string& rule) {
  return fmt::format("expect({}, {});\n", condition, c_text(printable_line(rule)));
}

/// Numbers the calls from 1, so that each can name its variables. A probe shares a call's number.
trace::Trace renumbered(const trace::Trace& whole) {
  trace::Trace calls = whole;
  for (std::size_t at = 0; at < calls.calls.size(); ++at) {
    trace::Call& call = calls.calls[at];
    call.number = at + 1;
    if (call.returns_after == 0 || call.returns_after == trace::Call::never) continue;
    const auto later =
        std::ranges::upper_bound(whole.calls, call.returns_after, {}, &trace::Call::number);
    call.returns_after = static_cast<std::uint64_t>(later - whole.calls.begin());
  }
  return calls;
}

/// Turns what the model expects of each call into C.
class CheckWriter {
 public:
  explicit CheckWriter(const trace::Trace& calls)
      : script_{.trace = renumbered(calls), .runs_exit_handlers = false},
        arguments_(script_, unused_) {}

  CScript write() && {
    model::analyse(script_.trace, [&](const trace::Call& call, const model::Expectation& expected,
                                      const std::vector<model::Arrival>& arrivals) {
      CallNotes& notes = script_.notes[call.number - 1];
      add_preparation(expected, notes);
      add_judgement(call, expected, notes);
      if (expected.waits_for_host) add_blocking_check(call, notes);
      for (const model::Arrival& arrival : arrivals)
        notes.after += bytes_check(arrival) + gaps_check(arrival);
    });
    return std::move(script_);
  }

 private:
  void add_preparation(const model::Expectation& expected, CallNotes& notes) const {
    for (const trace::Object queue : expected.flushes)
      notes.before += fmt::format("CHECK(clFlush, {});\n", arguments_.pointer(queue));
    if (expected.waits_for)
      notes.before +=
          fmt::format("clWaitForEvents(1, &{});\n", arguments_.pointer(expected.waits_for));
  }

  /// The call must not return before a later one has begun to set a user event.
  void add_blocking_check(const trace::Call& call, CallNotes& notes) {
    const auto& calls = script_.trace.calls;
    const auto setter =
        std::find_if(calls.begin() + static_cast<std::ptrdiff_t>(call.number), calls.end(),
                     [](const trace::Call& later) {
                       return later.function == trace::Function::clSetUserEventStatus;
                     });
    if (setter == calls.end()) return;
    script_.notes[setter->number - 1].before +=
        fmt::format("usleep(50000);\nlast_setter = {};\n", setter->number);
    notes.after += c_expect(fmt::format("last_setter >= {}", setter->number),
                            "a blocking call returns only once its commands are complete");
  }

  void add_judgement(const trace::Call& call, const model::Expectation& expected,
                     CallNotes& notes) {
    using model::Result;
    notes.left_out = expected.result == Result::left_out;
    if (expected.result == Result::refused) {
      notes.judgement = trimmed(
          c_expect("error != CL_SUCCESS", "the call must be refused, as " + expected.reason));
    } else if (const trace::Kind made = call.result.object.kind;
               expected.result <= Result::open && !call.failed() &&
               call.function == trace::Function::clCreateSubDevices &&
               !call["out_devices"].is_null()) {
      notes.function = "create_sub_devices";
      notes.judgement = "require(error, \"clCreateSubDevices\");";
    } else if (expected.result == Result::open && !call.failed() &&
               (made == trace::Kind::svm || made == trace::Kind::mem ||
                made == trace::Kind::command_buffer)) {
      notes.judgement = fmt::format("require(error, \"{}\");", call.prototype().name);
    } else if (expected.result != Result::succeeds) {
      notes.judgement = "(void)error; /* It may fail. */";
    }
    if (expected.result > Result::open) return;
    std::string checks;
    if (expected.pointer)
      checks += c_expect(fmt::format("{} == {}", arguments_.pointer(call.result),
                                     arguments_.pointer(*expected.pointer)),
                         "a map of host memory gives the matching part of that memory");
    if (expected.answer) checks += answer_check(call, *expected.answer);
    for (const trace::Object earlier : expected.earlier_callbacks)
      checks += c_expect(trace::name_of(earlier) + "_runs",
                         "callbacks run in the order that is specified");
    const bool may_fail = expected.result == Result::open && !checks.empty() &&
                          call.function != trace::Function::callback;
    notes.after += may_fail ? "if (error == CL_SUCCESS) {\n" + checks + "}\n" : checks;
  }

  std::string item_condition(const std::string& found, const trace::Type& type,
                             const trace::Arg& item, model::Answer::Match match) {
    using Match = model::Answer::Match;
    const std::string value = arguments_.value(type, item);
    if (match == Match::has_bits) return fmt::format("({0} & ({1})) == ({1})", found, value);
    const char* relation = match == Match::at_least     ? ">="
                           : match == Match::other_than ? "!="
                                                        : "==";
    return fmt::format(
        fmt::runtime(value.find(' ') == std::string::npos ? "{} {} {}" : "{} {} ({})"), found,
        relation, value);
  }

  std::string answer_check(const trace::Call& call, const model::Answer& answer) {
    const std::string rule = answer.rule.empty() ? "the query gives what the object was made with"
                                                 : std::string(answer.rule);
    if (call.function == trace::Function::callback) {
      const std::string status = trace::name_of(call["function"].object) + "_status";
      return c_expect(item_condition(status, trace::type_named("execution_status"),
                                     answer.items.at(0), answer.match),
                      rule);
    }
    const auto type = trace::answer_type(call);
    if (!type) return {};
    const bool has_value = !call["param_value"].is_null();
    const std::string found = output_name(call, "param_value");
    if (type->type.is == trace::Type::Class::text)
      return has_value ? c_expect(fmt::format("same({}, {})", found,
                                              c_text(trimmed(answer.items.at(0).data().text()))),
                                  rule)
                       : "";

    std::vector<std::string> conditions;
    if (!call["param_value_size_ret"].is_null() && (type->is_array || !has_value))
      conditions.push_back(fmt::format("{} == {}", output_name(call, "param_value_size_ret"),
                                       answer.items.size() * type->type.bytes));
    for (std::size_t i = 0; has_value && i < answer.items.size(); ++i) {
      const std::string element = fmt::format("{}[{}]", found, i);
      if (type->type.is == trace::Type::Class::structure) {
        conditions.push_back(fmt::format("!memcmp(&{0}, {1}, sizeof {0})", element,
                                         arguments_.value(type->type, answer.items[i])));
      } else if (answer.match == model::Answer::Match::any_order && answer.items.size() > 1) {
        std::vector<std::string> places;
        for (std::size_t place = 0; place < answer.items.size(); ++place)
          places.push_back(item_condition(fmt::format("{}[{}]", found, place), type->type,
                                          answer.items[i], answer.match));
        conditions.push_back(fmt::format("({})", fmt::join(places, " || ")));
      } else {
        conditions.push_back(item_condition(element, type->type, answer.items[i], answer.match));
      }
    }
    return conditions.empty() ? "" : c_expect(fmt::to_string(fmt::join(conditions, " && ")), rule);
  }

  /// Returns an expression for the arrival's bytes, as packed rows.
  std::string arrived_bytes(const model::Arrival& arrival, std::size_t size) const {
    const trace::Call& command = script_.trace.calls.at(arrival.call - 1);
    if (command.function == trace::Function::clEnqueueMapImage)
      return fmt::format("copy_from_rows({}, {})", mapped_rows(command, script_.trace), size);
    std::string start = arguments_.pointer(arrival.pointer);
    const auto position = command.prototype().find("ptr");
    if (!position) return start;
    const trace::Region region =
        trace::host_region(command, *position, arguments_.image_of(command)).simplified();
    std::string first = region.offset == 0 ? start : fmt::format("{} + {}", start, region.offset);
    if (region.row_count() == 1) return first;
    return fmt::format("copy_from_rows((struct rows){{{}, {}, {}, {}, {}}}, {})", first,
                       region.width, region.rows, region.row_pitch, region.slice_pitch, size);
  }

  std::string bytes_check(const model::Arrival& arrival) {
    auto [bytes, known] = model::prediction_of(arrival.bytes);
    // Bytes at either end that may hold anything need no mention.
    const auto first = std::ranges::find(known, 1) - known.begin();
    const auto end = known.rend() - std::find(known.rbegin(), known.rend(), 1);
    if (first >= end) return {};
    const std::string found =
        arrived_bytes(arrival, bytes.size()) + (first == 0 ? "" : fmt::format(" + {}", first));
    bytes = Bytes(bytes.begin() + first, bytes.begin() + end);
    known = Bytes(known.begin() + first, known.begin() + end);
    const bool has_gaps = std::ranges::count(known, 0) != 0;
    return fmt::format("expect_bytes({}, {}, {}, {});\n", found, bytes.size(),
                       script_.constant_bytes(bytes),
                       has_gaps ? script_.constant_bytes(known) : "NULL");
  }

  /// A rectangular read must leave the host's bytes between its rows as they were.
  std::string gaps_check(const model::Arrival& arrival) const {
    if (arrival.function != trace::Function::clEnqueueReadBufferRect ||
        arrival.pointer.object.kind != trace::Kind::host)
      return {};
    const trace::Region region =
        trace::rectangle_of(script_.trace.calls.at(arrival.call - 1), "host");
    if (region.end() == region.packed_size()) return {};
    const std::string start = arguments_.pointer(arrival.pointer);
    return c_expect(
        fmt::format("only_rows_changed({0}, (struct rows){{{0} + {1}, {2}, {3}, {4}, {5}}}, {6})",
                    start, region.offset, region.width, region.rows, region.row_pitch,
                    region.slice_pitch, region.packed_size()),
        "a read changes only its own region of the host's memory");
  }

  CScript script_;
  CText unused_;
  ArgumentWriter arguments_;
};

}  // namespace

bool stands_alone(const trace::Trace& calls) {
  return std::ranges::none_of(calls.calls, [](const trace::Call& call) {
    return call.function == trace::Function::clEnqueueNativeKernel;
  });
}

CScript script_of(const trace::Trace& calls) { return CheckWriter(calls).write(); }

}  // namespace clbench::repro
