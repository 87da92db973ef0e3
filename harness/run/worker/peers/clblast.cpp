#include "harness/run/worker/peers/clblast.hpp"

#include <clblast_c.h>

#include <memory>

#include "harness/run/worker/peers/library.hpp"

namespace clbench::worker {
namespace {

#ifdef __APPLE__
constexpr const char* clblast_file = "libclblast.1.dylib";
#else
constexpr const char* clblast_file = "libclblast.so.1";
#endif

void require_clblast(const opencl::Session& session, CLBlastStatusCode code) {
  // CLBlast does not fit its kernels to a small device, which is no fault of the driver's.
  if (code == CLBlastInvalidLocalThreadsTotal || code == CLBlastInvalidLocalThreadsDim ||
      code == CLBlastInvalidLocalMemUsage) {
    throw session.ending(Status::skip, "CLBlast needs larger work-groups or more local memory");
  }
  session.require(code);
}

template <class Gemm>
PeerStep clblast_step(const char* gemm_name, const char* scratch_name, const LibraryCall& call,
                      opencl::Session& session, cl::CommandQueue queue,
                      const std::vector<cl::Buffer>& buffers) {
  auto* gemm = library_function<Gemm>(session, clblast_file, gemm_name);
  auto* scratch_size =
      library_function<decltype(CLBlastSGemmTempBufferSize)>(session, clblast_file, scratch_name);
  auto* clear_cache =
      library_function<decltype(CLBlastClearCache)>(session, clblast_file, "CLBlastClearCache");
  // Its programs would otherwise be released by an exit handler, perhaps after the driver's own.
  const std::shared_ptr<void> cache(nullptr, [=](void*) { clear_cache(); });

  const std::size_t m = call.sizes.at("m");
  const std::size_t n = call.sizes.at("n");
  const std::size_t k = call.sizes.at("k");
  // With no scratch buffer of ours, it would allocate one inside each timed call.
  std::size_t bytes = 0;
  session.announce(scratch_name);
  require_clblast(
      session, scratch_size(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k,
                            0, k, 0, n, 0, n, &queue(), &bytes));
  const cl::Buffer scratch = session.create("clCreateBuffer", [&](cl_int* error) {
    return cl::Buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE,
                      std::max<std::size_t>(bytes, 1), nullptr, error);
  });
  return [=, &session, kept = cache]() mutable {
    session.announce(gemm_name);
    require_clblast(session, gemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m,
                                  n, k, 1, buffers[0](), 0, k, buffers[1](), 0, n, 0, buffers[2](),
                                  0, n, &queue(), nullptr, scratch()));
  };
}

}  // namespace

PeerStep prepare_clblast_gemm(const LibraryCall& call, opencl::Session& session,
                              const cl::CommandQueue& queue,
                              const std::vector<cl::Buffer>& buffers) {
  if (call.sizes.at("bits") == 64) {
    return clblast_step<decltype(CLBlastDgemmWithTempBuffer)>(
        "CLBlastDgemmWithTempBuffer", "CLBlastDGemmTempBufferSize", call, session, queue, buffers);
  }
  return clblast_step<decltype(CLBlastSgemmWithTempBuffer)>(
      "CLBlastSgemmWithTempBuffer", "CLBlastSGemmTempBufferSize", call, session, queue, buffers);
}

}  // namespace clbench::worker
