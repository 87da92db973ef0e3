#include <gmock/gmock.h>
#include <string>
#include "tests/scripts/scripts.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// Returns what scripts/check-package says of a layer with this body and these flags.
Finished checked_layer(const std::string& body, const std::string& flags = "") {
  const Sandbox box;
  box.write("layer.c", "#include <unistd.h>\nvoid clInitLayer(void) { " + body + " }\n");
  return box.shell(
      "mkdir -p top/lib/clbench && cc -shared -fPIC layer.c -o top/lib/clbench/layer.so " + flags +
      " && " + script("check-package") + "top");
}

TEST(CheckPackage, RefusesANewGlibcAndEachWayOfLendingALibrary) {
  const Finished sound = checked_layer("close(3);");
  EXPECT_EQ(sound.status, 0) << sound.err;
  const Finished too_new = checked_layer("closefrom(3);");
  EXPECT_EQ(too_new.status, 1);
  EXPECT_THAT(too_new.err, HasSubstr("layer.so needs the version GLIBC_2.34"));
  EXPECT_THAT(checked_layer("", "-Wl,--no-as-needed -lstdc++").err,
              HasSubstr("needs the library libstdc++.so.6"));
  EXPECT_THAT(checked_layer("", "-Wl,-rpath,/opt/lib").err, HasSubstr("PATH /opt/lib"));
  EXPECT_THAT(checked_layer("} void deflate(void) {").err, HasSubstr("exports deflate"));
}

TEST(Version, IsTheProjects) {
  EXPECT_EQ(Sandbox().shell(script("version")).out, CLBENCH_VERSION "\n");
}

}  // namespace
}  // namespace clbench::testing
