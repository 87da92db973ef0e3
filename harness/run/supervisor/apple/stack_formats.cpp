#include "harness/run/supervisor/apple/stack_formats.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/core/demangle.hpp>
#include <map>

#include "support/json.hpp"
#include "support/text.hpp"

namespace clbench::supervisor {
namespace {

/// A stack keeps as many frames here as it does under the tracer.
constexpr std::size_t most_reported_frames = 192;

std::string plain_uuid(std::string uuid) {
  std::erase(uuid, '-');
  return boost::to_lower_copy(uuid);
}

/// A stack ends at the first frame in anonymous memory: what lies beyond would be a guess.
void cut_short(std::vector<Frame>& frames) {
  const auto anonymous = std::ranges::find(frames, "", &Frame::module);
  if (anonymous != frames.end()) frames.erase(anonymous + 1, frames.end());
  frames.resize(std::min(frames.size(), most_reported_frames));
}

Frame reported_frame(const Json& frame, const Json& images) {
  const Json& image = images.at(frame.at("imageIndex").get<std::size_t>());
  const std::string name = image.value("name", "");
  if (name.empty() || name == "???") return {};
  const std::string symbol = frame.value("symbol", "");
  return {image.value("path", name), plain_uuid(image.value("uuid", "")),
          frame.value("imageOffset", std::uint64_t{0}),
          symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol};
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  const auto start = text.rfind(open);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + open.size());
  return text.substr(0, text.find(close));
}

std::uint64_t address_in(std::string_view text) {
  return std::strtoull(std::string(text).c_str(), nullptr, 16);
}

struct SampledImage {
  std::uint64_t start = 0;
  std::string path;
  std::string uuid;
};

/// Each line is "START - END +NAME (VERSION) <UUID> PATH". The keys are the files' names.
std::map<std::string, SampledImage, std::less<>> sampled_images(std::string_view text) {
  std::map<std::string, SampledImage, std::less<>> images;
  for (const std::string_view line :
       split(text.substr(std::min(text.find("\nBinary Images:"), text.size())), "\n")) {
    const auto path = line.find("> /");
    if (path == std::string_view::npos) continue;
    images[std::string(line.substr(line.rfind('/') + 1))] = {
        address_in(line), std::string(line.substr(path + 2)),
        plain_uuid(std::string(between(line.substr(0, path), "<", ">")))};
  }
  return images;
}

/// "SYMBOL  (in IMAGE) + 12  [ADDRESS,...]", with "???" for what is unknown.
Frame sampled_frame(std::string_view line, const auto& images) {
  const std::string_view name = between(line, "  (in ", ")");
  if (name.empty() || name.starts_with('<')) return {};
  const std::string_view symbol = line.substr(0, line.rfind("  (in "));
  Frame frame{.module = std::string(name), .symbol = std::string(symbol == "???" ? "" : symbol)};
  frame.offset = address_in(between(line, " + 0x", " "));
  if (const auto image = images.find(name); image != images.end()) {
    const auto& [start, path, uuid] = image->second;
    frame = {path, uuid, address_in(between(line, "  [", "]")) - start, frame.symbol};
  }
  return frame;
}

}  // namespace

std::optional<CrashReport> parse_crash_report(std::string_view text) {
  constexpr int deepest = 64;
  text.remove_prefix(std::min(text.find('\n'), text.size()));
  try {
    const Json body = Json::parse(text, [](int depth, auto, auto&) { return depth < deepest; });
    const Json& thread = body.at("threads").at(body.at("faultingThread").get<std::size_t>());
    CrashReport report{body.at("pid").get<int>(),
                       {.name = thread.value("name", ""),
                        .main = body.at("faultingThread") == 0,
                        .running = true}};
    for (const Json& frame : thread.at("frames"))
      report.faulting.frames.push_back(reported_frame(frame, body.at("usedImages")));
    cut_short(report.faulting.frames);
    return report;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::vector<ThreadStack> parse_call_graph(std::string_view text) {
  const auto images = sampled_images(text);
  std::vector<ThreadStack> threads;
  // A line is its tree's rails, a count of samples and a frame. The commonest callee comes first,
  // so the stack that is wanted goes on for as long as each line is deeper than the last.
  std::size_t depth = std::string_view::npos;
  for (std::string_view line : split(between(text, "Call graph:\n", "\n\n"), "\n")) {
    const auto count = line.find_first_not_of(" +!:|");
    line.remove_prefix(std::min(line.find(' ', count), line.size() - 1) + 1);
    if (line.starts_with("Thread_")) {
      threads.push_back(
          {.name = std::string(trimmed(between(line, ": ", "  "))), .main = threads.empty()});
      depth = count;
    } else if (count > depth && !line.empty()) {
      threads.back().frames.push_back(sampled_frame(line, images));
      depth = count;
    } else {
      depth = std::string_view::npos;
    }
  }
  for (ThreadStack& thread : threads) {
    std::ranges::reverse(thread.frames);
    cut_short(thread.frames);
    thread.running = !thread.frames.empty() &&
                     !thread.frames[0].module.ends_with("libsystem_kernel.dylib") &&
                     thread.frames[0].symbol != "start_wqthread";
  }
  return threads;
}

}  // namespace clbench::supervisor
