/* Link joints: find each awake joint's bodies and lever arms. Like a contact, a joint belongs to
 * its pushed body, or to the lower id if both are pushed. */
#ifndef ZOE_TICK_NARROW_JOINT_LINKS_H
#define ZOE_TICK_NARROW_JOINT_LINKS_H

#include "tick/common/body_set.h"
#include "tick/common/laws.h"
#include "tick/common/notes.h"
#include "world/joint_types.h"

/* What a joint needs of the solver. A bare one has no limit, motor or spring. */
typedef enum joint_form {
    FORM_ISOTROPIC, /* A bare ball joint whose bodies are as easy to move one way as any other. */
    FORM_ANCHOR,    /* Any other bare ball joint. */
    FORM_TYPED,     /* The types follow, in the order of zoe_joint_type. */
    FORM_PINNED_AXES = FORM_TYPED + JOINT_TYPES, /* A six-axis joint that can only turn. */
    FORM_DRIVEN_BALL,                            /* A ball joint with a drive or friction. */
    JOINT_FORMS
} joint_form;

#define JOINT_FORM(type) ((joint_form)(FORM_TYPED + ZOE_JOINT_##type))

/* What only this step needs to know about a joint. */
typedef struct joint_link {
    /* The kernels load each of these with the word that follows it. */
    vec3 offset;          /* From a's centre of mass to b's. */
    vec3 arms[2];         /* From each to its anchor. */
    uint32_t partner;     /* Its index, or NO_INDEX if it is not pushed. */
    const body *ends[2];  /* Old bodies. */
    zoe_body_id excluded; /* The partner; or ZOE_NO_ID if the two collide. */
    uint8_t form;         /* A joint_form. */
    bool swapped;         /* The owner is b. */
    bool partner_moves;   /* The partner is kinematic, and moving. */
    bool breakable;
} joint_link;

/* The arrays are NULL if no joint is awake. */
typedef struct joint_links {
    /* A pool block: a copy of the joints for the next world. Their `state` is still the old one;
     * the solver replaces it. One with no pushed body has had it cleared. */
    joint *joints;
    const joint_link *links; /* By joint. */
    const uint32_t *owners;  /* By joint: an index, or NO_INDEX if neither body is pushed. */
    groups owned;            /* By body: its joints, in id order. */
    const _Atomic uint8_t
        *notes; /* By body: NOTE_UNSETTLED if one springs or may strike a limit. */
    uint32_t count, owned_count;
} joint_links;

static inline void release_joint_links(joint_links *joints) {
    zoe__block_release(joints->joints);
}

/* The links must be released even if this fails. */
zoe_status zoe__link_joints(const workspace *work, const step_laws *laws, const body_set *bodies,
                            joint_links *joints);

/* Whether the load in a joint's state is more than it can bear. */
static inline bool is_overloaded(const joint *j) {
    const joint_tuning *tuning = &j->record->spec.tuning;
    return (tuning->break_force < ZOE_UNLIMITED &&
            v3_great_length(j->state.force) > (double)tuning->break_force) ||
           (tuning->break_torque < ZOE_UNLIMITED &&
            v3_great_length(j->state.torque) > (double)tuning->break_torque);
}

/* Whether a joint keeps a body from colliding with a partner whose contacts it would own. */
static inline bool joint_excludes(const joint_links *joints, uint32_t index, zoe_body_id partner) {
    if (joints->count == 0)
        return false;
    for (uint32_t k = joints->owned.start[index]; k < joints->owned.start[index + 1]; k++)
        if (joints->links[joints->owned.order[k]].excluded == partner)
            return true;
    return false;
}

#endif
