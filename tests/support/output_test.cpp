#include "support/output.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "support/error.hpp"
#include "support/file.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

class Output : public ::testing::Test {
 protected:
  fs::path at(const std::string& name) const { return folder_.path() / name; }
  OutputFolder open(OutputKind kind) const { return {folder_.path(), kind}; }

 private:
  TemporaryFolder folder_;
};

TEST_F(Output, AFileIsReplaceableOnlyIfAbsentEmptyOrOurs) {
  const auto check = [&](const std::string& name) {
    require_replaceable(at(name), "ours",
                        [](const fs::path& file) { return read_file(file) == "ours"; });
  };
  write_file(at("empty"), "");
  write_file(at("ours"), "ours");
  write_file(at("theirs"), "theirs");
  mkfifo(at("pipe").c_str(), 0600);
  fs::create_symlink("nowhere", at("dangling"));
  for (const char* name : {"absent", "new/folder/file", "empty", "ours"})
    EXPECT_NO_THROW(check(name)) << name;
  for (const char* name : {"theirs", "pipe", "dangling", ".", "theirs/file"})
    EXPECT_THROW(check(name), InputError) << name;
}

TEST_F(Output, AReplacedFileKeepsItsModeAndItsLinkAndSurvivesAFailure) {
  write_file(at("file"), "old");
  permissions(at("file"), fs::perms(0640));
  fs::create_symlink("file", at("link"));
  const auto fail = [](const fs::path& draft) {
    write_file(draft, "half");
    throw InputError("full");
  };
  EXPECT_THROW(replace_file(at("link"), fail), InputError);
  EXPECT_EQ(read_file(at("file")), "old");
  replace_file(at("link"), [](const fs::path& draft) { write_file(draft, "new"); });
  EXPECT_EQ(read_file(at("file")), "new");
  EXPECT_EQ(status(at("file")).permissions(), fs::perms(0640));
  EXPECT_TRUE(is_symlink(at("link")));
}

TEST_F(Output, AFolderIsRefusedAtOnceIfAUsersFileHasANameThatIsNeeded) {
  write_file(at("notes.txt"), "mine");
  EXPECT_NO_THROW(open(OutputKind::bug_report));
  write_file(at("kernel.cl"), "mine");
  EXPECT_THROW(open(OutputKind::bug_report), InputError);
  EXPECT_THROW(open(OutputKind::program_files).write("notes.txt", "other"), InputError);
  EXPECT_EQ(read_file(at("notes.txt")), "mine");
}

TEST_F(Output, OurFilesAreReplacedUntilTheUserEditsThem) {
  for (const char* text : {"one", "two", "three", "four"})
    open(OutputKind::bug_report).write("repro.c", text);
  EXPECT_EQ(read_file(at("repro.c")), "four");
  write_file(at("repro.c"), "edited");
  EXPECT_THROW(open(OutputKind::bug_report), InputError);
}

TEST_F(Output, AShrunkReportReplacesAPlainOneButNotTheReverse) {
  open(OutputKind::bug_report).write("kernel.cl", "long");
  open(OutputKind::shrunk_bug_report).write("kernel.cl", "short");
  EXPECT_THROW(open(OutputKind::bug_report), InputError);
}

TEST_F(Output, OnlyOurUneditedFilesAreRemovedAsOutdated) {
  OutputFolder first = open(OutputKind::program_files);
  for (const char* name : {"kept", "a \"b\"\n/outdated", "edited"}) first.write(name, "1");
  write_file(at("edited"), "mine");
  OutputFolder second = open(OutputKind::program_files);
  second.remove_outdated();
  EXPECT_TRUE(exists(at("kept")));
  second.write("kept", "2");
  second.remove_outdated();
  EXPECT_FALSE(exists(at("a \"b\"\n/outdated")));
  EXPECT_TRUE(exists(at("kept")) && exists(at("edited")));
}

TEST_F(Output, FilesOfAReleaseThatKeptNoListAreRecognised) {
  write_file(at("report.md"),
             "# A crash\n\n## To reproduce\n\n## Driver builds that ran it\n\n## Files\n\n"
             "| file | content |\n|---|---|\n| kernel.cl | built with no options |\n");
  write_file(at("kernel.cl"), "old");
  write_file(at("index.html"), "<title>What changed - clbench</title>");
  write_file(at("report.css"), "old");
  OutputFolder report = open(OutputKind::bug_report);
  report.write("report.md", "new");
  EXPECT_NO_THROW(report.write("kernel.cl", "new"));
  EXPECT_NO_THROW(open(OutputKind::web_report).write("report.css", "new"));
  write_file(at("matrix.html"), "<title>Mine</title>");
  EXPECT_THROW(open(OutputKind::web_report), InputError);
}

}  // namespace
}  // namespace clbench
