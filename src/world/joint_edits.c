#include "world/joint_edits.h"

#include "base/error.h"
#include "world/body_edits.h"
#include "world/joint_geometry.h"
#include "world/joint_types.h"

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

/* A rotation that takes the x axis to `axis`. */
static quat frame_along(vec3 axis) {
    float size = v3_largest(v3_abs(axis));
    vec3 x = v3_unit_or(v3(axis.x / size, axis.y / size, axis.z / size), axis);
    /* The shortest turn is ill-conditioned near half a turn, so that case starts with one. */
    return quat_unit(x.x >= 0 ? (quat){0, -x.z, x.y, 1 + x.x} : (quat){x.y, 1 - x.x, 0, -x.z});
}

static joint_spec place_joint(const joint_placing *placing, const body *const ends[2]) {
    joint_spec spec = placing->spec;
    for (uint32_t side = 0; side < 2 && !placing->local; side++) {
        const body *b = ends[side];
        spec.anchors[side] =
            quat_unrotate(b->rotation, dv3_sub(placing->anchors[side], b->position));
        spec.frames[side] =
            quat_unit(quat_mul(quat_inverse(b->rotation), frame_along(placing->axis)));
    }
    if (spec.tuning.spring.rest == ZOE_AS_PLACED) {
        zoe_joint_info placed = {0};
        if (placing->local || position_of_type(spec.type) == POSITION_LENGTH)
            zoe__measure_joint(&spec, ends[0], ends[1], 0, &placed);
        spec.tuning.spring.rest = (float)placed.position;
    }
    return spec;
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
        ends[side] = zoe__draft_peek(d, placing->spec.bodies[side]);
        if (!ends[side]) {
            job->culprit = placing->spec.bodies[side];
            return ZOE_ERROR_NOT_FOUND;
        }
    }
    joint_spec spec = place_joint(placing, ends);
    TRY(zoe__check_joint(&spec));
    rouse_both(d, &spec);
    if (!spec.tuning.collide)
        zoe__draft_upset_ends(d, &spec);
    zoe__draft_put_joint(d, id, &spec);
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

static bool is_looser(const joint_tuning *now, const joint_tuning *old) {
    return now->low < old->low || now->high > old->high || now->swing_limit > old->swing_limit ||
           now->spring.hertz < old->spring.hertz || now->collide < old->collide ||
           (old->motor.mode != ZOE_MOTOR_OFF &&
            (now->motor.mode == ZOE_MOTOR_OFF || now->motor.max_force < old->motor.max_force));
}

zoe_status zoe__change_joint(draft *d, edit_job *job) {
    const joint_record *old = joint_record_of(&d->world->joints, job->id);
    if (!old)
        return ZOE_ERROR_NOT_FOUND;
    joint_spec spec = old->spec;
    zoe__change_tuning(&spec.tuning, &job->value->joint_change);
    TRY(zoe__check_joint(&spec));
    rouse_both(d, &spec);
    if (is_looser(&spec.tuning, &old->spec.tuning)) {
        const loosened_joint news = {job->id, old->spec.tuning};
        list_add(&d->engine->scratch, &d->loosened, &news, sizeof news);
        zoe__draft_upset_ends(d, &spec);
    }
    zoe__draft_put_joint(d, job->id, &spec);
    return ZOE_OK;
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
        const float force = job->value->joint_force;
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
