#include <algorithm>
#include <fstream>
#include <map>

#include "harness/capture/calls/log.hpp"
#include "plans/trace/stream.hpp"
#include "support/error.hpp"
#include "support/file.hpp"

namespace clbench::calls {
namespace {

using LogHeaders = std::map<std::filesystem::path, Log::Header>;

LogHeaders logs_in(const std::filesystem::path& folder) {
  LogHeaders working, asking;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& file = entry.path();
    if (!file.filename().string().starts_with("trace-") || file_size(file) < sizeof(Log::Header))
      continue;
    Log::Header header{};
    if (!std::ifstream(file, std::ios::binary)
             .read(reinterpret_cast<char*>(&header), sizeof header))
      throw InputError(file.string() + ": cannot read it");
    if (header.size != 0 || header.calls_left_out != 0)
      (header.has_context != 0 ? working : asking)[file] = header;
  }
  return working.empty() ? asking : working;
}

}  // namespace

std::vector<std::string> collect_streams(const std::filesystem::path& folder, bool program_failed) {
  std::vector<std::string> streams;
  for (const auto& [file, header] : logs_in(folder)) {
    std::string& stream = streams.emplace_back(read_file(file, trace::max_data_bytes));
    stream.erase(0, sizeof header);
    stream.resize(std::min<std::uint64_t>(header.size, stream.size()));
    trace::StreamWriter ending;
    ending.ending(header.calls_left_out, program_failed);
    stream += ending.bytes;
  }
  return streams;
}

std::optional<std::uint64_t> count_if_serial(const std::filesystem::path& folder) {
  std::uint64_t calls = 0;
  for (const auto& [file, header] : logs_in(folder)) {
    if (header.other_calls != 0 || header.calls_left_out != 0) return std::nullopt;
    calls += header.serial_calls;
  }
  return calls;
}

}  // namespace clbench::calls
