#include "harness/investigate/fuzz/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "harness/run/drivers/host.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "workloads/piglit/writer.hpp"

namespace clbench::fuzz {

FindingKeeper::FindingKeeper(const std::filesystem::path& database, Run run,
                             std::filesystem::path folder, std::filesystem::path settings_file)
    : store_(store::Store::open_to_write(database)),
      run_(std::move(run)),
      folder_(std::move(folder)),
      settings_file_(std::move(settings_file)) {
  run_.id = store_.begin_run(run_);
  store_.set_excluded(run_.id, true);
}

void FindingKeeper::keep(const Finding& finding) {
  Result result = finding.result;
  const Target& target = *result.target;
  result.key = unique_key();
  result.command = fmt::format(
      "bench fuzz{} --driver {} --device {} --seed {} --kernels 1",
      settings_file_.empty() ? "" : " --config " + shell_quoted(settings_file_.string()),
      shell_quoted(target.driver.name), target.device.index, finding.kernel.seed);
  const auto request = std::ranges::find(run_.requests, key_of(target),
                                         [](const Request& one) { return key_of(one); });
  (request != run_.requests.end()
       ? *request
       : run_.requests.emplace_back(Request{target.driver.name, target.device}))
      .cases.push_back(result.case_id);
  store_.replace_requests(run_);
  store_.add_results(run_.id, {result});
  write_file(
      file_of(finding),
      test_text(finding.kernel, {fmt::format("On {} {}: {}.", target.driver.platform,
                                             target.driver.version, finding.signature.title),
                                 "Oclgrind finds it valid, and gives the expected values."}));
}

std::filesystem::path FindingKeeper::file_of(const Finding& finding) const {
  const Target& target = *finding.result.target;
  return path_within(
      folder_,
      fmt::format("{}-{}{}.cl", finding.signature.id, target.driver.name,
                  target.device.index == 0 ? "" : fmt::format(".{}", target.device.index)));
}

RunId FindingKeeper::finish(std::size_t kernels) {
  store_.finish_run(run_.id, run_.shard, std::max(run_.started, drivers::present_moment()),
                    {{"kernels", std::to_string(kernels)}});
  return run_.id;
}

std::string test_text(const generator::Kernel& kernel, std::vector<std::string> remarks) {
  if (!kernel.without.empty())
    remarks.push_back(
        fmt::format("Its seed's kernel, without: {}.", fmt::join(kernel.without, ", ")));
  return workloads::piglit::program_test_text(kernel.plan,
                                              fmt::format("clbench fuzz {}", kernel.seed), remarks)
      .value();
}

}  // namespace clbench::fuzz
