// Ways to die, hang or make a mess at a named call.

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <tuple>
#include <utility>

#include "tests/quirk_driver/dispatch.hpp"

namespace quirk {

// These have names of their own because tests look for them in stacks.
int* volatile nowhere = nullptr;

[[gnu::noinline]] void allocate_registers() { *nowhere = 1; }

[[gnu::noinline]] void schedule_instructions() { *nowhere = 2; }

[[gnu::noinline]] int walk_graph(int depth) {
  volatile int frame[64] = {depth};
  return depth < 0 ? 0 : walk_graph(depth + 1) + frame[0];
}

[[gnu::noinline]] void verify_module(const std::string& assertion) {
  std::fprintf(stderr, "quirk: verifier.c:42: verify_module: Assertion `%s' failed.\n",
               assertion.c_str());
  std::abort();
}

[[noreturn, gnu::noinline]] void wait_for_fence() {
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGABRT}) std::signal(signal, SIG_IGN);
  for (;;) pause();
}

namespace {

constexpr int channel = 3;
constexpr std::size_t mebibyte = std::size_t{1} << 20;
const Quirk* ignored_call = nullptr;
const Quirk* stay_dead = nullptr;

void write_all(int file, const std::string& text) {
  if (write(file, text.data(), text.size()) < 0) std::perror("quirk driver");
}

void overflow_stack(const Quirk&) {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, 8 * mebibyte);
  setrlimit(RLIMIT_STACK, &limit);
  walk_graph(0);
}

/// The grandchild leaves the session and is orphaned. It ends by itself should a test fail.
void leave_daemon(const Quirk& quirk) {
  if (fork() != 0) return;
  setsid();
  if (fork() != 0) _exit(0);
  const int file = open(quirk.text(1, "/dev/null").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  write_all(file, std::to_string(getpid()) + "\n");
  std::signal(SIGALRM, SIG_DFL);
  alarm(300);
  wait_for_fence();
}

void flood(const Quirk& quirk) {
  std::string lines(mebibyte, 'x');
  for (std::size_t at = 63; at < lines.size(); at += 64) lines[at] = '\n';
  for (auto left = static_cast<int>(quirk.number(1, 1024)); left > 0; --left) {
    write_all(STDOUT_FILENO, lines);
  }
  write_all(STDOUT_FILENO, "end of the flood\n");
}

void eat_memory(const Quirk& quirk) {
  static auto& eaten = *new std::vector<std::string>;
  while (eaten.size() < static_cast<std::size_t>(quirk.number(1, 512))) {
    eaten.emplace_back(mebibyte, 'x');
  }
}

void handle_own_signal(const Quirk&) {
  const auto before = std::signal(SIGFPE, [](int) {});
  std::raise(SIGFPE);
  std::signal(SIGFPE, before);
}

struct Fault {
  std::string_view name;
  void (*commit)(const Quirk&);
};

constexpr Fault faults[] = {
    {"segv", [](const Quirk&) { allocate_registers(); }},
    {"other-segv", [](const Quirk&) { schedule_instructions(); }},
    {"thread-segv", [](const Quirk&) { std::thread(allocate_registers).join(); }},
    {"segv-at-exit", [](const Quirk&) { std::atexit(allocate_registers); }},
    {"abort", [](const Quirk& quirk) { verify_module(quirk.text(1, "module->valid")); }},
    {"overflow", overflow_stack},
    {"exit", [](const Quirk& quirk) { std::exit(static_cast<int>(quirk.number(1, 0))); }},
    {"hang", [](const Quirk&) { wait_for_fence(); }},
    {"dawdle",
     [](const Quirk& quirk) {
       std::this_thread::sleep_for(std::chrono::duration<double>(quirk.number(1, 1)));
     }},
    {"fork", leave_daemon},
    {"flood", flood},
    {"print", [](const Quirk& quirk) { write_all(STDERR_FILENO, quirk.text(1) + "\n"); }},
    {"eat-memory", eat_memory},
    {"close-channel", [](const Quirk&) { close(channel); }},
    {"garbage", [](const Quirk& quirk) { write_all(channel, quirk.text(1, "\xff{[ junk\n")); }},
    {"sigfpe", handle_own_signal},
    {"error", [](const Quirk&) {}},
};

/// What a call returns for `code`; one that makes an object has the error as its last argument.
template <class Result, class... Arguments>
Result failure(cl_int code, Arguments... arguments) {
  if constexpr (std::is_same_v<Result, cl_int>) {
    return code;
  } else {
    return refuse(code, std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)));
  }
}

}  // namespace

cl_int commit_faults(std::string_view call) {
  if (stay_dead != nullptr && call == "clCreateContext" &&
      access(stay_dead->text(0).c_str(), F_OK) == 0) {
    return CL_DEVICE_NOT_AVAILABLE;
  }
  static auto& committed = *new std::vector<char>(requested().size());
  for (std::size_t index = 0; index < requested().size(); ++index) {
    const Quirk& quirk = requested()[index];
    const auto* fault = std::ranges::find(faults, quirk.name, &Fault::name);
    if (fault == std::end(faults) || quirk.text(0, "clFinish") != call || !armed()) continue;
    if (stay_dead != nullptr) close(creat(stay_dead->text(0).c_str(), 0600));
    if (quirk.name == "error") return static_cast<cl_int>(quirk.number(1, CL_OUT_OF_HOST_MEMORY));
    if (std::exchange(committed[index], 1) == 0 || quirk.name == "dawdle") fault->commit(quirk);
  }
  return CL_SUCCESS;
}

static bool is_ignored(std::string_view call) {
  return ignored_call != nullptr && ignored_call->text(0) == call;
}

#define FAULTS_AT(call)                                                      \
  intercept(table.call, [](auto next, auto... arguments) {                   \
    const cl_int code = commit_faults(#call);                                \
    if (code == CL_SUCCESS && !is_ignored(#call)) return next(arguments...); \
    return failure<decltype(next(arguments...))>(code, arguments...);        \
  })

void install_faults(cl_icd_dispatch& table) {
  for (const Fault& fault : faults) find(fault.name);
  ignored_call = find("ignore");
  stay_dead = find("stay-dead");
  FAULTS_AT(clGetDeviceIDs);
  FAULTS_AT(clCreateContext);
  FAULTS_AT(clCreateCommandQueue);
  FAULTS_AT(clCreateBuffer);
  FAULTS_AT(clCreateProgramWithBinary);
  FAULTS_AT(clBuildProgram);
  FAULTS_AT(clCreateKernel);
  FAULTS_AT(clSetKernelArg);
  FAULTS_AT(clEnqueueWriteBuffer);
  FAULTS_AT(clEnqueueFillBuffer);
  FAULTS_AT(clEnqueueNDRangeKernel);
  FAULTS_AT(clEnqueueReadBuffer);
  FAULTS_AT(clFinish);
  FAULTS_AT(clReleaseMemObject);
  FAULTS_AT(clReleaseContext);
  intercept(table.clCreateProgramWithSource,
            [](auto next, cl_context context, cl_uint count, const char** texts,
               const std::size_t* lengths, cl_int* error) {
              note_source(joined_source(count, texts, lengths));
              return next(context, count, texts, lengths, error);
            });
}

}  // namespace quirk
