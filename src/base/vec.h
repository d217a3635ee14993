/* Vectors, rotations and boxes. Every operation here is a fixed sequence of exactly rounded IEEE
 * operations, so it gives the same bits on every machine. */
#ifndef ZOE_BASE_VEC_H
#define ZOE_BASE_VEC_H

#include <float.h>
#include <math.h>
#include <zoetrope/types.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Zoetrope cannot give the same bits everywhere under fast-math"
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Zoetrope needs float and double arithmetic without excess precision"
#endif
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Zoetrope supports little-endian machines only"
#endif

/* MinGW's library takes roots on the x87, which rounds a double twice. Its macros draw warnings. */
#ifdef __MINGW32__
#undef isfinite
#undef isnan
#undef signbit
#define isfinite(x) __builtin_isfinite(x)
#define isnan(x) __builtin_isnan(x)
#define signbit(x) __builtin_signbit(x)
#define sqrt(x) __builtin_sqrt(x)
#define sqrtf(x) __builtin_sqrtf(x)
#endif

/* A sanitizer multiplies the code of each inlined copy. With all of them a kernel takes minutes to
 * compile, and with none it runs at a third of the speed. */
#ifdef SANITIZED_KERNEL
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PI_F 3.14159265358979323846F

typedef zoe_vec3 vec3;
typedef zoe_position dvec3;
typedef zoe_quat quat;

/* Three columns: the images of the x, y and z axes. */
typedef struct mat3 {
    vec3 x, y, z;
} mat3;

typedef struct aabb {
    vec3 min, max;
} aabb;

/* Compare and select: fminf and fmaxf treat signed zeros differently from machine to machine. */
static inline float min_f(float a, float b) {
    return a < b ? a : b;
}
static inline float max_f(float a, float b) {
    return a > b ? a : b;
}
static inline float clamp_f(float x, float low, float high) {
    return min_f(max_f(x, low), high);
}
/* A choice that no branch could guess. Compilers would make one of `?:`. */
static inline uint32_t pick_u(bool first, uint32_t a, uint32_t b) {
    return b ^ ((a ^ b) & -(uint32_t)first);
}
static inline uint32_t min_u(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}
static inline uint32_t max_u(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline vec3 v3(float x, float y, float z) {
    return (vec3){x, y, z};
}
static inline vec3 v3_all(float s) {
    return (vec3){s, s, s};
}
static inline vec3 v3_axis(uint32_t axis) {
    return v3(axis == 0 ? 1.0F : 0, axis == 1 ? 1.0F : 0, axis == 2 ? 1.0F : 0);
}
static inline vec3 v3_add(vec3 a, vec3 b) {
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline vec3 v3_sub(vec3 a, vec3 b) {
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline vec3 v3_mul(vec3 a, vec3 b) {
    return v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline vec3 v3_scale(vec3 a, float s) {
    return v3(a.x * s, a.y * s, a.z * s);
}
static inline vec3 v3_neg(vec3 a) {
    return v3(-a.x, -a.y, -a.z);
}
static inline vec3 v3_abs(vec3 a) {
    return v3(fabsf(a.x), fabsf(a.y), fabsf(a.z));
}
/* a + b * s */
static inline vec3 v3_step(vec3 a, vec3 b, float s) {
    return v3_add(a, v3_scale(b, s));
}
static inline float v3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline float v3_length(vec3 a) {
    return sqrtf(v3_dot(a, a));
}
static inline float v3_largest(vec3 a) {
    return max_f(a.x, max_f(a.y, a.z));
}
/* The first, of equals. */
static inline uint32_t largest_axis(vec3 v) {
    return pick_u((v.x >= v.y) & (v.x >= v.z), 0, 2 - (v.y >= v.z));
}
static inline bool v3_is_zero(vec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}
static inline float v3_at(vec3 a, uint32_t axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}
static inline vec3 v3_min(vec3 a, vec3 b) {
    return v3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}
static inline vec3 v3_max(vec3 a, vec3 b) {
    return v3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}
static inline vec3 v3_cross(vec3 a, vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* `a` at unit length, or `fallback` if it is too short to have a direction. */
/* For a vector whose square may not fit a float. */
static inline double v3_great_length(vec3 a) {
    double x = (double)a.x;
    double y = (double)a.y;
    double z = (double)a.z;
    return sqrt(x * x + y * y + z * z);
}

static inline vec3 v3_unit_or(vec3 a, vec3 fallback) {
    float square = v3_dot(a, a);
    return square > 1e-30F ? v3_scale(a, 1 / sqrtf(square)) : fallback;
}

/* `v`, shortened if it is longer than `length`. */
static inline vec3 v3_at_most(vec3 v, float length) {
    float square = v3_dot(v, v);
    return square > length * length ? v3_scale(v, length / sqrtf(square) * 0.999999F) : v;
}

/* Some unit vector at right angles to the unit vector `n`. */
static inline vec3 v3_perpendicular(vec3 n) {
    vec3 across = fabsf(n.x) > 0.6F ? v3(n.y, -n.x, 0) : v3(0, n.z, -n.y);
    return v3_scale(across, 1 / v3_length(across));
}

static inline dvec3 dv3_add(dvec3 p, vec3 d) {
    return (dvec3){p.x + (double)d.x, p.y + (double)d.y, p.z + (double)d.z};
}

static inline bool position_is_in_range(const dvec3 *p) {
    return fabs(p->x) <= ZOE_MAX_POSITION && fabs(p->y) <= ZOE_MAX_POSITION &&
           fabs(p->z) <= ZOE_MAX_POSITION;
}

/* a - b, rounded once, so that it is as exact far from the origin as near it. */
static inline vec3 dv3_sub(dvec3 a, dvec3 b) {
    return v3((float)(a.x - b.x), (float)(a.y - b.y), (float)(a.z - b.z));
}

static inline quat quat_identity(void) {
    return (quat){0, 0, 0, 1};
}
static inline vec3 quat_vector(quat q) {
    return v3(q.x, q.y, q.z);
}
static inline quat quat_inverse(quat q) {
    return (quat){-q.x, -q.y, -q.z, q.w};
}
static inline float quat_dot(quat a, quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/* The rotation b followed by the rotation a. */
static inline quat quat_mul(quat a, quat b) {
    return (quat){a.w * b.x + a.x * b.w + (a.y * b.z - a.z * b.y),
                  a.w * b.y + a.y * b.w + (a.z * b.x - a.x * b.z),
                  a.w * b.z + a.z * b.w + (a.x * b.y - a.y * b.x),
                  a.w * b.w - (a.x * b.x + a.y * b.y + a.z * b.z)};
}

static inline quat quat_unit(quat q) {
    float s = 1 / sqrtf(quat_dot(q, q));
    return (quat){q.x * s, q.y * s, q.z * s, q.w * s};
}

static inline vec3 quat_rotate(quat q, vec3 v) {
    vec3 twice = v3_scale(v3_cross(quat_vector(q), v), 2);
    return v3_add(v3_step(v, twice, q.w), v3_cross(quat_vector(q), twice));
}

static inline vec3 quat_unrotate(quat q, vec3 v) {
    return quat_rotate(quat_inverse(q), v);
}

static inline mat3 mat3_from_quat(quat q) {
    float x = q.x + q.x;
    float y = q.y + q.y;
    float z = q.z + q.z;
    return (mat3){{1 - (q.y * y + q.z * z), q.x * y + q.w * z, q.x * z - q.w * y},
                  {q.x * y - q.w * z, 1 - (q.x * x + q.z * z), q.y * z + q.w * x},
                  {q.x * z + q.w * y, q.y * z - q.w * x, 1 - (q.x * x + q.y * y)}};
}

static inline vec3 mat3_apply(const mat3 *m, vec3 v) {
    return v3_step(v3_step(v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

/* Applies the transpose, which undoes a rotation. */
static inline vec3 mat3_unapply(const mat3 *m, vec3 v) {
    return v3(v3_dot(m->x, v), v3_dot(m->y, v), v3_dot(m->z, v));
}

static inline aabb aabb_empty(void) {
    return (aabb){v3_all(FLT_MAX), v3_all(-FLT_MAX)};
}
static inline aabb aabb_union(aabb a, aabb b) {
    return (aabb){v3_min(a.min, b.min), v3_max(a.max, b.max)};
}
static inline aabb aabb_grow(aabb a, float by) {
    return (aabb){v3_sub(a.min, v3_all(by)), v3_add(a.max, v3_all(by))};
}

static inline bool aabb_meets(const aabb *a, const aabb *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

/* A float a little below, or above, `x`. */
static inline float float_below(double x) {
    return (float)(x - fabs(x) * 0x1p-22);
}
static inline float float_above(double x) {
    return (float)(x + fabs(x) * 0x1p-22);
}

/* A box that is given relative to `origin`, in the world's coordinates, rounded outward. */
static inline aabb aabb_at(dvec3 origin, aabb box) {
    dvec3 low = dv3_add(origin, box.min);
    dvec3 high = dv3_add(origin, box.max);
    return (aabb){{float_below(low.x), float_below(low.y), float_below(low.z)},
                  {float_above(high.x), float_above(high.y), float_above(high.z)}};
}

#endif
