#include "tick/clumps.h"

ALWAYS_INLINE void join_clump(const tick *t, uint32_t i, uint16_t notes, uint32_t j) {
    if ((notes ^ notes_of(t, j)) & NOTE_EMBEDDED) {
        add_note(t, i, NOTE_IN_CLUMP);
        add_note(t, j, NOTE_IN_CLUMP);
    }
}

/* A body that is wedged between embedded ones would otherwise shoot out. */
static void find_clumps(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tick t = *(const tick *)job;
    for (uint32_t i = first; i < end; i++) {
        holdings held = t.holdings[i];
        uint16_t notes = notes_of(&t, i);
        for (uint32_t c = held.first_contact; c < held.first_contact + held.contact_count; c++)
            if (t.links[c].partner != NO_INDEX)
                join_clump(&t, i, notes, t.links[c].partner);
        for (uint32_t c = held.first_touch; c < held.first_touch + held.particle_contact_count; c++)
            join_clump(&t, i, notes, t.touches[c].index);
    }
}

void zoe__find_clumps(tick *t) {
    zoe__pmap(&t->engine->team, t->count, 4 * BODY_GRAIN, find_clumps, t);
}

/* The most that a body's speed would be after this tick if nothing touched it. */
static float unaided_speed(const tick *t, const body *b) {
    const body_props *props = &b->traits->props;
    float speed = quad_length(starting_velocity(t, b) + acceleration_of(t, b) * t->dt);
    if (!b->traits->in_medium && !b->traits->dragged)
        return speed;
    float wind = v3_length(t->settings->wind);
    float weight = v3_length(t->settings->gravity) * fabsf(props->gravity_scale);
    return speed + t->dt * (wind * (props->drag + props->quadratic_drag * wind) +
                            weight * fabsf(props->fall_multiplier - 1));
}

void zoe__cap_pushes(const tick *t, uint32_t index, quad *velocity, quad *shift) {
    float unaided = unaided_speed(t, &t->bodies[index]);
    *velocity = quad_at_most(*velocity, max_f(unaided, PUSH_SPEED));
    *shift = quad_at_most(*shift, unaided * t->dt + PUSH_SPEED * t->dt);
}
