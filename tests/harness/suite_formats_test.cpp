#include <gmock/gmock.h>

#include "harness/run/suites/formats.hpp"
#include "harness/run/suites/suite_result.hpp"
#include "harness/run/suites/test_failure.hpp"
#include "plans/metric.hpp"
#include "results/names.hpp"
#include "results/signature/signature.hpp"
#include "support/error.hpp"

namespace clbench::suites {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> rows_of(const TestList& list) {
  std::vector<std::string> rows;
  rows.reserve(list.tests.size());
  for (const ReportedTest& test : list.tests)
    rows.push_back(test.name + " " + std::string(name_of(test.status)));
  return rows;
}

TestList junit(const std::string& cases) {
  TestList list;
  EXPECT_TRUE(
      read_junit("<testsuites><testsuite>" + cases + "</testsuite></testsuites>", "r.xml", list));
  return list;
}

TestList tap(const std::string& text) {
  TestList list;
  EXPECT_TRUE(read_tap(text, "r.tap", list));
  return list;
}

signatures::Signature signature(const std::string& message, const std::string& output = "",
                                const std::string& name = "t") {
  return signatures::signature_of(failure_of({name, Status::wrong, message, output}),
                                  "command/s/" + name, {});
}

TEST(Junit, ReadsEachWritersDialect) {
  EXPECT_THAT(rows_of(junit(R"(
    <testcase classname="py" name="a"/>
    <testcase classname="py" name="b"><failure message="assert 1 == 2"/></testcase>
    <testcase classname="py" name="b"><error message="failed on teardown with x"/></testcase>
    <testcase classname="py" name="c"><skipped type="pytest.xfail"/></testcase>
    <testcase classname="" name="d"><error message="collection failure"/></testcase>
    <testcase classname="G" name="DISABLED_e" status="notrun"/>
    <testcase classname="f" name="f" status="fail"><failure message="SEGFAULT"/></testcase>
    <testcase classname="g" name="g" status="notrun"><skipped message="Unable to find executable"/></testcase>
    <testcase classname="c2" name="h"><skipped message="TEST_CASE tagged with !mayfail"/><failure/></testcase>)")),
              ElementsAre("py/a pass", "py/b wrong", "py/c skip", "d error", "G/DISABLED_e skip",
                          "f/f crash", "g/g error", "c2/h skip"));
}

TestList whole_junit(const std::string& text) {
  TestList list;
  EXPECT_TRUE(read_junit(text, "r.xml", list));
  return list;
}

/// The suite's own status when its process exits so, having printed `output`.
Status suite_status(const TestList& list, int exit_status, const std::string& output = "") {
  const Failure end{.status = Status::wrong, .exit_code = exit_status, .output = output};
  const auto failure =
      suite_result(list, exit_status == 0 ? std::nullopt : std::optional(end)).failure;
  return failure ? failure->status : Status::pass;
}

TEST(Junit, RerunsAreOneTestThatFailsIfAnyAttemptDid) {
  const TestList reruns = whole_junit(R"(<testsuite name="pytest" tests="3">
    <testcase name="never"/><testcase name="late"/><testcase name="never"/><testcase name="sound"/>
    <testcase name="never"><failure message="assert 1 == 2"/></testcase><testcase name="late"/>
    </testsuite>)");
  EXPECT_THAT(rows_of(reruns), ElementsAre("never wrong", "late wrong", "sound pass"));
  EXPECT_EQ(reruns.tests[0].message, "assert 1 == 2");
  EXPECT_THAT(rows_of(junit(R"(<testcase name="a"><flakyFailure message="once"/></testcase>)")),
              ElementsAre("a wrong"));
  const std::string twice = R"(<testcase name="a"/><testcase name="a"/></testsuite>)";
  EXPECT_THAT(rows_of(whole_junit(R"(<testsuite name="pytest" tests="2">)" + twice)),
              ElementsAre("a pass"));
  EXPECT_THAT(rows_of(whole_junit(R"(<testsuite name="namesakes" tests="2">)" + twice)),
              ElementsAre("a pass", "a pass"));
}

TEST(Junit, AFailureOutsideATestFailsTheSuiteAndAKnownOneHidesNoOther) {
  const std::string known = R"(<testsuite name="Queue"><error message="no queue"/></testsuite>)";
  const std::string other =
      R"(<testsuite name="Image"><testcase name=""><failure message="no image"/></testcase></testsuite>)";
  const auto id_of = [](const std::string& suites) {
    const TestList list = junit(suites);
    EXPECT_THAT(list.tests, ::testing::IsEmpty());
    return signatures::signature_of(suite_result(list, {}).failure.value(), "command/s", {}).id;
  };
  EXPECT_NE(id_of(known), id_of(known + other));
}

TEST(SuiteResult, Catch2CountsItsFailedChecksButNotThoseThatMayFail) {
  const TestList catch2 = junit(R"(<testcase name="a"><failure/><failure/></testcase>
    <testcase name="b"><skipped message="TEST_CASE tagged with !mayfail"/><failure/></testcase>)");
  EXPECT_EQ(suite_status(catch2, 2), Status::pass);
  EXPECT_EQ(suite_status(catch2, 3), Status::wrong);
  const auto status_with = [&](const std::vector<std::string>& argv) {
    TestList list = catch2;
    read_stop_flags(argv, list);
    return suite_status(list, 2);
  };
  EXPECT_EQ(status_with({"./t", "-a", "-r", "junit"}), Status::wrong);
  EXPECT_EQ(status_with({"./t", "--reporter=JUnit::out=r.xml", "-x", "2"}), Status::wrong);
  EXPECT_EQ(status_with({"./t", "-r", "junit", "-x", "3"}), Status::pass);
  EXPECT_EQ(status_with({"sh", "-c", "cp -a x y && ./t -r junit"}), Status::pass);
}

TEST(SuiteResult, FailsForARerunThatPassedAndHasNoName) {
  const auto status_after = [](const std::string& failure, const std::string& progress) {
    TestList list = junit("<testcase name='a'/><testcase name='b'>" + failure + "</testcase>");
    read_printed(progress + " [100%]\n1 passed, 1 rerun in 0.05s\n", list);
    return suite_status(list, failure.empty() ? 0 : 1);
  };
  EXPECT_EQ(status_after("", "gw0 [2]\nR.."), Status::wrong);
  EXPECT_EQ(status_after("<failure/>", "t.py R.F"), Status::wrong);
  EXPECT_EQ(status_after("<failure/>", "t.py .RF"), Status::pass);
  EXPECT_EQ(status_after("<failure/>", "gw0 [2]\nR.F"), Status::error);
  EXPECT_EQ(status_after("<failure/>", "gw0 [2]\nRERUN t.py::b\nR.F"), Status::pass);
}

TEST(SuiteResult, PassesOnlyWithAnExitStatusThatItsRunnerGivesForFailedTests) {
  const std::string two = R"(<testcase name="a" status="fail"><failure/></testcase>
    <testcase name="b" status="fail"><failure/><failure/></testcase></testsuite>)";
  const TestList pytest = whole_junit(R"(<testsuite name="pytest">)" + two);
  const TestList ctest = whole_junit(R"(<testsuite disabled="0">)" + two);
  const TestList counting = whole_junit("<testsuite>" + two);
  const auto passing_exits = [](const TestList& list) {
    std::vector<int> exits;
    for (int status = 0; status < 256; ++status) {
      if (suite_status(list, status) == Status::pass) exits.push_back(status);
    }
    return exits;
  };
  EXPECT_THAT(passing_exits(pytest), ElementsAre(0, 1));
  EXPECT_THAT(passing_exits(ctest), ElementsAre(0, 1, 8));
  EXPECT_THAT(passing_exits(counting), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(passing_exits(tap("1..3\nnot ok\nnot ok\nnot ok # TODO\n")), ElementsAre(0, 1, 2));
  EXPECT_THAT(passing_exits(tap("1..1\nok\n")), ElementsAre(0));
  const std::string outer = "make: *** [Makefile:9: all] Error 2\n";
  EXPECT_EQ(suite_status(pytest, 2, "make[1]: *** [Makefile:3: check] Error 1\n" + outer),
            Status::pass);
  EXPECT_EQ(suite_status(pytest, 2, "make[1]: *** [Makefile:3: check] Error 3\n" + outer),
            Status::wrong);
}

TEST(TestSignatures, AreTheSameInEveryWritersSpellingOfColour) {
  const auto signed_with = [](const std::string& escape) {
    const std::string text = escape.empty() ? "got 3" : escape + "1;31mgot 3" + escape + "0m";
    const TestList list = junit("<testcase name='t'><failure>" + text + "</failure></testcase>");
    const auto signature = signatures::signature_of(failure_of(list.tests.at(0)), "c", {});
    return signature.id + signature.title;
  };
  for (const char* escape : {"\x1b[", "&#27;[", "#x1B[", "[NON-XML-CHAR-0x1B][", "\\x1B[", "["})
    EXPECT_EQ(signed_with(escape), signed_with("")) << escape;
  EXPECT_THAT(rows_of(tap("1..2\n\x1b[31mnot ok\x1b[0m 1 a[10m]\nok 2 b[0m]\n")),
              ElementsAre("a[10m] wrong", "b[0m] pass"));
}

TEST(Junit, ACutFileKeepsOnlyItsWholeTests) {
  TestList list;
  read_junit(R"(<testsuite><testcase name="a"/><testcase name="b"><fail)", "r.xml", list);
  EXPECT_THAT(rows_of(list), ElementsAre("a pass"));
  EXPECT_THAT(list.damage, HasSubstr("r.xml is damaged at byte"));
}

TEST(Junit, RefusesDeepNestingAndLeavesOtherXmlAlone) {
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep.append("<testsuite>");
  for (int i = 0; i < 100'000; ++i) deep.append("</testsuite>");
  EXPECT_THAT(junit(deep).damage, HasSubstr("nested over 64"));
  TestList list;
  EXPECT_FALSE(read_junit("<coverage/>", "c.xml", list));
}

TEST(Tap, ReadsDirectivesSubtestsAndDiagnostics) {
  const TestList list =
      tap("\xef\xbb\xbfTAP version 14\r\n1..5\r\nnoise\r\nok 1 - a\r\nnot ok 2 b\n  ---\n  "
          "message: off by 3\n  log: |\n    not ok 9\n  ...\n"
          "ok 3 - c # SKIP no fp16\nnot ok 4 # TODO later\n    ok 1 - x\n    not ok 2 - y\n    # "
          "got 7\n    1..2\nnot ok 5 - e\n");
  EXPECT_THAT(rows_of(list), ElementsAre("a pass", "b wrong", "c skip", "4 skip", "e/x pass",
                                         "e/y wrong", "e wrong"));
  EXPECT_EQ(list.tests[1].message, "off by 3");
  EXPECT_EQ(list.tests[5].message, "got 7");
  EXPECT_EQ(list.unfinished, "");
}

TEST(Tap, SaysWhenItStoppedEarly) {
  EXPECT_EQ(tap("1..3\nok 1\n").unfinished, "r.tap has 1 tests, and planned 3");
  EXPECT_THAT(tap("ok 1\nBail out! no device\n").unfinished, HasSubstr("no device"));
  TestList list;
  EXPECT_FALSE(read_tap("ok\nok 20 frames\n1..10 are the sizes\n", "r.tap", list));
}

TEST(Cts, JoinsItsFileAndWhatItPrinted) {
  TestList list;
  EXPECT_TRUE(
      read_cts_json("{\n\t\"cmd\": \"test_printf\",\n\t\"results\": {\n\t\t\"int\": "
                    "\"pass\",\n\t\t\"half\": \"skip\",\n\t\t\"hex\": \"fail\"\n\t}\n}\n",
                    "r.json", list));
  read_cts_output(
      "Compute Device Name = cpu\nint...\nint passed\nhex...\nERROR: clFinish failed! "
      "(CL_OUT_OF_RESOURCES from a.cpp:3)\nhex FAILED\nlate...\nlate passed\ncrashed...\n",
      list);
  EXPECT_THAT(rows_of(list), ElementsAre("int pass", "half skip", "hex wrong", "late pass"));
  EXPECT_EQ(failure_of(list.tests[2]).api_error, "CL_OUT_OF_RESOURCES");
  EXPECT_EQ(list.damage, "");
}

TEST(Cts, DamageIsNamed) {
  for (const std::string& text :
       {std::string(R"({"cmd": "t", "results": {"a": "pass", "b": "fa)"),
        std::string(R"({"cmd": "t", "results": {"a": "pass", "b": 3}})"),
        R"({"cmd": "t", "results": {"a": "pass", "b": )" + std::string(100'000, '[')}) {
    TestList list;
    EXPECT_TRUE(read_cts_json(text, "r.json", list));
    EXPECT_THAT(rows_of(list), ElementsAre("a pass"));
    EXPECT_THAT(list.damage, HasSubstr("r.json"));
  }
}

TEST(TestNames, AreUniqueAndTheSameOnEveryDriver) {
  TestList list{{{"t[<Device 'cpu-zen 4' on 'rusticl' at 0x55d0c0ffee10>]"},
                 {"rusticl at 0x10"},
                 {"a"},
                 {"a#2"},
                 {"a"}}};
  settle_names(list.tests, "rusticl", {"cpu-zen 4"});
  EXPECT_THAT(rows_of(list),
              ElementsAre("t[<Device 'DEVICE' on 'PLATFORM'>] pass", "rusticl at 0x10 pass",
                          "a pass", "a#2 pass", "a#2#2 pass"));
}

TEST(TestSignatures, FollowTheTestAndTheKindOfErrorButNoValue) {
  const std::string id =
      signature("AssertionError: assert array([1.5, nan]) == 'x' at /tmp/a1/b.py 0x7f00 3e-4").id;
  EXPECT_EQ(
      id,
      signature("AssertionError: assert array([2, ..., True]) == 'why' at /var/c.py 0xabc 12").id);
  EXPECT_NE(id, signature("AssertionError: assert array([2]) == 'x' at /a 0x1 2", "", "u").id);
  EXPECT_NE(id, signature("ValueError: shapes differ").id);
  EXPECT_EQ(signature("a.cc:12\nExpected equality of these values:\n  sum\n    Which is: 3").id,
            signature("a.cc:14\nExpected equality of these values:\n  sum\n    Which is: 9").id);
}

TEST(TestSignatures, UseAnOpenClErrorOrABuildLog) {
  EXPECT_EQ(signature("LogicError: clEnqueueNDRangeKernel failed: INVALID_WORK_GROUP_SIZE").title,
            "t fails: clEnqueueNDRangeKernel CL_INVALID_WORK_GROUP_SIZE");
  const std::string failed = "RuntimeError: clBuildProgram failed: BUILD_PROGRAM_FAILURE";
  EXPECT_EQ(signature(failed, "error: /tmp/x/tempfile_ab.cl:3:5: unknown type name 'half8'").title,
            "t fails: unknown type name 'half8'");
  const TestList listed = junit(
      "<testcase name='t'><failure message='assert 0'>  # not CL_INVALID_VALUE\nE   assert "
      "0</failure></testcase>");
  EXPECT_EQ(failure_of(listed.tests.at(0)).api_error, "");
}

TEST(Metrics, ARateIsTheTimeOfFixedWork) {
  const auto read = [](const char* unit, const char* output) {
    return read_metric({"m", "is : (\\S+)", unit}, output);
  };
  EXPECT_DOUBLE_EQ(read("us", "x\n is : 2.5\n is : 9").ns, 2500);
  const MetricReading bandwidth = read("GBPS", "is : 40");
  EXPECT_DOUBLE_EQ(bandwidth.work.bytes / bandwidth.ns, 40);
  const MetricReading compute = read("TFLOP/s", "is : 2");
  EXPECT_DOUBLE_EQ(compute.work.flops / compute.ns, 2000);
  EXPECT_DOUBLE_EQ(read("MiB/s", "is : 1").ns, 1e18 / (1 << 20));
  EXPECT_DOUBLE_EQ(read("frames/s", "is : 30").ns, 2 * read("frames/s", "is : 60").ns);
  for (const char* output : {"nothing", "is : 0", "is : nan", "is : 1,5"})
    EXPECT_THROW(read("us", output), InputError) << output;
  EXPECT_THROW(check_metric({"m", "no group", "us"}), InputError);
  EXPECT_THROW(check_metric({"m", "(", "us"}), InputError);
  EXPECT_THROW(check_metric({"m", "(.)", "furlongs"}), InputError);
}

}  // namespace
}  // namespace clbench::suites
