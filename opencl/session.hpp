#pragma once

#include <CL/opencl.hpp>
#include <exception>
#include <functional>
#include <string>

#include "opencl/error_name.hpp"
#include "results/failure.hpp"

namespace clbench::opencl {

/// Ends a case, with the status that `failure` holds: `skip` is one.
class CaseEnded : public std::exception {
 public:
  explicit CaseEnded(Failure ending) : failure(std::move(ending)) {}
  const char* what() const noexcept override { return failure.detail.c_str(); }
  Failure failure;
};

/// Makes OpenCL calls out loud: each is announced before it is made, so that the parent knows
/// where the process died, and checked afterwards.
class Session {
 public:
  using Announcer = std::function<void(const Activity&)>;
  explicit Session(Announcer announcer) : announcer_(std::move(announcer)) {}

  void enter(Phase phase, std::string kernel = {});
  /// Says that the OpenCL function `name` comes next. Silent while timing, which it would disturb.
  void announce(const char* name);
  /// While it is quiet, the phase stays as it is.
  void set_quiet(bool quiet) { quiet_ = quiet; }

  /// Ends the case as an `api_error` unless `function()` returns CL_SUCCESS.
  template <class Function>
  void call(const char* name, Function&& function) {
    announce(name);
    require(function());
  }

  /// As call, for a `function(cl_int* error)` that returns an object.
  template <class Function>
  auto create(const char* name, Function&& function) {
    announce(name);
    cl_int code = CL_SUCCESS;
    auto object = function(&code);
    require(code);
    return object;
  }

  /// Ends the case as an `api_error` of the last announced call unless `code` is CL_SUCCESS.
  void require(cl_int code) const;

  /// Ends the case as a `build_error`, with the log, if the source does not compile.
  cl::Program build(const cl::Context& context, const cl::Device& device, const std::string& source,
                    const std::string& options = {});

  /// As require, after a call that builds, compiles or links. `program` may be null.
  void require_built(cl_int code, const cl::Program& program, const cl::Device& device) const;

  /// Waits for the queue, then for `event`, unless it is null, to say that its command really ran.
  void finish(const cl::CommandQueue& queue, const cl::Event& event);

  /// The ending to throw for the current activity.
  CaseEnded ending(Status status, std::string detail) const;

 private:
  Announcer announcer_;
  Activity activity_;
  bool quiet_ = false;
};

}  // namespace clbench::opencl
