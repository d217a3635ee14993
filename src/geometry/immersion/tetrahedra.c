/* Boxes and hulls are exact. A capsule or a cylinder is given flat sides that hold the same volume.
 * Those are turned to face the first plane, so that a log has no favourite side to float on. */
#include "geometry/immersion/tetrahedra.h"

#include "geometry/convex/hull.h"
#include "geometry/triangulate.h"

/* A regular polygon has its circle's area if it is this much wider: sqrt(2 pi / (n sin(2 pi / n))).
 */
#define WIDER_AS_12 1.0233267F
#define WIDER_AS_24 1.0057362F
/* Three bands have the volume of half a ball if they are this much taller: 1 / cos(pi / 12)^2. */
#define TALLER_AS_3 1.0717968F

typedef struct tally {
    const cutting_plane *cuts;
    uint32_t count;
    vec3 apex;         /* Of every tetrahedron: a point inside the shape. */
    float whole, kept; /* Six times their volumes. */
    vec3 moment;       /* Of `kept`, four times over. */
} tally;

static float sixfold_volume(const vec3 p[4]) {
    return fabsf(v3_dot(v3_cross(v3_sub(p[1], p[0]), v3_sub(p[2], p[0])), v3_sub(p[3], p[0])));
}

/* A corner, and how far it is past a plane. */
typedef struct corner {
    vec3 at;
    float height;
} corner;

static vec3 crossing(corner in, corner out) {
    return v3_step(in.at, v3_sub(out.at, in.at), in.height / (in.height - out.height));
}

static void cut(tally *sum, const vec3 p[4], uint32_t number);

/* Each corner of one end is joined to the same of the other. */
static void cut_prism(tally *sum, const vec3 a[3], const vec3 b[3], uint32_t number) {
    cut(sum, (vec3[]){a[0], a[1], a[2], b[0]}, number);
    cut(sum, (vec3[]){a[1], a[2], b[0], b[1]}, number);
    cut(sum, (vec3[]){a[2], b[0], b[1], b[2]}, number);
}

/* Adds what the planes from `number` on leave of a tetrahedron. */
static void cut(tally *sum, const vec3 p[4], uint32_t number) {
    if (number == sum->count) {
        float volume = sixfold_volume(p);
        sum->kept += volume;
        sum->moment = v3_step(sum->moment, v3_add(v3_add(p[0], p[1]), v3_add(p[2], p[3])), volume);
        return;
    }
    const cutting_plane plane = sum->cuts[number++];
    corner c[4] = {0}; /* Those behind the plane come first. */
    uint32_t behind = 0;
    for (uint32_t k = 0, past = 4; k < 4; k++) {
        float height = v3_dot(p[k], plane.normal) - plane.offset;
        c[height < 0 ? behind++ : --past] = (corner){p[k], height};
    }
    if (behind == 1)
        cut(sum,
            (vec3[]){c[0].at, crossing(c[0], c[1]), crossing(c[0], c[2]), crossing(c[0], c[3])},
            number);
    else if (behind == 2)
        cut_prism(sum, (vec3[]){c[0].at, crossing(c[0], c[2]), crossing(c[0], c[3])},
                  (vec3[]){c[1].at, crossing(c[1], c[2]), crossing(c[1], c[3])}, number);
    else if (behind == 3)
        cut_prism(sum, (vec3[]){c[0].at, c[1].at, c[2].at},
                  (vec3[]){crossing(c[0], c[3]), crossing(c[1], c[3]), crossing(c[2], c[3])},
                  number);
    else if (behind == 4)
        cut(sum, p, number);
}

static void add_triangle(tally *sum, vec3 a, vec3 b, vec3 c) {
    const vec3 p[] = {sum->apex, a, b, c};
    sum->whole += sixfold_volume(p);
    cut(sum, p, 0);
}

static void add_box(tally *sum, vec3 half) {
    /* Its corners are numbered by their signs. Six tetrahedra go round the diagonal from 0 to 7. */
    static const uint8_t ring[] = {1, 3, 2, 6, 4, 5, 1};
    vec3 corners[COUNT_OF(ring)];
    for (uint32_t k = 0; k < COUNT_OF(ring); k++)
        corners[k] = v3(ring[k] & 1 ? half.x : -half.x, ring[k] & 2 ? half.y : -half.y,
                        ring[k] & 4 ? half.z : -half.z);
    sum->apex = v3_neg(half);
    for (uint32_t k = 1; k < COUNT_OF(ring); k++)
        add_triangle(sum, half, corners[k - 1], corners[k]);
}

static void add_hull(tally *sum, const hull *solid) {
    sum->apex = solid->middle;
    for (const hull_face *face = solid->faces; face < solid->faces + solid->face_count; face++) {
        const uint8_t *own = solid->corners + face->first;
        for (uint32_t k = 2; k < face->count; k++)
            add_triangle(sum, solid->vertices[own[0]], solid->vertices[own[k - 1]],
                         solid->vertices[own[k]]);
    }
}

/* A point of an outline that is turned about y. */
typedef struct rim {
    float radius, height;
} rim;

static vec3 on_rim(rim of, vec3 out) {
    return v3(out.x * of.radius, of.height, out.z * of.radius);
}

/* The outline starts and ends on the axis. Each side spans `stride` of zoe__step_sine's steps. */
static void add_turned(tally *sum, const rim *outline, uint32_t count, uint32_t stride) {
    const vec3 normal = sum->cuts->normal;
    const vec3 first = v3_unit_or(v3(normal.x, 0, normal.z), v3(1, 0, 0));
    vec3 from = first;
    for (uint32_t step = stride; step <= 4 * QUARTER_TURN_STEPS; step += stride) {
        vec3 to = v3_step(v3_scale(first, zoe__step_sine(step + QUARTER_TURN_STEPS)),
                          v3(first.z, 0, -first.x), zoe__step_sine(step));
        for (const rim *low = outline, *high = low + 1; high < outline + count; low++, high++) {
            if (low->radius > 0)
                add_triangle(sum, on_rim(*low, from), on_rim(*low, to), on_rim(*high, from));
            if (high->radius > 0)
                add_triangle(sum, on_rim(*low, to), on_rim(*high, to), on_rim(*high, from));
        }
        from = to;
    }
}

static void add_cylinder(tally *sum, float radius, float half_height) {
    float wide = WIDER_AS_24 * radius;
    const rim outline[] = {
        {0, -half_height}, {wide, -half_height}, {wide, half_height}, {0, half_height}};
    add_turned(sum, outline, COUNT_OF(outline), 1);
}

static void add_capsule(tally *sum, float radius, float half_height) {
    rim outline[8];
    for (uint32_t k = 0; k < 4; k++) {
        float wide = WIDER_AS_12 * radius * zoe__step_sine(2 * k);
        float high =
            half_height + TALLER_AS_3 * radius * zoe__step_sine(QUARTER_TURN_STEPS - 2 * k);
        outline[k] = (rim){wide, -high};
        outline[7 - k] = (rim){wide, high};
    }
    add_turned(sum, outline, COUNT_OF(outline), 2);
}

immersion zoe__cut_tetrahedra(const zoe_shape *shape, const cutting_plane *cuts, uint32_t count) {
    tally sum = {.cuts = cuts, .count = count};
    if (shape->kind->core == CORE_BOX)
        add_box(&sum, shape->half_extents);
    else if (shape->kind->core == CORE_HULL)
        add_hull(&sum, shape->solid);
    else
        (shape->kind->core == CORE_CYLINDER ? add_cylinder : add_capsule)(&sum, shape->radius,
                                                                          shape->half_extents.y);
    if (!(sum.kept > 1e-30F))
        return (immersion){0};
    return (immersion){shape->volume * min_f(sum.kept / sum.whole, 1),
                       v3_scale(sum.moment, 0.25F / sum.kept)};
}
