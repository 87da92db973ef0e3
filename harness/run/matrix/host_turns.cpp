#include "harness/run/matrix/host_turns.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <chrono>

namespace clbench::matrix {
// SQLite keeps its log for as long as any connection is open, and never locks that file itself.
HostTurns::HostTurns(jobs::RunContext& context, const std::filesystem::path& database)
    : context_(context),
      file_(open((weakly_canonical(database).string() + "-wal").c_str(), O_RDWR | O_CLOEXEC)) {}

void HostTurns::share() { wait_for(LOCK_SH); }

void HostTurns::take() { wait_for(LOCK_EX); }

void HostTurns::wait_for(int lock) {
  flock(file_.get(), LOCK_UN);
  while (flock(file_.get(), lock | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (!std::exchange(warned_, true))
      context_.warn("another run is using this database, so the two take turns");
    context_.supervisor.sleep(std::chrono::milliseconds(100));
  }
}

}  // namespace clbench::matrix
