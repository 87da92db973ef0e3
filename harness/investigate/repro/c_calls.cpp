#include "plans/trace/opencl.hpp"

#include "harness/investigate/repro/c_calls.hpp"

#include "harness/investigate/repro/c_arguments.hpp"
#include "plans/trace/text.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

namespace clbench::repro {
namespace {

using trace::Function;

/// Indents each line by the braces that are open before it. Lines that continue a literal keep
/// theirs.
std::string indented(std::string_view lines) {
  std::string text;
  std::size_t depth = 1;
  for (const std::string_view line : split(lines, "\n")) {
    if (line == "}") --depth;
    text.append(line.starts_with(' ') ? 0 : 2 * depth, ' ').append(line).push_back('\n');
    if (line.ends_with('{')) ++depth;
  }
  return text;
}

/// Returns a function with the prototype's parameters, which finds the driver's own and calls that.
std::string extension_wrapper(const trace::Prototype& prototype) {
  const auto call_with = [&](std::string_view left_out) {
    std::vector<std::string_view> types;
    std::vector<std::string_view> names;
    for (const trace::Parameter& parameter : prototype.parameters) {
      if (parameter.name == left_out) continue;
      types.emplace_back(parameter.c_type);
      names.push_back(parameter.name);
    }
    return fmt::format("return (({} (*)({}))extension_function(\"{}\"))(\n      {});",
                       prototype.result.c_type, fmt::join(types, ", "), prototype.name,
                       fmt::join(names, ", "));
  };
  std::vector<std::string> parameters;
  for (const trace::Parameter& parameter : prototype.parameters)
    parameters.push_back(fmt::format("{} {}", parameter.c_type, parameter.name));
  const bool had_no_properties = prototype.action == trace::Action::record &&
                                 prototype.function != Function::clCommandNDRangeKernelKHR;
  return fmt::format("#define {0} call_{0}\nstatic {1} {0}({2}) {{\n{3}  {4}\n}}\n\n",
                     prototype.name, prototype.result.c_type, fmt::join(parameters, ", "),
                     had_no_properties ? fmt::format("  if (!commands_take_properties()) {}\n",
                                                     call_with("properties"))
                                       : "",
                     call_with(""));
}

class CallWriter {
 public:
  explicit CallWriter(CScript& script) : script_(script), arguments_(script, text_) {
    const auto& calls = script.trace.calls;
    text_.shares_variables = std::ranges::any_of(
        calls, [&](const trace::Call& call) { return call.thread != calls[0].thread; });
    for (const trace::Call& call : calls)
      trace::for_each_used(call, [&](trace::Object object) { used_.insert(object); });
  }

  CCase write() && {
    const auto& calls = script_.trace.calls;
    std::vector<std::pair<int, int>> steps(calls.size());
    int step = 0;
    std::set<trace::Object> pending;  // made by calls that have begun, and not returned
    const auto begins = [&](std::size_t at) {
      steps[at].first = step++;
      // The calls that a callback made follow it in its thread, so the wait for it ends here.
      if (calls[at].function == Function::callback) steps[at].second = step++;
      trace::for_each_used(calls[at], [&](trace::Object object) {
        script_.notes[at].left_out |=
            pending.contains(object) && calls[at].prototype().action == trace::Action::query;
      });
      trace::for_each_made(calls[at], [&](trace::Object object) { pending.insert(object); });
    };
    const auto returns = [&](std::size_t at) {
      if (calls[at].function != Function::callback) steps[at].second = step++;
      trace::for_each_made(calls[at], [&](trace::Object object) { pending.erase(object); });
    };
    trace::for_each_step(script_.trace, begins, returns);
    std::map<std::uint32_t, std::string> threads;
    for (std::size_t at = 0; at < calls.size(); ++at) {
      const std::string lines = lines_of(calls[at], script_.notes[at]);
      threads[calls[at].thread] +=
          text_.shares_variables
              ? fmt::format("step({});\n{}step({});\n", steps[at].first, lines, steps[at].second)
              : lines;
    }
    return {std::move(text_.definitions), functions_of(threads)};
  }

 private:
  static std::string body_of(const std::string& lines) {
    const auto words = identifiers_in(lines);
    return indented(
        (std::ranges::count(words, "error") != 0 ? "cl_int error = CL_SUCCESS;\n" : "") + lines);
  }

  static std::string functions_of(const std::map<std::uint32_t, std::string>& threads) {
    if (threads.size() <= 1)
      return fmt::format("static void reproduce(void) {{\n{}}}\n",
                         threads.empty() ? "" : body_of(threads.begin()->second));
    std::string functions;
    std::string starts;
    std::string joins;
    for (const auto& [number, lines] : threads) {
      functions +=
          fmt::format("static void *run_thread{}(void *unused) {{\n{}  return unused;\n}}\n\n",
                      number, body_of(lines));
      starts += fmt::format(
          "  pthread_t thread{0};\n  pthread_create(&thread{0}, NULL, run_thread{0}, NULL);\n",
          number);
      joins += fmt::format("  pthread_join(thread{}, NULL);\n", number);
    }
    return fmt::format("{}static void reproduce(void) {{\n{}{}}}\n", functions, starts, joins);
  }

  std::string lines_of(const trace::Call& call, const CallNotes& notes) {
    if (notes.left_out) return {};
    text_.before = call.pause_ms == 0 ? "" : fmt::format("usleep({}000);\n", call.pause_ms);
    const std::string statement =
        call.prototype().action == trace::Action::host ? host_action(call) : api_call(call, notes);
    return notes.before + text_.before + statement + notes.after;
  }

  std::string host_action(const trace::Call& call) {
    if (call.function == Function::callback) {
      // Nothing obliges a driver to tell a context's callback anything.
      if (optional_callbacks_.contains(call["function"].object)) return {};
      return fmt::format("expect(has_run(&{}_runs), \"a callback runs\");\n",
                         trace::name_of(call["function"].object));
    }
    if (call.function != Function::host_write) return {};
    const trace::Arg& place = call["ptr"];
    const Bytes bytes = call["data"].data().bytes();
    const auto map = image_maps_.find(place.object);
    if (map == image_maps_.end()) return script_.copy_bytes(arguments_.pointer(place), bytes);
    return fmt::format("copy_to_rows({}, {}, {}, {});\n", mapped_rows(*map->second, script_.trace),
                       place.number, script_.constant_bytes(bytes), bytes.size());
  }

  std::string api_call(const trace::Call& call, const CallNotes& notes) {
    const trace::Prototype& prototype = call.prototype();
    if (call.result.object.kind == trace::Kind::context)
      optional_callbacks_.insert(call["pfn_notify"].object);
    if (call.function == Function::clEnqueueMapImage) image_maps_[call.result.object] = &call;
    // This query writes through pointers that only the driver's own sizes can give room to.
    if (call.function == Function::clGetProgramInfo &&
        call["param_name"].number == CL_PROGRAM_BINARIES && !call["param_value"].is_null())
      return fmt::format("(void){};\n", arguments_.binary_of(call["program"].object));
    if (prototype.version == 0 && wrapped_.insert(call.function).second)
      text_.definitions += extension_wrapper(prototype);

    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < call.args.size(); ++i) {
      const auto given = notes.arguments.find(std::string(prototype.parameters[i].name));
      arguments.push_back(given != notes.arguments.end() ? given->second
                                                         : arguments_.argument(call, i));
    }
    const std::string invocation =
        fmt::format("{}({})", notes.function.empty() ? prototype.name : notes.function,
                    fmt::join(arguments, ", "));
    const std::string judgement = notes.judgement.empty() ? usual_judgement(call) : notes.judgement;
    if (prototype.returns_code() && judgement.empty() && !arguments.empty())
      return fmt::format("CHECK({}, {});\n", prototype.name, fmt::join(arguments, ", "));
    if (!prototype.returns_code() && !prototype.error_code)
      return assigned(call, invocation) + ";\n" + allocation_check(call, judgement);
    const std::string check =
        judgement.empty() ? fmt::format("check(error, \"{}\");", prototype.name) : judgement;
    return fmt::format(
        "{};\n{}\n",
        prototype.returns_code() ? "error = " + invocation : assigned(call, invocation), check);
  }

  /// A failed build is judged with its log.
  std::string usual_judgement(const trace::Call& call) const {
    const bool links = call.function == Function::clLinkProgram;
    if (!links && call.function != Function::clBuildProgram &&
        call.function != Function::clCompileProgram)
      return {};
    return fmt::format("check_build(error, \"{}\", {});", call.prototype().name,
                       arguments_.pointer(links ? call.result : call["program"]));
  }

  static std::string allocation_check(const trace::Call& call, const std::string& judgement) {
    if (call.function != Function::clSVMAlloc || !call.result.object) return {};
    return fmt::format("error = {} ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;\n{}\n",
                       trace::name_of(call.result.object),
                       judgement.empty() ? "check(error, \"clSVMAlloc\");" : judgement);
  }

  std::string assigned(const trace::Call& call, const std::string& invocation) {
    const trace::Object object = call.result.object;
    if (!object) return invocation;
    const std::string name = trace::name_of(object);
    const std::string& type = call.prototype().result.c_type;
    const std::string variable = type == "void*" ? text_.define("unsigned char", name, '*' + name)
                                                 : text_.define(type, name);
    return fmt::format("{} = {}{}", variable, invocation,
                       used_.contains(object) ? "" : fmt::format(";\n(void){}", name));
  }

  CScript& script_;
  CText text_;
  ArgumentWriter arguments_;
  std::set<trace::Object> used_;
  std::set<trace::Object> optional_callbacks_;
  std::set<Function> wrapped_;
  std::map<trace::Object, const trace::Call*> image_maps_;
};

}  // namespace

CCase c_calls(CScript& script) { return CallWriter(script).write(); }

}  // namespace clbench::repro
