#include "harness/investigate/shrink/layout.hpp"

#include <gmock/gmock.h>

#include <random>
#include <string>

namespace clbench::shrink {
namespace {

TEST(Layout, WritesAKernelAsPeopleDo) {
  const std::string source = R"(#define N 3
typedef struct {
  int a;
}
Pair;
kernel void k(global int4 * out, Pair p) {
  int t[2][2] = {{1, -2}, {3, 4}};
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (!p.a) {
      out[i].x = -t[1][i++] - 1;
    } else {
      *out = (int4)(max(i, -1));
    }
  }
  return;
}
)";
  EXPECT_EQ(laid_out(code_of(source)), source);
}

TEST(Layout, KeepsEveryTokenOfAnyCode) {
  const Code tokens =
      code_of("{ } ( ) [ ] ; , . -> = - -- + ++ * / & ! > 1 1e 1. x else \"s\" 'c'\n#if A\n");
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    Code code(random() % 24);
    for (std::string& token : code) token = tokens[random() % tokens.size()];
    ASSERT_EQ(code_of(laid_out(code)), code) << laid_out(code);
  }
}

}  // namespace
}  // namespace clbench::shrink
