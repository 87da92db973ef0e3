// Each way of installing gives a `bench` that works far from the source and the build.

#include <gmock/gmock.h>

#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// Runs `install`, which must leave the installed tree in "é prefix", and then runs `smoke` there.
void expect_working_install(const Sandbox& sandbox, const std::string& install) {
  const Finished installed =
      sandbox.shell("build=" + shell_quoted(CLBENCH_BUILD_DIR) + "; " + install);
  ASSERT_EQ(installed.status, 0) << installed.out << installed.err;
  EXPECT_THAT(sandbox.read("é prefix/share/man/man1/bench.1"), HasSubstr("bench repro"));
  EXPECT_THAT(sandbox.read("é prefix/share/bash-completion/completions/bench"),
              HasSubstr("_bench"));
  EXPECT_THAT(sandbox.read("é prefix/share/doc/clbench/LICENSE"), HasSubstr("MIT"));
  EXPECT_THAT(sandbox.read("é prefix/share/doc/clbench/docs/reference/workloads.md"),
              HasSubstr("matmul"));
  EXPECT_THAT(sandbox.shell("'é prefix/share/clbench/scripts/nightly' --help").out,
              HasSubstr("usage"));

  sandbox.write("home/bench.toml", pocl_driver());
  const Finished smoke = sandbox.shell(R"sh(
      chmod a+rx . && chmod a+rwx home && cd home && ln -s "../é prefix/bin/bench" bench
      if [ "$(id -u)" = 0 ]; then set -- setpriv --reuid=65534 --regid=65534 --clear-groups; fi
      "$@" env -i PATH=/usr/bin:/bin ./bench run --suite smoke --rounds 1)sh");
  EXPECT_EQ(smoke.status, 0) << smoke.out << smoke.err;
  EXPECT_THAT(smoke.out, HasSubstr("matmul/"));
  const Finished shrunk = sandbox.shell(
      CLBENCH_SOURCE_DIR
      "/tests/scripts/record-replay-shrink \"$PWD/é prefix/bin/bench\" " CLBENCH_BUILD_DIR
      "/tests/libquirk-driver.so");
  EXPECT_EQ(shrunk.status, 0) << shrunk.out << shrunk.err;
}

TEST(FullInstall, FromCMake) {
  expect_working_install(Sandbox(), R"(cmake --install "$build" --prefix "$PWD/é prefix")");
}

TEST(FullInstall, FromAGitUrl) {
  expect_working_install(Sandbox(), "git clone -q file://" CLBENCH_SOURCE_DIR R"sh( clone &&
      cmake -S clone -B clone/build -G Ninja && cmake --build clone/build -j "$(nproc)" &&
      cmake --install clone/build --prefix "$PWD/é prefix" && rm -rf clone)sh");
}

TEST(FullInstall, FromTheTarball) {
  expect_working_install(Sandbox(), R"(cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$PWD" &&
      mkdir 'é prefix' && tar -xf clbench-*.tar.gz -C 'é prefix' --strip-components=1)");
}

TEST(FullInstall, FromTheDebianPackage) {
  const Sandbox sandbox;
  expect_working_install(sandbox, R"(cpack --config "$build/CPackConfig.cmake" -G DEB -B "$PWD" &&
      dpkg-deb -x clbench_*.deb root && mv root/usr 'é prefix')");
  EXPECT_THAT(sandbox.shell("dpkg-deb -f clbench_*.deb Depends").out, HasSubstr("libopencl"));
}

}  // namespace
}  // namespace clbench::testing
