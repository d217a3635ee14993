/* The rows of a batch of contacts.
 *
 * A manifold's points, twist and friction are solved in turn, each seeing the changes before it.
 * That could be done by moving copies of the two bodies; it is cheaper to keep how much each row's
 * impulse changes each later row's speed, its coupling. Then the loop needs no mass and no matrix.
 */
#ifndef ZOE_TICK_SOLVE_CONTACTS_ROWS_H
#define ZOE_TICK_SOLVE_CONTACTS_ROWS_H

#include "tick/solve/shared/wide.h"

/* The angular part of a row: what a unit impulse does to each body's scaled spin. */
typedef struct levers {
    wide3 a, b;
} levers;

/* A batch is these parts in this order, less those that its form has no use for. All that every
 * substep reads comes first, and is fetched ahead. */

typedef struct head_rows {
    batch_ends ends;
    wide3 normal;
    wide share;
    wide tangent_step, friction;
} head_rows;

typedef struct point_rows {
    wide gap;   /* Divided by the substep. */
    wide speed; /* At which it opened in the latest substep. */
    wide impulse, total;
    wide step;
    wide give; /* The softness of an overlap. */
} point_rows;

/* A ball's friction needs no axes: its levers are multiples of the normal's cross product. */
typedef struct ball_rows {
    wide arm_a, arm_b; /* Scaled like spins. */
    wide3 tangent_impulse;
} ball_rows;

typedef struct arm_rows {
    levers levers;
    wide to_tangent[2];
} arm_rows;

/* Friction acts at the middle of the patch, within a circle. */
typedef struct tangent_rows {
    wide3 axes[2];
    levers levers[2];
    wide impulses[2];
} tangent_rows;

/* For two points or more, and for full rows. */
typedef struct patch_rows {
    levers twist_levers;
    wide twist_step, twist_radius, twist;
    wide twist_to_tangent[2];
    wide to_twist[MANIFOLD_POINTS];

    wide row_sums[MANIFOLD_POINTS];
    wide common_step;
} patch_rows;

/* The speeds that a kinematic body or a conveyor adds to each row, and rolling resistance. */
typedef struct full_rows {
    wide point_speeds[MANIFOLD_POINTS], tangent_speeds[2], twist_speed, roll_speeds[2];
    levers roll_levers[2];
    wide roll_step, roll_radius;
    wide roll[2];
} full_rows;

/* What only the start and the end of a tick use. */
typedef struct late_rows {
    wide closing; /* The pair's acceleration towards each other, as the first substep saw it. */
    wide restitution;
    wide pull, unsettled; /* The larger of the two bodies'. */
    struct late_point {
        wide self;       /* Its coupling with itself. */
        wide gap, speed; /* As the tick began. */
        wide target, extra, previous;
    } points[];
} late_rows;

typedef struct contact_rows {
    head_rows *head;
    point_rows *points;
    ball_rows *ball;
    arm_rows *arms;
    tangent_rows *tangent;
    patch_rows *patch;
    full_rows *full;
    late_rows *late;
    wide *couplings; /* Between points; only settling reads them. */
    size_t hot_bytes, bytes;
    uint32_t count;
    bool is_ball, has_patch, is_full;
} contact_rows;

ALWAYS_INLINE void *next_part(char *start, size_t *bytes, size_t size) {
    *bytes += size;
    return start ? start + *bytes - size : NULL;
}

/* With `start` NULL, only the sizes are set. */
ALWAYS_INLINE contact_rows lay_out_rows(char *start, contact_form form, bool full) {
    bool ball = !full && form == FORM_BALL;
    contact_rows r = {
        .count = ball ? 1 : form % MANIFOLD_POINTS + 1, .is_ball = ball, .is_full = full};
    r.has_patch = full || r.count > 1;
    r.head = next_part(start, &r.bytes, sizeof *r.head);
    r.points = next_part(start, &r.bytes, r.count * sizeof *r.points);
    r.ball = next_part(start, &r.bytes, ball ? sizeof *r.ball : 0);
    r.arms = next_part(start, &r.bytes, ball ? 0 : r.count * sizeof *r.arms);
    r.tangent = next_part(start, &r.bytes, ball ? 0 : sizeof *r.tangent);
    r.patch = next_part(start, &r.bytes, r.has_patch ? sizeof *r.patch : 0);
    r.full = next_part(start, &r.bytes, full ? sizeof *r.full : 0);
    r.hot_bytes = r.bytes;
    r.late = next_part(start, &r.bytes, sizeof *r.late + r.count * sizeof *r.late->points);
    r.couplings = next_part(start, &r.bytes, r.count * (r.count - 1) / 2 * sizeof *r.couplings);
    return r;
}

ALWAYS_INLINE size_t contact_bytes(contact_form form) {
    return lay_out_rows(NULL, form, form >= FORM_FULL_1 && form <= FORM_FULL_4).bytes;
}

ALWAYS_INLINE contact_rows rows_of(const batches *run, uint32_t batch, contact_form form,
                                   bool full) {
    char *start = run->rows + batch * contact_bytes(form);
    if (!start)
        __builtin_unreachable();
    return lay_out_rows(start, form, full);
}

/* Asks for a part of a later batch. A pass reads a batch out of order, which the processor's own
 * prefetching cannot follow. */
ALWAYS_INLINE void fetch_ahead(const batches *run, contact_rows r, const void *part, size_t size) {
    if (run->streaming)
        prefetch_bytes(part, r.bytes * (r.bytes < 2048 ? 2048 / r.bytes + 1 : 1), size);
}

/* For each batch, calls `pass(run, batch, rows, number)`, compiled apart for each common form. */
#define EACH_BATCH_OF(form, full, pass, run, number)        \
    for (uint32_t batch = 0; batch < (run)->count; batch++) \
    pass(run, batch, rows_of(run, batch, form, full), number)
#define EACH_CONTACT_BATCH(pass, run, number)                    \
    do {                                                         \
        if ((run)->form == FORM_BALL)                            \
            EACH_BATCH_OF(FORM_BALL, false, pass, run, number);  \
        else if ((run)->form == FORM_1)                          \
            EACH_BATCH_OF(FORM_1, false, pass, run, number);     \
        else if ((run)->form == FORM_2)                          \
            EACH_BATCH_OF(FORM_2, false, pass, run, number);     \
        else if ((run)->form == FORM_3)                          \
            EACH_BATCH_OF(FORM_3, false, pass, run, number);     \
        else if ((run)->form == FORM_4)                          \
            EACH_BATCH_OF(FORM_4, false, pass, run, number);     \
        else                                                     \
            EACH_BATCH_OF((run)->form, true, pass, run, number); \
    } while (0)

/* A loop over a manifold's points that unrolls whole. */
// NOLINTBEGIN(bugprone-macro-parentheses): `i` is a name being declared.
#define EACH_POINT(i, first, count) \
    UNROLL for (uint32_t i = first; i < MANIFOLD_POINTS; i++) if (i < (count))

// NOLINTEND(bugprone-macro-parentheses)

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

/* What the two bodies' spins add to a point's speed. */
ALWAYS_INLINE wide with_spins(contact_rows r, uint32_t point, wide linear, wide3 a, wide3 b) {
    return r.is_ball ? linear : linear + lever_speed(&r.arms[point].levers, a, b);
}

ALWAYS_INLINE wide3 within_sphere(wide3 impulse, wide radius) {
    return w3_scale(
        impulse, w_min(radius / w_max(w_sqrt(w3_dot(impulse, impulse)), w_all(1e-30F)), w_all(1)));
}

ALWAYS_INLINE void emit_ball(contact_rows r, delta_pair *deltas) {
    wide3 torque = w3_cross(r.ball->tangent_impulse, r.head->normal);
    emit_deltas(deltas, w3_step(r.ball->tangent_impulse, r.head->normal, r.points->impulse),
                w_all(0), w3_scale(torque, r.ball->arm_a), w3_scale(torque, r.ball->arm_b));
}

/* Emits the whole of every row's impulse, not its change. */
ALWAYS_INLINE void emit_contacts(contact_rows r, delta_pair *deltas) {
    const head_rows *head = r.head;
    wide pressure = r.points[0].impulse;
    levers turn = levers_scaled(&r.arms[0].levers, pressure);
    EACH_POINT(i, 1, r.count) {
        pressure += r.points[i].impulse;
        turn = levers_step(turn, &r.arms[i].levers, r.points[i].impulse);
    }
    wide3 push = w3_scale(head->normal, pressure);
    UNROLL for (uint32_t k = 0; k < 2; k++) {
        push = w3_step(push, r.tangent->axes[k], r.tangent->impulses[k]);
        turn = levers_step(turn, &r.tangent->levers[k], r.tangent->impulses[k]);
        if (r.is_full)
            turn = levers_step(turn, &r.full->roll_levers[k], r.full->roll[k]);
    }
    if (r.has_patch)
        turn = levers_step(turn, &r.patch->twist_levers, r.patch->twist);
    emit_deltas(deltas, push, w_all(0), turn.a, turn.b);
}

/* The speed at which a point met, or would have, with `fallen` of its gap closed by then. */
ALWAYS_INLINE wide impact_speed(wide speed, wide closing, wide fallen) {
    return w_sqrt(w_max(speed * speed + 2.0F * closing * fallen, w_all(0)));
}

ALWAYS_INLINE contact *contacts_of(const batches *run) {
    return ((const contact_set *)run->source)->contacts;
}

/* Padding reads this. */
ALWAYS_INLINE records contact_records(const batches *run, uint32_t batch) {
    static const contact none = {.normal = {0, 1, 0}};
    const lane *lanes = run->lanes + (size_t)batch * LANES;
    records r;
    for (uint32_t k = 0; k < LANES; k++)
        r.at[k] = lanes[k].item == NO_INDEX ? &none : &contacts_of(run)[lanes[k].item];
    return r;
}

ALWAYS_INLINE void prefetch_contacts(const batches *run, uint32_t batch, uint32_t points) {
    const lane *lanes = run->lanes + (size_t)batch * LANES;
    for (uint32_t k = 0; batch < run->count && k < LANES && lanes[k].item != NO_INDEX; k++)
        prefetch_bytes(&contacts_of(run)[lanes[k].item], offsetof(contact, normal),
                       offsetof(contact, points) + points * sizeof(contact_point) + 32);
}

void WIDE(zoe__prepare_contacts)(const batches *run, uint32_t number);
void WIDE(zoe__collide_contacts)(const batches *run, uint32_t number);
void WIDE(zoe__settle_contacts)(const batches *run, uint32_t number);
void WIDE(zoe__store_contacts)(const batches *run, uint32_t number);

#endif
