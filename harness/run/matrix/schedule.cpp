#include "harness/run/matrix/schedule.hpp"

#include <set>

#include "results/series.hpp"

namespace clbench::matrix {
namespace {

void connect(Lane& lane, const Request& request, const std::vector<drivers::Driver>& drivers,
             const Host& host) {
  Target target{{.name = request.driver}, request.device, host};
  lane.absence = "the driver is no longer there";
  for (const drivers::Driver& driver : drivers) {
    if (driver.build.name != request.driver) continue;
    target.driver = driver.build;
    lane.absence = driver.problem.empty() ? "the device is no longer there" : driver.problem;
    for (const drivers::DriverDevice& device : driver.devices) {
      if (key_of(driver.build.name, device.identity) != key_of(request)) continue;
      lane.driver = &driver;
      lane.device = &device;
      lane.absence.clear();
      target.device = device.identity;
    }
  }
  lane.target = std::make_shared<const Target>(std::move(target));
}

}  // namespace

Schedule schedule_for(const Run& run, const std::vector<drivers::Driver>& drivers,
                      const std::vector<Case>& cases, const std::vector<Result>& done) {
  std::set<Series> answered;
  for (const Result& result : done) {
    if (result.status != Status::not_run) answered.insert(series_of(result));
  }
  Schedule schedule;
  std::map<std::string, std::vector<Lane*>> lanes_of;
  for (const Request& request : run.requests) {
    Lane& lane = schedule.lanes.emplace_back();
    connect(lane, request, drivers, run.host);
    for (const std::string& id : request.cases) {
      if (shard_of(id, run.shard.count) == run.shard.index &&
          !answered.contains({id, key_of(request)})) {
        lanes_of[id].push_back(&lane);
      }
    }
  }
  for (const Case& test : cases) {
    if (auto lanes = lanes_of.extract(test.id))
      schedule.rows.push_back({&test, std::move(lanes.mapped())});
  }
  for (const auto& left : lanes_of) schedule.lost.push_back(left.first);
  return schedule;
}

}  // namespace clbench::matrix
