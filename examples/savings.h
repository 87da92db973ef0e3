// A very small OpenCL library about savings accounts. Its code is right, but PoCL miscompiles
// years_to_goal, which makes it the subject of the guides in docs/guides.
#pragma once

#include "opencl_setup.h"

enum { ACCOUNTS = 8, MONTHS = 12 };

// Each month adds this many thousandths of the balance.
static const cl_uint monthly_rates[MONTHS] = {5, 5, 6, 6, 7, 7, 7, 6, 6, 5, 5, 5};

static const char* const balance_after_source =
    "kernel void balance_after(global uint* accounts, global const uint* rates, uint years) {\n"
    "  uint balance = accounts[get_global_id(0)];\n"
    "  for (uint month = 0; month < 12 * years; month++)\n"
    "    balance += balance * rates[month % 12] / 1000;\n"
    "  accounts[get_global_id(0)] = balance;\n"
    "}\n";

static const char* const years_to_goal_source =
    "kernel void years_to_goal(global uint* accounts, global const uint* rates, uint goal) {\n"
    "  local uint rate[12];\n"
    "  if (get_local_id(0) == 0)\n"
    "    for (int month = 0; month < 12; month++) rate[month] = rates[month];\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  uint balance = accounts[get_global_id(0)], years = 0;\n"
    "  do {\n"
    "    for (int month = 0; month < 12; month++) balance += balance * rate[month] / 1000;\n"
    "    years++;\n"
    "  } while (balance < goal);\n"
    "  accounts[get_global_id(0)] = years;\n"
    "}\n";

// Runs one of the two kernels, which replaces each account's balance with its answer.
static inline void run_on_accounts(OpenCL cl, const char* source, const char* name,
                                   cl_uint accounts[ACCOUNTS], cl_uint argument) {
  const size_t count = ACCOUNTS, bytes = ACCOUNTS * sizeof(cl_uint);
  cl_kernel kernel = build_kernel(cl, source, name);
  cl_mem values = copy_to_device(cl, accounts, bytes);
  cl_mem rates = copy_to_device(cl, monthly_rates, sizeof monthly_rates);
  clSetKernelArg(kernel, 0, sizeof values, &values);
  clSetKernelArg(kernel, 1, sizeof rates, &rates);
  clSetKernelArg(kernel, 2, sizeof argument, &argument);
  check(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &count, &count, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");
  check(clEnqueueReadBuffer(cl.queue, values, CL_TRUE, 0, bytes, accounts, 0, NULL, NULL),
        "clEnqueueReadBuffer");
  clReleaseMemObject(rates);
  clReleaseMemObject(values);
  clReleaseKernel(kernel);
}

// Replaces each balance with the balance after so many years.
static inline void balance_after(OpenCL cl, cl_uint accounts[ACCOUNTS], cl_uint years) {
  run_on_accounts(cl, balance_after_source, "balance_after", accounts, years);
}

// Replaces each balance with the number of years that it takes to reach the goal.
static inline void years_to_goal(OpenCL cl, cl_uint accounts[ACCOUNTS], cl_uint goal) {
  run_on_accounts(cl, years_to_goal_source, "years_to_goal", accounts, goal);
}
