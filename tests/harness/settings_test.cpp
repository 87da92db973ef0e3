#include "harness/config/settings.hpp"

#include <rapidcheck.h>

#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(Settings, AMistakeIsNamedWithItsPlace) {
  const Sandbox box;
  for (const auto& [text, message] : Properties{
           {"[[driver]]\nname = 'a'\nprefx = 'b'", "bench.toml:3:1: unknown key 'prefx'"},
           {"[[drivers]]", "did you mean 'driver'"},
           {"[[driver]]\nname = 3", "bench.toml:2:"},
           {"[[driver]]\nname = 'a'", "either 'icd' or 'prefix'"},
           {"[[command]]\nname = 'a'\nargv = ['b']\n[[command]]\nname = 'a'\nargv = ['b']",
            "defined twice"},
           {"driver = [{name = 'a', icd = 'x', baseline = 'b'},\n"
            "  {name = 'b', icd = 'x', baseline = 'a'}]",
            "bench.toml:1:46: the baselines form a cycle (a -> b -> a)"},
           {"driver = [{name = 'a', icd = 'x', baseline = 'b'}, {name = 'b', icd = 'x', baseline = "
            "'c'}, {name = 'c', icd = 'x', baseline = 'd'}, {name = 'd', icd = 'x', baseline = "
            "'b'}]",
            "(b -> c -> d -> b)"},
           {"[[case]]\nworkload = 'fil'", "did you mean 'fill'"},
           {"[[case]]\nworkload = 'fill'\nname = 'a'\nn = -1", "bench.toml:4:"},
           {"[[kernels]]\nfiles = ['none/*.cl']", "no file matches"},
           {"[[expect]]\ncase = 'a'", "either 'signature' or 'slowdown'"},
           {"[[expect]]\nsignature = '3fa9c1'", "bench.toml:2:13: 'signature' must be a whole id"},
           {std::string("\xff\xfe#\0", 4), "save it as UTF-8"},
           {"\n\nname = \"open", "bench.toml:3:"},
           {std::string(5 << 20, '#'), "over the limit"}}) {
    box.write("bench.toml", text);
    const Finished finished = box.bench({"list"});
    EXPECT_EQ(finished.status, 2) << message;
    EXPECT_THAT(finished.err, HasSubstr(message));
  }
  EXPECT_THAT(box.shell("bench list --config absent.toml").err, HasSubstr("absent.toml"));
}

TEST(Settings, ReadTheSameHoweverTheyWereSaved) {
  const Sandbox box;
  EXPECT_TRUE(rc::check([&](bool mark, bool crlf, bool final_newline) {
    std::string text = mark ? "\xef\xbb\xbf" : "";
    for (const char* line :
         {"[[driver]]", "name = 'é'", "prefix = 'my drivers/a'", "[compare]", "threshold = 10"}) {
      text += *rc::gen::element<std::string>("", "\t", "  ", crlf ? "\r\n" : "\n", "# note\n") +
              line + (crlf ? "\r\n" : "\n");
    }
    if (!final_newline) text.erase(text.find_last_not_of("\r\n") + 1);
    box.write("sub/bench.toml", text);
    const config::Settings settings = config::load_settings(box.path() / "sub/bench.toml");
    return settings.drivers.at(0).name == "é" &&
           settings.drivers[0].prefix == box.path() / "sub/my drivers/a" &&
           settings.policy.threshold == 0.1;
  }));
}

TEST(Settings, AnEntryAcceptsASlowdownAndCarriesALink) {
  const Sandbox box;
  box.write("bench.toml", "[[expect]]\nslowdown = 2.5\nlink = 'https://example.org/7'\n");
  const Expectation entry =
      config::load_settings(box.path() / "bench.toml").policy.expectations.at(0);
  EXPECT_EQ(entry.slowdown, 2.5);
  EXPECT_EQ(entry.link, "https://example.org/7");
}

TEST(Settings, LinesMayEndInCarriageReturnsAlone) {
  const Sandbox box;
  box.write("bench.toml", "[compare]\rthreshold = 10\r");
  EXPECT_EQ(config::load_settings(box.path() / "bench.toml").policy.threshold, 0.1);
}

TEST(Settings, SpacesAndAccentsWorkInEveryPath) {
  const Sandbox box;
  box.write("mes réglages/é x.toml",
            pocl_driver("pilote é") +
                "[[kernels]]\nfiles = ['* é.cl']\n"
                "[[command]]\nname = 'où'\ncwd = 'par là'\nargv = ['cat', 'é à.xyz']\n"
                "[[case]]\nworkload = 'afm'\nname = 'é à'\nxyz = 'par là/é à.xyz'\nvariant = "
                "'plain'\ngrid.n = [4, 4, 4]\n");
  box.write(
      "mes réglages/noyau é.cl",
      "\xef\xbb\xbf/*!\r\n[config]\r\n[test]\r\nkernel_name: k\r\n"
      "arg_out: 0 buffer int[1] 7\r\n!*/\r\nkernel void k(global int* out) { *out = 7; }\r\n");
  box.write("mes réglages/par là/é à.xyz", "1\n\nC 0 0 0\n");
  const Finished finished = box.shell(
      "mkdir 'tmp é' 'bin é'; cp \"$(command -v bench)\" \"$(command -v bench-worker)\" 'bin é'; "
      "TMPDIR='tmp é' 'bin é/bench' run --config 'mes réglages/é x.toml' --db 'base é?#.db' --dump "
      "'sortie é' --rounds 2 --suite user");
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("3 pass"));
  EXPECT_TRUE(exists(box.path() / "base é?#.db"));
  EXPECT_TRUE(exists(box.path() / "sortie é/pilote é/afm/é à/field.npy"));
}

}  // namespace
}  // namespace clbench::testing
