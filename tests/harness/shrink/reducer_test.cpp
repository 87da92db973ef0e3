#include "harness/investigate/shrink/reducer.hpp"

#include <gmock/gmock.h>

namespace clbench::shrink {
namespace {

using Predicate = std::function<bool(const std::string&)>;

Offer<std::string> drop_letters(const std::string& text) {
  return {text.size(), [text](std::size_t first, std::size_t count) {
            return std::string(text).erase(first, count);
          }};
}

Offer<std::string> lower_letters(const std::string& text) {
  return {text.size(), [text](std::size_t at, std::size_t) -> std::optional<std::string> {
            if (text[at] == 'a') return std::nullopt;
            return std::string(text).replace(at, 1, 1, static_cast<char>(text[at] - 1));
          }};
}

Reducer<std::string>::Callbacks callbacks_for(const Predicate& holds) {
  return {[holds](const std::string& text, std::size_t) { return holds(text); },
          [](const std::string& text) { return text; }};
}

std::string reduced(const std::string& first, const Predicate& holds, std::size_t threads = 1) {
  Reducer<std::string> reducer(first, threads, callbacks_for(holds));
  reducer.run({.coarse = {{"drop", drop_letters, true}}, .last = {{"lower", lower_letters}}});
  for (const std::string& accepted : reducer.history()) EXPECT_TRUE(holds(accepted)) << accepted;
  return reducer.best();
}

bool has_x_before_y(const std::string& text) {
  return text.find('y', text.find('x')) != std::string::npos;
}

TEST(Reducer, KeepsOnlyWhatThePredicateNeedsOnAnyNumberOfThreads) {
  for (const std::size_t threads : {1, 2, 5})
    EXPECT_EQ(reduced("yqqxqqqqqqqqqqqqqyqqx", has_x_before_y, threads), "xy");
}

TEST(Reducer, ALastPassCanMakeWayForACoarseOne) {
  EXPECT_EQ(
      reduced("ccc",
              [](const std::string& text) { return text.size() == 3 || text.starts_with('a'); }),
      "a");
}

TEST(Reducer, TriesNoValueTwiceAndFarFewerThanThereAreChanges) {
  std::map<std::string, int> tries;
  Reducer<std::string> reducer("x" + std::string(4000, 'q') + "y", 1,
                               callbacks_for([&](const std::string& text) {
                                 ++tries[text];
                                 return has_x_before_y(text);
                               }));
  reducer.run({.coarse = {{"drop", drop_letters, true}}});
  EXPECT_EQ(reducer.best(), "xy");
  EXPECT_THAT(tries, ::testing::Each(::testing::Pair(::testing::_, 1)));
  EXPECT_LT(tries.size(), 100U);
}

TEST(Reducer, HasTheBestSoFarWhenTheTimeIsUp) {
  Reducer<std::string> reducer("xyqqqqqq", 2, callbacks_for([](const std::string& text) {
                                 if (text == "xy") throw OutOfTime();
                                 return has_x_before_y(text);
                               }));
  EXPECT_THROW(reducer.run({.coarse = {{"drop", drop_letters}}}), OutOfTime);
  EXPECT_EQ(reducer.best(), "xyq");
}

TEST(Reducer, AValueFromElsewhereMustBeInterestingAndBetter) {
  Reducer<std::string> reducer("xqy", 1, callbacks_for(has_x_before_y));
  const auto shorter = [](const std::string& one, const std::string& best) {
    return one.size() < best.size();
  };
  EXPECT_FALSE(reducer.try_value("y", "other", 0, shorter));
  EXPECT_TRUE(reducer.try_value("xqqy", "other", 0, shorter));
  EXPECT_EQ(reducer.best(), "xqy");
  EXPECT_TRUE(reducer.try_value("xy", "other", 0, shorter));
  EXPECT_EQ(reducer.best(), "xy");
}

}  // namespace
}  // namespace clbench::shrink
