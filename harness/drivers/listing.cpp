#include "harness/drivers/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "harness/drivers/host.hpp"
#include "support/text.hpp"

namespace clbench::drivers {
namespace {

bool library_is_absent(const Driver& driver, const std::string& load_error) {
  return load_error.starts_with(driver.build.library + ": cannot open");
}

std::string diagnosis(const Driver& driver, const protocol::Listing& listing) {
  const std::string& library = driver.build.library;
  if (library_is_absent(driver, listing.load_error)) {
    return fmt::format(
        "its library does not load: {}. Install the driver again, or correct the path",
        listing.load_error);
  }
  if (!listing.load_error.empty()) {
    return fmt::format(
        "its library {} does not load: {}. Install what it depends on, or name the folder that "
        "holds that with 'prefix' or with LD_LIBRARY_PATH in 'env'",
        library, listing.load_error);
  }
  if (listing.platform.empty()) {
    return fmt::format(
        "{} loads but offers no platform (CL_PLATFORM_NOT_FOUND_KHR). Check that it is an OpenCL "
        "driver, and that its hardware and kernel module are present",
        library);
  }
  if (!listing.devices.empty()) return {};
  const Properties remedies{
      {"rusticl", "For its CPU device, set env = { RUSTICL_ENABLE = \"llvmpipe\" }"},
      {"Clover", "For its CPU device, set env = { LP_CL = \"1\" }"}};
  const auto remedy = remedies.find(listing.platform);
  return fmt::format(
      "the platform {} has no device. {}", listing.platform,
      remedy != remedies.end()
          ? remedy->second
          : "Check that its hardware is present and that you may open it (/dev/dri, /dev/nvidia*)");
}

void take_listing(Driver& driver, const protocol::Listing& listing) {
  driver.build.platform = listing.platform;
  driver.build.platform_version = listing.platform_version;
  driver.problem = diagnosis(driver, listing);
  for (std::size_t i = 0; i < listing.devices.size(); ++i) {
    const DeviceFacts& facts = listing.devices[i];
    const std::string hardware = facts.type == "cpu" ? cpu_model() : facts.name;
    driver.devices.push_back(
        {{static_cast<int>(i), facts.name, facts.type, hardware, listing.limits.at(i)}, facts});
  }
  driver.build.version = listing.driver_version;
}

bool repeats_one_of(const Driver& driver, const std::vector<Driver>& others) {
  return driver.is_bare_library() && !driver.build.modules.empty() &&
         std::ranges::any_of(others, [&](const Driver& other) {
           return other.build.modules == driver.build.modules;
         });
}

std::optional<Driver> listed(supervisor::Supervisor& supervisor, Driver driver,
                             const ChildLimits& limits) {
  if (!driver.problem.empty()) return driver;
  const TemporaryFolder folder(supervisor.scratch());
  WorkerProcess worker(supervisor, driver, folder.path(), limits);
  worker.receive();
  const Properties own_modules = worker.child().modules();
  worker.send(protocol::ListJob{driver.build.library});
  while (const auto report = worker.receive()) {
    const auto* listing = std::get_if<protocol::Listing>(&*report);
    if (listing == nullptr) continue;
    driver.build.modules = worker.child().modules();
    std::erase_if(driver.build.modules,
                  [&](const auto& module) { return own_modules.contains(module.first); });
    worker.send(protocol::Finish{});
    worker.child().wait();
    if (driver.is_bare_library() && library_is_absent(driver, listing->load_error))
      return std::nullopt;
    take_listing(driver, *listing);
    return driver;
  }
  const Failure failure = worker.finish().value_or(Failure{});
  const auto lines = split(failure.output, "\n");
  driver.problem = fmt::format(
      "listing its devices failed: {}{}", failure.detail,
      lines.empty() ? "" : fmt::format(". It last wrote: {}", lines.back().substr(0, 400)));
  return driver;
}

}  // namespace

std::vector<Driver> listed_drivers(supervisor::Supervisor& supervisor, std::vector<Driver> drivers,
                                   const ChildLimits& limits) {
  std::vector<std::future<std::optional<Driver>>> listings;
  listings.reserve(drivers.size());
  for (Driver& driver : drivers) {
    listings.push_back(
        std::async(std::launch::async, listed, std::ref(supervisor), std::move(driver), limits));
  }
  drivers.clear();
  for (auto& listing : listings) {
    auto driver = listing.get();
    if (driver && !repeats_one_of(*driver, drivers)) drivers.push_back(std::move(*driver));
  }
  return drivers;
}

}  // namespace clbench::drivers
