// The checks, given outputs that the host computes rightly and then spoils in one place.

#include <gmock/gmock.h>
#include <png.h>

#include "tests/workloads/recipes.hpp"
#include "workloads/afm/pairs.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/propagate/reference.hpp"

namespace clbench {
namespace {

/// A plan whose first buffer is the float output to be judged.
class Judged {
 public:
  explicit Judged(const Case& test)
      : plan_(std::get<Plan>(testing::recipe_for(test, {}))),
        reference_(workloads::Judge(plan_).reference()) {}

  const workloads::Reference& reference() const { return reference_; }
  std::optional<Mismatch> verdict() const {
    return workloads::Judge(plan_).compare(outputs(), reference_);
  }
  std::vector<Picture> pictures() const {
    return workloads::Judge(plan_).pictures(outputs(), reference_);
  }

  void expect_caught(std::size_t index, float wrong) {
    std::swap(values.at(index), wrong);
    const Mismatch mismatch = verdict().value_or(Mismatch{});
    values[index] = wrong;
    ASSERT_EQ(mismatch.count, 1) << index;
    EXPECT_EQ(mismatch.first.at(0).index, index);
  }

  std::vector<float> values;

 private:
  Outputs outputs() const { return {{bytes_of_each(values)}}; }

  Plan plan_;
  workloads::Reference reference_;
};

std::vector<Case> smoke_cases_of(const std::string& workload) {
  std::vector<Case> cases = workloads::built_in_cases();
  std::erase_if(cases, [&](const Case& test) {
    return test.family != workload || std::ranges::count(test.suites, "smoke") == 0;
  });
  EXPECT_FALSE(cases.empty());
  return cases;
}

Judged right_image(const Case& test) {
  Judged judged(test);
  const std::size_t n = workloads::xray::experiment_from(test.parameters).n;
  for (std::size_t i = 0; i < n * n; ++i) {
    judged.values.push_back(
        static_cast<float>(judged.reference()[workloads::xray::quadrant_index(i / n, i % n, n)]));
  }
  return judged;
}

Judged right_field(const Parameters& parameters) {
  const Parameters unscanned = Parameters{{"scan", false}}.with_defaults(parameters);
  Judged judged({"", "afm", unscanned});
  const workloads::afm::Setup setup = workloads::afm::setup_from(unscanned);
  const workloads::afm::Pairs pairs(setup, Scalar::f32);
  for (std::size_t node = 0; node < setup.grid.nodes(); ++node) {
    const auto value = pairs.sum_at(setup.grid.indices(node)).value;
    judged.values.insert(judged.values.end(), value.begin(), value.end());
  }
  return judged;
}

std::size_t red_pixels(const Picture& picture) {
  png_image image{.version = PNG_IMAGE_VERSION};
  EXPECT_NE(png_image_begin_read_from_memory(&image, picture.png.data(), picture.png.size()), 0);
  EXPECT_LE(std::max(image.width, image.height), 96);
  image.format = PNG_FORMAT_RGB;
  Bytes rgb(PNG_IMAGE_SIZE(image));
  EXPECT_NE(png_image_finish_read(&image, nullptr, rgb.data(), 0, nullptr), 0);
  std::size_t count = 0;
  for (std::size_t i = 0; i < rgb.size(); i += 3) count += rgb[i] > rgb[i + 1] ? 1 : 0;
  return count;
}

TEST(PhysicsChecks, CatchOnePixelThatIsOffByATenThousandth) {
  for (const Case& test : smoke_cases_of("propagate")) {
    Judged judged = right_image(test);
    ASSERT_FALSE(judged.verdict());
    for (std::size_t i = 0; i < judged.values.size(); i += 997) {
      judged.expect_caught(i, judged.values[i] * 1.0001F);
    }
    judged.expect_caught(judged.values.size() - 1, NAN);
  }
}

TEST(PhysicsChecks, CatchOneNodeThatIsOffByATenThousandth) {
  for (const Case& test : smoke_cases_of("afm")) {
    Judged judged = right_field(test.parameters);
    ASSERT_FALSE(judged.verdict());
    for (std::size_t i = 1; i < judged.values.size(); i += judged.values.size() / 44 * 4 + 5) {
      const auto node = std::span(judged.values).subspan(i / 4 * 4, 4);
      const float size =
          std::abs(node[0]) + std::abs(node[1]) + std::abs(node[2]) + std::abs(node[3]);
      judged.expect_caught(i, judged.values[i] + 1e-4F * (4 + size));
    }
    judged.expect_caught(judged.values.size() - 1, NAN);
  }
}

TEST(PhysicsChecks, CatchAnUnwrittenNodeBetweenTheSampledOnes) {
  Judged judged = right_field(
      {{"sample", "pyridine"}, {"tip.charge", 0.0}, {"grid.n", std::vector{100.0, 100.0, 60.0}}});
  ASSERT_FALSE(judged.verdict());
  judged.expect_caught(4, NAN);
}

TEST(PhysicsChecks, AllowAFloatToOverflowOnTopOfAnAtomOnly) {
  Judged judged = right_field({{"sample", "graphene"},
                               {"grid.origin", std::vector{0.0, 0.0, 0.0}},
                               {"grid.n", std::vector{2.0, 2.0, 2.0}}});
  judged.values[0] = NAN;
  EXPECT_FALSE(judged.verdict());
  judged.expect_caught(4, NAN);
}

TEST(PhysicsChecks, ShowWhereAnOutputIsWrong) {
  Judged image = right_image({"", "propagate", {{"n", 256.0}}});
  ASSERT_EQ(image.pictures().size(), 1);
  EXPECT_EQ(image.pictures()[0].name, "intensity");
  EXPECT_EQ(red_pixels(image.pictures()[0]), 0);

  Judged field = right_field({{"sample", "pyridine"}, {"grid.step", 0.8}});
  EXPECT_TRUE(field.pictures().empty());
  for (Judged* judged : {&image, &field}) {
    judged->values[1000] += 0.01F;
    EXPECT_EQ(judged->pictures().back().name, "difference");
    EXPECT_EQ(red_pixels(judged->pictures().back()), 1);
  }
}

}  // namespace
}  // namespace clbench
