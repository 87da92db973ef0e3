#include <cstdlib>

#include "plans/device_limits.hpp"
#include "workloads/judge.hpp"
#include "workloads/piglit/recipe.hpp"

namespace {

using namespace clbench;

void plan_and_check(std::string_view text, const char* file) {
  const Recipe recipe = workloads::piglit::recipe_of(
      workloads::piglit::parse_program_test(text, file), DeviceFacts{});
  const auto* plan = std::get_if<Plan>(&recipe);
  if (plan == nullptr || device_bytes(*plan) > (1 << 20)) return;
  Outputs outputs;
  for (const Buffer& buffer : plan->buffers) outputs.buffers.push_back(initial_bytes(buffer));
  workloads::Judge(*plan).compare(outputs, {});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  // The C library's regcomp takes exponential time on patterns such as a++++++++.
  if (strcasestr(std::string(text).c_str(), "_regex") != nullptr) return 0;
  if (text.find('\0') != std::string_view::npos) return 0;  // read_text refuses these
  for (const char* file : {"/nonexistent/fuzz.cl", "/nonexistent/fuzz.program_test"}) {
    try {
      plan_and_check(text, file);
    } catch (const InputError& error) {
      if (*error.what() == '\0') std::abort();
    }
  }
  return 0;
}
