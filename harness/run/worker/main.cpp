// bench-worker runs cases on one device, or lists one driver's devices. `bench` starts it, with an
// environment that loads exactly one driver.

#include <iostream>

#include "harness/run/worker/device_query.hpp"
#include "harness/run/worker/job_server.hpp"

namespace clbench::worker {
namespace {

void serve() {
  Parent parent;
  opencl::Session session([&](const Activity& activity) { parent.send(activity); });
  session.enter(Phase::prepare);
  protocol::ToWorker job = parent.receive();
  JobServer server(parent, session);
  try {
    if (const auto* listing = std::get_if<protocol::ListJob>(&job)) {
      parent.send(list_devices(session, listing->library));
      parent.receive();
      std::_Exit(protocol::worker_clean_exit);
    }
    server.serve(std::get<protocol::RunJob>(std::move(job)));
  } catch (const opencl::CaseEnded& ended) {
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
  parent.send(protocol::Ended{});
}

}  // namespace
}  // namespace clbench::worker

// NOLINTNEXTLINE(bugprone-exception-escape): see serve.
int main(int argc, char** /*unused*/) {
  if (argc > 1 || std::getenv("CLBENCH_CHILD") == nullptr) {
    std::cerr << "bench-worker is started by bench; see `bench --help`\n";
    return 2;
  }
  clbench::worker::serve();
  return clbench::protocol::worker_clean_exit;
}
