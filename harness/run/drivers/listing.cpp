#include "harness/run/drivers/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "harness/run/drivers/host.hpp"
#include "harness/run/drivers/host_trouble.hpp"
#include "harness/run/supervisor/system.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::drivers {
namespace {

bool library_is_absent(const Driver& driver, const std::string& load_error) {
  return load_error.starts_with(driver.build.library + ": cannot open") ||
         (load_error.starts_with("dlopen(") &&
          load_error.find("Library not loaded") == std::string::npos &&
          load_error.find("(no such file") != std::string::npos);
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
        "holds that with 'prefix' or with {} in 'env'",
        library, listing.load_error, system_conventions().library_path);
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
    DeviceFacts facts = listing.devices[i];
    facts.driver = driver.build.name;
    const std::string hardware = facts.type == "cpu" ? cpu_model() : facts.name;
    driver.devices.push_back(
        {{static_cast<int>(i), facts.name, facts.type, hardware, listing.limits.at(i)}, facts});
  }
  // Apple's own number stays the same from release to release.
  driver.build.version =
      is_framework(driver.build.library) ? system_build() : listing.driver_version;
  std::error_code unknown;
  driver.library_file = std::filesystem::canonical(listing.library_file, unknown);
}

bool repeats_one_of(const Driver& driver, const std::vector<Driver>& others) {
  return driver.is_bare_library() && !driver.build.modules.empty() &&
         std::ranges::any_of(others, [&](const Driver& other) {
           return other.build.modules == driver.build.modules;
         });
}

void note_module(Driver& driver, const std::filesystem::path& file) {
  if (!exists(file)) return;
  const std::string id = supervisor::build_id_of(file);
  driver.build.modules[file.filename()] =
      id.empty() ? content_digest(read_file(file, file_size(file))) : id;
  driver.files.emplace(file, file);
}

/// Throws for the host's trouble.
std::optional<Driver> listed(supervisor::Supervisor& supervisor, Driver driver,
                             ChildLimits limits) {
  if (!driver.problem.empty()) return driver;
  // A setuid helper that a driver runs at first contact, such as nvidia-modprobe, has no rights if
  // traced.
  limits.trace = false;
  const TemporaryFolder folder(supervisor.scratch());
  WorkerProcess worker(supervisor, driver, folder.path(), limits);
  worker.receive();
  const auto own_modules = worker.child().modules();
  worker.send(protocol::ListJob{driver.build.library});
  while (const auto report = worker.receive()) {
    const auto* listing = std::get_if<protocol::Listing>(&*report);
    if (listing == nullptr) continue;
    for (const std::filesystem::path& file : worker.child().modules()) {
      if (!own_modules.contains(file)) note_module(driver, file);
    }
    // The loader may reach them through links, which can be turned to another build.
    if (driver.build.library.starts_with('/'))
      driver.files.emplace(driver.build.library, driver.build.library);
    worker.send(protocol::Finish{});
    worker.child().wait();
    if (driver.is_bare_library() && library_is_absent(driver, listing->load_error))
      return std::nullopt;
    take_listing(driver, *listing);
    return driver;
  }
  const Failure failure = worker.finish().value_or(Failure{});
  if (failure.status == Status::error) throw InputError(failure.detail);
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
  // With no thread to spare, a listing is made when it is waited for.
  for (const Driver& driver : drivers)
    listings.push_back(std::async(listed, std::ref(supervisor), driver, limits));
  for (const auto& listing : listings) listing.wait();
  std::vector<Driver> found;
  for (std::size_t i = 0; i < drivers.size(); ++i) {
    std::optional<Driver> driver;
    // The host may have room for one at a time.
    std::string trouble = host_trouble_in([&] { driver = listings[i].get(); });
    if (!trouble.empty())
      trouble = host_trouble_in([&] { driver = listed(supervisor, drivers[i], limits); });
    if (!trouble.empty()) {
      if (drivers[i].origin == Origin::guess) continue;
      driver.emplace(drivers[i]).problem =
          "it could not be listed, through no fault of its own: " + trouble;
    }
    if (driver && !repeats_one_of(*driver, found)) found.push_back(std::move(*driver));
  }
  return found;
}

}  // namespace clbench::drivers
