// These tests run the real pytest, GoogleTest, CTest, Meson, unittest, Perl and bats under
// `bench run`.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "results/names.hpp"
#include "results/signature/signature.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

class SuiteRunners : public ::testing::Test {
 protected:
  /// Runs each script as the suite of its name.
  void run(const Properties& scripts) {
    std::string entries;
    for (const auto& [name, script] : scripts)
      entries += shell_entry(name, script, "timed = false");
    results_ = command_results(box, entries);
  }

  const Result& row(const std::string& id) const { return result_of(results_, "command/" + id); }

  /// The status of the suite, under "", and of each of its tests.
  Properties statuses(const std::string& suite) const {
    const std::string prefix = "command/" + suite + "/";
    Properties found{{"", std::string(name_of(row(suite).status))}};
    for (const Result& result : results_) {
      if (result.case_id.starts_with(prefix))
        found[result.case_id.substr(prefix.size())] = name_of(result.status);
    }
    return found;
  }

  Sandbox box;

 private:
  std::vector<Result> results_;
};

TEST_F(SuiteRunners, Pytest) {
  box.write("t.py", R"(import os, pytest
def test_known(): raise Exception("\033[31mtoo wide\033[0m")
def test_device():
    if "LOSE" in os.environ: pytest.exit("the device is lost", int(os.environ["LOSE"]))
@pytest.mark.flaky(reruns=2)
def test_never(): assert 3 == 4
)");
  box.write("absent.py", "import pytest\npytest.importorskip('no_such_module')\n");
  const std::string pytest = "/usr/bin/python3 -m pytest --junitxml=$CLBENCH_OUT/r.xml ";
  run({{"whole", pytest + "t.py"},
       {"exits", "LOSE=1 " + pytest + "t.py >/dev/null"},
       {"stops", pytest + "-x t.py"},
       {"skips", pytest + "absent.py"}});
  EXPECT_EQ(statuses("whole"), (Properties{{"", "pass"},
                                           {"t/test_known", "wrong"},
                                           {"t/test_device", "pass"},
                                           {"t/test_never", "wrong"}}));
  EXPECT_EQ(row("whole/t/test_known").detail, "Exception: too wide");
  for (const char* suite : {"exits", "stops"})
    EXPECT_EQ(statuses(suite), (Properties{{"", "wrong"}, {"t/test_known", "wrong"}})) << suite;
  EXPECT_THAT(row("stops").detail, HasSubstr("stopping after 1 failures"));
  EXPECT_EQ(row("skips").status, Status::skip);
}

TEST_F(SuiteRunners, ATestThatPassesOnlyOnARerunFails) {
  box.write("t.py", R"(tries = []
def test_late(): tries.append(1); assert len(tries) > 1
def test_never(): assert 0
)");
  box.write("CTestTestfile.cmake", R"(add_test(late sh -c "test -e seen || ! touch seen")
add_test(sound true))");
  const std::string pytest = "/usr/bin/python3 -m pytest --junitxml=$CLBENCH_OUT/r.xml --reruns 1 ";
  run({{"named", pytest + "t.py"},
       {"unnamed", pytest + "-ra t.py"},
       {"ctest", "ctest --output-junit $CLBENCH_OUT/r.xml --repeat until-pass:2"}});
  EXPECT_EQ(statuses("named"),
            (Properties{{"", "pass"}, {"t/test_late", "wrong"}, {"t/test_never", "wrong"}}));
  // Later versions of the plugin name the test in the XML.
  EXPECT_TRUE(is_failure(row("unnamed").status) || is_failure(row("unnamed/t/test_late").status));
  EXPECT_EQ(statuses("ctest"),
            (Properties{{"", "pass"}, {"late/late", "wrong"}, {"sound/sound", "pass"}}));
}

TEST_F(SuiteRunners, Meson) {
  box.write("meson.build", R"(project('p')
test('fails', find_program('false'))
test('dies badly', find_program('sh'), args: ['-c', 'kill -SEGV $$'])
test('hangs', find_program('sleep'), args: '60', timeout: 1)
test('sound', find_program('true'))
)");
  ASSERT_EQ(box.shell("meson setup build").status, 0);
  const std::string meson = "meson test -C build --no-rebuild --logbase $CLBENCH_OUT/log ";
  run({{"whole", meson + "--verbose"}, {"stops", meson + "--num-processes 1 --maxfail 1"}});
  EXPECT_EQ(statuses("whole"), (Properties{{"", "pass"},
                                           {"p/fails", "wrong"},
                                           {"p/dies badly", "crash"},
                                           {"p/hangs", "timeout"},
                                           {"p/sound", "pass"}}));
  EXPECT_EQ(row("stops").status, Status::wrong);
  EXPECT_THAT(row("stops").detail, HasSubstr("Meson stopped after 1 of 4 tests"));
}

TEST_F(SuiteRunners, Unittest) {
  box.write("t.py", R"(import unittest
class T(unittest.TestCase):
    def test_a(self): self.fail()
    def test_b(self): pass
)");
  const std::string unittest = "rm -f absent; /usr/bin/python3 -m xmlrunner -o $CLBENCH_OUT ";
  box.write("wrapper", unittest + "-f t\n");
  run({{"whole", unittest + "t"}, {"stops", unittest + "-f t"}, {"wrapped", "sh wrapper"}});
  EXPECT_EQ(statuses("whole"),
            (Properties{{"", "pass"}, {"t.T/test_a", "wrong"}, {"t.T/test_b", "pass"}}));
  for (const char* suite : {"stops", "wrapped"})
    EXPECT_EQ(statuses(suite), (Properties{{"", "wrong"}, {"t.T/test_a", "wrong"}})) << suite;
}

TEST_F(SuiteRunners, GoogleTest) {
  const auto sample = [](const std::string& trouble) {
    return fmt::format("TROUBLE={} {} --gtest_color=yes --gtest_output=xml:$CLBENCH_OUT/r.xml",
                       trouble, CLBENCH_BUILD_DIR "/tests/sample-gtest");
  };
  run({{"known", sample("none")},
       {"suite", sample("tear-down")},
       {"global", sample("environment")},
       {"skips", sample("no-device")}});
  Properties expected{{"", "pass"}, {"Known/Fails", "wrong"}, {"Queue/Scales", "pass"}};
  EXPECT_EQ(statuses("known"), expected);
  EXPECT_THAT(row("known/Known/Fails").failures.at(0).output, HasSubstr("\ntoo wide\n"));
  expected[""] = "wrong";
  EXPECT_EQ(statuses("suite"), expected);
  EXPECT_EQ(row("suite").detail, "outside the tests of Queue: clFinish CL_OUT_OF_RESOURCES");
  EXPECT_EQ(statuses("global"), expected);
  EXPECT_EQ(statuses("skips"),
            (Properties{{"", "skip"}, {"Known/Fails", "skip"}, {"Queue/Scales", "skip"}}));
}

TEST_F(SuiteRunners, CTest) {
  box.write("CTestTestfile.cmake", R"cmake(add_test(fails false)
add_test("dies (badly)" sh -c "kill -SEGV $$")
add_test(hangs sleep 60)
add_test(absent ./absent)
add_test(sample ")cmake" CLBENCH_BUILD_DIR R"(/tests/sample-gtest")
set_tests_properties(hangs PROPERTIES TIMEOUT 0.1)
)");
  const std::string ctest = "ctest --output-junit $CLBENCH_OUT/r.xml ";
  const std::string own_files = "GTEST_OUTPUT=xml:$CLBENCH_OUT/ ctest -R ";
  run({{"whole", ctest},
       {"stops", ctest + "--stop-on-failure"},
       {"wraps", own_files + "sample"},
       {"loses", own_files + "\"sample|dies\""}});
  EXPECT_EQ(statuses("whole"), (Properties{{"", "pass"},
                                           {"fails/fails", "wrong"},
                                           {"dies (badly)/dies (badly)", "crash"},
                                           {"hangs/hangs", "timeout"},
                                           {"absent/absent", "error"},
                                           {"sample/sample", "wrong"}}));
  EXPECT_THAT(row("stops").detail, HasSubstr("CTest stopped after 1 of 5 tests"));
  EXPECT_EQ(row("stops").status, Status::wrong);
  EXPECT_EQ(row("wraps").status, Status::pass);
  EXPECT_EQ(row("loses").detail, "outside the tests of dies (badly): SEGFAULT");
}

TEST_F(SuiteRunners, PerlAndProve) {
  box.write("known.t", "use Test::More tests => 3; ok 0, 'a'; ok 0, 'b'; ok 1, 'c';");
  box.write("dies.t", "use Test::More tests => 1; ok 1, 'd'; die 'the device is lost';");
  box.write("skips.t", "use Test::More skip_all => 'needs fp64';");
  box.write("sound.t", "use Test::More; ok 1, 'e'; done_testing;");
  box.write("bare.t", R"(print "1..2\nok\nok\n";)");
  run({{"perl", "perl known.t"},
       {"sound", "prove -v sound.t bare.t"},
       {"timed", "prove -v --timer sound.t known.t"},
       {"prove", "prove -v known.t skips.t"},
       {"dies", "prove -v known.t dies.t"},
       {"skips", "perl skips.t"},
       {"prove-skips", "prove skips.t"}});
  for (const char* suite : {"perl", "prove"}) {
    EXPECT_EQ(statuses(suite),
              (Properties{{"", "pass"}, {"a", "wrong"}, {"b", "wrong"}, {"c", "pass"}}));
  }
  EXPECT_EQ(statuses("sound"),
            (Properties{{"", "pass"}, {"e", "pass"}, {"2", "pass"}, {"3", "pass"}}));
  EXPECT_EQ(row("timed").detail, "2 of its 4 tests failed");
  EXPECT_EQ(row("dies").status, Status::wrong);
  EXPECT_THAT(row("dies").detail, HasSubstr("dies.t"));
  EXPECT_THAT(row("skips").detail, HasSubstr("needs fp64"));
  for (const char* suite : {"skips", "prove-skips"}) EXPECT_EQ(row(suite).status, Status::skip);
}

TEST_F(SuiteRunners, Bats) {
  const std::string tests = "@test a {\n  false\n}\n@test b {\n  skip 'no fp16'\n}\n";
  box.write("known.bats", tests);
  box.write("torn.bats", tests + "teardown_file() { false; }\n");
  run({{"known", "bats --tap --timing known.bats"},
       {"torn", "bats --tap torn.bats"},
       {"junit", "bats --report-formatter junit -o $CLBENCH_OUT known.bats >/dev/null"},
       {"late",
        "touch $CLBENCH_OUT/r.tap; (sleep 0.3; echo 1..1; echo ok 1 a) >$CLBENCH_OUT/r.tap &"}});
  EXPECT_EQ(statuses("junit"),
            (Properties{{"", "pass"}, {"known.bats/a", "wrong"}, {"known.bats/b", "skip"}}));
  EXPECT_EQ(statuses("late"), (Properties{{"", "pass"}, {"a", "pass"}}));
  EXPECT_EQ(statuses("known"), (Properties{{"", "pass"}, {"a", "wrong"}, {"b", "skip"}}));
  EXPECT_EQ(row("torn").status, Status::wrong);
}

TEST_F(SuiteRunners, OneAbortHasOneIdWhateverRanTheProgram) {
  box.write("app.c",
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char** argv) {\n"
            "  puts(\"step\"); fflush(stdout); fputs(argv[1], stderr); abort(); }");
  ASSERT_EQ(box.shell("cc app.c -o app").status, 0);
  run({{"alone", "exec ./app full"},
       {"dash", "./app full; status=$?; echo done; echo tidying >&2; exit $status"},
       {"bash", R"(bash -c "./app \$'full\n'; exit \$?")"},
       {"other", "./app empty; exit $?"}});
  const auto id_of = [&](const char* name) {
    return signatures::signature_of(row(name), {}).value().id;
  };
  EXPECT_EQ(id_of("dash"), id_of("alone"));
  EXPECT_EQ(id_of("bash"), id_of("alone"));
  EXPECT_NE(id_of("other"), id_of("alone"));
}

}  // namespace
}  // namespace clbench::testing
