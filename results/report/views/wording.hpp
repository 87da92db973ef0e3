#pragma once

// Phrases that several views share, and the names of the web pages that they link to.

#include <map>
#include <set>

#include "results/report/table.hpp"
#include "results/report/views/run_summary.hpp"

namespace clbench::report {

/// "crash", "crash (3 of 4)" for a flake, "crash (expected)".
Cell status_cell(const JudgedResult& row);

/// By whose word the result was judged; empty for a case that knows its right outputs.
std::string referee_of(const Result& result);
Tone tone_of(Status status);

/// "40 pass, 1 crash, 2 skip"; "no results" for none.
std::string counts_in_words(const std::map<Status, std::size_t>& counts);

/// "pocl 3.1+debian (revision abc)".
std::string build_in_words(const DriverBuild& build);
/// Eight digits that tell apart builds whose versions are equal; empty if no library is on record.
std::string build_digest(const DriverBuild& build);
/// The driver's name, and "gpu 1" too for any device but its first.
std::string driver_and_device(const std::string& driver, const Device& device);
/// "cpu 0: NAME"; "no device" for a driver that did not load.
std::string device_in_words(const Device& device);
/// A short heading for each device: its driver's name, and "gpu 1" too where that is needed.
std::vector<std::string> device_headings(
    const std::vector<std::vector<const JudgedResult*>>& devices);

/// "the device's events", "the host's clock", ...
std::string_view clock_in_words(Clock clock);

/// "finished", "unfinished", or "shards 2, 3 of 4 missing".
std::string run_state(const Run& run);

/// "a, b", or "a, b and 3 more".
std::string first_few(const std::set<std::string>& names, std::size_t shown);

/// Safe as file names whatever the id holds. All pages are in one folder.
std::string case_page(std::string_view case_id);
std::string family_page(std::string_view family);
std::string signature_page(std::string_view id);
/// The id of a device's section in a case's page.
std::string device_anchor(const std::string& driver, const Device& device);
/// The case's page, at that section.
std::string result_link(const std::string& case_id, const std::string& driver,
                        const Device& device);

}  // namespace clbench::report
