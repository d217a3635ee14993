#include "tick/common/body_set.h"

#include "base/invariant.h"

body_set zoe__bodies_of(const draft *d) {
    const zoe_world *world = d->world;
    body_set bodies = {.awake = d->bodies,
                       .count = d->count,
                       .joints = world->joints.awake,
                       .joint_count = world->joints.awake_count,
                       .resting = world->resting,
                       .overlaps = world->overlaps,
                       .vehicles = world->vehicles,
                       .resting_count = world->resting_count,
                       .resting_fluids = world->resting_fluids,
                       .expected_contacts = d->expected_contacts,
                       .expected_particle_contacts = d->expected_particle_contacts};
    for (uint32_t kind = 0; kind < RESTING_KINDS; kind++)
        bodies.places[kind] = world->places[kind];
    return bodies;
}

enum {
    USUAL_WHEELS = 4,
    PART_SAMPLES = 15,
    WORK_OF_A_PART = 4
};

uint32_t zoe__guess_parts(const body_set *bodies) {
    uint32_t count = min_u(bodies->count, PART_SAMPLES);
    uint32_t parts = 0;
    for (uint64_t k = 0; k < count; k++) {
        const body *b = &bodies->awake[(2 * k + 1) * bodies->count / (2 * (uint64_t)count)];
        parts += b->traits->pushed ? b->traits->shape->desc.part_count : 0;
        parts += b->traits->wheeled ? USUAL_WHEELS : 0;
    }
    return parts / max_u(count, 1);
}

void zoe__size_team(const workspace *work, const body_set *bodies) {
    uint64_t sum = work_of_set(bodies);
    if (sum < LITTLE_WORK && work->team->running > 1)
        sum += (uint64_t)WORK_OF_A_PART * zoe__guess_parts(bodies) * bodies->count;
    work->team->solo = sum < LITTLE_WORK;
}

void zoe__assert_bodies(const body_set *bodies) {
    for (uint32_t i = 0; ASSERTS_ON && i < bodies->count; i++) {
        const body *b = &bodies->awake[i];
        ASSERT(b == world_at(bodies, i)->awake || b[-1].id < b->id);
        ASSERT(isfinite(b->position.x + b->position.y + b->position.z));
        ASSERT(isfinite(quat_dot(b->rotation, b->rotation)));
        ASSERT(isfinite(b->velocity.x) && isfinite(b->velocity.y) && isfinite(b->velocity.z));
        ASSERT(isfinite(b->spin.x) && isfinite(b->spin.y) && isfinite(b->spin.z));
        for (uint32_t k = 1; k < b->contact_count; k++)
            ASSERT(b->contacts[k - 1].partner <= b->contacts[k].partner);
    }
    for (uint32_t i = 1; ASSERTS_ON && !bodies->worlds && i < bodies->joint_count; i++)
        ASSERT(bodies->joints[i - 1].id < bodies->joints[i].id);
}
