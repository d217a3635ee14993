#include "world/vehicles/edits.h"

#include "base/error.h"
#include "world/body_edits.h"

static void copy_reach(const edit_job *job, body_props *props) {
    props->wheels_low = job->value->props.wheels_low;
    props->wheels_high = job->value->props.wheels_high;
}

/* Wakes the body, and makes its bounds hold the wheels. */
static zoe_status set_reach(draft *d, zoe_body_id id, aabb reach) {
    static const edit_class kind = {.change_props = copy_reach, .lets_sleep = true};
    const edit_value value = {.props = {.wheels_low = reach.min, .wheels_high = reach.max}};
    return zoe__edit_body(d, &(edit_job){&kind, id, &value, NULL, id});
}

static void list_wheels(const vehicle *old, uint32_t count, wheel_spec *wheels) {
    for (uint32_t k = 0; k < count; k++) {
        const zoe_wheel_desc *from = &(const zoe_wheel_desc)ZOE_WHEEL_DESC_INIT;
        wheels[k] = old && k < wheel_count(old) ? old->model->wheels[k].given
                                                : (wheel_spec){WHEEL_SPEC(COPY_FIELD)};
    }
}

/* A wheel that touches nothing is given the spin to roll at its body's speed. */
static zoe_status refit(draft *d, const body *b, const vehicle_spec *spec,
                        const wheel_spec *wheels) {
    const vehicle_model *model = zoe__make_model(d->engine->pool, spec, wheels);
    draft_require(d, model);
    if (!model)
        return ZOE_OK;
    const zoe_body_id id = b->id;
    const vehicle *old = vehicle_in(d->world->vehicles, id);
    vehicle_room room;
    vehicle *made = &room.value;
    *made = (vehicle){.leaf.minor = id, .model = model};
    if (old)
        made->drive = old->drive;
    float speed = v3_dot(b->velocity, quat_rotate(b->rotation, model->forward));
    for (uint32_t k = 0; k < spec->wheel_count; k++) {
        const wheel_spec *w = &model->wheels[k].fitted;
        float spin = clamp_f(speed / w->radius, -ZOE_MAX_SPEED, ZOE_MAX_SPEED);
        bool stands = old && k < wheel_count(old) && old->wheels[k].ground != ZOE_NO_ID;
        made->wheels[k] = stands ? old->wheels[k] : wheel_aloft(w->length, spin, 0);
    }
    draft_require(d, zoe__world_put_vehicle(d->world, made));
    const aabb reach = model->reach;
    zoe__block_release(model);
    return draft_failed(d) ? ZOE_OK : set_reach(d, id, reach);
}

zoe_status zoe__set_vehicle(draft *d, edit_job *job) {
    const body *b = zoe__draft_peek(d, job->id);
    if (!b || b->traits->props.motion != ZOE_MOTION_DYNAMIC || b->traits->soft)
        return b ? ZOE_ERROR_ARGUMENT : ZOE_ERROR_NOT_FOUND;
    const vehicle_spec *spec = &job->value->vehicle;
    wheel_spec wheels[ZOE_MAX_WHEELS];
    list_wheels(vehicle_in(d->world->vehicles, job->id), spec->wheel_count, wheels);
    return refit(d, b, spec, wheels);
}

static zoe_status need_vehicle(draft *d, zoe_body_id id, const vehicle **found) {
    *found = vehicle_in(d->world->vehicles, id);
    return !zoe__draft_peek(d, id) ? ZOE_ERROR_NOT_FOUND : *found ? ZOE_OK : ZOE_ERROR_ARGUMENT;
}

zoe_status zoe__set_wheel(draft *d, edit_job *job) {
    const vehicle *old = NULL;
    TRY(need_vehicle(d, job->id, &old));
    if (job->value->wheel.number >= wheel_count(old))
        return ZOE_ERROR_ARGUMENT;
    wheel_spec wheels[ZOE_MAX_WHEELS];
    list_wheels(old, wheel_count(old), wheels);
    wheels[job->value->wheel.number] = job->value->wheel.spec;
    const vehicle_spec spec = old->model->spec;
    return refit(d, zoe__draft_peek(d, job->id), &spec, wheels);
}

zoe_status zoe__remove_vehicle(draft *d, edit_job *job) {
    const vehicle *old = NULL;
    TRY(need_vehicle(d, job->id, &old));
    draft_require(d, zoe__world_drop_vehicle(d->world, job->id));
    return draft_failed(d) ? ZOE_OK : set_reach(d, job->id, (aabb){0});
}

zoe_status zoe__set_vehicle_input(draft *d, edit_job *job) {
    const vehicle *old = NULL;
    TRY(need_vehicle(d, job->id, &old));
    const zoe_vehicle_input *input = &job->value->input;
    if (memcmp((const char *)input, (const char *)&old->drive.input, sizeof *input) == 0)
        return ZOE_OK;
    vehicle_room room;
    memcpy(&room, old, vehicle_bytes(old));
    room.value.drive.input = *input;
    draft_require(d, zoe__world_put_vehicle(d->world, &room.value));
    /* One that is awake and on the move has no timer to reset, and need not be copied. */
    const body *seen = draft_failed(d) ? NULL : zoe__draft_peek(d, job->id);
    if (!seen || !seen->traits->pushed || (seen->rest_time == 0 && !body_is_still(seen)))
        return ZOE_OK;
    body *b = zoe__draft_touch(d, job->id);
    if (b)
        keep_awake(b);
    return ZOE_OK;
}
