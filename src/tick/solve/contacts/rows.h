/* The rows of a batch of contacts.
 *
 * A patch works in a frame of its own: x and y are tangents, and z is the normal. Every row is a
 * spring and a damper that sees only its own speed, so the rows of a manifold are solved side by
 * side. Solving them in turn would make the stiffness between two rows differ with its direction,
 * and such a stiffness does work round a closed path. */
#ifndef ZOE_TICK_SOLVE_CONTACTS_ROWS_H
#define ZOE_TICK_SOLVE_CONTACTS_ROWS_H

#include "base/wide_rotation.h"
#include "tick/solve/shared/splitting.h"

/* A batch is these parts, less those that its form has no use for. A run of batches is three
 * arrays, so that a pass streams only what it reads: the parts that every substep uses, in this
 * order; the settling rows; and the late ones. */

typedef struct head_rows {
    batch_ends ends;
    wide3 normal;
    wide step; /* Of each point. */
    wide lead; /* See lead_for. */
} head_rows;

typedef struct grip_rows {
    wide friction, step;
    /* Friction's impulse. Without a patch it is in the world's axes; else z is the twist. */
    wide3 tangent, total;
} grip_rows;

typedef struct point_rows {
    wide gap;   /* Divided by the substep. */
    wide speed; /* At which it opened in the latest substep. */
    wide impulse, total;
} point_rows;

/* A ball's friction needs no axes: its levers are multiples of the normal's cross product. */
typedef struct ball_rows {
    wide arm_a, arm_b; /* Scaled like spins. */
} ball_rows;

/* Nor does that of any other single point. */
typedef struct lever_rows {
    wide_matrix a, b; /* From each body's scaled spin to the point's velocity. */
} lever_rows;

typedef struct frame_rows {
    wide3 tangents[2];
} frame_rows;

/* Of one of the two bodies. */
typedef struct side_rows {
    wide_matrix root; /* From its scaled spin to its spin in the contact's frame. */
    wide3 arm;        /* From its centre of mass to the middle of the patch. */
} side_rows;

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

/* What every settling pass uses. */
typedef struct settling_rows {
    wide
        gain; /* On the step, or 0 to take no part. Until the first pass, the gain that is in it. */
    wide restitution, unsettled;
    struct settling_point {
        wide target;
        settling impulse;
    } points[]; /* And then the middle's impulse, if there are several. */
} settling_rows;

/* The same for friction. */
typedef struct settling_grip {
    wide gain;
    settling tangent[3];
} settling_grip;

/* What only the start and the end of a tick use. */
typedef struct late_rows {
    wide closing; /* The pair's acceleration towards each other, as the first substep saw it. */
    wide pull;    /* The larger of the two bodies'. */
    wide shares[2], per_load[2]; /* See `split`; and the inverse of each body's load. */
    struct late_point {
        wide gap, speed; /* As the tick began. */
    } points[];
} late_rows;

typedef struct contact_rows {
    head_rows *head;
    point_rows *points;
    grip_rows *grip;
    ball_rows *ball;
    lever_rows *levers;
    frame_rows *frame;
    patch_rows *patch;
    full_rows *full;
    side_rows *sides;
    settling_rows *settling;
    settling *middle;
    settling_grip *settling_grip;
    late_rows *late;
    wide3 *first_slip; /* As the tick began. */
    size_t hot_bytes, settling_bytes, late_bytes;
    uint32_t count;
    bool is_ball, has_grip, has_patch, is_full;
    bool grounded; /* No partner is pushed, so nothing of theirs need be read or written. */
} contact_rows;

ALWAYS_INLINE void *next_part(char *start, size_t *bytes, size_t size) {
    *bytes += size;
    return start ? start + *bytes - size : NULL;
}

/* With the three starts NULL, only the sizes are set. */
ALWAYS_INLINE contact_rows lay_out_rows(char *hot, char *settles, char *late, contact_form form,
                                        bool full) {
    bool ball = !full && form >= FORM_BALL;
    contact_rows r = {
        .count = ball ? 1 : form % MANIFOLD_POINTS + 1, .is_ball = ball, .is_full = full};
    r.has_grip = full || form != FORM_SLICK;
    r.has_patch = full || r.count > 1;
    r.head = next_part(hot, &r.hot_bytes, sizeof *r.head);
    r.points = next_part(hot, &r.hot_bytes, r.count * sizeof *r.points);
    r.grip = next_part(hot, &r.hot_bytes, r.has_grip ? sizeof *r.grip : 0);
    r.ball = next_part(hot, &r.hot_bytes, ball && r.has_grip ? sizeof *r.ball : 0);
    r.levers = next_part(hot, &r.hot_bytes, ball || r.has_patch ? 0 : sizeof *r.levers);
    r.frame = next_part(hot, &r.hot_bytes, r.has_patch ? sizeof *r.frame : 0);
    r.patch = next_part(hot, &r.hot_bytes,
                        r.has_patch ? sizeof *r.patch + r.count * sizeof *r.patch->levers : 0);
    r.full = next_part(hot, &r.hot_bytes, full ? sizeof *r.full : 0);
    r.sides = next_part(hot, &r.hot_bytes, r.has_patch ? 2 * sizeof *r.sides : 0);
    r.settling = next_part(settles, &r.settling_bytes,
                           sizeof *r.settling + r.count * sizeof *r.settling->points);
    r.middle = next_part(settles, &r.settling_bytes, r.count > 1 ? sizeof *r.middle : 0);
    r.settling_grip =
        next_part(settles, &r.settling_bytes, r.has_grip ? sizeof *r.settling_grip : 0);
    r.late = next_part(late, &r.late_bytes, sizeof *r.late + r.count * sizeof *r.late->points);
    r.first_slip = next_part(late, &r.late_bytes, r.has_grip ? sizeof *r.first_slip : 0);
    return r;
}

ALWAYS_INLINE size_t contact_bytes(contact_form form) {
    const contact_rows r =
        lay_out_rows(NULL, NULL, NULL, form, form >= FORM_FULL_1 && form <= FORM_FULL_4);
    return r.hot_bytes + r.settling_bytes + r.late_bytes;
}

ALWAYS_INLINE contact_rows rows_of(const batches *run, size_t batch, contact_form form, bool full) {
    const contact_rows sizes = lay_out_rows(NULL, NULL, NULL, form, full);
    char *settles = run->rows + run->count * sizes.hot_bytes;
    char *late = settles + run->count * sizes.settling_bytes;
    char *const starts[] = {run->rows + batch * sizes.hot_bytes,
                            settles + batch * sizes.settling_bytes,
                            late + batch * sizes.late_bytes};
    if (!starts[0] || !starts[1] || !starts[2])
        __builtin_unreachable();
    return lay_out_rows(starts[0], starts[1], starts[2], form, full);
}

/* Asks for `size` bytes of a later batch, in an array whose batches are `stride` apart. A pass
 * reads a batch out of order, which the processor's own prefetching cannot follow. */
ALWAYS_INLINE void fetch_ahead(const batches *run, const void *part, size_t stride, size_t size) {
    if (run->streaming)
        prefetch_bytes(part, stride * (stride < 1024 ? 2 : 1), size);
}

/* Half of them at a time, since a core can wait for only so many lines. */
ALWAYS_INLINE void fetch_hot(const batches *run, contact_rows r, size_t half) {
    size_t used = r.hot_bytes - (r.grounded && r.has_patch ? sizeof *r.sides : 0);
    fetch_ahead(run, (char *)r.head + half * used / 2, r.hot_bytes, used / 2);
}

ALWAYS_INLINE void fetch_settling(const batches *run, contact_rows r) {
    fetch_ahead(run, r.settling, r.settling_bytes, r.settling_bytes);
}

ALWAYS_INLINE void fetch_late(const batches *run, contact_rows r) {
    fetch_ahead(run, r.late, r.late_bytes, r.late_bytes);
}

ALWAYS_INLINE void fetch_deltas(const batches *run, uint32_t batch) {
    fetch_ahead(run, run->deltas + (size_t)batch * LANES, LANES * sizeof(delta_pair),
                LANES * sizeof(delta_pair));
}

/* For each batch, calls `pass(run, batch, rows, number)`. */
#define EACH_BATCH(form, full, pass, run, number)           \
    for (uint32_t batch = 0; batch < (run)->count; batch++) \
    pass(run, batch, rows_of(run, batch, form, full), number)

/* The same, with the grounded batches compiled apart. They come last; see plan.h. */
#define EACH_BATCH_OR_GROUNDED(form, full, pass, run, number) \
    for (uint32_t batch = 0; batch < (run)->count; batch++) { \
        contact_rows rows = rows_of(run, batch, form, full);  \
        if ((full) || rows.head->ends.b[0] != 0) {            \
            pass(run, batch, rows, number);                   \
        } else {                                              \
            rows.grounded = true;                             \
            pass(run, batch, rows, number);                   \
        }                                                     \
    }

/* One of those loops, compiled apart for each common form. */
#define BY_FORM(loop, pass, run, number)            \
    switch ((run)->form) {                          \
    case FORM_SLICK:                                \
        loop(FORM_SLICK, false, pass, run, number); \
        break;                                      \
    case FORM_BALL:                                 \
        loop(FORM_BALL, false, pass, run, number);  \
        break;                                      \
    case FORM_1:                                    \
        loop(FORM_1, false, pass, run, number);     \
        break;                                      \
    case FORM_2:                                    \
        loop(FORM_2, false, pass, run, number);     \
        break;                                      \
    case FORM_3:                                    \
        loop(FORM_3, false, pass, run, number);     \
        break;                                      \
    case FORM_4:                                    \
        loop(FORM_4, false, pass, run, number);     \
        break;                                      \
    default:                                        \
        loop((run)->form, true, pass, run, number); \
    }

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
