#include "harness/investigate/shrink/cvise.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <atomic>
#include <future>
#include "harness/investigate/shrink/code.hpp"
#include "harness/investigate/shrink/tools.hpp"
#include "harness/run/supervisor/child.hpp"
#include "support/text.hpp"

namespace clbench::shrink {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t name_bytes = 8;

/// A request is the name of a folder with the candidate and a pipe for the answer.
constexpr const char* test_script = R"(#!/bin/sh
folder=$(mktemp -d "$CLBENCH_QUEUE/XXXXXXXX") && cp kernel.cl "$folder" && mkfifo "$folder/answer" || exit
exec 3<>"$folder/answer"
printf %s "${folder##*/}" >"$CLBENCH_QUEUE/requests"
read -r status <&3
exit "$status"
)";

constexpr const char* brief_passes = R"({"first": [], "last": [], "main": [
  {"pass": "lines", "arg": "1"}, {"pass": "ternary", "arg": "b"}, {"pass": "ternary", "arg": "c"}, {"pass": "balanced", "arg": "parens-only"},
  {"pass": "balanced", "arg": "curly-only"}, {"pass": "clex", "arg": "rm-toks-2"}, {"pass": "clex", "arg": "rm-toks-4"}]})";

/// Whether the best plan with this source is interesting. It becomes the best if it is smaller too.
bool try_source(Reducer<Plan>& reducer, std::string_view source, std::size_t thread) {
  Plan plan = reducer.best();
  plan.programs[0].source = text_of(code_of(source));
  return reducer.try_value(
      std::move(plan), "C-Vise", thread, [](const Plan& one, const Plan& best) {
        return cost_of(code_of(one.programs[0].source)) < cost_of(code_of(best.programs[0].source));
      });
}

void answer(const fs::path& folder, Reducer<Plan>& reducer, std::size_t thread) {
  // C-Vise kills a test that it no longer needs, and then nobody reads the pipe.
  const auto is_wanted =
      Descriptor(open((folder / "answer").c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)).is_open();
  const Descriptor pipe(open((folder / "answer").c_str(), O_RDWR | O_CLOEXEC));
  if (is_wanted)
    checked(static_cast<int>(write(
                pipe.get(),
                try_source(reducer, read_file(folder / "kernel.cl"), thread) ? "0\n" : "1\n", 2)),
            "write");
  remove_tree(folder);
}

}  // namespace

void run_cvise(supervisor::Supervisor& supervisor, Reducer<Plan>& reducer, Seconds limit,
               bool brief) {
  if (!is_installed("cvise")) return;
  const TemporaryFolder folder(supervisor.scratch());
  const fs::path& home = folder.path();
  write_file(home / "kernel.cl", reducer.history().back().programs[0].source);
  write_file(home / "passes.json", brief_passes);
  write_file(home / "test", test_script);
  permissions(home / "test", fs::perms::owner_all);
  checked(mkfifo((home / "requests").c_str(), 0600), "mkfifo");
  const Descriptor requests(
      checked(open((home / "requests").c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC), "open"));

  std::vector<std::string> argv{"cvise",
                                "--not-c",
                                "--tidy",
                                "--skip-key-off",
                                "--skip-interestingness-test-check",
                                "--n",
                                std::to_string(reducer.threads())};
  if (brief) argv.insert(argv.end(), {"--pass-group-file", "passes.json"});
  argv.insert(argv.end(), {"./test", "kernel.cl"});
  Properties environment = supervisor::own_environment();
  environment["CLBENCH_QUEUE"] = environment["TMPDIR"] = home;

  std::atomic<bool> over = false;
  const auto serve = [&](std::size_t thread) {
    for (pollfd waiting{requests.get(), POLLIN}; !over;) {
      std::string name(name_bytes, '\0');
      if (poll(&waiting, 1, 50) > 0 &&
          read(requests.get(), name.data(), name.size()) == std::ssize(name))
        answer(home / name, reducer, thread);
    }
  };
  std::vector<std::future<void>> servers;
  supervisor::ProcessEnd end;
  {
    const std::shared_ptr<void> stopper(nullptr, [&](void*) { over = true; });
    for (std::size_t thread = 0; thread < reducer.threads(); ++thread)
      servers.push_back(std::async(std::launch::async, serve, thread));
    end = supervisor::Child(supervisor, {.argv = supervisor::searched_on_path(argv),
                                         .environment = environment,
                                         .folder = home,
                                         .timeout = limit,
                                         .trace = false})
              .wait();
  }
  for (auto& server : servers) server.get();
  if (end.cause == supervisor::ProcessEnd::Cause::exited && end.exit_code != 0)
    throw CviseFailed(printable_line(
        end.output.substr(end.output.size() - std::min<std::size_t>(end.output.size(), 300))));
}

}  // namespace clbench::shrink
