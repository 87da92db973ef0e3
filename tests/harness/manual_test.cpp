#include "support/text.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(Manual, EveryCommandHasExamplesAndEveryFlagIsInTheDocs) {
  const Sandbox box;
  EXPECT_EQ(box.bench({"--version"}).out, "clbench " CLBENCH_VERSION "\n");
  const std::string docs = box.shell("cat " CLBENCH_SOURCE_DIR "/docs/*/*.md").out;
  const std::string commands = box.shell("bench manual | sed -n 's/^.SS bench //p'").out;
  ASSERT_GE(split(commands, "\n").size(), 12U);
  for (const auto command : split(commands, "\n")) {
    const std::string help = box.bench({std::string(command), "--help"}).out;
    EXPECT_THAT(help, HasSubstr("Examples:")) << command;
    for (const auto line : split(help, "\n")) {
      if (!line.starts_with("  --")) continue;
      const auto flag = split(line, " ").front();
      EXPECT_NE(docs.find(flag), std::string::npos) << command << ' ' << flag;
    }
  }
}

TEST(Manual, CompletionOffersCommandsAndFlags) {
  const Finished finished = Sandbox().shell(
      "bash -c 'source <(bench manual --format bash); COMP_WORDS=(bench comp); COMP_CWORD=1; "
      "_bench; echo $COMPREPLY;"
      "COMP_WORDS=(bench run --res); COMP_CWORD=2; _bench; echo $COMPREPLY'");
  EXPECT_EQ(finished.out, "compare\n--resume\n");
}

TEST(Manual, ATerminalGetsColourAndAnEstimateUnlessNoColorIsSet) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  const std::string shown =
      box.shell("NO_COLOR= script -qec 'bench run --rounds 2 --case fill/api/f32/n:25' /dev/null")
          .out;
  EXPECT_THAT(shown, HasSubstr(" left: fill/api"));
  EXPECT_THAT(shown, HasSubstr("\x1b[32m"));
  EXPECT_THAT(box.shell("NO_COLOR=1 script -qec 'bench show' /dev/null").out,
              ::testing::AllOf(HasSubstr("pass"), ::testing::Not(HasSubstr("\x1b"))));
}

/// The README's drivers come from conda-forge. Here the system's PoCL stands in for each.
TEST(Readme, ItsExamplesRun) {
  const Sandbox box;
  box.write("scripts/get-driver",
            "#!/bin/sh\nprintf '[[driver]]\\nname = \"%s\"\\nicd = "
            "\"/etc/OpenCL/vendors/pocl.icd\"\\n' \"$1-$2\"\n");
  const Finished finished = box.shell(
      "chmod +x scripts/get-driver; sed -n '/^## Is/,/^## "
      "[^I]/{/^```sh/,/^```$/{/^```/!p}}' " CLBENCH_SOURCE_DIR
      "/README.md >examples; "
      "sed -i 's/^bench compare.*/& || [ $? = 1 ]/' examples; sh -ex examples");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("pass"));
  EXPECT_TRUE(exists(box.path() / "report/index.html"));
}

}  // namespace
}  // namespace clbench::testing
