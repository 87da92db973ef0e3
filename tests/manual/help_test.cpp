#include <gmock/gmock.h>

#include <map>

#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(Manual, EveryCommandHasHelpWithExamples) {
  const Sandbox box;
  EXPECT_EQ(box.bench({"--version"}).out, "clbench " CLBENCH_VERSION "\n");
  const std::string overview = box.bench({"--help"}).out;
  const std::string commands = box.shell("bench manual | sed -n 's/^.SS bench //p'").out;
  ASSERT_GE(split(commands, "\n").size(), 12U);
  for (const std::string_view word : split(commands, "\n")) {
    const std::string command(word);
    EXPECT_THAT(overview, HasSubstr("\n  " + command + ' '));
    const std::string help = box.bench({command, "--help"}).out;
    EXPECT_THAT(help, ::testing::StartsWith("Usage: bench " + command + " [OPTIONS]"));
    EXPECT_THAT(help, HasSubstr("Examples:\n  bench " + command));
    for (const std::string_view line :
         split(std::string_view(help).substr(0, help.find("Examples:")), "\n"))
      EXPECT_LE(line.size(), 80U) << line;
  }
  EXPECT_THAT(box.bench({"record", "--help"}).out, HasSubstr("--out FILE [-- PROGRAM ARG...]\n"));
}

TEST(Manual, ThePageOfCommandsIsCurrent) {
  const Finished compared =
      Sandbox().shell("bench manual --format markdown | diff " +
                      shell_quoted(CLBENCH_SOURCE_DIR "/docs/reference/commands.md") + " -");
  EXPECT_EQ(compared.status, 0)
      << compared.out
      << "To renew it: build/bench manual --format markdown >docs/reference/commands.md";
}

TEST(Manual, AMistakeOnTheCommandLineIsExplained) {
  const Sandbox box;
  for (const auto& [words, message] : std::map<std::string, std::string>{
           {"rnu", "there is no command or flag called 'rnu'; did you mean 'run'?"},
           {"run --round 3", "`bench run` does not take '--round'; did you mean '--rounds'?"},
           {"run --rounds 1.5", "--rounds: '1.5' is not a whole number"},
           {"run --timeout 1m", "--timeout: '1m' is not a number"},
           {"run --label", "--label needs exactly one value"},
           {"run --label a --label b", "--label needs exactly one value"},
           {"report", "--out is required, as in `bench report --out report`"}}) {
    const Finished refused = box.shell("bench " + words);
    EXPECT_EQ(refused.status, 2) << words;
    EXPECT_THAT(refused.err, HasSubstr("bench: " + message));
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

}  // namespace
}  // namespace clbench::testing
