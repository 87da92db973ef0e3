#include "harness/cli/failure_options.hpp"

namespace clbench::cli {

Option signature_option(std::string& signature) {
  return {"SIGNATURE", "",
          "Names the failure by an id from `bench crashes`. The start of the id is enough.",
          &signature, true};
}

Option driver_filter_option(signatures::FailureFilter& filter) {
  return {"--driver", "GLOB",
          "Takes the stored failure from a driver whose name matches. It can be repeated.",
          &filter.drivers};
}

Option case_filter_option(signatures::FailureFilter& filter) {
  return {"--case", "GLOB",
          "Takes the stored failure from a case whose id matches. It can be repeated.",
          &filter.cases};
}

Option hang_timeout_option(std::optional<double>& timeout) {
  return {"--timeout", "SECONDS",
          "Counts an attempt that takes this long as a hang. The default is 60, or the limit under "
          "which a stored hang was found.",
          &timeout};
}

report::SignatureDetail stored_failure(const Invocation& invocation, const std::string& signature,
                                       const signatures::FailureFilter& filter) {
  const store::Store store = store::Store::open_to_read(invocation.database);
  return report::detail_of(
      store, signatures::find_signature(store, invocation.settings.policy, signature, filter));
}

}  // namespace clbench::cli
