#include "harness/run/worker/calls_runner.hpp"

#include "harness/run/worker/turn.hpp"
#include "support/stopwatch.hpp"

namespace clbench::worker {

void run_calls(Parent& parent, opencl::Session& session, const workloads::TimedCalls& calls,
               Sampling sampling, bool timed) {
  const auto pass = [&] {
    const Stopwatch host;
    calls.pass();
    return protocol::PassTime{.host_ns = host.elapsed_ns()};
  };
  const auto check = [&] {
    session.enter(Phase::transfer);
    calls.check();
  };
  if (timed && sampling != Sampling::repeated) {
    take_only_turn(parent, [&] { return pass().host_ns; });
    return check();
  }
  session.enter(Phase::launch);
  pass();
  check();
  if (!timed) return parent.send(protocol::Checked{});
  session.enter(Phase::timing);
  session.set_quiet(true);
  parent.send(protocol::Checked{.pass_ns = warm_up(pass)});
  for (protocol::ToWorker message = parent.receive();
       std::holds_alternative<protocol::TakeTurn>(message); message = parent.receive())
    parent.send(take_turn(pass, std::get<protocol::TakeTurn>(message)));
  session.set_quiet(false);
  check();
}

void take_only_turn(Parent& parent, const std::function<double()>& sample) {
  parent.send(protocol::Checked{});
  const bool has_turn = std::holds_alternative<protocol::TakeTurn>(parent.receive());
  const double ns = sample();
  if (!has_turn) return;
  parent.send(protocol::PassTime{.host_ns = ns});
  parent.receive();
}

}  // namespace clbench::worker
