#include "harness/run/matrix/dump.hpp"

#include "support/file.hpp"
#include "support/output.hpp"

#include <fmt/format.h>

namespace clbench::matrix {
namespace {

OutputFolder dump_folder(const std::filesystem::path& root, const Series& series) {
  const DeviceKey& device = series.device;
  const std::string index = device.index == 0 ? "" : fmt::format(".{}", device.index);
  return {path_within(root, device.driver + index + "/" + series.case_id), OutputKind::dump};
}

}  // namespace

void require_dump_writable(const std::filesystem::path& root, const Run& run) {
  for (const Request& request : run.requests) {
    for (const std::string& id : request.cases) dump_folder(root, {id, key_of(request)});
  }
}

void keep_dump(const std::filesystem::path& scratch, const std::filesystem::path& root,
               const Series& series) {
  if (!exists(scratch)) return;
  OutputFolder folder = dump_folder(root, series);
  for (const auto& file : std::filesystem::directory_iterator(scratch))
    folder.write(file.path().filename(), read_file(file, UINTMAX_MAX));
  remove_tree(scratch);
}

}  // namespace clbench::matrix
