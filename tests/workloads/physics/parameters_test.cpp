#include <gmock/gmock.h>

#include "tests/workloads/recipes.hpp"
#include "workloads/catalogue.hpp"

namespace clbench {
namespace {

using Numbers = std::vector<double>;
using Refusals = std::vector<std::pair<Parameters, const char*>>;

void expect_refused(const std::string& workload, const Parameters& base, const Refusals& refusals) {
  for (const auto& [parameters, complaint] : refusals) {
    const Case test{"", workload, parameters.with_defaults(base)};
    EXPECT_THAT([&] { testing::recipe_for(test, {}); },
                ::testing::ThrowsMessage<ParameterError>(::testing::HasSubstr(complaint)));
  }
}

TEST(PhysicsParameters, ImpossiblePropagationsAreRefusedWithTheReason) {
  expect_refused("propagate", {{"n", 64.0}},
                 {{{{"n", 63.0}}, "'n' must be even"},
                  {{{"n", 134.0}}, "prime factor 67"},
                  {{{"n", 1e6}}, "from 2 to 16384"},
                  {{{"pixel", 0.0}}, "'pixel' must be from"},
                  {{{"radius", -1.0}}, "'radius' must be from 0"},
                  {{{"distance", -1.0}}, "'distance' must be from 0"},
                  {{{"energy_kev", 30.0}}, "'delta' is missing"},
                  {{{"energy_kev", Numbers{}}}, "1 to 1000 energies"},
                  {{{"delta", Numbers{1e-6, 2e-6}}}, "'delta' must list 1 number, not 2"},
                  {{{"delta", 0.5}}, "more than f32 can resolve"},
                  {{{"n", 14.0}, {"variant", "tuned"}}, "no prime factor above 5"},
                  {{{"n", 16384.0},
                    {"energy_kev", Numbers(17, 20)},
                    {"delta", Numbers(17, 0)},
                    {"beta", Numbers(17, 0)}},
                   "at most 16 for n = 16384"}});
}

TEST(PhysicsParameters, ImpossibleMicroscopesAreRefusedWithTheReason) {
  expect_refused("afm", {}, {{{}, "'xyz' is missing"}});
  expect_refused(
      "afm", {{"sample", "pyridine"}},
      {{{{"probe", "Pu"}}, "'probe' must be one of H to Bi"},
       {{{"grid.step", 0.0}}, "'grid.step' must be from 0.01"},
       {{{"grid.n", Numbers{8, 8}}}, "must list 3 numbers"},
       {{{"grid.n", Numbers{8, 8, 2.5}}}, "whole numbers"},
       {{{"grid.n", Numbers{4096, 4096, 4096}}}, "the host can check"},
       {{{"model", "hartree"}, {"grid.n", Numbers{8, 8, 67}}}, "no prime factor above 61"},
       {{{"tip.kind", "dz3"}}, "did you mean 'dz2'"},
       {{{"tip.sigma", 0.7}}, "needs model"},
       {{{"model", "fdbm"}, {"pauli.tip", Numbers{6, 0, 0}}}, "electrons"},
       {{{"model", "fdbm"}, {"variant", "tuned"}}, "must be plain"},
       {{{"images.n", Numbers{1, 1}}}, "'images.a' is missing"},
       {{{"scan.n", Numbers{4, 4, 9}}}, "df_steps needs at least 10"},
       {{{"scan.df_steps", 2.0}}, "from 3 to"}});
}

TEST(PhysicsParameters, EveryCaseFitsASmallDeviceOrNamesWhatItLacks) {
  const DeviceFacts small{.extensions = {}, .max_work_group_size = 1, .local_memory = 1024};
  for (const Case& test : workloads::built_in_cases()) {
    if (test.family != "afm" && test.family != "propagate") continue;
    const Recipe recipe = testing::recipe_for(test, small);
    if (test.parameters.text("type") == "f64") {
      EXPECT_EQ(std::get<Skip>(recipe).reason, "needs cl_khr_fp64");
      continue;
    }
    for (const Step& step : std::get<Plan>(recipe).steps) {
      if (const auto* launch = std::get_if<Launch>(&step)) {
        EXPECT_THAT(launch->local, ::testing::Each(1)) << test.id;
      }
    }
  }
}

}  // namespace
}  // namespace clbench
