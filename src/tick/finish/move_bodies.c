#include "tick/finish/move_bodies.h"

#include "base/error.h"
#include "base/rotation.h"
#include "tick/finish/backstop.h"
#include "tick/finish/check.h"
#include "tick/finish/effort.h"
#include "tick/finish/runaway.h"
#include "tick/finish/sleep_timers.h"
#include "tick/finish/speed_cap.h"
#include "tick/finish/tumble.h"
#include "tick/solve/bodies/integrate.h"
#include "tick/solve/bodies/load.h"

enum {
    FETCH_AHEAD = 6
};

/* What a tick does to a body. The turn and the spin are as if its inertia had stayed as it was. */
typedef struct motion {
    quad shift, velocity, turn, spin;
    const body_turn *turned; /* If set, it holds the true ones. */
    uint32_t solved;         /* Of solved_note. */
    float strain;            /* See choose_effort. */
    uint32_t level;          /* Of its island in this step. */
} motion;

/* Decaying values end at zero, and a zero has no sign. NaN passes, to be caught. */
ALWAYS_INLINE quad snapped(quad v) {
    return quad_where(~(quad_abs(v) < LEAST_MOTION), quad_vector(v));
}

static void note_blow_up(const body_mover *mover, uint32_t index) {
    add_notes(mover->moved->notes, index, MOVED_BLOWN_UP);
    add_notes(mover->moved->notes, island_of(&mover->islands, index), MOVED_RESTLESS);
    mover->moved->any_blown_up = true;
}

static motion tame_motion(const body_mover *mover, uint32_t index, motion m) {
    float furthest = RUNAWAY_SPEED * mover->laws.dt;
    if (!(is_within(m.velocity, RUNAWAY_SPEED) && is_within(m.spin, RUNAWAY_SPEED) &&
          is_within(m.shift, furthest) && is_within(m.turn, furthest)))
        note_blow_up(mover, index);
    m.velocity = tamed(m.velocity, ZOE_MAX_SPEED);
    m.spin = tamed(m.spin, ZOE_MAX_SPEED);
    m.shift = tamed(m.shift, furthest);
    m.turn = tamed(m.turn, furthest);
    return m;
}

/* Every motion passes through here before anything is made of it. */
ALWAYS_INLINE motion admitted(const body_mover *mover, uint32_t index, motion m) {
    return __builtin_expect(may_run_away(m.velocity, m.spin, m.shift, m.turn, mover->laws.dt), 0)
               ? tame_motion(mover, index, m)
               : m;
}

/* Returns the new rotation, and makes the motion's spin the true one. */
ALWAYS_INLINE quad turn_body(const body_mover *mover, uint32_t index, bool constrained, motion *m) {
    const body *b = &mover->old.awake[index];
    const traits *kind = b->traits;
    quad old = quad_of_quat(&b->rotation);
    if (!m->turned && quad_is_zero(m->turn))
        return old;
    quad rotation;
    if (m->turned) {
        rotation = quad_mended(quad_turn(quad_of_quat(&m->turned->turned), old));
        m->spin = snapped(load_quad(m->turned, offsetof(body_turn, spin)));
    } else if (kind->isotropic || !kind->pushed || locks_of(&mover->laws, b) & SPIN_LOCKS) {
        rotation = quad_mended(quad_turn(quad_from_turn(m->turn), old));
    } else {
        quad spin = m->spin;
        rotation = zoe__tumble(&kind->inertia, old, m->turn, constrained ? 1 : TUMBLE_GAIN, &spin);
        m->spin = quad_vector(spin);
    }
    if (__builtin_expect(!is_sound_turn(rotation, m->spin), 0)) {
        note_blow_up(mover, index);
        m->spin = quad_all(0);
        return old;
    }
    m->spin = quad_at_most(m->spin, ZOE_MAX_SPEED);
    if (kind->off_center) {
        quad center = LOAD_VECTOR(kind, center);
        m->shift += quad_moved_by(old, center) - quad_moved_by(rotation, center);
    }
    return rotation;
}

/* A body with caps of its own. Only its own acceleration is taken off its way: one that is shoved
 * or towed must still keep up, or it would be passed through. */
ALWAYS_INLINE void cap_motion(const body_mover *mover, uint32_t index, bool constrained,
                              motion *m) {
    const body_props *caps = &mover->old.awake[index].traits->props;
    float dt = mover->laws.dt;
    float forced = constrained ? quad_length(m->shift) -
                                     quad_length(mover->forces.accelerations[index]) * dt * dt
                               : 0;
    m->shift = quad_at_most(m->shift, max_f(caps->max_speed * dt, forced));
    m->turn = quad_at_most(m->turn, caps->max_spin * dt);
    m->velocity = quad_at_most(m->velocity, caps->max_speed);
}

ALWAYS_INLINE void move_body(const body_mover *mover, uint32_t index, motion m, bool constrained) {
    const body *old = &mover->old.awake[index];
    moved_bodies *moved = mover->moved;
    body *b = &moved->bodies[index];
    m = (motion){snapped(m.shift), snapped(m.velocity),
                 snapped(m.turn),  snapped(m.spin),
                 m.turned,         m.solved,
                 m.strain,         m.level};
    bool capped = old->traits->capped;
    if (__builtin_expect(capped, 0))
        cap_motion(mover, index, constrained, &m);
    quad rotation = turn_body(mover, index, constrained, &m);
    if (__builtin_expect(capped, 0))
        m.spin = quad_at_most(m.spin, old->traits->props.max_spin);
    *b = *old;
    b->inner_level = (uint8_t)mover->laws.inner_level;
    b->spent_level = (uint8_t)(b->inner_level + m.level);
    uint32_t met = notes_at(mover->contacts.notes, index);
    bool restless =
        mover->laws.settings->sleep &&
        (!doze(&mover->laws, b, m.shift, m.velocity, m.spin, constrained, &mover->forces, index) ||
         met & NOTE_CONVEYED || m.solved & SOLVED_RESTLESS);
    if (m.level > 0 && b->marks & MARK_DISTURBED)
        b->effort_level = (uint8_t)max_u(
            b->effort_level, first_level(&mover->islands, island_of(&mover->islands, index)));
    if (m.strain > 1 || b->effort_level | b->effort_ticks)
        choose_effort(m.strain,
                      (effort_case){layers_of(&mover->islands, index),
                                    has_heap_limits(mover, index), met & NOTE_IN_CLUMP, m.turned,
                                    mover->old.least_levels},
                      b);
    b->position = dv3_add(old->position, quad_xyz(m.shift));
    store_quad(b, offsetof(body, rotation), rotation);
    b->velocity = quad_xyz(m.velocity);
    b->spin = quad_xyz(m.spin);
    b->next_force = b->next_torque = v3_all(0);

    uint32_t notes = (met & NOTE_PARTED || m.solved & SOLVED_EVENTFUL ? MOVED_EVENTFUL : 0) |
                     (b->marks || !b->traits->pushed ? MOVED_UNFINISHED : 0);
    if (!position_is_in_range(&b->position)) {
        notes |= MOVED_LOST;
        restless = true;
        moved->any_lost = true;
    }
    if (restless)
        add_notes(moved->notes, island_of(&mover->islands, index), MOVED_RESTLESS);
    if (notes)
        add_notes(moved->notes, index, notes);
    else
        adopt_contacts(&mover->contacts, index, b);
}

/* Bouncing on a flat face is unstable: the spin that rounding leaves would grow a hundredfold at
 * each bounce. So a blow that all but fails to turn a body that was not turning leaves it so. Nor
 * does it put the body off its line by as little. */
ALWAYS_INLINE void level_blow(const body *b, bool torqued, motion *m) {
    if (torqued || !quad_is_zero(LOAD_VECTOR(b, spin)))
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
        m->velocity = quad_at_most(old * (quad_dot(m->velocity, old) / square), ZOE_MAX_SPEED);
}

static void move_held_body(const body_mover *mover, uint32_t index, const motion *m,
                           bool constrained) {
    const body *old = &mover->old.awake[index];
    move_body(mover, index, *m, constrained);
    body *b = &mover->moved->bodies[index];
    const dvec3 unheld = b->position;
    zoe__hold_in_front(mover, index, old, quad_xyz(m->shift));
    /* Walls that whirl, or that contradict each other, could put it anywhere. */
    if (!position_is_in_range(&b->position) ||
        !is_within(quad_between(&b->position, &old->position), RUNAWAY_SPEED * mover->laws.dt))
        b->position = unheld;
}

/* For a body that has been through the substeps. With more than the base effort its contacts are
 * `eased`: they part overlaps too slowly to need a cap. */
ALWAYS_INLINE void move_solved_body(const body_mover *mover, uint32_t index, motion m,
                                    uint32_t degree, bool eased) {
    const body *b = &mover->old.awake[index];
    m = admitted(mover, index, m);
    if ((!eased || body_is_particle(b)) &&
        needs_cap(mover, index, degree > 1 && !m.turned, m.velocity, m.shift)) {
        quad capped[] = {m.velocity, m.shift};
        zoe__cap_pushes(mover, index, &capped[0], &capped[1]);
        m.velocity = capped[0];
        m.shift = capped[1];
    }
    if (!m.turned)
        level_blow(b, mover->forces.notes[index] & BODY_TORQUED, &m);
    const swept_bounds *r = &mover->bounds.items[index];
    const index_range *own = &mover->contacts.owned[index].contacts;
    float room = (1 - SUNK_SHARE) * b->traits->thickness - travel_length(r) - spin_travel(r);
    bool touches = own->first < own->end;
    bool bounded = mover->laws.settings->limit_radius > 0;
    bool fast = quad_dot(m.shift, m.shift) > room * fabsf(room);
    bool pressed = touches && ((bounded && body_is_particle(b)) ||
                               notes_at(mover->contacts.notes, index) & NOTE_SUNK);
    if (!pressed && !(fast && (touches || bounded))) {
        move_body(mover, index, m, degree > 0);
    } else {
        const motion held = m;
        move_held_body(mover, index, &held, degree > 0);
    }
}

ALWAYS_INLINE motion motion_of(const body_frame *frame, const octet *velocity, const octet *moved) {
    return (motion){moved->linear,
                    velocity->linear,
                    quad_apply(&frame->root, moved->angular),
                    quad_apply(&frame->root, velocity->angular),
                    NULL,
                    0,
                    0,
                    0};
}

ALWAYS_INLINE void move_tile(const body_mover *mover, const solver_context *s, const tile *of,
                             bool light) {
    const solver_plan *plan = s->plan;
    const _Atomic uint8_t *solved = s->solved->notes;
    uint32_t at = local_index(s, of->first + 1);
    uint32_t level = (uint32_t)__builtin_ctz(of->effort);
    bool checked = !light && mover->laws.settings->max_effort > 1;
    for (uint32_t rank = of->first, end = of->end; rank < end; rank++, at++) {
        uint32_t index = awake_index(plan, rank);
        if (rank + FETCH_AHEAD < end) {
            uint32_t later = awake_index(plan, rank + FETCH_AHEAD);
            prefetch_bytes(&mover->old.awake[later], 0, sizeof(body));
            prefetch_bytes(&mover->moved->bodies[later], 0, sizeof(body));
            __builtin_prefetch(&mover->bounds.items[later]);
        }
        motion m = light
                       ? (motion){.shift = s->bodies[at].angular, .velocity = s->bodies[at].linear}
                       : motion_of(&s->frames[at], &s->bodies[at], &s->dynamics[at].moved);
        if (!light && is_turning(&mover->islands, index))
            m.turned = &s->turns[at];
        m.solved = notes_at(solved, index);
        m.strain = s->strains[at] * (s->effort * s->effort);
        m.level = level;
        move_solved_body(mover, index, m, rank_degree(plan, rank), s->effort > 1);
        if (checked && is_unsettled(&mover->islands, index) &&
            (is_closed(s) || is_checked_in_large(mover, index)))
            zoe__check_step(mover, index, m.solved, m.shift);
    }
}

void zoe__move_tile(const void *job, const solver_context *s, const tile *of) {
    if (of->style == STYLE_LIGHT)
        move_tile(job, s, of, true);
    else
        move_tile(job, s, of, false);
}

/* The substeps of a body in a medium, or under a torque. */
static void move_in_substeps(const body_mover *mover, uint32_t index) {
    const body *b = &mover->old.awake[index];
    const step_laws *laws = &mover->laws;
    uint32_t substeps = laws->settings->substeps;
    float h = substep_length(laws, substeps);
    body_dynamics dynamics;
    body_frame frame;
    zoe__load_body(laws, b, &mover->forces, index, h, &dynamics, &frame);
    const body_medium medium = b->traits->in_medium ? zoe__medium_of(laws, b, h) : (body_medium){0};
    const body_drag drag = zoe__drag_of(b->traits, fluid_on(&mover->forces, index), h);
    const octet first = dynamics.velocity;
    for (uint32_t substep = 0; substep < substeps; substep++)
        merge_vectors(apply_friction(&dynamics, &drag, &medium,
                                     apply_gravity(&dynamics, &medium, octet_zero())),
                      h, true, &dynamics);
    /* Taking the mean of each substep's two velocities puts the body on the true curve. */
    dynamics.moved =
        octet_sub(dynamics.moved, octet_scale(octet_sub(dynamics.velocity, first), 0.5F * h));
    move_solved_body(mover, index, motion_of(&frame, &dynamics.velocity, &dynamics.moved), 0,
                     false);
}

typedef struct free_job {
    const body_mover *mover;
    const uint32_t *ranks;
} free_job;

static void move_free_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const body_mover *mover = ((const free_job *)job)->mover;
    const uint32_t *ranks = ((const free_job *)job)->ranks;
    for (uint32_t i = first; i < end; i++) {
        if (ranks[i] != NO_INDEX)
            continue;
        const body *b = &mover->old.awake[i];
        prefetch_bytes(b, STREAM_AHEAD, sizeof *b);
        prefetch_bytes(&mover->moved->bodies[i], STREAM_AHEAD, sizeof *b);
        if (b->traits->pushed &&
            mover->forces.notes[i] & (BODY_IN_MEDIUM | BODY_DRAGGED | BODY_TORQUED)) {
            move_in_substeps(mover, i);
            continue;
        }
        quad velocity = starting_velocity(&mover->laws, b);
        quad spin = starting_spin(&mover->laws, b);
        quad gained = mover->forces.accelerations[i] * mover->laws.dt;
        const motion flight = {.shift = (velocity + gained * 0.5F) * mover->laws.dt,
                               .velocity = velocity + gained,
                               .turn = spin * mover->laws.dt,
                               .spin = spin};
        move_body(mover, i, admitted(mover, i, flight), false);
    }
}

void zoe__move_free_bodies(const workspace *work, const solver_plan *plan,
                           const body_mover *mover) {
    zoe__pmap(work->team, mover->old.count, 2 * BODY_GRAIN, move_free_bodies,
              &(free_job){mover, plan->ranks});
}

zoe_status zoe__make_room_to_move(const workspace *work, uint32_t count, moved_bodies *moved) {
    moved->notes = zoe__take_zeroed(work, count, sizeof *moved->notes);
    moved->wanted = TAKE(work, effort, count);
    moved->bodies = take_buffer(work, BUFFER_BODIES, (uint64_t)count * sizeof(body));
    moved->count = count;
    atomic_init(&moved->any_lost, false);
    atomic_init(&moved->any_blown_up, false);
    atomic_init(&moved->any_wanting, false);
    return work->scratch->failed || !moved->bodies ? FAIL_MEMORY() : ZOE_OK;
}
