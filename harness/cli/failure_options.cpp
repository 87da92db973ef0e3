#include "harness/cli/failure_options.hpp"

namespace clbench::cli {

Option signature_option(std::string& signature) {
  return {"SIGNATURE", "", "An id from `bench crashes`, or the start of one", &signature, true};
}

Option driver_filter_option(signatures::FailureFilter& filter) {
  return {"--driver", "GLOB", "Take the failure from these drivers (repeatable)", &filter.drivers};
}

Option case_filter_option(signatures::FailureFilter& filter) {
  return {"--case", "GLOB", "Take the failure from these cases (repeatable)", &filter.cases};
}

Option hang_timeout_option(std::optional<double>& timeout) {
  return {"--timeout", "SECONDS",
          "What counts as a hang (default: 60, or the limit that a hang passed)", &timeout};
}

report::SignatureDetail stored_failure(const Invocation& invocation, const std::string& signature,
                                       const signatures::FailureFilter& filter) {
  const store::Store store = store::Store::open_to_read(invocation.database);
  return report::detail_of(
      store, signatures::find_signature(store, invocation.settings.policy, signature, filter));
}

}  // namespace clbench::cli
