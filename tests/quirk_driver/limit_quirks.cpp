// Conformant devices that offer less than PoCL does, or are slower to call.
#include <chrono>
#include <thread>

#include "tests/quirk_driver/dispatch.hpp"
#include "tests/quirk_driver/quirks.hpp"

namespace quirk {
namespace {

void drop_64_bit_integers(cl_icd_dispatch& table) {
  intercept(table.clGetDeviceInfo, [](auto next, auto device, cl_uint name, auto... reply) {
    if (name == CL_DEVICE_PROFILE) return answer(std::string("EMBEDDED_PROFILE"), reply...);
    if (name == CL_DEVICE_EXTENSIONS)
      return answer(std::string("cl_khr_byte_addressable_store"), reply...);

    return next(device, name, reply...);
  });
  intercept(table.clCreateProgramWithSource,
            [](auto next, cl_context context, cl_uint count, const char** texts,
               const std::size_t* lengths, cl_int* error) {
              const std::string source = "#define long no_such_type\n#define ulong no_such_type\n" +
                                         joined_source(count, texts, lengths);
              const char* text = source.c_str();
              return next(context, 1, &text, nullptr, error);
            });
}

void drop_compiler(cl_icd_dispatch& table) {
  intercept(table.clGetDeviceInfo, [](auto next, auto device, cl_uint name, auto... reply) {
    if (name == CL_DEVICE_COMPILER_AVAILABLE) return answer(cl_bool{CL_FALSE}, reply...);
    if (name == CL_DEVICE_OPENCL_C_VERSION) return answer(std::string(), reply...);
    return next(device, name, reply...);
  });
  intercept(table.clBuildProgram, [](auto...) { return CL_COMPILER_NOT_AVAILABLE; });
}

void require_alignment(cl_icd_dispatch& table, cl_uint bytes) {
  intercept(table.clGetDeviceInfo, [bytes](auto next, auto device, cl_uint name, auto... reply) {
    if (name == CL_DEVICE_MEM_BASE_ADDR_ALIGN) return answer(8 * bytes, reply...);
    return next(device, name, reply...);
  });
  intercept(table.clCreateSubBuffer,
            [bytes](auto next, auto whole, auto flags, auto type, const void* region,
                    cl_int* error) -> cl_mem {
              if (static_cast<const cl_buffer_region*>(region)->origin % bytes != 0)
                return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, error);
              return next(whole, flags, type, region, error);
            });
}

template <class Entry>
void delay(Entry& entry, double seconds) {
  intercept(entry, [seconds](auto next, auto... arguments) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    return next(arguments...);
  });
}

}  // namespace

void install_limit_quirks(cl_icd_dispatch& table) {
  if (find("embedded") != nullptr) drop_64_bit_integers(table);
  if (find("no-compiler") != nullptr) drop_compiler(table);
  if (const Quirk* quirk = find("align"))
    require_alignment(table, static_cast<cl_uint>(quirk->number(0, 8192)));
  if (const Quirk* quirk = find("slow-host")) {
    delay(table.clEnqueueNDRangeKernel, quirk->number(0, 200e-6));
    delay(table.clEnqueueReadBuffer, quirk->number(1, 0.02));
    delay(table.clEnqueueWriteBuffer, quirk->number(1, 0.02));
    delay(table.clBuildProgram, quirk->number(2, 4));
  }
}

}  // namespace quirk
