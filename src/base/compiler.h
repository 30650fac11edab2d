// What the engine asks of the compiler beyond C11: forced inlining, short
// vectors, and a second copy of a hot function for processors with AVX2.
#ifndef DTREE_BASE_COMPILER_H
#define DTREE_BASE_COMPILER_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A loop is specialised by calling an INLINE function with constant arguments.
#define INLINE static inline __attribute__((always_inline))

// The loader picks the copy. AVX2 brings no fused multiply-add, so both copies
// round alike.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define HAS_AVX2_COPIES
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

// Lets the next loop be vectorised, with the named totals kept by lane.
#ifdef _OPENMP
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define SIMD PRAGMA(omp simd)
#define SIMD_SUM(...) PRAGMA(omp simd reduction(+ : __VA_ARGS__))
#define SIMD_ANY(...) PRAGMA(omp simd reduction(| : __VA_ARGS__))
#define SIMD_RANGE(low, high) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
  PRAGMA(omp simd reduction(min : low) reduction(max : high))
#else
#define SIMD
#define SIMD_SUM(...)
#define SIMD_ANY(...)
#define SIMD_RANGE(low, high)
#endif

// These may point anywhere into an array of their element type.
typedef double Double2 __attribute__((vector_size(16), aligned(8), may_alias));
typedef double Double4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t Mask4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t Bits4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef int32_t Int4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int16_t Short16 __attribute__((vector_size(32), aligned(2), may_alias));

// Macros, because a function that passes these vectors has an unstable ABI.
#define AT2(pointer) (*(Double2 *)(pointer))
#define AT4(pointer) (*(Double4 *)(pointer))
#define ALL4(x) ((Double4){(x), (x), (x), (x)})
#define SELECT4(mask, yes, no)                                                 \
  ((Double4)(((Mask4)(mask) & (Mask4)(yes)) | (~(Mask4)(mask) & (Mask4)(no))))
#define MAX4(a, b) SELECT4((a) > (b), a, b)
#define MIN4(a, b) SELECT4((a) < (b), a, b)
#define LARGEST4(v) larger(larger((v)[0], (v)[1]), larger((v)[2], (v)[3]))
#define TOTAL4(v) (((v)[0] + (v)[1]) + ((v)[2] + (v)[3]))

// Older C libraries make calls of isnan() and isfinite().
INLINE bool is_nan(double x) { return __builtin_isnan(x); }
INLINE bool is_finite(double x) { return __builtin_isfinite(x); }

// Unlike fmax() and fmin(), one instruction. A NaN in `a` gives `b`.
INLINE double larger(double a, double b) { return a > b ? a : b; }
INLINE double smaller(double a, double b) { return a < b ? a : b; }
INLINE double clamp(double x, double low, double high) {
  return smaller(larger(x, low), high);
}
INLINE size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
INLINE size_t max_size(size_t a, size_t b) { return a > b ? a : b; }
INLINE size_t blocks_of(size_t count, size_t block) {
  return (count + block - 1) / block;
}

#endif
