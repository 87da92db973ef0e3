#include "harness/run/suites/formats.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <optional>
#include <utility>
#include "results/signature/wrapped_output.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

/// Takes the number that `text` starts with, if that is a word of its own.
std::optional<std::size_t> take_number(std::string_view& text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
  if (error != std::errc() || !(rest.empty() || rest.front() == ' ' || rest.front() == '\t'))
    return {};
  text = trimmed(rest);
  return number;
}

bool take_word(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word) || (text.size() > word.size() && text[word.size()] != ' '))
    return false;
  text = trimmed(text.substr(word.size()));
  return true;
}

/// Cuts a SKIP or a TODO off the description, and returns it. A test's duration is cut off too.
std::string_view take_directive(std::string_view& description) {
  for (auto at = description.find('#'); at != std::string_view::npos;
       at = description.find('#', at + 1)) {
    const std::string_view comment = trimmed(description.substr(at + 1));
    const bool escaped = at > 0 && description[at - 1] == '\\';
    const bool directs =
        boost::istarts_with(comment, "skip") || boost::istarts_with(comment, "todo");
    const bool is_duration =
        comment.starts_with("time=") || (comment.starts_with("in ") && comment.ends_with(" ms"));
    if (escaped || !(directs || is_duration)) continue;
    description = trimmed(description.substr(0, at));
    return directs ? comment : "";
  }
  return {};
}

/// Returns where an ending such as " in 13ms" starts, or npos.
std::size_t duration_at(std::string_view name) {
  const std::size_t at = name.rfind(" in ");
  if (at == std::string_view::npos || !name.ends_with("ms")) return std::string_view::npos;
  return name.find_first_not_of("0123456789", at + 4) == name.size() - 2 ? at
                                                                         : std::string_view::npos;
}

/// With --timing, bats ends every name with the test's duration, which would give it a new id each
/// night. Where only some names end so, the words are their own.
void remove_durations(std::vector<ReportedTest>& tests) {
  const auto is_timed = [](const ReportedTest& test) {
    return duration_at(test.name) != std::string_view::npos;
  };
  if (!std::ranges::all_of(tests, is_timed)) return;
  for (ReportedTest& test : tests) test.name.resize(duration_at(test.name));
}

class TapReader {
 public:
  void read(std::string_view line) {
    const std::size_t indent = line.find_first_not_of(' ');
    std::string_view text = trimmed(line);
    if (text.empty()) return;
    if (yaml_indent_ && (indent < *yaml_indent_ || (indent == *yaml_indent_ && text == "..."))) {
      yaml_indent_.reset();
      if (text == "...") return;
    }
    if (yaml_indent_ || text.starts_with('#')) return add_diagnostic(text);
    if (text == "---" && indent > 0) {
      yaml_indent_ = indent;
    } else if (indent % 4 != 0) {
      return;
    } else if (const bool failed = take_word(text, "not ok"); failed || take_word(text, "ok")) {
      // After a script that passes, prove prints an "ok" of its own.
      const bool is_verdict =
          !failed && indent == 0 && script_ && script_->planned == script_->reported;
      if (!is_verdict) add_test(text, failed, indent / 4);
    } else if (indent == 0) {
      read_control(text);
    }
  }

  bool finish(const std::string& source, TestList& list) {
    // Many programs print "ok", so that alone is not taken for TAP.
    if (!declared_ && !counts_from_one_) return false;
    for (auto& level : levels_) {
      remove_durations(level);
      for (ReportedTest& test : level) list.add(std::move(test));
    }
    if (too_deep_) list.note_damage(fmt::format("{} is nested over {} deep", source, max_nesting));
    if (!bail_out_.empty()) {
      list.note_unfinished(fmt::format("{} says: {}", source, bail_out_));
    } else if (declared_ && planned_ != reported_) {
      list.note_unfinished(
          fmt::format("{} has {} tests, and {}", source, reported_,
                      planned_ ? fmt::format("planned {}", *planned_) : "no plan"));
    }
    if (list.skip_reason.empty()) list.skip_reason = skip_reason_;
    // Perl's Test::More exits with the number of tests that failed, up to 254.
    list.failure_exits.insert(std::min(failed_, 254));
    list.is_suite = true;
    return true;
  }

 private:
  struct Script {
    std::optional<std::size_t> planned = std::nullopt;
    std::size_t reported = 0;
  };

  void read_control(std::string_view text) {
    if (text.starts_with("TAP version ")) declared_ = true;
    if (text.starts_with("Bail out!")) bail_out_ = text.substr(0, 200);
    // prove heads each script's output with its name and some dots.
    if (text.ends_with("..") && text.substr(0, text.find_last_not_of('.') + 1).ends_with(' '))
      script_ = Script{};
    if (!text.starts_with("1..")) return;
    text.remove_prefix(3);
    if (const auto count = take_number(text); count && (text.empty() || text.starts_with('#'))) {
      planned_ = planned_.value_or(0) + *count;  // A script may run several suites.
      if (script_) script_->planned = count;
      declared_ = true;
      if (*count == 0 && !text.empty()) skip_reason_ = trimmed(text.substr(1, 200));
    }
  }

  void add_test(std::string_view text, bool failed, std::size_t depth) {
    too_deep_ |= depth > max_nesting;
    if (depth > max_nesting || ++lines_ > max_tests + 1) return;
    levels_.resize(std::max(levels_.size(), depth + 2));
    const auto number = take_number(text);
    if (depth == 0 && ++reported_ == 1) counts_from_one_ = number == 1;
    if (depth == 0 && script_) ++script_->reported;
    const std::string_view directive = take_directive(text);
    take_word(text, "-");
    ReportedTest test{text.empty() ? std::to_string(number.value_or(reported_))
                                   : std::string(text)};
    if (boost::istarts_with(directive, "skip") || (failed && !directive.empty())) {
      test = {test.name, Status::skip, std::string(directive)};
    } else if (failed) {
      test.status = Status::wrong;
      if (depth == 0) ++failed_;
    }
    // Subtests come before the line that names them.
    for (ReportedTest& subtest : std::exchange(levels_[depth + 1], {})) {
      subtest.name = test.name.substr(0, 200) + '/' + subtest.name;
      levels_[depth].push_back(std::move(subtest));
    }
    levels_[depth].push_back(std::move(test));
    last_depth_ = depth;
  }

  /// Adds a diagnostic line to the last test, if that failed.
  void add_diagnostic(std::string_view text) {
    if (levels_.empty() || levels_[last_depth_].back().status != Status::wrong) return;
    if (text.starts_with('#')) text = trimmed(text.substr(1));
    ReportedTest& test = levels_[last_depth_].back();
    if (take_word(text, "message:") || (test.message.empty() && !yaml_indent_)) test.message = text;
    test.output.append(text).push_back('\n');
  }

  std::vector<std::vector<ReportedTest>> levels_;
  std::optional<Script> script_;  ///< the one that prove is running
  std::size_t last_depth_ = 0;
  std::optional<std::size_t> yaml_indent_;
  std::optional<std::size_t> planned_;
  std::size_t reported_ = 0;
  std::size_t lines_ = 0;
  bool declared_ = false;
  bool counts_from_one_ = false;
  bool too_deep_ = false;
  int failed_ = 0;  ///< without subtests
  std::string bail_out_;
  std::string skip_reason_;
};

}  // namespace

bool read_tap(std::string_view text, const std::string& source, TestList& list) {
  TapReader reader;
  const std::string plain = signatures::without_colours(without_byte_order_mark(text));
  for (const std::string_view line : split(plain, "\r\n")) reader.read(line);
  return reader.finish(source, list);
}

}  // namespace clbench::suites
