// A GoogleTest suite for suite_runners_test.cpp. One test always fails, and TROUBLE adds more.

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace {

bool has_trouble(std::string_view kind) {
  const char* trouble = std::getenv("TROUBLE");
  return trouble != nullptr && trouble == kind;
}

class Device : public testing::Environment {
 public:
  void SetUp() override {
    if (has_trouble("no-device")) GTEST_SKIP();
  }
  void TearDown() override { ASSERT_FALSE(has_trouble("environment")); }
};

class Queue : public testing::Test {
 protected:
  static void TearDownTestSuite() {
    if (has_trouble("tear-down")) FAIL() << "clFinish: CL_OUT_OF_RESOURCES";
  }
};

TEST(Known, Fails) { FAIL() << "\x1b[31mtoo wide\x1b[0m\nfor this device"; }

TEST_F(Queue, Scales) { SUCCEED(); }

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new Device);
  return RUN_ALL_TESTS();
}
