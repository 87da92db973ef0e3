#include "plans/trace/opencl.hpp"

#include "harness/investigate/repro/c_script.hpp"

#include "harness/investigate/repro/c_literals.hpp"
#include "plans/trace/region.hpp"
#include "plans/trace/text.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace clbench::repro {

std::string CScript::constant_bytes(const Bytes& bytes, const std::string& file) {
  constexpr std::size_t most_inline = 64 << 10;
  if (bytes.size() <= most_inline) return c_bytes(bytes);
  const std::string_view content = chars_of(bytes);
  auto kept = std::ranges::find(files, content, &KeptFile::content);
  if (kept == files.end())
    kept = files.insert(kept, {file.empty() ? fmt::format("data{}.bin", files.size()) : file,
                               std::string(content)});
  return fmt::format("file_bytes(\"{}\", {})", kept->name, bytes.size());
}

std::string CScript::copy_bytes(const std::string& address, const Bytes& bytes,
                                const std::string& file) {
  if (bytes.empty()) return {};
  for (std::size_t period = 1; period <= 16 && period < bytes.size(); period *= 2) {
    const auto second = bytes.begin() + static_cast<std::ptrdiff_t>(period);
    if (!std::equal(second, bytes.end(), bytes.begin())) continue;
    return period == 1 ? fmt::format("memset({}, {:#x}, {});\n", address, bytes[0], bytes.size())
                       : fmt::format("repeat_bytes({}, {}, {}, {});\n", address, bytes.size(),
                                     c_bytes(Bytes(bytes.begin(), second)), period);
  }
  return fmt::format("memcpy({}, {}, {});\n", address, constant_bytes(bytes, file), bytes.size());
}

std::string output_name(const trace::Call& call, std::string_view parameter) {
  return fmt::format("{}{}", parameter == "param_value" ? "answer" : parameter, call.number);
}

std::string mapped_rows(const trace::Call& map, const trace::Trace& trace) {
  const auto maker = std::ranges::find(trace.calls, map["image"].object,
                                       [](const trace::Call& call) { return call.result.object; });
  const trace::Image image = maker == trace.calls.end()
                                 ? trace::Image{}
                                 : trace::image_made_by(*maker).value_or(trace::Image{});
  const auto pitch = [&](const char* name) {
    return map[name].is_null() ? "0" : output_name(map, name);
  };
  // The layers of a 1-D array are a slice pitch apart.
  const bool has_layers_as_rows = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  return fmt::format("(struct rows){{{}, {}, {}, {}, {}}}", trace::name_of(map.result.object),
                     map["region"].item(0).number * image.pixel_bytes, map["region"].item(1).number,
                     pitch(has_layers_as_rows ? "image_slice_pitch" : "image_row_pitch"),
                     pitch("image_slice_pitch"));
}

}  // namespace clbench::repro
