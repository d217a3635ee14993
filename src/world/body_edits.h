/* What edits do to a draft's bodies and settings, and to all that they disturb. */
#ifndef ZOE_WORLD_BODY_EDITS_H
#define ZOE_WORLD_BODY_EDITS_H

#include "world/edit_kinds.h"

zoe_status zoe__edit_settings(draft *d, edit_job *job);
zoe_status zoe__spawn(draft *d, edit_job *job);
/* Any edit of one body: it wakes what it must, and then makes the change that its row names. */
zoe_status zoe__edit_body(draft *d, edit_job *job);

/* These take a writable body. */

/* Removes it, reporting the end of the contacts that it owns and of its overlaps. */
void zoe__despawn(draft *d, body *b);
void zoe__place_body(draft *d, body *b, zoe_pose pose);
/* With an impulse, and its moment about the centre of mass. */
void zoe__strike(const draft *d, body *b, vec3 impulse, vec3 moment);

static inline vec3 capped(vec3 v, float largest) {
    return v3_min(v3_max(v, v3_all(-largest)), v3_all(largest));
}

static inline void keep_awake(body *b) {
    b->rest_time = 0;
    b->marks &= ~(uint32_t)MARK_DROWSY;
}

static inline void obey_caps(body *b) {
    if (!b->traits->capped)
        return;
    b->velocity = v3_at_most(b->velocity, b->traits->props.max_speed);
    b->spin = v3_at_most(b->spin, b->traits->props.max_spin);
}

static inline void set_body_motion(body *b, vec3 velocity, vec3 spin) {
    b->velocity = capped(velocity, ZOE_MAX_SPEED);
    b->spin = capped(spin, ZOE_MAX_SPEED);
    obey_caps(b);
    b->marks &= ~(uint32_t)(MARK_TARGETED | MARK_ARRIVED);
}

/* Of a force or an impulse at a point of the world, about the centre of mass. */
static inline vec3 moment_of(const body *b, vec3 force, dvec3 point) {
    return capped(v3_cross(dv3_sub(point, body_center(b)), force), MAX_FORCE);
}

/* For the next tick only. */
static inline void load_body(body *b, vec3 force, vec3 torque) {
    b->next_force = capped(v3_add(b->next_force, force), MAX_FORCE);
    b->next_torque = capped(v3_add(b->next_torque, torque), MAX_FORCE);
}

#endif
