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
    SAMPLES = 15,
    WORK_OF_A_PART = 4,
    LITTLE_FOR_A_CREW = LITTLE_WORK / 6 /* Workers that are already waiting need no waking. */
};

static uint32_t sample_count(const body_set *bodies) {
    return min_u(bodies->count, SAMPLES);
}

static size_t sample_at(const body_set *bodies, uint64_t number) {
    return (size_t)((2 * number + 1) * bodies->count / (2 * (uint64_t)sample_count(bodies)));
}

uint32_t zoe__guess_parts(const body_set *bodies) {
    uint32_t parts = 0;
    for (uint32_t k = 0; k < sample_count(bodies); k++) {
        const body *b = &bodies->awake[sample_at(bodies, k)];
        parts += b->traits->pushed ? b->traits->shape->desc.part_count : 0;
        parts += b->traits->wheeled ? USUAL_WHEELS : 0;
    }
    return parts / max_u(sample_count(bodies), 1);
}

/* Of the step, from what it is given and what the bodies last had. */
static uint32_t guess_effort(const body_set *bodies) {
    uint32_t sum = 0;
    for (uint32_t k = 0; k < sample_count(bodies); k++) {
        size_t i = sample_at(bodies, k);
        const body *b = &bodies->awake[i];
        sum +=
            1U << (bodies->least_levels ? bodies->least_levels[i]
                                        : b->spent_level - min_u(b->inner_level, b->spent_level));
    }
    return sum / max_u(sample_count(bodies), 1);
}

/* The solver is about half of a step at the base effort. */
void zoe__size_team(const workspace *work, const body_set *bodies) {
    uint64_t sum = work_of_set(bodies);
    if (sum < LITTLE_WORK && work->team->running > 1)
        sum = sum * (1 + guess_effort(bodies)) / 2 +
              (uint64_t)WORK_OF_A_PART * zoe__guess_parts(bodies) * bodies->count;
    work->team->solo = sum < (work->team->crew ? LITTLE_FOR_A_CREW : LITTLE_WORK);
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
