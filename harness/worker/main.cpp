// bench-worker runs one case on one device, or lists one driver's devices. `bench` starts it, with
// an environment that loads exactly one driver.

#include <iostream>

#include "harness/worker/case_runner.hpp"
#include "harness/worker/device_query.hpp"

namespace clbench {
namespace {

void serve() {
  Parent parent;
  Session session([&](const Activity& activity) { parent.tell(activity); });
  session.enter(Phase::prepare);
  Order job = parent.next_order();
  std::optional<CaseRunner> runner;
  try {
    if (const auto* listing = std::get_if<ListJob>(&job)) {
      parent.tell(list_devices(session, listing->library));
      parent.next_order();
      std::_Exit(worker_clean_exit);
    }
    runner.emplace(parent, session, std::get<CaseJob>(std::move(job))).run();
  } catch (const CaseEnded& ended) {
    parent.give_up(ended.failure);
  } catch (const InputError& error) {
    parent.give_up(session.ending(Status::error, error.what()).failure);
  } catch (const std::filesystem::filesystem_error& error) {
    parent.give_up(session.ending(Status::error, error.what()).failure);
  } catch (const std::bad_alloc&) {
    parent.give_up(session.ending(Status::error, "the host has too little memory").failure);
  }
  // Any other exception aborts, and its stack tells whose it was.
  session.enter(Phase::exit);
  parent.tell(Ended{});
}

}  // namespace
}  // namespace clbench

// NOLINTNEXTLINE(bugprone-exception-escape): see serve.
int main(int argc, char** /*unused*/) {
  if (argc > 1 || std::getenv("CLBENCH_CHILD") == nullptr) {
    std::cerr << "bench-worker is started by bench; see `bench --help`\n";
    return 2;
  }
  clbench::serve();
  return clbench::worker_clean_exit;
}
