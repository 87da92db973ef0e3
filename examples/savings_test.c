// The tests of savings.h. They report in TAP, which `bench run` reads as a row for each test.
#include <string.h>

#include "savings.h"

static int failures;

static void expect(int number, const char* name, const cl_uint got[], const cl_uint expected[]) {
  const int right = memcmp(got, expected, ACCOUNTS * sizeof(cl_uint)) == 0;
  printf("%s %d - %s\n", right ? "ok" : "not ok", number, name);
  failures += !right;
}

int main(void) {
  OpenCL cl = open_opencl();
  printf("1..2\n");

  cl_uint balances[] = {1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000};
  balance_after(cl, balances, 10);
  expect(1, "balance_after", balances,
         (cl_uint[]){1927, 3937, 5944, 7954, 9961, 11969, 13981, 15983});

  cl_uint years[] = {1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000};
  years_to_goal(cl, years, 10000);
  expect(2, "years_to_goal", years, (cl_uint[]){35, 24, 18, 14, 11, 8, 6, 4});

  close_opencl(cl);
  return failures != 0;
}
