/* Joints in a tick. Like a contact, a joint belongs to its pushed body, or to the lower id if both
 * are pushed; it joins their islands, and is one more source of deltas. */
#ifndef ZOE_TICK_JOINT_LINKS_H
#define ZOE_TICK_JOINT_LINKS_H

#include "tick/tick.h"

/* What only this tick needs to know about a joint. */
typedef struct joint_link {
    /* The kernels load each of these with the word that follows it. */
    vec3 offset;         /* From a's centre of mass to b's. */
    vec3 arms[2];        /* From each to its anchor. */
    uint32_t partner;    /* Its index, or NO_INDEX if it is not pushed. */
    const body *ends[2]; /* Valid until the bodies move. */
    zoe_body_id shunned; /* The partner; or ZOE_NO_ID if the two collide. */
    uint8_t kind;        /* A row_kind. */
    bool swapped;        /* The owner is b. */
    bool driven;         /* The partner is kinematic, and moving. */
    bool breaks;         /* It can; or, after the substeps, it has broken. */
} joint_link;

/* Indices of joints, in id order. */
typedef struct joint_range {
    const uint32_t *items;
    uint32_t count;
} joint_range;

static inline joint_range owned_joints(const tick *t, uint32_t index) {
    if (!t->joints)
        return (joint_range){0};
    const uint32_t *start = t->joint_owners.start + index;
    return (joint_range){t->joint_owners.order + start[0], start[1] - start[0]};
}

/* Whether a joint keeps a body from colliding with a partner whose contacts it would own. */
static inline bool joint_shuns(const tick *t, uint32_t index, zoe_body_id partner) {
    joint_range owned = owned_joints(t, index);
    for (uint32_t k = 0; k < owned.count; k++)
        if (t->joint_links[owned.items[k]].shunned == partner)
            return true;
    return false;
}

/* Before contacts are made: copies the awake joints into the new world, and finds their bodies. */
zoe_status zoe__link_joints(tick *t);
/* After contacts are made. */
void zoe__join_jointed_islands(tick *t);
/* After the bodies have moved: removes the joints that broke, and lays to rest those whose bodies
 * do. The draft then needs a merge. */
void zoe__retire_joints(const tick *t, bool any_resting);

#endif
