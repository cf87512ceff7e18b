/* The innermost loops, written once for every width. paths.c includes this file once a path.
 *
 * A tile pairs ROWS rows with two vectors of rows, which fills 12 of the 16 registers that the
 * smallest instruction set has. Both come as panels: see distances/panels.pxi. */

#include "lanes.h"

#define ND (BITS / 64) /* doubles in a vector */
#define NF (BITS / 32) /* floats in a vector */
#define EACH_ROW(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5)
#define BOTH_AT_MOST(T, lanes, low, low_limit, high, high_limit) \
    ((uint32_t)AT_MOST(T, low, low_limit) | (uint32_t)AT_MOST(T, high, high_limit) << (lanes))

/* Writes at least `rows` by `columns` of a tile of distances, and returns whether any is in doubt.
 * With a tolerance of 0 it sums squared differences. Otherwise it expands the square, and a
 * result is in doubt unless it exceeds tolerance * (|a|^2 + |b|^2). */
TARGET static uint32_t NAMED(distances)(const double *a, const double *b, ptrdiff_t d,
                                        double tolerance, ptrdiff_t rows, ptrdiff_t columns,
                                        double *out, ptrdiff_t stride, uint32_t *doubts) {
    const DOUBLES zero = D(set1)(0), tiny = D(set1)(TINY_SQUARE);
    uint32_t any = 0;
#define START(r) DOUBLES low##r = zero, high##r = zero;
#define SWEEP(STEP)                                                       \
    for (ptrdiff_t f = 0; f < d; f++, a += ROWS, b += 2 * ND) {           \
        const DOUBLES b_low = D(loadu)(b), b_high = D(loadu)(b + ND);     \
        EACH_ROW(STEP)                                                    \
    }
#define DIFFERENCE(r) {                                                   \
        const DOUBLES x = D(set1)(a[r]), u = D(sub)(x, b_low), v = D(sub)(x, b_high); \
        low##r = MULADD(D, u, u, low##r);                                 \
        high##r = MULADD(D, v, v, high##r);                               \
    }
#define PRODUCT(r) {                                                      \
        const DOUBLES x = D(set1)(a[r]);                                  \
        low##r = MULADD(D, x, b_low, low##r);                             \
        high##r = MULADD(D, x, b_high, high##r);                          \
    }
#define FINISH(r, low_floor, high_floor)                                  \
    any |= doubts[r] = BOTH_AT_MOST(D, ND, low##r, low_floor, high##r, high_floor); \
    D(storeu)(out + r * stride, D(sqrt)(low##r));                         \
    if (columns > ND) D(storeu)(out + r * stride + ND, D(sqrt)(high##r));
#define FINISH_DIFFERENCE(r) if (r < rows) { FINISH(r, tiny, tiny) }
#define FINISH_PRODUCT(r) if (r < rows) {                                 \
        const DOUBLES x = D(set1)(a[r]), share = D(set1)(tolerance), twice = D(set1)(-2); \
        const DOUBLES u = D(add)(x, D(loadu)(b)), v = D(add)(x, D(loadu)(b + ND)); \
        low##r = MULADD(D, twice, low##r, u);                             \
        high##r = MULADD(D, twice, high##r, v);                           \
        FINISH(r, MULADD(D, share, u, tiny), MULADD(D, share, v, tiny))   \
    }
    EACH_ROW(START)
    if (tolerance == 0) {
        SWEEP(DIFFERENCE)
        EACH_ROW(FINISH_DIFFERENCE)
    } else {
        SWEEP(PRODUCT)
        EACH_ROW(FINISH_PRODUCT)
    }
    return any;
}

/* Runs through `count` panels until some |b|^2 + a.b is at most its row's limit. Returns that
 * panel's number, with its values and a mask of hits for each row, or `count` if there is none. */
TARGET static ptrdiff_t NAMED(sieve)(const float *queries, const float *limits, const float *b,
                                     ptrdiff_t count, ptrdiff_t d, float *values, uint32_t *hits) {
    for (ptrdiff_t panel = 0; panel < count; panel++, b += 2 * NF) {
        const FLOATS low_norm = F(loadu)(b + d * 2 * NF), high_norm = F(loadu)(b + d * 2 * NF + NF);
        const float *a = queries;
#define FROM_NORMS(r) FLOATS low##r = low_norm, high##r = high_norm;
#define ACCUMULATE(r) {                                                   \
        const FLOATS x = F(set1)(a[r]);                                   \
        low##r = MULADD(F, x, b_low, low##r);                             \
        high##r = MULADD(F, x, b_high, high##r);                          \
    }
#define EXCESS(r) F(sub)(F(min)(low##r, high##r), F(set1)(limits[r]))
#define REPORT(r) {                                                       \
        const FLOATS limit = F(set1)(limits[r]);                          \
        hits[r] = BOTH_AT_MOST(F, NF, low##r, limit, high##r, limit);     \
        F(storeu)(values + r * 2 * NF, low##r);                           \
        F(storeu)(values + r * 2 * NF + NF, high##r);                     \
    }
        EACH_ROW(FROM_NORMS)
        for (ptrdiff_t f = 0; f < d; f++, a += ROWS, b += 2 * NF) {
            const FLOATS b_low = F(loadu)(b), b_high = F(loadu)(b + NF);
            EACH_ROW(ACCUMULATE)
        }
        FLOATS least = F(min)(F(min)(EXCESS(0), EXCESS(1)), F(min)(EXCESS(2), EXCESS(3)));
        least = F(min)(least, F(min)(EXCESS(4), EXCESS(5)));
        if (AT_MOST(F, least, F(set1)(0))) {
            EACH_ROW(REPORT)
            return panel;
        }
    }
    return count;
}

/* Squared distances from `query` to `count` <= BUNDLE points stored column by column, and a mask
 * of those at most `limit`. It adds from left to right and never fuses, so that every path gives
 * the same bits. It may read up to BUNDLE values past the last column. */
TARGET static uint32_t NAMED(bundle)(const double *query, const double *points, ptrdiff_t count,
                                     ptrdiff_t d, double limit, double *squares) {
    const DOUBLES most = D(set1)(limit);
    uint32_t hits = 0;
    for (ptrdiff_t i = 0; i < count; i += 2 * ND) {
        DOUBLES low = D(set1)(0), high = low;
        for (ptrdiff_t f = 0; f < d; f++) {
            const DOUBLES x = D(set1)(query[f]);
            const DOUBLES u = D(sub)(x, D(loadu)(points + f * count + i));
            const DOUBLES v = D(sub)(x, D(loadu)(points + f * count + i + ND));
            low = D(add)(low, D(mul)(u, u));
            high = D(add)(high, D(mul)(v, v));
        }
        D(storeu)(squares + i, low);
        D(storeu)(squares + i + ND, high);
        hits |= BOTH_AT_MOST(D, ND, low, most, high, most) << i;
    }
    return hits & (UINT32_MAX >> (BUNDLE - count));
}

/* Squared distances from `a` to `count` consecutive rows of d >= ND values, summed in whatever
 * order is quickest. The last vector overlaps the one before, and is masked. */
TARGET static void NAMED(line)(const double *a, const double *b, ptrdiff_t count, ptrdiff_t d,
                               double *squares) {
    static const double ramp[2 * MOST_LANES] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    const ptrdiff_t whole = (d - 1) / ND * ND;
    const DOUBLES fresh = D(loadu)(ramp + MOST_LANES - ND + d - whole);
#define GAP(row, f) D(sub)(D(loadu)(a + (f)), D(loadu)(row + (f)))
#define EACH_OF_FOUR(DO) DO(0) DO(1) DO(2) DO(3)
#define JUST_ONE(DO) DO(0)
#define FROM_TAIL(r)                                                      \
    const double *row##r = b + (i + r) * d;                               \
    DOUBLES sum##r = D(mul)(GAP(row##r, d - ND), fresh);                  \
    sum##r = D(mul)(sum##r, sum##r);
#define ADD_GAP(r) { const DOUBLES u = GAP(row##r, f); sum##r = MULADD(D, u, u, sum##r); }
#define TOTAL(r) {                                                        \
        double lanes[ND];                                                 \
        D(storeu)(lanes, sum##r);                                         \
        for (int half = ND / 2; half; half /= 2)                          \
            for (int j = 0; j < half; j++) lanes[j] += lanes[j + half];   \
        squares[i + r] = lanes[0];                                        \
    }
#define SUM_ROWS(EACH) {                                                  \
        EACH(FROM_TAIL)                                                   \
        for (ptrdiff_t f = 0; f < whole; f += ND) { EACH(ADD_GAP) }       \
        EACH(TOTAL)                                                       \
    }
    ptrdiff_t i = 0;
    for (; i + 4 <= count; i += 4) SUM_ROWS(EACH_OF_FOUR)
    for (; i < count; i++) SUM_ROWS(JUST_ONE)
}

static const Path NAMED(path) = {
    QUOTE(NAME), ND, NAMED(distances), NAMED(sieve), NAMED(bundle), NAMED(line),
};

#undef NAME
#undef KIND
#undef BITS
#undef TARGET
