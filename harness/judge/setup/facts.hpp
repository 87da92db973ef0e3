#pragma once

// All that is observed about a set-up. Gathering it does I/O, and the checks only read it.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/judge/setup/known.hpp"
#include "harness/judge/setup/linker_log.hpp"

namespace clbench::setup {

struct ListedDevice {
  std::string name;
  std::string type;    ///< "cpu", "gpu" or "accelerator"
  std::string vendor;  ///< as in "0x10de"
  bool ran_kernel = false;
  std::string kernel_error;  ///< Why a small kernel did not run, or "".
};

struct ListedPlatform {
  std::string name;
  std::string version;
  std::vector<ListedDevice> devices;
};

/// What a fresh process found when it loaded a loader, or drivers without one.
struct LoadTest {
  std::string load_error;
  bool is_not_a_driver = false;
  std::string loader_file;
  std::string loader_version;  ///< The newest OpenCL whose functions the loader has.
  std::vector<ListedPlatform> platforms;
  std::string death;  ///< How it ended before it had listed all, as in "crashes with SIGSEGV".
  bool timed_out = false;
  std::string output;
  LinkerLog linker;

  std::vector<ListedDevice> devices() const;
  /// Whether it listed a device, and nothing failed.
  bool works() const;
  bool offers(const std::string& platform, const std::string& version) const;
  /// Whether it lists a platform that the other test lists.
  bool offers_a_platform_of(const LoadTest& other) const;
  /// What went wrong, as words to follow "the driver".
  std::string failure() const;
};

/// A change to the environment under which a load test did better.
struct Cure {
  enum class Kind { unset, set, empty_cache, library_path, program_path };
  Kind kind = Kind::unset;
  std::string name;
  std::string value;  ///< What was taken away, set or added.
  LoadTest result;
};

struct KernelCache {
  std::filesystem::path folder;
  std::string obstacle;  ///< Why the folder cannot be written, or "".
  std::vector<std::filesystem::path> damaged;
};

struct InstalledDriver {
  std::filesystem::path icd;  ///< It is empty if no .icd file names the library.
  std::string variable;       ///< The loader's variable that names the library, if one does.
  std::string icd_text;
  std::string icd_error;  ///< Why the .icd file cannot be read, or "".
  bool icd_dangles = false;
  std::string library;
  bool registered = false;   ///< Whether it is in a place where the loader looks.
  std::string architecture;  ///< That of the library's file, or "" if it has none.
  KnownDriver known;
  LoadTest alone;
  std::optional<Cure> cure;
  std::vector<std::string> missing_programs;
  KernelCache cache;

  /// Its .icd file, or else its library.
  std::string title() const { return icd.empty() ? library : icd.string(); }
};

/// A libOpenCL, and what it offers.
struct Loader {
  std::filesystem::path file;
  std::filesystem::path default_folder;
  std::vector<std::filesystem::path> places;  ///< Folders, .icd files and libraries.
  std::string conda_prefix;                   ///< It is "" unless conda installed the loader.
  bool is_ocl_icd = false;
  bool has_layers = false;
  LoadTest test;
  std::optional<Cure> cure;
};

struct DeviceNode {
  enum class Access { open, missing, denied, blocked };
  std::string path;
  Access access = Access::missing;  ///< `blocked` is by a control group, whatever the file's mode.
  std::string group;                ///< The group that may open it, or "" if only root's may.
};

struct Gpu {
  KnownGpu known;
  std::string address;  ///< on the PCI bus
  std::string device_id;
  std::string module;  ///< The kernel module that it is bound to, or "".
  std::string module_version;
  std::vector<DeviceNode> nodes;

  std::string title() const;
};

struct Machine {
  std::string system;
  std::string architecture;
  Properties commands;  ///< See package_commands.
  std::string sandbox;  ///< "docker", "podman", "apptainer", "flatpak", "snap", "slurm" or "".
  std::string sandbox_id;
  bool is_wsl = false;
  bool is_root = false;
  std::vector<Gpu> gpus;
  std::vector<DeviceNode> driver_nodes;  ///< Those that known drivers need beyond a GPU's own.
};

/// What the user's program did.
struct ProgramRun {
  std::vector<std::string> command;
  std::string ending;   ///< As in "exited with code 1".
  bool failed = false;  ///< It did not exit with 0, and it was not stopped.
  bool crashed = false;
  std::string output;
  std::string loader;  ///< It is "" if the program made no call.
  std::filesystem::path folder;
  Properties environment;  ///< As it was at the first call.
  LinkerLog linker;
  bool found_no_platform = false;
  bool missed_gpu = false;     ///< It asked for a GPU, and never got one.
  bool missed_device = false;  ///< A platform had no device of the type that it asked for.
  std::vector<ListedDevice> used;
  /// It took a device when it was run again without the drivers that offer none.
  bool works_without_idle_drivers = false;
};

struct Facts {
  Machine machine;
  std::optional<ProgramRun> program;
  Properties environment;
  Loader loader;
  std::vector<Loader> environment_loaders;  ///< Those of the active conda or virtual environment.
  std::vector<std::filesystem::path> other_loaders;
  std::vector<InstalledDriver> drivers;
  std::string nvidia_library_version;
  /// Two of `drivers` that fail together, and the test of the pair.
  struct Conflict {
    std::size_t first, second;
    LoadTest test;
  };
  std::optional<Conflict> conflict;

  /// The libraries of the loader's drivers that offer a device.
  std::vector<std::string> libraries_with_devices() const;
  /// The names of the loader's platforms that have no device.
  std::vector<std::string> idle_platforms() const;
  /// Whether the loader offers a GPU of this PCI vendor.
  bool offers_gpu_of(const std::string& vendor) const;
};

}  // namespace clbench::setup
