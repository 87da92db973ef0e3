// Validates a real program's mistakes, and their valid twins.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <regex>

#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

struct Mistake {
  std::string name;
  std::string kind;
  std::string words{};  ///< in its message
  std::string severity = "error";
};

/// PoCL survives these, so that one process can make them all.
const std::vector<Mistake> survivable{
    {"no_event", "hazard", "clEnqueueReadBuffer reads bytes of"},
    {"flush_for_finish", "hazard"},
    {"wait_for_earlier_event", "hazard"},
    {"marker_for_barrier", "hazard"},
    {"barrier_with_other_list", "hazard"},
    {"marker_too_early", "hazard"},
    {"blocking_call_out_of_order", "hazard"},
    {"write_after_read", "hazard"},
    {"overlapping_sub_buffers", "hazard"},
    {"image_over_buffer", "hazard"},
    {"overlapping_rectangles", "hazard"},
    {"overlapping_image_regions", "hazard"},
    {"overlapping_svm", "hazard"},
    {"unmap_not_waited_for", "hazard"},
    {"thread_does_not_finish", "hazard"},
    {"callback_of_other_status", "hazard"},
    {"one_user_event_for_both", "hazard"},
    {"kernel_writes_what_another_reads", "hazard"},
    {"kernels_share_a_half", "hazard"},
    {"kernels_interleave", "hazard"},
    {"memory_chooses_the_bytes", "hazard"},
    {"kernel_too_slow_to_simulate", "hazard"},
    {"target_passed_on_too_early", "hazard", "the host's memory"},
    {"source_changed", "source_changed"},
    {"source_freed", "source_changed"},
    {"host_pointer_changed", "host_memory_changed"},
    {"svm_changed_without_map", "host_memory_changed"},
    {"launch_on_mapped_buffer", "used_while_mapped"},
    {"fill_of_mapped_parent", "used_while_mapped"},
    {"read_after_unmap", "not_mapped"},
    {"write_after_unmap", "not_mapped"},
    {"unmapped_twice", "not_mapped"},
    {"svm_freed_while_in_use", "use_after_release"},
    {"queue_not_flushed", "unflushed", "", "warning"},
    {"released_while_held", "released_while_held", "", "warning"},
    {"blocking_in_callback", "blocking_in_callback"},
    {"kernel_shared_by_threads", "shared_kernel", "", "warning"},
    {"argument_not_set", "invalid_call", "argument 1 of twice is not set"},
    {"argument_of_wrong_size", "invalid_call", "has the type int, of 4 bytes, but arg_size is 8"},
    {"uneven_work_groups", "invalid_call", "100, which is no multiple of the local size 64"},
    {"work_group_too_large", "invalid_call", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {"read_past_the_end", "invalid_call", "out of bounds"},
    {"misaligned_sub_buffer", "invalid_call", "CL_DEVICE_MEM_BASE_ADDR_ALIGN"},
    {"no_such_kernel", "invalid_call", "no kernel called pain7"},
    {"event_never_set", "never_set"}};

const std::vector<Mistake> fatal{{"event_released_twice", "released_too_often"},
                                 {"buffer_used_after_release", "use_after_release"},
                                 {"released_event_in_wait_list", "use_after_release"},
                                 {"argument_released_before_launch", "use_after_release"}};
const std::vector<Mistake> needing_watchpoints{{"target_used_too_early", "used_too_early"},
                                               {"map_used_too_early", "used_too_early"}};
const std::vector<Mistake> deadlocking{{"waits_for_unset_event", "never_set"}};

std::string names_of(const std::vector<Mistake>& mistakes) {
  std::string names;
  for (const Mistake& mistake : mistakes) names += ' ' + mistake.name;
  return names;
}

class Validate : public ::testing::Test {
 protected:
  Validate() { box.write("bench.toml", pocl_driver()); }

  Finished validate(const std::string& words, const std::string& flags = "--format json") {
    return box.shell(fmt::format("bench validate --driver pocl {} -- misuse-app {}", flags, words));
  }

  /// Those that are about neither the program's leaks nor other devices.
  static std::vector<json> findings_in(const Finished& finished) {
    std::vector<json> findings;
    const json all = finished.json();
    for (const json& finding : all["findings"]) {
      if (finding["kind"] != "leak" && finding["kind"] != "portability")
        findings.push_back(finding);
    }
    return findings;
  }

  /// Each mistake must be named with its line, and nothing else may be.
  static void expect_exactly(const std::vector<Mistake>& mistakes, const Finished& finished) {
    EXPECT_EQ(finished.status, 1) << finished.err;
    std::vector<json> findings = findings_in(finished);
    const std::regex pattern("mistake \\w+ (\\d+)");
    auto printed = std::sregex_iterator(finished.err.begin(), finished.err.end(), pattern);
    for (const Mistake& mistake : mistakes) {
      ASSERT_NE(printed, std::sregex_iterator()) << mistake.name << finished.err;
      const int line = std::stoi((*printed++)[1]);
      const auto found = std::ranges::find_if(findings, [&](const json& finding) {
        return finding["kind"] == mistake.kind &&
               (finding["line"] == line ||
                (finding["other"].is_object() && finding["other"]["line"] == line));
      });
      if (found == findings.end()) {
        ADD_FAILURE() << mistake.name << " is not found at line " << line;
        continue;
      }
      EXPECT_EQ((*found)["severity"], mistake.severity) << mistake.name << finished.json()["notes"];
      EXPECT_THAT((*found)["message"].get<std::string>(), HasSubstr(mistake.words));
      findings.erase(found);
    }
    EXPECT_EQ(json(findings), json::array());
  }

  Sandbox box;
};

TEST_F(Validate, NamesEachMistakeWithItsLine) {
  expect_exactly(survivable, validate("bad" + names_of(survivable)));
}

TEST_F(Validate, NamesAMistakeThatTheProgramMayDieOf) {
  for (const Mistake& mistake : fatal)
    expect_exactly({mistake}, validate("bad " + mistake.name, "--format json --timeout 20"));
}

TEST_F(Validate, SeesMemoryThatIsUsedTooEarly) {
  const Finished finished = validate("bad" + names_of(needing_watchpoints));
  if (finished.out.find("has no watchpoints") != std::string::npos)
    GTEST_SKIP() << "the system has no watchpoints";
  expect_exactly(needing_watchpoints, finished);
}

TEST_F(Validate, EndsAProgramThatWaitsForItself) {
  expect_exactly(deadlocking, validate("bad" + names_of(deadlocking)));
}

TEST_F(Validate, FlagsNoTwin) {
  const Finished finished = validate("good" + names_of(survivable) + names_of(fatal) +
                                     names_of(needing_watchpoints) + names_of(deadlocking));
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.json()["program_failure"], nullptr);
  EXPECT_EQ(json(findings_in(finished)), json::array()) << finished.json()["notes"];
}

TEST_F(Validate, TakesNoLateWriteOfTheDriversForTheHosts) {
  box.write("bench.toml", quirk_driver("late-writes"));
  const Finished finished = box.shell(
      "bench validate --driver quirk --format json -- misuse-app good "
      "host_pointer_written_by_a_command");
  EXPECT_EQ(finished.json()["program_failure"], nullptr);
  EXPECT_EQ(json(findings_in(finished)), json::array());
}

TEST_F(Validate, SettlesALaunchWithNoRecordedMemoryByItsCodeAlone) {
  box.shell(
      "bench record --calls-only --driver pocl --out a.clrec -- misuse-app bad "
      "kernels_share_a_half memory_chooses_the_bytes");
  const Finished finished = box.shell("bench validate a.clrec --format json");
  const std::vector<json> findings = findings_in(finished);
  ASSERT_EQ(findings.size(), 2U) << finished.out << finished.err;
  EXPECT_EQ(findings[0]["severity"], "error");
  EXPECT_EQ(findings[1]["severity"], "warning");
  EXPECT_THAT(finished.out,
              HasSubstr("scatter chooses its accesses by memory that was not recorded"));
}

TEST_F(Validate, ServesALibrarysOwnTests) {
  const Finished text = validate("bad no_event no_event no_event", "--out a.clrec");
  EXPECT_THAT(text.out, AllOf(ContainsRegex("error: clEnqueueReadBuffer .*\\(3 times\\)"),
                              ContainsRegex("at +misuse_app.c:[0-9]+, in no_event"),
                              HasSubstr("specification, A.1"), HasSubstr("  mend  Put the earlier"),
                              ContainsRegex("3  clCreateBuffer at misuse_app.c")));
  const auto sarif = [&] { return box.shell("bench validate a.clrec --format sarif"); };
  const json result = sarif().json()["runs"][0]["results"][0];
  EXPECT_EQ(result["ruleId"], "hazard");
  EXPECT_GT(result["locations"][0]["physicalLocation"]["region"]["startLine"], 0);
  EXPECT_EQ(result["relatedLocations"].size(), 1U);

  const auto accept = [&](const std::string& kind) {
    box.write("bench.toml",
              fmt::format("[[expect]]\ncase = 'validate/{}'\nsignature = {}\nreason = 'known'\n",
                          kind, result["partialFingerprints"]["clbench/v1"].dump()));
    return sarif();
  };
  EXPECT_EQ(accept("leak").status, 1);
  const Finished accepted = accept("*");
  EXPECT_EQ(accepted.status, 0);
  EXPECT_EQ(accepted.json()["runs"][0]["results"][0]["suppressions"][0]["justification"], "known");
}

TEST_F(Validate, GivesNoLineOfAFileThatHasChanged) {
  box.shell(
      "cp \"$(command -v misuse-app)\" app; bench record --driver pocl --out a.clrec -- ./app bad "
      "no_event");
  box.shell("cp \"$(command -v bench)\" app");
  const json finding = findings_in(box.shell("bench validate a.clrec --format json")).at(0);
  EXPECT_EQ(finding["line"], nullptr);
  EXPECT_THAT(finding["place"].get<std::string>(), ::testing::StartsWith("app+0x"));
}

TEST_F(Validate, RefusesWhatItCannotCheck) {
  box.write("notes.txt", "text");
  for (const auto& [words, message] :
       std::map<std::string, std::string>{{"", "name either a recording or a program"},
                                          {"notes.txt", "notes.txt"},
                                          {"-- true", "made no OpenCL call"},
                                          {"--portable-to pcl -- true", "did you mean 'pocl'"}}) {
    const Finished finished = box.shell("bench validate " + words);
    EXPECT_EQ(finished.status, 2) << words;
    EXPECT_THAT(finished.err, HasSubstr(message));
  }
}

TEST_F(Validate, KeepsACrashAfterMisuseFromTheVendor) {
  const auto repro = [&](const std::string& twin) {
    box.write("bench.toml",
              pocl_driver() +
                  fmt::format("[[command]]\nname = '{0}'\nargv = ['misuse-app', '{0}', 'crash']\n",
                              twin));
    const json run =
        box.shell("bench run --retries 0 --driver pocl --format json --case command/" + twin)
            .json();
    return box.shell(fmt::format("bench repro {0} --case command/{1} --out {1}",
                                 run["results"][0]["signature"].get<std::string>(), twin));
  };
  const Finished bad = repro("bad");
  EXPECT_NE(bad.status, 0);
  EXPECT_THAT(bad.err, AllOf(HasSubstr("nothing orders the two"), HasSubstr("misuse_app.c:")));
  EXPECT_NE(box.shell("test -e bad/report.md").status, 0);
  EXPECT_EQ(repro("good").status, 0);
  EXPECT_THAT(box.shell("cat good/report.md").out, HasSubstr("found no misuse"));
}

}  // namespace
}  // namespace clbench::testing
