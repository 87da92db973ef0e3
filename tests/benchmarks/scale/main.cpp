// Times the real `bench` on a long made-up history.

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "results/report/format.hpp"
#include "results/report/table.hpp"
#include "support/stopwatch.hpp"
#include "tests/benchmarks/scale/history.hpp"

namespace clbench::testing {
namespace {

namespace fs = std::filesystem;

/// The wall time and the peak memory of one command, whose output is thrown away.
std::vector<report::Cell> measured(std::vector<std::string> words) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  const Stopwatch command;
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execv(argv.front(), argv.data());
    _exit(2);
  }
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  const double took_ns = command.elapsed_ns();
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1)
    throw std::runtime_error("bench " + words[1] + " failed");
  return {words[1], report::format_duration(took_ns),
          fmt::format("{} MB", usage.ru_maxrss * 1024 / 1000000)};
}

void run_benchmark(const fs::path& bench, const fs::path& folder, int runs, int cases,
                   const std::vector<std::string>& wanted) {
  const fs::path database = folder / fmt::format("history-{}-{}.db", runs, cases);
  if (!fs::exists(database)) {
    const fs::path unfinished = folder / "unfinished.db";
    for (const char* suffix : {"", "-wal", "-shm"}) fs::remove(unfinished.string() + suffix);
    write_history(unfinished, runs, cases);
    fs::rename(unfinished, database);
  }
  const std::vector<std::vector<std::string>> commands = {
      {"show"},
      {"compare", fmt::format("@{}", runs - 1), fmt::format("@{}", runs)},
      {"crashes"},
      {"runs"},
      {"gate"},
      {"history"},
      {"report", "--out", folder / "report"}};
  report::Table table(
      {{"command"}, {"time", report::Align::right}, {"memory", report::Align::right}});
  for (std::vector<std::string> words : commands) {
    if (!wanted.empty() && std::ranges::count(wanted, words.front()) == 0) continue;
    words.insert(words.begin(), bench);
    words.insert(words.end(), {"--db", database});
    table.add_row(measured(words));
  }
  std::cout << fmt::format("{} runs x 8 drivers x {} cases x 100 samples: {} MB\n", runs, cases,
                           fs::file_size(database) / 1000000);
  table.print_text(std::cout, false);
}

}  // namespace
}  // namespace clbench::testing

int main(int argc, char** argv) {
  try {
    if (argc < 4)
      throw std::invalid_argument("usage: scale-benchmark FOLDER RUNS CASES [COMMAND...]");
    clbench::testing::run_benchmark(std::filesystem::path(argv[0]).replace_filename("bench"),
                                    argv[1], std::stoi(argv[2]), std::stoi(argv[3]),
                                    {argv + 4, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
