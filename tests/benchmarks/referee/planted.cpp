// Measures how many planted miscompiles the referee blames. For each launch of the recordings, a
// stand-in driver returns the recorded outputs with one buffer spoilt: each integer that the launch
// changed there is off by one, and each real by 1%. It prints one line of JSON for each launch.
// Usage: planted-benchmark FILE.clrec...

#include <fmt/format.h>
#include <cstring>
#include <map>
#include <span>

#include "harness/capture/recording/file.hpp"
#include "harness/judge/reference/referee.hpp"
#include "harness/run/jobs/worker_pool.hpp"
#include "plans/assertions.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

/// Drivers that return given outputs, beside the real Oclgrind, whose simulations are remembered.
class StandIns final : public DevicePool {
 public:
  explicit StandIns(DevicePool& real) : real_(real) {}

  void add(const std::string& name, std::vector<Snapshot> outputs) {
    devices_.push_back({name, {.platform = name, .driver = name}});
    outputs_[name] = std::move(outputs);
  }

  const std::vector<PoolDevice>& all() override { return devices_; }
  Seconds simulation_time() const override { return real_.simulation_time(); }

  Observation run(const PoolDevice& device, Plan plan) override {
    // A stand-in has no compiler, so it is taken to have Oclgrind's macros.
    if (std::get<Launch>(plan.steps.at(0)).kernel == "clbench_probe") return {Failure{}};
    return {.buffers = outputs_.at(device.name)};
  }

  Simulation simulate(Plan plan, const SimulationRequest& request) override {
    const auto [known, is_new] = simulations_.try_emplace(fingerprint_of(plan) + encoded(request));
    if (is_new) known->second = real_.simulate(std::move(plan), request);
    return known->second;
  }

 private:
  DevicePool& real_;
  std::vector<PoolDevice> devices_;
  std::map<std::string, std::vector<Snapshot>> outputs_;
  std::map<std::string, Simulation> simulations_;
};

/// Spoils the buffer in which most numbers change. Returns nothing if no number can be spoilt.
std::optional<std::vector<Snapshot>> spoilt(const recording::RecordedLaunch& launch,
                                            const std::vector<Layout>& layouts) {
  std::optional<std::vector<Snapshot>> best;
  std::size_t most = 0;
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    Bytes memory = memory_of(launch.after[i]);
    std::size_t count = 0;
    referee::for_each_unequal(
        layouts[i], launch.after[i], referee::contents_of(launch.plan.buffers[i]),
        [&](std::size_t at, Scalar type, referee::Bits right, referee::Bits /*before*/) {
          // A normalised pixel stands for a real, and may be rounded either way.
          const referee::Bits step =
              referee::rounding_on_write(launch.plan.buffers[i]).absolute >= 1 ? 3 : 1;
          referee::Bits wrong = right + step;
          if (is_floating(type))
            std::memcpy(&wrong, bytes_as(type, 1.01 * referee::value_of(type, right)).data(),
                        size_of(type));
          std::memcpy(&memory[at], &wrong, size_of(type));
          if (!is_floating(type) ||
              referee::distance(type, wrong & (UINT64_MAX >> (64 - 8 * size_of(type))), right) > 0)
            ++count;
        });
    if (count <= most) continue;
    most = count;
    best = launch.after;
    (*best)[i] = snapshot_of(memory);
  }
  return best;
}

/// Returns the status that the driver `name` would get.
std::string status_of(StandIns& pool, const Plan& plan, const std::string& name,
                      const std::vector<Snapshot>& outputs) {
  try {
    const Recipe recipe =
        referee::refereed(pool, plan, std::nullopt, false).planner({.driver = name});
    const Oracle& oracle = std::get<Plan>(recipe).oracle;
    if (wrong_result(oracle.assertions, outputs)) return oracle.doubt.empty() ? "wrong" : "differs";
    return oracle.status_if_met == Status::pass      ? "pass"
           : oracle.status_if_met == Status::differs ? "differs"
                                                     : "unchecked";
  } catch (const InputError&) {
    return "error";
  }
}

void measure(DevicePool& real, const std::filesystem::path& file) {
  recording::RecordingFile recording(file);
  for (const recording::RecordedLaunch& launch : recording.launches()) {
    if (launch.after.empty()) continue;
    StandIns pool(real);
    const referee::Reference reference(pool, launch.plan, referee::sampling_options(pool));
    const auto outputs =
        spoilt(launch, reference.failure() ? referee::guessed_layouts(launch.plan, launch.after)
                                           : reference.allowed().layouts());
    if (!outputs) continue;
    pool.add("planted", *outputs);
    const std::string alone = status_of(pool, launch.plan, "planted", *outputs);
    pool.add("recorded", launch.after);
    fmt::print(R"({{"case": "recording/{}/{}", "alone": "{}", "beside": "{}"}})"
               "\n",
               file.stem().string(), launch_name(launch), alone,
               status_of(pool, launch.plan, "planted", *outputs));
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace clbench

// NOLINTNEXTLINE(bugprone-exception-escape): a benchmark may end with the exception's own message.
int main(int argc, char** argv) {
  using namespace clbench;
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor};
  jobs::WorkerPool real(context, {}, {}, {}, Seconds(10));
  for (const char* file : std::span(argv + 1, argv + argc)) measure(real, file);
  return 0;
}
