#include "tests/benchmarks/scale/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "results/store/store.hpp"
#include "support/hash.hpp"
#include "tests/results/records.hpp"

namespace clbench::testing {
namespace {

constexpr int driver_count = 8;
constexpr int days_per_version = 60;
constexpr int sizes_per_variant = 10;

/// The same number in [0, 1) whenever it is given the same things.
template <class... Things>
double lot(const Things&... things) {
  return static_cast<double>(hash64((fmt::format("{} ", things) + ...)) % 10000) / 10000;
}

std::size_t size_of_case(int number) { return std::size_t{1000} << (number % sizes_per_variant); }

std::string id_of_case(int number) {
  constexpr std::array families = {"fill", "reduce", "matmul", "propagate", "afm"};
  const auto variant = static_cast<std::size_t>(number / sizes_per_variant);
  return fmt::format("{}/variant-{}/f32/n:{}", families.at(variant % families.size()), variant,
                     size_of_case(number));
}

Result crashed(const std::string& id, const std::string& driver, int bug, std::mt19937& random) {
  Failure failure = sample_crash(fmt::format("llvm::Pass{}::run(llvm::Function&)", bug));
  for (std::uint64_t depth = 0; depth < 20; ++depth) {
    failure.threads.front().frames.push_back(
        {"/usr/lib/libLLVM-15.so.1", "cd34", 0x1000 * depth,
         fmt::format("llvm::PassManager{}::run(llvm::Module&)", depth)});
  }
  Result result = sample_failed(id, driver, failure);
  result.attempts = 3;
  result.failures.resize(3, failure);
  for (Failure& attempt : result.failures)
    attempt.output = fmt::format("bad address {:#x} {:#x}\n", random(), random());
  return result;
}

Result timed(const std::string& id, const std::string& driver, double items, double ns,
             std::mt19937& random) {
  Result result = sample_pass(id, driver);
  std::exponential_distribution<float> delay(30);
  const float tonight = static_cast<float>(ns) * (1 + delay(random) / 3);
  result.timing->rounds.assign(5, RoundSamples(20));
  for (RoundSamples& round : result.timing->rounds) {
    for (float& sample : round) sample = tonight * (1 + delay(random));
  }
  result.timing->pairing = Pairing::turns;
  result.timing->work = {.bytes = 8 * items, .flops = items, .items = items};
  result.build_ns = 1e9 * (1 + delay(random));
  result.transfer_ns = ns;
  return result;
}

}  // namespace

void write_history(const std::filesystem::path& database, int runs, int cases) {
  std::vector<std::string> drivers;
  std::vector<std::string> ids;
  for (int i = 1; i <= driver_count; ++i) drivers.push_back(fmt::format("driver-{}", i));
  ids.reserve(static_cast<std::size_t>(cases));
  for (int i = 0; i < cases; ++i) ids.push_back(id_of_case(i));
  store::Store store = store::Store::open_to_write(database);
  std::mt19937 random(1);
  for (int day = 0; day < runs; ++day) {
    std::vector<Result> results;
    for (const std::string& driver : drivers) {
      const int version =
          (day + static_cast<int>(days_per_version * lot(driver))) / days_per_version;
      const auto target = sample_target(driver, fmt::format("{}.0", version + 1));
      for (int number = 0; number < cases; ++number) {
        const std::string& id = ids[static_cast<std::size_t>(number)];
        const auto items = static_cast<double>(size_of_case(number));
        const double ns =
            (2e4 + items) * (1 + 2 * lot(driver)) * (lot(id, driver, version) < 0.05 ? 1.3 : 1);
        const bool fails = lot("bug", id, driver, version / 2) < 0.02 || random() % 20000 == 0;
        const int bug = static_cast<int>(8 * lot(id)) + 8 * (version / 2);
        results.push_back(fails ? crashed(id, driver, bug, random)
                                : timed(id, driver, items, ns, random));
        results.back().target = target;
      }
    }
    // In the order in which `bench run` stores them, which decides the pages that they share.
    std::ranges::stable_sort(results, {}, &Result::case_id);
    store.add_results(store.begin_run(sample_run(day, drivers, ids)), results);
  }
}

}  // namespace clbench::testing
