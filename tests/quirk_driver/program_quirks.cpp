// Compilers that refuse or misread valid programs, and binaries that do not come back.

#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "tests/quirk_driver/dispatch.hpp"

namespace quirk {
namespace {

std::string edited(std::string source, const Quirk* reject, const Quirk* replace) {
  if (reject != nullptr && source.find(reject->text(0)) != std::string::npos) {
    return "#error " + reject->text(1, "no matching function") + "\n";
  }
  if (replace == nullptr || replace->text(0).empty()) return source;
  const std::string from = replace->text(0);
  const std::string to = replace->text(1);
  for (auto at = source.find(from); at != std::string::npos;
       at = source.find(from, at + to.size())) {
    source.replace(at, from.size(), to);
  }
  return source;
}

void edit_sources(cl_icd_dispatch& table, const Quirk* reject, const Quirk* replace) {
  intercept(table.clCreateProgramWithSource,
            [=](auto next, cl_context context, cl_uint count, const char** texts,
                const std::size_t* lengths, cl_int* error) {
              std::string source = joined_source(count, texts, lengths);
              if (armed()) source = edited(std::move(source), reject, replace);
              const char* text = source.c_str();
              return next(context, 1, &text, nullptr, error);
            });
}

/// As on macOS, where the compiler runs in another process.
void kill_compiler_service(cl_icd_dispatch& table, const std::string& fatal_text) {
  static std::atomic<cl_program> doomed;
  intercept(table.clCreateProgramWithSource, [fatal_text](auto next, cl_context context,
                                                          cl_uint count, const char** texts,
                                                          auto lengths, auto error) {
    cl_program program = next(context, count, texts, lengths, error);
    doomed = joined_source(count, texts, lengths).find(fatal_text) == std::string::npos ? nullptr
                                                                                        : program;
    return program;
  });
  intercept(table.clBuildProgram, [](auto next, cl_program program, auto... rest) {
    return program == doomed ? CL_BUILD_PROGRAM_FAILURE : next(program, rest...);
  });
  intercept(table.clGetProgramBuildInfo,
            [](auto next, cl_program program, auto device, cl_uint name, auto... reply) {
              if (program != doomed || name != CL_PROGRAM_BUILD_LOG)
                return next(program, device, name, reply...);
              return answer(std::string("Error returned by cvms_element_build_from_source: "
                                        "CVMS_ERROR_COMPILER_FAILURE"),
                            reply...);
            });
}

bool has_awkward_path(const std::string& options, const std::string& kind) {
  const auto quote = options.find('"');
  if (kind == "quoted") return quote != std::string::npos;
  if (kind == "space") {
    return options.find("\\ ") != std::string::npos ||
           options.find(' ', quote) < options.rfind('"');
  }
  if (kind == "non-ascii") {
    return std::ranges::any_of(options, [](unsigned char letter) { return letter >= 0x80; });
  }
  return true;
}

void ignore_include_paths(cl_icd_dispatch& table, const std::string& kind) {
  intercept(table.clBuildProgram, [kind](auto next, auto program, auto count, auto devices,
                                         const char* options, auto... callback) {
    const std::string given = options != nullptr ? options : "";
    const bool ignored = given.starts_with("-I") && has_awkward_path(given, kind);
    return next(program, count, devices, ignored ? "" : options, callback...);
  });
}

void tell_of_option(cl_icd_dispatch& table, const std::string& option) {
  intercept(table.clBuildProgram, [option](auto next, auto program, auto count, auto devices,
                                           const char* options, auto... callback) {
    std::string given = options != nullptr ? options : "";
    given += given.find(option) == std::string::npos ? " -DHAS_OPTION=0" : " -DHAS_OPTION=1";
    return next(program, count, devices, given.c_str(), callback...);
  });
}

/// Mends PoCL 3.1, which takes the quotes for a part of the path.
void honour_quotes(cl_icd_dispatch& table) {
  intercept(table.clBuildProgram, [](auto next, auto program, auto count, auto devices,
                                     const char* options, auto... callback) {
    const std::string given = options != nullptr ? options : "";
    const bool linked = given.starts_with("-I \"") &&
                        symlink(given.substr(4, given.size() - 5).c_str(), "unquoted") == 0;
    return next(program, count, devices, linked ? "-I unquoted" : options, callback...);
  });
}

void forget_loaded_binaries(cl_icd_dispatch& table) {
  static std::atomic<cl_program> loaded;
  intercept(table.clCreateProgramWithBinary,
            [](auto next, auto... arguments) { return loaded = next(arguments...); });
  intercept(table.clGetProgramInfo, [](auto next, cl_program program, cl_uint name, auto... reply) {
    if (program == loaded && name == CL_PROGRAM_BINARY_SIZES)
      return answer(std::size_t{0}, reply...);
    return next(program, name, reply...);
  });
}

/// Only a struct can have a size that is not a power of two.
void refuse_struct_arguments(cl_icd_dispatch& table) {
  static std::atomic<cl_kernel> given_struct;
  intercept(table.clSetKernelArg,
            [](auto next, cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
              if (value != nullptr && (size & (size - 1)) != 0) given_struct = kernel;
              return next(kernel, index, size, value);
            });
  intercept(table.clEnqueueNDRangeKernel,
            [](auto next, auto queue, cl_kernel kernel, auto... rest) {
              return kernel == given_struct ? CL_INVALID_KERNEL_ARGS : next(queue, kernel, rest...);
            });
}

}  // namespace

std::string joined_source(cl_uint count, const char** texts, const std::size_t* lengths) {
  std::string source;
  for (cl_uint index = 0; index < count; ++index) {
    const bool counted = lengths != nullptr && lengths[index] != 0;
    source.append(texts[index], counted ? lengths[index] : std::strlen(texts[index]));
  }
  return source;
}

void install_program_quirks(cl_icd_dispatch& table) {
  const Quirk* reject = find("reject");
  const Quirk* replace = find("replace");
  if (reject != nullptr || replace != nullptr) edit_sources(table, reject, replace);
  if (const Quirk* quirk = find("compiler-dies")) kill_compiler_service(table, quirk->text(0));
  if (const Quirk* quirk = find("has-option")) tell_of_option(table, quirk->text(0));
  if (find("honour-quotes") != nullptr) honour_quotes(table);
  if (const Quirk* quirk = find("no-include")) ignore_include_paths(table, quirk->text(0));
  if (find("no-binary-of-binary") != nullptr) forget_loaded_binaries(table);
  if (find("no-struct-arguments") != nullptr) refuse_struct_arguments(table);
  if (find("one-device-binaries") != nullptr) {
    intercept(table.clCreateProgramWithBinary,
              [](auto next, auto context, cl_uint count, auto devices, auto sizes, auto binaries,
                 auto statuses, cl_int* error) -> cl_program {
                if (count > 1) return refuse(CL_INVALID_VALUE, error);
                return next(context, count, devices, sizes, binaries, statuses, error);
              });
  }
}

}  // namespace quirk
