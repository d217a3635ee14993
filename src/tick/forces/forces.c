#include "tick/forces/forces.h"

#include "base/error.h"
#include "tick/forces/fluids.h"

typedef struct force_job {
    step_laws laws;
    const body *bodies;
    quad *accelerations, *torques;
    float *inverse_masses;
    uint8_t *notes;
    const uint8_t *least_levels;
    atomic_bool *any_fluid;
} force_job;

ALWAYS_INLINE quad acceleration_of(const step_laws *laws, const body *b) {
    quad force = load_quad(b, offsetof(body, force)) + load_quad(b, offsetof(body, next_force));
    return free_part(laws->gravity * b->traits->gravity_factor + force * b->traits->inverse_mass,
                     locks_of(laws, b));
}

quad zoe__acceleration_of(const step_laws *laws, const body *b) {
    return acceleration_of(laws, b);
}

static uint32_t notes_of_traits(const body *b) {
    return (b->traits->dragged ? BODY_DRAGGED : 0) | (b->traits->in_medium ? BODY_IN_MEDIUM : 0) |
           (body_is_particle(b) ? BODY_PARTICLE : 0);
}

static bool is_just_placed(const body *b) {
    return b->marks & MARK_DISTURBED && b->contact_count == 0 && !body_is_particle(b);
}

static void find_forces(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const force_job f = *(const force_job *)job;
    bool any_fluid = false;
    for (size_t i = first; i < end; i++) {
        const body *b = &f.bodies[i];
        prefetch_bytes(b, STREAM_AHEAD, sizeof *b);
        uint32_t notes = notes_of_traits(b);
        if (b->effort_level > 0 || (f.least_levels && f.least_levels[i] > 0))
            notes |= BODY_STRAINED;
        if (b->marks & MARK_FRESH)
            notes |= BODY_RENEWED;
        if (is_just_placed(b))
            notes |= BODY_PLACED;
        quad torque = LOAD_VECTOR(&b->traits->props, torque) + LOAD_VECTOR(b, next_torque);
        f.accelerations[i] = acceleration_of(&f.laws, b);
        if (!quad_is_zero(torque)) {
            f.torques[i] = torque;
            notes |= BODY_TORQUED;
        }
        f.inverse_masses[i] = b->traits->inverse_mass;
        f.notes[i] = (uint8_t)notes;
        any_fluid |= b->traits->fluid;
    }
    if (any_fluid)
        *f.any_fluid = true;
}

zoe_status zoe__find_forces(const workspace *work, const step_laws *laws, const body_set *bodies,
                            body_forces *forces) {
    zoe__assert_bodies(bodies);
    atomic_bool any_fluid = false;
    force_job job = {.laws = *laws,
                     .bodies = bodies->awake,
                     .least_levels = bodies->least_levels,
                     .any_fluid = &any_fluid};
    forces->fluids = NULL;
    forces->accelerations = job.accelerations = TAKE(work, quad, bodies->count);
    forces->torques = job.torques = TAKE(work, quad, bodies->count);
    forces->inverse_masses = job.inverse_masses = TAKE(work, float, bodies->count);
    forces->notes = job.notes = TAKE(work, uint8_t, bodies->count);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, bodies->count, LIGHT_GRAIN, find_forces, &job);
    if (!any_fluid && bodies->resting_fluids == 0)
        return ZOE_OK;
    const wetted_forces wet = {job.accelerations, job.torques, job.notes,
                               TAKE(work, fluid_force, bodies->count)};
    forces->fluids = wet.fluids;
    return zoe__add_fluid_forces(work, laws, bodies, &wet);
}
