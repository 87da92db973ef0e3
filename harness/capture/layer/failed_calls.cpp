// Keeps each call that fails, and what the driver said through the context's callback.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <cstring>
#include <tuple>
#include <type_traits>
#include "harness/capture/calls/entries.hpp"
#include "harness/capture/layer/process.hpp"
#include "opencl/error_name.hpp"

namespace clbench::layer {
namespace {

using recording::FailedCall;

constexpr std::size_t longest_text = 16 << 10;

template <class T>
std::string shown(T argument) {
  if constexpr (std::is_same_v<T, const char*>) {
    return argument == nullptr ? "NULL" : fmt::format("\"{:.400}\"", argument);
  } else if constexpr (std::is_pointer_v<T>) {
    return argument == nullptr ? "NULL"
                               : fmt::format("{:#x}", reinterpret_cast<std::uintptr_t>(argument));
  } else {
    return fmt::to_string(argument);
  }
}

std::string log_of(cl_program program) {
  std::array<cl_device_id, 256> devices{};
  if (program == nullptr || below().clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices,
                                                     devices.data(), nullptr) != CL_SUCCESS)
    return {};
  std::string log;
  for (std::size_t i = 0; i < devices.size() && devices[i] != nullptr && log.empty(); ++i)
    log = asked_text(below().clGetProgramBuildInfo, program, devices[i], CL_PROGRAM_BUILD_LOG);
  return log.substr(0, longest_text);
}

/// Puts names and sizes in the place of addresses, which tell a reader nothing.
template <class Arguments>
void spell_out(FailedCall& call, const Arguments& arguments) {
  const auto name_of = [](cl_kernel kernel) {
    return process().with_objects([&](const Objects& objects) {
      return objects.kernels.contains(kernel) ? objects.kernels.at(kernel).name : shown(kernel);
    });
  };
  using First = std::tuple_element_t<0, Arguments>;
  if constexpr (std::is_same_v<First, cl_kernel>)
    call.arguments[0] = name_of(std::get<0>(arguments));
  if constexpr (std::is_same_v<First, cl_program>) {
    if (call.call == "clBuildProgram" || call.call == "clCompileProgram")
      call.build_log = log_of(std::get<0>(arguments));
  }
  if constexpr (std::tuple_size_v<Arguments> == 9) {
    if constexpr (std::is_same_v<std::tuple_element_t<1, Arguments>, cl_kernel>) {
      call.arguments[1] = name_of(std::get<1>(arguments));
      const std::array sizes{std::get<3>(arguments), std::get<4>(arguments),
                             std::get<5>(arguments)};
      for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (sizes[i] != nullptr && std::get<2>(arguments) <= 3)
          call.arguments[3 + i] =
              fmt::format("{{{}}}", fmt::join(std::span(sizes[i], std::get<2>(arguments)), ", "));
      }
    }
  }
}

template <class Result, class... Arguments>
void note_failure(const char* name, cl_int code, Result result, Arguments... arguments) {
  FailedCall call{
      .call = name, .arguments = {shown(arguments)...}, .error = opencl::error_name(code)};
  spell_out(call, std::tuple(arguments...));
  if constexpr (std::is_same_v<Result, cl_program>) call.build_log = log_of(result);
  call.callback_text = process().with_objects(
      [](Objects& objects) { return std::exchange(objects.callback_text, {}); });
  process().spool.put(std::move(call));
}

/// Whether a function takes arguments, and gives an error code as its result or through the last.
template <class Function>
constexpr bool reports_errors = false;
template <class Result, class First, class... Rest>
constexpr bool reports_errors<Result (*)(First, Rest...)> =
    std::is_same_v<Result, cl_int> ||
    std::is_same_v<std::tuple_element_t<sizeof...(Rest), std::tuple<First, Rest...>>, cl_int*>;

template <auto entry>
void watch(cl_icd_dispatch& table, const char* call_name) {
  [[maybe_unused]] static const char* const name = call_name;
  wrap<entry>(table, [](auto inner, auto... arguments) {
    std::tuple passed(arguments...);
    cl_int code = CL_SUCCESS;
    constexpr bool returns_code = std::is_same_v<decltype(inner(arguments...)), cl_int>;
    constexpr std::size_t last = sizeof...(arguments) - 1;
    if constexpr (!returns_code) std::get<last>(passed) = &code;
    recording::Tallies& tallies = process().spool.tallies();
    ++tallies.calls_entered;
    const auto result = std::apply(inner, passed);
    ++tallies.calls_returned;
    if constexpr (returns_code) {
      code = result;
    } else if (cl_int* error = std::get<last>(std::tuple(arguments...))) {
      *error = code;
    }
    // Programs ask for each type of device in turn.
    if (code != CL_SUCCESS && code != CL_DEVICE_NOT_FOUND)
      quietly([&] { note_failure(name, code, result, arguments...); });
    return result;
  });
}

using Notify = void (*)(const char*, const void*, size_t, void*);

struct ContextCallback {
  Notify function;
  void* data;
};

void on_context_message(const char* text, const void* more, size_t bytes, void* wrapped) {
  if (text != nullptr)
    quietly([&] {
      const std::string message(text, strnlen(text, longest_text));
      process().with_objects([&](Objects& objects) {
        if (objects.callback_text.size() < longest_text) objects.callback_text += message + '\n';
      });
      process().spool.put_callback_text(message);
    });
  const auto& [function, data] = *static_cast<const ContextCallback*>(wrapped);
  function(text, more, bytes, data);
}

/// `create(notify, data)` makes the context. A program with no callback gets none, since some
/// drivers fail only with one.
template <class Create>
cl_context context_with_callback(Notify function, void* data, Create create) {
  cl_context context = function == nullptr
                           ? create(function, data)
                           : create(on_context_message, new ContextCallback{function, data});
  std::array<cl_device_id, 256> devices{};
  if (context != nullptr && below().clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices,
                                                     devices.data(), nullptr) == CL_SUCCESS)
    quietly([&] { process().spool.put_device(described(devices[0])); });
  return context;
}

}  // namespace

void hook_failed_calls(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  wrap<&Table::clCreateContext>(table, [](auto inner, auto properties, cl_uint count, auto devices,
                                          Notify function, void* data, cl_int* error) {
    return context_with_callback(function, data, [&](Notify own, void* own_data) {
      return inner(properties, count, devices, own, own_data, error);
    });
  });
  wrap<&Table::clCreateContextFromType>(table, [](auto inner, auto properties, cl_device_type type,
                                                  Notify function, void* data, cl_int* error) {
    return context_with_callback(function, data, [&](Notify own, void* own_data) {
      return inner(properties, type, own, own_data, error);
    });
  });
  calls::for_each_entry<Table>([&](auto entry, const char* name) {
    constexpr auto member = decltype(entry)::value;
    if constexpr (reports_errors<std::remove_reference_t<decltype(table.*member)>>)
      watch<member>(table, name);
  });
}

}  // namespace clbench::layer
