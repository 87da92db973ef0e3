#pragma once

// The records as JSON values, for the worker's channel and the database. A missing field takes its
// default, so a field can be added without a migration; none may be renamed.

#include "results/names.hpp"
#include "results/result.hpp"
#include "results/workaround.hpp"
#include "support/json.hpp"

namespace clbench {

template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) {
  name_of(value);
};

}  // namespace clbench

template <clbench::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(json& out, Enum value) { out = name_of(value); }
  static void from_json(const json& in, Enum& value) {
    value = clbench::named<Enum>(in.get<std::string>());
  }
};

namespace clbench {

CLBENCH_JSON(Activity, phase, call, kernel)
CLBENCH_JSON(Frame, module, build_id, offset, symbol)
CLBENCH_JSON(ThreadStack, name, main, running, frames)
CLBENCH_JSON(BadValue, index, got, expected, tolerance)
CLBENCH_JSON(Mismatch, kind, kernel, buffer, type, count, total, first, detail)

}  // namespace clbench

/// A cure is written as its name, which released databases hold and `bench crashes` prints.
template <>
struct nlohmann::adl_serializer<std::optional<clbench::Cure>> {
  static void to_json(json& out, const std::optional<clbench::Cure>& cure) {
    out = cure ? clbench::cure_name(*cure) : "";
  }
  static void from_json(const json& in, std::optional<clbench::Cure>& cure) {
    cure = clbench::cure_named(in.get<std::string>());
  }
};

namespace clbench {

CLBENCH_JSON(Failure, status, activity, detail, signal, exit_code, api_error, timeout_s, stalled_s,
             last_words, mismatch, threads, build_log, output, kernel_log, test, cure, rule)
CLBENCH_JSON(Work, bytes, flops, items)
CLBENCH_JSON(Picture, name, png)
CLBENCH_JSON(Workaround, env, options, local_size, effect, passes, time_ns, slowdown)
CLBENCH_JSON(DriverBuild, name, version, platform, platform_version, revision, library, modules,
             environment)
CLBENCH_JSON(Device, index, name, type, hardware, limits)
CLBENCH_JSON(Host, name, cpu, cores, architecture, system)
CLBENCH_JSON(Target, driver, device, host)

}  // namespace clbench
