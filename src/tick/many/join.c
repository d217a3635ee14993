#include "tick/many/join.h"

#include "base/error.h"

zoe_status zoe__join_worlds(const workspace *work, draft *const *drafts, uint32_t count,
                            body_set *joined) {
    body_set all = {0};
    for (uint32_t k = 0; k < count; k++) {
        all.count += drafts[k]->count;
        all.joint_count += drafts[k]->world->joints.awake_count;
    }
    body_set *worlds = TAKE(work, body_set, count);
    body *bodies = TAKE(work, body, all.count);
    joint *joints = TAKE(work, joint, all.joint_count);
    const body_set **body_worlds = TAKE(work, const body_set *, all.count);
    const body_set **joint_worlds = TAKE(work, const body_set *, all.joint_count);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    all.awake = bodies;
    all.joints = joints;
    all.worlds = worlds;
    all.body_worlds = body_worlds;
    all.joint_worlds = joint_worlds;
    for (body_set *own = worlds; own < worlds + count; own++) {
        *own = zoe__bodies_of(drafts[own - worlds]);
        for (uint32_t i = 0; i < own->count; i++) {
            bodies[i] = own->awake[i];
            *body_worlds++ = own;
        }
        for (uint32_t k = 0; k < own->joint_count; k++) {
            joints[k] = own->joints[k];
            *joint_worlds++ = own;
        }
        own->awake = bodies;
        own->joints = joints;
        bodies += own->count;
        joints += own->joint_count;
        all.resting_fluids += own->resting_fluids;
        all.expected_contacts += own->expected_contacts;
        all.expected_particle_contacts += own->expected_particle_contacts;
    }
    *joined = all;
    return ZOE_OK;
}
