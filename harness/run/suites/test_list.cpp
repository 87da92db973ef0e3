#include "harness/run/suites/test_list.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <unordered_map>
#include <utility>
#include "results/signature/wrapped_output.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

constexpr std::size_t longest_name = 1000;
constexpr std::size_t kept_text_bytes = 8 << 10;

/// A name of one word, such as "rusticl", is replaced only in quotes, since it may also be the
/// test's subject.
void replace_name(std::string& text, const std::string& name, const std::string& stand_in) {
  if (name.find(' ') != std::string::npos) {
    boost::replace_all(text, name, stand_in);
  } else if (!name.empty()) {
    boost::replace_all(text, "'" + name + "'", "'" + stand_in + "'");
  }
}

void remove_addresses(std::string& text) {
  constexpr std::string_view marker = " at 0x";
  constexpr std::size_t fewest_digits = 7;
  for (auto at = text.find(marker); at != std::string::npos; at = text.find(marker, at + 1)) {
    const auto digits = at + marker.size();
    const auto end = std::min(text.size(), text.find_first_not_of("0123456789abcdef", digits));
    if (end - digits >= fewest_digits) text.erase(at, end - at);
  }
}

/// A long text keeps its start and its end, since an error is reported at one or the other.
void tidy_text(std::string& text) {
  text = signatures::without_colours(text);
  if (text.size() <= kept_text_bytes) return;
  constexpr std::size_t half = kept_text_bytes / 2;
  text = text.substr(0, half) + "\n...\n" + text.substr(text.size() - half);
}

}  // namespace

ReportedTest tidied(ReportedTest test) {
  tidy_text(test.message);
  tidy_text(test.output);
  return test;
}

void TestList::add(ReportedTest test) {
  if (tests.size() == max_tests) return note_damage(fmt::format("it has over {} tests", max_tests));
  tests.push_back(tidied(std::move(test)));
}

void TestList::add_group_failure(ReportedTest failure) {
  constexpr std::size_t most_kept = 100;
  if (group_failures.size() < most_kept) group_failures.push_back(tidied(std::move(failure)));
}

void TestList::note_unfinished(std::string cause) {
  if (unfinished.empty()) unfinished = std::move(cause);
}

void TestList::note_damage(std::string cause) {
  if (damage.empty()) damage = std::move(cause);
}

void settle_names(std::vector<ReportedTest>& tests, const std::string& platform,
                  const std::vector<std::string>& devices) {
  std::unordered_map<std::string, int> uses;
  for (ReportedTest& test : tests) {
    std::string& name = test.name;
    if (name.size() > longest_name) name = name.substr(0, longest_name) + "..." + hash_text(name);
    for (const std::string& device : devices) replace_name(name, device, "DEVICE");
    replace_name(name, platform, "PLATFORM");
    remove_addresses(name);
    name = printable_line(name);
    for (int use = ++uses[name]; use > 1; use = ++uses[name]) name += fmt::format("#{}", use);
  }
}

}  // namespace clbench::suites
