/* The rows of a batch of contacts.
 *
 * A contact works in a frame of its own: x and y are tangents, and z is the normal. Every row is a
 * spring and a damper that sees only its own speed, so the rows of a manifold are solved side by
 * side. Solving them in turn would make the stiffness between two rows differ with its direction,
 * and such a stiffness does work round a closed path. */
#ifndef ZOE_TICK_SOLVE_CONTACTS_ROWS_H
#define ZOE_TICK_SOLVE_CONTACTS_ROWS_H

#include "base/wide_rotation.h"
#include "tick/solve/shared/splitting.h"

/* A batch is these parts in this order, less those that its form has no use for. All that every
 * substep reads comes first, and is fetched ahead. */

typedef struct head_rows {
    batch_ends ends;
    wide3 normal;
    wide step; /* Of each point. */
    wide lead; /* See lead_for. */
    wide friction, friction_step;
    /* Friction's impulse. For a ball it is in the world's axes; else z is the twist. */
    wide3 tangent, tangent_total;
} head_rows;

typedef struct point_rows {
    wide gap;   /* Divided by the substep. */
    wide speed; /* At which it opened in the latest substep. */
    wide impulse, total;
} point_rows;

/* A ball's friction needs no axes: its levers are multiples of the normal's cross product. */
typedef struct ball_rows {
    wide arm_a, arm_b; /* Scaled like spins. */
} ball_rows;

typedef struct frame_rows {
    wide3 tangents[2];
    wide_matrix roots[2]; /* From each body's scaled spin to its spin in the contact's frame. */
    wide3 arms[2];        /* From each centre of mass to the middle of the patch. */
} frame_rows;

/* For two points or more, and for full rows. The middle of the patch is one more point: the others
 * are as stiff as tilting allows, and it makes up what a level load can take beyond that. */
typedef struct patch_rows {
    wide twist_step, twist_radius;
    wide middle_step, middle, middle_total;
    wide levers[][2]; /* Each point's torque about the tangents, for a unit impulse. */
} patch_rows;

/* Moving surfaces and rolling resistance, in the contact's frame. */
typedef struct full_rows {
    wide3 velocity, spin; /* What a kinematic partner or a conveyor adds. */
    wide3 drifts[2];      /* What each substep adds to the arms. */
    wide roll_step, roll_radius;
    wide roll[2];
} full_rows;

/* What only the start and the end of a tick use. */
typedef struct late_rows {
    wide closing; /* The pair's acceleration towards each other, as the first substep saw it. */
    wide restitution;
    wide pull, unsettled;               /* The larger of the two bodies'. */
    wide stiffness, friction_stiffness; /* The gains in the steps. */
    wide shares[2], per_load[2];        /* See `split`; and the inverse of each body's load. */
    wide3 slip;                         /* As the tick began. */
    settling tangent[3], middle;
    struct late_point {
        wide gap, speed; /* As the tick began. */
        wide target;
        settling impulse;
    } points[];
} late_rows;

typedef struct contact_rows {
    head_rows *head;
    point_rows *points;
    ball_rows *ball;
    frame_rows *frame;
    patch_rows *patch;
    full_rows *full;
    late_rows *late;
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
    r.frame = next_part(start, &r.bytes, ball ? 0 : sizeof *r.frame);
    r.patch = next_part(start, &r.bytes,
                        r.has_patch ? sizeof *r.patch + r.count * sizeof *r.patch->levers : 0);
    r.full = next_part(start, &r.bytes, full ? sizeof *r.full : 0);
    r.hot_bytes = r.bytes;
    r.late = next_part(start, &r.bytes, sizeof *r.late + r.count * sizeof *r.late->points);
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
