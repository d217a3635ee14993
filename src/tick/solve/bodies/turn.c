/* Turning bodies in every substep. Contacts can do with a turn that is summed over the
 * tick, but an anchor must be where the body's true rotation puts it.
 *
 * The solver's scaled spin stands for the angular momentum. From that, a body with unequal moments
 * turns by the splitting that tumble.c describes, one step a substep. */
#include "base/wide_rotation.h"
#include "tick/solve/bodies/passes.h"

/* Vectors are as they were when the tick began. For a body that does not tumble, the "momentum" is
 * the spin itself. */
typedef struct turn_rows {
    uint32_t turning, tumbling; /* A bit for each lane. */
    uint32_t uneven;            /* The same, if all three of its moments differ. */
    wide4 turned;
    wide_matrix to_momentum;
    wide middle; /* Of the inverse moments. */
    wide_mask tumbles;
    wide3 axes[2];       /* The other two principal axes... */
    wide rates[2];       /* ...and the spin that each adds. */
    wide_matrix to_spin; /* From the scaled spin, while impacts settle. */
} turn_rows;

/* Moments that differ by less than this share are equal but for rounding. */
static const float ROUNDED_RATE = 2e-6F;

uint32_t WIDE(zoe__turn_bytes)(void) {
    return sizeof(turn_rows);
}

static void set_axes(turn_rows *rows, const wide3 root[3]) {
    wide inverse[3];
    wide3 columns[3];
    wide3 axes[2] = {root[0], root[0]};
    wide least = w3_dot(root[0], root[0]);
    wide most = least;
    for (uint32_t i = 0; i < 3; i++) {
        inverse[i] = w3_dot(root[i], root[i]);
        columns[i] = w3_scale(root[i], w_select(rows->tumbles, w_inverse(inverse[i]), w_all(1)));
        axes[0] = w3_select(inverse[i] > most, root[i], axes[0]);
        axes[1] = w3_select(inverse[i] < least, root[i], axes[1]);
        most = w_max(most, inverse[i]);
        least = w_min(least, inverse[i]);
    }
    wide middle = w_clamp(inverse[2], w_min(inverse[0], inverse[1]), w_max(inverse[0], inverse[1]));
    rows->to_momentum = (wide_matrix){columns[0], columns[1], columns[2]};
    rows->middle = w_select(rows->tumbles, middle, w_all(1));
    if (!rows->tumbling)
        return;
    /* A rod's or a disc's own axis comes first, so that it needs no second. */
    const wide_mask flat = most - middle < middle - least;
    for (uint32_t i = 0; i < 2; i++) {
        const wide_mask greatest = i == 0 ? ~flat : flat;
        wide own = w_select(greatest, most, least);
        rows->axes[i] = w3_select(greatest, axes[0], axes[1]);
        rows->rates[i] = w_where(rows->tumbles, (own - middle) * w_inverse(own));
    }
    rows->rates[1] = w_where(w_abs(rows->rates[1]) > ROUNDED_RATE, rows->rates[1]);
    rows->uneven = w_bits(rows->rates[1] != 0.0F);
}

static void start_turning(const solver_context *s, const uint32_t ends[LANES], turn_rows *rows) {
    int32_t tumbles[LANES] = {0};
    uint32_t turning = 0;
    for (uint32_t k = 0; k < LANES; k++) {
        uint32_t index =
            awake_index(s->plan, ends[k] / (uint32_t)sizeof(octet) + s->origin->first - 1);
        if (!is_turning(s->islands, index))
            continue;
        const body *b = &s->old->awake[index];
        turning |= 1U << k;
        tumbles[k] = -(int32_t)(!b->traits->isotropic && !(locks_of(s->laws, b) & SPIN_LOCKS));
    }
    rows->turning = turning;
    memcpy(&rows->tumbles, tumbles, sizeof tumbles);
    rows->tumbling = w_bits(rows->tumbles);
    rows->turned = (wide4){.w = w_all(1)};
    if (turning)
        set_axes(rows, gather_frames(s, ends).root);
}

/* `momentum` is in the frame that the body had when the tick began. */
ALWAYS_INLINE wide3 extra_spin(const turn_rows *rows, uint32_t axis, wide3 momentum) {
    return w3_scale(rows->axes[axis], rows->rates[axis] * w3_dot(rows->axes[axis], momentum));
}

ALWAYS_INLINE void turn(turn_rows *rows, wide3 scaled_spin, float h) {
    wide3 half = w3_scale(wm_apply(&rows->to_momentum, scaled_spin), w_all(0.5F * h));
    wide4 turned = wq_mul(wq_from_half_turn(w3_scale(half, rows->middle)), rows->turned);
    if (rows->tumbling) {
        wide3 own = wq_rotate(wq_inverse(turned), half);
        wide4 extra = wq_from_half_turn(extra_spin(rows, 0, own));
        if (rows->uneven) {
            own = wq_rotate(wq_inverse(extra), own);
            extra = wq_select(rows->rates[1] != 0.0F,
                              wq_mul(extra, wq_from_half_turn(extra_spin(rows, 1, own))), extra);
        }
        turned = wq_select(rows->tumbles, wq_mul(turned, extra), turned);
    }
    rows->turned = wq_mended(turned);
}

ALWAYS_INLINE wide3 true_spin(const turn_rows *rows, wide3 scaled_spin) {
    wide3 momentum = wm_apply(&rows->to_momentum, scaled_spin);
    if (!rows->tumbling)
        return momentum;
    wide3 spin = w3_scale(momentum, rows->middle);
    UNROLL for (uint32_t i = 0; i < 2; i++) if (i == 0 || rows->uneven) {
        wide3 axis = wq_rotate(rows->turned, rows->axes[i]);
        wide3 more = w3_step(spin, axis, rows->rates[i] * w3_dot(axis, momentum));
        spin = i == 0 ? more : w3_select(rows->rates[i] != 0.0F, more, spin);
    }
    return w3_select(rows->tumbles, spin, momentum);
}

ALWAYS_INLINE wide4 halfway(wide4 a, wide4 b) {
    const wide4 sum = {w3_add(a.xyz, b.xyz), a.w + b.w};
    wide scale = w_inverse(w_sqrt(w3_dot(sum.xyz, sum.xyz) + sum.w * sum.w));
    return (wide4){w3_scale(sum.xyz, scale), sum.w * scale};
}

/* With time frozen, only the velocities change, and the true spin is a fixed map of the scaled. */
ALWAYS_INLINE void publish_settled(const solver_context *s, const uint32_t ends[LANES],
                                   uint32_t first, uint32_t count, turn_pass pass,
                                   turn_rows *rows) {
    if (pass == TURN_FREEZE && rows->tumbling)
        rows->to_spin = (wide_matrix){true_spin(rows, (wide3){.x = w_all(1)}),
                                      true_spin(rows, (wide3){.y = w_all(1)}),
                                      true_spin(rows, (wide3){.z = w_all(1)})};
    quad spins[LANES];
    w_scatter(spins, sizeof *spins,
              wm_apply(rows->tumbling ? &rows->to_spin : &rows->to_momentum,
                       gather_motion(s, ends).angular),
              w_where(rows->tumbles, w_all(1)));
    for (uint32_t k = 0; k < count; k++) {
        store_quad(&s->turns[first + k], offsetof(body_turn, spin), spins[k]);
        s->turns[first + k].velocity = s->bodies[first + k].linear;
    }
}

ALWAYS_INLINE void turn_batch(const solver_context *s, uint32_t first, uint32_t count,
                              turn_pass pass, turn_rows *rows) {
    uint32_t ends[LANES];
    UNROLL for (uint32_t k = 0; k < LANES; k++) ends[k] =
        (first + min_u(k, count - 1)) * (uint32_t)sizeof(octet);
    if (pass == TURN_START)
        start_turning(s, ends, rows);
    if (!rows->turning)
        return;
    if (s->streaming)
        prefetch_bytes(rows, 2 * sizeof *rows, offsetof(turn_rows, axes));
    if (pass == TURN_FREEZE || pass == TURN_SETTLE) {
        publish_settled(s, ends, first, count, pass, rows);
        return;
    }
    const wide4 before = rows->turned;
    if (pass == TURN_ADVANCE || pass == TURN_LAST) {
        const records dynamics = records_at(s->dynamics, sizeof *s->dynamics, ends);
        turn(rows, w_gather(dynamics.at, offsetof(body_dynamics, velocity.angular)).xyz, s->h);
    }
    bool midway = pass == TURN_LAST;
    wide3 spin = true_spin(rows, gather_motion(s, ends).angular);
    /* What lies past the end of the tile is another worker's. */
    body_turn spare[LANES];
    body_turn *out = count == LANES ? s->turns + first : spare;
    w_scatter_octets(out, sizeof *out, midway ? halfway(before, rows->turned) : rows->turned,
                     (wide4){spin, w_where(rows->tumbles, w_all(1))});
    for (uint32_t k = 0; k < count; k++) {
        out[k].velocity = s->bodies[first + k].linear;
        out[k].moved = s->dynamics[first + k].moved.linear;
        if (midway)
            out[k].moved -= s->dynamics[first + k].velocity.linear * (0.5F * s->h);
    }
    if (count < LANES)
        memcpy(s->turns + first, spare, count * sizeof *spare);
}

/* These rows are the last of their tile's. */
void WIDE(zoe__turn_bodies)(const solver_context *s, const tile *of, turn_pass pass) {
    uint32_t left = of->end - of->first;
    uint32_t first = local_index(s, of->first + 1);
    turn_rows *rows = (turn_rows *)(s->rows + (of[1].first_row - s->origin->first_row)) -
                      (left + LANES - 1) / LANES;
    for (; left >= LANES; left -= LANES, first += LANES)
        turn_batch(s, first, LANES, pass, rows++);
    if (left > 0)
        turn_batch(s, first, left, pass, rows);
}
