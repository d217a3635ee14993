#include "tick/finish/jams.h"

#include "base/error.h"
#include "tick/common/effort_constants.h"

/* Of one island. */
typedef struct shove {
    float impulse;  /* The greatest that a kinematic body gave one of its bodies... */
    float speed;    /* ...and the fastest that such a one's surface may move. */
    float mass;     /* These two are sums. */
    float momentum; /* Of its size, with what outside forces add in the step. */
} shove;

typedef struct jam_finder {
    const body_mover *mover;
    shove *shoves; /* By body, and then by root. */
    atomic_bool any_hard;
} jam_finder;

static shove shove_on(const body_mover *mover, uint32_t index) {
    shove found = {0};
    const index_range own = mover->contacts.owned[index].contacts;
    for (uint32_t k = own.first; k < own.end; k++) {
        const contact *c = &mover->contacts.contacts[k];
        if (mover->contacts.links[k].partner != NO_INDEX || !(c->total_impulse > found.impulse))
            continue;
        const body *other = find_body(world_at(&mover->old, index), c->partner);
        if (!other || !moves_by_itself(other))
            continue;
        quad arm = load_quad(c->points, 0) - LOAD_VECTOR(c, offset);
        quad velocity = starting_velocity(&mover->laws, other) +
                        quad_cross(starting_spin(&mover->laws, other), arm);
        bool advances = -quad_dot(velocity, LOAD_VECTOR(c, normal)) > CALM_SPEED;
        float depth = (float)c->overlap * OVERLAP_UNIT;
        if ((advances && depth > -contact_least_gap(c)) ||
            depth > allowed_sag(mover->contacts.links[k].thickness))
            found = (shove){.impulse = c->total_impulse, .speed = quad_length(velocity)};
    }
    return found;
}

static float unaided_momentum(const body_mover *mover, uint32_t index) {
    const body *b = &mover->old.awake[index];
    float speed = v3_length(b->velocity) + v3_length(b->spin) * sweep_of(b->traits) +
                  quad_length(mover->forces.accelerations[index]) * mover->laws.dt;
    return speed / mover->forces.inverse_masses[index];
}

static bool is_jam(shove s) {
    return s.impulse > JAMMING_IMPULSE * (s.mass * s.speed + s.momentum);
}

/* A shove that its own body could take is no jam, and most are such. */
static void find_hard_shoves(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    jam_finder *f = job;
    for (uint32_t i = first; i < end; i++) {
        f->shoves[i] = (shove){0};
        if (!(notes_at(f->mover->contacts.notes, i) & NOTE_CONVEYED))
            continue;
        shove own = shove_on(f->mover, i);
        if (!is_jam((shove){own.impulse, own.speed, 1 / f->mover->forces.inverse_masses[i],
                            unaided_momentum(f->mover, i)}))
            continue;
        f->shoves[i] = own;
        atomic_store_explicit(&f->any_hard, true, memory_order_relaxed);
    }
}

zoe_status zoe__relieve_jams(const workspace *work, const joint_links *joints,
                             const body_mover *mover) {
    if (!mover->contacts.any_conveyed || mover->laws.settings->max_effort == 1)
        return ZOE_OK;
    uint32_t count = mover->old.count;
    jam_finder f = {mover, TAKE(work, shove, count), false};
    if (!f.shoves)
        return FAIL_MEMORY();
    zoe__pmap(work->team, count, 4 * LIGHT_GRAIN, find_hard_shoves, &f);
    if (!f.any_hard)
        return ZOE_OK;
    for (uint32_t i = 0; i < count; i++) {
        shove *whole = &f.shoves[island_of(&mover->islands, i)];
        if (f.shoves[i].impulse > whole->impulse)
            *whole = f.shoves[i];
    }
    for (uint32_t k = 0; k < joints->count; k++)
        if (joints->owners[k] != NO_INDEX && joints->links[k].partner == NO_INDEX)
            f.shoves[island_of(&mover->islands, joints->owners[k])].impulse = 0;
    for (uint32_t i = 0; i < count; i++) {
        shove *whole = &f.shoves[island_of(&mover->islands, i)];
        if (whole->impulse == 0)
            continue;
        whole->mass += 1 / mover->forces.inverse_masses[i];
        whole->momentum += unaided_momentum(mover, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!is_jam(f.shoves[island_of(&mover->islands, i)]))
            continue;
        mover->moved->bodies[i].effort_level = mover->moved->bodies[i].effort_ticks = 0;
        mover->moved->wanted[i] = (effort){0};
    }
    return ZOE_OK;
}
