#include "results/report/web/local_paths.hpp"

#include <gtest/gtest.h>

#include <utility>

namespace clbench::report {
namespace {

TEST(LocalPaths, LoseTheirFolders) {
  for (const auto& [text, shown] :
       {std::pair{"/home/ann/k.cl:3:1: error", "…/k.cl:3:1: error"},
        {"PATH=/home/ann/bin:/opt/x/lib", "PATH=…/bin:…/lib"},
        {"-I/home/ann/include -DN=1", "-I…/include -DN=1"},
        {"'/home/ann/My Big Project/k.cl' is gone", "'…/k.cl' is gone"},
        {"in /home/ann/My Project/k.cl and fill/n:1", "in …/k.cl and fill/n:1"},
        {"File \"/home/ann/test_x.py\", line 3", "File \"…/test_x.py\", line 3"},
        {"(/usr/lib/libc.so.6+0x12) file:///home/ann/a", "(…/libc.so.6+0x12) file://…/a"}})
    EXPECT_EQ(without_local_paths(text), shown);
}

TEST(LocalPaths, OtherSlashesStay) {
  for (const char* text :
       {"fill/plain/n:1", "https://example.org/a/b", "a / b / c", "(x)/a/b", "/* a/b */", "// a/b",
        "/dev/dri/card0", "../data/history.db", "GB/s", "/", ""})
    EXPECT_EQ(without_local_paths(text), text);
}

TEST(LocalPaths, ACommandKeepsThoseNearItsFolder) {
  EXPECT_EQ(with_relative_paths(
                "bench x --db /home/ann/p/h.db --config '/home/ann/q r/b.toml' /home/bob/c",
                "/home/ann/p"),
            "bench x --db h.db --config '../q r/b.toml' /home/bob/c");
  EXPECT_EQ(with_relative_paths("bench x --db /srv/h.db", "/"), "bench x --db /srv/h.db");
}

}  // namespace
}  // namespace clbench::report
