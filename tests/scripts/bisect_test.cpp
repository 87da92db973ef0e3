#include "tests/scripts/scripts.hpp"

namespace clbench::testing {

using ::testing::HasSubstr;

TEST(BisectScript, TellsGitGoodBadSkipOrStop) {
  const Sandbox sandbox;
  const std::string fill = "fill/api/f32/n:25";
  sandbox.write("bench.toml", quirk_driver("segv:clCreateBuffer", "bad") +
                                  quirk_driver("abort:clCreateBuffer", "other") +
                                  pocl_driver("good") +
                                  "[[driver]]\nname = 'gone'\nicd = 'gone.so'\n");
  const std::string id = sandbox.run({"--driver", "bad", "--case", fill}).at(0)["signature"];
  const auto status = [&](const std::string& flags) {
    return sandbox.shell(script("bisect") + "--signature " + id + " " + flags).status;
  };
  EXPECT_EQ(status("--build true --driver good"), 0);
  EXPECT_EQ(status("--build true --driver bad"), 1);
  EXPECT_EQ(status("--build false --driver bad"), 125);
  EXPECT_EQ(status("--build true --driver gone"), 125);
  EXPECT_EQ(status("--build true --driver other"), 125);
  EXPECT_EQ(status("--build true --driver typo"), 128);
  EXPECT_EQ(status("--build true"), 128);
  EXPECT_EQ(status("--build true --driver bad --db none.db"), 128);
  EXPECT_EQ(status("--build true --driver bad --db none.db --rounds 1 --case " + fill), 1);
}

TEST(BisectScript, ChecksBothEndsBeforeItSearches) {
  const Sandbox sandbox;
  const auto commit = [&](const std::string& subject, const std::string& quirks) {
    sandbox.write("bench.toml", quirk_driver(quirks));
    sandbox.shell(
        "git init -q; git add bench.toml; git -c user.name=test -c user.email= commit -q "
        "--allow-empty -m " +
        subject);
  };
  commit("first", "");
  commit("second", "");
  commit("culprit", "segv:clCreateBuffer");
  commit("last", "segv:clCreateBuffer");
  const std::string id =
      sandbox.run({"--case", "fill/api/f32/n:25", "--retries", "0"}).at(0)["signature"];
  commit("mended", "");
  const auto search = [&](const std::string& ends, const std::string& flags = "") {
    return sandbox.shell("git bisect reset; git bisect start " + ends + " && git bisect run " +
                         script("bisect") +
                         "--build true --driver quirk --attempts 1 --signature " + id + flags);
  };
  EXPECT_THAT(search("HEAD HEAD~4").err, HasSubstr("marked bad is not bad here"));
  const Finished found = search("HEAD~1 HEAD~4");
  EXPECT_THAT(found.err, ::testing::ContainsRegex("checking the bad end.*checking the good end"));
  const auto blames_culprit = ::testing::ContainsRegex("first bad commit: .[0-9a-f]+. culprit");
  EXPECT_THAT(sandbox.shell("git bisect log").out, blames_culprit);
  EXPECT_THAT(search("HEAD~1 HEAD~4", " --build false").err, HasSubstr("neither end"));
  // Only `bench retest` counts attempts, so the failure of the bad end has been kept for it.
  const Finished kept =
      search("HEAD~1 HEAD~4", " --db none.db --case fill/api/f32/n:25 --retries 0");
  EXPECT_THAT(kept.err, HasSubstr("passed 1 attempt"));
  EXPECT_THAT(sandbox.shell("git bisect log").out, blames_culprit);
}

/// A git history of the quirk driver, in which each commit sets what it does by default.
class FullBisect : public ::testing::Test {
 protected:
  FullBisect() {
    sandbox.write("bench.toml",
                  "[[driver]]\nname = 'built'\nicd = './driver.so'\n" + pocl_driver("good"));
    sandbox.write("Makefile",
                  "CXXFLAGS = -std=c++20 -fPIC -I.\nVPATH = tests/quirk_driver\n"
                  "driver.so: $(patsubst %.cpp,%.o,$(notdir $(wildcard $(VPATH)/*.cpp)))\n\t$(CXX) "
                  "-shared -o $@ $^\n"
                  "quirks.o: CXXFLAGS += -include defaults.h\nquirks.o: defaults.h\n");
    sandbox.shell("mkdir tests && cp -r " + shell_quoted(CLBENCH_SOURCE_DIR "/tests/quirk_driver") +
                  " tests && git init -q && git add Makefile tests");
  }

  void commit(const std::string& subject, const std::string& quirks, const std::string& more = "") {
    sandbox.write("defaults.h", "#define DEFAULT_QUIRKS \"" + quirks + "\"\n" + more);
    ASSERT_EQ(sandbox
                  .shell("git add defaults.h && git -c user.name=test -c user.email= commit -q "
                         "--allow-empty -m " +
                         subject)
                  .status,
              0);
  }

  /// The log of a search from the first commit to the last.
  std::string search(const std::string& flags) {
    const Finished finished = sandbox.shell(
        "git bisect start HEAD $(git rev-list --max-parents=0 HEAD) && git bisect run " +
        script("bisect") + "--build make --driver built " + flags);
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
    return sandbox.shell("git bisect log").out;
  }

  Sandbox sandbox;
};

TEST_F(FullBisect, FindsTheCommitOfACrashPastOnesThatCannotBeTested) {
  commit("first", "");
  commit("unloadable", "no-device");
  commit("unbuildable", "", "#error\n");
  commit("mended", "");
  commit("culprit", "segv:clCreateBuffer");
  commit("last", "segv:clCreateBuffer,version:2");
  ASSERT_EQ(sandbox.shell("make").status, 0);
  const std::string id =
      sandbox.run({"--driver", "built", "--case", "fill/api/f32/n:25"}).at(0)["signature"];
  const std::string log = search("--signature " + id);
  EXPECT_THAT(log, ::testing::ContainsRegex("first bad commit: .[0-9a-f]+. culprit"));
  EXPECT_THAT(log, HasSubstr("# skip:"));
}

TEST_F(FullBisect, FindsTheCommitOfASlowdown) {
  commit("first", "");
  commit("harmless", "version:2");
  commit("culprit", "slow:4");
  commit("last", "slow:4,version:3");
  EXPECT_THAT(search("--case matmul/plain/f32/n:120 --baseline good --threshold 80"),
              ::testing::ContainsRegex("first bad commit: .[0-9a-f]+. culprit"));
}

}  // namespace clbench::testing
