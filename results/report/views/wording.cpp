#include "results/report/views/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "results/names.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"

namespace clbench::report {
namespace {

/// A readable name for a file or an anchor, which a hash makes unique.
std::string slug_of(std::string_view text) {
  constexpr std::size_t readable_length = 60;
  // An id may hold a local path, which a page's name must not give away.
  std::string slug(text.substr(0, std::min({readable_length, text.find("//"), text.find("[/"),
                                            text.find(" /"), text.find("=/")})));
  std::ranges::replace_if(
      slug, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return fmt::format("{}-{:.8}", slug, hash_text(text));
}

}  // namespace

Tone tone_of(Status status) {
  if (status == Status::pass) return Tone::good;
  if (status == Status::unchecked) return Tone::warning;
  return status == Status::skip ? Tone::faint : Tone::bad;
}

Cell status_cell(const JudgedResult& row) {
  const Result& result = row.result;
  std::vector<std::string> notes;
  if (!result.failures.empty() && std::ssize(result.failures) < result.attempts) {
    notes.push_back(fmt::format("{} of {}", result.failures.size(), result.attempts));
  }
  if (row.expected) notes.emplace_back("expected");
  std::string text(name_of(result.status));
  if (!notes.empty()) text += fmt::format(" ({})", fmt::join(notes, ", "));
  return {text, row.expected ? Tone::warning : tone_of(result.status)};
}

std::string referee_of(const Result& result) {
  const Json parameters = Json::parse(result.parameters, nullptr, false);
  return parameters.contains("referee") && parameters["referee"].is_string()
             ? parameters["referee"].get<std::string>()
             : "";
}

std::string counts_in_words(const std::map<Status, std::size_t>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  return parts.empty() ? "no results" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string build_in_words(const DriverBuild& build) {
  std::string words = build.name;
  if (!build.version.empty()) words += ", version " + build.version;
  if (!build.revision.empty()) words += ", revision " + build.revision;
  return words;
}

std::string build_digest(const DriverBuild& build) {
  std::string ids;
  for (const auto& [file, id] : build.modules) ids += file + id;
  return ids.empty() ? "" : hash_text(ids).substr(0, 8);
}

std::string driver_and_device(const std::string& driver, const Device& device) {
  return device.index == 0 ? driver : fmt::format("{} {} {}", driver, device.type, device.index);
}

std::string device_in_words(const Device& device) {
  if (device.type.empty()) return "no device";
  return fmt::format("{} {}: {}", device.type, device.index, device.name);
}

std::vector<std::string> device_headings(
    const std::vector<std::vector<const JudgedResult*>>& devices) {
  std::multiset<std::string> drivers;
  for (const auto& rows : devices) drivers.insert(rows.front()->result.target->driver.name);
  std::vector<std::string> headings;
  for (const auto& rows : devices) {
    const Target& target = *rows.front()->result.target;
    std::string& heading = headings.emplace_back(target.driver.name);
    if (drivers.count(heading) > 1) {
      heading += fmt::format(" {} {}", target.device.type, target.device.index);
    }
  }
  return headings;
}

std::string_view clock_in_words(Clock clock) {
  return std::array{"the device's events", "the host's clock", "the program's wall time",
                    "the program's own report"}
      .at(static_cast<std::size_t>(clock));
}

std::string run_state(const Run& run) {
  const std::vector<int> absent = missing_shards(run);
  if (absent.empty()) return run.finished ? "finished" : "unfinished";
  return fmt::format("shard{} {} of {} missing", absent.size() > 1 ? "s" : "",
                     fmt::join(absent, ", "), run.shard.count);
}

std::string first_few(const std::set<std::string>& names, std::size_t shown) {
  const auto end =
      std::next(names.begin(), static_cast<std::ptrdiff_t>(std::min(shown, names.size())));
  std::string words = fmt::format("{}", fmt::join(names.begin(), end, ", "));
  return names.size() > shown ? fmt::format("{} and {} more", words, names.size() - shown) : words;
}

std::string case_page(std::string_view case_id) { return "case-" + slug_of(case_id) + ".html"; }

std::string family_page(std::string_view family) { return "family-" + slug_of(family) + ".html"; }

std::string signature_page(std::string_view id) { return fmt::format("signature-{}.html", id); }

std::string device_anchor(const std::string& driver, const Device& device) {
  return slug_of(fmt::format("{} {} {}", driver, device.type, device.index));
}

std::string result_link(const std::string& case_id, const std::string& driver,
                        const Device& device) {
  return case_page(case_id) + "#" + device_anchor(driver, device);
}

}  // namespace clbench::report
