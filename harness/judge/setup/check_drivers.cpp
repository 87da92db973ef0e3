#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "harness/judge/setup/checks.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

namespace fs = std::filesystem;

/// The checks of one driver. Each returns whether it has found the cause of the driver's failure.
class DriverCheck {
 public:
  DriverCheck(Checker& checker, const InstalledDriver& driver)
      : checker_(checker), facts_(checker.facts), driver_(driver), alone_(driver.alone) {}

  void check_registered() {
    if (icd_file_is_bad()) return mark_gpus_explained();
    if (cure_explains() || (alone_.works() ? loader_rejects_it() : failure_is_explained()))
      mark_gpus_explained();
    check_cache();
  }

  void check_unregistered() {
    const LoadTest& offered = facts_.loader.test;
    if (facts_.loader.places.empty() || !alone_.works() || offered.offers_a_platform_of(alone_) ||
        !offered.death.empty())
      return;
    // A variable that leads the loader away from its folder is the thing to mend, if anything is.
    if (facts_.loader.cure ||
        (!driver_.icd.empty() && driver_.icd.parent_path() == facts_.loader.default_folder))
      return;
    // Another driver for the CPU adds little, and conda's users leave the system's out on purpose.
    if (!adds_gpu(alone_) && checker_.loss == Severity::warning) return;
    const fs::path folder = facts_.loader.default_folder;
    add(driver_.icd.empty() ? "icd-missing" : "driver-not-registered", checker_.loss,
        {{"devices", names_of(alone_.devices())},
         {"folder", folder},
         {"new_icd", folder / (fs::path(driver_.library).stem().stem() += ".icd")},
         {"places", places_of(facts_.loader)},
         {"command", registering_command(facts_.loader, driver_)}});
    for (const ListedDevice& device : alone_.devices())
      checker_.explained_gpus.push_back(device.vendor);
  }

 private:
  void add(const std::string& entry, Severity severity, Properties values = {}) {
    values.insert({{"driver", driver_.title()},
                   {"icd", driver_.icd},
                   {"source", driver_.icd.empty() ? driver_.variable : driver_.icd.string()},
                   {"library", driver_.library},
                   {"loader", facts_.loader.file},
                   {"failure", alone_.failure()},
                   {"output", last_words(alone_.output)},
                   {"cache", driver_.cache.folder},
                   {"aside", (driver_.cache.folder / "").parent_path() += ".damaged"},
                   {"command", disabling_command(driver_)}});
    checker_.add(entry, severity, values);
  }

  /// Keeps the checks of the GPUs from guessing at a cause that has been found here.
  void mark_gpus_explained() {
    for (const std::string& vendor : driver_.known.gpus) checker_.explained_gpus.push_back(vendor);
  }

  bool adds_gpu(const LoadTest& test) const {
    return std::ranges::any_of(test.devices(), [&](const ListedDevice& device) {
      return device.type == "gpu" && !facts_.offers_gpu_of(device.vendor);
    });
  }

  /// A driver that brings the loader down stops every program. One whose device cannot run a
  /// kernel stops those that choose it.
  Severity gravity() const {
    if (!alone_.death.empty() && !facts_.loader.test.death.empty()) return Severity::error;
    for (const ListedDevice& device : alone_.devices()) {
      if (device.kernel_error.empty() || alone_.timed_out || !facts_.program) continue;
      if (std::ranges::count(facts_.program->used, device.name, &ListedDevice::name) != 0)
        return Severity::error;
    }
    return checker_.loss;
  }

  /// A driver for GPUs is rightly idle on a machine that has none of them.
  bool is_idle() const {
    return !driver_.known.gpus.empty() && alone_.load_error.empty() && alone_.death.empty() &&
           alone_.devices().empty();
  }

  bool has_unserved_gpu() const {
    return std::ranges::any_of(facts_.machine.gpus, [&](const Gpu& gpu) {
      return std::ranges::count(driver_.known.gpus, gpu.known.vendor) != 0 &&
             !facts_.offers_gpu_of(gpu.known.vendor);
    });
  }

  bool icd_file_is_bad() {
    if (driver_.icd.empty()) return false;
    const std::string& text = driver_.icd_text;
    if (!driver_.icd_error.empty()) {
      add(driver_.icd_dangles ? "icd-malformed/dangling" : "icd-malformed/unreadable",
          checker_.loss, {{"problem", driver_.icd_error}});
      // It may name the driver of any GPU.
      for (const Gpu& gpu : facts_.machine.gpus) {
        if (!driver_.icd_dangles) checker_.explained_gpus.push_back(gpu.known.vendor);
      }
    } else if (driver_.library.empty()) {
      add("icd-malformed/empty", checker_.loss);
    } else if (text != driver_.library && text != driver_.library + '\n' &&
               !alone_.platforms.empty() && facts_.loader.test.death.empty() &&
               !facts_.loader.test.offers_a_platform_of(alone_)) {
      add("icd-malformed", checker_.loss,
          {{"problem", text.find('\r') != std::string::npos ? "has a Windows line ending"
                       : text != without_byte_order_mark(text)
                           ? "starts with a byte-order mark"
                           : "has spaces or more lines around the library's name"}});
    } else {
      return false;
    }
    return true;
  }

  bool cure_explains() {
    if (!driver_.cure) return false;
    const Cure& cure = *driver_.cure;
    Properties values{{"name", cure.name}, {"value", cure.value}};
    switch (cure.kind) {
      case Cure::Kind::unset:
        explain_variable(cure, values);
        return true;
      case Cure::Kind::set:
        if (!adds_gpu(cure.result) && checker_.loss == Severity::warning) return false;
        values.emplace("devices", names_of(cure.result.devices()));
        add("variable-needed", gravity(), values);
        // A setting that gives only a CPU device says nothing about a GPU.
        return adds_gpu(cure.result);
      case Cure::Kind::empty_cache:
        if (driver_.cache.obstacle.empty()) add("cache-damaged", gravity());
        return true;
      case Cure::Kind::library_path: {
        const Opening* failed = failed_opening();
        if (failed == nullptr || failed->missing.empty()) return false;
        values.emplace("missing", failed->missing);
        add("dependency-missing/off-path", gravity(), values);
        return true;
      }
      case Cure::Kind::program_path:
        add("linker-missing/off-path", gravity(), values);
        return true;
    }
    return false;
  }

  void explain_variable(const Cure& cure, Properties values) {
    if (cure.name.starts_with("LD_")) {
      values.emplace("libraries", libraries_only_with(cure));
      add("library-shadowed", gravity(), values);
    } else if (std::ranges::count(driver_.known.hiding, cure.name) != 0) {
      const auto all = cure.result.devices();
      const std::size_t shown = alone_.devices().size();
      values.emplace("hidden", shown == 0 ? names_of(all)
                                          : fmt::format("{} of the {} devices of {}",
                                                        all.size() - std::min(shown, all.size()),
                                                        all.size(), driver_.title()));
      add("variable-hides", gravity(), values);
    } else {
      values.emplace("subject", "the driver " + driver_.title());
      add("variable-breaks", gravity(), values);
    }
  }

  std::string libraries_only_with(const Cure& cure) const {
    std::set<std::string> files = alone_.linker.loaded;
    for (const Opening& opening : alone_.linker.openings) files.insert(opening.lacking);
    std::erase_if(files, [&](const std::string& file) {
      return file.empty() || cure.result.linker.loaded.contains(file);
    });
    return files.empty() ? "other libraries" : fmt::format("{}", fmt::join(files, ", "));
  }

  /// The opening of the driver itself if that failed, or else of a library that it cannot do
  /// without. Drivers also look for many that they can.
  const Opening* failed_opening() const {
    const auto& openings = alone_.linker.openings;
    if (!openings.empty() && !alone_.load_error.empty()) return &openings.front();
    for (const Opening& opening : openings) {
      const std::string name = fs::path(opening.name).filename();
      const auto is_needed = [&](const std::string& pattern) {
        return glob_matches(pattern, name) && alone_.linker.loaded_like(pattern).empty();
      };
      if (!opening.succeeded && std::ranges::any_of(driver_.known.opens, is_needed))
        return &opening;
    }
    return nullptr;
  }

  bool failure_is_explained() {
    if (is_idle() && !has_unserved_gpu()) return false;
    const Opening* failed = failed_opening();
    const std::string& error = alone_.load_error;
    if (!driver_.architecture.empty() && driver_.architecture != facts_.machine.architecture) {
      // Systems that run 32-bit programs too register both builds of a driver.
      if (checker_.loss == Severity::error || driver_.architecture != "32-bit x86" ||
          has_unserved_gpu()) {
        add("wrong-architecture", gravity(),
            {{"architecture", driver_.architecture}, {"ours", facts_.machine.architecture}});
      }
    } else if (error.starts_with(driver_.library + ": wrong ELF class")) {
      add("wrong-architecture", gravity(),
          {{"architecture", "another word size"}, {"ours", facts_.machine.architecture}});
    } else if (error.starts_with(driver_.library + ": cannot open shared object file: No such")) {
      add("library-missing", gravity());
    } else if (failed != nullptr &&
               (error.empty() || failed->missing.empty() ||
                error.find("cannot open shared") != std::string::npos) &&
               check_opening(checker_, driver_, *failed, gravity(), "")) {
      return true;
    } else if (!error.empty()) {
      add("library-broken", gravity(), {{"error", error}});
    } else if (alone_.is_not_a_driver) {
      add("not-a-driver", gravity());
    } else if (const std::string entry = finding_shown_by(alone_.output);
               !entry.empty() && (!alone_.death.empty() || !alone_.devices().empty())) {
      add(entry, gravity());
    } else if (!alone_.death.empty()) {
      add(alone_.timed_out ? "driver-hangs" : "driver-crashes", gravity(),
          {{"effect", facts_.loader.test.death.empty()
                          ? ""
                          : ". A loader opens every driver, so this stops every OpenCL program"}});
    } else if (!alone_.devices().empty()) {
      explain_kernel_failure();
    } else {
      return false;
    }
    return true;
  }

  void explain_kernel_failure() {
    const bool linker_complained = !line_like(alone_.output, "*ld*: cannot find *").empty();
    if (alone_.timed_out || (driver_.missing_programs.empty() && !linker_complained))
      return add("kernel-fails", gravity());
    add("linker-missing", gravity(),
        {{"lack", driver_.missing_programs.empty()
                      ? ""
                      : fmt::format(", and {} is not on PATH", driver_.missing_programs.front())},
         {"command", checker_.command("linker")}});
  }

  bool loader_rejects_it() {
    const Loader& loader = facts_.loader;
    if (!loader.test.death.empty() || loader.test.offers_a_platform_of(alone_) ||
        (loader.cure && loader.cure->result.offers_a_platform_of(alone_)))
      return false;
    const Opening* opening = loader.test.linker.opening_of(driver_.library);
    if (opening == nullptr ||
        !check_opening(checker_, driver_, *opening, checker_.loss, " after the other drivers"))
      add("driver-rejected", checker_.loss, {{"command", checker_.install_loader()}});
    return true;
  }

  void check_cache() {
    const KernelCache& cache = driver_.cache;
    const bool is_fatal = driver_.cure && driver_.cure->kind == Cure::Kind::empty_cache;
    if (!cache.obstacle.empty() && (is_fatal || alone_.works())) {
      add("cache-unwritable", is_fatal ? gravity() : Severity::warning,
          {{"obstacle", cache.obstacle},
           {"effect", is_fatal ? " So the driver " + alone_.failure() + "."
                               : " So every run compiles its kernels again."},
           {"command",
            fmt::format("export {}=\"$(mktemp -d)\"", driver_.known.cache.at(0).substr(1))}});
    }
    if (cache.damaged.empty() || is_fatal) return;
    const auto was_opened = [&](const fs::path& file) {
      return facts_.program && facts_.program->failed &&
             std::ranges::any_of(facts_.program->linker.openings, [&](const Opening& opening) {
               return fs::path(opening.name).lexically_normal() == file.lexically_normal();
             });
    };
    add("cache-damaged/files",
        std::ranges::any_of(cache.damaged, was_opened) ? Severity::error : Severity::warning,
        {{"count", cache.damaged.size() == 1
                       ? std::string("a file that is")
                       : fmt::format("{} files that are", cache.damaged.size())},
         {"file", cache.damaged.front()}});
  }

  Checker& checker_;
  const Facts& facts_;
  const InstalledDriver& driver_;
  const LoadTest& alone_;
};

}  // namespace

void check_drivers(Checker& checker) {
  for (const InstalledDriver& driver : checker.facts.drivers) {
    DriverCheck check(checker, driver);
    driver.registered ? check.check_registered() : check.check_unregistered();
  }
}

}  // namespace clbench::setup
