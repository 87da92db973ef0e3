#include "tests/results/records.hpp"

#include <algorithm>

#include "support/hash.hpp"

namespace clbench::testing {

std::shared_ptr<const Target> sample_target(const std::string& driver, const std::string& version) {
  return std::make_shared<Target>(
      Target{.driver = {.name = driver, .version = version, .modules = {{"libdriver.so", "ab12"}}},
             .device = {.name = "cpu-generic", .type = "cpu", .hardware = "Generic CPU"},
             .host = {.name = "lab", .cpu = "Generic CPU", .cores = 2, .architecture = "x86_64"}});
}

Run sample_run(int day, const std::vector<std::string>& drivers,
               const std::vector<std::string>& cases) {
  const Moment started =
      std::chrono::sys_days(std::chrono::year(2026) / 1 / 1) + std::chrono::days(day);
  Run run{.key = unique_key(),
          .started = started,
          .finished = started + std::chrono::minutes(5),
          .host = sample_target("")->host,
          .clbench_version = CLBENCH_VERSION,
          .selection = "--suite nightly"};
  for (const std::string& driver : drivers) {
    run.requests.push_back({driver, sample_target(driver)->device, cases});
  }
  return run;
}

Run run_for(int day, const std::vector<Result>& results) {
  Run run = sample_run(day, {}, {});
  for (const Result& result : results) {
    if (const std::string& driver = result.target->driver.name; result.target->device == Device{}) {
      if (run.unusable_drivers.emplace(driver, result.detail).second)
        run.unmet_requests.push_back({driver});
      std::ranges::find(run.unmet_requests, driver, &UnmetRequest::driver)
          ->cases.push_back(result.case_id);
      continue;
    }
    const Request request{result.target->driver.name, result.target->device};
    auto same = std::ranges::find_if(run.requests, [&](const Request& other) {
      return other.driver == request.driver && other.device == request.device;
    });
    if (same == run.requests.end()) same = run.requests.insert(same, request);
    same->cases.push_back(result.case_id);
  }
  return run;
}

Result sample_pass(const std::string& case_id, const std::string& driver, float ns) {
  return {.key = unique_key(),
          .case_id = case_id,
          .target = sample_target(driver),
          .status = Status::pass,
          .fingerprint = hash_text(case_id),
          .attempts = 3,
          .timing = Timing{.rounds = {{ns, ns * 1.01F}, {ns * 0.99F, ns}, {ns}},
                           .work = {.bytes = 4e6, .flops = 2e6, .items = 1e6},
                           .yardstick_ns = 1e5}};
}

Result sample_unloaded(const std::string& case_id, const std::string& driver) {
  return {.case_id = case_id,
          .target = std::make_shared<Target>(Target{{.name = driver}}),
          .detail = "/home/ann/drivers/libgone.so is not there"};
}

Failure sample_crash(const std::string& symbol) {
  return {.status = Status::crash,
          .activity = {Phase::launch, "clFinish", "k"},
          .detail = "killed by SIGSEGV",
          .signal = "SIGSEGV",
          .threads = {{.running = true,
                       .frames = {{"/usr/lib/libdriver.so.2", "ab12", 0x1234, symbol},
                                  {"/usr/lib/libdriver.so.2", "ab12", 0x2345, "compile_kernel"}}}},
          .output = "about to compile\n"};
}

Result sample_failed(const std::string& case_id, const std::string& driver,
                     const Failure& failure) {
  return {.key = unique_key(),
          .case_id = case_id,
          .target = sample_target(driver),
          .status = failure.status,
          .phase = failure.activity.phase,
          .detail = failure.detail,
          .fingerprint = hash_text(case_id),
          .attempts = 1,
          .failures = {failure},
          .command = "bench run --case " + case_id + " --driver " + driver};
}

}  // namespace clbench::testing
