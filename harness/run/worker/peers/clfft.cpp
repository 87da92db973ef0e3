#include "harness/run/worker/peers/clfft.hpp"

#include <clFFT.h>

#include <memory>

#include "harness/run/worker/peers/library.hpp"

#ifdef __APPLE__
constexpr const char* clfft_file = "libclFFT.2.dylib";
#else
constexpr const char* clfft_file = "libclFFT.so.2";
#endif

#define CLFFT_FUNCTION(name) library_function<decltype(name)>(session, clfft_file, #name)
#define CLFFT_CALL(name, ...) \
  require_clfft(session, #name, [&] { return CLFFT_FUNCTION(name)(__VA_ARGS__); })

namespace clbench::worker {
namespace {

template <class Call>
void require_clfft(opencl::Session& session, const char* name, Call call) {
  session.announce(name);
  const clfftStatus code = call();
  // clFFT does not fit every kernel to a small device, which is no fault of the driver's.
  if (code == CLFFT_NOTIMPLEMENTED || code == CLFFT_INVALID_WORK_GROUP_SIZE ||
      code == CLFFT_INVALID_WORK_ITEM_SIZE) {
    throw session.ending(Status::skip,
                         "clFFT has no transform of this size for the device's limits");
  }
  session.require(code);
}

/// clFFT's state belongs to the process, and tearing it down twice frees it twice. Without a
/// teardown, an exit handler would release its kernels, perhaps after the driver's own.
std::shared_ptr<void> clfft_in_use(opencl::Session& session) {
  static std::weak_ptr<void> users;
  if (!users.expired()) return users.lock();
  clfftSetupData setup{};
  clfftInitSetupData(&setup);
  CLFFT_CALL(clfftSetup, &setup);
  std::shared_ptr<void> use(nullptr, [end = CLFFT_FUNCTION(clfftTeardown)](void*) { end(); });
  users = use;
  return use;
}

}  // namespace

PeerStep prepare_clfft_2d(const LibraryCall& call, opencl::Session& session,
                          const cl::CommandQueue& queue, const std::vector<cl::Buffer>& buffers) {
  const std::shared_ptr<void> library = clfft_in_use(session);
  const std::array<std::size_t, 2> lengths{call.sizes.at("n"), call.sizes.at("n")};
  cl::CommandQueue own_queue = queue;
  clfftPlanHandle plan = 0;
  CLFFT_CALL(clfftCreateDefaultPlan, &plan, queue.getInfo<CL_QUEUE_CONTEXT>()(), CLFFT_2D,
             lengths.data());
  CLFFT_CALL(clfftSetPlanPrecision, plan,
             call.sizes.at("bits") == 64 ? CLFFT_DOUBLE : CLFFT_SINGLE);
  CLFFT_CALL(clfftSetLayout, plan, CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_PLANAR);
  CLFFT_CALL(clfftSetResultLocation, plan, buffers.size() == 2 ? CLFFT_INPLACE : CLFFT_OUTOFPLACE);
  CLFFT_CALL(clfftSetPlanScale, plan, CLFFT_BACKWARD, 1);
  CLFFT_CALL(clfftBakePlan, plan, 1, &own_queue(), nullptr, nullptr);

  const clfftDirection direction = call.sizes.at("inverse") == 0 ? CLFFT_FORWARD : CLFFT_BACKWARD;
  return
      [=, &session, kept = library, transform = CLFFT_FUNCTION(clfftEnqueueTransform)]() mutable {
        std::array planes{buffers.at(0)(), buffers.at(1)(), buffers.at(buffers.size() - 2)(),
                          buffers.back()()};
        require_clfft(session, "clfftEnqueueTransform", [&] {
          return transform(plan, direction, 1, &own_queue(), 0, nullptr, nullptr, planes.data(),
                           &planes[2], nullptr);
        });
      };
}

}  // namespace clbench::worker
