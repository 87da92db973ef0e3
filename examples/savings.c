// Works out on a device how long eight accounts take to reach 10,000, and checks that on the host.
#include "savings.h"

static cl_uint years_on_host(cl_uint balance, cl_uint goal) {
  cl_uint years = 0;
  for (; balance < goal; ++years) {
    for (int month = 0; month < MONTHS; ++month) balance += balance * monthly_rates[month] / 1000;
  }
  return years;
}

int main(void) {
  const cl_uint goal = 10000;
  cl_uint deposits[ACCOUNTS], years[ACCOUNTS];
  for (int i = 0; i < ACCOUNTS; ++i) years[i] = deposits[i] = 1000 * (i + 1);

  OpenCL cl = open_opencl();
  years_to_goal(cl, years, goal);
  close_opencl(cl);

  int wrong = 0;
  for (int i = 0; i < ACCOUNTS; ++i) wrong += years[i] != years_on_host(deposits[i], goal);
  if (wrong == 0) {
    printf("All %d answers are right.\n", ACCOUNTS);
  } else {
    printf("%d of %d answers are wrong.\n", wrong, ACCOUNTS);
  }
  return wrong != 0;
}
