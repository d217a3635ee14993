/* Vehicles in snapshots and in deltas, in id order. A tick trusts only that each has a body. */
#include "store/delta.h"

/* A vehicle on its way in. */
typedef struct arrival {
    vehicle_spec spec;
    wheel_spec wheels[ZOE_MAX_WHEELS];
    drive_state drive;
    wheel_state states[ZOE_MAX_WHEELS];
} arrival;

/* `model` is the one that it has already, or NULL. */
static zoe_status admit(loader *load, zoe_body_id id, const arrival *in,
                        const vehicle_model *model) {
    const body *b = loaded_body(load, id);
    if (!b || b->traits->soft)
        return FAIL(ZOE_ERROR_ARGUMENT, "its body is %s", b ? "soft" : "absent");
    TRY(zoe__check_vehicle(&in->spec));
    for (uint32_t k = 0; k < in->spec.wheel_count; k++)
        TRY(zoe__check_wheel(&in->wheels[k]));
    model = model ? zoe__block_retain(model)
                  : zoe__make_model(load->scratch.pool, &in->spec, in->wheels);
    if (!model)
        return FAIL_MEMORY();
    vehicle_room room;
    room.value = (vehicle){.leaf.minor = id, .model = model, .drive = in->drive};
    memcpy(room.value.wheels, in->states, in->spec.wheel_count * sizeof *in->states);
    bool stored = zoe__world_put_vehicle(load->world, &room.value);
    zoe__block_release(model);
    return stored ? ZOE_OK : FAIL_MEMORY();
}

/* ---- Snapshots */

void zoe__put_vehicles(saver *save) {
    tree_walk walk;
    walk_start(&walk, save->world->vehicles);
    for (const vehicle *v; (v = (const vehicle *)walk_next(&walk, NULL));) {
        put_u64(save->out, v->leaf.minor);
        zoe__put_record(save->out, &zoe__vehicle_layout, &v->model->spec);
        zoe__put_record(save->out, &zoe__drive_layout, &v->drive);
        for (uint32_t k = 0; k < wheel_count(v); k++) {
            zoe__put_record(save->out, &zoe__wheel_layout, &v->model->wheels[k].given);
            zoe__put_record(save->out, &zoe__wheel_state_layout, &v->wheels[k]);
        }
    }
}

static zoe_status get_vehicle(reader *in, loader *load, zoe_body_id id) {
    arrival read;
    TRY(zoe__get_record(in, &zoe__vehicle_layout, &read.spec));
    TRY(zoe__get_record(in, &zoe__drive_layout, &read.drive));
    for (uint32_t k = 0; k < read.spec.wheel_count; k++) {
        TRY(zoe__get_record(in, &zoe__wheel_layout, &read.wheels[k]));
        TRY(zoe__get_record(in, &zoe__wheel_state_layout, &read.states[k]));
    }
    return admit(load, id, &read, NULL);
}

zoe_status zoe__get_vehicles(reader *in, loader *load) {
    for (zoe_body_id least = 0; in->left > 0 && !in->overrun;) {
        zoe_body_id id = get_u64(in);
        TRY(zoe__blame("vehicle", id,
                       id < least ? FAIL(ZOE_ERROR_ARGUMENT, "its id is out of order")
                                  : get_vehicle(in, load, id)));
        least = id + 1;
    }
    return ZOE_OK;
}

/* ---- Deltas. Each record is a patch on the base's, or on its defaults. */

static void guess_from(const vehicle *old, arrival *guess) {
    memset(guess, 0, sizeof *guess);
    zoe__reset_record(&zoe__vehicle_layout, &guess->spec);
    for (uint32_t k = 0; k < ZOE_MAX_WHEELS; k++) {
        if (old && k < wheel_count(old)) {
            guess->wheels[k] = old->model->wheels[k].given;
            guess->states[k] = old->wheels[k];
        } else {
            zoe__reset_record(&zoe__wheel_layout, &guess->wheels[k]);
        }
    }
    if (old) {
        guess->spec = old->model->spec;
        guess->drive = old->drive;
    }
}

static void put_change(bit_writer *bits, const vehicle *old, const vehicle *v) {
    arrival guess;
    guess_from(old, &guess);
    bool refitted = put_flag(bits, !old || old->model->hash != v->model->hash);
    if (refitted)
        zoe__put_patch(bits, &zoe__vehicle_layout, &v->model->spec, &guess.spec);
    zoe__put_patch(bits, &zoe__drive_layout, &v->drive, &guess.drive);
    for (uint32_t k = 0; k < wheel_count(v); k++) {
        if (refitted)
            zoe__put_patch(bits, &zoe__wheel_layout, &v->model->wheels[k].given, &guess.wheels[k]);
        zoe__put_patch(bits, &zoe__wheel_state_layout, &v->wheels[k], &guess.states[k]);
    }
}

void zoe__put_delta_vehicles(delta_writer *to) {
    bit_writer *bits = &to->packet.bits;
    uint64_t least = 0;
    unshared_walk walk;
    zoe__unshared_start(&walk, KEY_MINOR, to->base->vehicles, to->world->vehicles);
    for (const tree_leaf *leaf; (leaf = unshared_leaf(&walk)); zoe__unshared_step(&walk)) {
        if (vehicles_equal(walk.leaves[0], walk.leaves[1]))
            continue;
        put_flag(bits, true);
        put_next_id(bits, leaf->minor, &least);
        if (put_flag(bits, walk.leaves[1]))
            put_change(bits, (const vehicle *)walk.leaves[0], (const vehicle *)walk.leaves[1]);
    }
    put_flag(bits, false);
}

static zoe_status get_change(delta_reader *from, zoe_body_id id) {
    bit_reader *bits = &from->packet.bits;
    const vehicle *old = vehicle_in(from->base->vehicles, id);
    if (!get_flag(bits)) {
        if (!old)
            return FAIL(ZOE_ERROR_ARGUMENT, "the base has none to remove");
        return zoe__world_drop_vehicle(from->load.world, id) ? ZOE_OK : FAIL_MEMORY();
    }
    arrival read;
    guess_from(old, &read);
    bool refitted = get_flag(bits) || !old;
    if (refitted)
        TRY(zoe__get_patch(bits, &zoe__vehicle_layout, &read.spec));
    TRY(zoe__get_patch(bits, &zoe__drive_layout, &read.drive));
    for (uint32_t k = 0; k < read.spec.wheel_count; k++) {
        if (refitted)
            TRY(zoe__get_patch(bits, &zoe__wheel_layout, &read.wheels[k]));
        TRY(zoe__get_patch(bits, &zoe__wheel_state_layout, &read.states[k]));
    }
    return admit(&from->load, id, &read, refitted ? NULL : old->model);
}

zoe_status zoe__get_delta_vehicles(delta_reader *from) {
    for (uint64_t least = 0; get_flag(&from->packet.bits);) {
        zoe_body_id id = 0;
        TRY(get_next_id(&from->packet.bits, &id, &least));
        TRY(zoe__blame("vehicle", id, get_change(from, id)));
    }
    return ZOE_OK;
}

zoe_status zoe__check_old_vehicles(const delta_reader *from) {
    for (uint32_t k = 0; from->load.world->vehicles && k < from->listed_count; k++) {
        const listed_body *one = &from->listed[k];
        if (one->index == NO_INDEX && vehicle_in(from->load.world->vehicles, one->id))
            return zoe__blame("body", one->id,
                              FAIL(ZOE_ERROR_ARGUMENT, "it is gone, but its wheels are left"));
    }
    return ZOE_OK;
}
