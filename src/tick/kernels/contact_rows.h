/* The rows of a batch of contacts.
 *
 * A manifold's rows are solved in turn, each seeing the changes before it. That could be done by
 * moving copies of the two bodies; it is cheaper to keep how much each row's impulse changes each
 * later row's speed, its coupling. Then the loop needs no mass and no matrix. */
#ifndef ZOE_TICK_KERNELS_CONTACT_ROWS_H
#define ZOE_TICK_KERNELS_CONTACT_ROWS_H

#include "tick/kernels/wide_kernels.h"

/* The angular part of a row: what a unit impulse does to each body's scaled spin. */
typedef struct levers {
    wide3 a, b;
} levers;

/* Friction acts at the middle of the patch, within a circle. */
typedef struct head_rows {
    batch_ends ends;
    wide3 normal;
    wide share;
    wide3 tangents[2];
    levers grip_levers[2];
    wide grip_step, friction;
    wide grip[2];
    wide closing;   /* The pair's acceleration towards each other, as the first substep saw it. */
    wide least_gap; /* In the last substep. */
} head_rows;

typedef struct point_rows {
    levers levers;
    wide gap, impulse, total;
    wide step;
    union {
        struct {
            wide give; /* The softness of an overlap. */
            wide to_grip[2];
        };
        struct { /* The substeps are over when these are set. */
            wide target;
            wide extra, previous;
        };
    };
    wide self, speed; /* Its coupling with itself, and its speed as the tick began. */
} point_rows;

/* For two points or more, and for full rows. */
typedef struct patch_rows {
    levers twist_levers;
    wide twist_step, twist_radius, twist;
    wide twist_to_grip[2];
    wide to_twist[MANIFOLD_POINTS];
    wide couplings[6]; /* Between points. */
    wide row_sums[MANIFOLD_POINTS];
    wide common_step;
} patch_rows;

/* The speeds that a kinematic body or a conveyor adds to each row, and rolling resistance. */
typedef struct full_rows {
    wide point_drive[MANIFOLD_POINTS], grip_drive[2], twist_drive, roll_drive[2];
    levers roll_levers[2];
    wide roll_step, roll_radius;
    wide roll[2];
} full_rows;

typedef struct contact_rows {
    head_rows *head;
    point_rows *points;
    patch_rows *patch;
    full_rows *full;
    uint32_t count;
    bool has_patch, is_full;
} contact_rows;

ALWAYS_INLINE uint32_t point_count(row_kind kind) {
    return kind % MANIFOLD_POINTS + 1;
}

ALWAYS_INLINE size_t contact_bytes(row_kind kind) {
    return sizeof(head_rows) + point_count(kind) * sizeof(point_rows) +
           (kind != ROWS_1 ? sizeof(patch_rows) : 0) +
           (kind >= ROWS_FULL_1 ? sizeof(full_rows) : 0);
}

ALWAYS_INLINE contact_rows rows_of(const batches *run, uint32_t batch, row_kind kind, bool full) {
    contact_rows r = {
        .count = point_count(kind), .has_patch = full || kind != ROWS_1, .is_full = full};
    r.head = (head_rows *)(run->rows + batch * contact_bytes(kind));
    r.points = (point_rows *)(r.head + 1);
    r.patch = (patch_rows *)(r.points + r.count);
    r.full = full ? (full_rows *)(r.patch + 1) : NULL;
    return r;
}

/* For each batch, calls `pass(run, batch, rows, number)`, compiled apart for each common kind. */
#define EACH_BATCH_OF(kind, full, pass, run, number)        \
    for (uint32_t batch = 0; batch < (run)->count; batch++) \
    pass(run, batch, rows_of(run, batch, kind, full), number)
#define EACH_CONTACT_BATCH(pass, run, number)                    \
    do {                                                         \
        if ((run)->kind == ROWS_1)                               \
            EACH_BATCH_OF(ROWS_1, false, pass, run, number);     \
        else if ((run)->kind == ROWS_2)                          \
            EACH_BATCH_OF(ROWS_2, false, pass, run, number);     \
        else if ((run)->kind == ROWS_3)                          \
            EACH_BATCH_OF(ROWS_3, false, pass, run, number);     \
        else if ((run)->kind == ROWS_4)                          \
            EACH_BATCH_OF(ROWS_4, false, pass, run, number);     \
        else                                                     \
            EACH_BATCH_OF((run)->kind, true, pass, run, number); \
    } while (0)

/* A loop over a manifold's points that unrolls whole. */
#define EACH_POINT(i, first, count) \
    UNROLL for (uint32_t i = first; i < MANIFOLD_POINTS; i++) if (i < (count))

/* The place in `couplings` of points i and j, where i < j. */
ALWAYS_INLINE uint32_t pair_index(uint32_t i, uint32_t j) {
    return j * (j - 1) / 2 + i;
}

ALWAYS_INLINE wide lever_speed(const levers *l, wide3 spin_a, wide3 spin_b) {
    return w3_dot(l->a, spin_a) + w3_dot(l->b, spin_b);
}

ALWAYS_INLINE levers levers_scaled(const levers *l, wide impulse) {
    return (levers){w3_scale(l->a, impulse), w3_scale(l->b, impulse)};
}

ALWAYS_INLINE levers levers_step(levers sum, const levers *l, wide impulse) {
    return (levers){w3_step(sum.a, l->a, impulse), w3_step(sum.b, l->b, impulse)};
}

/* Shortens a pair of impulses to lie within a circle. */
ALWAYS_INLINE void within_circle(wide impulses[2], wide radius) {
    wide length = w_sqrt(impulses[0] * impulses[0] + impulses[1] * impulses[1]);
    wide scale = w_min(radius / w_max(length, w_all(1e-30F)), w_all(1));
    impulses[0] *= scale;
    impulses[1] *= scale;
}

/* Emits the whole of every row's impulse, not its change. */
ALWAYS_INLINE void emit_contacts(contact_rows r, delta_pair *deltas) {
    const head_rows *head = r.head;
    wide pressure = r.points[0].impulse;
    levers turn = levers_scaled(&r.points[0].levers, pressure);
    EACH_POINT(i, 1, r.count) {
        pressure += r.points[i].impulse;
        turn = levers_step(turn, &r.points[i].levers, r.points[i].impulse);
    }
    wide3 push = w3_scale(head->normal, pressure);
    UNROLL for (uint32_t k = 0; k < 2; k++) {
        push = w3_step(push, head->tangents[k], head->grip[k]);
        turn = levers_step(turn, &head->grip_levers[k], head->grip[k]);
        if (r.is_full)
            turn = levers_step(turn, &r.full->roll_levers[k], r.full->roll[k]);
    }
    if (r.has_patch)
        turn = levers_step(turn, &r.patch->twist_levers, r.patch->twist);
    emit_linear(deltas, push, w_all(0));
    emit_angular(deltas, turn.a, turn.b);
}

/* The speed at which a point met, or would have, with `fallen` of its gap closed by then. */
ALWAYS_INLINE wide impact_speed(const point_rows *point, wide closing, wide fallen) {
    return w_sqrt(w_max(point->speed * point->speed + 2.0F * closing * fallen, w_all(0)));
}

/* Padding reads this. */
ALWAYS_INLINE records contact_records(const batches *run, uint32_t batch) {
    static const contact none = {.normal = {0, 1, 0}};
    const lane *lanes = run->lanes + (size_t)batch * LANES;
    records r;
    for (uint32_t k = 0; k < LANES; k++)
        r.at[k] =
            lanes[k].item == NO_INDEX ? &none : &run->stage->plan->tick->contacts[lanes[k].item];
    return r;
}

#endif
