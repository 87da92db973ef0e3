#pragma once

// A database's failures, gathered by signature.

#include <set>

#include "results/signature/signature.hpp"
#include "results/store/store.hpp"

namespace clbench::signatures {

/// One result in which a signature showed.
struct Occurrence {
  RunId run{};
  Moment started;  ///< the run's
  std::shared_ptr<const Series> series;
  std::shared_ptr<const Target> target;
  int attempts = 0;
  int hits = 0;              ///< the attempts that failed with this signature
  std::int64_t failure = 0;  ///< the first of them, for Store::failure
};

enum class Trend {
  fresh,    ///< seen in one run, and no later run has cleared it
  ongoing,  ///< seen in several, and still in some cell's newest result
  gone,     ///< every cell that had it has since run without it
};

/// "new", "ongoing" or "gone".
std::string_view name_of(Trend trend);

struct SignatureGroup {
  Signature signature;
  Status status = Status::crash;
  Trend trend = Trend::fresh;           ///< judged on every run, whatever the filter's
  std::vector<Occurrence> occurrences;  ///< oldest first; never empty
  bool expected = false;                ///< the policy accepts it wherever it was last seen
  /// Every occurrence, if find_signature was given a filter; otherwise empty.
  std::vector<Occurrence> unfiltered;

  std::set<std::string> drivers() const;
  std::set<std::string> cases() const;
};

struct FailureFilter {
  std::vector<std::string> drivers;  ///< globs; empty for all
  std::vector<std::string> cases;    ///< likewise
  std::optional<RunId> run;
};

/// New ones first, then ongoing, then gone; within each, the most frequent first.
std::vector<SignatureGroup> signature_groups(const store::Store& store, const Policy& policy,
                                             const FailureFilter& filter = {});

/// The group with this id, or with an id that starts so, or whose failures once had this id.
/// Throws InputError if there is none, or several.
SignatureGroup find_signature(const store::Store& store, const Policy& policy,
                              const std::string& id, const FailureFilter& filter = {});

/// A signature's failure with all its evidence.
struct Example {
  RunId run{};
  Result result;  ///< at Depth::evidence
  Failure failure;
};

/// The newest failure of the smallest case: by the sizes in its id, then by the length of its plan.
Example smallest_example(const store::Store& store, const SignatureGroup& group);

}  // namespace clbench::signatures
