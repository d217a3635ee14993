/* The section that holds joints, in id order, awake or not. A tick trusts that a joint sleeps and
 * wakes with its pushed bodies, so that is checked here. */
#include "base/error.h"
#include "store/sections.h"

#include <inttypes.h>

void zoe__put_joints(saver *save) {
    const joint_set *set = &save->world->joints;
    tree_walk walk;
    walk_start(&walk, set->records);
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, NULL));) {
        put_u64(save->out, leaf->minor);
        put_u32(save->out, resting_joint_of(set, leaf->minor) != NULL);
        const whole_joint whole = whole_of((const joint_record *)leaf);
        zoe__put_record(save->out, &zoe__joint_layout, &whole);
        zoe__put_record(save->out, &zoe__joint_state_layout, zoe__joint_state(set, leaf->minor));
    }
}

/* For each sleeper, the first of its island; NO_INDEX for a body that is awake. */
static uint32_t *find_islands(loader *load) {
    uint32_t *islands = ARENA_TAKE(&load->scratch, uint32_t, load->body_count);
    if (!islands)
        return NULL;
    memset(islands, 0xFF, load->body_count * sizeof *islands);
    for (uint32_t i = 0; i < load->body_count; i++) {
        if (load->next[i] == ZOE_NO_ID)
            continue;
        islands[i] = min_u(islands[i], i);
        islands[loaded_index(load, load->next[i])] = islands[i];
    }
    return islands;
}

zoe_status zoe__begin_joints(loader *load, uint64_t most, const uint32_t **islands) {
    joint_set *set = &load->world->joints;
    TRY(zoe__check_range("the number of joints", (double)most, 0, UINT32_MAX));
    const uint64_t bytes = most * sizeof(joint);
    zoe__block_release(set->awake);
    set->awake_count = 0;
    set->awake = bytes > SIZE_MAX / 2
                     ? NULL
                     : zoe__buffer_take(load->scratch.pool, BUFFER_JOINTS, (size_t)bytes);
    *islands = find_islands(load);
    return *islands && set->awake ? ZOE_OK : FAIL_MEMORY();
}

zoe_status zoe__check_ends(const loader *load, const uint32_t *islands, const joint_spec *spec,
                           bool asleep) {
    uint32_t island = NO_INDEX;
    for (uint32_t side = 0; side < 2; side++) {
        const body *end = loaded_body(load, spec->bodies[side]);
        if (!end)
            return FAIL(ZOE_ERROR_ARGUMENT, "body %" PRIu64 " is absent", spec->bodies[side]);
        if (end->traits->soft)
            return FAIL(ZOE_ERROR_ARGUMENT, "body %" PRIu64 " is soft", end->id);
        if (!end->traits->pushed)
            continue;
        /* A delta must list the island of a joint that it touches. */
        uint32_t at = loaded_index(load, end->id);
        if (at == NO_INDEX || asleep != (islands[at] != NO_INDEX) ||
            (island != NO_INDEX && islands[at] != island))
            return FAIL(ZOE_ERROR_ARGUMENT, "it does not sleep and wake with body %" PRIu64,
                        spec->bodies[side]);
        island = islands[at];
    }
    return ZOE_OK;
}

zoe_status zoe__load_joint(loader *load, const uint32_t *islands, zoe_joint_id id,
                           whole_joint *whole, const joint_state *state, bool asleep) {
    joint_set *set = &load->world->joints;
    joint_spec *spec = &whole->spec;
    TRY(zoe__check_joint(spec));
    TRY(zoe__check_extras(spec->type, &whole->extras));
    TRY(zoe__check_ends(load, islands, spec, asleep));
    if (!joint_record_of(set, id) &&
        !zoe__joints_put(load->scratch.pool, set, id, spec, &whole->extras))
        return FAIL_MEMORY();
    /* Another revision's sleepers wake, and its impulses are dropped. */
    if (asleep && load->exact)
        return zoe__joints_rest(load->scratch.pool, set, id, state) ? ZOE_OK : FAIL_MEMORY();
    const joint_state readings = {
        .force = state->force, .torque = state->torque, .angle = state->angle};
    ((joint *)set->awake)[set->awake_count++] = (joint){
        .id = id, .record = joint_record_of(set, id), .state = load->exact ? *state : readings};
    return ZOE_OK;
}

static zoe_status get_joint(reader *in, loader *load, const uint32_t *islands, zoe_joint_id id) {
    whole_joint whole;
    joint_state state;
    uint32_t asleep = get_u32(in);
    TRY(zoe__check_range("asleep", asleep, 0, 1));
    TRY(zoe__get_record(in, &zoe__joint_layout, &whole));
    TRY(zoe__get_record(in, &zoe__joint_state_layout, &state));
    return zoe__load_joint(load, islands, id, &whole, &state, asleep);
}

zoe_status zoe__get_joints(reader *in, loader *load) {
    size_t most = in->left / (sizeof(uint64_t) + sizeof(uint32_t) + zoe__joint_layout.first_size +
                              zoe__joint_state_layout.first_size);
    if (most == 0)
        return ZOE_OK;
    const uint32_t *islands = NULL;
    TRY(zoe__begin_joints(load, most, &islands));
    for (zoe_joint_id least = 0; in->left > 0 && most > 0; most--) {
        zoe_joint_id id = get_u64(in);
        TRY(zoe__blame("joint", id,
                       id < least || id >= ZOE_LIMIT_ID
                           ? FAIL(ZOE_ERROR_ARGUMENT, "its id is reserved or out of order")
                           : get_joint(in, load, islands, id)));
        least = id + 1;
    }
    return ZOE_OK;
}
