// The head of every program that comes in two precisions.

#if REAL_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

typedef REAL real;
typedef JOIN(REAL, 2) real2;
typedef JOIN(REAL, 4) real4;

// The CPU shape's vector.
#ifdef LANES
typedef JOIN(REAL, LANES) realv;
#define load_lanes(pointer) JOIN(vload, LANES)(0, pointer)
#define store_lanes(value, pointer) JOIN(vstore, LANES)(value, 0, pointer)
#define aligned_lanes(pointer) (*(global const realv*)(pointer))
#endif

// For functions whose arrays belong in registers, which only inlining and unrolling achieve.
// They take no `restrict` pointers: inlining those leaves an intrinsic that Oclgrind cannot run.
#if __OPENCL_C_VERSION__ >= 120
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")
