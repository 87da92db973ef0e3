#pragma once

// The stand-in takes a program's calls to libOpenCL, and passes them through a layer as a loader
// with layers would. It uses only the C library, so that it changes no other library's choice.

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include <cstddef>
#include <tuple>

namespace clbench::stand_in {

/// The functions that the program's calls go to. The first call loads the layer.
const cl_icd_dispatch& destination();

/// Ends the process as the dynamic linker does when a program calls a function that is absent.
[[noreturn]] void fail_for_lack_of(const char* function);

// linux.cpp and macos.cpp each define these two.

/// The functions of the program's own libOpenCL. Those that it lacks are null.
const cl_icd_dispatch& real_functions();
/// Whether that library reads OPENCL_LAYERS.
bool loader_has_layers();

template <class Function>
struct Signature;
template <class Returned, class... Parameters>
struct Signature<Returned (*)(Parameters...)> {
  using Result = Returned;
  template <std::size_t index>
  using Parameter = std::tuple_element_t<index, std::tuple<Parameters...>>;
};

}  // namespace clbench::stand_in

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parts of declarations.
#define CLBENCH_LIST_0(item, name)
#define CLBENCH_LIST_1(item, name) item(name, 0)
#define CLBENCH_LIST_2(item, name) CLBENCH_LIST_1(item, name), item(name, 1)
#define CLBENCH_LIST_3(item, name) CLBENCH_LIST_2(item, name), item(name, 2)
#define CLBENCH_LIST_4(item, name) CLBENCH_LIST_3(item, name), item(name, 3)
#define CLBENCH_LIST_5(item, name) CLBENCH_LIST_4(item, name), item(name, 4)
#define CLBENCH_LIST_6(item, name) CLBENCH_LIST_5(item, name), item(name, 5)
#define CLBENCH_LIST_7(item, name) CLBENCH_LIST_6(item, name), item(name, 6)
#define CLBENCH_LIST_8(item, name) CLBENCH_LIST_7(item, name), item(name, 7)
#define CLBENCH_LIST_9(item, name) CLBENCH_LIST_8(item, name), item(name, 8)
#define CLBENCH_LIST_10(item, name) CLBENCH_LIST_9(item, name), item(name, 9)
#define CLBENCH_LIST_11(item, name) CLBENCH_LIST_10(item, name), item(name, 10)
#define CLBENCH_LIST_12(item, name) CLBENCH_LIST_11(item, name), item(name, 11)
#define CLBENCH_LIST_13(item, name) CLBENCH_LIST_12(item, name), item(name, 12)
#define CLBENCH_LIST_14(item, name) CLBENCH_LIST_13(item, name), item(name, 13)
#define CLBENCH_SIGNATURE(name) clbench::stand_in::Signature<decltype(cl_icd_dispatch::name)>
#define CLBENCH_PARAMETER(name, index) CLBENCH_SIGNATURE(name)::Parameter<index> argument##index
#define CLBENCH_ARGUMENT(name, index) argument##index

/// Defines the function `defined`, which passes a call of `name` on to its destination.
#define CLBENCH_FORWARD(defined, name, count)                                              \
  CLBENCH_SIGNATURE(name)::Result defined(CLBENCH_LIST_##count(CLBENCH_PARAMETER, name)) { \
    const auto function = clbench::stand_in::destination().name;                           \
    if (function == nullptr) clbench::stand_in::fail_for_lack_of(#name);                   \
    return function(CLBENCH_LIST_##count(CLBENCH_ARGUMENT, name));                         \
  }
// NOLINTEND(bugprone-macro-parentheses)
