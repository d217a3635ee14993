/* From a six-axis joint's record to the rows of its axes, and from those back to the world. */
#include "tick/solve/joints/axial.h"
#include "world/joint_geometry.h"
#include "world/six_axis.h"

/* The axis that a row stands for. */
static zoe_joint_axis axis_of_row(const joint_record *record, const gimbal *g, uint32_t row) {
    return row < 3 ? extras_of(record)->axes[g->order[row]]
                   : axis_in_gimbal(extras_of(record), g, row - 3);
}

static void set_up_lane(const batches *run, uint32_t item, uint32_t k, six_axis_rows *r,
                        axial_setup setups[ZOE_AXIS_COUNT]) {
    const joint_links *set = run->source;
    const joint *j = &set->joints[item];
    const gimbal g = zoe__gimbal_of(extras_of(j->record));
    for (uint32_t side = 0; side < 2; side++) {
        wide3 *columns[] = {&r->frames[side].x, &r->frames[side].y, &r->frames[side].z};
        for (uint32_t turn = 0; turn < 3; turn++)
            set_lane(
                columns[turn], k,
                frame_axis(&j->record->spec, set->links[item].ends[side], side, g.order[turn]));
    }
    r->handedness[k] = g.handedness;
    r->first_near[k] = g.first_near;
    r->loose[k] = -(int32_t)g.loose;
    for (uint32_t row = 0; row < ZOE_AXIS_COUNT; row++) {
        const zoe_joint_axis axis = axis_of_row(j->record, &g, row);
        set_up_axis(run->context, &axis, row == 3 + LAST_TURN ? whole_turns(j->state.angle) : 0, 0,
                    0, &setups[row]);
    }
}

static void prepare_batch(const batches *run, const lane *lanes, six_axis_rows *r) {
    const joint_links *set = run->source;
    axial_setup setups[LANES][ZOE_AXIS_COUNT] = {0};
    wide friction = w_all(0);
    memset(r->frames, 0, offsetof(six_axis_rows, axes) - offsetof(six_axis_rows, frames));
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        set_up_lane(run, lanes[k].item, k, r, setups[k]);
        friction[k] = friction_of(run->context, set->joints[lanes[k].item].record);
    }
    r->sprung = false;
    for (uint32_t row = 0; row < ZOE_AXIS_COUNT; row++) {
        axial_rows *axis = &r->axes[row];
        records at;
        for (uint32_t k = 0; k < LANES; k++)
            at.at[k] = &setups[k][row];
        load_axial(&at, axis);
        axis->friction = friction;
        const wide_mask sprung = (axis->stiffness > 0.0F) | (axis->damping > 0.0F);
        r->locked[row] = axis->low == axis->high;
        r->acting[row] = ~r->locked[row] & ((axis->low > -FAR_OFF) | (axis->high < FAR_OFF) |
                                            (axis->strongest > 0.0F) | (friction > 0.0F) | sprung);
        r->sprung |= w_bits(sprung) != 0;
    }
}

void WIDE(zoe__prepare_six_axes)(const batches *run, uint32_t number) {
    (void)number;
    for (size_t batch = 0; batch < run->count; batch++)
        prepare_batch(run, run->lanes + batch * LANES, (six_axis_rows *)run->rows + batch);
}

static void store_lane(const batches *run, const lane *of, const six_axis_rows *r, uint32_t k) {
    const solver_context *s = run->context;
    joint *j = &((const joint_links *)run->source)->joints[of->item];
    const gimbal g = zoe__gimbal_of(extras_of(j->record));
    for (uint32_t row = 0; row < ZOE_AXIS_COUNT; row++) {
        if (!r->acting[row][k])
            continue;
        j->state.springing |= has_just_struck(&r->axes[row], k);
        const zoe_motor motor = axis_of_row(j->record, &g, row).motor;
        if (is_running(s->laws, &motor, &r->axes[row], k))
            add_notes(s->solved->notes, owner_index(s, of), SOLVED_RESTLESS);
    }
}

void WIDE(zoe__store_six_axes)(const batches *run, uint32_t number) {
    (void)number;
    for (size_t batch = 0; batch < run->count; batch++) {
        const lane *lanes = run->lanes + batch * LANES;
        for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++)
            store_lane(run, &lanes[k], (const six_axis_rows *)run->rows + batch, k);
    }
}
