/* A body adds up its resting fluids in the order of their tree, and then the awake ones by id.
 * Neither order depends on any third body. */
#include "tick/forces/fluids.h"

#include "base/error.h"
#include "tick/common/constants.h"
#include "tick/forces/buoyancy.h"

/* An awake fluid. */
typedef struct tide {
    drifter fluid;
    const body_set *world;
} tide;

typedef struct fluid_job {
    const step_laws *laws;
    const body_set *bodies;
    const wetted_forces *forces;
    const tide *tides;
    uint32_t tide_count;
} fluid_job;

static void add_resting_fluids(const step_laws *laws, const body_set *world, const drifter *solid,
                               displacement *sum) {
    const aabb box =
        aabb_at(solid->body->position, aabb_grow(solid->path, solid->body->traits->margin));
    tree_walk walk;
    walk_start(&walk, world->resting_fluids > 0 ? world->places[RESTING_SENSOR] : NULL);
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, &box));) {
        const body *other = &resting_of(leaf)->body;
        if (!other->traits->fluid)
            continue;
        const drifter fluid = zoe__drifter_of(laws, other);
        zoe__displace(solid, &fluid, sum);
    }
}

static bool is_balanced(const step_laws *laws, const body *b, quad acceleration, quad torque,
                        float lift) {
    const mat3 root = zoe__body_spin_root(b, locks_of(laws, b));
    vec3 turning = mat3_apply(&root, mat3_unapply(&root, quad_xyz(torque)));
    return quad_length(acceleration) + v3_length(turning) * b->traits->shape->bounding_radius <=
           AFLOAT_SHARE * lift;
}

/* The drag that keeps a spring stable, whose stiffness is the square of its angular frequency. */
static float steadying_drag(const step_laws *laws, float stiffness) {
    return STIFF_BUOYANCY_DRAG * max_f(stiffness * laws->dt - SOFT_BUOYANCY / laws->dt, 0);
}

static void apply_fluids(const fluid_job *job, uint32_t index, const displacement *sum) {
    const step_laws *laws = job->laws;
    const wetted_forces *forces = job->forces;
    const body *b = &job->bodies->awake[index];
    const quad rise = laws->gravity * -b->traits->gravity_factor;
    const float pull = quad_length(rise);

    quad torque = quad_cross(quad_of(sum->moment, 0), rise) * b->traits->mass;
    torque = quad_min(quad_max(torque, quad_all(-MAX_FORCE)), quad_all(MAX_FORCE));
    if (forces->notes[index] & BODY_TORQUED)
        torque += forces->torques[index];
    forces->torques[index] = torque;
    forces->notes[index] |=
        BODY_IMMERSED | BODY_DRAGGED | (quad_is_zero(torque) ? 0 : BODY_TORQUED);

    float steadying = steadying_drag(laws, pull * sum->heave);
    quad carried = quad_of(v3_step(sum->dragged_flow, sum->flow, steadying / sum->mass), 0);
    fluid_force *out = &forces->fluids[index];
    *out = (fluid_force){.push = free_part(rise * sum->mass + carried, locks_of(laws, b)),
                         .drag = sum->drag + steadying,
                         .spin_drag = sum->drag + steadying_drag(laws, pull * sum->roll),
                         .stirred = sum->stirred};
    out->afloat =
        v3_is_zero(without_locked(sum->flow, locks_of(laws, b))) &&
        is_balanced(laws, b, forces->accelerations[index] + out->push, torque, pull * sum->mass);
}

static void immerse_bodies(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const fluid_job *job = context;
    for (uint32_t i = first; i < end; i++) {
        const body *b = &job->bodies->awake[i];
        if (!b->traits->pushed || b->traits->aloof)
            continue;
        const body_set *world = world_at(job->bodies, i);
        const drifter solid = zoe__drifter_of(job->laws, b);
        displacement sum = {0};
        add_resting_fluids(job->laws, world, &solid, &sum);
        for (uint32_t k = 0; k < job->tide_count; k++)
            if (job->tides[k].world == world)
                zoe__displace(&solid, &job->tides[k].fluid, &sum);
        if (sum.mass > 0)
            apply_fluids(job, i, &sum);
    }
}

zoe_status zoe__add_fluid_forces(const workspace *work, const step_laws *laws,
                                 const body_set *bodies, const wetted_forces *forces) {
    list tides = {0};
    for (uint32_t i = 0; i < bodies->count; i++) {
        if (!bodies->awake[i].traits->fluid)
            continue;
        const tide found = {zoe__drifter_of(laws, &bodies->awake[i]), world_at(bodies, i)};
        list_add(work->scratch, &tides, &found, sizeof found);
    }
    if (work->scratch->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, bodies->count, BODY_GRAIN, immerse_bodies,
              &(fluid_job){laws, bodies, forces, tides.items, tides.count});
    return ZOE_OK;
}
