/* A bearing is a contact, a particle contact or a joint, seen only as the impulse that it carries
 * from one tick into the next. */
#ifndef ZOE_TICK_EDIT_BEARINGS_H
#define ZOE_TICK_EDIT_BEARINGS_H

#include "world/draft.h"

/* One of the three is set. Side 0 is the owner, or a joint's a. */
typedef struct bearing {
    const contact *contact;
    const particle_contact *particles;
    const joint *joint;
    zoe_body_id ids[2];
    const body *ends[2]; /* NULL for one that is not awake. */
} bearing;

/* What an impulse does to a body, in m/s. Half its square is the energy that it gives a kilogram
 * that was at rest. */
typedef struct kick {
    vec3 linear, angular;
} kick;

static inline float kick_dot(kick a, kick b) {
    return v3_dot(a.linear, b.linear) + v3_dot(a.angular, b.angular);
}

static inline kick kick_step(kick a, kick b, float scale) {
    return (kick){v3_step(a.linear, b.linear, scale), v3_step(a.angular, b.angular, scale)};
}

/* Its holder is the index of the body that owns it, or the count of bodies plus a joint's index. A
 * body's items are its contacts and then its particle contacts; a joint's one item is itself. */
typedef struct bearing_place {
    uint32_t holder, item;
} bearing_place;

static inline uint32_t holder_count(const draft *d) {
    return d->count + d->world->joints.awake_count;
}

static inline uint32_t bearings_held(const draft *d, uint32_t holder) {
    return holder < d->count
               ? d->bodies[holder].contact_count + d->bodies[holder].particle_contact_count
               : 1;
}

static inline zoe_body_id bearing_id(const draft *d, bearing_place at, uint32_t side) {
    if (at.holder >= d->count)
        return d->world->joints.awake[at.holder - d->count].record->spec.bodies[side];
    const body *b = &d->bodies[at.holder];
    return side == 0                    ? b->id
           : at.item < b->contact_count ? b->contacts[at.item].partner
                                        : b->particle_contacts[at.item - b->contact_count].partner;
}

bearing zoe__bearing_at(const draft *d, bearing_place at);

/* In one substep: of a bearing on one of its sides, and of the steady forces on a body. */
kick zoe__kick_of(const draft *d, const bearing *of, uint32_t side);
kick zoe__outside_kick(const draft *d, const body *b);

/* Whether edits have ended it, or taken its bodies apart. `before` has each side as it was, or NULL
 * for one that has stayed put. */
bool zoe__is_undone(const draft *d, const bearing *of, const upset *const before[2]);

/* Takes out of a joint's state what its limits, motors, springs and friction can no longer give. */
void zoe__release_joint(draft *d, const loosened_joint *news, joint *j);

/* Its records must be writable. */
void zoe__scale_bearing(const bearing *of, float scale);

#endif
