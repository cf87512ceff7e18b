/* What Cython sees of the C code. A path is the loops of tiles.h for one instruction set. */
#ifndef FITKERNELS_PATHS_H
#define FITKERNELS_PATHS_H

#include <stddef.h>
#include <stdint.h>

enum { ROWS = 6, BUNDLE = 32, MOST_LANES = 8, MOST_PATHS = 4 };

/* Underflow may have cost digits in a squared distance up to this. */
#define TINY_SQUARE 1e-280

typedef struct {
    const char *name;
    ptrdiff_t lanes; /* doubles in a vector */
    uint32_t (*distances)(const double *, const double *, ptrdiff_t, double, ptrdiff_t, ptrdiff_t,
                          double *, ptrdiff_t, uint32_t *);
    ptrdiff_t (*sieve)(const float *, const float *, const float *, ptrdiff_t, ptrdiff_t, float *,
                       uint32_t *);
    uint32_t (*bundle)(const double *, const double *, ptrdiff_t, ptrdiff_t, double, double *);
    void (*line)(const double *, const double *, ptrdiff_t, ptrdiff_t, double *);
} Path;

/* Lists the paths that can run here, fastest first, and returns their number. */
int usable_paths(const Path **paths);

#if defined(__GNUC__) || defined(__clang__)
#define prefetch(address) __builtin_prefetch(address)
#define lowest_bit(mask) __builtin_ctz(mask)
#else /* MSVC */
#include <intrin.h>
#define prefetch(address) ((void)(address))
static inline int lowest_bit(uint32_t mask) {
    unsigned long bit;
    _BitScanForward(&bit, mask);
    return (int)bit;
}
#endif

#endif
