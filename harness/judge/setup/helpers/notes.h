// The helpers report in a file, because drivers write to stdout. A note is a list of fields that
// are parted by the byte 0x1f, and ends with a zero byte. `read_notes` in paths.hpp reads them.
#pragma once

#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT "\x1f"

/// Each note is on disk at once, so that a crash keeps it.
__attribute__((format(printf, 2, 3))) static void note_in(const char* path, const char* format,
                                                          ...) {
  FILE* file = fopen(path, "ae");
  if (file == NULL) return;
  va_list arguments;
  va_start(arguments, format);
  vfprintf(file, format, arguments);
  va_end(arguments);
  fputc(0, file);
  fclose(file);
}

/// The file that holds a function. The argument is the address of the pointer to the function.
static const char* file_holding(const void* pointer) {
  void* function = NULL;
  memcpy(&function, pointer, sizeof function);
  Dl_info file;
  return dladdr(function, &file) != 0 ? file.dli_fname : "";
}

static const char* type_name(cl_device_type type) {
  if (type & CL_DEVICE_TYPE_CPU) return "cpu";
  return type & CL_DEVICE_TYPE_GPU ? "gpu" : "accelerator";
}
