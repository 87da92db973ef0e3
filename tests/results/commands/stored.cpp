#include "tests/results/commands/stored.hpp"

#include "results/signature/signature.hpp"

namespace clbench::testing {

void StoredTest::store(const clbench::Run& run, const std::vector<Result>& results,
                       const std::string& file) const {
  store::Store database = store::Store::open_to_write(sandbox.path() / file);
  database.add_results(database.begin_run(run), results);
}

void StoredTest::store(int day, const std::vector<Result>& results, const std::string& file) const {
  store(run_for(day, results), results, file);
}

std::string StoredTest::output(const std::vector<std::string>& arguments) const {
  const Finished finished = sandbox.bench(arguments);
  EXPECT_EQ(finished.status, 0) << finished.err;
  return finished.out;
}

nlohmann::json StoredTest::json(std::vector<std::string> arguments) const {
  arguments.insert(arguments.end(), {"--format", "json"});
  return nlohmann::json::parse(output(arguments));
}

std::string StoredTest::refusal(const std::vector<std::string>& arguments) const {
  const Finished finished = sandbox.bench(arguments);
  EXPECT_EQ(finished.status, 2) << finished.err;
  EXPECT_EQ(finished.out, "");
  return finished.err;
}

Result crashed_in(const std::string& symbol, const std::string& case_id,
                  const std::string& driver) {
  return sample_failed(case_id, driver, sample_crash(symbol));
}

std::string crash_id(const std::string& symbol) {
  return signatures::signature_of(sample_crash(symbol), "", {}).id;
}

const std::string hostile_text =
    "=1+1 \"q\" 'r' </pre></title><script>document.title='run'</script><img src=x id=injected> ]]> "
    "& "
    "| [a](b) ``` {{body}} {} \\ *?\x1b[31m\x07\xc2\x9b \xff\xfe \xef\xbf\xbf é\r\n# second";

std::vector<Result> hostile_results() {
  const std::string& text = hostile_text;
  Target target = *sample_target(text, text);
  target.device.name = target.host.name = target.driver.revision = text;
  target.driver.environment = {{"NAME", text}};
  Failure crash = sample_crash(text);
  crash.detail = crash.output = crash.kernel_log = crash.activity.kernel =
      crash.threads.front().name = text;
  std::vector<Result> results = {
      sample_pass("fill/" + text + "/n:1", ""), sample_pass("fill/" + text + "/n:2", ""),
      sample_pass("probe/" + text, ""), sample_failed("kernel/" + text, "", crash),
      sample_failed(
          "kernel/log", "",
          {.status = Status::build_error, .detail = text, .build_log = "error: " + text})};
  for (Result& result : results) {
    result.target = std::make_shared<Target>(target);
    result.detail = text;
  }
  return results;
}

}  // namespace clbench::testing
