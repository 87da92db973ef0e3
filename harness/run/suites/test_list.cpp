#include "harness/run/suites/test_list.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

constexpr std::size_t longest_name = 1000;
constexpr std::size_t kept_text_bytes = 8 << 10;

/// A bare word, such as "rusticl", may be part of what the test is about.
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

/// An error is told at the start of a long text or at its end.
void keep_ends(std::string& text) {
  if (text.size() <= kept_text_bytes) return;
  constexpr std::size_t half = kept_text_bytes / 2;
  text = text.substr(0, half) + "\n...\n" + text.substr(text.size() - half);
}

}  // namespace

void TestList::add(ReportedTest test) {
  if (tests.size() == max_tests) return note_damage(fmt::format("it has over {} tests", max_tests));
  keep_ends(test.message);
  keep_ends(test.output);
  tests.push_back(std::move(test));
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
