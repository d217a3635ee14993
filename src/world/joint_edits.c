#include "world/joint_edits.h"

#include "base/error.h"
#include "world/body_edits.h"
#include "world/joint_geometry.h"
#include "world/joint_types.h"
#include "world/six_axis.h"

#include <string.h>

/* The body, awake and writable; NULL if it is not pushed, or memory ran out. */
static body *rouse(draft *d, zoe_body_id id) {
    if (draft_failed(d) || !zoe__draft_peek(d, id)->traits->pushed)
        return NULL;
    body *b = zoe__draft_touch(d, id);
    if (b)
        b->rest_time = 0;
    return b;
}

static void rouse_both(draft *d, const joint_spec *spec) {
    rouse(d, spec->bodies[0]);
    rouse(d, spec->bodies[1]);
}

void zoe__wake_joined(draft *d, zoe_body_id id) {
    const joint_set *set = &d->world->joints;
    if (!set->ends)
        return;
    zoe__draft_wake_joints_of(d, id);
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(set->ends, id));
    for (const tree_leaf *end = walk_next(&walk, NULL); end; end = walk_next(&walk, NULL)) {
        const zoe_body_id *bodies = joint_record_of(set, end->minor)->spec.bodies;
        rouse(d, bodies[bodies[0] == id]);
    }
}

static joint_spec place_joint(const joint_placing *placing, const body *const ends[2]) {
    joint_spec spec = placing->whole.spec;
    const bool has_frames = spec.type == ZOE_JOINT_SIX_AXIS || spec.type == ZOE_JOINT_GEAR;
    for (uint32_t side = 0; side < 2 && !placing->local; side++) {
        const body *b = ends[side];
        const quat frame = has_frames ? spec.frames[side] : zoe__frame_along(placing->axis);
        spec.anchors[side] =
            spec.type == ZOE_JOINT_GEAR
                ? v3_all(0)
                : quat_unrotate(b->rotation, dv3_sub(placing->anchors[side], b->position));
        spec.frames[side] = quat_unit(quat_mul(quat_inverse(b->rotation), frame));
    }
    if (spec.tuning.spring.rest == ZOE_AS_PLACED) {
        zoe_joint_info placed = {0};
        if (placing->local || position_of_type(spec.type) == POSITION_LENGTH)
            zoe__measure_joint(&spec, ends[0], ends[1], 0, &placed);
        spec.tuning.spring.rest = (float)placed.position;
    }
    return spec;
}

static joint_extras place_extras(const joint_placing *placing, const joint_spec *spec,
                                 const body *const ends[2]) {
    joint_extras extras = placing->whole.extras;
    if (spec->type != ZOE_JOINT_SIX_AXIS)
        return extras;
    const axes_geometry placed = zoe__measure_axes(spec, &extras, ends[0], ends[1], 0);
    for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++)
        if (extras.axes[i].spring.rest == ZOE_AS_PLACED)
            extras.axes[i].spring.rest = placing->local ? (float)placed.positions[i] : 0;
    return extras;
}

zoe_status zoe__add_joint(draft *d, edit_job *job) {
    const zoe_joint_id id = job->id;
    const joint_placing *placing = &job->value->joint;
    if (joint_record_of(&d->world->joints, id))
        return ZOE_ERROR_EXISTS;
    /* Even if it is skipped: later edits may name the id, so no new list may hand it out again. */
    draft_require(d, zoe__world_note_id(d->world, id));
    const body *ends[2];
    for (uint32_t side = 0; side < 2; side++) {
        ends[side] = zoe__draft_peek(d, placing->whole.spec.bodies[side]);
        if (!ends[side] || ends[side]->traits->soft) {
            job->culprit = placing->whole.spec.bodies[side];
            return ends[side] ? ZOE_ERROR_ARGUMENT : ZOE_ERROR_NOT_FOUND;
        }
    }
    joint_spec spec = place_joint(placing, ends);
    TRY(zoe__check_joint(&spec));
    joint_extras extras = place_extras(placing, &spec, ends);
    TRY(zoe__check_extras(spec.type, &extras));
    rouse_both(d, &spec);
    if (!spec.tuning.collide)
        zoe__draft_upset_ends(d, &spec);
    zoe__draft_put_joint(d, id, &spec, &extras);
    return ZOE_OK;
}

zoe_status zoe__remove_joint(draft *d, edit_job *job) {
    const joint_record *old = joint_record_of(&d->world->joints, job->id);
    if (!old)
        return ZOE_ERROR_NOT_FOUND;
    rouse_both(d, &old->spec);
    zoe__draft_remove_joint(d, job->id);
    return ZOE_OK;
}

static bool is_weaker(const zoe_motor *now, const zoe_motor *old) {
    return old->mode != ZOE_MOTOR_OFF &&
           (now->mode == ZOE_MOTOR_OFF || now->max_force < old->max_force);
}

static void loosen(draft *d, const joint_record *old, uint32_t axes) {
    const loosened_joint news = {old->leaf.minor, old->spec.tuning, axes};
    list_add(&d->engine->scratch, &d->loosened, &news, sizeof news);
    zoe__draft_upset_ends(d, &old->spec);
}

static bool is_looser(const joint_tuning *now, const joint_tuning *old) {
    return now->low < old->low || now->high > old->high || now->swing_limit > old->swing_limit ||
           now->spring.hertz < old->spring.hertz || now->collide < old->collide ||
           is_weaker(&now->motor, &old->motor);
}

zoe_status zoe__change_joint(draft *d, edit_job *job) {
    const joint_record *old = joint_record_of(&d->world->joints, job->id);
    if (!old)
        return ZOE_ERROR_NOT_FOUND;
    joint_spec spec = old->spec;
    zoe__change_tuning(&spec.tuning, &job->value->joint_change);
    TRY(zoe__check_joint(&spec));
    rouse_both(d, &spec);
    if (is_looser(&spec.tuning, &old->spec.tuning))
        loosen(d, old, 0);
    zoe__draft_put_joint(d, job->id, &spec, extras_of(old));
    return ZOE_OK;
}

/* As `axes` in a loosened_joint. */
static uint32_t looser_axes(const joint_extras *now, const joint_extras *old) {
    if (now->friction < old->friction || now->drive.hertz < old->drive.hertz ||
        now->drive.max_torque < old->drive.max_torque)
        return (1U << ZOE_AXIS_COUNT) - 1;
    uint32_t axes = 0;
    for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++) {
        const zoe_joint_axis *is = &now->axes[i];
        const zoe_joint_axis *was = &old->axes[i];
        if (is->low < was->low || is->high > was->high || is->spring.hertz < was->spring.hertz ||
            is_weaker(&is->motor, &was->motor))
            axes |= 1U << i;
    }
    return axes;
}

/* If another turn becomes the last of its gimbal, the whole turns so far were not that one's. */
static void recount_turns(draft *d, const joint_record *old, const joint_extras *extras) {
    const uint32_t last = zoe__gimbal_of(extras).order[LAST_TURN];
    if (draft_failed(d) || last == zoe__gimbal_of(extras_of(old)).order[LAST_TURN])
        return;
    const zoe_joint_axis *axis = &extras->axes[ZOE_AXIS_SPIN_X + last];
    const axes_geometry now = zoe__measure_axes(
        &old->spec, extras, zoe__draft_peek(d, old->spec.bodies[0]),
        zoe__draft_peek(d, old->spec.bodies[1]), (double)clamp_f(0, axis->low, axis->high));
    zoe__draft_set_joint_angle(d, old->leaf.minor, now.positions[ZOE_AXIS_SPIN_X + last]);
}

/* Replaces `size` bytes of a joint's extras. */
static zoe_status change_extras(draft *d, zoe_joint_id id, size_t offset, const void *value,
                                size_t size) {
    const joint_record *old = joint_record_of(&d->world->joints, id);
    if (!old)
        return ZOE_ERROR_NOT_FOUND;
    joint_extras extras = *extras_of(old);
    memcpy((char *)&extras + offset, value, size);
    for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++)
        if (extras.axes[i].spring.rest == ZOE_AS_PLACED)
            extras.axes[i].spring.rest = extras_of(old)->axes[i].spring.rest;
    TRY(zoe__check_extras(old->spec.type, &extras));
    rouse_both(d, &old->spec);
    const uint32_t axes = looser_axes(&extras, extras_of(old));
    if (axes)
        loosen(d, old, axes);
    if (old->spec.type == ZOE_JOINT_SIX_AXIS)
        recount_turns(d, old, &extras);
    zoe__draft_put_joint(d, id, &old->spec, &extras);
    return ZOE_OK;
}

zoe_status zoe__set_joint_friction(draft *d, edit_job *job) {
    return change_extras(d, job->id, offsetof(joint_extras, friction), &job->value->joint_number,
                         sizeof(float));
}

zoe_status zoe__set_joint_drive(draft *d, edit_job *job) {
    return change_extras(d, job->id, offsetof(joint_extras, drive), &job->value->drive,
                         sizeof(zoe_drive));
}

zoe_status zoe__set_joint_axis(draft *d, edit_job *job) {
    const axis_change *change = &job->value->axis_change;
    return change_extras(d, job->id,
                         offsetof(joint_extras, axes) + change->which * sizeof change->axis,
                         &change->axis, sizeof change->axis);
}

zoe_status zoe__set_joint_ratio(draft *d, edit_job *job) {
    return change_extras(d, job->id, offsetof(joint_extras, ratio), &job->value->joint_number,
                         sizeof(float));
}

zoe_status zoe__add_joint_force(draft *d, edit_job *job) {
    const joint_record *record = joint_record_of(&d->world->joints, job->id);
    if (!record)
        return ZOE_ERROR_NOT_FOUND;
    const joint_spec *spec = &record->spec;
    const body *ends[2] = {zoe__draft_peek(d, spec->bodies[0]),
                           zoe__draft_peek(d, spec->bodies[1])};
    if (position_of_type(spec->type) == POSITION_NONE ||
        !(ends[0]->traits->pushed || ends[1]->traits->pushed))
        return ZOE_ERROR_ARGUMENT;
    const joint_geometry m = zoe__joint_geometry(spec, ends[0], ends[1], 0);
    for (uint32_t side = 0; side < 2; side++) {
        const float force = job->value->joint_number;
        const vec3 load = v3_scale(m.direction, side ? force : -force);
        body *b = rouse(d, spec->bodies[side]);
        /* Both are pushed at one point, so that the pair gains no angular momentum. */
        if (b && is_linear_type(spec->type))
            load_body(b, load, moment_of(b, load, m.anchors[1]));
        else if (b)
            load_body(b, v3_all(0), load);
    }
    return ZOE_OK;
}
