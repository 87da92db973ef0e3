#include <algorithm>
#include <cstring>
#include <set>

#include "harness/capture/calls/log.hpp"
#include "plans/trace/stream.hpp"
#include "support/file.hpp"

namespace clbench::calls {

std::vector<std::string> collect_streams(const std::filesystem::path& folder, bool program_failed) {
  std::vector<std::string> working, asking;
  for (const auto& file :
       std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
    if (!file.filename().string().starts_with("trace-")) continue;
    std::string stream = read_file(file, trace::max_data_bytes);
    Log::Header header{};
    if (stream.size() < sizeof header) continue;
    std::memcpy(&header, stream.data(), sizeof header);
    if (header.size == 0 && header.calls_left_out == 0) continue;
    stream.erase(0, sizeof header);
    stream.resize(std::min<std::uint64_t>(header.size, stream.size()));
    trace::StreamWriter ending;
    ending.ending(header.calls_left_out, program_failed);
    (header.has_context != 0 ? working : asking).push_back(std::move(stream += ending.bytes));
  }
  return working.empty() ? asking : working;
}

}  // namespace clbench::calls
