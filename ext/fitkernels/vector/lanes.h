/* The vector operations that tiles.h is written in, for the KIND and BITS that paths.c has set.
 *
 * D(op) works on DOUBLES and F(op) on FLOATS, under Intel's names. MULADD may fuse or not.
 * AT_MOST(a, b) gives one bit a lane. Included once a path, so there is no include guard. */

#undef DOUBLES
#undef FLOATS
#undef PREFIX
#undef MULADD
#undef AT_MOST

#if KIND == INTEL
#define DOUBLES JOIN(__m, BITS, d)
#define FLOATS JOIN(__m, BITS, )
#if BITS == 512
#define PREFIX _mm512_
#define MULADD(T, a, b, c) T(fmadd)(a, b, c)
#define AT_MOST(T, a, b) JOIN(_mm512_cmp, SUFFIX_##T, _mask)(a, b, _CMP_LE_OQ)
#elif BITS == 256
#define PREFIX _mm256_
#define MULADD(T, a, b, c) T(fmadd)(a, b, c)
#define AT_MOST(T, a, b) T(movemask)(T(cmp)(a, b, _CMP_LE_OQ))
#else
#define PREFIX _mm_
#define MULADD(T, a, b, c) T(add)(T(mul)(a, b), c)
#define AT_MOST(T, a, b) T(movemask)(T(cmple)(a, b))
#endif

#elif KIND == NEON
#define DOUBLES float64x2_t
#define FLOATS float32x4_t
#define PREFIX neon_
#define MULADD(T, a, b, c) T(addmul)(c, a, b)
#define AT_MOST(T, a, b) T(at_most)(a, b)
#define neon_loadu_pd vld1q_f64
#define neon_loadu_ps vld1q_f32
#define neon_storeu_pd vst1q_f64
#define neon_storeu_ps vst1q_f32
#define neon_set1_pd vdupq_n_f64
#define neon_set1_ps vdupq_n_f32
#define neon_add_pd vaddq_f64
#define neon_sub_pd vsubq_f64
#define neon_sub_ps vsubq_f32
#define neon_mul_pd vmulq_f64
#define neon_min_ps vminq_f32
#define neon_sqrt_pd vsqrtq_f64
#define neon_addmul_pd vfmaq_f64
#define neon_addmul_ps vfmaq_f32
static inline uint32_t neon_at_most_pd(DOUBLES a, DOUBLES b) {
    static const uint64_t bits[] = {1, 2};
    return (uint32_t)vaddvq_u64(vandq_u64(vcleq_f64(a, b), vld1q_u64(bits)));
}
static inline uint32_t neon_at_most_ps(FLOATS a, FLOATS b) {
    static const uint32_t bits[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcleq_f32(a, b), vld1q_u32(bits)));
}

#else /* PLAIN: arrays of any width, for any processor */
#define DOUBLES plain_doubles
#define FLOATS plain_floats
#define PREFIX plain_
#define MULADD(T, a, b, c) T(add)(T(mul)(a, b), c)
#define AT_MOST(T, a, b) T(at_most)(a, b)
#define EACH_LANE(real) for (size_t i = 0; i < BITS / 8 / sizeof(real); i++)
#define LANEWISE(V, real, signature, value) \
    static inline V signature { V r; EACH_LANE(real) r.at[i] = (real)(value); return r; }
#define OPERATIONS(T, V, real)                                            \
    typedef struct { real at[BITS / 8 / sizeof(real)]; } V;               \
    LANEWISE(V, real, T(loadu)(const real *from), from[i])                \
    LANEWISE(V, real, T(set1)(real value), value)                         \
    LANEWISE(V, real, T(add)(V a, V b), a.at[i] + b.at[i])                \
    LANEWISE(V, real, T(sub)(V a, V b), a.at[i] - b.at[i])                \
    LANEWISE(V, real, T(mul)(V a, V b), a.at[i] * b.at[i])                \
    LANEWISE(V, real, T(min)(V a, V b), a.at[i] < b.at[i] ? a.at[i] : b.at[i]) \
    LANEWISE(V, real, T(sqrt)(V a), sqrt(a.at[i]))                        \
    static inline void T(storeu)(real *to, V a) { EACH_LANE(real) to[i] = a.at[i]; } \
    static inline uint32_t T(at_most)(V a, V b) {                         \
        uint32_t bits = 0;                                                \
        EACH_LANE(real) bits |= (uint32_t)(a.at[i] <= b.at[i]) << i;      \
        return bits;                                                      \
    }
OPERATIONS(D, DOUBLES, double)
OPERATIONS(F, FLOATS, float)
#endif
