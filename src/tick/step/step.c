/* A step, as the list of its phases. A phase's inputs are const, and its output comes last. */
#include "tick/step/step.h"

#include "base/error.h"
#include "tick/broad/sensor_pairs.h"
#include "tick/finish/jams.h"
#include "tick/finish/running_vehicles.h"
#include "tick/solve/families.h"
#include "tick/solve/solve.h"

static uint64_t effort_of(const solver_plan *plan, uint32_t bodies) {
    uint64_t sum = bodies;
    for (const tile *of = plan->tiles; of < plan->tiles + plan->tiling.count; of++)
        sum += (uint64_t)(of->end - of->first) * (of->effort - 1);
    return sum;
}

zoe_status zoe__take_step(const workspace *work, const step_laws *laws, const body_set *old,
                          const body_forces *forces, const bounds_set *bounds, step_outcome *out) {
    pair_list pairs;
    TRY(old->worlds ? zoe__find_joined_pairs(work, old, bounds, &pairs)
                    : zoe__find_pairs(work, bounds, &pairs));
    out->pairs = pairs;
    TRY(zoe__find_sensor_pairs(work, old, bounds, &pairs, &out->sensor_pairs));
    zoe__end_phase(work, ZOE_PHASE_FIND_PAIRS);

    TRY(zoe__link_joints(work, laws, old, &out->joints));
    TRY(zoe__make_contacts(work, laws, old, forces, bounds, &pairs, &out->joints, &out->contacts));
    TRY(zoe__link_wheels(work, laws, old, bounds, &pairs, &out->joints, &out->wheels));
    zoe__end_phase(work, ZOE_PHASE_MAKE_CONTACTS);

    constraint_set constraints;
    solver_plan plan;
    zoe__list_constraints(work, laws, &out->contacts, &out->joints, &out->wheels, &constraints);
    TRY(zoe__find_islands(work, laws, old, forces, &constraints, &out->islands));
    TRY(zoe__plan_solver(work, laws, forces, &constraints, &out->islands, &plan));
    work->engine->stats.effort += effort_of(&plan, old->count);
    zoe__end_phase(work, ZOE_PHASE_ROUTE_DELTAS);

    /* The solver hands each tile to the mover as soon as it is solved, while it is in the cache. */
    TRY(zoe__make_room_to_move(work, old->count, &out->moved));
    const body_mover mover = {*laws,         *old,         *forces,    *bounds,
                              out->contacts, out->islands, &out->moved};
    TRY(zoe__solve(work, laws, old, forces, &out->islands, &plan,
                   (tile_sink){zoe__move_tile, &mover}, &out->solved));
    zoe__end_phase(work, ZOE_PHASE_SUBSTEPS);

    zoe__move_free_bodies(work, &plan, &mover);
    zoe__keep_vehicles_awake(&out->wheels, &mover);
    TRY(zoe__relieve_jams(work, &out->joints, &mover));
    zoe__end_phase(work, ZOE_PHASE_MOVE_BODIES);
    return ZOE_OK;
}
