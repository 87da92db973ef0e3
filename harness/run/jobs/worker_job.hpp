#pragma once

#include <variant>

#include "harness/run/jobs/outcome.hpp"
#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {

/// `bench`'s side of one job in a live worker. It gathers the outcome from what the worker says.
class WorkerJob {
 public:
  /// Sends the job. `cold` says that the worker has built nothing, and has an empty kernel cache.
  WorkerJob(drivers::WorkerProcess& worker, Task task, bool cold, bool in_batch);

  /// Listens until the worker says a `Message`. False if it ends first.
  template <class Message>
  bool wait_for() {
    while (auto message = worker_.receive()) {
      take(*message);
      if (std::holds_alternative<Message>(*message)) return true;
    }
    return false;
  }

  /// Waits for the worker's end, which decides the outcome.
  void wait_for_exit();

  const Task& task() const { return task_; }
  Outcome& outcome() { return outcome_; }

 private:
  void take(protocol::FromWorker& message);
  protocol::NewPlan planned_for(std::size_t max_work_group_size);

  drivers::WorkerProcess& worker_;
  Task task_;
  bool cold_;
  Outcome outcome_;
};

}  // namespace clbench::jobs
