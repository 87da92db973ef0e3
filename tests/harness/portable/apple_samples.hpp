#pragma once

// Written from the formats' descriptions. None came from a Mac.

#include <string>

namespace clbench::testing {

/// `frames` are JSON objects. The images are the kernel's calls, libc, malloc, a driver, anonymous
/// memory and the worker.
inline std::string ips_report(const std::string& pid, const std::string& frames) {
  return R"({"app_name":"bench-worker","bug_type":"309","os_version":"macOS 14.5 \u002823F79\u0029"}
{
  "pid" : )" +
         pid + R"(,
  "exception" : {"type":"EXC_CRASH","signal":"SIGABRT"},
  "faultingThread" : 1,
  "threads" : [{"id":7,"queue":"com.apple.main-thread","frames":[{"imageOffset":8,"symbol":"__psynch_cvwait","imageIndex":0}]},
               {"id":8,"triggered":true,"name":"builder","frames":[)" +
         frames + R"(]}],
  "usedImages" : [
    {"name":"libsystem_kernel.dylib","path":"\/usr\/lib\/system\/libsystem_kernel.dylib","uuid":"00-11"},
    {"name":"libsystem_c.dylib","path":"\/usr\/lib\/system\/libsystem_c.dylib","uuid":"00-22"},
    {"name":"libsystem_malloc.dylib","path":"\/usr\/lib\/system\/libsystem_malloc.dylib","uuid":"00-33"},
    {"name":"libpocl.2.dylib","path":"\/Users\/USER\/*\/libpocl.2.dylib","uuid":"AB-cd"},
    {"size":0,"source":"A","base":0,"uuid":"00000000-0000-0000-0000-000000000000"},
    {"name":"bench-worker","path":"\/Users\/USER\/*\/bench-worker","uuid":"00-44"}]
})";
}

inline std::string ips_frame(int image, const std::string& symbol) {
  return R"({"imageOffset":4096,"imageIndex":)" + std::to_string(image) + R"(,"symbol":")" +
         symbol + "\"}";
}

inline std::string ips_abort_in(int image, const std::string& symbol) {
  return ips_frame(0, "__pthread_kill") + ',' + ips_frame(1, "abort") + ',' +
         ips_frame(image, symbol) + ',' + ips_frame(5, "main");
}

inline constexpr const char* sample_output =
    R"(Analysis of sampling bench-worker (pid 71) every 10 milliseconds
Process:         bench-worker [71]
----

Call graph:
    90 Thread_501   DispatchQueue_1: com.apple.main-thread  (serial)
    + 90 start  (in dyld) + 2360  [0x18a5de0e0]
    +   90 main  (in bench-worker) + 40  [0x102f8d028]
    +     90 POclFinish  (in libpocl.2.dylib) + 60  [0x103001100]
    +       90 __psynch_cvwait  (in libsystem_kernel.dylib) + 8  [0x18a9299ec]
    90 Thread_502: pool
      90 thread_start  (in libsystem_pthread.dylib) + 8  [0x18a962d34]
        90 ???  (in libpocl.2.dylib)  load address 0x103000000 + 0x2040  [0x103002040]
          70 llvm::PassManager<llvm::Function>::run(llvm::Function&)  (in libLLVM.dylib) + 12  [0x110000100]
          ! 60 pocl::WorkitemLoops::run(llvm::Function&)  (in libpocl.2.dylib) + 4,8,...  [0x103003004,0x103003008,...]
          ! 10 llvm::verify()  (in libLLVM.dylib) + 4  [0x110000200]
          20 other()  (in libpocl.2.dylib) + 4  [0x103004000]
            20 deeper()  (in libpocl.2.dylib) + 4  [0x103005000]

Total number in stack (recursive counted multiple, when >=5):

Binary Images:
       0x102f8c000 -        0x102ffffff +bench-worker (0) <0A0B-0C> /Users/USER/*/bench-worker
       0x103000000 -        0x1030fffff +libpocl.2.dylib (2.15) <AB-CD> /opt/homebrew/lib/libpocl.2.dylib
)";

}  // namespace clbench::testing
