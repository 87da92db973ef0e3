// Recording through a loader that has no layers.

#include "tests/harness/setup/fake_machine.hpp"

namespace clbench::testing {
namespace {

TEST(StandIn, RecordsProgramsThatAreLinkedToTheLoaderOrOpenItOrAreModules) {
  const FakeMachine machine;
  machine.write("host.c", R"(#include <dlfcn.h>
      int main(int n, char** words) {
        return ((int (*)(int, char**))dlsym(dlopen("./module.so", RTLD_NOW), "main"))(n, words);
      })");
  machine.must("cp " PLAIN_LOADER " .; link='" HOST_COMPILER "'; app=" CLBENCH_SOURCE_DIR
               R"(/tests/harness/setup/choosing_app.c
      $link $app -lOpenCL -Wl,-rpath,$PWD -o linked && $link host.c -o host &&
      cc $app -shared -fPIC -lOpenCL -Wl,-rpath,$PWD -o module.so &&
      $link $app -DLOADER='"./libOpenCL.so.1"' -o by-name && mkdir 'a b')");
  for (const char* program : {"linked", "by-name", "host"}) {
    const Finished recorded = machine.shell(
        fmt::format("TMPDIR=\"$PWD/a b\" POCL_CACHE_DIR=$PWD/cache OCL_ICD_FILENAMES=libpocl.so.2 "
                    "bench record --format json --out {0}.clrec -- ./{0} any launch",
                    program));
    ASSERT_EQ(recorded.status, 0) << program << recorded.err;
    const Json summary = recorded.json();
    EXPECT_EQ(summary["status"], "pass") << program;
    EXPECT_EQ(summary["launches"], 1) << program;
    EXPECT_EQ(summary["cases"].at(0)["has_outputs"], true) << program;
  }
}

TEST(StandIn, LeavesOtherLookUpsAsTheyWere) {
  const FakeMachine machine;
  // If the stand-in seemed to be the caller of dlsym, the library would find its own function.
  machine.write("wrap.c", R"(#define _GNU_SOURCE
      #include <dlfcn.h>
      int wrapped(void* own) { return dlsym(RTLD_NEXT, "wrapped") == 0 && own != 0; })");
  machine.write("main.c", R"(#define _GNU_SOURCE
      #include <dlfcn.h>
      int wrapped(void*);
      int main(void) {
        return !wrapped(dlsym(RTLD_DEFAULT, "wrapped")) || dlsym(RTLD_DEFAULT, "clFinish") != 0;
      })");
  machine.must("cc -shared -fPIC wrap.c -o libwrap.so && cc main.c ./libwrap.so -o app");
  const std::string stand_in = CLBENCH_BUILD_DIR "/libclbench-stand-in.so";
  EXPECT_EQ(machine.shell("LD_PRELOAD=" + stand_in + " ./app").status, 0);
  EXPECT_THAT(machine.shell("ldd " + stand_in).out, ::testing::Not(HasSubstr("stdc++")));
}

}  // namespace
}  // namespace clbench::testing
