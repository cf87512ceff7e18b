/* Compiles tiles.h for each instruction set, and finds those that this processor can run. */

#include "paths.h"

#include <math.h>

#define PLAIN 1
#define INTEL 2
#define NEON 3
#define JOIN_(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_(a, b, c)
#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)
#define NAMED(function) JOIN(NAME, _, function)
#define SUFFIX_D _pd
#define SUFFIX_F _ps
#define D(op) JOIN(PREFIX, op, SUFFIX_D)
#define F(op) JOIN(PREFIX, op, SUFFIX_F)

#if defined(__GNUC__) || defined(__clang__)
#define NEEDS(features) __attribute__((target(features)))
#else /* MSVC allows any intrinsic in any function */
#define NEEDS(features)
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define X86_64
#include <immintrin.h>

#define NAME avx512
#define KIND INTEL
#define BITS 512
#define TARGET NEEDS("avx512f")
#include "tiles.h"

#define NAME avx2
#define KIND INTEL
#define BITS 256
#define TARGET NEEDS("avx2,fma")
#include "tiles.h"

#ifdef _MSC_VER
#include <intrin.h>
/* Whether the processor has FMA and the feature, and the system saves the registers. */
NEEDS("xsave") static int has_feature(int feature_bit, unsigned registers) {
    const int fma_and_xsave = 1 << 12 | 1 << 27;
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & fma_and_xsave) == fma_and_xsave && (extended[1] >> feature_bit & 1) &&
           (_xgetbv(0) & registers) == registers;
}
#define HAS_AVX512 has_feature(16, 0xE6)
#define HAS_AVX2 has_feature(5, 0x06)
#else
#define HAS_AVX512 __builtin_cpu_supports("avx512f")
#define HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#endif

#define KIND INTEL
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#define KIND NEON
#else
#define KIND PLAIN
#endif

#define NAME baseline
#define BITS 128
#define TARGET
#include "tiles.h"

/* Lets tests run the 512-bit tiles on an x86-64 or arm64 processor that has no such vectors. */
#ifdef FITKERNELS_PLAIN_512
#define NAME plain512
#define KIND PLAIN
#define BITS 512
#define TARGET
#include "tiles.h"
#endif

int usable_paths(const Path **paths) {
    int count = 0;
#ifdef X86_64
    if (HAS_AVX512) paths[count++] = &avx512_path;
    if (HAS_AVX2) paths[count++] = &avx2_path;
#endif
    paths[count++] = &baseline_path;
#ifdef FITKERNELS_PLAIN_512
    paths[count++] = &plain512_path;
#endif
    return count;
}
