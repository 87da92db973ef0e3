#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "support/text.hpp"
#include "tests/manual/transcript.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

std::vector<ShownCommand> commands_of_page(const std::string& name) {
  return commands_on(read_file(CLBENCH_SOURCE_DIR "/" + name));
}

/// Types the commands into one shell, in a stand-in for the repository's root.
void expect_as_shown(const std::vector<ShownCommand>& commands) {
  ASSERT_FALSE(commands.empty());
  const Sandbox box;
  std::string script = fmt::format(
      "logs=$PWD; export HOME=$PWD/home; mkdir home clbench; cd clbench; source={}\n"
      R"(cp -r "$source/examples" "$source/scripts" .; ln -s {} build)"
      "\n"
      R"([ ! -d "$source/.drivers" ] || ln -s "$source/.drivers" .)"
      "\n",
      shell_quoted(CLBENCH_SOURCE_DIR), shell_quoted(CLBENCH_BUILD_DIR));
  // The examples load every installed driver, and some of those leak memory.
  script += "export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0\n";
  script += "cc() { command " HOST_COMPILER " \"$@\"; }\n";
  for (std::size_t i = 0; i < commands.size(); ++i) {
    script += fmt::format(
        "{{ {0}\n}} >\"$logs/{1}.out\" 2>&1; status=$?; echo $status >\"$logs/{1}.status\"; "
        "(exit $status)\n",
        commands[i].command, i);
  }
  box.write("script", script);
  box.shell("bash script");
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const std::string output = box.read(fmt::format("{}.out", i));
    const std::string typed = "$ " + commands[i].command + '\n' + output;
    EXPECT_TRUE(is_as_shown(commands[i].output, output)) << typed;
    EXPECT_LE(std::stoi(box.read(fmt::format("{}.status", i))), 1) << typed;
  }
}

void expect_quick_part_as_shown(const std::string& page) {
  std::vector<ShownCommand> commands = commands_of_page(page);
  std::erase_if(commands, [](const ShownCommand& one) { return one.is_slow; });
  expect_as_shown(commands);
}

TEST(Transcript, HasAPagesCommandsAndWhatItAppends) {
  const std::vector<ShownCommand> commands = commands_on(
      "```sh\n$ not typed\n```\n<!-- slow -->\n```console\n$ a\none\n\ntwo\n$ b\n```\n"
      "<!-- append to bench.toml -->\n```toml\nx = 1\n```\n");
  ASSERT_EQ(commands.size(), 3U);
  EXPECT_EQ(commands[0].command, "a");
  EXPECT_EQ(commands[0].output, "one\n\ntwo\n");
  EXPECT_TRUE(commands[1].is_slow);
  EXPECT_FALSE(commands[2].is_slow);
  EXPECT_EQ(commands[2].command, "printf %s 'x = 1\n' >>bench.toml");
}

TEST(Transcript, OnlySpacingMeasurementsAndWhatIsLeftOutMayDiffer) {
  EXPECT_TRUE(is_as_shown("fill pass\n  12 µs 0.35\n", "fill   pass 1.20 ms 7.1\n"));
  EXPECT_TRUE(is_as_shown("...\nVerdict: driver\n...\n", "Looking\nVerdict: driver\n"));
  EXPECT_FALSE(is_as_shown("...\nVerdict: driver\n...\n", "Looking\nVerdict: program\n"));
  EXPECT_FALSE(is_as_shown("7 wrong on pocl-7.1", "6 wrong on pocl-7.1"));
  EXPECT_FALSE(is_as_shown("7 wrong on pocl-7.1", "7 wrong on pocl-6.0"));
  EXPECT_FALSE(is_as_shown("fill/* pass", "fill/api pass"));
  EXPECT_FALSE(is_as_shown("", "warning: something new"));
}

TEST(Guides, TheReadmeShowsOnlyWhatAGuideShows) {
  std::vector<ShownCommand> tested = commands_of_page("docs/guides/program.md");
  std::ranges::copy(commands_of_page("docs/guides/driver.md"), std::back_inserter(tested));
  const std::vector<ShownCommand> shown = commands_of_page("README.md");
  ASSERT_FALSE(shown.empty());
  for (const ShownCommand& one : shown) {
    const auto same = std::ranges::find(tested, one.command, &ShownCommand::command);
    EXPECT_TRUE(same != tested.end() && is_as_shown(one.output, same->output)) << one.command;
  }
}

TEST(Guides, Program) { expect_quick_part_as_shown("docs/guides/program.md"); }

TEST(Guides, Library) { expect_quick_part_as_shown("docs/guides/library.md"); }

TEST(FullGuides, Program) { expect_as_shown(commands_of_page("docs/guides/program.md")); }

TEST(FullGuides, Library) { expect_as_shown(commands_of_page("docs/guides/library.md")); }

TEST(FullGuides, ExamplesOfOtherPages) {
  expect_as_shown(commands_of_page("docs/methods/api-model.md"));
  expect_as_shown(commands_of_page("docs/methods/referee.md"));
  expect_as_shown(commands_of_page("docs/reference/validate.md"));
}

TEST(FullGuides, Driver) {
  if (Sandbox().shell("command -v micromamba").status != 0) GTEST_SKIP() << "needs micromamba";
  expect_as_shown(commands_of_page("docs/guides/driver.md"));
}

}  // namespace
}  // namespace clbench::testing
