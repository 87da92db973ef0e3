#include "harness/cli/record_options.hpp"

#include <fmt/format.h>

#include "harness/run/drivers/discovery.hpp"
#include "harness/run/matrix/selection.hpp"
#include "support/range.hpp"

namespace clbench::cli {

recording::RecordRequest record_request(const Invocation& invocation,
                                        const RecordArguments& arguments) {
  recording::RecordRequest request = arguments.request;
  request.file = arguments.file;
  request.stdout_is_ours = invocation.format != "text";
  request.limits = {.timeout = drivers::timeout_from(arguments.timeout.value_or(1e7)),
                    .trace = !arguments.no_trace};
  recording::Choices& choices = request.choices;
  choices.launches = static_cast<std::uint64_t>(
      within("--launches", arguments.launches, static_cast<int>(choices.launches), 1, 100'000));
  choices.bytes = static_cast<std::uint64_t>(1e6 * within("--max-size", arguments.megabytes,
                                                          static_cast<double>(choices.bytes) / 1e6,
                                                          0.01, 3500.0));
  if (!arguments.driver.empty()) {
    request.driver = matrix::selected_drivers(drivers::find_drivers(invocation.settings),
                                              {.drivers = {arguments.driver}})
                         .front();
    if (!request.driver->problem.empty())
      throw InputError(
          fmt::format("the driver {} is unusable: {}", arguments.driver, request.driver->problem));
    request.limits.trace &= request.driver->trace;
  }
  return request;
}

}  // namespace clbench::cli
