/* A tick, as the list of its phases. A phase's inputs are const, and its output comes last. */
#include "tick/tick.h"

#include "base/error.h"
#include "tick/broad/sensor_pairs.h"
#include "tick/broad/wake.h"
#include "tick/edit/apply_edits.h"
#include "tick/publish/publish.h"
#include "tick/solve/families.h"
#include "tick/solve/solve.h"

/* Finds what the step moves: the awake bodies, and the sleepers that they would touch. */
static zoe_status wake_and_sweep(const workspace *work, const step_laws *laws, draft *d,
                                 body_set *old, body_forces *forces, bounds_set *bounds) {
    event_sink touched;
    *old = zoe__bodies_of(work, d);
    TRY(zoe__find_forces(work, laws, old, forces));
    TRY(zoe__sweep_bounds(work, laws, old, forces, bounds));
    TRY(zoe__find_touched_sleepers(work, laws, old, bounds, &touched));
    if (touched.count == 0)
        return ZOE_OK;

    TRY(zoe__wake_sleepers(&touched, d));
    *old = zoe__bodies_of(work, d);
    TRY(zoe__find_forces(work, laws, old, forces));
    return zoe__sweep_bounds(work, laws, old, forces, bounds);
}

static zoe_status step(const workspace *work, const step_laws *laws, draft *d) {
    body_set old;
    body_forces forces;
    bounds_set bounds;
    pair_list pairs;
    pair_list sensor_pairs;
    TRY(wake_and_sweep(work, laws, d, &old, &forces, &bounds));
    TRY(zoe__find_pairs(work, &bounds, &pairs));
    TRY(zoe__find_sensor_pairs(work, &old, &bounds, &pairs, &sensor_pairs));
    zoe__end_phase(work, ZOE_PHASE_FIND_PAIRS);

    ON_RETURN(release_joint_links) joint_links joints = {0};
    ON_RETURN(release_contact_set) contact_set contacts = {0};
    TRY(zoe__link_joints(work, laws, &old, &joints));
    TRY(zoe__make_contacts(work, laws, &old, &forces, &bounds, &pairs, &joints, &contacts));
    zoe__end_phase(work, ZOE_PHASE_MAKE_CONTACTS);

    constraint_set constraints;
    island_set islands;
    solver_plan plan;
    zoe__list_constraints(work, laws, &contacts, &joints, &constraints);
    TRY(zoe__find_islands(work, laws, &old, &forces, &constraints, &islands));
    TRY(zoe__plan_solver(work, laws, &forces, &constraints, &islands, &plan));
    zoe__end_phase(work, ZOE_PHASE_ROUTE_DELTAS);

    /* The solver hands each tile to the mover as soon as it is solved, while it is in the cache. */
    moved_bodies moved;
    solution solved;
    TRY(zoe__make_room_to_move(work, d, &moved));
    const body_mover mover = {*laws, old, forces, bounds, contacts, islands, &moved};
    TRY(zoe__solve(work, laws, &old, &forces, &islands, &plan, (tile_sink){zoe__move_tile, &mover},
                   &solved));
    zoe__end_phase(work, ZOE_PHASE_SUBSTEPS);

    zoe__move_free_bodies(work, &plan, &mover);
    zoe__end_phase(work, ZOE_PHASE_MOVE_BODIES);

    const step_outcome outcome = {laws,    &moved,   &contacts,    &joints,
                                  &solved, &islands, &sensor_pairs};
    TRY(zoe__publish(work, &outcome, d));
    zoe__end_phase(work, ZOE_PHASE_PUBLISH);
    return ZOE_OK;
}

zoe_status zoe__tick(const workspace *work, const zoe_edits *edits, draft *d) {
    TRY(zoe__apply_edits(d, edits));
    zoe__end_phase(work, ZOE_PHASE_APPLY_EDITS);

    const step_laws laws = laws_of(&d->world->settings, d->world->settings.tick_rate);
    TRY(step(work, &laws, d));
    d->world->tick++;
    return ZOE_OK;
}
