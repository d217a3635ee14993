#include "tick/move_bodies.h"

#include "base/rotation.h"
#include "tick/body_passes.h"
#include "tick/clumps.h"
#include "tick/sleep.h"

#define LEVEL_BLOW 2e-4F

/* Decaying values end at zero, and a zero has no sign. NaN passes, to be caught below. */
static vec3 snapped(vec3 v) {
    const float least = 1e-12F;
    return v3(fabsf(v.x) < least ? 0 : v.x, fabsf(v.y) < least ? 0 : v.y,
              fabsf(v.z) < least ? 0 : v.z);
}

static bool is_in_range(const body *b) {
    float sum = v3_dot(b->velocity, b->velocity) + v3_dot(b->spin, b->spin) +
                quat_dot(b->rotation, b->rotation);
    return fabs(b->position.x) <= ZOE_MAX_POSITION && fabs(b->position.y) <= ZOE_MAX_POSITION &&
           fabs(b->position.z) <= ZOE_MAX_POSITION && sum < FLT_MAX;
}

ALWAYS_INLINE void turn_body(const tick *t, body *b, turning frozen, vec3 *shift) {
    b->spin = frozen.spin;
    if (v3_is_zero(frozen.turn) && !frozen.jointed)
        return;
    const traits *kind = b->traits;
    vec3 arm = body_center_arm(b);
    if (frozen.jointed) {
        b->rotation = quat_unit(quat_mul(frozen.jointed->turned, b->rotation));
        b->spin = snapped(frozen.jointed->spin);
    } else if (kind->round || !kind->pushed || body_locks(b, t->settings) & SPIN_LOCKS) {
        b->rotation = quat_unit(quat_mul(quat_from_turn(frozen.turn), b->rotation));
    } else {
        b->rotation = zoe__tumble(kind->shape, b->rotation, frozen, &b->spin);
    }
    b->spin = v3_at_most(b->spin, ZOE_MAX_SPEED);
    if (kind->off_center)
        *shift = v3_add(*shift, v3_sub(arm, body_center_arm(b)));
}

ALWAYS_INLINE void move_body(const tick *t, uint32_t index, vec3 shift, vec3 velocity,
                             turning frozen) {
    const body *old = &t->bodies[index];
    body *b = &t->draft->own[index];
    vec3 old_velocity = old->velocity;
    vec3 old_spin = old->spin;
    if (b != old)
        *b = *old;
    shift = snapped(shift);
    turn_body(t, b, (turning){snapped(frozen.turn), snapped(frozen.spin), frozen.jointed}, &shift);
    b->position = dv3_add(b->position, shift);
    b->velocity = v3_at_most(snapped(velocity), ZOE_MAX_SPEED);

    bool constrained = t->ranks[index] != NO_INDEX;
    if (t->settings->sleep && (!zoe__doze(t, b, shift, v3_sub(b->velocity, old_velocity),
                                          v3_sub(b->spin, old_spin), constrained) ||
                               has_note(t, index, NOTE_RESTLESS)))
        add_note(t, island_of(t, index), NOTE_RESTLESS);
    if (!is_in_range(b)) {
        add_note(t, index, NOTE_LOST);
        t->draft->any_lost = true;
    }
    b->next_force = b->next_torque = v3_all(0);
}

/* Bouncing on a flat face is unstable: the spin that rounding leaves would grow a hundredfold at
 * each bounce. So a blow that all but fails to turn a body that was not turning leaves it so. */
static bool is_level_blow(const body *b, vec3 velocity, vec3 spin) {
    if (!v3_is_zero(b->spin) || !v3_is_zero(torque_on(b)))
        return false;
    return v3_length(spin) * b->traits->shape->reach <
           LEVEL_BLOW * v3_length(v3_sub(velocity, b->velocity));
}

/* Nor does it put the body off its line by as little. */
static vec3 in_line(vec3 velocity, vec3 old) {
    vec3 line = v3_unit_or(old, v3_all(0));
    vec3 along = v3_scale(line, v3_dot(velocity, line));
    return v3_length(v3_sub(velocity, along)) < LEVEL_BLOW * v3_length(v3_sub(velocity, old))
               ? along
               : velocity;
}

void zoe__move_solved_body(const tick *t, uint32_t index, const body_frame *frame,
                           const solver_body *solved, const body_turn *jointed) {
    const mat3 root = {frame->axes[0].spin_root, frame->axes[1].spin_root,
                       frame->axes[2].spin_root};
    vec3 velocity = quad_xyz(solved->predicted.linear);
    vec3 shift = quad_xyz(solved->moved.linear);
    if (may_be_capped(t, index, frame->degree))
        zoe__cap_pushes(t, index, &velocity, &shift);
    turning frozen = {mat3_apply(&root, quad_xyz(solved->moved.angular)),
                      mat3_apply(&root, quad_xyz(solved->predicted.angular)), jointed};
    if (!jointed && is_level_blow(&t->bodies[index], velocity, frozen.spin)) {
        frozen = (turning){0};
        velocity = in_line(velocity, t->bodies[index].velocity);
    }
    const reach *r = &t->reach[index];
    if (r->distance + r->swing + v3_length(shift) <= t->bodies[index].traits->shape->thickness) {
        move_body(t, index, shift, velocity, frozen);
        return;
    }
    const body old = t->bodies[index];
    move_body(t, index, shift, velocity, frozen);
    zoe__hold_in_front(t, index, &old, shift);
}

/* The substeps of a body in a medium, or under a torque. */
static void move_in_substeps(const tick *t, uint32_t index) {
    const body *b = &t->bodies[index];
    body_drive drive;
    body_frame frame;
    zoe__load_body(t, b, &drive, &frame);
    const body_medium medium = zoe__medium_of(t, b);
    const octet first = drive.velocity;
    solver_body solved = {first, octet_zero()};
    for (uint32_t substep = 0; substep < t->settings->substeps; substep++)
        merge_vectors(apply_friction(&drive, &medium, apply_gravity(&drive, &medium, octet_zero())),
                      t->h, true, &drive, &solved);
    /* Taking the mean of each substep's two velocities puts the body on the true curve. */
    solved.moved =
        octet_sub(solved.moved, octet_scale(octet_sub(drive.velocity, first), 0.5F * t->h));
    zoe__move_solved_body(t, index, &frame, &solved, NULL);
}

static void move_free_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tick *t = job;
    for (uint32_t i = first; i < end; i++) {
        if (t->ranks[i] != NO_INDEX)
            continue;
        const body *b = &t->bodies[i];
        if (b->traits->pushed && (b->traits->in_medium || !v3_is_zero(torque_on(b)))) {
            move_in_substeps(t, i);
            continue;
        }
        vec3 velocity = starting_velocity(t, b);
        vec3 spin = starting_spin(t, b);
        vec3 gained = v3_scale(acceleration_of(t, b), t->dt);
        move_body(t, i, v3_scale(v3_step(velocity, gained, 0.5F), t->dt), v3_add(velocity, gained),
                  (turning){v3_scale(spin, t->dt), spin, NULL});
    }
}

void zoe__move_free_bodies(tick *t) {
    each_body(t, move_free_bodies, t);
}
