#include <gmock/gmock.h>

#include <cctype>
#include <filesystem>
#include <set>

#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

/// Returns the lines of a page that are not in a block of code.
std::vector<std::string> prose_of(const std::filesystem::path& page) {
  std::vector<std::string> prose;
  const std::string text = read_file(page);
  bool is_code = false;
  for (const std::string_view line : split(text, "\n")) {
    if (trimmed(line).starts_with("```")) is_code = !is_code;
    if (!is_code) prose.emplace_back(line);
  }
  return prose;
}

/// Returns the anchors that GitHub gives to a page's headings.
std::set<std::string> anchors_of(const std::filesystem::path& page) {
  std::set<std::string> anchors;
  for (const std::string& line : prose_of(page)) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ') anchor += '-';
      if (std::isalnum(letter) != 0 || letter == '-' || letter == '_')
        anchor += static_cast<char>(std::tolower(letter));
    }
    anchors.insert(anchor);
  }
  return anchors;
}

/// Returns the links of a page that lead to no file or to no heading. Web links are not followed.
std::vector<std::string> broken_links_of(const std::filesystem::path& page) {
  std::vector<std::string> broken;
  for (const std::string& line : prose_of(page)) {
    for (auto at = line.find("]("); at != std::string::npos; at = line.find("](", at + 1)) {
      const std::string link = line.substr(at + 2, line.find(')', at) - at - 2);
      if (link.starts_with("https://")) continue;
      const std::size_t hash = link.find('#');
      const auto target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      if (!exists(target) ||
          (hash != std::string::npos && !anchors_of(target).contains(link.substr(hash + 1))))
        broken.push_back(link);
    }
  }
  return broken;
}

TEST(Links, AMissingFileOrHeadingIsFound) {
  const Sandbox box;
  box.write("b.md", "## The `bench.toml` file\n```sh\n# Comment\n```\n");
  box.write("a.md",
            "# Top\n[1](b.md#the-benchtoml-file) [2](#top) [3](c.md) [4](b.md#comment)\n"
            "```c\ncalls[0](x);\n```\n[5](#bottom)\n");
  EXPECT_THAT(broken_links_of(box.path() / "a.md"),
              ::testing::ElementsAre("c.md", "b.md#comment", "#bottom"));
}

TEST(Links, NoneInTheManualIsBroken) {
  const std::string root = shell_quoted(CLBENCH_SOURCE_DIR);
  const std::string pages =
      Sandbox()
          .shell("find " + root + "/*.md " + root + "/docs " + root + "/tests -name '*.md'")
          .out;
  ASSERT_GE(split(pages, "\n").size(), 30U);
  for (const std::string_view page : split(pages, "\n"))
    EXPECT_THAT(broken_links_of(page), ::testing::IsEmpty()) << page;
}

}  // namespace
}  // namespace clbench::testing
