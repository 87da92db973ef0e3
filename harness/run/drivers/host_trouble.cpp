#include "harness/run/drivers/host_trouble.hpp"

#include <fmt/format.h>
#include <system_error>
#include "harness/run/supervisor/shortage.hpp"
#include "support/error.hpp"

namespace clbench::drivers {
std::string host_trouble_in(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::system_error& error) {
    const bool no_process = error.code() == std::errc::resource_unavailable_try_again;
    return no_process ? "the host allows no more processes or threads (ulimit -u, or pids.max)"
                      : error.what();
  } catch (const std::bad_alloc&) {
    return "the host has no memory left";
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

void excuse_shortage(Failure& failure, const std::filesystem::path& folder) {
  if (failure.status == Status::skip) return;
  const std::string cause = supervisor::host_shortage(failure, folder);
  if (cause.empty()) return;
  failure.status = Status::error;
  failure.detail = fmt::format("{}, which may be why: {}", cause, failure.detail);
}

}  // namespace clbench::drivers
