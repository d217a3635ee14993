/* Writing what the solver found into the new world's joints. */
#include "tick/kernels/joint_rows.h"

/* A joint_state for each lane, but for the angle. */
typedef struct joint_outcome {
    quad quads[LANES][4];
} joint_outcome;

ALWAYS_INLINE void set_quads(joint_outcome *out, uint32_t which, wide3 xyz, wide w) {
    w_scatter(&out->quads[0][which], sizeof out->quads[0], w3_snap(xyz), w_snap(w));
}

static bool is_overloaded(const joint *j) {
    const joint_tuning *tuning = &j->record->spec.tuning;
    return (tuning->break_force < ZOE_UNLIMITED &&
            v3_length(j->state.force) > tuning->break_force) ||
           (tuning->break_torque < ZOE_UNLIMITED &&
            v3_length(j->state.torque) > tuning->break_torque);
}

/* However slowly a motor runs, its bodies must not fall asleep; once it stalls they may. */
static bool is_running(const tick *t, const joint *j, const axial_rows *r, uint32_t k) {
    const zoe_motor *motor = &j->record->spec.tuning.motor;
    if (r->strongest[k] == 0 || motor->speed == 0)
        return false;
    if (motor->mode == ZOE_MOTOR_POSITION && fabsf(r->target[k] - r->position[k]) < 1e-4F)
        return false;
    return fabsf(r->motor[k]) < r->strongest[k]
               ? r->limit[k] * r->motor[k] >= 0
               : fabsf(r->position[k] - r->first[k]) > 0.25F * fabsf(motor->speed) * t->dt;
}

ALWAYS_INLINE void store_batch(const batches *run, size_t batch, row_kind kind) {
    const solver *plan = run->stage->plan;
    tick *t = plan->tick;
    const joint_rows *all = (const joint_rows *)(run->rows + batch * joint_bytes(kind));
    const joint_head *head = (const joint_head *)all;
    const axial_rows *axial = kind >= ROWS_CONE ? &all->axial : NULL;
    const wide none = {0};
    wide rate = w_all(1 / t->dt);
    joint_outcome out;
    set_quads(&out, 0, head->push, axial ? axial->limit : none);
    set_quads(&out, 1, axial ? all->pivot.twist : (wide3){0}, axial ? axial->motor : none);
    set_quads(&out, 2, w3_scale(head->total_push, rate), axial ? axial->spring : none);
    set_quads(&out, 3, axial ? w3_scale(all->pivot.total_twist, rate) : (wide3){0},
              axial ? axial->swing : none);

    const lane *lanes = run->lanes + batch * LANES;
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        joint *j = &t->joints[lanes[k].item];
        joint_link *link = &t->joint_links[lanes[k].item];
        prefetch_bytes(j, 2 * LANES * sizeof *j, sizeof *j);
        prefetch_bytes(link, 2 * LANES * sizeof *link, 1);
        memcpy(&j->state, out.quads[k], sizeof out.quads[k]);
        if (kind == ROWS_HINGE)
            j->state.angle = whole_turns(j->state.angle) + (double)axial->next[k] + 0.0;
        link->breaks = link->breaks && is_overloaded(j);
        if (link->breaks)
            t->joints_leave = true;
        if (link->breaks || (axial && axial->powered && is_running(t, j, axial, k)))
            add_note(t, island_of(t, awake_index(plan, lanes[k].a - 1)), NOTE_RESTLESS);
    }
}

/* Joints take no part in settling impacts: the next tick's substeps pass the change on. */
void WIDE(zoe__settle_joints)(const batches *run, uint32_t number) {
    if (number == 0)
        memset(run->deltas, 0, (size_t)run->count * LANES * sizeof *run->deltas);
}

void WIDE(zoe__store_joints)(const batches *run, uint32_t number) {
    (void)number;
    for (size_t batch = 0; batch < run->count; batch++) {
        if (run->kind == ROWS_BEAD)
            store_batch(run, batch, ROWS_BEAD);
        else
            store_batch(run, batch, run->kind);
    }
}
