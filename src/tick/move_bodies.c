#include "tick/move_bodies.h"

#include "base/rotation.h"
#include "tick/body_passes.h"
#include "tick/clumps.h"
#include "tick/sleep.h"

#define LEVEL_BLOW 2e-4F

enum {
    FETCH_AHEAD = 6
};

/* What a tick does to a body. The turn and the spin are as if its inertia had stayed as it was. */
typedef struct motion {
    quad shift, velocity, turn, spin;
    const body_turn *jointed; /* If set, it holds the true ones. */
} motion;

/* Decaying values end at zero, and a zero has no sign. NaN passes, to be caught below. */
ALWAYS_INLINE quad snapped(quad v) {
    return quad_where(~(quad_abs(v) < 1e-12F), quad_vector(v));
}

ALWAYS_INLINE bool is_in_range(const body *b, quad squares) {
    return quad_bits(squares < FLT_MAX) == 15 && fabs(b->position.x) <= ZOE_MAX_POSITION &&
           fabs(b->position.y) <= ZOE_MAX_POSITION && fabs(b->position.z) <= ZOE_MAX_POSITION;
}

/* Returns the new rotation, and makes the motion's spin the true one. */
ALWAYS_INLINE quad turn_body(const tick *t, const body *b, motion *m) {
    const traits *kind = b->traits;
    quad old = quad_of_quat(&b->rotation);
    if (!m->jointed && quad_is_zero(m->turn))
        return old;
    quad rotation;
    if (m->jointed) {
        rotation = quad_mended(quad_turn(quad_of_quat(&m->jointed->turned), old));
        m->spin = snapped(load_quad(m->jointed, offsetof(body_turn, spin)));
    } else if (kind->isotropic || !kind->pushed || locks_of(t, b) & SPIN_LOCKS) {
        rotation = quad_mended(quad_turn(quad_from_turn(m->turn), old));
    } else {
        quad spin = m->spin;
        rotation = zoe__tumble(kind->shape, old, m->turn, &spin);
        m->spin = quad_vector(spin);
    }
    m->spin = quad_at_most(m->spin, ZOE_MAX_SPEED);
    if (kind->off_center) {
        quad center = LOAD_VECTOR(kind->shape, center);
        m->shift += quad_moved_by(old, center) - quad_moved_by(rotation, center);
    }
    return rotation;
}

ALWAYS_INLINE void move_body(const tick *t, uint32_t index, motion m, bool constrained) {
    const body *old = &t->bodies[index];
    body *b = &t->draft->own[index];
    m = (motion){snapped(m.shift), quad_at_most(snapped(m.velocity), ZOE_MAX_SPEED),
                 snapped(m.turn), snapped(m.spin), m.jointed};
    quad rotation = turn_body(t, old, &m);
    if (b != old)
        *b = *old;
    if (t->settings->sleep && (!doze(t, b, m.shift, m.velocity, m.spin, constrained) ||
                               has_note(t, index, NOTE_RESTLESS)))
        add_note(t, island_of(t, index), NOTE_RESTLESS);
    b->position = dv3_add(old->position, quad_xyz(m.shift));
    store_quad(b, offsetof(body, rotation), rotation);
    b->velocity = quad_xyz(m.velocity);
    b->spin = quad_xyz(m.spin);
    b->next_force = b->next_torque = v3_all(0);

    if (!is_in_range(b, m.velocity * m.velocity + m.spin * m.spin + rotation * rotation)) {
        add_note(t, index, NOTE_LOST);
        t->draft->any_lost = true;
    }
    /* Events are found from the old contacts, and from marks. */
    if (old->marks || !old->traits->pushed)
        add_note(t, index, NOTE_UNFINISHED);
    else if (!has_note(t, index, NOTE_EVENTFUL | NOTE_LOST))
        adopt_contacts(t, index, b);
}

/* Bouncing on a flat face is unstable: the spin that rounding leaves would grow a hundredfold at
 * each bounce. So a blow that all but fails to turn a body that was not turning leaves it so. Nor
 * does it put the body off its line by as little. */
ALWAYS_INLINE void level_blow(const body *b, motion *m) {
    if (!quad_is_zero(quad_abs(LOAD_VECTOR(b, spin)) + quad_abs(torque_on(b))))
        return;
    quad old = LOAD_VECTOR(b, velocity);
    quad blow = (m->velocity - old) * LEVEL_BLOW;
    quad rim = m->spin * b->traits->shape->bounding_radius;
    float least = quad_dot(blow, blow);
    if (!(quad_dot(rim, rim) < least))
        return;
    m->turn = m->spin = quad_all(0);
    quad across = quad_cross(m->velocity, old);
    float square = quad_dot(old, old);
    if (quad_dot(across, across) < least * square)
        m->velocity = old * (quad_dot(m->velocity, old) / square);
}

static void move_fast_body(const tick *t, uint32_t index, const motion *m, bool constrained) {
    const body old = t->bodies[index];
    move_body(t, index, *m, constrained);
    zoe__hold_in_front(t, index, &old, quad_xyz(m->shift));
}

/* For a body that has been through the substeps. */
ALWAYS_INLINE void move_solved_body(const tick *t, uint32_t index, motion m, uint32_t degree) {
    const body *b = &t->bodies[index];
    if (needs_cap(t, index, degree > 1, m.velocity, m.shift)) {
        quad capped[] = {m.velocity, m.shift};
        zoe__cap_pushes(t, index, &capped[0], &capped[1]);
        m.velocity = capped[0];
        m.shift = capped[1];
    }
    if (!m.jointed)
        level_blow(b, &m);
    const reach *r = &t->reach[index];
    float room = b->traits->thickness - reach_distance(r) - reach_swing(r);
    if (quad_dot(m.shift, m.shift) <= room * fabsf(room) ||
        (t->holdings[index].contact_count == 0 && t->settings->limit_radius == 0)) {
        move_body(t, index, m, degree > 0);
    } else {
        const motion fast = m;
        move_fast_body(t, index, &fast, degree > 0);
    }
}

ALWAYS_INLINE motion motion_of(const body_frame *frame, const octet *velocity, const octet *moved) {
    return (motion){moved->linear, velocity->linear, quad_apply(&frame->root, moved->angular),
                    quad_apply(&frame->root, velocity->angular), NULL};
}

ALWAYS_INLINE void move_tile(const stage *s, const tile *of, bool light) {
    const solver *plan = s->plan;
    const tick *t = plan->tick;
    uint32_t at = stage_index(s, of->first + 1);
    for (uint32_t rank = of->first, end = of->end; rank < end; rank++, at++) {
        uint32_t index = awake_index(plan, rank);
        if (rank + FETCH_AHEAD < end) {
            uint32_t later = awake_index(plan, rank + FETCH_AHEAD);
            prefetch_bytes(&t->bodies[later], 0, sizeof(body));
            prefetch_bytes(&t->draft->own[later], 0, sizeof(body));
            __builtin_prefetch(&t->reach[later]);
        }
        motion m = light
                       ? (motion){.shift = s->bodies[at].angular, .velocity = s->bodies[at].linear}
                       : motion_of(&s->frames[at], &s->bodies[at], &s->drives[at].moved);
        if (!light && has_note(t, index, NOTE_JOINTED))
            m.jointed = &s->turns[at];
        move_solved_body(t, index, m, rank_degree(plan, rank));
    }
}

void zoe__move_tile(const stage *s, const tile *of) {
    if (of->style == STYLE_LIGHT)
        move_tile(s, of, true);
    else
        move_tile(s, of, false);
}

/* The substeps of a body in a medium, or under a torque. */
static void move_in_substeps(const tick *t, uint32_t index) {
    const body *b = &t->bodies[index];
    body_drive drive;
    body_frame frame;
    zoe__load_body(t, b, &drive, &frame);
    const body_medium medium = b->traits->in_medium ? zoe__medium_of(t, b) : (body_medium){0};
    const body_drag drag = zoe__drag_of(t, b->traits);
    const octet first = drive.velocity;
    for (uint32_t substep = 0; substep < t->settings->substeps; substep++)
        merge_vectors(
            apply_friction(&drive, &drag, &medium, apply_gravity(&drive, &medium, octet_zero())),
            t->h, true, &drive);
    /* Taking the mean of each substep's two velocities puts the body on the true curve. */
    drive.moved =
        octet_sub(drive.moved, octet_scale(octet_sub(drive.velocity, first), 0.5F * t->h));
    move_solved_body(t, index, motion_of(&frame, &drive.velocity, &drive.moved), 0);
}

static void move_free_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tick *t = job;
    for (uint32_t i = first; i < end; i++) {
        if (t->ranks[i] != NO_INDEX)
            continue;
        const body *b = &t->bodies[i];
        prefetch_bytes(b, STREAM_AHEAD, sizeof *b);
        prefetch_bytes(&t->draft->own[i], STREAM_AHEAD, sizeof *b);
        if (b->traits->pushed &&
            (b->traits->in_medium || b->traits->dragged || !quad_is_zero(torque_on(b)))) {
            move_in_substeps(t, i);
            continue;
        }
        quad velocity = starting_velocity(t, b);
        quad spin = starting_spin(t, b);
        quad gained = acceleration_of(t, b) * t->dt;
        move_body(t, i,
                  (motion){(velocity + gained * 0.5F) * t->dt, velocity + gained, spin * t->dt,
                           spin, NULL},
                  false);
    }
}

void zoe__move_free_bodies(tick *t) {
    zoe__pmap(&t->engine->team, t->count, 2 * BODY_GRAIN, move_free_bodies, t);
}
